#include <glm/vec4.hpp>

#include "props/examples/play/trace_reading.h"
#include "props/refusal.h"

namespace respawn::fuel {
namespace {

/// 700 rows of standing still, and then 100 steps.
std::string late_drive(double dt, glm::dvec3 step, glm::dvec3 start = {}) {
  return "t,x,y,z\n" + lines_of(800, [=](int i) {
           const glm::dvec3 at = start + step * std::max(0.0, i - 700.0);
           return fmt::format("{},{},{},{}", i * dt, at.x, at.y, at.z);
         });
}

TEST(Trace, IsRefusedIfNoVehicleMovesSoUntilAnOptionMendsOrConfirmsIt) {
  const auto expect = [](const std::string& text, const char* advice, const TraceOptions& mended,
                         const TraceOptions& confirmed = {.unit = "m"}) {
    EXPECT_TRUE(refuses([&] { const Read read(text); }, advice));
    EXPECT_NO_THROW(Read(text, mended)) << advice;
    EXPECT_NO_THROW(Read(text, confirmed)) << advice;
  };
  const TraceOptions seconds{.time_unit = "s"}, y_up{.z_up = false};
  expect(late_drive(1, {2000, 0, 500}), "--unit cm", {.unit = "cm"});
  expect(late_drive(1, {20000, 0, 5000}), "--unit mm", {.unit = "mm"});
  expect(late_drive(1, {0.02, 0, 0.005}), "--unit km", {.unit = "km"}, seconds);
  expect(late_drive(7, {0, 0, 0.1}), "--time-unit ms", {.time_unit = "ms"}, seconds);
  expect(late_drive(17, {250, 0, 0}), "--time-unit ms", {.unit = "mm", .time_unit = "ms"}, seconds);
  expect(replaced(late_drive(1, {0.02, 0, 0}), "x", "x (m)"), "--time-unit ms", {.time_unit = "ms"},
         seconds);
  expect("t,x,y,z,damage\n" + lines_of(9, [](int i) { return fmt::format("{0},{0}0,0,0,{0}", i); }),
         "'damage (%)'", {"damage=none"}, {"damage=5"});
  expect(late_drive(16, {0, 0, 0}), "--time-unit ms", {.time_unit = "ms"}, seconds);
  expect(late_drive(2, {0.04, 0, 0}), "--time-unit ms", {.time_unit = "ms"}, seconds);
  expect(late_drive(16000, {0.3, 0, 0}), "--time-unit us", {.time_unit = "us"}, seconds);
  expect(late_drive(16, {32, 0, 0}), "--time-unit ms", {.unit = "cm", .time_unit = "ms"}, seconds);
  expect(late_drive(1, {2e-4, 0, 0.3}, {11, 48, 500}), "longitude=NAME",
         {"longitude=x,latitude=y"});
  expect(late_drive(1, {2e-4, 0, 1e-4}, {20, 0, 10}), "longitude=NAME", {"longitude=x,latitude=z"});
  expect("t,lat,lon,x,y,z\n" +
             lines_of(9, [](int i) { return fmt::format("{0},48,11.000{0},{1},0,9.8", i, i % 2); }),
         "--columns longitude=3", {"longitude=3"});
  expect("t,lat,lon\n" + lines_of(9, [](int i) { return fmt::format("{0},0.84,0.20000{0}", i); }),
         "lat (rad)", {.unit = "m"});
  expect(late_drive(1, {14, 14, 2}), "--up z", {.z_up = true}, y_up);
  const auto hill = [](int ground_rise) {
    return "t,x,y,z,ground_y\n" + lines_of(20, [=](int i) {
             return fmt::format("{0},{0}0,{0}0,0,{1}", i, ground_rise * i);
           });
  };
  expect(hill(0), "--up z", {.z_up = true}, y_up);
  EXPECT_NO_THROW(Read(hill(10)));
  for (const char* columns : {"up_x,up_y,up_z", "normal_x,normal_y,normal_z"}) {
    const auto row = [](int i) { return fmt::format("{0},{0}0,0,0,0,0,1", i); };
    expect(fmt::format("t,x,y,z,{}\n{}", columns, lines_of(9, row)), "--up z", {.z_up = true},
           y_up);
  }
  const auto late_turn = [](int i) {
    return fmt::format("{0},{1},{2},{0}", i, 20 * std::min(i, 40), 20 * std::max(i - 40, 0));
  };
  expect("t,x,y,z\n" + lines_of(60, late_turn), "--up z", {.z_up = true}, y_up);
  const auto slow_start = [](int i) {
    return fmt::format("{},{},0,0", i, 10 * i + 2000 * std::max(i - 290, 0));
  };
  expect("t,x,y,z\n" + lines_of(300, slow_start), "--unit cm", {.unit = "cm"});
  const std::string long_oval = lines_of(400, [](int i) {
    return fmt::format("{},{},{},0", i, 2000 * std::cos(i / 50.0), 100 * std::sin(i / 50.0));
  });
  expect("t,x,y,z\n" + long_oval, "--up z", {.z_up = true}, y_up);
  expect(late_drive(1, {20, 0, 5}, {5e5, 0, 4e6}), "easting=NAME", {"easting=x,northing=z"});
  expect("t,x,y,z\n" + lines_of(900, [](int i) { return fmt::format("{},{},0,0", i, 100 * i); }),
         "--set area_extent", {.area_is_set = true});
  for (const char* columns : {"vx,vy,vz", "velocity_x,velocity_y,velocity_z"}) {
    for (const char* velocity : {"72,0,0", "0,0,20"}) {
      const auto row = [&](int i) { return fmt::format("{},{},0,0,{}", i, 20 * i, velocity); };
      expect(fmt::format("t,x,y,z,{}\n{}", columns, lines_of(9, row)), "velocity=none",
             {"velocity=none"}, {"velocity_x=5"});
    }
  }
  for (const double lag : {0.0, 0.01}) {
    const std::string two_cars = lines_of(20, [=](int i) {
      return fmt::format("{},{},0,{}", (i - i % 2) / 20.0 + i % 2 * lag, i - i % 2, i % 2 * 80);
    });
    expect("t,x,y,z\n" + two_cars, "--select", {.columns = "vehicle=none", .unit = "m"},
           {.columns = "vehicle=none", .unit = "m"});
  }
}

TEST(Trace, ThatIsSoundIsNotRefused) {
  const auto sound = [](const char* what, int rows, const std::function<glm::dvec4(double)>& row) {
    const std::string text = "t,x,y,z\n" + lines_of(rows, [&](int i) {
                               const glm::dvec4 at = row(i);
                               return fmt::format("{},{},{},{}", at[0], at[1], at[2], at[3]);
                             });
    EXPECT_NO_THROW(Read{text}) << what;
  };
  using Sample = glm::dvec4;
  sound("respawns", 3600, [](double i) { return Sample(i / 60, std::fmod(i, 300) / 3, 0, 5); });
  sound("respawns, once a second", 99,
        [](double i) { return Sample(i, std::fmod(i, 4) * 60, 0, 5); });
  sound("jumps only", 99, [](double i) { return Sample(i, std::floor(i / 9) * 900 + i, 0, 0); });
  sound("falls into a pit", 3600, [](double i) {
    const double seconds = std::fmod(i, 400) / 60, falling = std::max(0.0, seconds - 4);
    return Sample(i / 60, 20 * seconds, -4.9 * falling * falling, 0);
  });
  sound("falls through the world", 300, [](double i) {
    const double falling = std::max(0.0, i - 240);
    return Sample(i, 20 * i, -4.9 * falling * falling, 0);
  });
  sound("rocking", 900, [](double i) { return Sample(i / 60, std::sin(i / 10) / 100, 0, 0); });
  sound("creeping", 9000, [](double i) { return Sample(i / 60, i / 1200, 0, 0); });
  sound("parked for minutes", 12, [](double i) { return Sample(60 * i, 5, 0, 0); });
  sound("a straight climb", 99, [](double i) { return Sample(i, 20 * i, 2.5 * i, 0); });
  sound("a row each 10 s", 99, [](double i) { return Sample(10 * i, 200 * i, 0, 50 * i); });
  sound("trembling", 99, [](double i) { return Sample(i, 10 + std::fmod(i, 2) / 1000, 5, 20); });
  sound("settling", 99, [](double i) { return Sample(i / 60, 10, 0.05 / (i + 1), 20); });
  sound("over the border", 900, [](double i) { return Sample(i / 60, 65500 + i / 2, 0, 0); });
  sound("a coarse clock", 99, [](double i) { return Sample(std::floor(i / 5), 6 * i, 0, 0); });
  sound("a slow sensor", 900,
        [](double i) { return Sample(i / 100, 3 * std::floor(i / 10), 0, 0); });
}

}  // namespace
}  // namespace respawn::fuel
