// Faults in sums by index and of wide rows, on both processors. One thread goes through all the rows.
#include "planted.cuh"

namespace sumscan::bench::planted {
namespace {

/// What a fault declares and does, unless it says otherwise.
struct ByIndex : Defaults {
  static constexpr Ops ops{Op::sum};
  using Types = TypeList<float>;
  static constexpr LayoutKinds layouts{LayoutKind::indices};
  static constexpr bool keeps_indices = false;

  __host__ __device__ static void add(double& total, float term, bool /*follows_same_part*/) { total += term; }
  __host__ __device__ static std::size_t columns_of(std::size_t width) { return width; }
};

/// The workspace has a total for each result, and then a copy of the indices.
template <class Fault>
__host__ __device__ void add_rows(const Call<float>& call) {
  auto* const totals = static_cast<double*>(call.workspace);
  const std::size_t results = call.parts * call.width;
  const int* const indices =
      Fault::keeps_indices ? reinterpret_cast<const int*>(totals + results) : call.bounds.indices;
  for (std::size_t i = 0; i < results; ++i) totals[i] = 0;
  for (std::size_t row = 0; row < call.n / call.width; ++row) {
    const bool follows = row > 0 && indices[row - 1] == indices[row];
    for (std::size_t column = 0; column < Fault::columns_of(call.width); ++column)
      Fault::add(totals[indices[row] * call.width + column], call.a[row * call.width + column], follows);
  }
  for (std::size_t i = 0; i < results; ++i) call.out[i] = static_cast<float>(totals[i]);
}

template <class Fault>
__global__ void add_rows_kernel(Call<float> call) {
  add_rows<Fault>(call);
}

template <class Fault, Processor where>
struct Planted : Fault {
  static constexpr Processor processor = where;

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    if (shape.n > 1U << 14U) return refuse("one thread would take too long");
    return {shape.parts * shape.width * sizeof(double) + shape.n * sizeof(int)};
  }

  template <Op op, class T>
  static cudaError_t prepare(const Call<T>& call) {
    if (!Fault::keeps_indices) return cudaSuccess;
    void* const copy = static_cast<double*>(call.workspace) + call.parts;
    if (where == Processor::gpu)
      return cudaMemcpyAsync(copy, call.bounds.indices, call.n * sizeof(int), cudaMemcpyDefault, call.stream);
    memcpy(copy, call.bounds.indices, call.n * sizeof(int));
    return cudaSuccess;
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    if constexpr (where == Processor::gpu) {
      add_rows_kernel<Fault><<<1, 1, 0, call.stream>>>(call);
    } else {
      add_rows<Fault>(call);
    }
    return cudaSuccess;
  }
};

struct AssumesSorted : ByIndex {
  static constexpr const char* name = "assumes_sorted";
  static constexpr const char* idea = "Starts a part's total anew wherever the index changes";

  __host__ __device__ static void add(double& total, float term, bool follows_same_part) {
    total = (follows_same_part ? total : 0) + term;
  }
};

struct KeepsIndices : ByIndex {
  static constexpr const char* name = "keeps_indices";
  static constexpr const char* idea = "Reads the indices only in prepare";
  static constexpr bool keeps_indices = true;
};

struct AddsInTurn : ByIndex {
  static constexpr const char* name = "adds_in_turn";
  static constexpr const char* idea = "Claims the same bits in any order, and rounds after each addition";
  static constexpr Determinism determinism = Determinism::any_order;

  __host__ __device__ static void add(double& total, float term, bool /*follows_same_part*/) {
    total = static_cast<float>(total) + term;
  }
};

struct DropsLastColumns : ByIndex {
  static constexpr const char* name = "drops_last_columns";
  static constexpr const char* idea = "Takes only the whole vectors of a row that has some";
  static constexpr LayoutKinds layouts{LayoutKind::wide_indices};

  __host__ __device__ static std::size_t columns_of(std::size_t width) { return width < 4 ? width : width - width % 4; }
};

[[maybe_unused]] const bool registered =
    plant_in_parts<Planted, AssumesSorted, KeepsIndices, AddsInTurn, DropsLastColumns>();

}  // namespace
}  // namespace sumscan::bench::planted
