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

enum class Op : std::uint8_t { sum, dot, inclusive_scan, exclusive_scan, min, max };
constexpr int op_count = 6;

__host__ __device__ constexpr bool is_scan(Op op) { return op == Op::inclusive_scan || op == Op::exclusive_scan; }
__host__ __device__ constexpr bool is_extremum(Op op) { return op == Op::min || op == Op::max; }

class Ops {
 public:
  constexpr Ops() = default;
  constexpr Ops(std::initializer_list<Op> ops) {
    for (const Op op : ops) bits_ |= bit(op);
  }
  [[nodiscard]] constexpr bool contains(Op op) const { return (bits_ & bit(op)) != 0; }

 private:
  static constexpr unsigned bit(Op op) { return 1U << static_cast<unsigned>(op); }
  unsigned bits_ = 0;
};

constexpr Ops sum_and_dot{Op::sum, Op::dot};
constexpr Ops reductions{Op::sum, Op::dot, Op::min, Op::max};
constexpr Ops scans{Op::inclusive_scan, Op::exclusive_scan};
constexpr Ops all_ops{Op::sum, Op::dot, Op::inclusive_scan, Op::exclusive_scan, Op::min, Op::max};

enum class Type : std::uint8_t { i32, i64, f32, f64, u8, f16, bf16 };
constexpr int type_count = 7;

constexpr bool is_narrow(Type type) { return type >= Type::u8; }
/// The narrow types exist to test widening sums.
constexpr bool is_defined(Op op, Type type) { return !is_extremum(op) || !is_narrow(type); }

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
