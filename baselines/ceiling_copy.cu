// The ceiling for scans: copies the terms to the output, and adds nothing. Narrow types widen on the way, as in a scan.
// It ignores the layout.
#include "arithmetic.hpp"
#include "every_operation.hpp"

namespace sumscan::bench {
namespace {

constexpr unsigned block_size = 256;

/// As many elements as make 16 bytes of output.
template <class T>
constexpr unsigned group_size = 16 / sizeof(Result<T>);

/// Enough groups to give a thread 16 bytes of input too.
template <class T>
constexpr unsigned groups_per_thread = 16 / (group_size<T> * sizeof(T));

template <class T>
struct alignas(group_size<T> * sizeof(T)) Group {
  T item[group_size<T>];
};

/// The harness misaligns input and output by the same number of elements.
template <class T, class R>
__global__ void copy(const T* in, R* out, std::size_t n) {
  const std::size_t head = min(n, -reinterpret_cast<std::uintptr_t>(out) % 16 / sizeof(R));
  const std::size_t groups = (n - head) / group_size<T>;
  const std::size_t first = std::size_t{blockIdx.x} * block_size * groups_per_thread<T> + threadIdx.x;

  Group<T> loaded[groups_per_thread<T>];
#pragma unroll
  for (std::size_t i = 0, at = first; i < groups_per_thread<T>; ++i, at += block_size) {
    if (at < groups) loaded[i] = reinterpret_cast<const Group<T>*>(in + head)[at];
  }
#pragma unroll
  for (std::size_t i = 0, at = first; i < groups_per_thread<T> && at < groups; ++i, at += block_size) {
    Group<R> widened;
    for (unsigned k = 0; k < group_size<T>; ++k) widened.item[k] = loaded[i].item[k];
    reinterpret_cast<Group<R>*>(out + head)[at] = widened;
  }
  const std::size_t at_ends = threadIdx.x < head ? threadIdx.x : threadIdx.x + groups * group_size<T>;
  if (blockIdx.x == 0 && at_ends < n) out[at_ends] = in[at_ends];
}

struct CeilingCopy : Defaults {
  static constexpr const char* name = "ceiling/copy";
  static constexpr const char* idea = "Only copies the input to the output";
  static constexpr Role role = Role::copy_ceiling;
  static constexpr Ops ops = every_scan;
  static constexpr LayoutKinds layouts = all_layouts;
  using Types = AllTypes;

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    const std::size_t n = call.n * values_per_element(op);
    const T* const in = op == Op::linear_recurrence ? call.b : call.a;
    const std::size_t blocks = n == 0 ? 1 : divide_up(n, 16 / sizeof(T) * block_size);
    copy<<<blocks, block_size, 0, call.stream>>>(in, call.out, n);
    return cudaGetLastError();
  }
};
SUMSCAN_REGISTER(CeilingCopy);

}  // namespace
}  // namespace sumscan::bench
