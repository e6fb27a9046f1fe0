#include "harness/play/soak/journey.h"
#include "harness/play/soak/soak.h"
#include "props/refusal.h"

namespace respawn::fuel {
namespace {

std::vector<Road> placed(LineReader lines, const std::string& unit = "") {
  return place_roads({read_roads(lines)}, unit, {}).roads;
}

std::vector<Road> roads_in(const std::string& coordinates, const std::string& unit = "") {
  return placed(LineReader::from_text(
                    "{\"type\": \"LineString\",\n\"coordinates\": " + coordinates + "}", "roads"),
                unit);
}

RoadMap sample_map() { return RoadMap(placed(LineReader::open(CORPUS "/files/roads.geojson"))); }

TEST(Roads, AreRefusedWithTheCause) {
  EXPECT_TRUE(refuses([] { roads_in("[[0, 0], [1"); }, "line 2: broken JSON"));
  EXPECT_TRUE(refuses([] { roads_in("[]"); }, "no roads"));
  for (const std::string number : {"NaN", "-Infinity", "1e999", "1e39", "null", "\"5\""}) {
    EXPECT_TRUE(refuses([&] { roads_in("[[0, 0], [" + number + ", 5]]"); }, "finite")) << number;
  }
  EXPECT_TRUE(refuses([] { roads_in(std::string(100, '[')); }, "levels of nesting"));
}

TEST(Roads, HaveTheirTrueLengthAndLieInTheArea) {
  const std::string mercator = R"(, "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::3857"}})";
  for (const auto& [points, unit, metres] :
       std::initializer_list<std::tuple<std::string, std::string, double>>{
           {"[[20, 10], [20.02, 10], [20.02, 10.02], [20, 10.02], [20, 10]]", "", 8810},
           {"[[179.99, 60], [-179.99, 60]]", "", 1116},
           {"[[0, 8399738], [2000, 8399738]]" + mercator, "", 1002.5},
           {"[[500000, 4000000], [502000, 4000000]]", "", 2000},
           {"[[0, 0], [90, 0]]", "m", 90},
           {"[[0, 0], [1000, 0]]", "ft", 304.8}}) {
    const RoadMap map(roads_in(points, unit));
    EXPECT_NEAR(map.length(), metres, 1) << points;
    EXPECT_LT(flat_distance(map.junctions()[0].position, {}), 1600) << points;
  }
}

TEST(Roads, EndAtTheBorderOrAreRefusedIfMostlyBeyondIt) {
  const RoadMap map(roads_in("[[60000, 0], [66000, 0], [66000, 900], [60000, 900]]"));
  EXPECT_NEAR(map.length(), 2 * 5530, 0.01);
  for (const char* points : {"[[-1e6, 5], [3e6, 5]]", "[[1e6, 1e6], [2e6, 1e6], [2e6, 2e6]]"})
    EXPECT_TRUE(refuses([&] { roads_in(points); }, "area_extent"));
}

TEST(Roads, ThatAreBuiltInFitTheArea) {
  for (const Road& road : built_in_roads({.area_extent = 500})) {
    for (const glm::dvec3 point : road)
      EXPECT_LT(std::max(std::abs(point.x), std::abs(point.z)), 500);
  }
}

TEST(Roads, ThatEndWithinHalfAMetreOfAnotherJoinIt) {
  std::vector<Road> roads{{{0, NAN, 0}, {3000, NAN, 4000}}};
  for (int i = 1; i < 500; ++i) {
    const glm::dvec3 on_it(6.0 * i, NAN, 8.0 * i), across(0.8, 0, -0.6);
    roads.push_back({on_it + across * (i % 2 == 0 ? 0.49 : 0.51), on_it + across * 100.0});
  }
  EXPECT_EQ(RoadMap(roads).junctions()[0].neighbours.size(), 1U + 249U);
}

TEST(Roads, MeetUnlessOneIsOverThreeMetresHigher) {
  const Road base{{0, 10, 0}, {100, 10, 0}};
  for (const auto& [height, meets] :
       {std::pair{13.0, true}, {13.1, false}, {6.9, false}, {NAN, true}}) {
    for (const double x : {0, 50}) {
      const RoadMap map({base, {{x, height, 0}, {x, height, 90}}});
      EXPECT_EQ(map.junctions()[0].neighbours.size(), meets ? 2U : 1U) << height << " at " << x;
    }
  }
}

TEST(Roads, ThatAllShareAPointAreJoinedWithoutComparingEachPair) {
  constexpr std::size_t kRoads = 200'000;
  const RoadMap map(std::vector<Road>(kRoads, {{0, NAN, 0}, {100, NAN, 0}}));
  EXPECT_EQ(map.junctions().size(), 2U);
  EXPECT_EQ(map.length(), 100);
}

TEST(Roads, ThatMeetTwoJunctionsTakeTheSameOneInEitherOrder) {
  const Road west{{0, NAN, 0}, {-50, NAN, 0}}, east{{0.8, NAN, 0}, {50, NAN, 0}};
  const Road between{{0, NAN, 90}, {0.4, NAN, 0}, {0, NAN, -90}};
  EXPECT_EQ(RoadMap({west, east, between}).junctions()[0].neighbours.size(), 3U);
  EXPECT_EQ(RoadMap({east, west, between}).junctions()[2].neighbours.size(), 3U);
}

TEST(Journey, ReachesEveryJoinedRoadWithoutTeleporting) {
  const RoadMap map = sample_map();
  Journey journey(map, 1);
  journey.advance();
  vec3 low = journey.input().vehicle.position;
  vec3 high = low;
  for (int frame = 0; frame < 40'000; ++frame) {
    const vec3 before = journey.input().vehicle.position;
    journey.advance();
    const vec3 now = journey.input().vehicle.position;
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
