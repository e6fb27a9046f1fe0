// That a list is followed from outside, whichever entries it drops and however it repeats itself.
#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/scenario.h"
#include "props/properties/fuel/generators.h"
#include "props/replayed.h"

namespace respawn::fuel {
namespace {

/// The game's own saves and search. When full, it drops entries at random, but for the newest.
class Thinner final : public Subject {
 public:
  Thinner(std::size_t capacity, std::size_t spared, std::uint64_t seed)
      : Subject({}), capacity_(capacity), spared_(spared), random_(seed) {}

  void open() override { clear(); }
  void clear() override { list_.clear(); }

  void save(const VehicleState& vehicle, const World& world) override {
    if (!list_.empty() && sed(vehicle.position, list_.back()) > square(1000)) list_.clear();
    for (const SavePoint& point : survey_points({.vehicle = vehicle}, world, {})) {
      if (point.refused == nullptr && (list_.empty() || sed(point.at, list_.back()) >= 100))
        list_.push_back(point.at);
    }
    if (list_.size() <= capacity_) return;
    for (std::size_t drops = 1 + random_.below(40); drops > 0 && list_.size() > spared_; --drops) {
      list_.erase(list_.begin() +
                  static_cast<std::ptrdiff_t>(random_.below(list_.size() - spared_)));
    }
  }

  Respawn respawn(const VehicleState& vehicle, const World& /*world*/) override {
    deaths_.zero_timers();
    const std::optional<std::size_t> found = find_respawn(list_, vehicle.position, {});
    const vec3 position = found ? list_[*found] : vehicle.position;
    list_.resize(found.value_or(list_.size()));
    return {position};
  }

  std::size_t size() const override { return list_.size(); }
  void read(std::size_t first, std::span<vec3> entries) const override {
    for (vec3& entry : entries) entry = list_.at(first++);
  }

 private:
  std::size_t capacity_;
  std::size_t spared_;
  Random random_;
  std::deque<vec3> list_;
};

RC_GTEST_PROP(Mirror, FollowsAListThatDropsAnyOldEntries, ()) {
  Scenario scenario = *scenarios({});
  const char* start =
      *rc::gen::element("lap radius 40 at 15 for 200 s", "park for 90 s", "rock by 12 for 90 s");
  scenario.steps.insert(scenario.steps.begin(), parse_scenario(start).steps.front());
  Thinner list(*rc::gen::inRange<std::size_t>(64, 140), 64, *rc::gen::arbitrary<std::uint64_t>());
  RC_ASSERT(breaks(run(list, scenario, {{named("save-rules,clear-rules,search-rules")}})) == "");
}

// Someone who listens to the calls is spared none.
RC_GTEST_PROP(Standstill, IsCountedAsIfEachTickWereJudged, ()) {
  Scenario scenario = *scenarios({});
  scenario.regions.clear();
  const Step rest = parse_scenario("park for 30 s").steps.front();
  scenario.steps.insert(
      scenario.steps.begin() + *rc::gen::inRange<std::ptrdiff_t>(0, std::ssize(scenario.steps)),
      rest);
  scenario.steps.push_back(rest);
  const Rules rules = rules_named(*rc::gen::element("original", "epsilon", "fixed"));
  const auto counts = [&](std::function<void(const Call&)> listener) {
    const Outcome outcome = run(*make_subject(rules), scenario, {.on_call = std::move(listener)});
    std::string text = breaks(outcome);
    for (const Verdict& row : outcome.rows) text += fmt::format(" {}", row.checks);
    return text;
  };
  RC_ASSERT(counts({}) == counts([](const Call&) {}));
}

TEST(Mirror, SeesTheSixtyFourthNewestEntryGo) {
  Thinner list(100, 63, 1);
  EXPECT_EQ(
      run(list, parse_scenario("lap radius 900 at 15 for 900 s"), {{InvariantSet()}}).broken(),
      named("in-bounds"));
}

TEST(Mirror, SeesAFullListSaveItsLastTwoEntriesAgain) {
  // The rescue opens the gate at the place of the last save.
  const Scenario scenario = parse_scenario(
      "drive at 30 for 200 s\nreset 5970 0 500 airborne\npark 5970 0 0 for 2 s\nreset");
  const Outcome outcome = run(*make_subject({}), scenario);
  EXPECT_EQ(breaks(outcome), "");
  EXPECT_EQ(outcome.saves, 402U);
}

TEST(Survey, RefusesAPointForTheVoidOnlyIfTheVehicleIsThereToo) {
  const auto verdicts = [](float from, float to) {
    const Region nothing{Terrain::kVoid, {from, -1, -1}, {to, 1, 1}};
    std::string each;
    for (const SavePoint& point : survey_points({}, ScenarioWorld({&nothing, 1}, 0), {}))
      each += point.refused != nullptr ? "skip " : point.has_one_end_in_void ? "either " : "save ";
    return each;
  };
  EXPECT_EQ(verdicts(-1, 6), "skip skip either ");
  EXPECT_EQ(verdicts(4, 6), "save either save ");
}

TEST(Survey, DoubtsOnlyAPointThatRoundingCouldMoveAcrossAnEdge) {
  const auto is_doubted = [](vec3 forward) {
    const VehicleState vehicle{.position = {5000, 0, 0}, .forward = forward};
    Region wall{Terrain::kWall};
    wall.low.x = save_points(vehicle, {})[2].x;
    const ScenarioWorld world({&wall, 1}, 0);
    SavePoints points = survey_points({.vehicle = vehicle}, world, {});
    EXPECT_NE(points[2].refused, nullptr);
    allow_for_rounding_at_edges(points, vehicle, world, {});
    return points[2].refused == nullptr && points[2].on_an_edge;
  };
  EXPECT_TRUE(is_doubted({0.28f, 0, 0.96f}));
  EXPECT_FALSE(is_doubted({1, 0, 0}));
}

}  // namespace
}  // namespace respawn::fuel
