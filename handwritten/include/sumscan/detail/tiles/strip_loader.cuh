// Moves a scan's tile of columns between the arrays and shared memory, where its rows lie `pitch` cells apart. The
// whole block takes part.
//
// A narrow matrix is one strip. Its tiles are consecutive elements, of which each warp moves an equal slice. In a wider
// one, each staged row has the same misalignment as in its array, so that it can move by vectors.
#pragma once

#include <sumscan/detail/tiles/column_tiles.cuh>
#include <sumscan/detail/tiles/loader.cuh>

namespace sumscan::detail {
namespace {

/// A half is an element of two bytes. HasHalves says whether the cells of some plane are that small.
template <class Cell, bool HasHalves>
struct StripLoader {
  static constexpr bool by_vectors = sizeof(Cell) == alignof(Cell) && (sizeof(Cell) == 4 || sizeof(Cell) == 8);
  static constexpr int per_vector = by_vectors ? vector_bytes / sizeof(Cell) : 1;
  static constexpr unsigned halves_a_vector = vector_bytes / 2;
  static constexpr unsigned widest_strip = tuning::overlapping_strip(tuning::usual_strip(1));  // of several
  // To move vectors, each warp takes rows that are this far apart, and so aligned alike.
  static constexpr unsigned warps = tuning::column_block / warp_size;
  static_assert(warps % sector_items == 0);
  const ColumnTiles& tiles;
  const ColumnSeat& seat;
  std::uintptr_t output;  // as bulk_target() gives it for the tile's corner

  __host__ __device__ static unsigned pitch_for(unsigned strip, std::size_t width) {
    constexpr unsigned unit = HasHalves ? halves_a_vector : per_vector;
    return strip == width ? strip : strip + unit - 1 + (width + 1) % unit;
  }
  /// A warp's share of the cells.
  __host__ __device__ static unsigned share_of(const ColumnTiles& tiles) {
    const unsigned cells = tiles.rows() * pitch_for(tiles.strip.value, tiles.layout.width);
    return (cells + tuning::column_block - 1) / tuning::column_block * warp_size;
  }
  [[nodiscard]] __device__ unsigned pitch() const { return pitch_for(tiles.strip.value, tiles.layout.width); }
  [[nodiscard]] __device__ bool is_narrow() const { return tiles.strip.value == tiles.layout.width; }
  [[nodiscard]] __device__ unsigned skipped() const { return warp_id() * share_of(tiles); }
  [[nodiscard]] __device__ DenseSlice own_slice() const {
    return {seat.corner + skipped(), left_of(seat.rows * tiles.strip.value, skipped(), share_of(tiles))};
  }

  /// A barrier must follow before the block reads the cells.
  template <class Own, int Plane, class T, class F, class In, class Meanwhile>
  __device__ Own* load(const Elements<T, F, In>& array, const Meanwhile& meanwhile) const {
    __shared__ std::uint64_t barriers[warps];
    unsigned char* const plane =
        dynamic_shared_memory() + Plane * Footprint<Elements<T>, Cell>::of_plane(warps * share_of(tiles));
    const std::uintptr_t like = Plane == 0 ? output : 0;
    if (is_narrow()) {
      prepare_barriers<1>(&barriers[warp_id()]);
      SharedBuffer buffer{plane + skipped() * sizeof(Own), share_of(tiles), &barriers[warp_id()]};
      return load_slice<Own>(array, own_slice(), buffer, like + skipped() * sizeof(Own), meanwhile) - skipped();
    }
    constexpr bool are_halves = Elements<T, F, In>::in_memory && sizeof(T) == 2 && alignof(T) == 2;
    if constexpr (are_halves && sizeof(Own) <= 4 && ptx::has_async_copy) {
      if (has_margins(halves_a_vector)) return load_halves<Own>(array.in + seat.corner, plane, like, meanwhile);
    }
    Own* const cells = start_strip<Own>(array, plane, like);
    meanwhile();
    ptx::await_async_copies();
    return cells;
  }

  /// Each thread calls this once it has written its outputs.
  template <class Sink, class Out>
  __device__ void store(const Sink& sink, const Cells<Out, Cell>& outputs) const {
    if (is_narrow()) SharedBuffer::vacate();
    __syncthreads();
    if (is_narrow()) return store_slice(sink, own_slice(), outputs + skipped());
    if constexpr (by_vectors && Sink::in_memory && fills<Out, Cell>) {
      Out* const out = sink.out + seat.corner;
      if (misalignment(out) == misalignment(outputs.first)) return store_vectors(out, &outputs[0]);
    }
    // Each row is stored from its first whole sector on, and round to its start.
    std::size_t first = seat.corner + seat.tier * tiles.layout.width;
#pragma unroll 4
    for (unsigned row = seat.tier; row < (seat.tier < tiles.tiers ? seat.rows : 0); row += tiles.tiers) {
      const auto out = from(sink, first);
      const unsigned shifted = seat.column + first_in_sector(out);
      const unsigned column = smaller(shifted, shifted - tiles.strip.value);
      if (stored(first_in_sector(out)).has(column)) out.put(column, outputs[row * pitch() + column]);
      first += tiles.tiers * tiles.layout.width;
    }
  }

  /// The columns that a strip stores in one row. If strips overlap, each starts at a whole sector.
  struct Stored {
    int begin;
    int end;
    [[nodiscard]] __device__ bool has(int column) const { return column >= begin && column < end; }
  };

  [[nodiscard]] __device__ Stored stored(unsigned first_in_sector) const {
    const unsigned begin = tiles.overlap > 0 ? first_in_sector : 0;
    const bool is_rightmost = seat.left + tiles.strip.value >= tiles.layout.width;
    return {static_cast<int>(seat.left == 0 ? 0 : begin),
            static_cast<int>(is_rightmost ? seat.columns : begin + tiles.strip.value - tiles.overlap)};
  }

  /// The last column, up to the given one, where a vector starts in this warp's rows. It may lie before the strip.
  template <class T>
  [[nodiscard]] __device__ int vector_start(const T* cells, int column) const {
    return column - static_cast<int>(misalignment(cells + warp_id() * pitch() + column) / sizeof(T));
  }

  /// Calls move(in the array, in the cells) for this warp's rows. So many lanes take turns at them.
  template <unsigned Lanes = 1, class Global, class Shared, class Move>
  __device__ void down_column(Global* array, Shared* cells, int column, const Move& move) const {
    constexpr unsigned down = warps * Lanes;
    const unsigned top = warp_id() + lane_id() % Lanes * warps;
    array += top * tiles.layout.width + column;
    cells += static_cast<int>(top * pitch()) + column;
#pragma unroll 3
    for (unsigned row = top; row < seat.rows; row += down, cells += down * pitch()) {
      move(array, cells);
      array = ptx::as_base(array + down * tiles.layout.width);
    }
  }

  /// Vectors reach beyond the strip, which at the array's two ends they must not.
  [[nodiscard]] __device__ bool has_margins(unsigned margin) const {
    const std::size_t beyond = seat.corner + (seat.rows - 1) * tiles.layout.width + seat.columns + margin;
    return seat.corner >= margin && beyond <= tiles.layout.count * tiles.layout.length * tiles.layout.width;
  }

  /// If the cells are wider than the halves, each row arrives at the start of its cells, and its warp then spreads it.
  template <class Own, class T, class Meanwhile>
  __device__ Own* load_halves(const T* in, unsigned char* plane, std::uintptr_t like,
                              const Meanwhile& meanwhile) const {
    constexpr bool spreads = sizeof(Own) > sizeof(T);
    auto* const cells = reinterpret_cast<Own*>(plane + (spreads ? like % vector_bytes : misalignment(in)));
    const std::size_t width = tiles.layout.width;
    const unsigned early = misalignment(in + warp_id() * width) / sizeof(T);  // elements of the first vector
    const unsigned down = warps * pitch() * (sizeof(Own) / sizeof(T));
    T* const top = reinterpret_cast<T*>(cells + warp_id() * pitch());
    T* const vectors = spreads ? top + (vector_bytes - misalignment(top)) % vector_bytes / sizeof(T) : top - early;
    if (const unsigned column = lane_id() * halves_a_vector; column < early + seat.columns) {
      const T* from = in + warp_id() * width - early + column;
      T* to = vectors + column;
#pragma unroll 4
      for (unsigned row = warp_id(); row < seat.rows; row += warps, to += down) {
        ptx::start_vector_copy(to, from);
        from = ptx::as_base(from + warps * width);
      }
    }
    meanwhile();
    ptx::await_async_copies();
    if constexpr (spreads) spread_rows(vectors + early + lane_id(), top + 2 * lane_id(), down);
    return cells;
  }

  /// This lane has the half at `from` and the cell at `to`, and their like in each of its warp's rows, `down` apart.
  template <class T>
  __device__ void spread_rows(const T* from, T* to, unsigned down) const {
    constexpr unsigned across = widest_strip / warp_size;
    constexpr unsigned rows = 2;
    __syncwarp();
#pragma unroll 1
    for (unsigned row = warp_id(); row < seat.rows; row += rows * warps, from += rows * down, to += rows * down) {
      const auto exists = [&](unsigned i) {
        return i % across * warp_size + lane_id() < seat.columns && row + i / across * warps < seat.rows;
      };
      Run<T, rows * across> held;
#pragma unroll
      for (unsigned i = 0; i < rows * across; ++i) {
        if (exists(i)) held.item[i].value = from[i / across * down + i % across * warp_size];
      }
      __syncwarp();
#pragma unroll
      for (unsigned i = 0; i < rows * across; ++i) {
        if (exists(i)) to[i / across * down + i % across * warp_size * 2] = held.item[i].value;
      }
    }
  }

  template <class Own, class T, class F, class In>
  __device__ Own* start_strip(const Elements<T, F, In>& array, unsigned char* plane, std::uintptr_t like) const {
    const std::size_t width = tiles.layout.width;
    if constexpr (Elements<T, F, In>::in_memory && by_vectors && fills<T, Cell> && ptx::has_async_copy) {
      const T* const in = array.in + seat.corner;
      auto* const cells = reinterpret_cast<T*>(plane + (like = misalignment(in)));
      if (has_margins(per_vector)) {
        const int column = vector_start(cells, 0) + lane_id() * per_vector;
        if (column < static_cast<int>(seat.columns))
          down_column(in, cells, column, [](const T* from, T* to) { ptx::start_vector_copy(to, from); });
        return reinterpret_cast<Own*>(cells);
      }
    }
    const Cells<T, Own> cells{reinterpret_cast<Own*>(plane + like % vector_bytes)};
    const unsigned turns = seat.busy ? (seat.rows + tiles.tiers - 1 - seat.tier) / tiles.tiers : 0;
    const std::size_t step = tiles.tiers * width;
    const unsigned cell_step = tiles.tiers * pitch();
    gather(
        from(array, seat.corner + seat.column + seat.tier * width), cells + (seat.tier * pitch() + seat.column), turns,
        0, 1, [&](std::size_t i) { return i * step; }, [&](unsigned i) { return i * cell_step; });
    return cells.first;
  }

  template <class Out>
  __device__ void store_vectors(Out* out, const Out* cells) const {
    const Stored own = stored(first_in_sector(Outputs<Out>{out + warp_id() * tiles.layout.width}));
    const Stored whole{vector_start(cells, own.begin + per_vector - 1), vector_start(cells, own.end)};
    if (const int column = whole.begin + lane_id() * per_vector; whole.has(column)) {
      down_column(out, cells, column, [](Out* to, const Out* from) {
        *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
      });
    }
    // The vectors at both ends go element by element.
    constexpr int lanes = warp_size / (2 * per_vector);
    const int at_ends = lane_id() / lanes - per_vector;
    const int single = at_ends + (at_ends < 0 ? whole.begin : larger(whole.begin, whole.end));
    if (own.has(single)) down_column<lanes>(out, cells, single, [](Out* to, const Out* from) { *to = *from; });
  }
};

}  // namespace
}  // namespace sumscan::detail
