#pragma once
#include <chrono>

#include "harness/isolate/tools.h"

namespace respawn {

/// The folder that keeps a fuzzer's inputs from run to run. libFuzzer only reads it, since it
/// deletes inputs and ignores a write that fails. Its new inputs are copied here from a temporary
/// folder. A failed write does not end the fuzzing, so that no finding is lost with it.
class Corpus {
 public:
  /// An empty `folder` keeps nothing.
  explicit Corpus(const std::string& folder);

  /// As libFuzzer takes them: it writes to the first.
  Arguments folders() const;

  /// Whole or not at all. A file of that name stays as it is.
  void add(const std::string& name, std::string_view input);

  /// While libFuzzer runs. It copies once a minute, so that a run which is killed loses little.
  void copy_new_inputs_if_due();
  /// After libFuzzer has ended.
  void copy_new_inputs();

  /// Why some inputs were not kept; empty if all were.
  const std::string& failure() const { return failure_; }

 private:
  void copy_inputs_older_than(std::chrono::seconds age);

  std::string folder_;
  ScratchFolder scratch_;
  std::chrono::steady_clock::time_point last_copy_ = std::chrono::steady_clock::now();
  std::string failure_;
};

}  // namespace respawn
