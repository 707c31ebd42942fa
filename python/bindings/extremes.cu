// Minima and maxima, and their indices.
#include "dispatch.cuh"

namespace sumscan::python {
namespace {

template <class Extreme>
cudaError_t find_value(const Job& job) {
  return with_numbers(job, [&](const auto* in) {
    using T = std::decay_t<decltype(*in)>;
    return along_axis(job, [&](auto layout) {
      return reduce(*job.workspace, in, static_cast<T*>(job.output), layout, Extreme{},
                    T(Extreme::template identity<T>), job.stream);
    });
  });
}

/// An output that keeps nothing, since Python asks for the index alone.
template <class T>
struct Unwanted {
  using value_type = T;
  struct Slot {
    __device__ void operator=(T /*value*/) const {}
  };
  __device__ Slot operator[](std::ptrdiff_t /*index*/) const { return {}; }
};

template <class Extreme>
cudaError_t find_index(const Job& job) {
  auto* const index = static_cast<std::int64_t*>(job.output);
  return with_numbers(job, [&](const auto* in) {
    const Unwanted<std::decay_t<decltype(*in)>> value;
    return along_axis(job, [&](auto layout) {
      if constexpr (std::is_same_v<Extreme, Min>) {
        return argmin(*job.workspace, in, value, index, layout, job.stream);
      } else {
        return argmax(*job.workspace, in, value, index, layout, job.stream);
      }
    });
  });
}

const Kernel kernels[] = {
    {"min", find_value<Min>}, {"max", find_value<Max>}, {"argmin", find_index<Min>}, {"argmax", find_index<Max>}};

}  // namespace
}  // namespace sumscan::python
