// The total of everything before some place in a scan.
//
// An output has four such totals before its thread's own: of the groups of tiles, of the tiles in its group, of the
// warps in its tile, and of the lanes in its warp. A float sum keeps them apart and adds
//
//     groups + (tiles + (warps + (lanes + own)))
//
// with each total taken from left to right. Then one piece's last sum is, bit for bit, where the next piece starts, so
// non-negative data never gives a decrease. docs/accuracy.md has the proof. Other monoids merge the four at once.
#pragma once

#include <sumscan/detail/base/monoid.cuh>

namespace sumscan::detail {
namespace {

/// Two of those totals: the groups' and the tiles', or the warps' and the lanes'.
template <class M>
struct Prefix {
  static constexpr int parts = M::monotonic ? 2 : 1;
  Maybe<M> part[parts];

  __device__ static Prefix of(const Padded<M>& padded, const Maybe<M>& outer, const Maybe<M>& inner) {
    if constexpr (M::monotonic) {
      return {{outer, inner}};
    } else {
      return {{padded(outer, inner)}};
    }
  }

  __device__ static Prefix empty(const Padded<M>& padded) { return of(padded, padded.identity(), padded.identity()); }

  [[nodiscard]] __device__ Maybe<M> followed_by(const Padded<M>& padded, Maybe<M> value) const {
#pragma unroll
    for (int i = parts - 1; i >= 0; --i) value = padded(part[i], value);
    return value;
  }
};

}  // namespace
}  // namespace sumscan::detail
