// The route of columns, on which a tile has a total for each of its columns. The block's threads stand in tiers across
// the columns. The first tier posts. In a scan, it reads the list of tiles while the last tier reads that of groups. In
// a reduction the order of additions is free, so all tiers share each list.
#pragma once

#include <sumscan/detail/carries/chain.cuh>
#include <sumscan/tuning/bits.cuh>

namespace sumscan::detail {
namespace {

template <class M, bool Scans>
struct ColumnRoute : Chains<typename M::Value, true> {
  using Value = typename M::Value;
  static constexpr bool scans = Scans;
  static constexpr unsigned squad = 16;  // tiers
  /// A strip's width follows from its elements, and a recurrence's carry is three of them.
  static constexpr unsigned widest = 2 * tuning::usual_strip(sizeof(Value) / 3);
  static constexpr unsigned scan_shared_bytes = tuning::column_block * sizeof(Value) + sizeof(Maybe<M>) * 2 * widest;

  /// The totals of this thread's column, one for each tier.
  struct Totals {
    Storage<Value>* top;
    unsigned width;
    __device__ Value& operator[](unsigned i) const { return top[std::size_t{i} * width].value; }
  };

  [[nodiscard]] __device__ unsigned tier() const { return this->shape.width.into(threadIdx.x); }
  [[nodiscard]] __device__ unsigned tiers() const { return this->shape.width.into(blockDim.x); }
  [[nodiscard]] __device__ unsigned column() const { return this->shape.width.rest_of(threadIdx.x); }
  [[nodiscard]] __device__ Totals totals() const {
    __shared__ Storage<Value> all[Scans ? tuning::column_block : tuning::tall_column_block];
    return {all + column(), this->width()};
  }

  /// Scans the tiers, of which the first `filled` have a total of their own. Many tiers are first scanned in squads,
  /// side by side. The whole block calls this.
  __device__ BlockScan<M> scan_tiers(const M& combine, const Link& link, const Maybe<M>& own, unsigned filled) const {
    const Padded<M> padded(combine);
    const Totals of_tier = totals();
    const bool is_filled = column() < link.columns && tier() < filled;
    if (is_filled) of_tier[tier()] = padded.unwrap(own);
    __syncthreads();
    const auto scan_in_turn = [&](unsigned first, unsigned last, unsigned step) {
      Value total = of_tier[first];
#pragma unroll 4
      for (unsigned i = first; i < last;) i = smaller(i + step, last), of_tier[i] = total = combine(total, of_tier[i]);
    };
    if (is_filled && tier() % squad == 0) scan_in_turn(tier(), smaller(tier() + squad, filled) - 1, 1);
    if (filled > squad) __syncthreads();
    if (is_filled && tier() == 0 && filled > squad) scan_in_turn(squad - 1, filled - 1, squad);
    __syncthreads();
    const auto before = [&](bool exists, unsigned i) {
      return is_filled && exists ? padded.wrap(of_tier[i - 1]) : padded.identity();
    };
    return {Prefix<M>::of(padded, before(tier() >= squad, tier() / squad * squad), before(tier() % squad > 0, tier())),
            padded.unwrap(before(true, filled))};
  }

  template <class Meanwhile>
  __device__ Prefix<M> trade(const M& combine, const Link& link, const Value& total, const Meanwhile& meanwhile) const {
    __shared__ Storage<Maybe<M>> of_list[2][Scans ? widest : 1];
    const Padded<M> padded(combine);
    Lists<M> lists = this->exchange(*this, padded, link, in_first_tier(padded, link, total), meanwhile);
    if (!this->linked()) return Prefix<M>::empty(padded);
    if (Scans && reads(0, lists.ends_section)) of_list[0][column()].value = lists.tiles;
    if (Scans && reads(1, lists.ends_section)) of_list[1][column()].value = lists.groups;
    this->check_out();
    if (Scans) lists = {of_list[1][column()].value, of_list[0][column()].value, false};
    return Prefix<M>::of(padded, lists.groups, lists.tiles);
  }

  /// The end of a section posts the total of both lists, so one thread must have them.
  [[nodiscard]] __device__ bool reads(int level, bool ends_section) const {
    return !Scans || tier() == (level == 0 || ends_section ? 0 : tiers() - 1);
  }
  __device__ static bool hides_past(const Maybe<M>& /*value*/) { return false; }

  [[nodiscard]] __device__ Maybe<M> total(const Padded<M>& padded, const Link& link, const List& list) const {
    constexpr unsigned batch = sizeof(Value) <= 4 ? 8 : sizeof(Value) <= 12 ? 4 : 2;
    const unsigned share = Scans ? list.count : (list.count + tiers() - 1) / tiers();
    const unsigned begin = Scans ? 0 : tier() * share;
    const unsigned end = column() < link.columns ? smaller(begin + share, list.count) : 0;
    Maybe<M> sum = padded.identity();
#pragma unroll 1
    for (unsigned done = 0, size = 0; begin + done < end; done += size) {
      // The first entry tends to come last, so it is read last unless the order of additions forbids that.
      const auto first = [&] { return M::monotonic ? begin + done : end - done - size; };
      // A batch must not go round the end of the ring.
      for (size = smaller(end - begin - done, batch); list.at(first() + size - 1).stamp != list.at(first()).stamp;)
        size /= 2;
      const auto [slot, stamp] = list.at(first());
      const Maybe<M> some = this->mailbox.template add_spaced<batch>(padded, M::monotonic ? sum : padded.identity(),
                                                                     stamp, slot + column(), size, list.spacing);
      sum = M::monotonic ? some : padded(some, sum);
    }
    if constexpr (Scans) return sum;
    __syncthreads();
    return in_first_tier(padded, link,
                         scan_tiers(padded.unpadded(), link, sum, (list.count + share - 1) / share).total);
  }

  /// Other threads may hold a blank, which the operator must never see.
  __device__ static Maybe<M> in_first_tier(const Padded<M>& padded, const Link& link, const Value& total) {
    return pick(threadIdx.x < link.columns, padded.wrap(total), padded.identity());
  }
};

}  // namespace
}  // namespace sumscan::detail
