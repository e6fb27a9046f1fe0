#include "harness/candidate/sandbox.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include "harness/candidate/crash_report.h"
#include "harness/check/outcome_json.h"
#include "harness/io/text.h"

namespace respawn::harness {
namespace {

constexpr char kReturned = 'R';
constexpr char kRefused = 'E';
constexpr int kMostReruns = 40;

template <class Function>
Function* from_runtime(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

struct PlannedFault {
  std::uint64_t call = UINT64_MAX;
  std::string what;
};

// What the allocator's hooks need. They take no context.
const Heartbeat* hooked_heartbeat = nullptr;
std::int64_t blocks_held = 0;

/// The child's side: counts calls for the parent, and throws at the planned one.
class WatchedCalls final : public CallGuard {
 public:
  WatchedCalls(const CompiledCandidate& compiled, Heartbeat& heartbeat, const PlannedFault& fault,
               bool check_leaks)
      : compiled_(compiled), heartbeat_(heartbeat), fault_(fault), check_leaks_(check_leaks) {}

  const respawnlab_candidate& enter(const char* function) override {
    if (api_ == nullptr) {
      begin("respawnlab_get_candidate");
      api_ = &load_candidate(compiled_.library(), compiled_.source());
      leave();
      count_allocations();
    }
    begin(function);
    return *api_;
  }

  void leave() override { heartbeat_.inside.store(false, std::memory_order_relaxed); }

  /// LeakSanitizer is slow, so it is asked only if the candidate still holds memory.
  void check_leaks() override {
    if (!check_leaks_ || blocks_held <= blocks_checked_) return;
    blocks_checked_ = blocks_held;
    begin("destroy");
    leave();
    auto* check = from_runtime<int()>("__lsan_do_recoverable_leak_check");
    if (check != nullptr && check() != 0) _exit(1);
  }

 private:
  void begin(const char* function) {
    if (++calls_ >= fault_.call) throw SubjectFault(fault_.what);
    heartbeat_.calls.store(calls_, std::memory_order_relaxed);
    heartbeat_.function.store(function, std::memory_order_relaxed);
    heartbeat_.inside.store(true, std::memory_order_relaxed);
  }

  void count_allocations() const {
    using Install = int(void (*)(const void*, std::size_t), void (*)(const void*));
    auto* install = from_runtime<Install>("__sanitizer_install_malloc_and_free_hooks");
    if (install == nullptr) return;
    hooked_heartbeat = &heartbeat_;
    install([](const void*, std::size_t) { blocks_held += hooked_heartbeat->inside ? 1 : 0; },
            [](const void*) { blocks_held -= hooked_heartbeat->inside ? 1 : 0; });
  }

  const CompiledCandidate& compiled_;
  Heartbeat& heartbeat_;
  const PlannedFault& fault_;
  bool check_leaks_;
  const respawnlab_candidate* api_ = nullptr;
  std::uint64_t calls_ = 0;
  std::int64_t blocks_checked_ = 0;
};

}  // namespace

std::string Sandbox::run(const Job& job, const VehicleParams& params, Angles angles) {
  PlannedFault fault;
  const auto work = [&](Heartbeat& heartbeat) {
    WatchedCalls calls(compiled_, heartbeat, fault, can_check_leaks_);
    CandidateSubject subject(calls, params, angles);
    try {
      return kReturned + job(subject);
    } catch (const InputError& error) {
      return kRefused + std::string(error.what());
    }
  };

  last_run_hung_ = false;
  for (int rerun = 0; rerun < kMostReruns; ++rerun) {
    const ChildEnd end = run_in_child(work, limits_);
    if (end.result) {
      if (end.result->starts_with(kRefused)) throw InputError(end.result->substr(1));
      return end.result->substr(1);
    }
    if (end.standard_error.find("LeakSanitizer has encountered a fatal error") !=
        std::string::npos) {
      fmt::print(stderr, "respawnlab: leaks are not checked: LeakSanitizer cannot run here\n");
      can_check_leaks_ = false;
      continue;
    }
    // Memory that was corrupted earlier may fail anywhere, so a rerun that fails too goes back.
    const std::uint64_t call = end.last_call + 1 < fault.call ? end.last_call : end.last_call / 2;
    fault = {
        call,
        fmt::format("in {}(), {}", end.function,
                    summarise_crash(end.standard_error, compiled_.source()).value_or(end.failure))};
    if (end.hung) {
      last_run_hung_ = true;
      // The verdict is settled, and what follows only shrinks its proof.
      limits_.cpu_seconds_a_call = limits_.wall_seconds_a_call = 0.2;
    }
  }
  throw InputError(compiled_.source(), "cannot be judged: " + fault.what);
}

Evaluate Sandbox::evaluator() {
  return [this](std::span<const Scenario> scenarios, const RunOptions& options) {
    const std::string result =
        run([&](Subject& subject) { return dump(Json(run_each(subject, scenarios, options))); });
    auto outcomes = Json::parse(result).get<std::vector<Outcome>>();
    for (Outcome& outcome : outcomes) outcome.hung = last_run_hung_;
    return outcomes;
  };
}

}  // namespace respawn::harness
