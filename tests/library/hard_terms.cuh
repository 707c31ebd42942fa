// Terms that are hard to add up exactly, and their sum by the harness's reference.
#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "../../harness/operations/exact_sum.cuh"
#include "support.cuh"

namespace sumscan::test {

template <class T>
using Limits = std::numeric_limits<T>;

/// The factors of a dot. A sum has only the first.
template <class T>
struct Terms {
  std::vector<T> a;
  std::vector<T> b;

  void add(T first, T second = 1) {
    a.push_back(first);
    b.push_back(second);
  }

  [[nodiscard]] T reference() const {
    bench::ExactSum<T> sum;
    for (std::size_t i = 0; i < a.size(); ++i) sum.add_product(a[i], b[i]);
    return a.empty() ? 0 : sum.rounded();
  }
};

/// Up to `most` terms over a random stretch of the exponents. By the seed they stay as they are, or cancel but for a
/// few, or cancel but for a tie or a near miss of one, or hold an infinity or a NaN.
template <class T, bool Dot = false>
Terms<T> hard_terms(std::uint64_t seed, std::size_t most) {
  std::mt19937_64 random(seed);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  const int highest = between(Limits<T>::min_exponent - Limits<T>::digits, Limits<T>::max_exponent - 1);
  const int lowest = std::max(Limits<T>::min_exponent - Limits<T>::digits, highest - between(0, 1 << between(0, 11)));
  const bool one_sign = random() % 4 == 0;
  const auto number = [&] {
    const T significand = 1 + static_cast<T>(random() >> (65 - Limits<T>::digits)) * Limits<T>::epsilon();
    return std::ldexp(one_sign || random() % 2 == 0 ? significand : -significand, between(lowest, highest));
  };

  Terms<T> terms;
  const auto variety = seed % 4;
  const bool cancels = variety == 1 || variety == 2;
  for (std::size_t count = random() % std::max<std::size_t>((most - 3) / 2 >> between(0, 12), 3); count > 0; --count) {
    terms.add(number(), Dot ? number() : 1);
    terms.add(cancels ? -terms.a.back() : number(), terms.b.back());
  }
  terms.add(number());
  if (variety == 2) {
    const T last = terms.a.back();
    terms.add(std::nextafter(last, random() % 2 == 0 ? T(0) : 2 * last) - last, Dot ? 0.5 : 1);
    if (!Dot) terms.a.back() /= 2;
    terms.add(static_cast<T>(between(-1, 1)) * Limits<T>::denorm_min(), Dot ? Limits<T>::denorm_min() : 1);
  }
  for (int count = seed % 16 == 3 ? between(1, 2) : 0; count > 0; --count)
    terms.add(std::array{Limits<T>::infinity(), -Limits<T>::infinity(), Limits<T>::quiet_NaN()}[random() % 3]);
  std::shuffle(terms.a.begin(), terms.a.end(), std::mt19937_64(seed));
  std::shuffle(terms.b.begin(), terms.b.end(), std::mt19937_64(seed));
  return terms;
}

template <class T>
testing::AssertionResult same_float(T actual, T expected) {
  if (std::isnan(actual) && std::isnan(expected)) return testing::AssertionSuccess();
  return same_bits(std::vector{actual}, &expected) << " (" << std::hexfloat << actual << ", " << expected << ")";
}

}  // namespace sumscan::test
