#include "harness/equivalence/equivalence.h"

#include "harness/fuel/model/death_model.h"
#include "harness/fuel/model/list_model.h"
#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/scenario.h"
#include "harness/io/text.h"
#include "respawn/fuel/respawner.h"

#ifdef _WIN32
#include <windows.h>
#else
#include "harness/io/stop.h"
#endif

namespace respawn::fuel {
namespace {

/// `usable` bytes, and then a page that cannot be read. Both are whole pages.
std::shared_ptr<char[]> with_guard_page(std::size_t usable, std::size_t page) {
#ifdef _WIN32
  void* reserved = VirtualAlloc(nullptr, usable + page, MEM_RESERVE, PAGE_NOACCESS);
  if (VirtualAlloc(reserved, usable, MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::bad_alloc();
  return {static_cast<char*>(reserved), [](char* first) { VirtualFree(first, 0, MEM_RELEASE); }};
#else
  std::shared_ptr<char[]> pages = shared_with_children<char>(usable + page);
  if (mprotect(pages.get() + usable, page, PROT_NONE) != 0) throw std::bad_alloc();
  return pages;
#endif
}

/// States that end at a guard page, so that an overrun crashes in any build.
struct GuardedStates {
  explicit GuardedStates(std::size_t count) {
    constexpr std::size_t kLargestPage = 65536;
    const std::size_t usable = (count * sizeof(VehicleState) / kLargestPage + 1) * kLargestPage;
    pages = with_guard_page(usable, kLargestPage);
    all = {reinterpret_cast<VehicleState*>(pages.get() + usable) - count, count};
    std::ranges::uninitialized_value_construct(all);
  }

  std::shared_ptr<char[]> pages;
  std::span<VehicleState> all;
};

struct Difference : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool same(const Fleet::Death& a, const Fleet::Death& b) {
  return a.vehicle == b.vehicle && a.causes == b.causes && a.respawn.source == b.respawn.source &&
         same_bits(a.respawn.position, b.respawn.position);
}

/// One model a vehicle, in lockstep with two fleets an instruction set: one that takes a frame's
/// steps from columns, and one that takes it whole from structs.
class Lockstep {
 public:
  Lockstep(const FleetTrial& trial, std::span<const PlayedFrame> frames,
           const std::function<void(Rules&)>& alter_model)
      : frames_(frames),
        tuning_(trial.tuning),
        guarded_(trial.vehicles),
        frame_(trial.vehicles),
        single_(trial.params.front(), tuning_) {
    for (const std::string_view simd : instruction_sets()) {
      stepped_.emplace_back(trial.vehicles, tuning_, simd);
      whole_.emplace_back(trial.vehicles, tuning_, simd);
    }
    for (std::size_t v = 0; v < trial.vehicles; ++v) {
      Rules rules{.tuning = tuning_, .params = trial.params[v % trial.params.size()]};
      for (Fleet& fleet : stepped_) fleet.set_params(v, rules.params);
      for (Fleet& fleet : whole_) fleet.set_params(v, rules.params);
      if (alter_model) alter_model(rules);
      lists_.emplace_back(rules);
      timers_.emplace_back(rules);
      clock_ = SaveClock(rules.tuning);
    }
  }

  void run() {
    for (now_ = 0; now_ < frames_.size(); ++now_) {
      const double time = frames_[now_].input.time;
      const float dt = now_ == 0 ? 0 : static_cast<float>(time - frames_[now_ - 1].input.time);
      const bool tick = clock_.due(time);
      for (std::size_t v = 0; v < frame_.size(); ++v) prepare(v, tick);
      if (tick) save();
      const std::vector<Fleet::Death> deaths = deaths_in_the_model(dt);
      for (Fleet& fleet : stepped_) compare(deaths_by_steps(fleet, dt), deaths, fleet);
      for (Fleet& fleet : whole_) compare(fleet.update(time, states_, world()), deaths, fleet);
      compare_single(time, deaths);
      if (tick) compare_lists(2);
      for (const Fleet::Death& death : deaths) compare_list(death.vehicle, 2);
    }
    compare_lists(SIZE_MAX);
  }

 private:
  const World& world() const { return frames_[now_].world; }

  void expect(bool equal, const Fleet* fleet, std::size_t vehicle, std::string_view what) const {
    if (equal) return;
    const bool whole = std::ranges::any_of(whole_, [&](const Fleet& f) { return &f == fleet; });
    throw Difference(fmt::format("{}{} differs from the model in {} at frame {}, vehicle {} of {}",
                                 fleet != nullptr ? fleet->instruction_set() : "Respawner",
                                 whole ? "'s update" : "", what, now_, vehicle, frame_.size()));
  }

  void prepare(std::size_t v, bool tick) {
    const FrameInput& input = frames_[(now_ + 7 * v) % frames_.size()].input;
    VehicleState& state = states_[v];
    state = input.vehicle;
    // The state is from another time, and must agree with the world of this one.
    if (state.underwater <= 0 && world().is_water(state.position)) state.underwater = 1;
    frame_.set(v, state);
    if (tick) frame_.survey(v, world(), tuning_);
    if (!input.clears) return;
    lists_[v].clear();
    for (Fleet& fleet : stepped_) fleet.clear(v);
    for (Fleet& fleet : whole_) fleet.clear(v);
    if (v == 0) single_.clear();
  }

  void save() {
    std::uint64_t added = 0;
    for (std::size_t v = 0; v < frame_.size(); ++v) {
      const std::uint64_t before = lists_[v].saves();
      lists_[v].tick(states_[v], world());
      added += lists_[v].saves() - before;
    }
    for (Fleet& fleet : stepped_)
      expect(fleet.save(frame_) == added, &fleet, 0, "the fleet's saves");
  }

  std::vector<Fleet::Death> deaths_in_the_model(float dt) {
    std::vector<Fleet::Death> deaths;
    for (std::size_t v = 0; v < lists_.size(); ++v) {
      const Causes causes = timers_[v].check(states_[v], dt).causes;
      if (causes == 0) continue;
      timers_[v].zero_timers();
      deaths.push_back({v, causes, lists_[v].respawn(states_[v], world())});
    }
    return deaths;
  }

  std::vector<Fleet::Death> deaths_by_steps(Fleet& fleet, float dt) const {
    std::vector<Fleet::Death> deaths;
    const std::span<const Causes> causes = fleet.check_deaths(frame_, dt);
    for (std::size_t v = 0; v < causes.size(); ++v) {
      if (causes[v] != 0) deaths.push_back({v, causes[v], fleet.respawn(v, states_[v], world())});
    }
    return deaths;
  }

  void compare(std::span<const Fleet::Death> found, std::span<const Fleet::Death> expected,
               const Fleet& fleet) const {
    const auto [a, b] = std::ranges::mismatch(found, expected, same);
    const std::size_t vehicle = std::min(a != found.end() ? a->vehicle : SIZE_MAX,
                                         b != expected.end() ? b->vehicle : SIZE_MAX);
    expect(a == found.end() && b == expected.end(), &fleet, vehicle, "a death");
  }

  void compare_single(double time, std::span<const Fleet::Death> deaths) {
    const auto found = single_.update(time, states_[0], world()).value_or(Respawner::Death{});
    const Fleet::Death expected =
        !deaths.empty() && deaths[0].vehicle == 0 ? deaths[0] : Fleet::Death{};
    expect(same({0, found.causes, found.respawn}, expected), nullptr, 0, "a death");
  }

  void compare_list(std::size_t v, std::size_t newest) const {
    const std::size_t count = lists_[v].entries().size();
    for (const std::vector<Fleet>* fleets : {&stepped_, &whole_}) {
      for (const Fleet& fleet : *fleets) {
        expect(fleet.entry_count(v) == count, &fleet, v, "the list's size");
        expect(same_bits(fleet.heading(v), lists_[v].heading()), &fleet, v, "the heading");
        for (std::size_t i = count - std::min(count, newest); i < count; ++i)
          expect(same_bits(fleet.entry(v, i), lists_[v].entries()[i]), &fleet, v, "an entry");
      }
    }
  }

  void compare_lists(std::size_t newest) const {
    for (std::size_t v = 0; v < lists_.size(); ++v) compare_list(v, newest);
  }

  std::span<const PlayedFrame> frames_;
  Tuning tuning_;
  GuardedStates guarded_;
  std::span<VehicleState> states_ = guarded_.all;
  Frame frame_;
  SaveClock clock_;
  Respawner single_;
  std::vector<Fleet> stepped_;
  std::vector<Fleet> whole_;
  std::vector<ListModel> lists_;
  std::vector<DeathModel> timers_;
  std::size_t now_ = 0;
};

}  // namespace

FleetTrial draw_trial(Dice& dice) {
  FleetTrial trial;
  trial.vehicles = 1 + dice.below(dice.one_in(4) ? 140 : 18);
  trial.tuning.capacity = 1 + dice.below(dice.one_in(2) ? 300 : 40);
  trial.tuning.epsilon = dice.pick({0.0f, 0.0f, kSafeEpsilon, 0.001f});
  if (trial.tuning.epsilon > 0) trial.tuning.travel_gate = 0;
  trial.rounding = dice.one_in(4) ? Rounding::kDown : Rounding::kNearest;
  trial.params = {{}, kRoadBike, {2, 0.875f, -1, 0.5f, 0.5f, true}};
  std::swap(trial.params[0], trial.params[dice.below(3)]);
  trial.scenario = draw_scenario(dice, {.frames = 500, .long_odds = 64, .extreme_odds = 32}, {});
  return trial;
}

std::optional<std::string> first_difference(FleetTrial trial,
                                            const std::function<void(Rules&)>& alter_model) {
  trial.tuning.clearance = 0;  // the model has one vehicle, so it keeps none
  const std::vector<PlayedFrame> frames = all_frames(trial.scenario);
  try {
    const RoundingScope rounding(trial.rounding);
    Lockstep(trial, frames, alter_model).run();
  } catch (const Difference& difference) {
    return fmt::format("# {}\n# rounding {} {}\n{}", difference.what(), kRoundings[trial.rounding],
                       changed_settings({.tuning = trial.tuning}), to_text(trial.scenario));
  }
  return std::nullopt;
}

std::optional<std::string> first_difference(const SearchTrial& trial) {
  const Tuning tuning{.capacity = trial.capacity, .travel_gate = 0, .spacing = 0};
  const float unit = tuning.search_radius / 20;
  for (const std::string_view simd : instruction_sets()) {
    Fleet fleet(1, tuning, simd);
    Frame frame(1);
    frame.flags()[0] |= Frame::kNearBlocked | Frame::kFarBlocked;
    std::deque<vec3> entries;
    Random random(trial.seed);
    // A small grid makes ties, and distances of exactly the radius.
    const auto on_grid = [&] { return vec3{random.below(9), 0, random.below(9)} * unit; };
    for (std::size_t save = 0; save < trial.saves; ++save) {
      // A rare outlier is the only farthest entry, or a stop deep in the list.
      const float outlier = random.one_in(700) ? 9 * unit : 0;
      entries.push_back(on_grid() + vec3(outlier, 0, 0));
      if (entries.size() > trial.capacity) entries.pop_front();
      frame.set(0, {.position = entries.back()});
      fleet.save(frame);
      if (save < trial.first_searched) continue;
      for (const float away : {0.0f, 9.0f, 11.0f, 12.0f, 14.0f, 20.0f, NAN}) {
        const vec3 death = on_grid() - vec3(away * unit, 0, 0);
        if (fleet.find_respawn(0, death) == find_respawn(entries, death, tuning)) continue;
        return fmt::format("{} differs from the model in a search: capacity {}, save {}, seed {}",
                           simd, trial.capacity, save, trial.seed);
      }
    }
  }
  return std::nullopt;
}

}  // namespace respawn::fuel
