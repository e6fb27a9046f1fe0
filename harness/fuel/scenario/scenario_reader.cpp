#include <numbers>
#include <set>

#include "harness/fuel/scenario/scenario.h"
#include "harness/fuel/scenario/words.h"
#include "harness/io/text.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxNesting = 16;
constexpr std::size_t kMaxRegions = 5000;
constexpr std::size_t kMaxSteps = 1'000'000;

std::vector<std::string_view> first_words() {
  std::vector<std::string_view> words(kActions.names.begin(), kActions.names.end());
  words.insert(words.end(), kTerrains.names.begin(), kTerrains.names.end());
  words.insert(words.end(), {"scenario", "rate", "end"});
  return words;
}

std::string_view amount_word(Action action) { return action == Action::kLap ? "radius" : "by"; }

/// The words that may follow an action and its position.
std::vector<std::string_view> words_after(Action action) {
  if (action == Action::kTeleport) return {"facing"};
  std::vector<std::string_view> words;
  if (is_hold(action)) words.emplace_back("for");
  if (has_speed(action)) words.emplace_back("at");
  if (has_amount(action)) words.push_back(amount_word(action));
  words.emplace_back("facing");
  const Step any;
  for_each_override(any, [&](std::string_view word, const auto&) { words.push_back(word); });
  return words;
}

double time_unit(Words& words) {
  return words.unit(Quantity::kTime, {"s", "sec", "second", "seconds", "min", "minute", "minutes",
                                      "h", "hour", "hours"});
}

class StepReader {
 public:
  StepReader(Action action, Words& words) : words_(words), known_(words_after(action)) {
    step_.action = action;
  }

  Step read() {
    const Action action = step_.action;
    if (action == Action::kRoll) {
      words_.accept("over");
      step_.amount = 90;
    }
    if (words_.at_number() || action == Action::kTeleport) {
      step_.position = words_.vector("the position");
    }
    while (!words_.done()) read_part(words_.take());

    require(is_hold(action), "for", "for 10 s");
    require(action == Action::kDrive || action == Action::kLap, "at", "at 20 m/s");
    require(has_amount(action) && action != Action::kRoll, amount_word(action),
            action == Action::kTremble ? "by 1 mm"
            : action == Action::kLap   ? "radius 40"
                                       : "by 40");
    if (action == Action::kLap && step_.amount == 0)
      throw words_.error("a lap's radius cannot be 0");
    if (is_hold(action)) settle_duration();
    return std::move(step_);
  }

 private:
  enum class Measure : std::uint8_t { kSeconds, kMetres, kLaps };

  void require(bool needed, std::string_view word, std::string_view example) const {
    if (!needed || seen_.contains(word)) return;
    throw words_.error(
        fmt::format("'{}' needs '{}', as in '{}'", kActions[step_.action], word, example));
  }

  void read_part(std::string_view word) {
    if (std::ranges::find(known_, word) == known_.end()) {
      throw words_.error(fmt::format("'{}' does not take {}; {}", kActions[step_.action],
                                     in_quotes(word), suggestion(word, known_)));
    }
    const std::string what = "'" + std::string(word) + "'";
    if (!seen_.insert(word).second) throw words_.error(what + " is given twice");
    if (word == "for") read_duration();
    if (word == "at") step_.speed = read_speed(what);
    if (word == amount_word(step_.action)) read_amount(what);
    if (word == "facing") read(word, step_.facing);
    for_each_override(step_, [&](std::string_view name, auto& part) {
      if (name == word) read(word, part);
    });
  }

  static void read(std::string_view /*word*/, bool& flag) { flag = true; }
  void read(std::string_view word, std::optional<float>& number) {
    number = word == "slide" ? read_speed(in_quotes(word)) : words_.number<float>(in_quotes(word));
    const bool of_ground = word == "slope" || word == "bank";
    if (of_ground || word == "pitch") words_.unit(Quantity::kAngle, {"deg", "degrees", "°"});
    if (of_ground && !(std::abs(*number) < 90))
      throw words_.error(in_quotes(word) + " needs degrees above -90 and below 90");
  }
  void read(std::string_view word, std::optional<vec3>& vector) {
    vector = words_.vector(in_quotes(word));
    if (word != "velocity" && vector == vec3(0))
      throw words_.error(in_quotes(word) + " cannot be 0 0 0");
  }

  float read_speed(const std::string& what) {
    const auto speed = words_.number<float>(what);
    return static_cast<float>(speed * words_.unit(Quantity::kSpeed, {"m/s", "km/h"}));
  }

  void read_amount(const std::string& what) {
    const auto amount = words_.number<float>(what);
    double factor = 1;
    if (has_length(step_.action)) {
      factor = words_.unit(Quantity::kLength, {"m", "cm", "mm", "km"});
    } else if (!words_.accept("deg/s")) {
      factor = words_.unit(Quantity::kAngle, {"deg", "degrees"});
    }
    step_.amount = static_cast<float>(amount * factor);
  }

  void read_duration() {
    step_.seconds = words_.number<double>("'for'");
    if (words_.accept("laps") || words_.accept("lap")) {
      measure_ = Measure::kLaps;
    } else if (words_.peek() == "m" || words_.peek() == "km") {
      measure_ = Measure::kMetres;
      step_.seconds *= words_.unit(Quantity::kLength, {"m", "km"});
    } else {
      step_.seconds *= time_unit(words_);
    }
  }

  void settle_duration() {
    if (measure_ == Measure::kLaps) {
      if (step_.action != Action::kLap) throw words_.error("only 'lap' can last a number of laps");
      step_.seconds *= 2 * std::numbers::pi * std::abs(step_.amount);
    }
    if (measure_ != Measure::kSeconds) {
      if (step_.speed == 0) throw words_.error("a distance needs a speed; minutes are 'min'");
      step_.seconds /= std::abs(step_.speed);
    }
    if (!(step_.seconds > 0) || !std::isfinite(step_.seconds)) {
      throw words_.error("the duration must be finite and above 0");
    }
  }

  Words& words_;
  Step step_;
  std::vector<std::string_view> known_;
  Measure measure_ = Measure::kSeconds;
  std::set<std::string_view> seen_;
};

Region read_region(Terrain terrain, Words& words) {
  Region region{.terrain = terrain};
  const bool has_depth = terrain == Terrain::kWater || terrain == Terrain::kPit;
  if (has_depth && words.accept("depth")) {
    region.depth = words.number<float>("'depth'");
    words.accept("m");
  } else if (terrain == Terrain::kPit) {
    throw words.error("'pit' needs a depth first, as in 'pit depth 60 x 8 to 20'");
  }
  std::set<std::string_view> seen;
  while (!words.done()) {
    const std::string_view word = words.take();
    const bool is_time = word == "from" || word == "until";
    if ((!is_time && word != "x" && word != "y" && word != "z") || !seen.insert(word).second) {
      throw words.error(fmt::format(
          "expected one range an axis, as in 'x 8 to 20', or one 'from' or 'until', not {}",
          in_quotes(word)));
    }
    if (is_time) {
      double& time = word == "from" ? region.from : region.until;
      time = words.number<double>(in_quotes(word));
      time *= time_unit(words);
      if (!(time >= 0)) throw words.error(in_quotes(word) + " needs a time of 0 s or later");
      if (words.peek() == "to")
        throw words.error("times go 'from 3 s until 9 s', and places 'x 8 to 20'");
      continue;
    }
    const int axis = word.front() - 'x';
    region.low[axis] = words.number<float>("a range");
    if (!words.accept("to")) throw words.error("a range needs 'to', as in 'x 8 to inf'");
    region.high[axis] = words.number<float>("'to'");
    if (!(region.low[axis] <= region.high[axis])) {
      throw words.error("a range must go from its lower end to its higher");
    }
  }
  if (region.from >= region.until) throw words.error("'until' must be later than 'from'");
  return region;
}

class ScenarioReader {
 public:
  explicit ScenarioReader(LineReader& lines) : lines_(lines) {}

  Scenario read() {
    scenario_.steps = read_block(0, 0);
    if (scenario_.steps.empty()) throw InputError(lines_.name(), "the scenario has no steps");
    check_length();
    return std::move(scenario_);
  }

 private:
  /// Up to the 'end' of the 'repeat' on line `opened`, or at depth 0 to the end of the file.
  std::vector<Step> read_block(std::size_t depth, std::size_t opened) {
    std::vector<Step> steps;
    while (const std::optional<std::string_view> line = lines_.next()) {
      Words words(*line, lines_);
      if (words.done()) continue;
      const std::string_view first = words.take();
      if (const std::optional<Action> action = kActions.find(first)) {
        steps.push_back(read_step(*action, words, depth));
      } else if (first != "end") {
        read_setting(first, words);
      } else if (depth == 0) {
        throw words.error("this 'end' has no 'repeat'");
      }
      words.expect_done();
      if (first == "end") return steps;
    }
    if (depth > 0) throw InputError(lines_.name(), opened, "this 'repeat' has no 'end'");
    return steps;
  }

  void read_setting(std::string_view first, Words& words) {
    if (const std::optional<Terrain> terrain = kTerrains.find(first)) {
      if (scenario_.regions.size() == kMaxRegions)
        throw words.error(over_limit(kMaxRegions, "regions"));
      scenario_.regions.push_back(read_region(*terrain, words));
    } else if (first == "rate") {
      if (steps_read_ > 0) throw words.error("'rate' must come before the first step");
      scenario_.rate = {words.whole_number("'rate'", 1, Rate::kMaxFrames)};
      if (!words.accept("per")) return;
      scenario_.rate.seconds = words.whole_number("'per'", 1, Rate::kMaxSeconds);
      words.accept("s");
    } else if (first != "scenario") {
      throw words.error(unknown("step", first, first_words()));
    } else if (const auto version = words.number<double>("'scenario'");
               version != kScenarioVersion) {
      throw words.error(fmt::format("this respawnlab reads scenario format {}, not {}",
                                    kScenarioVersion, version));
    }
  }

  Step read_step(Action action, Words& words, std::size_t depth) {
    if (++steps_read_ > kMaxSteps) throw words.error(over_limit(kMaxSteps, "steps"));
    Step step = has_pose(action) ? StepReader(action, words).read() : Step{action};
    step.line = lines_.line_number();
    if (action != Action::kRepeat) return step;
    if (depth == kMaxNesting) throw words.error(over_limit(kMaxNesting, "nested repeats"));
    step.times = words.whole_number("'repeat'", 1, kMaxRepeats);
    words.accept("times");
    step.unwatched = words.accept("unwatched");
    words.expect_done();
    step.body = read_block(depth + 1, step.line);
    return step;
  }

  void check_length() const {
    if (work_of(scenario_.steps, scenario_.rate) <= kMaxScenarioFrames) return;
    double work = 0;
    for (const Step& step : scenario_.steps) {
      work += work_of({step}, scenario_.rate);
      if (work <= kMaxScenarioFrames) continue;
      throw InputError(lines_.name(), step.line,
                       fmt::format("here the scenario passes the limit of {} frames",
                                   with_commas(static_cast<std::uint64_t>(kMaxScenarioFrames))));
    }
  }

  LineReader& lines_;
  Scenario scenario_;
  std::size_t steps_read_ = 0;
};

}  // namespace

Scenario read_scenario(LineReader& lines) { return ScenarioReader(lines).read(); }

Scenario parse_scenario(std::string_view text) {
  LineReader lines = LineReader::from_text(text, "scenario");
  return read_scenario(lines);
}

// A table may have a title such as "Lap 3", so separators in the lines below count against.
bool looks_like_scenario(LineReader& lines) {
  const std::vector<std::string_view> known = first_words();
  int balance = 0;
  std::size_t counted = 0;
  for (std::size_t ahead = 0; counted < 100 && ahead < 10'000; ++ahead) {
    const std::optional<std::string_view> line = lines.peek(ahead);
    if (!line) break;
    const std::vector<std::string> words = words_of(*line);
    if (words.empty()) continue;
    ++counted;
    if (std::ranges::find(known, words.front()) != known.end()) {
      ++balance;
    } else if (parse_number<double>(words.front()) ||
               line->find_first_of(",;\t|") != std::string_view::npos) {
      --balance;
    }
  }
  return balance > 0 ||
         (balance == 0 && counted > 0 && !lower_case(lines.name()).ends_with(".csv"));
}

}  // namespace respawn::fuel
