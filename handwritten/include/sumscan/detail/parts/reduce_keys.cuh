// Reduces runs of equal keys. The carry also counts the runs so far, which says where a slice's results go.
#pragma once

#include <sumscan/detail/parts/key_slicer.cuh>

namespace sumscan::detail {
namespace {

[[maybe_unused]] constexpr int keys_resident = within_limits(tuning::key_blocks_resident, tuning::part_block);

template <class Problem>
using CountedStretches = Stretches<typename Problem::Monoid, Purpose::count>;

template <class KeySink, class CountSink>
struct KeyOutputs {
  KeySink keys;
  CountSink count;

  template <class Key>
  __device__ static typename KeySink::Item stored(const Key& key) {
    return number_cast<typename KeySink::Item>(key);
  }
  __device__ void put_count(std::uint64_t runs) const { count.put(0, static_cast<typename CountSink::Item>(runs)); }
};

/// A slice's tails in order, up to Batch for each lane at a time. Lanes take turns at them, and so store side by side.
template <int Batch>
class TailList {
 public:
  /// A whole warp calls this, and the rest.
  __device__ explicit TailList(const DenseSlice& slice) : start_(slice.start), tails_(slice.tails) {
    const auto lanes = warp_scan<tuning::part_block>(Adder<unsigned>{}, __popcll(tails_));
    rank_ = lanes.before;
    left_ = broadcast(lanes.total, warp_size - 1);
    left_ > size() ? list_lane_by_lane() : list_all();
  }

  [[nodiscard]] __device__ unsigned size() const { return smaller<unsigned>(left_, Batch * warp_size); }

  __device__ void advance() {
    __syncwarp();
    rank_ -= size();
    left_ -= size();
    if (left_ > 0) list_lane_by_lane();
  }

  /// read(tail), for this lane's share of the listed tails.
  template <class Read>
  __device__ auto gather(const Read& read) const {
    using T = decltype(read(0U));
    Run<T, Batch> values;
#pragma unroll
    for (auto& value : values.item) value = blank<T>();
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (i % 2 == 0 && i * warp_size >= static_cast<int>(size())) break;
      const unsigned place = i * warp_size + lane_id();
      if (place < size()) values.item[i].value = read(list()[place]);
    }
    return values;
  }

 private:
  __device__ static std::uint16_t* list() {
    __shared__ std::uint16_t lists[part_warps][Batch * warp_size];
    return lists[warp_id()];
  }

  __device__ void list_all() const {
    unsigned rank = rank_;
    for (std::uint64_t tails = tails_; tails != 0; tails &= tails - 1)
      list()[rank++] = static_cast<std::uint16_t>(start_ + __ffsll(static_cast<long long>(tails)) - 1);
    __syncwarp();
  }

  /// Where tails are many, a batch comes from few lanes. So the whole warp lists each one's.
  __device__ void list_lane_by_lane() const {
    const auto rank = static_cast<int>(rank_);
    unsigned lanes = __ballot_sync(all_lanes, rank + __popcll(tails_) > 0 && rank < static_cast<int>(size()));
    for (; lanes != 0; lanes &= lanes - 1) {
      const int owner = __ffs(static_cast<int>(lanes)) - 1;
      const Words<std::uint64_t> tails = Words<std::uint64_t>::of(broadcast(tails_, owner));
      unsigned first = broadcast(rank_, owner);
      unsigned element = broadcast(start_, owner) + lane_id();
      for (const unsigned word : tails.word) {
        const unsigned place = first + __popc(word & ((1U << lane_id()) - 1));
        if ((word >> lane_id() & 1U) != 0 && place < size()) list()[place] = static_cast<std::uint16_t>(element);
        first += __popc(word);
        element += warp_size;
      }
    }
    __syncwarp();
  }

  unsigned start_;
  std::uint64_t tails_;
  unsigned rank_;  // in the list, of this lane's first tail; it wraps below zero once that is behind
  unsigned left_;  // listed or not
};

/// For each tail, it stores that part's total, and the key that follows as the next part's.
template <class Slicer, class Problem, class Others>
__global__ __launch_bounds__(tuning::part_block, keys_resident) void reduce_keys_kernel(
    const StretchChains<CountedStretches<Problem>> chains, const Slicer slicer, const Problem problem,
    const Others others) {
  using M = typename Problem::Monoid;
  using Key = decltype(slicer.key(0, 0));
  auto room = Slicer::Room::of_this_warp(slicer.room_size());
  const CountedStretches<Problem> join(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Link link = chains.begin();

  // The first batch of keys waits in registers. By the time the carry comes, L2 may have dropped them.
  const Key* key_image = nullptr;
  const DenseSlice slice = slicer.compare_keys(chains.tile(), room, key_image);
  TailList<tuning::tails_in_flight(Slicer::Room::element_bytes)> tails(slice);
  auto keys = tails.gather([&](unsigned tail) { return key_image[tail + 1]; });
  room.vacate();

  auto* const image = load_slice<M>(problem.source, slice, room);
  const Maybe<M> open = total_at_tails(problem.combine, image + slice.start, slice.length, slice.tails);
  const auto ends = static_cast<std::uint64_t>(__popcll(slice.tails));
  const auto before = scan_stretches(join, {open, ends}, chains, link).joined(join);
  complete_first_tail(join.padded, image + slice.start, slice.tails, before.open);
  __syncwarp();
  if (chains.tile() == 0 && threadIdx.x == 0 && slicer.n > 0) others.keys.put(0, others.stored(slicer.key(0, 0)));
  if (chains.is_last(link) && threadIdx.x + 1 == blockDim.x) others.put_count(before.ends + ends);

  // No key follows the input's last element.
  const unsigned followed = count_from(slice.first + 1, slice.count, slicer.n);
  const std::uint64_t keyed_parts = broadcast(before.ends + ends, warp_size - 1) - (followed < slice.count ? 1 : 0);
  for (std::size_t part = broadcast(before.ends, 0); tails.size() > 0;) {
    store_in_sectors(from(others.keys, part + 1), keys, count_from(part, tails.size(), keyed_parts),
                     [](const Key& key) { return Others::stored(key); });
    store_in_sectors(from(problem.sink, part), tails.gather([&](unsigned tail) { return image[tail]; }), tails.size(),
                     [](const typename M::Value& total) { return Problem::result(total); });
    part += tails.size();
    tails.advance();
    if (tails.size() > 0)
      keys = tails.gather([&](unsigned tail) { return slicer.key(slice.first, smaller(tail + 1, followed)); });
  }
}

template <class In, class Problem, class Others>
cudaError_t reduce_keys(const Keys<In>& keys, const Problem& problem, const Others& others, Scratch scratch,
                        cudaStream_t stream) {
  auto slicer = slicer_for<false>(keys, problem);
  const ChainShape shape = keys.n > 0 ? slicer.chains() : ChainShape{1, 1};  // someone must store the count
  return launch_chains(reduce_keys_kernel<decltype(slicer), Problem, Others>, shape, block_for(slicer), scratch, stream,
                       slicer, problem, others);
}

}  // namespace
}  // namespace sumscan::detail
