#include "check/partition.hpp"

#include <fmt/format.h>

#include <sumscan/reference/finding.hpp>

#include "check/bounds.hpp"
#include "platform/queue.hpp"

namespace sumscan::bench {

Partition::Partition(Processor processor, const Layout& layout, std::size_t n, const Grouping& grouping,
                     std::size_t skew, bool reduces)
    : processor_(processor),
      n_(n),
      grouping_(grouping),
      on_host_(grouping.parts_of(layout, n)),
      unmirrored_(on_host_),
      parts_(on_host_) {
  if (!layout.is_ragged()) return;

  const auto place = [&]<class T>(std::vector<Buffer>& list, T*& array, std::size_t length) {
    const std::size_t misplaced = &list == &references_ ? 0 : skew;
    array =
        reinterpret_cast<T*>(list.emplace_back(space_of(processor), length * sizeof(T), misplaced * sizeof(T)).data());
  };
  const auto keep = [&]<class T>(const T*& original, const T*& current, const std::vector<T>& values) {
    if (values.empty()) return;
    place(references_, current, values.size());
    place(references_, original, values.size());
    references_.back().write(values.data(), values.size() * sizeof(T));
  };
  keep(unmirrored_.offsets, parts_.offsets, grouping.offsets);
  keep(unmirrored_.order, parts_.order, grouping.order);
  place(references_, parts_.milestones, n / Parts::stride + 2);

  const std::size_t rows = layout.rows(n);
  if (layout.gives_offsets()) {
    if (has_narrow_offsets(rows)) place(inputs_, bounds_.offsets, grouping.offsets.size());
    place(inputs_, bounds_.wide_offsets, grouping.offsets.size());
  }
  if (layout.is_indexed()) place(inputs_, layout.gives_offsets() ? bounds_.order : bounds_.indices, rows);
  if (layout.kind != LayoutKind::keys) return;
  place(inputs_, bounds_.keys, rows);
  if (!reduces) return;
  place(outputs_, bounds_.keys_out, parts_.count);
  place(outputs_, bounds_.count_out, 1);
  fault_ = Buffer(space_of(processor), sizeof nowhere);
  fault_.write(&nowhere, sizeof nowhere);
}

void Partition::enqueue_writing(bool mirrored) {
  if (inputs_.empty()) return;
  mirrored_ = mirrored;
  enqueue_bounds(processor_, unmirrored_, mirrored, n_, parts_, bounds_);
}

bool Partition::is_intact() const { return inputs_.empty() || bounds_agree(processor_, parts_, bounds_); }

void Partition::enqueue_judging(int* alarm) const {
  if (outputs_.empty()) return;
  enqueue_judging_keys(processor_, parts_, bounds_, reinterpret_cast<std::size_t*>(fault_.data()), alarm);
}

std::string Partition::take_fault() const {
  if (outputs_.empty()) return "";
  std::size_t run = nowhere;
  fault_.read(&run, sizeof run);
  fault_.write(&nowhere, sizeof nowhere);
  if (run == nowhere) return "";
  return run < parts_.count ? fmt::format("keys_out, index {}: not the key of that run", run)
                            : fmt::format("count_out: expected {}", run);
}

std::size_t Partition::position_of(std::size_t index) const {
  const std::size_t columns = parts_.columns();
  std::size_t down = index / columns;
  if (const auto& positions = grouping_.positions; !positions.empty()) {
    const std::size_t last = positions.size() - 1;
    down = mirrored_ ? last - positions[last - down] : positions[down];
  }
  return index % columns * parts_.length + down;
}

}  // namespace sumscan::bench
