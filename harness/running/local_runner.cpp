#include "loading/emulated_calls.hpp"
#include "measure/measurer.hpp"
#include "platform/gpu.hpp"
#include "results/provenance.hpp"
#include "results/row_json.hpp"
#include "running/runner.hpp"
#include "timing/capture.hpp"

namespace sumscan::bench {
namespace {

InputSource source_for(const Setup& setup) {
  UserArrays arrays = load(setup.files);
  return {setup.seed, std::move(arrays.inputs), std::move(arrays.grouping)};
}

class LocalRunner final : public Runner {
 public:
  explicit LocalRunner(const Setup& setup)
      : measurer_(source_for(setup), setup.change_seed, setup.watches),
        machine_{describe_gpu(), gpu().absence, measurer_.monitored()} {}

  [[nodiscard]] const Machine& machine() const override { return machine_; }

  std::vector<Record> measure(const Group& group, const Sampling& sampling, int repetition) override {
    if (device_is_lost()) throw std::runtime_error("a device fault ended the run");
    std::vector<Record> records;
    for (Row& row : measurer_.measure(group, sampling)) {
      row.repetition = repetition;
      records.push_back(record_from(as_json(row)));
    }
    return records;
  }

 private:
  Measurer measurer_;
  Machine machine_;
};

}  // namespace

std::unique_ptr<Runner> make_local_runner(const Setup& setup) {
  if (setup.forgoes_gpu) forgo_gpu();
  if (setup.device) choose_gpu(*setup.device);
  use_emulation(setup.emulation);
  fatal_to_capture() = setup.fatal_to_capture;
  return std::make_unique<LocalRunner>(setup);
}

}  // namespace sumscan::bench
