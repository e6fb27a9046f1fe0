#include "harness/play/trace/trace.h"
#include "props/refusal.h"

namespace respawn::fuel {
namespace {

VehicleParams vehicle(const char* name) {
  LineReader table = LineReader::open(CORPUS "/files/vehicles.csv");
  return read_vehicle(table, name);
}

TEST(VehicleTable, KeepsANameWithStrayQuotesWhole) {
  for (const auto& [cell, name] :
       {std::pair{R"("Mad" Max)", "Mad Max"}, {R"(a "b" c)", R"(a "b" c)"}, {"\t\"a", "\"a"}}) {
    LineReader table = LineReader::from_text(
        fmt::format("599,627,628,629,630,631,0\n7,0,2,2,2,0,{0}\n7,-0,2,2,2,0,{0}\n", cell),
        "table");
    EXPECT_EQ(read_vehicle(table, name).max_sideways_speed, 7) << cell;
  }
}

TEST(VehicleTable, GivesOneVehiclesParameters) {
  EXPECT_EQ(vehicle("BIKE").max_sideways_speed, 32);
  EXPECT_EQ(vehicle("bike").landing_air_time, 1.5f);
  EXPECT_FALSE(vehicle("car").drives_on_water);
  EXPECT_TRUE(vehicle("hovercraft").drives_on_water);
  EXPECT_TRUE(refuses([] { vehicle("bik"); }, "no vehicle 'bik'; did you mean 'bike'?"));
  EXPECT_TRUE(refuses([] { vehicle("max"); }, "no vehicle 'max'"));
}

}  // namespace
}  // namespace respawn::fuel
