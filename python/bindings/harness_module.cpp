// sumscan._harness: the harness's public interface, as Python sees it. _harness.pyi declares the same names.
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <span>
#include <sumscan/implementation.hpp>
#include <sumscan/program.hpp>
#include <sumscan/reference/evaluator.hpp>

#include "cuda_errors.hpp"
#include "python_kernel.hpp"

namespace sumscan::python {
namespace {

namespace nb = nanobind;
using namespace bench;
using Words = std::vector<nb::bytes>;  // a path need not be UTF-8

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

/// A dense array over memory that stays the harness's. `element` is DLPack's code for its kind, and its bits.
nb::ndarray<nb::array_api> lend(std::uintptr_t address, const std::vector<std::size_t>& shape,
                                std::pair<std::uint8_t, std::uint8_t> element, bool on_gpu) {
  void* const data = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
  return {data,
          shape.size(),
          shape.data(),
          nb::handle(),
          nullptr,
          {element.first, element.second, 1},
          on_gpu ? nb::device::cuda::value : nb::device::cpu::value,
          on_gpu ? current_device() : 0};
}

/// Whether each is a float, and its size.
std::vector<std::pair<bool, std::size_t>> outputs_of(const Evaluator& evaluator) {
  std::vector<std::pair<bool, std::size_t>> outputs;
  outputs.reserve(evaluator.output_count);
  const std::max_align_t zeros{};
  for (int number = 0; number < evaluator.output_count; ++number)
    outputs.emplace_back(evaluator.read_output[number](&zeros).kind == Value::Kind::real,
                         evaluator.output_sizes[number]);
  return outputs;
}

std::vector<std::string> as_strings(const Words& words) {
  std::vector<std::string> strings;
  strings.reserve(words.size());
  for (const nb::bytes& word : words) strings.emplace_back(word.c_str(), word.size());
  return strings;
}

int run_as_host(const Words& name, const Words& command, const Words& code_files, const Words& arguments) {
  const Host host{as_strings(name), as_strings(command), as_strings(code_files)};
  const std::vector<std::string> strings = as_strings(arguments);
  const nb::gil_scoped_release for_other_threads;
  return run_program(host, strings);
}

void bind_vocabulary(nb::module_& module) {
  nb::enum_<Type>(module, "Type")
      .value("i32", Type::i32)
      .value("i64", Type::i64)
      .value("f32", Type::f32)
      .value("f64", Type::f64)
      .value("u8", Type::u8)
      .value("f16", Type::f16)
      .value("bf16", Type::bf16);
  nb::enum_<LayoutKind>(module, "Layout")
      .value("flat", LayoutKind::flat)
      .value("rows", LayoutKind::rows)
      .value("columns", LayoutKind::columns)
      .value("segments", LayoutKind::segments)
      .value("keys", LayoutKind::keys)
      .value("indices", LayoutKind::indices)
      .value("wide_segments", LayoutKind::wide_segments)
      .value("wide_indices", LayoutKind::wide_indices)
      .value("prepared_indices", LayoutKind::prepared_indices);
  nb::enum_<Determinism>(module, "Determinism")
      .value("none", Determinism::none)
      .value("run_to_run", Determinism::run_to_run)
      .value("gpu_to_gpu", Determinism::gpu_to_gpu)
      .value("any_order", Determinism::any_order);
  nb::enum_<Arithmetic>(module, "Arithmetic")
      .value("ieee", Arithmetic::ieee)
      .value("flushes_subnormals", Arithmetic::flushes_subnormals)
      .value("exact", Arithmetic::exact);
}

void bind_operations(nb::module_& module) {
  nb::class_<Operation>(module, "Operation")
      .def_prop_ro("number", [](const Operation& self) { return static_cast<int>(self.op); })
      .def_ro("name", &Operation::name)
      .def_prop_ro("gives_totals", [](const Operation& self) { return self.extent == Extent::total; })
      .def("takes", &Operation::takes)
      .def("interleaved", [](const Operation& self, Type type) { return self.on(type).interleaved; })
      .def("inputs",
           [](const Operation& self, Type type) {
             const std::span types(self.on(type).input_types, self.on(type).input_count);
             return std::vector(types.begin(), types.end());
           })
      .def("outputs", [](const Operation& self, Type type) { return outputs_of(self.on(type)); });
  module.def("operations", linked_operations, nb::rv_policy::reference);
}

void bind_calls(nb::module_& module) {
  nb::class_<Shape>(module, "Shape")
      .def_prop_ro("op", [](const Shape& self) { return static_cast<int>(self.op); })
      .def_ro("type", &Shape::type)
      .def_ro("layout", &Shape::layout)
      .def_ro("n", &Shape::n)
      .def_ro("parts", &Shape::parts)
      .def_ro("part_length", &Shape::part_length)
      .def_ro("width", &Shape::width)
      .def_prop_ro("is_wide", [](const Shape& self) { return wide_layouts.contains(self.layout); })
      .def_ro("block", &Shape::block)
      .def_ro("items", &Shape::items)
      .def_ro("blocks_per_sm", &Shape::blocks_per_sm)
      .def_ro("multiprocessors", &Shape::multiprocessors)
      .def_ro("may_synchronise", &Shape::may_synchronise);

  using Call = ErasedCall;
  nb::class_<Call, Shape>(module, "Call")
      .def("input", [](const Call& self, int number) { return address_of(self.inputs[number]); })
      .def("output", [](const Call& self, int number) { return address_of(self.outputs[number]); })
      .def_prop_ro("stream", [](const Call& self) { return address_of(self.stream); })
      .def_prop_ro("workspace", [](const Call& self) { return address_of(self.workspace); })
      .def_ro("workspace_bytes", &Call::workspace_bytes)
      .def_prop_ro("offsets", [](const Call& self) { return address_of(self.bounds.offsets); })
      .def_prop_ro("wide_offsets", [](const Call& self) { return address_of(self.bounds.wide_offsets); })
      .def_prop_ro("indices", [](const Call& self) { return address_of(self.bounds.indices); })
      .def_prop_ro("order", [](const Call& self) { return address_of(self.bounds.order); })
      .def_prop_ro("keys", [](const Call& self) { return address_of(self.bounds.keys); })
      .def_prop_ro("keys_out", [](const Call& self) { return address_of(self.bounds.keys_out); })
      .def_prop_ro("count_out", [](const Call& self) { return address_of(self.bounds.count_out); });
}

}  // namespace

NB_MODULE(_harness, module) {
  nb::set_leak_warnings(false);  // the harness keeps its implementations to the end
  bind_vocabulary(module);
  bind_operations(module);
  bind_calls(module);
  module.def("lend", lend, nb::rv_policy::reference);
  module.def("current_device", current_device);
  module.def("wait_for", [](std::uintptr_t stream) {
    check(cudaStreamSynchronize(reinterpret_cast<cudaStream_t>(stream)));  // NOLINT(performance-no-int-to-ptr)
  });
  module.def("wait_for_device", [] { check(cudaDeviceSynchronize()); });
  module.def("register", register_entrant);
  module.def("register_reader", register_python_reader);
  module.def("run_program", run_as_host);
}

}  // namespace sumscan::python
