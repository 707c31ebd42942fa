// Memory on either processor, behind one set of calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <sumscan/vocabulary.hpp>

namespace sumscan::bench {

enum class Space : std::uint8_t { device, host, pinned };

constexpr Space space_of(Processor processor) { return processor == Processor::gpu ? Space::device : Space::host; }

std::size_t available_bytes(Space space);

/// Stops the case unless this much more would fit, with a tenth to spare.
void require_room(Space space, std::size_t bytes);

/// While this is on, the process keeps the host memory that it frees, and the device memory of small buffers, for later
/// use. Getting fresh memory takes longer than checking a small case does. Turning it off gives all of it back.
void recycle_memory(bool on);

constexpr std::size_t guard_bytes = 4096;

/// Bytes between two guard zones.
class Buffer {
 public:
  Buffer() = default;
  /// Starts `skew` bytes after an address aligned to a page. Stops the case if there is no room.
  Buffer(Space space, std::size_t bytes, std::size_t skew = 0);

  [[nodiscard]] char* data() const { return memory_.get() + front_; }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  void read(void* to, std::size_t bytes, std::size_t from = 0) const;
  void write(const void* from, std::size_t bytes) const;

  /// These treat the buffer as `used` bytes long, with its second guard zone right behind them. They only enqueue.
  void enqueue_poison_all(std::size_t used) const;
  void enqueue_poison_guards(std::size_t used) const;

 private:
  [[nodiscard]] Processor processor() const { return space_ == Space::device ? Processor::gpu : Processor::cpu; }

  Space space_ = Space::host;
  std::size_t front_ = 0;
  std::size_t bytes_ = 0;
  std::shared_ptr<char> memory_;
};

}  // namespace sumscan::bench
