// Linear recurrences, and their gradients.
#include "dispatch.cuh"

namespace sumscan::python {
namespace {

cudaError_t run_recurrence(const Job& job) {
  return scan_along_axis<of_floats>(job, [&](Workspace& workspace, auto a, auto out, auto forwards) {
    return in_direction(job, forwards, [&](auto layout) {
      return linear_recurrence(workspace, a, static_cast<decltype(a)>(job.other), out, layout, job.stream);
    });
  });
}

/// An element in either half precision. One kernel serves both, and chooses without a branch, which would keep its
/// loads from overlapping.
using Half = unsigned short;

struct Precision {
  bool is_bfloat16;

  __device__ float operator()(Half bits) const {
    return is_bfloat16 ? __bfloat162float(__ushort_as_bfloat16(bits)) : __half2float(__ushort_as_half(bits));
  }
  __device__ void write(Half& place, float value) const {
    place = is_bfloat16 ? __bfloat16_as_ushort(__float2bfloat16_rn(value)) : __half_as_ushort(__float2half_rn(value));
  }

  template <class T>
  __device__ T operator()(T element) const {
    return element;
  }
  template <class T>
  __device__ void write(T& place, T value) const {
    place = value;
  }
};

/// Where the steps of a dense recurrence lie.
struct Steps {
  std::ptrdiff_t next;     // from an element to that of the next step
  std::size_t elements;    // in all
  std::size_t matrix;      // the elements that share their outer axes
  std::size_t reciprocal;  // of that number, in 64 binary places
  std::size_t first;       // where the first step begins among those
  std::size_t inner;       // the elements of one step

  static Steps of(const Job& job) {
    const Geometry& is = job.geometry;
    const auto inner = static_cast<std::ptrdiff_t>(is.inner);
    const std::size_t matrix = is.length * is.inner;
    return {job.reverse ? -inner : inner,        is.elements(), matrix, SIZE_MAX / (matrix > 0 ? matrix : 1),
            job.reverse ? matrix - is.inner : 0, is.inner};
  }
  [[nodiscard]] __device__ bool is_first(std::size_t index) const {
    const std::size_t rest = index - __umul64hi(index, reciprocal) * matrix;  // right, or a matrix too many
    return (rest < matrix ? rest : rest - matrix) - first < inner;
  }
};

/// A part's last step has no next gate. Any other serves, since it meets a state of zero.
template <class Gate>
struct NextGates {
  using value_type = Gate;
  const Gate* gates;
  Steps steps;

  __device__ Gate operator[](std::ptrdiff_t index) const {
    const auto next = static_cast<std::size_t>(index + steps.next);
    return gates[next < steps.elements ? next : index];
  }
};

/// Takes the gradient of b, and stores that of a too: the same, times the output of the step before.
template <class T, class Gate, class Output>
struct Gradients {
  using value_type = T;
  Gate* both;  // a's, and then b's
  const Output* outputs;
  Steps steps;
  Precision precision;

  struct Slot {
    const Gradients& of;
    std::ptrdiff_t index;

    __device__ void operator=(T gradient) const {
      const bool is_first = of.steps.is_first(index);
      // A read-only load need not wait for the stores before it.
      const T before = of.precision(__ldg(of.outputs + (is_first ? index : index - of.steps.next)));
      of.precision.write(of.both[index], is_first ? T(0) : gradient * before);
      of.precision.write(of.both[of.steps.elements + index], gradient);
    }
  };
  __device__ Slot operator[](std::ptrdiff_t index) const { return {*this, index}; }
};

/// The inputs are a, the recurrence's output and its gradient. b's gradient is a recurrence in the other direction.
template <class T, class Gate, class Output>
cudaError_t find_gradients(const Job& job) {
  const Precision precision{job.element == Element::bfloat16};
  const auto gates = transformed(NextGates<Gate>{input_of<Gate>(job), Steps::of(job)}, precision);
  const auto given = transformed(static_cast<const Output*>(job.third), precision);
  const Gradients<T, Gate, Output> out{static_cast<Gate*>(job.output), static_cast<const Output*>(job.other),
                                       Steps::of(job), precision};
  return along_axis(job, [&](auto layout) {
    return job.reverse ? linear_recurrence(*job.workspace, gates, given, out, layout, job.stream)
                       : linear_recurrence(*job.workspace, gates, given, out, reversed(layout), job.stream);
  });
}

cudaError_t run_recurrence_gradients(const Job& job) {
  if (job.element == Element::float32) return find_gradients<float, float, float>(job);
  if (job.element == Element::float64) return find_gradients<double, double, double>(job);
  return job.other_element == Element::float32 ? find_gradients<float, Half, float>(job)
                                               : find_gradients<float, Half, Half>(job);
}

const Kernel kernels[] = {{"linear_recurrence", run_recurrence}, {"recurrence_gradients", run_recurrence_gradients}};

}  // namespace
}  // namespace sumscan::python
