// One call of the library, with its types and layout known only at run time.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace sumscan {
class Workspace;
}

namespace sumscan::python {

enum class Element : std::uint8_t { float32, float64, float16, bfloat16, int32, int64, uint8, int8, int16 };
enum class Layout : std::uint8_t { rows, columns, segments, wide_segments, indices, wide_indices, prepared_indices };

/// The input is `outer` × `length` × `inner`, and is worked along its length. With offsets or indices, `outer` is 1.
struct Geometry {
  Layout layout;
  std::size_t outer, length, inner;
  std::size_t row_stride;
  std::size_t parts;

  [[nodiscard]] std::size_t elements() const { return outer * length * inner; }
  /// The memory that a call needs beside its workspace.
  [[nodiscard]] std::size_t spare_bytes() const;
};

struct Job {
  Element element, other_element, result;
  Geometry geometry;
  bool exclusive, reverse;
  double correction;
  const void* input = nullptr;
  const void* other = nullptr;  // the second input, the offsets or the indices
  const void* third = nullptr;
  void* output = nullptr;
  Workspace* workspace = nullptr;
  cudaStream_t stream = nullptr;
};

/// What one of Python's functions runs. It returns cudaErrorNotSupported for an element or a layout that it lacks.
class Kernel {
 public:
  using Run = cudaError_t (*)(const Job&);

  /// Makes it known by that name, when its file is loaded.
  Kernel(const char* name, Run run) noexcept;
  static Run named(const std::string& name);

 private:
  const char* name_;
  Run run_;
  const Kernel* earlier_;
  static inline const Kernel* latest = nullptr;
};

}  // namespace sumscan::python
