#include "harness/fuel/soak/journey.h"
#include "harness/fuel/soak/soak.h"
#include "props/refusal.h"

namespace respawn::fuel {
namespace {

RoadFile roads_in(const std::string& coordinates) {
  LineReader lines = LineReader::from_text(R"({"type": "LineString",)"
                                           "\n"
                                           R"("coordinates": )" +
                                               coordinates + "}",
                                           "roads");
  return read_roads(lines, {});
}

RoadMap sample_map() {
  LineReader lines = LineReader::open(CORPUS "/files/roads.geojson");
  return RoadMap(read_roads(lines, {}).roads);
}

TEST(Roads, AreRefusedWithTheCause) {
  EXPECT_TRUE(refuses([] { roads_in("[[0, 0], [1"); }, "line 2: broken JSON"));
  EXPECT_TRUE(refuses([] { roads_in("[]"); }, "no roads"));
  for (const std::string number : {"NaN", "-Infinity", "1e999", "1e39", "null", "\"5\""}) {
    EXPECT_TRUE(refuses([&] { roads_in("[[0, 0], [" + number + ", 5]]"); }, "finite")) << number;
  }
  EXPECT_TRUE(refuses([] { roads_in(std::string(100, '[')); }, "levels of nesting"));
}

TEST(Roads, InDegreesGetAWarning) {
  EXPECT_EQ(roads_in("[[13.4, 52.5], [14.4, 52.6]]").warnings.size(), 1U);
  EXPECT_TRUE(roads_in("[[0, 0], [900, 0]]").warnings.empty());
}

TEST(Journey, ReachesEveryJoinedRoadWithoutTeleporting) {
  const RoadMap map = sample_map();
  Journey journey(map, 1);
  journey.advance();
  vec3 low = journey.moment().vehicle.position;
  vec3 high = low;
  for (int frame = 0; frame < 40'000; ++frame) {
    const vec3 before = journey.moment().vehicle.position;
    journey.advance();
    const vec3 now = journey.moment().vehicle.position;
    ASSERT_LE(flat_distance(before, now), 60.1 / Journey::kFramesASecond);
    low = glm::min(low, now);
    high = glm::max(high, now);
  }
  EXPECT_LT(low.z, -1780) << "the road that ends on another's middle";
  EXPECT_GT(high.z, 2480) << "the road that shares a point";
}

TEST(Soak, DoesNotDependOnTheNumberOfThreads) {
  const RoadMap map(built_in_roads());
  const SoakReport one = soak({}, map, {.vehicles = 19, .hours = 0.2, .threads = 1});
  const SoakReport five = soak({}, map, {.vehicles = 19, .hours = 0.2, .threads = 5});
  EXPECT_EQ(dump(one.json()), dump(five.json()));
  EXPECT_GT(one.results.back().tally.respawns.count(), 10U);
}

TEST(Curve, KeepsASinglePeakInALongRun) {
  Curve history;
  for (int second = 0; second < 500'000; ++second) history.add(second, second == 123'457 ? 999 : 5);
  const std::vector<Curve::Point> curve = history.points();
  EXPECT_LT(curve.size(), 1300U);
  EXPECT_EQ(std::ranges::count(curve, std::array{123'457.0, 999.0}), 1);
}

}  // namespace
}  // namespace respawn::fuel
