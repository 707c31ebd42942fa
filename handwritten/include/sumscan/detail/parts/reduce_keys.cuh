// Reduces runs of equal keys. The carry also counts the runs so far, which says where a slice's results go.
//
// A slice has room for its keys or its values, but not for both, and by the time the carry comes L2 may have dropped
// either. So if few parts end in the slice, their keys wait in registers while the values are added up. Otherwise the
// keys keep the room until they are stored, and the values come last.
#pragma once

#include <sumscan/detail/parts/key_slicer.cuh>
#include <sumscan/detail/parts/tails.cuh>

namespace sumscan::detail {
namespace {

template <class Problem>
using CountedStretches = Stretches<typename Problem::Monoid, Purpose::count>;

template <class KeySink, class CountSink>
struct KeyOutputs {
  KeySink keys;
  CountSink count;

  __device__ void put_count(std::uint64_t runs) const { count.put(0, static_cast<typename CountSink::Item>(runs)); }
};

/// The total after a slice's last tail, straight from the source. Lanes before that tail return the identity.
template <class Problem>
__device__ Maybe<typename Problem::Monoid> total_after_tails(const Problem& problem, const DenseSlice& slice) {
  const bool hidden = __ballot_sync(all_lanes, slice.tails != 0) >> lane_id() > 1;
  const unsigned closed = 64 - __clzll(static_cast<long long>(slice.tails));
  return add_up_spaced(problem.combine, from(problem.source, slice.first + slice.start + closed),
                       hidden ? 0 : slice.length - closed, 1);
}

/// For each tail, it stores that part's total, and the key that follows as the next part's.
template <class Slicer, class Problem, class Others>
__global__ __launch_bounds__(tuning::part_block, resident<Slicer>) void reduce_keys_kernel(
    const StretchChains<CountedStretches<Problem>> chains, const Slicer slicer, const Problem problem,
    const Others others) {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  using Key = decltype(slicer.key(0, 0));
  using Room = typename Slicer::Room;
  constexpr int held = tuning::keys_held(Room::element_bytes);
  auto room = Room::of_this_warp(slicer.room_size());
  const CountedStretches<Problem> join(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Link link = chains.begin();

  Key* key_image = nullptr;
  const DenseSlice slice = slicer.compare_keys(chains.tile(), room, key_image);
  const Tails<held> tails(slice);
  Value* image = nullptr;
  const auto add_up_values = [&] {
    room.vacate();
    image = load_slice<M>(problem.source, slice, room);
    return total_at_tails(problem.combine, image + slice.start, slice.length, slice.tails);
  };
  Run<Key, held> keys;
  if (tails.are_few()) keys = tails.gather(key_image + 1);
  const Maybe<M> open = tails.are_few() ? add_up_values() : total_after_tails(problem, slice);

  const auto ends = static_cast<std::uint64_t>(__popcll(slice.tails));
  const auto before = scan_stretches(join, {open, ends}, chains, link).joined(join);
  const auto to_key = [](const Key& key) { return number_cast<typename decltype(others.keys)::Item>(key); };
  const auto to_result = [](const Value& total) { return Problem::result(total); };
  if (chains.tile() == 0 && threadIdx.x == 0 && slicer.n > 0) others.keys.put(0, to_key(slicer.key(0, 0)));
  if (chains.is_last(link) && threadIdx.x + 1 == blockDim.x) others.put_count(before.ends + ends);

  const std::size_t part = broadcast(before.ends, 0);
  const bool ends_input = slice.count > 0 && slice.first + slice.count == slicer.n;
  const unsigned following_keys = tails.count() - (ends_input ? 1 : 0);
  if (tails.are_few()) {
    complete_first_tail(join.padded, image + slice.start, slice.tails, before.open);
    __syncwarp();
    store_in_sectors(from(others.keys, part + 1), keys, following_keys, to_key);
    store_in_sectors(from(problem.sink, part), tails.gather(image), tails.count(), to_result);
    return;
  }

  const auto store_tails = [&](const auto& out, auto* elements, unsigned count, const auto& convert) {
    tails.template pack<Room::items>(elements);
    scatter_image(out, elements, count, [](unsigned i) { return i; }, convert);
  };
  prefetch_elements(problem.source, slice.first, slice.count);
  store_tails(from(others.keys, part + 1), key_image + 1, following_keys, to_key);
  const ReduceStretches<Problem> lanes(problem.combine);
  const auto in_slice = warp_scan<tuning::part_block>(lanes, {add_up_values(), slice.tails != 0 ? 1U : 0U}).before;
  complete_first_tail(join.padded, image + slice.start, slice.tails,
                      lanes({broadcast(before.open, 0), 0}, in_slice).open);
  __syncwarp();
  store_tails(from(problem.sink, part), image, tails.count(), to_result);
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
