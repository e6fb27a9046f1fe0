#include "harness/fuel/search/mutator.h"

#include <tuple>
#include <utility>

#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

using Steps = std::vector<Step>;

constexpr std::size_t kMaxLines = 14;
constexpr std::size_t kMaxBoxes = 3;
constexpr double kFramesALine = 2;       // what writing and reading it cost
constexpr double kLongestOrdinary = 30;  // times the average
constexpr double kLongRunLength = 70'000;

Steps::iterator at(Steps& steps, std::size_t index) {
  return steps.begin() + static_cast<std::ptrdiff_t>(index);
}

bool is_ordinary(float value) { return std::abs(value) < 1e6f; }
bool is_ordinary(vec3 v) { return is_ordinary(v.x) && is_ordinary(v.y) && is_ordinary(v.z); }

/// One extreme value ends most invariants' claims for the rest of its list, so none is inherited.
void remove_extreme_values(Scenario& scenario) {
  for_each_step(scenario.steps, [](Step& step) {
    if (step.position && !is_ordinary(*step.position)) step.position = vec3(0);
    if (step.facing && !is_ordinary(*step.facing)) step.facing.reset();
    for_each_override(step, []<class Part>(std::string_view, Part& part) {
      if constexpr (!std::is_same_v<Part, bool>) {
        if (part && !is_ordinary(*part)) part.reset();
      }
    });
    if (!is_ordinary(step.speed)) step.speed = 0;
    if (!is_ordinary(step.amount)) step.amount = 1;
  });
  std::erase_if(scenario.regions, [](const Region& region) { return !is_ordinary(region.depth); });
}

vec3 start_of(const Scenario& scenario) {
  return scenario.steps.front().position.value_or(vec3(0));
}

Scenario drawn(Random& random, const Rules& rules, std::vector<Action> actions = {}) {
  const auto bytes = random.bytes(24 + random.below(32));
  Dice dice(bytes);
  const ScenarioRescaler rescale(rules);
  return rescale(draw_scenario(dice, {1000, UINT16_MAX, 0, std::move(actions)}, rescale.plain()));
}

/// Of either sign, and each order of magnitude as often as the next.
double any_size(Random& random, double least, double most) {
  const double size = random.log_uniform(least, most);
  return random.one_in(2) ? size : -size;
}

}  // namespace

std::optional<Scenario> scenario_written_in(std::string_view input) {
  if (!input.starts_with(kVersionLine)) return std::nullopt;
  try {
    return parse_scenario(input);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Scenario decode(std::string_view input, const ScenarioMix& mix, const Rules& rules) {
  if (std::optional<Scenario> written = scenario_written_in(input)) return std::move(*written);
  Dice dice({reinterpret_cast<const std::uint8_t*>(input.data()), input.size()});
  return draw_scenario(dice, mix, rules);
}

Scenario Mutator::mutate(Scenario scenario, const Scenario* other, double weight) {
  remove_extreme_values(scenario);
  if (other != nullptr) {
    splice(scenario, *other);
  } else {
    edit(scenario);
    while (one_in(3)) edit(scenario);
  }
  while (steps_in(scenario.steps) > kMaxLines) {
    const auto step = at(scenario.steps, random_.below(scenario.steps.size()));
    const Steps body = step->body;  // a repeat gives way to its steps
    scenario.steps.insert(scenario.steps.erase(step), body.begin(), body.end());
  }
  while (scenario.regions.size() > kMaxBoxes) scenario.regions.erase(scenario.regions.begin());
  shorten(scenario, budget_.frames / weight * (is_over_budget() ? 0.25 : kLongestOrdinary));
  remove_extreme_values(scenario);
  if (budget_.extreme_odds > 0 && one_in(budget_.extreme_odds)) add_extreme_value(scenario);
  count_against_budget(scenario, weight);
  spare_long_frames_ += budget_.long_frames;
  return spare_long_frames_ > 0 && growing_ ? lengthened(std::move(scenario)) : scenario;
}

Scenario Mutator::extend(Scenario scenario) {
  if (one_in(2)) remove_obstacles(scenario);
  if (one_in(4)) return mutate(std::move(scenario));
  std::ranges::move(continuation(), std::back_inserter(scenario.steps));
  if (one_in(8)) add_box(scenario);
  count_against_budget(scenario);
  return scenario;
}

/// All that reach a rare place may descend from one scenario, whose wall or height forbids saving.
void Mutator::remove_obstacles(Scenario& scenario) {
  if (!one_in(3)) scenario.regions.clear();
  const bool overrides = !one_in(3), heights = !one_in(3);
  for_each_step(scenario.steps, [&](Step& step) {
    if (overrides) clear_overrides(step);
    if (heights && step.position) step.position->y = 0;
  });
}

void Mutator::add_box(Scenario& scenario) {
  add_region_on_path(scenario, rules_.tuning,
                     static_cast<std::uint32_t>(random_.below(UINT32_MAX)));
}

void Mutator::count_against_budget(const Scenario& scenario, double weight) {
  const auto lines = static_cast<double>(steps_in(scenario.steps));
  spare_frames_ = std::min(spare_frames_, kLongestOrdinary * budget_.frames) + budget_.frames -
                  weight * work_of(scenario.steps, scenario.rate) - kFramesALine * lines;
}

void Mutator::observe(const Scenario& scenario, const Outcome& outcome) {
  if (outcome.frames >= 8 && outcome.list_size >= outcome.frames &&
      outcome.clears + outcome.respawns == 0 && steps_in(scenario.steps) <= kMaxLines)
    growing_ = scenario;
}

/// Mostly what last grew the list, over and over. Else the steps at hand, for their counts.
Scenario Mutator::lengthened(Scenario scenario) {
  if (!one_in(4)) scenario = *std::exchange(growing_, std::nullopt);
  // A respawn may search the whole list, which must not grow from pass to pass as well.
  bool respawns = false;
  for_each_step(scenario.steps, [&](const Step& step) {
    respawns = respawns || step.action == Action::kReset || step.action == Action::kDestroy ||
               step.too_close || step.damage;
  });
  if (respawns) scenario.steps.push_back({Action::kHub});
  state_first_pose(scenario);
  const double once = work_of(scenario.steps, scenario.rate);
  repeat(scenario.steps, static_cast<std::uint32_t>(std::ceil(kLongRunLength / once)));
  spare_long_frames_ = std::min(spare_long_frames_, kLongRunLength) - kLongRunLength;
  return scenario;
}

Scenario Mutator::fresh() {
  if (one_in(2)) return drawn(random_, rules_);
  const auto bytes = random_.bytes(40 + random_.below(60));
  Dice dice(bytes);
  const ScenarioRescaler rescale(rules_);
  return rescale(draw_from_swarm(dice, rescale.plain(), rules_.tuning.capacity));
}

/// A few short steps that go on from wherever the vehicle is.
Steps Mutator::continuation() {
  using enum Action;
  Steps steps =
      drawn(random_, rules_,
            {kPark, kPark, kPark, kReset, kReset, kDrive, kDrive, kLap, kRock, kSpin, kHub})
          .steps;
  steps.resize(std::min(steps.size(), 1 + random_.below(3)));
  for_each_step(steps, [&](Step& step) {
    step.position.reset();
    if (!one_in(4)) clear_overrides(step);
    step.seconds = std::min(step.seconds, 12.0 * rules_.tuning.save_interval);
    step.times = std::min(step.times, 3U);
    if (step.action == kDrive && one_in(3))
      step.speed = static_cast<float>(
          any_size(random_, 50, 3 * std::max(50.0f, rules_.tuning.clear_distance)));
  });
  return steps;
}

Step& Mutator::any_step(Scenario& scenario) {
  Step* step = &scenario.steps[random_.below(scenario.steps.size())];
  while (!step->body.empty()) step = &step->body[random_.below(step->body.size())];
  return *step;
}

void Mutator::edit(Scenario& scenario) {
  Steps& steps = scenario.steps;
  const std::size_t index = random_.below(steps.size());
  const std::size_t count = 1 + random_.below(std::min<std::size_t>(steps.size() - index, 3));
  Steps some(at(steps, index), at(steps, index + count));
  switch (random_.below(constants_.empty() ? 17 : 20)) {
    case 0:
      scenario = fresh();
      break;
    case 1:
    case 2:
      splice(scenario, drawn(random_, rules_));
      break;
    case 3:
    case 4:
      some = continuation();
      steps.insert(one_in(2) ? steps.end() : at(steps, index + 1), some.begin(), some.end());
      break;
    case 5:
    case 6:
      if (count < steps.size()) steps.erase(at(steps, index), at(steps, index + count));
      break;
    case 7:
      repeat(some, static_cast<std::uint32_t>(std::abs(any_size(random_, 2, 40))));
      steps.insert(steps.erase(at(steps, index), at(steps, index + count)), some.front());
      break;
    case 8:
      std::swap(steps[index], steps[random_.below(steps.size())]);
      break;
    case 9:
      move_whole(scenario);
      break;
    case 10:
      if (one_in(2)) scenario.regions.clear();
      shorten(scenario, kLongestOrdinary * budget_.frames);
      if (!one_in(3)) add_box(scenario);
      break;
    case 11:
    case 12:
      copy_drawn_part(any_step(scenario));
      break;
    case 13:
    case 14:
    case 15:
      nudge(any_step(scenario), scenario.rate);
      break;
    case 16:
      change_timing(scenario, index);
      break;
    default:
      use_constant(scenario);
  }
}

/// A game's frame rate, or a stall before that step, or both.
void Mutator::change_timing(Scenario& scenario, std::size_t step) {
  if (!one_in(4)) scenario.rate = {std::array{20U, 30U, 60U}.at(random_.below(3))};
  if (one_in(4)) return;
  const Step stall{.action = Action::kHitch, .seconds = std::ceil(random_.log_uniform(0.5, 8))};
  scenario.steps.insert(at(scenario.steps, step), stall);
}

/// Some of the other's steps go between this one's, or take the place of its last.
void Mutator::splice(Scenario& scenario, Scenario other) {
  remove_extreme_values(other);
  if (!one_in(8)) translate(other, start_of(scenario) - start_of(other));
  if (one_in(4))
    scenario.regions.insert(scenario.regions.end(), other.regions.begin(), other.regions.end());
  if (one_in(8)) scenario.rate = other.rate;
  const std::size_t first = random_.below(other.steps.size());
  const std::size_t count = 1 + random_.below(other.steps.size() - first);
  const std::size_t place = random_.below(scenario.steps.size() + 1);
  if (one_in(2)) scenario.steps.resize(place);
  scenario.steps.insert(at(scenario.steps, place), at(other.steps, first),
                        at(other.steps, first + count));
}

/// The generator knows the values on and beside each threshold.
void Mutator::copy_drawn_part(Step& step) {
  if (!has_frames(step.action)) return;
  Scenario other = drawn(random_, rules_);
  Step donor = any_step(other);
  if (!has_frames(donor.action)) return;
  if (one_in(3)) {
    step.facing = donor.facing;
  } else if (one_in(4)) {
    step.position.reset();
  } else {
    if (one_in(2) && is_hold(step.action) && is_hold(donor.action)) {
      std::tie(donor.action, donor.speed, donor.amount, donor.seconds) =
          std::tie(step.action, step.speed, step.amount, step.seconds);
    }
    std::tie(donor.position, donor.facing) = std::tie(step.position, step.facing);
    step = donor;
  }
}

void Mutator::nudge(Step& step, Rate rate) {
  if (is_hold(step.action) && one_in(3)) {
    const double frames = frames_of(step, rate);
    step.seconds = std::max(1.0, std::round(frames + any_size(random_, 1, 4 * frames))) / rate;
    if (step.action == Action::kJump) step.seconds = std::min(step.seconds, 8.0);
    return;
  }
  std::vector<float*> numbers;
  if (has_speed(step.action)) numbers.push_back(&step.speed);
  if (has_amount(step.action)) numbers.push_back(&step.amount);
  if (step.steepness) numbers.push_back(&*step.steepness);
  for (std::optional<vec3>* part : {&step.position, &step.facing, &step.up, &step.velocity}) {
    if (*part) numbers.push_back(&(**part)[static_cast<int>(random_.below(3))]);
  }
  if (numbers.empty()) return;
  float& number = *numbers[random_.below(numbers.size())];
  const auto change = static_cast<float>(any_size(random_, 1e-3, 100));
  const float moved = one_in(8) ? std::nextafter(number, number + change) : number + change;
  if (std::isnormal(moved)) number = moved;  // a radius or a direction cannot be 0
}

void Mutator::use_constant(Scenario& scenario) {
  state_first_pose(scenario);
  double value = constants_[random_.below(constants_.size())];
  if (one_in(4)) value = one_in(2) ? -value : std::sqrt(std::abs(value));
  const double count = std::clamp(std::round(value) - 1 + static_cast<double>(random_.below(4)),
                                  1.0, kLongestOrdinary * budget_.frames);
  const auto axis = static_cast<int>(random_.below(3));
  Step& step = any_step(scenario);
  vec3 offset(0);
  switch (random_.below(6)) {
    case 0:
      if (is_hold(step.action) && step.action != Action::kJump)
        step.seconds = count / scenario.rate;
      break;
    case 1:
      repeat(scenario.steps, static_cast<std::uint32_t>(count));
      break;
    case 2:
      scenario.steps.insert(scenario.steps.begin(),
                            filling_lap(start_of(scenario), count, rules_.tuning));
      break;
    case 3:
      if (has_speed(step.action)) step.speed = static_cast<float>(value);
      break;
    default:
      // By way of 0, so that the coordinate is exact.
      offset[axis] = -start_of(scenario)[axis];
      translate(scenario, offset);
      offset[axis] = static_cast<float>(value);
      translate(scenario, offset);
  }
}

void Mutator::move_whole(Scenario& scenario) {
  state_first_pose(scenario);
  if (one_in(2)) return turn(scenario, start_of(scenario), any_size(random_, 1e-3, 4));
  const double reach = rules_.tuning.area_extent;
  const glm::dvec3 anywhere{random_.between(-reach, reach), 0, random_.between(-reach, reach)};
  const glm::dvec3 nearby{any_size(random_, 0.01, 300), 0, any_size(random_, 0.01, 300)};
  translate(scenario, one_in(2) ? vec3(anywhere) - start_of(scenario) : vec3(nearby));
}

void Mutator::add_extreme_value(Scenario& scenario) {
  Step& step = any_step(scenario);
  if (!has_frames(step.action)) return;
  const float value = kExtremeValues[random_.below(kExtremeValues.size())];
  if (one_in(8)) {
    std::optional<float>& part = one_in(2) ? step.steepness : step.damage;
    part = value;
  } else if (one_in(8) && !scenario.regions.empty() &&
             scenario.regions[0].terrain != Terrain::kWall &&
             scenario.regions[0].terrain != Terrain::kVoid) {
    scenario.regions[0].depth = value;
  } else {
    const std::array parts{&step.position, &step.position, &step.facing, &step.facing,
                           &step.up,       &step.velocity, &step.normal};
    std::optional<vec3>& part = *parts[random_.below(parts.size())];
    part = part.value_or(vec3(0, 1, 0));
    (*part)[static_cast<int>(random_.below(3))] = value;
  }
}

}  // namespace respawn::fuel
