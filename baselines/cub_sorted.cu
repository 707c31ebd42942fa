// CUB has no sum by unsorted index. The way to one is to sort by only the bits that the indices have, reduce by key,
// and put each run's total in its place.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <sumscan/joined.hpp>

#include "cub_parts.cuh"

namespace sumscan::bench {
namespace {

[[maybe_unused]] constexpr unsigned threads = 256;  // The quick program has no case that needs it.

template <class T>
struct Sorted {
  int* indices;
  T* values;
  int* parts;  // of the runs
  T* totals;
  int* runs;
};

template <class T>
__global__ void place_totals(Sorted<T> sorted, T* out) {
  const unsigned run = blockIdx.x * threads + threadIdx.x;
  if (run < *sorted.runs) out[sorted.parts[run]] = sorted.totals[run];
}

struct CubSorted : CubInParts<CubSorted> {
  static constexpr const char* name = "cub/sorted";
  static constexpr const char* idea = "cub::DeviceRadixSort::SortPairs, and then cub::DeviceReduce::ReduceByKey";
  static constexpr Ops ops{Op::sum};
  static constexpr LayoutKinds layouts{LayoutKind::indices};

  template <Op op, class T>
  static cudaError_t call_cub(const Call<T>& call, const CubScratch& scratch) {
    const std::size_t most_runs = std::min(call.n, call.parts);
    std::size_t taken = 0;
    const auto take = [&](auto*& array, std::size_t count) {
      if (scratch.memory != nullptr)
        array = reinterpret_cast<std::decay_t<decltype(array)>>(static_cast<char*>(scratch.memory) + taken);
      taken += divide_up(count * sizeof *array, 256) * 256;
    };
    Sorted<T> sorted{};
    char* cubs_own = nullptr;
    take(sorted.indices, call.n);
    take(sorted.values, call.n);
    take(sorted.parts, most_runs);
    take(sorted.totals, most_runs);
    take(sorted.runs, 1);
    take(cubs_own, 0);

    const auto n = static_cast<int>(call.n);
    int bits = 1;
    while (std::size_t{1} << bits < call.parts) ++bits;
    std::size_t to_sort = scratch.bytes - taken;
    std::size_t to_reduce = to_sort;
    cudaError_t error = cub::DeviceRadixSort::SortPairs(cubs_own, to_sort, call.bounds.indices, sorted.indices, call.a,
                                                        sorted.values, n, 0, bits, scratch.stream);
    if (error == cudaSuccess) {
      error = cub::DeviceReduce::ReduceByKey(cubs_own, to_reduce, sorted.indices, sorted.parts, sorted.values,
                                             sorted.totals, sorted.runs, KnownPlus{}, n, scratch.stream);
    }
    if (scratch.memory == nullptr) scratch.bytes = taken + std::max(to_sort, to_reduce);
    if (scratch.memory == nullptr || error != cudaSuccess) return error;
    cudaMemsetAsync(call.out, 0, call.parts * sizeof(T), scratch.stream);
    if (n > 0) place_totals<<<divide_up(most_runs, threads), threads, 0, scratch.stream>>>(sorted, call.out);
    return cudaGetLastError();
  }
};
SUMSCAN_REGISTER(CubSorted);

}  // namespace

const Implementation& cub_by_sorting() { return as_piece<CubSorted>(); }

}  // namespace sumscan::bench
