// The interface between the harness and an operation: one struct and one registration line.
//
//   struct SumOfSquares : OperationDefaults {
//     static constexpr Op op = own_op<0>();
//     static constexpr const char* name = "sum_of_squares";
//     ...
//     template <class T> __host__ __device__ static Total<T> term(std::size_t i, T x);
//     template <class T> static double error_bound(std::size_t n, std::size_t depth);
//   };
//   SUMSCAN_REGISTER_OPERATION(SumOfSquares);
//
// An operation makes a term of the inputs' elements at each index, and joins the terms in order. In a layout
// it does so in each part, and `i` counts from the start of the part. The type that `term`
// returns is its reference: it joins, and it judges an output. Total, in reference/total.cuh, serves anything that
// adds up, and shows what another kind of reference must have.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <sumscan/reference/passes.cuh>
#include <sumscan/reference/total.cuh>

namespace sumscan::bench {

/// What an operation declares, unless it says otherwise.
struct OperationDefaults {
  using Types = MainTypes;
  /// The elements of its operands, for a case of type T. They also give its bytes: each is moved once.
  template <class T>
  using Inputs = TypeList<T>;
  template <class T>
  using Outputs = TypeList<Result<T>>;
  /// The inputs are the members of one array's structs, and so are the outputs. All are as many, and of one size.
  static constexpr bool interleaved = false;
  static constexpr Extent extent = Extent::total;
  static constexpr bool backwards = false;       // the terms are joined from the end of each part
  static constexpr bool is_running_sum = false;  // of its one input, so that it can be monotonic

  // These three keep generated data within range.
  static constexpr int factors = 1;             // how many elements are multiplied to make a term
  static constexpr bool terms_cancel = true;    // false if elements of either sign make terms of one sign
  static constexpr int compounding_input = -1;  // the input, if any, whose elements multiply all the earlier terms

  /// An operation that divides, or takes logarithms, rounds on exact data too, and so sets this to false.
  static constexpr bool keeps_data_exact = true;

  static constexpr bool usual = true;  // whether it runs when no operation is named

  /// What the judge tries beside the kinds of data that every operation gets.
  template <class T>
  static std::vector<HardData> hard_data() {
    return {};
  }

  /// How many whole inputs any algorithm has to read. A time too short for that is wrong.
  template <class Reference>
  static int inputs_needed(const Reference& total, int inputs) {
    return total.is_settled() ? 0 : inputs;
  }

  /// May replace the total of the whole input by a more exact one.
  template <class T, class Reference>
  static void refine(Processor /*processor*/, const Sheet& /*sheet*/, Reference& /*total*/) {}
};

namespace erasure {

template <class Definition, class T, class... In, class... Out, std::size_t... input>
Evaluator evaluator_of(TypeList<In...> inputs, TypeList<Out...> outputs, std::index_sequence<input...> /*numbers*/) {
  static_assert(sizeof...(In) <= max_operands && sizeof...(Out) <= max_operands, "too many operands");
  using Loops = Passes<Definition, decltype(inputs), decltype(outputs)>;
  using Reference = typename Loops::Reference;
  using State = typename Loops::State;
  return {sizeof...(In),
          {type_of<In>()...},
          sizeof...(Out),
          {sizeof(Out)...},
          {[](const void* element) { return Value::of(*static_cast<const Out*>(element)); }...},
          sizeof(State),
          Reference::wraps,
          Definition::interleaved,
          pass_of<typename Loops::Tally, State>(),
          pass_of<typename Loops::Carry, State>(),
          pass_of<typename Loops::Judge, State>(),
          [](Processor processor, const Sheet& sheet, void* total) {
            Definition::template refine<T>(processor, sheet, *static_cast<Reference*>(total));
          },
          [](const void* total, const Wish& wish) {
            return static_cast<const Reference*>(total)->change(wish, [&](double element) {
              return Definition::term(
                  0, from_real<In>(static_cast<int>(input) == wish.input ? element : wish.other_inputs)...);
            });
          },
          [](const void* total) {
            const Reference& reference = *static_cast<const Reference*>(total);
            return Summary{reference.condition_number(), Definition::inputs_needed(reference, sizeof...(In))};
          },
          Definition::template error_bound<T>,
          Definition::template hard_data<T>()};
}

template <class Definition, class T>
void add_evaluator(Operation& operation) {
  using Inputs = typename Definition::template Inputs<T>;
  if constexpr (is_defined(Definition::op, type_of<T>())) {
    operation.evaluators[static_cast<int>(type_of<T>())] = evaluator_of<Definition, T>(
        Inputs{}, typename Definition::template Outputs<T>{}, typename NumbersOf<Inputs>::Type{});
  }
}

template <class Definition, class... T>
Operation operation_of(TypeList<T...> /*types*/) {
  Operation operation{Definition::op,        Definition::name,           Definition::extent,
                      Definition::factors,   Definition::terms_cancel,   Definition::usual,
                      Definition::backwards, Definition::is_running_sum, Definition::compounding_input};
  operation.keeps_data_exact = Definition::keeps_data_exact;
  (add_evaluator<Definition, T>(operation), ...);
  return operation;
}

}  // namespace erasure

template <class Definition>
Operation describe_operation() {
  return erasure::operation_of<Definition>(typename Definition::Types{});
}

}  // namespace sumscan::bench

#define SUMSCAN_REGISTER_OPERATION(Definition)                 \
  [[maybe_unused]] static const bool registered_##Definition = \
      ::sumscan::bench::register_operation(::sumscan::bench::describe_operation<Definition>())
