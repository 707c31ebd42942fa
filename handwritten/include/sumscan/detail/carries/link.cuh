// A route is the way by which a tile trades its total for its carry, the total of everything before it. Every kernel
// that needs a carry gets its tile's link from route.link(), and then takes three steps with the whole block:
//
//   route.begin(link)                                     as the tile starts to load, so that the waits overlap
//   route.check_in(link)                                  after the load; a barrier must follow
//   carry = route.trade(combine, link, total, meanwhile)  posts the total, calls meanwhile(), and waits
//
// On every route, the order of additions follows from the tile's place alone. Look-back, which stops at the first
// finished tile, would make it depend on timing. A group is a number of consecutive tiles.
#pragma once

#include <sumscan/detail/carries/mailbox.cuh>
#include <sumscan/detail/threads/block.cuh>

namespace sumscan::detail {
namespace {

/// What a block knows of its tile.
struct Link {
  unsigned place;        // among the tiles that pass carries to each other, which form a chain
  unsigned chain = 0;    // or the band of chains that take turns in the grid
  unsigned in_band = 0;  // the chain's place in that band
  // The kernel may change these two before it trades.
  bool wants_carry = true;
  unsigned columns = 1;  // that have a total in this tile
  // Only thread 0 has the rest.
  Ticket ticket = {};
  unsigned tiles_done = 0;  // as the slot-reuse barrier first showed
};

/// Thread 0 leaves the launch's stamp here when it checks in.
__device__ __forceinline__ unsigned& block_stamp() {
  __shared__ unsigned stamp;
  return stamp;
}

}  // namespace
}  // namespace sumscan::detail
