// The operations, types and claims that implementations and the harness both speak of.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace sumscan::bench {

/// How a kernel names an operation. What an operation means is in its own file: see <sumscan/operation.cuh>.
// clang-format off
enum class Op : std::uint8_t {
  sum, dot, inclusive_scan, exclusive_scan, min, max, argmin, argmax, reverse_scan, linear_recurrence,
  sum_of_magnitudes, complex_sum, xor_reduce, xor_scan, affine_scan,  // as a library's user would write them
  mean, var, logsumexp, cumprod, cummax, logcumsumexp,
};
// clang-format on
constexpr int own_ops = 16;  // the last slots, which are for other projects
constexpr int op_slots = 24 + own_ops;

/// The name for an operation that another project declares. Each takes its own `number`, from 0 to 15.
template <int number>
constexpr Op own_op() {
  static_assert(number >= 0 && number < own_ops, "a project's own operations are numbered from 0 to 15");
  return static_cast<Op>(op_slots - own_ops + number);
}

__host__ __device__ constexpr bool is_scan(Op op) { return op == Op::inclusive_scan || op == Op::exclusive_scan; }
__host__ __device__ constexpr bool is_extremum(Op op) { return op == Op::min || op == Op::max; }
__host__ __device__ constexpr bool is_arg_extremum(Op op) { return op == Op::argmin || op == Op::argmax; }

/// A set of an enumeration's values, from among its first 64.
template <class Enum>
class SetOf {
 public:
  constexpr SetOf() = default;
  constexpr SetOf(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ |= bit(member);
  }
  [[nodiscard]] constexpr bool contains(Enum member) const { return (bits_ & bit(member)) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  friend constexpr SetOf operator|(SetOf some, SetOf others) {
    some.bits_ |= others.bits_;
    return some;
  }

 private:
  static constexpr std::uint64_t bit(Enum member) {
    return static_cast<int>(member) < 64 ? std::uint64_t{1} << static_cast<unsigned>(member) : 0;
  }
  std::uint64_t bits_ = 0;
};

using Ops = SetOf<Op>;

constexpr Ops sum_and_dot{Op::sum, Op::dot};
constexpr Ops reductions{Op::sum, Op::dot, Op::min, Op::max};
constexpr Ops scans{Op::inclusive_scan, Op::exclusive_scan};
constexpr Ops arg_extrema{Op::argmin, Op::argmax};
constexpr Ops statistics{Op::mean, Op::var, Op::logsumexp};
constexpr Ops running_statistics{Op::cumprod, Op::cummax, Op::logcumsumexp};

/// How the elements fall into parts, each of which gets its own result or scan.
enum class LayoutKind : std::uint8_t {
  flat,      // one part
  rows,      // of a row-major matrix
  columns,   // of a row-major matrix
  segments,  // between offsets; they may be empty
  keys,      // runs of equal neighbours in an array of keys
  // Only reductions have the rest. In the last three, each element and each result is a row of numbers.
  indices,           // an array names each element's part
  wide_segments,     // between offsets, which count rows
  wide_indices,      // an array names each row's part
  prepared_indices,  // offsets into an array that lists the rows part by part
};
constexpr int layout_kind_count = 9;
using LayoutKinds = SetOf<LayoutKind>;
/// The set stays at these five when layouts are added, since a kernel that names it cannot know more.
constexpr LayoutKinds all_layouts{LayoutKind::flat, LayoutKind::rows, LayoutKind::columns, LayoutKind::segments,
                                  LayoutKind::keys};
constexpr LayoutKinds wide_layouts{LayoutKind::wide_segments, LayoutKind::wide_indices, LayoutKind::prepared_indices};
constexpr LayoutKinds layouts_for_reductions_only = wide_layouts | LayoutKinds{LayoutKind::indices};

enum class Type : std::uint8_t { i32, i64, f32, f64, u8, f16, bf16 };
constexpr int type_count = 7;

constexpr bool is_narrow(Type type) { return type >= Type::u8; }

/// The narrow types exist to test widening sums.
constexpr bool is_defined(Op op, Type type) {
  const bool is_wide_float = type == Type::f32 || type == Type::f64;
  if (is_extremum(op) || is_arg_extremum(op)) return !is_narrow(type);
  if ((statistics | running_statistics | Ops{Op::linear_recurrence}).contains(op))
    return is_wide_float || type == Type::bf16;
  if (Ops{Op::sum_of_magnitudes, Op::complex_sum}.contains(op)) return is_wide_float;
  if (Ops{Op::xor_reduce, Op::xor_scan, Op::affine_scan}.contains(op)) return type == Type::i32 || type == Type::i64;
  return true;
}

template <class T>
constexpr Type type_of() {
  if (std::is_same_v<T, __half>) return Type::f16;
  if (std::is_same_v<T, __nv_bfloat16>) return Type::bf16;
  if (std::is_same_v<T, std::uint8_t>) return Type::u8;
  if (std::is_same_v<T, float>) return Type::f32;
  if (std::is_same_v<T, double>) return Type::f64;
  return std::is_same_v<T, std::int32_t> || std::is_same_v<T, std::uint32_t> ? Type::i32 : Type::i64;
}

template <class T>
using Result = std::conditional_t<std::is_same_v<T, std::uint8_t>, std::uint32_t,
                                  std::conditional_t<std::is_arithmetic_v<T>, T, float>>;

template <class... T>
struct TypeList {};
using MainTypes = TypeList<std::int32_t, std::int64_t, float, double>;
using FloatTypes = TypeList<float, double>;
using AllTypes = TypeList<std::int32_t, std::int64_t, float, double, std::uint8_t, __half, __nv_bfloat16>;

enum class Processor : std::uint8_t { gpu, cpu };

enum class Role : std::uint8_t {
  solver,
  read_ceiling,  // only reads; fills its workspace with 32-bit words that add up to the sum of the input's bytes
  copy_ceiling,  // copies the input to the output
  candidate,     // a solver that only `sumscan tune` and its exact name select
};

/// What a float result's bits are claimed to be independent of. Each claim includes those before it.
enum class Determinism : std::uint8_t {
  none,
  run_to_run,
  gpu_to_gpu,  // with the same settings
  any_order,   // so with any settings
};

enum class Arithmetic : std::uint8_t {
  ieee,                // every addition rounds to nearest
  flushes_subnormals,  // the same, but subnormals may count as zero, as in atomicAdd on floats
  exact,               // a sum or dot is rounded once, and must match the exact reference bit for bit
};

__host__ __device__ constexpr std::size_t divide_up(std::size_t n, std::size_t d) { return (n + d - 1) / d; }

}  // namespace sumscan::bench
