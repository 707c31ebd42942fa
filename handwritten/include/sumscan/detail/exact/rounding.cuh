// Rounds the totals of a tally's bins to the nearest float or double.
#pragma once

#include <limits>
#include <sumscan/detail/exact/tally.cuh>

namespace sumscan::detail {
namespace {

/// The leading bytes of a long integer. The last bit is set if any further one is, which rounds just the same.
struct Leading {
  unsigned long long bits = 0;
  int bin = 0;  // of the last byte
  bool negative = false;
};

/// The number is the sum of total_of(r) * 256^r from `first` to `last`, or its negation. If it is negative, the result
/// means nothing.
template <class TotalOf>
__device__ Leading leading_bytes(const TotalOf& total_of, int first, int last, bool negated) {
  Leading leading;
  unsigned long long window = 0;
  long long carry = 0;
  int bin = first;
  const auto take_byte = [&] {
    const auto byte = static_cast<unsigned long long>(carry & 0xff);
    carry >>= 8;
    window = byte << 56U | window >> 8U | ((window & 0xffU) != 0 ? 1 : 0);
    if (byte != 0) leading = {window, bin - 7};
  };
#pragma unroll 4
  for (; bin <= last; ++bin) {
    carry += negated ? -total_of(bin) : total_of(bin);
    take_byte();
  }
  for (; carry != 0 && carry != -1; ++bin) take_byte();  // NOLINT(bugprone-infinite-loop): that shifts the carry
  leading.negative = carry < 0;
  return leading;
}

template <class T>
struct Precision : std::numeric_limits<T> {};
template <>
struct Precision<__half> {
  static constexpr int digits = 11;
  static constexpr int min_exponent = -13;
};
template <>
struct Precision<__nv_bfloat16> {
  static constexpr int digits = 8;
  static constexpr int min_exponent = -125;
};

/// The Out nearest to bits * 2^exponent, ties to even, where `bits` is 0 or has more digits than Out.
template <class Out>
__device__ double round_to(unsigned long long bits, int exponent) {
  using Limits = Precision<Out>;
  const int beyond_precision = 64 - __clzll(static_cast<long long>(bits)) - Limits::digits;
  const int dropped = larger(beyond_precision, Limits::min_exponent - Limits::digits - exponent);
  if (bits == 0 || dropped > 64) return 0;
  const unsigned long long kept = bits >> 1U >> (dropped - 1);
  const unsigned long long rest = bits << (64 - dropped);
  const bool up = (rest | (kept & 1U)) > 1ULL << 63U;
  return scalbn(static_cast<double>(kept + (up ? 1 : 0)), exponent + dropped);
}

/// `size` has the sum's magnitude, in bins that count from `first_bin`.
template <class Out>
__device__ Computed<Out> round_leading(const Leading& size, bool negative, int first_bin) {
  const double rounded = round_to<Out>(size.bits, 8 * (size.bin + first_bin) + bin_zero);
  return number_cast<Computed<Out>>(negative ? -rounded : rounded);
}

/// A whole warp rounds the bins' totals to the nearest Out, ties to even.
template <class Out, class Bins>
__device__ Computed<Out> round_totals(const long long* totals) {
  int first = Bins::bins;
  int last = -1;
  for (int start = 0; start < Bins::bins; start += warp_size) {
    const unsigned used = __ballot_sync(all_lanes, start + lane_id() < Bins::bins && totals[start + lane_id()] != 0);
    if (used != 0) first = smaller(first, start + __ffs(used) - 1);
    if (used != 0) last = start + warp_size - 1 - __clz(used);
  }
  // The sign shows only after the last carry, so two lanes try one each.
  const Leading tried = leading_bytes([&](int bin) { return totals[bin]; }, first, last, lane_id() != 0);
  const bool negative = broadcast(tried.negative, 0);
  return round_leading<Out>(broadcast(tried, negative ? 1 : 0), negative, Bins::first_bin);
}

/// A tally cannot hold infinities, NaN or the sign of a zero. So an extra bin for each counts how often one was met.
enum Sighting : std::uint8_t { not_negative_zero, infinity_or_nan, negative_infinity_or_nan, sightings };

/// What an infinity, a NaN or a zero counts as. Any other term counts as +0 does.
struct Sightings {
  bool of[sightings];

  __device__ explicit Sightings(float special)
      : of{special != 0 || !signbit(special), !(special <= 0), !(special >= 0)} {}
};

template <class Out>
__device__ Out with_specials(Out sum, const long long* seen) {
  if (seen[infinity_or_nan] != 0) return seen[negative_infinity_or_nan] != 0 ? NAN : INFINITY;
  if (seen[negative_infinity_or_nan] != 0) return -INFINITY;
  return seen[not_negative_zero] != 0 ? sum : -sum;
}

}  // namespace
}  // namespace sumscan::detail
