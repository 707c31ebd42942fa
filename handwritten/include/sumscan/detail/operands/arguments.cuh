// Turns a call's pointers and iterators into sources and sinks, and decides the type to work in.
#pragma once

#include <sumscan/detail/operands/sinks.cuh>

namespace sumscan::detail {
namespace {

template <class First, class Second>
struct Composed {
  First first;
  Second second;

  template <class T>
  __device__ ValueOf<Transformed<Transformed<const T*, First>, Second>> operator()(const T& item) const {
    return second(first(item));
  }
};

/// Whether the input is an array of elements, under any number of transforms.
template <class In>
constexpr bool is_array = std::is_pointer_v<In> && is_element<ValueOf<In>>;
template <class In, class F>
constexpr bool is_array<Transformed<In, F>> = is_array<In>;

/// Reads element by element, as T.
template <class T, class In>
Elements<T, Unchanged, In> iterated(const In& in) {
  static_assert(is_element<T>, "elements are trivially copyable, up to 32 bytes");
  static_assert(std::is_trivially_destructible_v<In>, "pass a pointer or an iterator, not a container");
  return {in};
}

template <class T>
Elements<T> array_source(const T* in) {
  return {in};
}
template <class In, class F>
auto array_source(const Transformed<In, F>& input) {
  const auto inner = array_source(input.in);
  using Item = typename decltype(inner)::Item;
  return Elements<Item, Composed<decltype(inner.f), F>>{inner.in, {inner.f, input.f}};
}

template <class In>
auto source_for(const In& in) {
  if constexpr (is_array<In>) {
    return array_source(in);
  } else {
    // A thread reads a pack's elements one by one, and 16 of them would scatter a warp's loads too widely.
    using T = ValueOf<In>;
    return iterated<std::conditional_t<std::is_integral_v<T>, result_t<T>, T>>(in);
  }
}

template <class A, class B>
auto products_of(const A& a, const B& b) {
  using First = std::decay_t<decltype(source_for(a))>;
  using Second = std::decay_t<decltype(source_for(b))>;
  using Paired = Products<typename First::Item, First, Second>;
  if constexpr (sizeof(typename First::Item) == sizeof(typename Second::Item)) {
    return Paired{source_for(a), source_for(b)};
  } else {
    using T = typename Paired::Factor;
    return Products<T, decltype(iterated<T>(a)), decltype(iterated<T>(b))>{iterated<T>(a), iterated<T>(b)};
  }
}

/// T is the type of the results.
template <class T, class Out>
auto sink_for(const Out& out) {
  static_assert(std::is_trivially_destructible_v<Out>, "pass a pointer or an iterator, not a container");
  if constexpr (std::is_pointer_v<Out> && is_array<Out>) {
    return Outputs<ValueOf<Out>>{out};
  } else {
    return Outputs<T, Out>{out};
  }
}

template <class T, class Stored, class = void>
struct Widened {
  static_assert(is_element<T>, "elements are trivially copyable, up to 32 bytes");
  using Type = T;
};
template <class T, class Stored>
struct Widened<T, Stored,
               std::enable_if_t<is_real<T> && std::is_arithmetic_v<Stored> && (sizeof(Stored) > sizeof(T))>> {
  using Type = std::common_type_t<Computed<T>, Stored>;
};

/// The type in which to combine values of T: the output's, if that is a wider number.
template <class T, class Out>
using Working = typename Widened<T, ValueOf<Out>>::Type;

template <class In, class Out>
using SumType = Working<result_t<ValueOf<In>>, Out>;

template <class In, class Out>
using OperandType = Working<ValueOf<In>, Out>;

/// Whether storing a T to the output cannot round it a second time.
template <class T, class Out>
constexpr bool stores_as_is = std::is_same_v<T, ValueOf<Out>> || !is_real<ValueOf<Out>>;

}  // namespace
}  // namespace sumscan::detail
