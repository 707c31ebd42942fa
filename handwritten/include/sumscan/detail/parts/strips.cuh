// Moves a scan's tile of columns between the arrays and its image in shared memory. The whole block takes part.
#pragma once

#include <sumscan/detail/parts/column_tiles.cuh>
#include <sumscan/detail/parts/slices.cuh>

namespace sumscan::detail {
namespace {

/// The image is row-major, with its rows `pitch` apart.
///
/// A narrow matrix is one strip. Its tiles are consecutive elements, of which each warp moves an equal slice. In a
/// wider one, each row of the image has the same misalignment as in the input, so that both move by vectors.
template <class Value>
class TileImage {
 public:
  __device__ TileImage(const ColumnTiles& tiles, const ColumnSeat& seat)
      : tiles_(tiles), seat_(seat), narrow_(tiles.strip == tiles.layout.width) {}

  [[nodiscard]] __device__ Value* start() const { return start_; }

  [[nodiscard]] __device__ unsigned pitch() const {
    const unsigned to_match = (static_cast<unsigned>(tiles_.layout.width) + 1) % per_vector;
    return narrow_ ? tiles_.strip : tiles_.strip + per_vector - 1 + to_match;
  }

  /// On return the whole block can read the image.
  template <class M, class Source>
  __device__ void load(const Source& source) {
    __shared__ __align__(vector_bytes) unsigned char bytes[most_places * sizeof(Value) + line_bytes];
    __shared__ std::uint64_t barriers[tuning::column_block / warp_size];
    if (narrow_) {
      const unsigned skipped = warp_id() * share;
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
    if (narrow_) return store_slice<share>(problem, own_slice(), start_ + warp_id() * share);
    if constexpr (by_vectors && stores_in_bulk<Problem, Value>) {
      Value* const out = problem.sink.out + corner();
      if (misalignment(out) == misalignment(start_)) return store_vectors(out);
    }
    store_elements(problem);
  }

 private:
  static constexpr bool by_vectors = std::is_arithmetic_v<Value> && sizeof(Value) >= 4;
  static constexpr unsigned per_vector = by_vectors ? vector_bytes / sizeof(Value) : 1;
  static constexpr unsigned share = warp_size * tuning::column_items(sizeof(Value));
  static constexpr unsigned elements = tuning::column_block * tuning::column_items(sizeof(Value));
  static constexpr unsigned most_places =
      elements + elements / tuning::narrowest_scan_strip(sizeof(Value)) * 2 * (per_vector - 1);

  // Threads stand in rows of `across` to move vectors. Each takes rows that are `down` apart, and so aligned alike.
  static constexpr unsigned across = tuning::widest_scan_strip(sizeof(Value)) / per_vector;
  static constexpr unsigned down = tuning::column_block / across;
  static_assert(!by_vectors || down % sector_items == 0);

  /// The columns that a strip stores in one row. If strips overlap, each starts at a whole sector.
  struct Stored {
    int begin;
    int end;

    [[nodiscard]] __device__ bool has(int column) const { return column >= begin && column < end; }
  };

  /// The index of the tile's first element.
  [[nodiscard]] __device__ std::size_t corner() const { return seat_.first - seat_.column; }

  [[nodiscard]] __device__ DenseSlice own_slice() const {
    const unsigned skipped = warp_id() * share;
    const unsigned elements = seat_.rows * tiles_.strip;
    return {corner() + skipped, count_from(skipped, share, elements), 0, 0, 0};
  }

  /// The column where this thread's first vector starts, which may lie before the strip.
  [[nodiscard]] __device__ int own_column() const {
    const unsigned skew = misalignment(start_ + threadIdx.x / across * pitch()) / sizeof(Value);
    return static_cast<int>(threadIdx.x % across * per_vector - skew);
  }

  /// Calls move(in the array, in the image) for this thread's rows.
  template <class T, class Move>
  __device__ void down_column(T* array, int column, const Move& move) const {
    const unsigned top = threadIdx.x / across;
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
#pragma unroll 1
    for (int column = own_column(); column < static_cast<int>(seat_.columns); column += across * per_vector)
      down_column(in, column, [](const Value* from, Value* to) { ptx::start_vector_copy(to, from); });
    ptx::await_async_copies();
  }

  __device__ void store_vectors(Value* out) const {
    const Stored own = stored(first_in_sector(Outputs<Value>{out + threadIdx.x / across * tiles_.layout.width}));
#pragma unroll 1
    for (int column = own_column(); column < own.end; column += across * per_vector) {
      const int last = column + static_cast<int>(per_vector) - 1;
      if (own.has(column) && own.has(last)) {
        down_column(out, column, [](Value* to, const Value* from) {
          *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
        });
      } else {
#pragma unroll 1
        for (int single = larger(column, own.begin); single <= last && single < own.end; ++single)
          down_column(out, single, [](Value* to, const Value* from) { *to = *from; });
      }
    }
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

  const ColumnTiles& tiles_;
  const ColumnSeat& seat_;
  bool narrow_;
  Value* start_ = nullptr;
};

}  // namespace
}  // namespace sumscan::detail
