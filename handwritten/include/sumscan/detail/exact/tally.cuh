// A sum with no rounding: bins of integers, each worth 256 times the one before, that span the terms' whole range.
//
// Integer addition commutes, so any thread may add at any time. Each lane has its own copy of the bins, which keeps a
// warp's atomics in different banks whatever the exponents are.
#pragma once

#include <cmath>
#include <sumscan/detail/operands/sources.cuh>

namespace sumscan::detail {
namespace {

/// A unit of bin r is worth 2^(8r + bin_zero). A double's bin is its biased exponent over 8.
constexpr int bin_zero = -1078;

constexpr int first_float_bin = (-150 - bin_zero) / 8;

/// A term, as a whole number of one bin's units.
template <class Whole>
struct Binned {
  int bin;
  Whole whole;
};

// Scaling a term by its bin's unit makes it a whole number. That takes two factors, as the unit is out of range.
// An infinity or a NaN gives nonsense, in a bin that finite terms reach too.

__device__ inline Binned<int> binned(float term) {
  const unsigned exponent = __float_as_uint(term) & 0x7c000000U;
  return {static_cast<int>(exponent >> 26U) + first_float_bin,
          __float2int_rn(ptx::multiply(term, __uint_as_float(0x7f000000U - exponent)) * 0x1p23F)};
}

__device__ inline Binned<long long> binned(double term) {
  const int exponent = __double2hiint(term) & 0x7f800000;
  return {exponent >> 23, __double2ll_rn(term * __hiloint2double(0x7fe00000 - exponent, 0) * 0x1p55)};
}

/// A finite double is whole * 2^exponent.
struct Significand {
  long long whole;
  int exponent;

  __device__ explicit Significand(double number) {
    constexpr long long hidden_bit = 1LL << 52;
    const long long bits = __double_as_longlong(number);
    const int biased = static_cast<int>(bits >> 52) & 0x7ff;
    const long long size = (bits & (hidden_bit - 1)) | (biased > 0 ? hidden_bit : 0);
    whole = bits < 0 ? -size : size;
    exponent = larger(biased, 1) - 1075;
  }
};

/// The terms are from 2^Least to 2^Most in size. Lanes share copies where a copy each would not fit. A term is added in
/// pieces of so many bytes, which leaves the rest of a cell for carries.
template <int Least, int Most, int Copies = warp_size, int PieceBytes = 2>
struct Tally {
  static constexpr int copies = Copies;
  static constexpr unsigned capacity = 1U << (31 - 8 * PieceBytes);  // of one copy, in terms
  // Only the product of two doubles reaches below bin 0.
  static constexpr int first_bin = Least < bin_zero ? (Least - bin_zero - 7) / 8 : larger((Least + 1023) / 8, 0);
  static constexpr int top_bin = (Most + 1023) / 8;  // the last in which a term starts
  static constexpr int bins = top_bin + 9 - PieceBytes - first_bin;
  alignas(16) int cell[bins][Copies];

  __device__ void clear() {
    for (unsigned i = threadIdx.x; i < sizeof cell / sizeof(int4); i += blockDim.x)
      reinterpret_cast<int4*>(cell)[i] = {};
  }

  __device__ void add(float term) {
    const auto [bin, whole] = binned(term);
    add_pieces(bin, whole);
  }

  __device__ void add(double term) {
    const auto [bin, whole] = binned(term);
    add_pieces(smaller(larger(bin, first_bin), top_bin), whole);
  }

  /// The product may lie beyond a double's range, so it is taken in integers.
  __device__ void add(const Factors<double>& term) {
    const Significand a(term.a);
    const Significand b(term.b);
    const int place = a.exponent + b.exponent - bin_zero - 8 * first_bin;
    const long long shifted = a.whole * (1 << place % 8);
    // Of the 128-bit product, only the upper half has a sign.
    add_pieces(first_bin + place / 8, static_cast<unsigned long long>(shifted) * b.whole);
    add_pieces(first_bin + place / 8 + 8, __mul64hi(shifted, b.whole));
  }

  /// After a barrier. Neighbouring bins start in different copies, and so in different banks.
  [[nodiscard]] __device__ long long bin_total(int bin) const {
    long long total = 0;
#pragma unroll 8
    for (int copy = 0; copy < Copies; ++copy) total += cell[bin][(bin + copy) % Copies];
    return total;
  }

 private:
  /// Only the top piece can have a sign.
  template <class Whole>
  __device__ void add_pieces(int bin, Whole whole) {
    constexpr int pieces = sizeof(Whole) / PieceBytes;
    constexpr int mask = (1 << 8 * PieceBytes) - 1;
#pragma unroll
    for (int i = 0; i < pieces; ++i) {
      const auto piece = static_cast<int>(whole >> 8 * PieceBytes * i);
      atomicAdd(&cell[bin - first_bin + PieceBytes * i][lane_id() % Copies], i + 1 < pieces ? piece & mask : piece);
    }
  }
};

}  // namespace
}  // namespace sumscan::detail
