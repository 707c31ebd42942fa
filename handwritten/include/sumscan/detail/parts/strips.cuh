// Moves a scan's tile of columns between the arrays and its image in shared memory. The whole block takes part.
#pragma once

#include <sumscan/detail/parts/column_tiles.cuh>
#include <sumscan/detail/parts/slices.cuh>

namespace sumscan::detail {
namespace {

/// A scan's tiles. Each thread has a run of one column.
struct ScanTiles : ColumnTiles {
  unsigned run;
  unsigned pitch;
};

/// The image is row-major, with its rows `pitch` apart.
///
/// A narrow matrix is one strip. Its tiles are consecutive elements, of which each warp moves an equal slice. In a
/// wider one, each row of the image has the same misalignment as in the input, so that both move by vectors.
template <class Value>
class TileImage {
 public:
  /// For strips of a matrix that is so wide.
  static unsigned pitch_for(unsigned strip, std::size_t width) {
    return strip == width ? strip : strip + per_vector - 1 + (width + 1) % per_vector;
  }

  __device__ TileImage(const ScanTiles& tiles, const ColumnSeat& seat)
      : tiles_(tiles), seat_(seat), narrow_(tiles.strip == tiles.layout.width) {}

  [[nodiscard]] __device__ Value* start() const { return start_; }

  [[nodiscard]] __device__ unsigned pitch() const { return tiles_.pitch; }

  /// On return the whole block can read the image.
  template <class M, class Source>
  __device__ void load(const Source& source) {
    __shared__ __align__(vector_bytes) unsigned char bytes[most_places * sizeof(Value) + line_bytes];
    __shared__ std::uint64_t barriers[warps];
    if (narrow_) {
      const unsigned skipped = warp_id() * share();
      Room<sizeof(Value)> room{bytes + skipped * sizeof(Value), &barriers[warp_id()]};
      start_ = load_slice<M>(source, own_slice(), room) - skipped;
    } else {
      load_strip<M>(source, bytes);
    }
    __syncthreads();
  }

  /// Each thread calls this once it has written its part of the image.
  template <class Problem>
  __device__ void store(const Problem& problem) const {
    if (narrow_) Room<sizeof(Value)>::vacate();
    __syncthreads();
    if (narrow_) return store_slice<most_places / warps>(problem, own_slice(), start_ + warp_id() * share());
    if constexpr (by_vectors && stores_in_bulk<Problem, Value>) {
      Value* const out = problem.sink.out + corner();
      if (misalignment(out) == misalignment(start_)) return store_vectors(out);
    }
    store_elements(problem);
  }

 private:
  static constexpr bool by_vectors = std::is_arithmetic_v<Value> && sizeof(Value) >= 4;
  static constexpr int per_vector = by_vectors ? vector_bytes / sizeof(Value) : 1;
  static constexpr unsigned most_places = tuning::column_places(sizeof(Value));

  // To move vectors, each warp takes rows that are this far apart, and so aligned alike.
  static constexpr unsigned warps = tuning::column_block / warp_size;
  static_assert(warps % sector_items == 0);
  static_assert(!by_vectors || tuning::widest_overlapping_strip(sizeof(Value)) < warp_size * per_vector);

  /// The columns that a strip stores in one row. If strips overlap, each starts at a whole sector.
  struct Stored {
    int begin;
    int end;

    [[nodiscard]] __device__ bool has(int column) const { return column >= begin && column < end; }
  };

  /// The index of the tile's first element.
  [[nodiscard]] __device__ std::size_t corner() const { return seat_.first - seat_.column; }

  /// A warp's elements in a whole tile of a narrow matrix.
  [[nodiscard]] __device__ unsigned share() const {
    return (tiles_.rows * tiles_.strip + tuning::column_block - 1) / tuning::column_block * warp_size;
  }

  [[nodiscard]] __device__ DenseSlice own_slice() const {
    const unsigned skipped = warp_id() * share();
    return {corner() + skipped, count_from(skipped, share(), seat_.rows * tiles_.strip), 0, 0, 0};
  }

  /// The last column, up to the given one, where a vector starts in this warp's rows. It may lie before the strip.
  [[nodiscard]] __device__ int vector_start(int column) const {
    return column - static_cast<int>(misalignment(start_ + warp_id() * pitch() + column) / sizeof(Value));
  }

  /// Calls move(in the array, in the image) for this warp's rows. So many lanes take turns at them.
  template <unsigned Lanes = 1, class T, class Move>
  __device__ void down_column(T* array, int column, const Move& move) const {
    constexpr unsigned down = warps * Lanes;
    const unsigned top = warp_id() + lane_id() % Lanes * warps;
    array += top * tiles_.layout.width + column;
    Value* image = start_ + top * pitch() + column;
#pragma unroll 3
    for (unsigned row = top; row < seat_.rows; row += down) {
      move(array, image);
      array = ptx::as_base(array + down * tiles_.layout.width);
      image += down * pitch();
    }
  }

  [[nodiscard]] __device__ Stored stored(unsigned first_in_sector) const {
    const unsigned begin = tiles_.overlap > 0 ? first_in_sector : 0;
    return {static_cast<int>(seat_.leftmost ? 0 : begin),
            static_cast<int>(seat_.rightmost ? seat_.columns : begin + tiles_.strip - tiles_.overlap)};
  }

  template <class M, class Source>
  __device__ void load_strip(const Source& source, unsigned char* bytes) {
    const std::size_t width = tiles_.layout.width;
    start_ = reinterpret_cast<Value*>(bytes);
    if (seat_.columns == 0) return;
    if constexpr (std::is_same_v<Source, Elements<Value>> && copies_as_is<Source, Value>) {
      const Value* const in = source.in + corner();
      start_ += misalignment(in) / sizeof(Value);
      // Vectors reach beyond the strip, which at the array's two ends they must not.
      const std::size_t beyond = corner() + (seat_.rows - 1) * width + seat_.columns + per_vector;
      if (corner() >= per_vector && beyond <= tiles_.layout.count * tiles_.layout.length * width)
        return load_vectors(in);
    }
    const unsigned turns = seat_.busy ? (seat_.rows + tiles_.tiers - 1 - seat_.tier) / tiles_.tiers : 0;
    const std::size_t step = tiles_.tiers * width;
    const unsigned places = tiles_.tiers * pitch();
    gather_image<M>(
        from(source, seat_.first + seat_.tier * width), start_ + seat_.tier * pitch() + seat_.column, turns, 0, 1,
        [&](std::size_t i) { return i * step; }, [&](unsigned i) { return i * places; });
  }

  __device__ void load_vectors(const Value* in) const {
    const int column = vector_start(0) + lane_id() * per_vector;
    if (column < static_cast<int>(seat_.columns))
      down_column(in, column, [](const Value* from, Value* to) { ptx::start_vector_copy(to, from); });
    ptx::await_async_copies();
  }

  __device__ void store_vectors(Value* out) const {
    const Stored own = stored(first_in_sector(Outputs<Value>{out + warp_id() * tiles_.layout.width}));
    const Stored whole{vector_start(own.begin + per_vector - 1), vector_start(own.end)};
    const int column = whole.begin + lane_id() * per_vector;
    if (whole.has(column)) {
      down_column(out, column, [](Value* to, const Value* from) {
        *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
      });
    }
    // The vectors at both ends go element by element.
    constexpr int lanes = warp_size / (2 * per_vector);
    const int at_ends = lane_id() / lanes - per_vector;
    const int single = at_ends + (at_ends < 0 ? whole.begin : larger(whole.begin, whole.end));
    if (own.has(single)) down_column<lanes>(out, single, [](Value* to, const Value* from) { *to = *from; });
  }

  /// Each row is stored from its first whole sector on, and round to its start.
  template <class Problem>
  __device__ void store_elements(const Problem& problem) const {
    if (seat_.tier >= tiles_.tiers) return;
    std::size_t first = corner() + seat_.tier * tiles_.layout.width;
    const Value* image = start_ + seat_.tier * pitch();
#pragma unroll 4
    for (unsigned row = seat_.tier; row < seat_.rows; row += tiles_.tiers) {
      const auto out = from(problem.sink, first);
      const unsigned shifted = seat_.column + first_in_sector(out);
      const unsigned column = smaller(shifted, shifted - tiles_.strip);
      const Value value = image[column];
      if (stored(first_in_sector(out)).has(static_cast<int>(column))) out.put(column, problem.result(value));
      first += tiles_.tiers * tiles_.layout.width;
      image += tiles_.tiers * pitch();
    }
  }

  const ScanTiles& tiles_;
  const ColumnSeat& seat_;
  bool narrow_;
  Value* start_ = nullptr;
};

}  // namespace
}  // namespace sumscan::detail
