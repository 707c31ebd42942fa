// The kernel library, through its public interface. This file compiles the flat reductions, and joins the other pieces.
#include "tuned/pieces.cuh"

namespace sumscan::bench {
namespace {

struct FlatReductions : Tuned {
  static constexpr Ops ops = reductions | arg_extrema;
};

[[maybe_unused]] const bool registered =
    register_implementation(Joined<as_piece<FlatReductions>, tuned_scans, tuned_users_forms, tuned_rows, tuned_columns,
                                   tuned_segments, tuned_keys, tuned_indices, tuned_statistics>::whole());

}  // namespace
}  // namespace sumscan::bench
