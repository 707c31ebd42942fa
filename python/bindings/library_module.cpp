// sumscan._library: the kernel library on raw addresses. _library.pyi declares the same names.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include "faults.hpp"
#include "guards.hpp"
#include "job.hpp"
#include "workspaces.hpp"

namespace sumscan::python {
namespace {

namespace nb = nanobind;

template <class Pointer>
Pointer at(std::uintptr_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

Workspaces& workspaces() {
  static Workspaces& lasting = *new Workspaces;  // threads may still call while the static objects end
  return lasting;
}

/// All of a call but its addresses and stream, so that Python can work it out once.
struct Launcher {
  Kernel::Run kernel;
  Job job;
  int device;
  std::size_t spare_bytes = job.geometry.spare_bytes();

  [[nodiscard]] std::size_t capacity() const { return capacity_for(job.geometry.elements()); }

  /// `scratch` is 0, or the address of zeros that serve as this call's workspace. `spare` has `spare_bytes`.
  void launch(std::uintptr_t input, std::uintptr_t other, std::uintptr_t third, std::uintptr_t output,
              std::uintptr_t stream, std::uintptr_t spare, std::uintptr_t scratch) const {
    throw_noted_fault();
    const OnDevice guard(device);
    Job now = job;
    now.input = at<const void*>(input);
    now.other = at<const void*>(other);
    now.third = at<const void*>(third);
    now.output = at<void*>(output);
    now.stream = at<cudaStream_t>(stream);
    const auto run = [&](Workspace& workspace) {
      workspace.borrow_spare(at<void*>(spare), spare_bytes);
      now.workspace = &workspace;
      return kernel(now);
    };
    if (scratch == 0) return check(workspaces().lend(device, now.stream, job.geometry.elements(), run));
    Workspace borrowed(capacity(), at<void*>(scratch));
    check(run(borrowed));
  }
};

// CUDA may block until a host callback has run, which needs the interpreter's lock if it is written in Python.
using CallsCuda = nb::call_guard<nb::gil_scoped_release>;

void bind_ownership(nb::module_& module) {
  nb::class_<OnDevice>(module, "OnDevice")
      .def(nb::init<int>(), CallsCuda())
      .def("close", &OnDevice::leave, CallsCuda());
  nb::class_<Owner>(module, "Owner")
      .def(
          "__init__",
          [](Owner* self, int device, std::uintptr_t stream) {
            new (self) Owner(owner_of(device, at<cudaStream_t>(stream)));
          },
          CallsCuda())
      .def_prop_ro("is_graph", &Owner::is_graph)
      .def("__eq__", [](const Owner& self, const Owner& other) { return self == other; });
  nb::class_<Claim>(module, "Claim")
      .def(
          "__init__",
          [](Claim* self, const Owner& owner, std::uintptr_t stream) {
            new (self) Claim(owner, at<cudaStream_t>(stream));
          },
          CallsCuda())
      .def(
          "extend", [](Claim& self, std::uintptr_t stream) { self.extend(at<cudaStream_t>(stream)); }, CallsCuda())
      .def(
          "precedes", [](const Claim& self, std::uintptr_t stream) { return self.precedes(at<cudaStream_t>(stream)); },
          CallsCuda())
      .def("has_ended", &Claim::has_ended, CallsCuda());
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_library, module) {
  nb::set_leak_warnings(false);  // a framework's registry of operators outlives the interpreter
  nb::enum_<Element>(module, "Element")
      .value("float32", Element::float32)
      .value("float64", Element::float64)
      .value("float16", Element::float16)
      .value("bfloat16", Element::bfloat16)
      .value("int32", Element::int32)
      .value("int64", Element::int64)
      .value("uint8", Element::uint8)
      .value("int8", Element::int8)
      .value("int16", Element::int16);
  nb::enum_<Layout>(module, "Layout")
      .value("rows", Layout::rows)
      .value("columns", Layout::columns)
      .value("segments", Layout::segments)
      .value("wide_segments", Layout::wide_segments)
      .value("indices", Layout::indices)
      .value("wide_indices", Layout::wide_indices)
      .value("prepared_indices", Layout::prepared_indices);

  using Size = std::size_t;
  nb::class_<Geometry>(module, "Geometry")
      .def(nb::init<Layout, Size, Size, Size, Size, Size>())
      .def_ro("layout", &Geometry::layout)
      .def_ro("outer", &Geometry::outer)
      .def_ro("length", &Geometry::length)
      .def_ro("inner", &Geometry::inner)
      .def_ro("row_stride", &Geometry::row_stride)
      .def_ro("parts", &Geometry::parts);
  nb::class_<Launcher>(module, "Launcher")
      .def("__init__",
           [](Launcher* self, const std::string& kernel, Element element, Element other, Element result,
              const Geometry& geometry, bool exclusive, bool reverse, double correction, int device) {
             new (self) Launcher{
                 Kernel::named(kernel), {element, other, result, geometry, exclusive, reverse, correction}, device};
           })
      .def_ro("spare_bytes", &Launcher::spare_bytes)
      .def_prop_ro("scratch_bytes", [](const Launcher& self) { return Workspace::bytes_for(self.capacity()); })
      .def("launch", &Launcher::launch, CallsCuda());
  module.def("raise_noted_fault", throw_noted_fault);
  bind_ownership(module);
}

}  // namespace sumscan::python
