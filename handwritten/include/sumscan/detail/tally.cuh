// A sum with no rounding: rows of integers, each worth 256 times the one before, that span the terms' whole range.
//
// Integer addition commutes, so any thread may add at any time. Each lane has its own column, which keeps a warp's
// atomics in different banks whatever the exponents are.
#pragma once

#include <cmath>
#include <sumscan/detail/warp.cuh>

namespace sumscan::detail {

/// A unit of row r is worth 2^(8r + row_zero). A double's row is its biased exponent over 8.
constexpr int row_zero = -1078;

/// Terms in one column.
constexpr unsigned tally_capacity = 1U << 15U;

/// For terms from 2^Least up to 2^Most in size.
template <int Least, int Most>
struct Tally {
  static constexpr int first_row = Least + 1023 > 0 ? (Least + 1023) / 8 : 0;
  static constexpr int top_row = (Most + 1023) / 8;  // the last in which a term starts
  static constexpr int rows = top_row + 7 - first_row;
  alignas(16) int cell[rows][warp_size];

  __device__ void clear() {
    for (unsigned i = threadIdx.x; i < sizeof cell / sizeof(int4); i += blockDim.x)
      reinterpret_cast<int4*>(cell)[i] = {};
  }

  // Scaling a term by its row's unit makes it a whole number. That takes two factors, as the unit is out of range.
  // An infinity or a NaN adds nonsense, within bounds.

  __device__ void add(float term) {
    const unsigned exponent = __float_as_uint(term) & 0x7c000000U;
    const int whole = __float2int_rn(term * __uint_as_float(0x7f000000U - exponent) * 0x1p23F);
    add_pieces(static_cast<int>(exponent >> 26U) + (-150 - row_zero) / 8, whole);
  }

  __device__ void add(double term) {
    const int exponent = __double2hiint(term) & 0x7f800000;
    const long long whole = __double2ll_rn(term * __hiloint2double(0x7fe00000 - exponent, 0) * 0x1p55);
    add_pieces(min(max(exponent >> 23, first_row), top_row), whole);
  }

  /// After a barrier. Neighbouring rows start in different columns, and so in different banks.
  [[nodiscard]] __device__ long long row_total(int row) const {
    long long total = 0;
#pragma unroll 8
    for (int column = 0; column < warp_size; ++column) total += cell[row][(row + column) % warp_size];
    return total;
  }

 private:
  /// In pieces of 16 bits, which leaves a cell room for carries. Only the top one has a sign.
  template <class Whole>
  __device__ void add_pieces(int row, Whole whole) {
    constexpr int pieces = sizeof(Whole) / 2;
#pragma unroll
    for (int i = 0; i < pieces; ++i) {
      const auto piece = static_cast<int>(whole >> 16 * i);
      atomicAdd(&cell[row - first_row + 2 * i][lane_id()], i + 1 < pieces ? piece & 0xffff : piece);
    }
  }
};

/// The leading bytes of a long integer. The last bit is set if any further one is, which rounds just the same.
struct Leading {
  unsigned long long bits = 0;
  int row = 0;  // of the last byte
  bool negative = false;
};

/// Of the sum of totals[r] * 256^r from `first` to `last`, or of its negation; meaningless if that is negative.
__device__ inline Leading leading_bytes(const long long* totals, int first, int last, bool negated) {
  Leading leading;
  unsigned long long window = 0;
  long long carry = 0;
  int row = first;
  const auto take_byte = [&] {
    const auto byte = static_cast<unsigned long long>(carry & 0xff);
    carry >>= 8;
    window = byte << 56U | window >> 8U | ((window & 0xffU) != 0 ? 1 : 0);
    if (byte != 0) leading = {window, row - 7};
  };
#pragma unroll 4
  for (; row <= last; ++row) {
    carry += negated ? -totals[row] : totals[row];
    take_byte();
  }
  for (; carry != 0 && carry != -1; ++row) take_byte();
  leading.negative = carry < 0;
  return leading;
}

/// A whole warp rounds the rows' totals to the nearest Out, ties to even.
template <class Out, class Rows>
__device__ Out round_totals(const long long* totals) {
  int first = Rows::rows;
  int last = -1;
  for (int start = 0; start < Rows::rows; start += warp_size) {
    const unsigned used = __ballot_sync(all_lanes, start + lane_id() < Rows::rows && totals[start + lane_id()] != 0);
    if (used != 0) first = min(first, start + __ffs(used) - 1);
    if (used != 0) last = start + warp_size - 1 - __clz(used);
  }
  // The sign shows only after the last carry, so two lanes try one each.
  const Leading tried = leading_bytes(totals, first, last, lane_id() != 0);
  const bool negative = broadcast(tried.negative, 0);
  const Leading size = broadcast(tried, negative ? 1 : 0);

  // A float may be subnormal, so it must be rounded only after scaling: until then, keep 53 bits and the sticky one.
  // A double that is subnormal is exact.
  const double toward_zero = __ull2double_rz(size.bits);
  const long long inexact = toward_zero != __ull2double_ru(size.bits) ? 1 : 0;
  const double odd = __longlong_as_double(__double_as_longlong(toward_zero) | inexact);
  const double scaled = scalbn(sizeof(Out) == sizeof(double) ? __ull2double_rn(size.bits) : odd,
                               8 * (size.row + Rows::first_row) + row_zero);
  return static_cast<Out>(negative ? -scaled : scaled);
}

}  // namespace sumscan::detail
