// One call's inputs and outputs, and the oracle that watches over them.
#pragma once

#include "cases/case.hpp"
#include "check/oracle.hpp"
#include "check/partition.hpp"

namespace sumscan::bench {

/// The problem's own data, or data whose sums are exact in any order.
enum class Which : std::uint8_t { given, exact };

class Operands {
 public:
  /// `files` hold the inputs' elements, for Data::file and Data::declared. Stops the case if there is no room.
  Operands(const Problem& problem, Processor processor, std::uint64_t seed, const std::vector<Buffer>& files,
           const Grouping& grouping, int* alarm);
  Operands(const Operands&) = delete;

  /// The inputs will hold that data, unchanged, and the outputs poison.
  void use(Which which);
  /// Nothing is to be trusted after a call that went wrong.
  void forget();

  /// Replaces every element, and moves the bounds between the parts.
  void enqueue_renewal(std::uint64_t seed);
  void enqueue_judging(const Scrutiny& scrutiny);

  /// Sets every byte of the outputs.
  void enqueue_filling(unsigned char byte) const;
  /// From where a call that ends on the host left its results.
  void enqueue_fetching_results(const Scrutiny& scrutiny) const;
  void enqueue_upload() const;
  void enqueue_download() const;

  /// Fills in the operands, and leaves the rest.
  void lend_to(ErasedCall& call, bool result_on_host) const;

  [[nodiscard]] Oracle& oracle() { return *oracle_; }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  /// Every array that a call is given, with the operation's own first.
  [[nodiscard]] std::vector<const Buffer*> inputs() const;
  [[nodiscard]] std::vector<const Buffer*> outputs() const;

  /// The bytes of some elements of one operand, with no gaps. They wait.
  [[nodiscard]] std::vector<char> read_input(int number, std::size_t first, std::size_t count) const;
  [[nodiscard]] std::vector<char> read_output(int number, std::size_t first, std::size_t count) const;

 private:
  Processor processor_;
  const Evaluator& evaluator_;
  int* alarm_;
  Partition partition_;
  std::vector<Buffer> inputs_, outputs_, host_results_, pinned_inputs_, pinned_outputs_;
  std::vector<const void*> input_list_;
  std::vector<void*> output_list_, host_result_list_;
  Dataset given_, exact_;
  std::unique_ptr<Oracle> oracle_;
  bool guarded_ = false;
};

}  // namespace sumscan::bench
