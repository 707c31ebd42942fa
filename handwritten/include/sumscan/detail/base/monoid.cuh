// How values combine. A monoid has:
//
//   Value                  what the kernels hold and exchange
//   lift(item), lower(v)   from an element to a Value, and from a Value to a result
//   operator()(a, b)       associative
//   identity()             optional, despite the name: Padded supplies one where the kernels need it
//   commutes               whether a reduction may take its operands in any order
//   monotonic              whether a scan must add in the order that never decreases; see prefix.cuh
//   built_in               whether `op` is Plus, Min or Max, for which a warp has one instruction
//   of_run(first, later)   optional: a quicker way to the total of a thread's own items. later(take) calls take(item)
//                          for each after the first, and may be called again.
#pragma once

#include <cmath>
#include <cstring>
#include <sumscan/detail/base/ptx.cuh>
#include <sumscan/operators.cuh>
#include <sumscan/promises.cuh>

namespace sumscan::detail {
namespace {

/// Space for a T, which need not have a default constructor.
template <class T>
union Storage {
  T value;
  __host__ __device__ Storage() {}  // NOLINT(modernize-use-equals-default): that one would be deleted
  __host__ __device__ Storage(const T& initial) : value(initial) {}
};

/// Zeros for a value that will not be used. Left undefined, it would hold its registers from the kernel's start.
template <class T>
__device__ Storage<T> blank() {
  Storage<T> zeros;
  memset(static_cast<void*>(&zeros), 0, sizeof zeros);
  return zeros;
}

/// A monoid that the kernels have no special way with.
template <bool Commutes>
struct PlainMonoid {
  static constexpr bool commutes = Commutes;
  static constexpr bool monotonic = false;
  static constexpr bool built_in = false;
};

template <class T, class Op>
struct UserMonoid {
  using Value = T;
  static constexpr bool commutes = promises_to_commute<Op>;
  static constexpr bool monotonic = false;
  static constexpr bool built_in = false;
  Op op;

  template <class Same = Op, class = IdentityOf<Same>>
  [[nodiscard]] __device__ T identity() const {
    return number_cast<T>(op.identity());
  }
  template <class Item>
  __host__ __device__ static T lift(const Item& item) {
    return number_cast<T>(item);
  }
  __device__ static T lower(const T& value) { return value; }
  __device__ T operator()(const T& a, const T& b) const { return op(a, b); }
};

/// Plus, Min or Max on numbers. It works in V, and rounds each result to T.
template <class T, class Op, class V = Computed<T>>
struct BuiltInMonoid {
  using Value = V;
  static constexpr bool commutes = true;
  static constexpr bool monotonic = std::is_floating_point_v<V>;
  static constexpr bool built_in = true;
  Op op;

  __device__ static V identity() {
    if constexpr (is_complex<V>) {
      constexpr auto zero = Op::template identity<typename V::value_type>;
      return V(zero, zero);
    } else {
      return Op::template identity<V>;
    }
  }
  template <class Item>
  __host__ __device__ static V lift(const Item& item) {
    return number_cast<V>(item);
  }
  __device__ static T lower(V value) { return number_cast<T>(value); }
  __device__ V operator()(V a, V b) const { return op(a, b); }
};

/// Float minima and maxima compare integers in the same order, which gets NaN and signed zeros right at the cost of a
/// plain comparison.
template <class T, class Op>
struct FloatExtreme {
  using Float = Computed<T>;
  using Value = std::conditional_t<sizeof(Float) == 4, std::int32_t, std::int64_t>;
  static constexpr bool commutes = true;
  static constexpr bool monotonic = false;
  static constexpr bool built_in = true;
  Op op;

  __device__ static Value identity() { return Op::template identity<Value>; }
  template <class Item>
  __host__ __device__ static Value lift(const Item& item) {
    const auto number = number_cast<Float>(item);
    Value bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return std::isnan(number) ? ~Op::template identity<Value> : reorder(bits);  // the far end, which is a NaN too
  }
  __device__ static T lower(Value value) {
    const Value bits = reorder(value);
    Float number = 0;
    memcpy(&number, &bits, sizeof number);
    return number_cast<T>(number);
  }
  __device__ Value operator()(Value a, Value b) const { return op(a, b); }

  /// Sign and magnitude to two's complement, or back.
  __host__ __device__ static Value reorder(Value bits) { return bits < 0 ? bits ^ Min::identity<Value> : bits; }
};

/// Here floats stay floats, which saves turning each into an integer and back.
template <class T, class Op>
struct NativeExtreme : BuiltInMonoid<T, Op> {
  static constexpr bool monotonic = false;

  NativeExtreme() = default;
  explicit NativeExtreme(Op /*op*/) {}
  __device__ float operator()(float a, float b) const {
    using Ordered = FloatExtreme<float, Op>;
    if constexpr (ptx::has_nan_extremes) return ptx::extreme<std::is_same_v<Op, Max>>(a, b);
    return Ordered::lower(Op{}(Ordered::lift(a), Ordered::lift(b)));
  }
};

template <class Op>
constexpr bool is_extreme = std::is_same_v<Op, Min> || std::is_same_v<Op, Max>;

template <class T, class Op>
constexpr bool is_built_in = std::is_same_v<Op, Plus> ? is_real<T> || is_complex<T> : is_extreme<Op> && is_real<T>;

template <class T, class Op>
using MonoidFor = std::conditional_t<is_extreme<Op> && std::is_floating_point_v<Computed<T>>, FloatExtreme<T, Op>,
                                     std::conditional_t<is_built_in<T, Op>, BuiltInMonoid<T, Op>, UserMonoid<T, Op>>>;

/// A scan has no use for the integers' order, since it takes neither atomics nor a warp's reduction.
template <class T, class Op>
using ScanMonoidFor =
    std::conditional_t<is_extreme<Op> && std::is_same_v<Computed<T>, float>, NativeExtreme<T, Op>, MonoidFor<T, Op>>;

template <class T>
using Adder = MonoidFor<T, Plus>;

template <class M, class = void>
constexpr bool adds_up_runs = false;
template <class M>
constexpr bool adds_up_runs<M, std::void_t<decltype(M::of_run(0, 0))>> = true;

/// M with an identity, for idle lanes and ragged edges.
template <class M, bool = has_identity<M>>
struct Padded : M {
  __device__ explicit Padded(const M& combine) : M(combine) {}
  [[nodiscard]] __device__ const M& unpadded() const { return *this; }
  __device__ static typename M::Value wrap(const typename M::Value& value) { return value; }
  __device__ static typename M::Value unwrap(const typename M::Value& value) { return value; }
};

template <class T>
struct Optional {
  Storage<T> item;
  unsigned present;  // It is a whole word, since values move as words.
};

/// "Nothing yet" serves as the identity. Its flag is too slow for inner loops, so those use M itself.
template <class M>
struct Padded<M, false> {
  using Value = Optional<typename M::Value>;
  M combine;

  __device__ explicit Padded(const M& monoid) : combine(monoid) {}
  [[nodiscard]] __device__ const M& unpadded() const { return combine; }
  __device__ static Value identity() { return {blank<typename M::Value>(), 0}; }
  __device__ static Value wrap(const typename M::Value& value) { return {value, 1}; }
  __device__ static typename M::Value unwrap(const Value& value) { return value.item.value; }
  __device__ Value operator()(const Value& a, const Value& b) const {
    if (!b.present) return a;
    return wrap(a.present ? combine(unwrap(a), unwrap(b)) : unwrap(b));
  }
};

/// A total of any number of elements, zero included.
template <class M>
using Maybe = typename Padded<M>::Value;

template <class M>
using ResultOf = decltype(M::lower(any_value<typename M::Value>()));

/// The type of a total that reaches back to the start of a scan. It converts to and from Value, and may be shorter.
template <class Value>
struct FromStart {
  using Type = Value;
};

/// The scanner's speed depends on how much it reads. So a tile may post a long total in two instalments, if the scanner
/// seldom needs the second.
template <class Value>
struct Instalments {
  using Instalment = Value;
  static constexpr unsigned count = 1;

  __device__ static Instalment instalment(const Value& value, unsigned /*number*/) { return value; }
  template <class AwaitSecond>
  __device__ static Value joined(const Instalment& first, const AwaitSecond& /*await_second*/) {
    return first;
  }
};

/// Only such a monoid can have an initial value.
template <class M, class = void>
constexpr bool lifts_results = false;
template <class M>
constexpr bool lifts_results<M, std::void_t<decltype(M::lift(any_value<ResultOf<M>>()))>> = true;

/// What a call starts from, if anything. It is made on the host, where an operator's identity may be out of reach.
template <class M>
struct Initial {
  Storage<typename M::Value> given;
  bool exists = false;
  const void* on_device = nullptr;  // a result of M, which takes the place of `given`

  [[nodiscard]] __device__ Maybe<M> get(const Padded<M>& padded) const {
    if constexpr (lifts_results<M>) {
      if (on_device != nullptr) return padded.wrap(M::lift(*static_cast<const ResultOf<M>*>(on_device)));
      if (exists) return padded.wrap(given.value);
    }
    return padded.identity();
  }
};

/// `initial` is a value, or points to one on the device. A null pointer gives an Initial that does not exist.
template <class M, class Given>
Initial<M> starting_from(const Given& initial) {
  if constexpr (std::is_pointer_v<Given> && std::is_convertible_v<Given, const ResultOf<M>*>) {
    return {{}, initial != nullptr, initial};
  } else {
    static_assert(!std::is_pointer_v<Given> || std::is_pointer_v<ResultOf<M>>,
                  "an initial value on the device has the type that the call works in");
    return {M::lift(number_cast<ResultOf<M>>(initial)), true};
  }
}

}  // namespace
}  // namespace sumscan::detail
