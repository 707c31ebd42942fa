// The usual sum by index: zero the output, and add each element with an atomic operation. Where rows are whole vectors
// of floats, one operation adds four of them, as Hopper allows.
#include <algorithm>
#include <sumscan/implementation.hpp>

namespace sumscan::bench {
namespace {

constexpr unsigned threads = 256;

template <class T>
__device__ void add_to(T* total, T term) {
  atomicAdd(total, term);
}

#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ < 900 || defined(SUMSCAN_EMULATED_ARCH))
__device__ void add_to(float4* total, float4 term) {
  add_to(&total->x, term.x);
  add_to(&total->y, term.y);
  add_to(&total->z, term.z);
  add_to(&total->w, term.w);
}
#endif

/// A row has `width` items. Count holds their number, and is as narrow as it can be, since it divides.
template <class Count, class Item>
__global__ void add_items(const Item* in, const int* indices, Count items, Count width, Item* out) {
  const Count item = Count{blockIdx.x} * threads + threadIdx.x;
  if (item >= items) return;
  const Count row = width == 1 ? item : item / width;
  add_to(out + std::size_t{width} * indices[row] + (item - row * width), __ldcs(in + item));
}

template <class Item, class T>
cudaError_t add_as(const Call<T>& call) {
  const std::size_t items = call.n * sizeof(T) / sizeof(Item);
  const std::size_t width = call.width * sizeof(T) / sizeof(Item);
  const auto* const in = reinterpret_cast<const Item*>(call.a);
  auto* const out = reinterpret_cast<Item*>(call.out);
  const std::size_t blocks = std::max<std::size_t>(1, divide_up(items, threads));
  if (items <= INT32_MAX) {
    add_items<unsigned><<<blocks, threads, 0, call.stream>>>(in, call.bounds.indices, items, width, out);
  } else {
    add_items<std::size_t><<<blocks, threads, 0, call.stream>>>(in, call.bounds.indices, items, width, out);
  }
  return cudaGetLastError();
}

struct Atomics : Defaults {
  static constexpr const char* name = "cuda/atomics";
  static constexpr const char* idea = "One atomicAdd for each element, or for each four floats of a row";
  static constexpr Ops ops{Op::sum};
  static constexpr LayoutKinds layouts{LayoutKind::indices, LayoutKind::wide_indices};
  static constexpr Arithmetic arithmetic = Arithmetic::flushes_subnormals;
  static constexpr bool is_library = true;
  using Types = TypeList<std::int32_t, float, double>;

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    if (const cudaError_t error = cudaMemsetAsync(call.out, 0, call.parts * call.width * sizeof(T), call.stream))
      return error;
    if constexpr (std::is_same_v<T, float>) {
      const auto addresses = reinterpret_cast<std::uintptr_t>(call.a) | reinterpret_cast<std::uintptr_t>(call.out);
      if ((addresses | call.width * sizeof(T)) % sizeof(float4) == 0) return add_as<float4>(call);
    }
    return add_as<T>(call);
  }
};
SUMSCAN_REGISTER(Atomics);

}  // namespace
}  // namespace sumscan::bench
