// Cuts long columns into tiles. A strip is some neighbouring columns, and its tiles, from the top down, form a chain
// with one total for each column. A block's threads stand in tiers across the strip, so they read rows side by side.
#pragma once

#include <sumscan/detail/parts/chain.cuh>
#include <sumscan/detail/parts/images.cuh>
#include <sumscan/detail/parts/runs.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

/// One thread's place.
struct ColumnSeat {
  unsigned column;  // in the strip
  unsigned tier;
  bool busy;
  std::size_t part;
  std::size_t top;    // the index of the column's first element
  std::size_t first;  // and of its first in this tile
  unsigned rows;      // in this tile
  unsigned columns;   // likewise
  bool leftmost;      // whether the strip is
  bool rightmost;
};

struct ColumnTiles {
  Columns layout;
  unsigned strip;  // columns
  unsigned tiers;
  unsigned band_bits;  // a band of 2 to this many strips goes down together, which reads longer pieces of each row
  Divisor bands;       // in a matrix
  unsigned overlap;    // columns that a strip shares with the next
  Divisor tier_size = Divisor(strip);
  unsigned rows = 0;  // in a whole tile

  /// As many strips as it takes.
  static ColumnTiles of(const Columns& layout, unsigned block, unsigned strip, unsigned overlap = 0) {
    const std::size_t strips = divide_up(layout.width - overlap, strip - overlap);
    unsigned bits = 0;
    while (bits < tuning::column_band_bits && strips > 1U << bits) ++bits;
    const Divisor bands(divide_up(strips, 1U << bits));
    return {layout, strip, block / strip, bits, bands, overlap};
  }

  [[nodiscard]] std::size_t strips() const { return layout.count * bands.value << band_bits; }

  [[nodiscard]] ChainShape chains() const {
    const std::size_t links = divide_up(layout.length, rows);
    return {strips() * links, static_cast<unsigned>(links), band_bits, strip};
  }

  template <class Links>
  [[nodiscard]] __device__ ColumnSeat seat(const Links& chains, const Link& link) const {
    const unsigned band = 1U << band_bits;
    const auto [matrix, own_band] = bands.into(link.chain);
    const auto [tier, in_strip] = tier_size.into(threadIdx.x);
    const std::size_t left = (std::size_t{own_band} * band + (chains.tile() & (band - 1))) * (strip - overlap);
    const unsigned columns = left + overlap < layout.width ? count_from(left, strip, layout.width) : 0;
    const std::size_t column = left + in_strip;
    const std::size_t top = matrix * layout.length * layout.width + column;
    const std::size_t row = std::size_t{link.place} * rows;
    return {in_strip,
            tier,
            tier < tiers && in_strip < columns,
            matrix * layout.width + column,
            top,
            top + row * layout.width,
            count_from(row, rows, layout.length),
            columns,
            left == 0,
            left + strip >= layout.width};
  }
};

/// A whole block, as the team that trades for its tile. A column's threads share its entries, and the first adds them.
template <class M, unsigned Widest, class Links>
struct ColumnTeam {
  using Value = typename M::Value;
  using Board = Storage<Value>[Links::fan][Widest];
  const M& combine;
  const Links& chains;
  const ColumnSeat& seat;
  unsigned tiers;
  unsigned stamp;
  Board& board;

  __device__ static bool hides_past(const Maybe<M>& /*value*/) { return false; }

  __device__ void post(const Address& to, const Maybe<M>& value) const {
    if (seat.busy && seat.tier == 0)
      chains.mailbox.post(stamp_after(stamp, to.lap), to.slot + seat.column, Padded<M>::unwrap(value));
  }

  [[nodiscard]] __device__ Maybe<M> total(const Request& request) const {
    constexpr unsigned batch = sizeof(Value) > 8 ? 1 : sizeof(Value) > 4 ? 2 : Links::fan / 4;
    const unsigned count = seat.busy ? request.count : 0;
    if (request.level == Level::groups) __syncthreads();  // the board may still be in use
#pragma unroll 1
    for (unsigned first = seat.tier; first < count; first += batch * tiers) {
      Address from[batch]{};
      Letter<Value> letters[batch]{};
#pragma unroll
      for (unsigned i = 0, entry = first; i < batch; ++i, entry += tiers) {
        if (entry >= count) break;
        from[i] = chains.address(request.level, request.poster(entry));
        letters[i] = chains.mailbox.peek(from[i].slot + seat.column);
      }
#pragma unroll
      for (unsigned i = 0, entry = first; i < batch; ++i, entry += tiers) {
        if (entry >= count) break;
        const unsigned expected = stamp_after(stamp, from[i].lap);
        while (!letters[i].bears(expected)) letters[i] = chains.mailbox.peek(from[i].slot + seat.column);
        board[entry][seat.column].value = letters[i].value();
      }
    }
    __syncthreads();
    return add_up_run(combine, &board[0][seat.column].value, 0, seat.tier == 0 ? count : 0, Widest);
  }
};

/// The totals above a thread's own in its column.
template <class M>
struct Above {
  Prefix<M> tiles;
  Maybe<M> tiers;
  Maybe<M> whole_tile;  // in tier 0 only
};

/// The whole block calls this, once. Only the first `filled` tiers have a total of their own.
template <int Block, unsigned Widest, class M, class Links>
__device__ Above<M> scan_tiers(const M& combine, const Maybe<M>& own, unsigned filled, const ColumnTiles& tiles,
                               const ColumnSeat& seat, const Links& chains, const Link& link, bool wants_carry) {
  __shared__ Storage<typename M::Value> totals[Block];
  __shared__ Storage<Prefix<M>> carries[Widest];
  __shared__ typename ColumnTeam<M, Widest, Links>::Board board;
  __shared__ unsigned stamp;
  const Padded<M> padded(combine);
  const unsigned ticket = chains.check_in(link);
  totals[threadIdx.x].value = padded.unwrap(own);
  if (threadIdx.x == 0) stamp = link.stamp;
  __syncthreads();

  Maybe<M> whole_tile = own;
  if (seat.busy && seat.tier == 0) {
    auto* const column = &totals[seat.column].value;
    whole_tile = walk_run(combine, column, filled, tiles.strip, 0,
                          [](int /*i*/, auto& tier, const auto& total, bool /*tail*/) { tier = total; });
  }
  const ColumnTeam<M, Widest, Links> team{combine, chains, seat, tiles.tiers, stamp, board};
  const Prefix<M> carry = chains.trade(padded, team, link, whole_tile, wants_carry);
  if (seat.tier == 0) carries[seat.column].value = carry;
  __syncthreads();
  chains.check_out(link, ticket);
  const Maybe<M> tiers = seat.tier == 0 ? padded.identity() : padded.wrap(totals[threadIdx.x - tiles.strip].value);
  return {carries[seat.column].value, tiers, whole_tile};
}

}  // namespace
}  // namespace sumscan::detail
