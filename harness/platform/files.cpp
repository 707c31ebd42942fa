#include "platform/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <fstream>
#include <memory>

#include "platform/descriptor.hpp"
#include "platform/errors.hpp"

namespace sumscan::bench {
namespace {

namespace fs = std::filesystem;

/// A file as zlib reads or writes it. Plain text passes through unchanged.
class ZlibBuffer : public std::streambuf {
 public:
  ZlibBuffer(const fs::path& path, const char* mode) : file_(gzopen(path.c_str(), mode), gzclose) {}

  [[nodiscard]] bool is_open() const { return file_ != nullptr; }
  bool finish() { return gzclose(file_.release()) == Z_OK; }

 private:
  int_type underflow() override {
    const int size = gzread(file_.get(), piece_.data(), piece_.size());
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error != Z_OK) throw UsageError(error == Z_ERRNO ? std::strerror(errno) : "it is a damaged gzip file");
    setg(piece_.data(), piece_.data(), piece_.data() + size);
    return size > 0 ? traits_type::to_int_type(piece_[0]) : traits_type::eof();
  }
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    return static_cast<std::streamsize>(gzfwrite(text, 1, size, file_.get()));
  }
  int_type overflow(int_type letter) override { return gzputc(file_.get(), letter); }

  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::array<char, 1U << 16U> piece_{};
};

/// A file that takes another's place once it is whole, and is otherwise removed.
struct Replacement {
  explicit Replacement(const fs::path& target) : path(fmt::format("{}.{}.tmp", target.string(), getpid())) {}
  ~Replacement() { unlink(path.c_str()); }

  fs::path path;
};

}  // namespace

void fail_to_write(const fs::path& path) {
  const int cause = errno;
  const std::string message = fmt::format("cannot write '{}': {}", path.string(), std::strerror(cause));
  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO) throw std::runtime_error(message);
  throw UsageError(message);
}

fs::path writable_path(const std::string& name) {
  const auto refusal = [&](const std::string& cause) {
    return UsageError(fmt::format("cannot write '{}': {}", name, cause));
  };
  std::error_code error;
  fs::path path = fs::weakly_canonical(name, error);
  if (error) throw refusal(error.message());
  // Only a link to a file that does not exist yet is still a link here.
  if (fs::is_symlink(path)) return writable_path(path.parent_path() / fs::read_symlink(path));
  if (fs::exists(path) && !fs::is_regular_file(path)) throw refusal("it is not a regular file");
  if (fs::exists(path) && access(path.c_str(), W_OK) != 0) fail_to_write(path);
  if (const Replacement trial(path); !std::ofstream(trial.path)) fail_to_write(path);
  return path;
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code missing;
  return !one.empty() && !other.empty() &&
         (fs::equivalent(one, other, missing) ||
          fs::weakly_canonical(fs::absolute(one), missing) == fs::weakly_canonical(fs::absolute(other), missing));
}

void read_text(const fs::path& path, const std::function<void(std::istream&)>& read) {
  if (std::error_code unknown; fs::is_directory(path, unknown)) throw UsageError("it is a folder");
  ZlibBuffer buffer(path, "re");
  if (!buffer.is_open()) throw UsageError(std::strerror(errno));
  std::istream text(&buffer);
  text.exceptions(std::ios::badbit);  // or the stream would swallow the buffer's exceptions
  read(text);
}

void write_whole(const fs::path& path, const Writer& write, const fs::path& keep_as) {
  const Replacement replacement(path);
  ZlibBuffer buffer(replacement.path, path.extension() == ".gz" ? "we" : "weT");
  if (!buffer.is_open()) fail_to_write(path);
  const Descriptor to_sync(open(replacement.path.c_str(), O_WRONLY | O_CLOEXEC));
  std::error_code not_ours;
  if (fs::exists(path)) fs::permissions(replacement.path, fs::status(path).permissions(), not_ours);
  std::ostream text(&buffer);
  write(text);
  // A network file system may report a full disk only when the file is synchronised.
  if (!text || !buffer.finish() || (fsync(to_sync.number()) != 0 && errno != EINVAL)) fail_to_write(path);
  if (!keep_as.empty()) fs::rename(path, keep_as);
  fs::rename(replacement.path, path);
}

void write_through(const fs::path& path, const Writer& write) {
  std::ofstream text(path);
  write(text);
  if (!text.flush()) fail_to_write(path);
}

}  // namespace sumscan::bench
