#include "job.hpp"

#include <stdexcept>
#include <sumscan/workspace.cuh>
#include <utility>

namespace sumscan::python {

std::size_t Geometry::spare_bytes() const {
  const Indices<int> indices{nullptr, length, parts};
  if (layout == Layout::indices) return Workspace::spare_bytes_for(indices);
  if (layout == Layout::wide_indices) return Workspace::spare_bytes_for(wide(indices, inner));
  const bool is_sorted = layout == Layout::wide_segments || layout == Layout::prepared_indices;
  return is_sorted ? Workspace::spare_bytes_for(wide(Segments<int>{nullptr, parts, length}, inner)) : 0;
}

Kernel::Kernel(const char* name, Run run) noexcept : name_(name), run_(run), earlier_(std::exchange(latest, this)) {}

Kernel::Run Kernel::named(const std::string& name) {
  for (const Kernel* kernel = latest; kernel != nullptr; kernel = kernel->earlier_) {
    if (kernel->name_ == name) return kernel->run_;
  }
  throw std::logic_error("sumscan has no kernel " + name);
}

}  // namespace sumscan::python
