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

/// Where the steps of a dense recurrence lie.
struct Steps {
  std::ptrdiff_t next;      // from an element to that of the next step
  std::ptrdiff_t elements;  // in all
  std::size_t matrix;       // the elements that share their outer axes
  std::size_t first;        // where the first step begins among those
  std::size_t inner;        // the elements of one step

  static Steps of(const Job& job) {
    const Geometry& is = job.geometry;
    const auto inner = static_cast<std::ptrdiff_t>(is.inner);
    const std::size_t matrix = is.length * is.inner;
    return {job.reverse ? -inner : inner, static_cast<std::ptrdiff_t>(is.elements()), matrix,
            job.reverse ? matrix - is.inner : 0, is.inner};
  }
  [[nodiscard]] __device__ bool is_first(std::size_t index) const { return index % matrix - first < inner; }
};

/// A part's last step has no next gate. Any other serves, since it meets a state of zero.
template <class T, class Array>
struct NextGates {
  using value_type = T;
  Array gates;
  Steps steps;

  __device__ T operator[](std::ptrdiff_t index) const {
    const std::ptrdiff_t next = index + steps.next;
    return gates[next >= 0 && next < steps.elements ? next : index];
  }
};

/// Takes the gradient of b, and stores that of a too: the same, times the output of the step before.
template <class T, class Array>
struct Gradients {
  using value_type = T;
  Array both;  // a's, and then b's
  Array outputs;
  Steps steps;

  struct Slot {
    const Gradients& of;
    std::ptrdiff_t index;

    __device__ void operator=(T gradient) const {
      const bool is_first = of.steps.is_first(index);
      const T before = of.outputs[is_first ? index : index - of.steps.next];
      of.both[index] = is_first ? T(0) : gradient * before;
      of.both[of.steps.elements + index] = gradient;
    }
  };
  __device__ Slot operator[](std::ptrdiff_t index) const { return {*this, index}; }
};

/// The inputs are a, the recurrence's output and its gradient. b's gradient is a recurrence in the other direction.
cudaError_t run_recurrence_gradients(const Job& job) {
  return with_floats(job, [&](const auto* like) {
    using Stored = std::decay_t<decltype(*like)>;
    using T = Total<Stored>;
    using Array = decltype(totals_at<Stored>(nullptr, job.element));
    const NextGates<T, Array> gates{totals_at<Stored>(job.input, job.element), Steps::of(job)};
    const Gradients<T, Array> out{totals_at<Stored>(job.output, job.element),
                                  totals_at<Stored>(job.other, job.other_element), Steps::of(job)};
    const Array given = totals_at<Stored>(job.third, job.other_element);
    return along_axis(job, [&](auto layout) {
      return job.reverse ? linear_recurrence(*job.workspace, gates, given, out, layout, job.stream)
                         : linear_recurrence(*job.workspace, gates, given, out, reversed(layout), job.stream);
    });
  });
}

const Kernel kernels[] = {{"linear_recurrence", run_recurrence}, {"recurrence_gradients", run_recurrence_gradients}};

}  // namespace
}  // namespace sumscan::python
