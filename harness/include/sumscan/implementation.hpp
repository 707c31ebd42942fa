// The interface between the harness and a kernel: one struct and one registration line.
//
//   struct Mine : sumscan::bench::Defaults {
//     static constexpr const char* name = "mine/sum";
//     static constexpr Ops ops{Op::sum};
//     template <Op op, class T> static cudaError_t run(const Call<T>& call);
//   };
//   SUMSCAN_REGISTER(Mine);
//
// Every kernel file includes this header, so it stays clear of the standard containers, which double a compile.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <sumscan/vocabulary.hpp>
#include <type_traits>
#include <typeinfo>

// A file that is compiled for one command gets only the operations, types and layouts in these sets of bits.
#ifndef SUMSCAN_WANTED_OPS
#define SUMSCAN_WANTED_OPS (~0ULL)
#define SUMSCAN_WANTED_TYPES (~0U)
#define SUMSCAN_WANTED_LAYOUTS (~0U)
#endif

namespace sumscan::bench {

/// The values that one setting of a kernel can take. The default, all zeros, is a setting that it does not have.
struct Setting {
  int usual = 0;
  int least = 0;
  int most = 0;
  bool powers_of_two = false;

  [[nodiscard]] constexpr bool exists() const { return usual != 0; }
  [[nodiscard]] constexpr bool allows(int value) const {
    return least <= value && value <= most && (!powers_of_two || (value & (value - 1)) == 0);
  }
};

constexpr Setting any_of(int least, int most, int usual) { return {usual, least, most, false}; }
constexpr Setting powers_of_two(int least, int most, int usual) { return {usual, least, most, true}; }

/// A case, as far as `plan` may know it.
struct Shape {
  std::size_t n = 0;
  int block = 0;  // these three are 0 where the implementation has no such setting
  int items = 0;
  int blocks_per_sm = 0;
  int multiprocessors = 0;
  bool may_synchronise = false;  // false under `device` and `graph` timing
  Op op{};
  Type type{};
  void* state = nullptr;  // the Implementation's
  LayoutKind layout = LayoutKind::flat;
  std::size_t parts = 1;
  std::size_t part_length = 0;  // of each row or column; 0 in the other layouts
  std::size_t width = 1;        // In a wide layout, the input has n / width rows, and the output has `parts`.
};

struct Plan {
  std::size_t workspace_bytes = 0;
  /// The most roundings between an input and an output, which sets the error allowed. The default suits any order.
  std::size_t depth = SIZE_MAX;
  /// A reduction that ends on the host writes through Call::host_out instead of Call::out.
  bool result_on_host = false;
  const char* refusal = nullptr;
};

constexpr Plan refuse(const char* reason) { return {0, 0, false, reason}; }

/// The arrays that tell which part an element is in. Those of the other layouts are null.
struct Bounds {
  // The same parts + 1 offsets in two widths, from 0 to n. From 2^31 elements on there are only the wide ones.
  const std::int32_t* offsets = nullptr;
  const std::int64_t* wide_offsets = nullptr;

  const std::int32_t* keys = nullptr;  // one for each element
  // A reduction by key also writes each run's key, and how many runs there are.
  std::int32_t* keys_out = nullptr;
  std::int64_t* count_out = nullptr;

  const std::int32_t* indices = nullptr;  // the part of each element or row
  /// With prepared indices, part p is the rows order[offsets[p]] to order[offsets[p + 1] - 1], which increase.
  const std::int32_t* order = nullptr;
};

template <class T, class R = Result<T>>
struct Call : Shape {
  const T* a = nullptr;
  const T* b = nullptr;  // the second operand, as of dot
  R* out = nullptr;      // one value for each part, or n for a scan
  R* host_out = nullptr;
  void* workspace = nullptr;  // aligned to 256 bytes; holds garbage until `prepare` runs
  std::size_t workspace_bytes = 0;
  cudaStream_t stream = nullptr;

  // Every operand, in the operation's order. The lists are in host memory, and begin with `a`, `out` and `host_out`.
  const void* const* inputs = nullptr;
  void* const* outputs = nullptr;
  void* const* host_outputs = nullptr;
  Bounds bounds{};

  template <class U>
  [[nodiscard]] const U* input(int number) const {
    return static_cast<const U*>(inputs[number]);
  }
  /// For example, `output<std::int64_t>(1)` is where argmax puts its index. Null in a Call made for planning.
  template <class U>
  [[nodiscard]] U* output(int number) const {
    return outputs != nullptr ? static_cast<U*>(outputs[number]) : nullptr;
  }
  template <class U>
  [[nodiscard]] U* host_output(int number) const {
    return host_outputs != nullptr ? static_cast<U*>(host_outputs[number]) : nullptr;
  }
};

/// What an implementation declares, unless it says otherwise.
struct Defaults {
  static constexpr const char* idea = "";
  using Types = MainTypes;  // an operation may take fewer
  /// For an implementation that lacks some pairs of its operations and types.
  static constexpr bool takes(Op /*op*/, Type /*type*/) { return true; }
  static constexpr LayoutKinds layouts{LayoutKind::flat};
  /// For one that lacks some of those layouts in some operations or types.
  static constexpr bool takes_layout(Op /*op*/, Type /*type*/, LayoutKind /*layout*/) { return true; }
  static constexpr Processor processor = Processor::gpu;
  static constexpr Role role = Role::solver;
  static constexpr Determinism determinism = Determinism::none;
  static constexpr Ops determinism_except{};             // the operations that the claim does not cover
  static constexpr LayoutKinds determinism_except_in{};  // likewise the layouts
  /// The layouts in which a part's bits depend on nothing but its own elements.
  static constexpr LayoutKinds batch_invariant{};
  /// On non-negative data, no running sum is below the one before, and a zero leaves it unchanged.
  static constexpr bool monotonic = false;
  static constexpr Arithmetic arithmetic = Arithmetic::ieee;
  static constexpr bool ignores_nan = false;  // in a minimum or maximum, where a NaN should win
  static constexpr bool is_library = false;   // `judge` gives speeds against the fastest library
  static constexpr Setting block{};
  static constexpr Setting items{};
  static constexpr Setting blocks_per_sm{};
  static constexpr bool destroys_input = false;
  static constexpr Ops synchronises{};   // these have no `device` time
  static constexpr int ladder_step = 0;  // its place in the teaching order, if it has one

  template <Op op, class T>
  static Plan plan(const Shape& /*shape*/) {
    return {};
  }
  /// Untimed, and blind to the data. Runs before each series of calls.
  template <Op op, class T>
  static cudaError_t prepare(const Call<T>& /*call*/) {
    return cudaSuccess;
  }
};

/// Integer sums see unsigned types: the bits are the same, and wrapping is defined.
template <Op op, class T>
using Operand =
    typename std::conditional_t<std::is_integral_v<T> &&
                                    (sum_and_dot | scans | Ops{Op::reverse_scan, Op::affine_scan}).contains(op),
                                std::make_unsigned<T>, std::remove_cv<T>>::type;

using ErasedCall = Call<void, void>;

/// One operation on one type, with the types erased.
struct Entry {
  Plan (*plan)(const Shape&) = nullptr;
  cudaError_t (*prepare)(const ErasedCall&) = nullptr;
  cudaError_t (*run)(const ErasedCall&) = nullptr;
  LayoutKinds layouts{LayoutKind::flat};
  const Entry& (*piece_for)(const Shape&) = nullptr;  // if it only hands each case on to another entry
  /// For code that returns its result. After each call, and untimed, this copies that result to the outputs.
  cudaError_t (*deliver)(const ErasedCall&) = nullptr;
};

/// Where the code of a GPU's entry is, so that the emulator can compile it again.
struct Origin {
  Entry entry;
  const char* file;
  const char* declarations;  // the mangled name of their struct
  Op op;
  Type type;
};

bool note_origin(const Origin& origin);

/// What `describe` makes of a struct of declarations. A program may also fill one in, or change one, at run time.
struct Implementation {
  const char* name;
  const char* idea;
  Processor processor;
  Role role;
  Determinism determinism;
  Setting block, items, blocks_per_sm;
  bool destroys_input;
  Ops synchronises;
  int ladder_step;
  Entry entries[op_slots][type_count];
  Arithmetic arithmetic = Arithmetic::ieee;
  Ops determinism_except{};
  bool ignores_nan = false;
  bool is_library = false;
  void* state = nullptr;  // reaches `plan`, `prepare` and `run` as Shape::state; its owner keeps it alive
  LayoutKinds batch_invariant{};
  bool monotonic = false;
  LayoutKinds determinism_except_in{};

  [[nodiscard]] const Entry& entry(Op op, Type type) const {
    return entries[static_cast<int>(op)][static_cast<int>(type)];
  }
  [[nodiscard]] bool supports(Op op, Type type) const {
    return static_cast<int>(op) < op_slots && entry(op, type).run != nullptr;
  }
  [[nodiscard]] Determinism determinism_in(Op op, LayoutKind layout = LayoutKind::flat) const {
    return determinism_except.contains(op) || determinism_except_in.contains(layout) ? Determinism::none : determinism;
  }
};

/// Copies it, with its name and idea. Call it before `run_program`, in a worker too.
bool register_implementation(const Implementation& implementation);

namespace erasure {

template <class T>
Call<T> restore(const ErasedCall& call) {
  return {call,
          static_cast<const T*>(call.a),
          static_cast<const T*>(call.b),
          static_cast<Result<T>*>(call.out),
          static_cast<Result<T>*>(call.host_out),
          call.workspace,
          call.workspace_bytes,
          call.stream,
          call.inputs,
          call.outputs,
          call.host_outputs,
          call.bounds};
}

template <class Enum>
constexpr bool is_among(std::uint64_t wanted, Enum value) {
  return (wanted >> static_cast<unsigned>(value) & 1U) != 0;
}

/// Those that it takes and that are wanted.
template <class Impl>
constexpr LayoutKinds layouts_of(Op op, Type type) {
  LayoutKinds taken;
  if (!is_among(SUMSCAN_WANTED_OPS, op) || !is_among(SUMSCAN_WANTED_TYPES, type)) return taken;
  for (int number = 0; number < layout_kind_count; ++number) {
    const auto layout = static_cast<LayoutKind>(number);
    if (Impl::layouts.contains(layout) && Impl::takes_layout(op, type, layout) &&
        is_among(SUMSCAN_WANTED_LAYOUTS, layout))
      taken = taken | LayoutKinds{layout};
  }
  return taken;
}

template <class Impl, Op op, class T>
constexpr Entry entry_of() {
  return {[](const Shape& shape) { return Impl::template plan<op, T>(shape); },
          [](const ErasedCall& call) { return Impl::template prepare<op, T>(restore<T>(call)); },
          [](const ErasedCall& call) { return Impl::template run<op, T>(restore<T>(call)); },
          layouts_of<Impl>(op, type_of<T>())};
}

/// It is noted when the file is loaded, since the emulator's copy of a file never runs `main`.
template <class Impl, Op op, class T>
struct Noted {
#ifdef __cpp_rtti
  static inline const bool done =
      note_origin({entry_of<Impl, op, T>(), __BASE_FILE__, typeid(Impl).name(), op, type_of<T>()});
#else
  static inline const bool done = false;
#endif
};

template <class Impl, Op op, class Declared>
void add_entry(Implementation& implementation) {
  using T = Operand<op, Declared>;
  constexpr Type type = type_of<Declared>();
  if constexpr (is_defined(op, type) && Impl::takes(op, type) && !layouts_of<Impl>(op, type).empty()) {
    implementation.entries[static_cast<int>(op)][static_cast<int>(type)] = entry_of<Impl, op, T>();
    if constexpr (Impl::processor == Processor::gpu) static_cast<void>(&Noted<Impl, op, T>::done);
  }
}

template <class Impl, int op = 0, class... T>
void add_entries(Implementation& implementation, TypeList<T...> types) {
  if constexpr (Impl::ops.contains(static_cast<Op>(op))) (add_entry<Impl, static_cast<Op>(op), T>(implementation), ...);
  if constexpr (op + 1 < op_slots) add_entries<Impl, op + 1>(implementation, types);
}

}  // namespace erasure

template <class Impl>
Implementation describe() {
  static_assert(std::is_base_of_v<Defaults, Impl>, "an implementation must derive from sumscan::bench::Defaults");
  Implementation implementation{Impl::name,           Impl::idea,         Impl::processor,   Impl::role,
                                Impl::determinism,    Impl::block,        Impl::items,       Impl::blocks_per_sm,
                                Impl::destroys_input, Impl::synchronises, Impl::ladder_step, {}};
  implementation.arithmetic = Impl::arithmetic;
  implementation.determinism_except = Impl::determinism_except;
  implementation.ignores_nan = Impl::ignores_nan;
  implementation.is_library = Impl::is_library;
  implementation.batch_invariant = Impl::batch_invariant;
  implementation.monotonic = Impl::monotonic;
  implementation.determinism_except_in = Impl::determinism_except_in;
  erasure::add_entries<Impl>(implementation, typename Impl::Types{});
  return implementation;
}

}  // namespace sumscan::bench

#define SUMSCAN_REGISTER(Impl)                           \
  [[maybe_unused]] static const bool registered_##Impl = \
      ::sumscan::bench::register_implementation(::sumscan::bench::describe<Impl>())
