// What a kernel reads. A source has:
//
//   Item, Value                 what lies in memory, and what it stands for after any transform
//   operator[](i)               one Value
//   load<How>(p), get(pack, i)  pack p of Items, and its i-th Value
//   total(combine, pack)        a pack's Values, combined in order
//   at<M>(i)                    one Value, lifted into the monoid
//   prefetch(i)                 asks L2 for the line with Item i
#pragma once

#include <sumscan/detail/operands/pack.cuh>
#include <sumscan/transformed.cuh>

namespace sumscan::detail {
namespace {

struct Unchanged {
  template <class T>
  __device__ T operator()(const T& item) const {
    return item;
  }
};

/// Only pointers can be checked.
template <class It>
bool is_null_pointer([[maybe_unused]] const It& iterator) {
  if constexpr (std::is_pointer_v<It>) {
    return iterator == nullptr;
  } else {
    return false;
  }
}
template <class In, class F>
bool is_null_pointer(const Transformed<In, F>& input) {
  return is_null_pointer(input.in);
}

/// f(in[0]), f(in[1]) and so on.
template <class T, class F = Unchanged, class In = const T*>
struct Elements {
  using Item = T;
  using Value = ValueOf<Transformed<const T*, F>>;
  using Loaded = Pack<T>;
  static constexpr int arrays = 1;
  static constexpr bool in_memory = std::is_same_v<In, const T*>;
  static constexpr bool by_vectors = in_memory && Pack<T>::is_vector;
  In in;
  F f{};

  [[nodiscard]] bool is_null() const { return is_null_pointer(in); }
  [[nodiscard]] bool aligned() const {
    if constexpr (by_vectors) {
      return misalignment(in) == 0;
    } else {
      return true;
    }
  }

  [[nodiscard]] __device__ const T* data() const { return in; }  // if in_memory
  [[nodiscard]] __device__ T item(std::size_t index) const { return number_cast<T>(element_at(in, index)); }
  __device__ Value operator[](std::size_t index) const { return f(item(index)); }

  template <Fetch How>
  [[nodiscard]] __device__ Loaded load(std::size_t pack) const {
    return load_pack<How, T>(in, pack);
  }
  [[nodiscard]] __device__ Value get(const Loaded& pack, int index) const { return f(pack[index]); }
  __device__ void prefetch([[maybe_unused]] std::size_t index) const {
    if constexpr (in_memory) ptx::prefetch_line(in + index);
  }

  template <class M>
  [[nodiscard]] __device__ typename M::Value total(const M& combine, const Loaded& pack) const {
    if constexpr (std::is_same_v<Elements, Elements<std::uint8_t>> && std::is_same_v<M, Adder<std::uint32_t>>) {
      unsigned sum = 0;
      for (const unsigned four : pack.bits.word) sum = __dp4a(four, 0x01010101U, sum);
      return sum;
    } else if constexpr (adds_up_runs<M>) {
      return M::of_run(get(pack, 0), [&](const auto& take) {
#pragma unroll
        for (int i = 1; i < Pack<T>::size; ++i) take(get(pack, i));
      });
    } else {
      auto sum = M::lift(get(pack, 0));
#pragma unroll
      for (int i = 1; i < Pack<T>::size; ++i) sum = combine(sum, M::lift(get(pack, i)));
      return sum;
    }
  }

  template <class M>
  [[nodiscard]] __device__ typename M::Value at(std::size_t index) const {
    return M::lift((*this)[index]);
  }
};

/// Spelled out, because the compiler may fuse a * b + c in one instantiation and not in another.
template <class T>
__device__ T multiply_add(T a, T b, T c) {
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return T(Unsigned(a) * Unsigned(b) + Unsigned(c));
  } else if constexpr (is_complex<T>) {
    return T(fma(-a.imag(), b.imag(), fma(a.real(), b.real(), c.real())),
             fma(a.imag(), b.real(), fma(a.real(), b.imag(), c.imag())));
  } else {
    return fma(a, b, c);
  }
}

template <class T>
struct Factors {
  T a;
  T b;
};

/// The products of two sources whose Items are as wide as T.
template <class T, class A = Elements<T>, class B = A>
struct Products {
  using Item = T;
  using Factor = std::common_type_t<result_t<typename A::Value>, result_t<typename B::Value>>;
  using Value = Factors<Factor>;
  struct Loaded {
    typename A::Loaded a;
    typename B::Loaded b;
  };
  static constexpr int arrays = 2;
  static constexpr bool by_vectors = A::by_vectors || B::by_vectors;
  A a;
  B b;

  [[nodiscard]] bool is_null() const { return a.is_null() || b.is_null(); }
  [[nodiscard]] bool aligned() const { return a.aligned() && b.aligned(); }

  __device__ Value operator[](std::size_t index) const {
    return {number_cast<Factor>(a[index]), number_cast<Factor>(b[index])};
  }

  template <Fetch How>
  [[nodiscard]] __device__ Loaded load(std::size_t pack) const {
    return {a.template load<How>(pack), b.template load<How>(pack)};
  }
  [[nodiscard]] __device__ Value get(const Loaded& packs, int index) const {
    return {number_cast<Factor>(a.get(packs.a, index)), number_cast<Factor>(b.get(packs.b, index))};
  }
  __device__ void prefetch(std::size_t index) const {
    a.prefetch(index);
    b.prefetch(index);
  }

  template <class M>
  [[nodiscard]] __device__ typename M::Value total(const M& /*plus*/, const Loaded& packs) const {
    auto sum = M::identity();
    if constexpr (std::is_same_v<Products, Products<std::uint8_t>> && std::is_same_v<M, Adder<std::uint32_t>>) {
#pragma unroll
      for (int i = 0; i < 4; ++i) sum = __dp4a(packs.a.bits.word[i], packs.b.bits.word[i], sum);
    } else {
#pragma unroll
      for (int i = 0; i < Pack<T>::size; ++i) {
        sum = multiply_add(M::lift(a.get(packs.a, i)), M::lift(b.get(packs.b, i)), sum);
      }
    }
    return sum;
  }

  template <class M>
  [[nodiscard]] __device__ typename M::Value at(std::size_t index) const {
    return multiply_add(M::lift(a[index]), M::lift(b[index]), M::identity());
  }
};

/// In a grid whose blocks take one tile each, asks L2 for this block's. A thread has up to a line's worth of packs.
template <int Packs, class Source>
__device__ void prefetch_tile(const Source& source, std::size_t n) {
  constexpr unsigned packs_per_line = line_bytes / vector_bytes;
  static_assert(Packs <= packs_per_line);
  const unsigned tile = blockDim.x * Packs;
  const unsigned pack = threadIdx.x * packs_per_line;
  const unsigned index = (blockIdx.x * tile + pack) * Pack<typename Source::Item>::size;
  if (pack < tile && index < n) source.prefetch(index);
}

}  // namespace
}  // namespace sumscan::detail
