#include "harness/fuel/search/ageing.h"

#include "harness/fuel/search/directed.h"
#include "harness/isolate/memory.h"

namespace respawn::fuel {
namespace {

using Word = MemorySnapshot::Word;

/// A fix that does more than this a call gets fewer calls. See MemorySnapshot::work().
constexpr double kUsualWorkPerCall = 250;
constexpr std::uint64_t kWorkPerFrame = 20;   // the harness's own
constexpr std::uint64_t kSanitisedShare = 8;  // of the calls
constexpr std::uint64_t kHeapExtension = 8;
constexpr double kCallsInAWindow = 2048;  // to either side
constexpr std::size_t kMaxWords = 32;
constexpr std::size_t kSomeWord = SIZE_MAX;     // as an offset
constexpr std::size_t kGrowingHeap = SIZE_MAX;  // as the size of a block

/// One loop in one build.
class Ageing {
 public:
  /// `calls` is this build's share of the plan's.
  Ageing(const InspectedBuild& build, Subject& subject, const Loop& loop, const AgeingPlan& plan,
         std::uint64_t calls, const JudgeOptions& judging)
      : code_(build.code),
        subject_(subject),
        loop_(loop),
        plan_(plan),
        calls_(calls),
        is_sanitised_(build.system.build.compilation == Compilation::kSanitised),
        run_(subject, {{judging.invariants, true}, build.system.build.rounding}) {
    if (subject.monitor() != nullptr && !run_.ended())
      memory_.emplace(build.system.sandbox->library(), code_.symbols);
  }

  AgedLoop run() {
    Scenario scenario = loop_.start;
    play(scenario, run_, [&](const PlayMore& play_more) {
      play_more_ = play_more;
      age();
      whole_ = loop_.played(unwatched_, aged_.passes - unwatched_);
      if (run_.ended()) return;
      watch(true);
      const std::size_t played = whole_.steps.size();
      whole_.steps.insert(whole_.steps.end(), loop_.ending.begin(), loop_.ending.end());
      if (outlasted_filling_) whole_ = followed_by(whole_, plan_.short_cases);
      scenario.regions = whole_.regions;
      play_more(std::span(whole_.steps).subspan(played));
    });
    memory_.reset();  // its pointers would hide a leak
    aged_.outcome = run_.finish();
    if (aged_.outcome.broken().none()) return aged_;
    aged_.scenario = to_text(whole_.steps.empty() ? loop_.played(0, 1) : whole_);
    return aged_;
  }

 private:
  void age() {
    work_before_ = work();
    bool came_back = false;
    measure([&] { came_back = comes_back(plan_.watched_passes, plan_.watched_calls); });
    outlasted_filling_ = aged_.passes > 4 * run_.so_far().peak_size + 64;
    if (came_back) {
      // A game never reads the list, and a read may have tidied it.
      watch(false);
      aged_.proved =
          comes_back(3 * aged_.passes + 8, UINT64_MAX) &&
          run_.passes_are_alike(frames_in(loop_.body, loop_.start.rate) / loop_.start.rate);
    }
    if (memory_ && !run_.ended() && (!aged_.proved || loop_.kind == Loop::kDriving)) follow_drift();
    aged_.memory_bytes = memory_ ? memory_->size() : 0;
    aged_.calls = aged_.calls_in_first_build = run_.so_far().calls;
  }

  void measure(const auto& play) {
    const auto all_work = [&] { return work() + kWorkPerFrame * run_.so_far().frames; };
    const std::uint64_t work_before = all_work(), calls_before = calls();
    play();
    if (calls() == calls_before) return;
    aged_.work_per_call =
        static_cast<double>(all_work() - work_before) / static_cast<double>(calls() - calls_before);
  }

  /// Against the plan. A found loop may have hundreds of frames to a call, so those count.
  std::uint64_t calls() const {
    return std::max(run_.so_far().calls, loop_.kind == Loop::kFound ? run_.so_far().frames : 0);
  }
  std::uint64_t work() const { return memory_ ? memory_->work() : 0; }
  std::int64_t heap() const { return subject_.monitor()->heap_bytes; }

  void watch(bool watched) {
    if (std::exchange(is_watched_, watched) == watched) return;
    watched ? run_.resume_watching() : run_.stop_watching();
  }

  void play_chunk(std::uint64_t passes) {
    if (run_.ended()) return;
    chunk_.times = static_cast<std::uint32_t>(passes);
    chunk_.unwatched = !is_watched_;
    play_more_({&chunk_, 1});
    aged_.passes += passes;
    if (!is_watched_) unwatched_ = aged_.passes;
  }

  /// False if it cannot go on.
  bool play_passes(std::uint64_t count) {
    constexpr std::uint64_t kCallsBetweenLooks = 2048;
    while (count > 0 && !run_.ended() && !aged_.ended_early) {
      // An unwatched repeat is the faster the longer it is.
      const std::uint64_t chunk = std::min(
          count, is_watched_ ? 1 : 1 + 32 * kCallsBetweenLooks * aged_.passes / (calls() + 1));
      play_chunk(chunk);
      count -= chunk;
      if (calls() < next_look_) continue;
      next_look_ = calls() + kCallsBetweenLooks;
      const auto planned = static_cast<double>(std::max({calls_, calls(), plan_.watched_calls}));
      aged_.ended_early =
          static_cast<double>(work() - work_before_) > 3 * kUsualWorkPerCall * planned ||
          run_.so_far().list_size > std::max(plan_.calls / 16, kMaxEntries);
    }
    return !run_.ended() && !aged_.ended_early;
  }

  /// Brent's search for a cycle: one snapshot, taken anew after twice as many passes each time.
  bool comes_back(std::uint64_t max_passes, std::uint64_t max_calls) {
    // parked-flat needs five saves to fail, which may take as many cycles.
    constexpr std::uint64_t kCountedSaves = 5;
    const bool may_prove = memory_ && code_.outside_state.empty();
    std::int64_t next_heap = 0;
    std::size_t next_size = 0;
    for (std::uint64_t span = 2; play_passes(1); span *= 2) {
      if (may_prove) memory_->take();
      if (span == 2 && memory_) next_heap = heap();
      // The last span may be cut short, so the heap is compared with the start of the one before.
      heap_at_snapshot_ = std::exchange(next_heap, memory_ ? heap() : 0);
      size_at_snapshot_ = std::exchange(next_size, run_.so_far().peak_size);
      const std::uint64_t saves = run_.so_far().saves;
      for (std::uint64_t length = 1; length <= span; ++length) {
        if (aged_.passes >= max_passes || calls() >= max_calls || !play_passes(1)) return false;
        if (!may_prove || !memory_->matches()) continue;
        aged_.cycle = length;
        const bool saves_little = is_watched_ && run_.so_far().saves - saves < kCountedSaves;
        return play_passes(saves_little ? kCountedSaves * length : 0);
      }
    }
    return false;
  }

  /// Those that move on steadily from pass to pass, as a counter does and an entry of a ring does
  /// not. If there are none, those that the last pass changed.
  std::vector<Word> drifting_words() {
    std::vector<Word> changed, steady;
    for (int pass = 0; pass < 4; ++pass) {
      memory_->take();
      play_chunk(1);
      changed = memory_->changed_words();
      std::map<std::pair<const void*, std::size_t>, double> steps;
      for (const Word& word : steady) steps[{word.block, word.offset}] = word.step;
      // Many are the entries of a smooth path, unless their steps are just the same.
      const double slack = steady.size() > 8 && pass > 1 ? 1 : 2.5;
      steady = changed;
      std::erase_if(steady, [&](const Word& word) {
        const double ratio = steps[{word.block, word.offset}] / word.step;
        return pass > 0 && (ratio < 1 / slack || ratio > slack || word.step == INT32_MIN);
      });
    }
    for (const Word& word : std::span(changed).first(std::min(changed.size(), 8 * kMaxWords)))
      aged_.changed.insert({word.block_size, word.offset});
    steady.resize(std::min(steady.size(), kMaxWords));
    for (const Word& word : steady) aged_.drift.insert({word.block_size, word.offset});
    if (!steady.empty()) return steady;
    changed.resize(std::min(changed.size(), kMaxWords));
    if (loop_.kind < Loop::kOther && !changed.empty())
      aged_.drift.insert({changed[0].block_size, kSomeWord});
    return changed;
  }

  void follow_drift() {
    const std::int64_t heap_before = heap();
    std::vector<Word> words = drifting_words();
    if (heap() > heap_at_snapshot_ && run_.so_far().peak_size == size_at_snapshot_)
      aged_.drift.insert({kGrowingHeap, kSomeWord});
    if (plan_.calls == 0 || aged_.proved) return;
    std::vector<std::string> names = memory_->names_of(words);
    // What is read from a clock differs from run to run.
    if (!code_.outside_state.empty()) words.clear();
    measure([&] { run_unwatched(words); });  // now without the cost of the harness's reads
    if (!run_.ended()) find_wide_counters(words);
    if (heap() > heap_before && !run_.ended())
      names.push_back("the heap, by blocks from " + memory_->origin_of_newest_block());
    if (!code_.outside_state.empty())
      names.push_back(fmt::format("perhaps the state of {}", code_.outside_state));
    aged_.drift_names = names.empty() ? "its memory, now and then" : joined(names, "; ");
  }

  /// Those that have carried into their upper half by now.
  void find_wide_counters(const std::vector<Word>& counters) {
    for (const Word& upper : memory_->changed_words()) {
      if (upper.offset % 8 != 4 || aged_.changed.contains({upper.block_size, upper.offset}))
        continue;
      for (const Word& lower : counters) {
        if (lower.block != upper.block || lower.offset + 4 != upper.offset) continue;
        aged_.wide_counters[{lower.block_size, lower.offset}] =
            static_cast<std::uint64_t>(0x1p31 / std::abs(double(lower.step)));
      }
    }
  }

  /// At which pass the word, taken as a counter, reaches `target`.
  double pass_of_reaching(const Word& word, double target) const {
    const auto passes = static_cast<double>(aged_.passes);
    const auto start =
        static_cast<std::int32_t>(word.value - static_cast<std::uint32_t>(aged_.passes) *
                                                   static_cast<std::uint32_t>(word.step));
    // One that seems to have started far from 0 may be an address, which differs from run to run.
    const double head_start = std::abs(double(start)) < 0x1p18 ? start / double(word.step) : 0;
    return std::max(passes, target / std::abs(double(word.step)) - head_start);
  }

  /// It is watched only round the passes where a counter meets a power of two or a constant.
  void run_unwatched(std::vector<Word> words) {
    const double calls_per_pass = static_cast<double>(calls()) / static_cast<double>(aged_.passes);
    const double window = std::ceil(kCallsInAWindow / calls_per_pass);
    const double horizon = static_cast<double>(plan_.calls) / calls_per_pass;
    const double most = std::min(0.9 * kMaxRepeats,
                                 0.9 * kMaxScenarioFrames / work_of(loop_.body, loop_.start.rate));
    double last = static_cast<double>(calls_) / calls_per_pass;
    std::vector<double> targets(plan_.constants.begin(), plan_.constants.end());
    for (int power = 8; power <= 32; ++power) targets.push_back(std::exp2(power));
    words.push_back({.value = static_cast<std::uint32_t>(aged_.passes), .step = 1});
    std::set<double> marks;
    for (const Word& word : words) {
      for (const double target : targets) marks.insert(pass_of_reaching(word, target));
      // Only UBSan is sure to see an int overflow, so its build goes that far too.
      const double overflow = pass_of_reaching(word, 0x1p31) + window;
      if (is_sanitised_ && overflow < horizon) last = std::max(last, overflow);
    }
    const auto play_until = [&](double pass, bool watched) {
      const auto end = static_cast<std::uint64_t>(std::max(0.0, std::min({pass, last, most})));
      if (end <= aged_.passes || run_.ended()) return;
      watch(watched);
      play_passes(end - aged_.passes);
    };
    const auto play_to_last = [&] {
      for (const double mark : marks) {
        play_until(mark - window, false);
        play_until(mark + window, true);
      }
    };
    const std::int64_t heap_before = heap();
    play_to_last();
    // A heap that keeps rising will pass any bound. It is run on if that looks near enough.
    constexpr std::int64_t kBound = 1 << 20;
    if (is_sanitised_ || (heap() - heap_before) * std::int64_t{2 * kHeapExtension} < kBound) return;
    last *= kHeapExtension;
    play_to_last();
  }

  static constexpr std::uint64_t kMaxEntries = (1U << 22U) + (1U << 17U);

  const Inspection& code_;
  Subject& subject_;
  const Loop& loop_;
  const AgeingPlan& plan_;
  std::uint64_t calls_;
  bool is_sanitised_;
  Run run_;
  std::optional<MemorySnapshot> memory_;
  PlayMore play_more_;
  Step chunk_{.action = Action::kRepeat, .body = loop_.body};
  AgedLoop aged_;
  Scenario whole_;
  std::uint64_t unwatched_ = 0;  // the passes before the latest watched stretch
  std::uint64_t work_before_ = 0;
  std::uint64_t next_look_ = 2048;
  std::int64_t heap_at_snapshot_ = 0;
  std::size_t size_at_snapshot_ = 0;
  bool is_watched_ = true;
  bool outlasted_filling_ = false;
};

}  // namespace

InspectedBuild::InspectedBuild(const FuelSystem& built) : system(built) {
  if (!system.is_candidate()) return;
  system.sandbox = std::make_shared<Sandbox>(*built.sandbox);
  system.sandbox->reuses_blocks = true;
  code = system.compiler->inspect(system.build.compilation);
}

std::vector<AgedLoop> age(std::span<const InspectedBuild> builds, std::span<const Loop> loops,
                          const AgeingPlan& plan, const JudgeOptions& judging) {
  std::vector<AgedLoop> all;
  for (const InspectedBuild& build : builds) {
    const auto age_one = [&](Subject& subject, std::size_t i) {
      AgeingPlan own = plan;
      std::uint64_t calls = plan.calls / (&build == &builds.back() ? 1 : kSanitisedShare);
      if (!all.empty()) {
        // The first build has counted what a call costs, and may have ruled out a proof.
        const double share = std::min(1.0, kUsualWorkPerCall / all[i].work_per_call);
        calls = all[i].ended_early ? all[i].calls
                                   : static_cast<std::uint64_t>(static_cast<double>(calls) * share);
        if (plan.calls == 0) own.short_cases = {};
        if (!all[i].proved) own.watched_calls = std::min(own.watched_calls, all[i].calls) / 16;
      }
      return Ageing(build, subject, loops[i], own, calls, judging).run();
    };
    std::vector<AgedLoop> results = build.system.with_subject([&](Subject& subject) {
      std::vector<AgedLoop> each;
      while (each.size() < loops.size() && (each.empty() || each.back().outcome.broken().none()))
        each.push_back(age_one(subject, each.size()));
      return each;
    });
    build.system.label(results.back().outcome);
    results.back().build = static_cast<std::size_t>(&build - builds.data());
    for (std::size_t i = 0; i < std::min(all.size(), results.size()); ++i) {
      AgedLoop& both = results[i];
      both.outcome.add_counts(all[i].outcome);
      both.proved = both.proved && all[i].proved;
      both.cycle = std::max(both.cycle, all[i].cycle);
      both.calls_in_first_build = all[i].calls;
      both.passes = std::max(both.passes, all[i].passes);
      both.calls = std::max(both.calls, all[i].calls);
      if (!all[i].proved)
        std::tie(both.drift, both.changed) = std::tie(all[i].drift, all[i].changed);
      if (!all[i].drift_names.empty() && both.drift_names.find("the heap") == std::string::npos)
        both.drift_names = all[i].drift_names;  // its frame pointers give better names
    }
    all = std::move(results);
    if (all.back().outcome.broken().any()) break;
  }
  return all;
}

}  // namespace respawn::fuel
