// Everything that --out stands for: the result file, its journal, and the rules by which no run loses another's rows.
#pragma once

#include "results/journal.hpp"

namespace sumscan::bench {

class Output {
 public:
  /// Throws UsageError if the file cannot be written, or if another run is writing it.
  explicit Output(const std::string& path);

  /// An interrupted run's journal is set aside.
  void start_afresh(const Json& context);
  /// Returns the rows that are finished already. Throws UsageError if they belong to some other run.
  std::vector<Record> resume(const Json& context);

  void add(const std::vector<Record>& rows) { journal_.append(context_, rows); }

  /// Writes the file and says where. A run that failed goes beside an existing file, unless it extends it.
  void finish(Results& results, bool succeeded);

 private:
  [[nodiscard]] bool file_is_part_of(const Results& results) const;

  std::filesystem::path path_;
  Journal journal_;
  Json context_;
  Json earlier_context_;  // null unless a run is resumed
  bool already_written_ = false;
};

}  // namespace sumscan::bench
