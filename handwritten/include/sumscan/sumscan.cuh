// Reductions and scans on the GPU. Inputs and outputs are device pointers, of any element alignment, or iterators.
//
// Every call only enqueues work on `stream`: it neither allocates nor synchronises, and can be captured in a graph.
// A float result's bits depend on n and the data alone. docs/library.md has the full guarantees.
//
// The calls are static, so that each source file runs the kernels that it was compiled with.
#pragma once

#include <sumscan/exact_state.cuh>
#include <sumscan/layouts.cuh>
#include <sumscan/operators.cuh>
#include <sumscan/part_reductions.cuh>
#include <sumscan/promises.cuh>
#include <sumscan/reductions.cuh>
#include <sumscan/scans.cuh>
#include <sumscan/statistics.cuh>
#include <sumscan/transformed.cuh>
#include <sumscan/workspace.cuh>
