#include "harness/isolate/fuzzer.h"

#include <filesystem>

#include "harness/io/output.h"
#include "harness/io/stop.h"
#include "harness/io/text.h"
#include "harness/isolate/comparisons.h"

namespace respawn {
namespace {

struct SharedText {
  std::size_t size;
  std::array<char, kMaxInputBytes> bytes;

  void set(std::string_view text) { size = text.copy(bytes.data(), bytes.size()); }
  std::string get() const { return {bytes.data(), size}; }
};

/// What one child leaves for its parent, however it ends.
struct WorkerSlot {
  std::atomic<std::uint64_t> executions;
  std::atomic<bool> has_ended;
  bool is_testing;
  Counters counters;
  SharedText input;
  SharedText report;
};

// libFuzzer's callbacks take no context.
std::span<WorkerSlot> slots;
WorkerSlot* own_slot = nullptr;
FuzzTarget* own_target = nullptr;

void run_libfuzzer(const Corpus& corpus, std::uint64_t seed) {
  // The sandbox has the limits, and the worker's slot has the input.
  Arguments words = words_in(fmt::format(
      "respawnlab -seed={} -max_len={} -timeout=0 -rss_limit_mb=0 -detect_leaks=0 "
      "-handle_int=0 -handle_term=0 -verbosity=0 -print_funcs=0 -exact_artifact_path=/dev/null",
      seed % INT32_MAX + 1, kMaxInputBytes));
  std::ranges::copy(corpus.folders(), std::back_inserter(words));
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  from_runtime<int(int, char**)>("respawnlab_libfuzzer")(static_cast<int>(words.size()),
                                                         argv.data());
}

std::optional<SubjectFault> fuzz_in_child(Sandbox& sandbox, const FuzzPlan& plan,
                                          const Corpus& corpus, const MakeTarget& make,
                                          std::size_t job) {
  own_slot = &slots[job];
  const ChildEnd end = sandbox.run_once([&](CallMonitor& monitor) {
    return packed([&] {
      const std::uint64_t seed = plan.seed * 1000 + job;
      own_slot->is_testing = true;  // loading may crash too
      const std::unique_ptr<FuzzTarget> target = make(monitor, seed);
      own_slot->is_testing = false;
      own_target = target.get();
      run_libfuzzer(corpus, seed);
      return false;
    });
  });
  const bool as_planned = own_slot->has_ended.exchange(true);
  if (end.result) unpacked<bool>(*end.result);  // throws what `make` refused
  if (as_planned) return std::nullopt;
  if (own_slot->is_testing) return sandbox.fault_at(end);
  const std::vector<std::string_view> said = split(trim(end.standard_error), '\n');
  throw InputError(
      "libFuzzer has stopped",
      fmt::format("{}\n{}", end.failure,
                  joined(std::span(said).last(std::min<std::size_t>(said.size(), 5)), "\n")));
}

std::uint64_t executions_so_far() {
  std::uint64_t sum = 0;
  for (const WorkerSlot& slot : slots) sum += slot.executions;
  return sum;
}

}  // namespace

namespace fs = std::filesystem;
using namespace std::chrono_literals;

Corpus::Corpus(const std::string& folder) : folder_(folder) {
  fs::create_directory(scratch_ / "inputs");
  fs::create_directory(scratch_ / "this-run");
}

Arguments Corpus::folders() const {
  if (folder_.empty()) return {scratch_ / "inputs"};
  // A relative path might look like a flag.
  return {scratch_ / "inputs", scratch_ / "this-run", fs::absolute(folder_)};
}

void Corpus::add(const std::string& name, std::string_view input) {
  const std::string path = fs::path(folder_) / name;
  if (folder_.empty() || would_replace_content(path)) return;
  try {
    write_whole(path, input);
  } catch (const InputError& error) {
    failure_ = error.what();
  }
}

void Corpus::add_for_this_run(std::string_view input) {
  write_whole(scratch_ / fmt::format("this-run/{}", added_for_this_run_++), input);
}

void Corpus::copy_inputs_older_than(std::chrono::seconds age) {
  if (folder_.empty()) return;
  for (const fs::directory_entry& file : fs::directory_iterator(scratch_ / "inputs")) {
    std::error_code deleted;  // by libFuzzer, which has found a shorter one
    if (fs::file_time_type::clock::now() - age < file.last_write_time(deleted)) continue;
    const std::string input = contents_of(file.path());
    if (!input.empty()) add(file.path().filename(), input);
  }
  // Then libFuzzer's files are empty or missing.
  if (failure_.empty() && fs::space(scratch_ / "inputs").available == 0)
    failure_ = "the disk of the temporary folder is full; TMPDIR names another";
}

FuzzResult fuzz_in_children(Sandbox& sandbox, const FuzzPlan& plan, Corpus& corpus,
                            const MakeTarget& make,
                            const std::function<void(std::uint64_t)>& on_progress) {
  const auto shared = shared_with_children<WorkerSlot>(plan.jobs);
  slots = {shared.get(), plan.jobs};
  std::vector<std::optional<SubjectFault>> faults(plan.jobs);
  auto last_copy = std::chrono::steady_clock::now();
  const auto while_waiting = [&] {
    on_progress(executions_so_far());
    // Once a minute, so that a run which is killed loses little.
    if (std::chrono::steady_clock::now() - last_copy < 1min) return;
    last_copy = std::chrono::steady_clock::now();
    corpus.copy_inputs_older_than(1s);
  };
  {
    const Deadline deadline(plan.seconds);
    in_workers(
        plan.jobs, [&](std::size_t job) { return fuzz_in_child(sandbox, plan, corpus, make, job); },
        [&](std::size_t job, const std::optional<SubjectFault>& fault) {
          faults[job] = fault;
          return true;
        },
        while_waiting, plan.jobs);
  }
  corpus.copy_inputs_older_than(0s);
  FuzzResult result{executions_so_far()};
  for (std::size_t job = 0; job < plan.jobs; ++job) {
    const WorkerSlot& slot = slots[job];
    std::ranges::transform(result.counters, slot.counters, result.counters.begin(), std::plus());
    if (slot.is_testing)
      result.last_inputs.push_back({slot.input.get(), slot.report.get(), faults[job]});
  }
  return result;
}

// The runner hands libFuzzer's callbacks on to these.
#pragma GCC visibility push(default)

extern "C" int respawnlab_test(const std::uint8_t* data, std::size_t size) {
  WorkerSlot& slot = *own_slot;
  if (!must_stop() && std::ranges::none_of(slots, &WorkerSlot::has_ended)) {
    slot.input.set(as_text({data, size}));
    slot.is_testing = true;
    forget_comparisons();
    slot.report.set(own_target->test(as_text({data, size}), slot.counters));
    ++slot.executions;
    slot.is_testing = slot.report.size > 0;
    if (!slot.is_testing) return 0;
  }
  slot.has_ended = true;
  _exit(0);
}

extern "C" std::size_t respawnlab_mutate(const std::uint8_t* data, std::size_t size,
                                         const std::uint8_t* other, std::size_t other_size,
                                         char* out, std::size_t most) {
  return own_target->mutate(as_text({data, size}), as_text({other, other_size}), most)
      .copy(out, most);
}

#pragma GCC visibility pop

}  // namespace respawn
