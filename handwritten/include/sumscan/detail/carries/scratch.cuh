// The layout of a workspace's memory.
//
// Source files share workspaces, so these types have one definition. The kernels and all that they call are in unnamed
// namespaces instead: otherwise the linker would keep one file's copy for all, with that file's flags and GPUs.
#pragma once

#include <cstdint>

namespace sumscan::detail {

/// The start of a workspace, which the mailbox's words follow. All zeros is a valid state.
struct alignas(256) ScratchHeader {
  std::uint64_t stamp;                     // While a launch hands out tickets, the upper half counts them.
  alignas(32) unsigned char carry_in[64];  // the carry between the launches of a very long scan
  // Each launch leaves these zero.
  alignas(128) unsigned blocks_done;        // away from the stamp, which every block reads
  unsigned long long exact_bins[536];       // where the blocks of an exact sum meet
  alignas(32) std::uint64_t tiles_done[8];  // in a launch that uses its slots several times; see slot_barrier.cuh
  // The last call with Indices leaves this.
  unsigned long long first_stray;
};

struct Scratch {
  ScratchHeader* header;
  unsigned words;
};

/// This scratch is shared out among the rows of a grid.
struct RowScratch : Scratch {
  unsigned row_words;
};

}  // namespace sumscan::detail
