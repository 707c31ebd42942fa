// The scratch memory that every call takes.
#pragma once

#include <cstddef>
#include <sumscan/detail/base/numbers.cuh>
#include <sumscan/detail/carries/scratch.cuh>
#include <sumscan/detail/carries/spare.cuh>
#include <utility>

namespace sumscan {

/// Serves any sequence of operations and types on up to max_n elements, one call at a time.
class Workspace {
 public:
  /// Allocates on the current device. On failure, status() and every call return the cause.
  explicit Workspace(std::size_t max_n) : max_n_(max_n) { allocate(); }

  /// This also allocates the spare memory that Indices or a wide layout of these sizes needs. Its arrays are not read.
  template <class Layout, detail::IfNeedsSpare<Layout> = 0>
  explicit Workspace(const Layout& layout) : max_n_(detail::numbers_in(layout)), spare_bytes_(spare_bytes_for(layout)) {
    allocate();
  }

  /// Borrows bytes_for(max_n) bytes of device memory, aligned to 256 and zeroed before their first use. If it is
  /// misaligned or not a device's, status() and every call return cudaErrorInvalidValue.
  Workspace(std::size_t max_n, void* memory) : memory_(memory), max_n_(max_n), status_(cudaErrorInvalidValue) {
    if (memory == nullptr || reinterpret_cast<std::uintptr_t>(memory) % alignof(detail::ScratchHeader) != 0) return;
    cudaPointerAttributes place{};
    status_ = cudaPointerGetAttributes(&place, memory);
    device_ = place.device;
    if (status_ == cudaSuccess && place.type != cudaMemoryTypeDevice && place.type != cudaMemoryTypeManaged)
      status_ = cudaErrorInvalidValue;
  }

  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace(Workspace&& other) noexcept { swap(other); }
  Workspace& operator=(Workspace&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Workspace() {
    if (owns_memory_) cudaFree(memory_);
  }

  /// At most 2 MiB, plus a byte for every 1024 elements.
  static constexpr std::size_t bytes_for(std::size_t max_n) {
    return sizeof(detail::ScratchHeader) + words_for(max_n) * sizeof(std::uint64_t);
  }

  template <class Layout, detail::IfNeedsSpare<Layout> = 0>
  static std::size_t spare_bytes_for(const Layout& layout) {
    return detail::spare_bytes_for(layout);
  }

  /// Later calls take this device memory as their spare. It is aligned to 256, and may hold anything.
  void borrow_spare(void* memory, std::size_t bytes) {
    spare_ = static_cast<char*>(memory);
    spare_bytes_ = bytes;
  }

  /// A call with Indices leaves the position of its first index that is out of range here, on the device, or else -1.
  [[nodiscard]] const std::int64_t* first_stray() const {
    return memory_ == nullptr ? nullptr : reinterpret_cast<const std::int64_t*>(&scratch().header->first_stray);
  }

  [[nodiscard]] std::size_t max_n() const { return max_n_; }

  /// Whether a call on n elements, on the current device, can use this workspace.
  [[nodiscard]] cudaError_t status(std::size_t n = 0) const {
    if (status_ != cudaSuccess) return status_;
    int current = 0;
    if (const cudaError_t error = cudaGetDevice(&current)) return error;
    return memory_ != nullptr && n <= max_n_ && current == device_ ? cudaSuccess : cudaErrorInvalidValue;
  }

  // These three are for the kernels.
  [[nodiscard]] detail::Scratch scratch() const {
    return {static_cast<detail::ScratchHeader*>(memory_), static_cast<unsigned>(words_for(max_n_))};
  }
  [[nodiscard]] detail::Spare spare() const { return {spare_}; }
  [[nodiscard]] bool has_spare(std::size_t bytes) const {
    const bool is_usable =
        spare_ != nullptr && reinterpret_cast<std::uintptr_t>(spare_) % detail::Spare::alignment == 0;
    return bytes == 0 || (is_usable && bytes <= spare_bytes_);
  }

 private:
  void allocate() {
    const std::size_t spare_start =
        detail::divide_up(bytes_for(max_n_), detail::Spare::alignment) * detail::Spare::alignment;
    owns_memory_ = true;
    status_ = cudaGetDevice(&device_);
    if (status_ == cudaSuccess) status_ = cudaMalloc(&memory_, spare_start + spare_bytes_);
    if (status_ == cudaSuccess) spare_ = static_cast<char*>(memory_) + spare_start;
    // Waiting here makes the zeros visible to non-blocking streams too.
    if (status_ == cudaSuccess) status_ = cudaMemsetAsync(memory_, 0, bytes_for(max_n_), cudaStreamPerThread);
    if (status_ == cudaSuccess) status_ = cudaStreamSynchronize(cudaStreamPerThread);
  }

  static constexpr std::size_t words_for(std::size_t max_n) {
    constexpr std::size_t fixed = ((2U << 20U) - sizeof(detail::ScratchHeader)) / sizeof(std::uint64_t);
    // The first term covers any tuning's need. The others cap it, and a call that needs more takes several launches.
    return detail::smaller(8192 + max_n / 2, detail::smaller(fixed + max_n / 8192, std::size_t{1} << 30U));
  }

  void swap(Workspace& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(max_n_, other.max_n_);
    std::swap(spare_, other.spare_);
    std::swap(spare_bytes_, other.spare_bytes_);
    std::swap(device_, other.device_);
    std::swap(status_, other.status_);
    std::swap(owns_memory_, other.owns_memory_);
  }

  void* memory_ = nullptr;
  std::size_t max_n_ = 0;
  char* spare_ = nullptr;
  std::size_t spare_bytes_ = 0;
  int device_ = 0;
  cudaError_t status_ = cudaSuccess;
  bool owns_memory_ = false;
};

}  // namespace sumscan
