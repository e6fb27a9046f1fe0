#include "harness/fuel/search/loops.h"

#include <numbers>

#include "harness/fuel/oracle/tolerance.h"
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/directed.h"
#include "harness/isolate/tools.h"

namespace respawn::fuel {
namespace {

using Moves = std::vector<Scenario>;

constexpr std::size_t kFewSaves = 8;
// Places in the alphabet. Its last moves empty the list, or leave little claimed of it.
constexpr std::size_t kPark = 0, kDrive = 1, kClearingMoves = 5, kRestartAndNonFiniteMoves = 3;

/// A lap in that many ticks, each a `chord` from the one before. A prime number of them shows an
/// index that is off.
std::string closed_lap(vec3 centre, int ticks, float chord, std::size_t seconds) {
  const double radius = chord / 2 / std::sin(std::numbers::pi / ticks);
  return fmt::format("lap {} facing 1 0 0 radius {} at {} for {} s\n",
                     to_text(centre + kNorth * static_cast<float>(radius)), radius,
                     2 * std::numbers::pi * radius / ticks, seconds);
}

/// Where a list is filled first: out of reach of a search at the origin, and too near for a clear.
vec3 filling_place(const Tuning& tuning) { return kNorth * (3 * tuning.search_radius); }

Moves alphabet(const Tuning& tuning) {
  const float stride = stride_of(tuning);
  const vec3 filled = filling_place(tuning), aside = kWest * (4 * stride);
  const auto event = [](std::string_view name, vec3 at, std::string_view more = "") {
    return fmt::format("{} {} facing 1 0 0 {}\n", name, to_text(at), more);
  };
  Scripts moves{event("park", kOrigin, "for 5 s"),
                closed_lap(kOrigin, 7, 1.1f * stride, 7),
                closed_lap(kOrigin, 11, 3 * stride, 11),
                event("tremble", kOrigin, fmt::format("by {} for 5 s", kTremble)),
                tick_facing(aside, kUp),
                event("reset", kOrigin),
                event("reset", kOrigin, "airborne"),
                event("reset", filled, "airborne"),
                event("reset", kEast * (1.1f * tuning.area_extent), "airborne")};
  for (const char* refused : {"airborne", "steepness 0", "up 0 -1 0", "velocity 0 -1e4 0"})
    moves.push_back(event("park", aside, fmt::format("for 1 s {}", refused)));
  // Each comes over the first entries once they are saved.
  const float edge = 4 * stride + farthest_ahead(tuning);
  for (const std::string& terrain :
       words_in(fmt::format("wall,void,water,pit depth {}", 2 * tuning.max_height + stride), ',')) {
    const std::string hazard = fmt::format("{} x {} to {} z {} to {}\n", terrain, -edge, edge,
                                           filled.z - edge, filled.z + edge);
    moves.push_back(hazard + tick_facing(filled + kEast * (edge + 0.1f * stride), kWest));
    if (terrain.starts_with("pit")) continue;
    moves.push_back(hazard + event("reset", filled));
    if (terrain != "water") moves.push_back(hazard + tick_facing(filled, kEast));
  }
  moves.insert(moves.end(),
               {tick_facing(kSouth * far_away(tuning, 9), kEast) + tick_facing(kOrigin, kEast),
                event("hub", kOrigin, "airborne"), "restart\n",
                event("park", aside, "for 1 s velocity inf 0 0"), tick_facing({NAN, 0, 0}, kEast)});
  Moves parsed;
  std::ranges::transform(moves, std::back_inserter(parsed), parse_scenario);
  return parsed;
}

bool has_event(const Scenario& move) {
  return !is_hold(move.steps[0].action) && has_frames(move.steps[0].action);
}

class LoopMaker {
 public:
  LoopMaker(const Rules& rules, Random& random)
      : rescale_(rules),
        random_(random),
        site_(0.5f * tuning_.area_extent, 0.9f * (kHighest - std::max(0.0f, rules.tuning.min_y)),
              -0.4f * tuning_.area_extent) {}

  const Moves& moves() const { return moves_; }

  /// All in reach of the origin, and the oldest entry the farthest.
  Scenario many_saves(std::size_t saves) const {
    return parse_scenario(tick_facing(kEast * (0.8f * tuning_.search_radius), kEast) +
                          closed_lap(kOrigin, 7, 1.1f * stride_of(tuning_), saves));
  }

  /// At a higher `rate` each event fills a second, so that it comes in a burst between two ticks.
  void add(Loop::Kind kind, const Moves& moves, std::size_t saves, std::uint32_t rate = 1) {
    Scenario whole{{rate}};
    if (saves > 0) {
      whole.steps =
          parse_scenario(closed_lap(filling_place(tuning_), 13, 1.1f * stride_of(tuning_), saves))
              .steps;
    }
    whole.steps.push_back({.action = Action::kRepeat});
    for (Scenario move : moves) {
      if (rate > 1 && has_event(move)) repeat(move.steps, rate);
      std::ranges::move(move.steps, std::back_inserter(whole.steps.back().body));
      for (Region& region : move.regions) region.from = static_cast<double>(saves);
      std::ranges::move(move.regions, std::back_inserter(whole.regions));
    }
    whole.steps.push_back({.action = Action::kRepeat, .body = ending(rate > 1 ? 3 : SIZE_MAX)});
    if (kind > Loop::kDriving) translate(whole, site_);
    whole = rescale_(std::move(whole));
    Loop loop{kind, whole, whole.steps.end()[-2].body, whole.steps.back().body};
    loop.start.steps.resize(whole.steps.size() - 2);
    loops.push_back(std::move(loop));
  }

  std::vector<Loop> loops;

 private:
  /// The moves in some order, but those that clear come last.
  std::vector<Step> ending(std::size_t most) {
    Moves order = moves_;
    for (std::size_t i = order.size() - kClearingMoves; i > 1; --i)
      std::swap(order[i - 1], order[random_.below(i)]);
    std::vector<Step> steps;
    for (const Scenario& move : std::span(order).first(std::min(most, order.size())))
      steps.insert(steps.end(), move.steps.begin(), move.steps.end());
    return steps;
  }

  ScenarioRescaler rescale_;
  Random& random_;
  const Tuning& tuning_ = rescale_.plain().tuning;
  Moves moves_ = alphabet(tuning_);
  vec3 site_;  // far and high, so that a sum of coordinates drifts
};

}  // namespace

Scenario Loop::played(std::uint64_t unwatched, std::uint64_t watched) const {
  Scenario scenario = start;
  for (const auto& [passes, is_unwatched] : {std::pair{unwatched, true}, {watched, false}}) {
    if (passes == 0) continue;
    scenario.steps.push_back({.action = Action::kRepeat,
                              .times = static_cast<std::uint32_t>(passes),
                              .unwatched = is_unwatched,
                              .body = body});
  }
  return scenario;
}

Scenario Loop::with_hazards_ending(std::uint64_t passes) const {
  Scenario scenario = followed_by(played(0, passes), {});  // which ends its regions
  scenario.steps.insert(scenario.steps.end(), body.begin(), body.end());
  return scenario;
}

Scenario Loop::with_ending(std::uint64_t passes, std::uint64_t unwatched_first) const {
  Scenario scenario = played(unwatched_first, passes);
  scenario.steps.insert(scenario.steps.end(), ending.begin(), ending.end());
  return scenario;
}

std::optional<Loop> loop_of(Scenario scenario) {
  constexpr double kMaxFrames = 1500;
  if (work_of(scenario.steps, scenario.rate) > kMaxFrames) return std::nullopt;
  const double last_frame = (frames_in(scenario.steps, scenario.rate) - 1) / scenario.rate;
  std::erase_if(scenario.regions,
                [&](const Region& each) { return !each.is_there_at(last_frame); });
  for (Region& region : scenario.regions) region.until = kInfinity;
  state_first_pose(scenario);
  return Loop{Loop::kFound, {scenario.rate, scenario.regions}, scenario.steps};
}

std::vector<Loop> make_loops(const Rules& rules, std::size_t capacity, Random& random,
                             std::size_t samples) {
  LoopMaker maker(rules, random);
  const Moves& moves = maker.moves();
  maker.add(Loop::kParked, {moves[kPark]}, 0);
  maker.add(Loop::kDriving, {moves[kDrive]}, 0);
  maker.add(Loop::kEveryMove, {moves.begin(), moves.end() - kRestartAndNonFiniteMoves}, kFewSaves);
  for (const Scenario& move : moves) maker.add(Loop::kOneMove, {move}, kFewSaves);
  for (auto first = moves.begin(); first != moves.end(); ++first) {
    maker.add(Loop::kOther, {*first}, capacity + 1);
    for (auto second = first + 1; second != moves.end(); ++second)
      maker.add(Loop::kOther, {*first, *second}, kFewSaves);
    if (has_event(*first) || first >= moves.end() - kClearingMoves) {
      // The shorter gets more passes.
      for (const std::size_t saves : {std::min<std::size_t>(capacity * 3 / 4, 1100), capacity + 1})
        maker.add(Loop::kOther, {maker.many_saves(saves), *first}, 0);
    }
    if (!has_event(*first)) continue;
    maker.add(Loop::kOther, {*first, moves[kDrive]}, kFewSaves, 60);
    maker.add(Loop::kOther, {*first}, kFewSaves, 1000);
  }
  while (samples-- > 0) {
    Moves some(3 + random.below(3));
    for (Scenario& move : some) {
      move = moves[random.one_in(4) ? kDrive : random.below(moves.size() - 2)];
      if (random.one_in(3)) repeat(move.steps, static_cast<std::uint32_t>(2 + random.below(5)));
    }
    const bool is_full = random.one_in(1 + capacity / 2000) && random.one_in(2);
    maker.add(Loop::kOther, some, is_full ? capacity + 1 : kFewSaves);
  }
  return std::move(maker.loops);
}

}  // namespace respawn::fuel
