// Faults that need a layout, a claim or a newer operation, on both processors. One thread takes each part.
#include <cmath>
#include <sumscan/user_operators.hpp>

#include "planted.cuh"

namespace sumscan::bench::planted {
namespace {

struct Part {
  std::size_t number, start, length;
  std::int64_t* indices;  // argmax's second output
};

template <class Fault, class T>
__host__ __device__ void take_part(const Call<T>& call, std::int64_t* indices, std::size_t number) {
  const std::int64_t* const offsets = call.bounds.wide_offsets;
  const std::size_t length = call.layout == LayoutKind::rows ? call.part_length : call.n;
  const std::size_t start = offsets != nullptr ? offsets[number] : number * length;
  Fault::take(call, Part{number, start, offsets != nullptr ? offsets[number + 1] - start : length, indices});
}

template <class Fault, class T>
__global__ void take_parts(Call<T> call, std::int64_t* indices) {
  const std::size_t number = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (number < call.parts) take_part<Fault>(call, indices, number);
}

__host__ __device__ float sum_of(const float* values, std::size_t length) {
  double sum = 0;
  for (std::size_t i = 0; i < length; ++i) sum += values[i];
  return static_cast<float>(sum);
}

/// What a fault declares, unless it says otherwise.
struct InParts : Defaults {
  static constexpr Ops ops{Op::sum};
  using Types = TypeList<float>;
  static constexpr LayoutKinds layouts{LayoutKind::segments};
  static constexpr bool keeps_offsets = false;
  static constexpr std::size_t longest_part = SIZE_MAX;
};

template <class Fault, Processor where>
struct Planted : Fault {
  static constexpr Processor processor = where;

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    if (shape.part_length > Fault::longest_part) return refuse("too wide");
    return {(shape.parts + 1) * sizeof(std::int64_t)};
  }

  template <Op op, class T>
  static cudaError_t prepare(const Call<T>& call) {
    if (!Fault::keeps_offsets) return cudaSuccess;
    if (where == Processor::gpu)
      return cudaMemcpyAsync(call.workspace, call.bounds.wide_offsets, call.workspace_bytes, cudaMemcpyDefault,
                             call.stream);
    memcpy(call.workspace, call.bounds.wide_offsets, call.workspace_bytes);
    return cudaSuccess;
  }

  template <Op op, class T>
  static cudaError_t run(Call<T> call) {
    if (call.layout == LayoutKind::keys) call.parts = 1;  // one thread goes through all the runs
    if (Fault::keeps_offsets) call.bounds.wide_offsets = static_cast<const std::int64_t*>(call.workspace);
    auto* const indices = op == Op::argmax ? call.template output<std::int64_t>(1) : nullptr;
    if constexpr (where == Processor::gpu) {
      take_parts<Fault><<<call.parts / threads + 1, threads, 0, call.stream>>>(call, indices);
    } else {
      for (std::size_t number = 0; number < call.parts; ++number) take_part<Fault>(call, indices, number);
    }
    return cudaSuccess;
  }
};

struct SkipsEmptyParts : InParts {
  static constexpr const char* name = "skips_empty_parts";
  static constexpr const char* idea = "Writes nothing for an empty segment";

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    if (part.length > 0) call.out[part.number] = sum_of(call.a + part.start, part.length);
  }
};

struct KeepsOffsets : InParts {
  static constexpr const char* name = "keeps_offsets";
  static constexpr const char* idea = "Reads the offsets only in prepare";
  static constexpr bool keeps_offsets = true;

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    call.out[part.number] = sum_of(call.a + part.start, part.length);
  }
};

struct WritesOffsets : InParts {
  static constexpr const char* name = "writes_offsets";
  static constexpr const char* idea = "Uses the 32-bit offsets as scratch memory";

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    KeepsOffsets::take(call, part);
    const_cast<std::int32_t*>(call.bounds.offsets)[part.number] = 0;
  }
};

struct MasksByZero : InParts {
  static constexpr const char* name = "masks_by_zero";
  static constexpr const char* idea = "The first and last parts add the others times zero, which lets a NaN through";

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    const bool at_an_end = part.number == 0 || part.number + 1 == call.parts;
    call.out[part.number] = sum_of(call.a + part.start, part.length) + 0 * sum_of(call.a, at_an_end ? call.n : 0);
  }
};

struct ShortLengths : InParts {
  static constexpr const char* name = "short_lengths";
  static constexpr const char* idea = "Holds a row's width in 16 bits";
  static constexpr LayoutKinds layouts{LayoutKind::rows};

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    call.out[part.number] = sum_of(call.a + part.start, static_cast<std::uint16_t>(part.length));
  }
};

struct SplitsFewRows : ShortLengths {
  static constexpr const char* name = "splits_few_rows";
  static constexpr const char* idea = "Claims batch invariance, and adds in another order if there are few rows";
  static constexpr LayoutKinds batch_invariant = layouts;

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    const std::size_t split = call.parts < 8 ? part.length / 2 : 0;
    const float* const own = call.a + part.start;
    call.out[part.number] = sum_of(own, split) + sum_of(own + split, part.length - split);
  }
};

struct SplitsAtAlignment : SplitsFewRows {
  static constexpr const char* name = "splits_at_alignment";
  static constexpr const char* idea = "Claims batch invariance, and adds what is before a 16-byte boundary apart";

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    const float* const own = call.a + part.start;
    const std::size_t split = part.length > 4 ? -reinterpret_cast<std::uintptr_t>(own) % 16 / sizeof(float) : 0;
    call.out[part.number] = sum_of(own, split) + sum_of(own + split, part.length - split);
  }
};

struct IndexInTheWhole : InParts {
  static constexpr const char* name = "index_in_the_whole";
  static constexpr const char* idea = "An argmax that counts its index from the start of the array, not of the row";
  static constexpr Ops ops{Op::argmax};
  static constexpr LayoutKinds layouts{LayoutKind::rows};

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    std::size_t best = part.start;
    for (std::size_t i = best; i < part.start + part.length; ++i) best = call.a[i] > call.a[best] ? i : best;
    call.out[part.number] = call.a[best];
    part.indices[part.number] = static_cast<std::int64_t>(best);
  }
};

struct MaxOfPartFromZero : InParts {
  static constexpr const char* name = "max_of_part_from_zero";
  static constexpr const char* idea = "The max of a segment that has elements starts from 0";
  static constexpr Ops ops{Op::max};

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    float best = part.length > 0 ? 0 : -INFINITY;
    for (std::size_t i = part.start; i < part.start + part.length && !std::isnan(best); ++i)
      best = call.a[i] <= best ? best : call.a[i];
    call.out[part.number] = best;
  }
};

struct LastNanOfRow : IndexInTheWhole {
  static constexpr const char* name = "last_nan_of_row";
  static constexpr const char* idea = "An argmax that takes the last NaN of a row";

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    const float* const row = call.a + part.start;
    std::size_t best = 0;
    for (std::size_t i = 0; i < part.length; ++i) best = row[i] > row[best] || std::isnan(row[i]) ? i : best;
    call.out[part.number] = row[best];
    part.indices[part.number] = static_cast<std::int64_t>(best);
  }
};

struct OneTooWide : ShortLengths {
  static constexpr const char* name = "one_too_wide";
  static constexpr const char* idea = "Accepts rows of 1,234 elements, and has room for one less";
  static constexpr std::size_t longest_part = 1234;

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    call.out[part.number] = sum_of(call.a + part.start, part.length < longest_part ? part.length : longest_part - 1);
  }
};

template <bool miscounts>
struct ByKey : InParts {
  static constexpr const char* name = miscounts ? "miscounts_its_runs" : "numbers_its_runs";
  static constexpr const char* idea =
      miscounts ? "Counts one run too many" : "Writes each run's number in place of its key";
  static constexpr LayoutKinds layouts{LayoutKind::keys};

  __host__ __device__ static void take(const Call<float>& call, Part /*part*/) {
    const std::int32_t* const keys = call.bounds.keys;
    std::int32_t runs = 0;
    for (std::size_t start = 0, end = 0; start < call.n; start = end, ++runs) {
      while (end < call.n && keys[end] == keys[start]) ++end;
      call.out[runs] = sum_of(call.a + start, end - start);
      call.bounds.keys_out[runs] = miscounts ? keys[start] : runs;
    }
    *call.bounds.count_out = runs + (miscounts ? 1 : 0);
  }
};

struct RegroupsInPairs : InParts {
  static constexpr const char* name = "regroups_in_pairs";
  static constexpr const char* idea = "Claims a monotonic scan, and adds every second element to its neighbour first";
  static constexpr Ops ops{Op::inclusive_scan};
  static constexpr LayoutKinds layouts{LayoutKind::rows};
  static constexpr bool monotonic = true;

  __host__ __device__ static void take(const Call<float>& call, Part part) {
    double before = 0;
    for (std::size_t i = part.start; i < part.start + part.length; before += call.a[i++])
      call.out[i] = static_cast<float>(before) + call.a[i];
  }
};

struct ShortMemory : InParts {
  static constexpr const char* name = "short_memory";
  static constexpr const char* idea = "A recurrence that looks back only 100 elements, as fading factors allow";
  static constexpr Ops ops{Op::linear_recurrence};
  static constexpr LayoutKinds layouts{LayoutKind::flat};

  __host__ __device__ static void take(const Call<float>& call, Part /*part*/) {
    for (std::size_t end = 0; end < call.n; ++end) {
      double value = 0;
      for (std::size_t i = end > 100 ? end - 100 : 0; i <= end; ++i) value = call.a[i] * value + call.b[i];
      call.out[end] = static_cast<float>(value);
    }
  }
};

struct Commutes : InParts {
  static constexpr const char* name = "commutes";
  static constexpr const char* idea = "Swaps the operands of a user's operator";
  static constexpr Ops ops{Op::affine_scan};
  using Types = TypeList<std::int32_t>;
  static constexpr LayoutKinds layouts{LayoutKind::flat};

  __host__ __device__ static void take(const Call<std::uint32_t>& call, Part /*part*/) {
    using Map = users::Affine<std::uint32_t>;
    Map total{1, 0};
    for (std::size_t i = 0; i < call.n; ++i)
      reinterpret_cast<Map*>(call.out)[i] = total = users::Compose{}(reinterpret_cast<const Map*>(call.a)[i], total);
  }
};

[[maybe_unused]] const bool registered =
    plant_in_parts<Planted, SkipsEmptyParts, KeepsOffsets, WritesOffsets, MasksByZero, ShortLengths, SplitsFewRows,
                   SplitsAtAlignment, IndexInTheWhole, MaxOfPartFromZero, LastNanOfRow, OneTooWide, ByKey<true>,
                   ByKey<false>, RegroupsInPairs, ShortMemory, Commutes>();

}  // namespace
}  // namespace sumscan::bench::planted
