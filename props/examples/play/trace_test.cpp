#include "props/examples/play/trace_reading.h"
#include "props/refusal.h"

namespace respawn::fuel {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long files are split over lines
TEST(Trace, GivesTheCleanFilesResultHoweverItWasSaved) {
  const Read clean(kClean);
  ASSERT_EQ(clean.states.size(), 2U);
  for (const std::string& text : std::initializer_list<std::string>{
           utf16(kClean, false, true),
           utf16(kClean, true, true),
           utf16(kClean, false, false),
           "\xEF\xBB\xBFt,x,y,z,on_ground\r\n0,1000.5,2,3,1\r\n0.5,1001.5,2,3,0",
           "t,x,y,z,on_ground\r0,1000.5,2,3,1\r0.5,1001.5,2,3,0\r",
           "t;x;y;z;on_ground\n0;1000,5;2;3;TRUE\n0,5;1.001,5;2;3;false\n",
           "t\tx\ty\tz\ton_ground\n0\t1000,5\t2\t3\t1\n0,5\t1001,5\t2\t3\t0\n",
           "sep=;\nt;x;y;z;on_ground;\n\n0;1000.5;2;3;1;\n;;;;;\n0.5;1001.5;2;3;0;\n",
           "\"t\",\"x\",\"y\",\"z\",\"on_ground\",note\n\"0\",\"1000,5\",2,3,1,\"a "
           "\"\"b\"\",\nc\"\n\"0,5\",\"1001,5\",2,3,0,\n",
           "t,x,y,z,on_ground\n0,\"1,000.5\",2,3,1\n0.5,\"1,001.5\",2,3,0\n",
           " On Ground , pos_z,PositionY,x_m,Time (s)\n1,3,2,1000.5,0\n0,3,2,1001.5,0.5\n",
           "Lap 3\nRate,60,Hz\n# x is east\nt,x,y,z,on_ground\ns,m,m,m,-\n0,1000.5,2,3,1\n# "
           "later\n0.5,1001.5,2,3,0\n",
           "\"Lap 3\" on 19\" rims\nt,x,y,z,on_ground,note\n0,1000.5,2,3,1,19\" "
           "\"\n0.5,1001.5,2,3,0,\"a,\" b\n",
           "# caf\xE9, \"open\n\"t\"  x  y  z  on_ground\n0  1000.5 2 3 1\n 0.5 1001.5   2 3 "
           "0\n",
           lines_of(299, [](int i) { return fmt::format("# setting {0} is {0}, or 0", i); }) +
               kClean,
           lines_of(250, [](int i) { return fmt::format("Setting{0}: value", i); }) + kClean,
           "t,x,y,z,on_ground\nclock,gps,gps,gps,\nms,cm,m,m,0/1\n,7: a,7: a,7: "
           "a,\n0,100050,2,3,1\n500,100150,2,3,0\n",
           "t,x,y,z,on_ground\ns,m,m,m,1\n-1,-,--,N/A,1\n0,1000.5,2,3,-\n0.5,1001.5,2,3,0\n",
           "t x y z on_ground\n# lengths are in m\n0 1000.5 2 3 1\n0.5 1001.5 2 3 0\n",
           "# t,x,y,z,on_ground\n# s,cm,m,m,[-]\n0,100050,2,3,1\n0.5,100150,2,3,0\n",
           "# t,x,y,z,on_ground\n0,1000.5,2,3,1\n0.5,1001.5,2,3,0\n",
           "time_ms,x,y,z,on_ground\n,cm,m,m,\n0,100050,2,3,1\n500,100150,2,3,0\n"}) {
    const Read other(text);
    EXPECT_EQ(other.times, clean.times) << text;
    EXPECT_TRUE(other.states == clean.states) << text;
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Trace, ReadsNonFiniteValues) {
  const Read read(
      "t,x,y,z\n0,nan,inf,-inf\n1,-1.#IND,1.#INF,-1.#INF00\n2,-nan(ind),Infinity,-INF\n");
  ASSERT_EQ(read.states.size(), 3U);
  for (const VehicleState& state : read.states) {
    EXPECT_TRUE(std::isnan(state.position.x));
    EXPECT_EQ(state.position.y, INFINITY);
    EXPECT_EQ(state.position.z, -INFINITY);
  }
}

TEST(Trace, DerivesMotionAndKeepsTheHeadingAtRest) {
  const Read read("t,x,y,z\n0,0,0,0\n1,0,0,4\n1,0,0,4\n2,0,0,4\n");
  EXPECT_EQ(read.states[0].velocity, vec3(0, 0, 4));
  EXPECT_EQ(read.states[2].velocity, vec3(0, 0, 4)) << "a repeated timestamp says nothing new";
  EXPECT_EQ(read.states[3].velocity, vec3(0));
  EXPECT_EQ(read.states[3].forward, vec3(0, 0, 1));
  EXPECT_EQ(Read("t,x,y,z\n0,5,5,5\n1,5,5,5\n").states[1].forward, vec3(1, 0, 0));
}

TEST(Trace, TakesColumnsByNumberZUpAndASpeed) {
  EXPECT_EQ(Read("1,2,3,0\n1,2,3,1\n", {"x=1,y=2,z=3,t=4", true}).states[0].position,
            vec3(1, 3, -2));
  const Read path("# x_m,y_m\n0,0\n30,40\n", {.speed = 25});
  EXPECT_EQ(path.times[1], 2);
  EXPECT_EQ(path.states[1].position, vec3(30, 0, -40));
}

TEST(Trace, LeavesForzasVelocityAndTimestampAlone) {
  const Read read(
      "IsRaceOn,TimestampMS,VelocityX,VelocityY,VelocityZ,PositionX,PositionY,PositionZ,"
      "CurrentRaceTime\n"
      "True,500,0,0,8,0,0,0,30\nTrue,9000,0,0,8,8,0,0,31\n");
  EXPECT_EQ(read.times[1], 31);
  EXPECT_EQ(read.states[1].velocity, vec3(8, 0, 0));
}

TEST(Trace, CountsClockAndEpochTimesFromTheFirstRow) {
  for (const auto& [first, second] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1700000000300", "1700000001800"},
           {"1700000000300001", "1700000001800001"},
           {"1700000000300000001", "1700000001800000001"},
           {"638400000000000001", "638400000015000001"},
           {"2020-01-01 12:00:00", "2020-01-01 12:00:01.5"},
           {"2020-02-28T23:59:59.000Z", "2020-02-29T00:00:00.500Z"},
           {"2020-03-29T01:59:59+01:00", "2020-03-29T03:00:00.5+02:00"},
           {"2020/01/01 12:00:00 +0100", "2020/01/01 12:00:01.5 +0100"},
           {"31.12.2020 23:59:59,0", "01.01.2021 00:00:00,5"},
           {"01/02/2020 23:59:59", "02/02/2020 00:00:00.5"},
           {"1/2/2020 11:59:59 PM", "1/3/2020 12:00:00.5 AM"},
           {"5 Mar 2020 12:00:00", "5 Mar 2020 12:00:01.5"},
           {"23:59:59", "00:00:00.5"},
           {"0 days 00:00:00", "0 days 00:00:01.500000"},
           {"0:59.0", "1:00.5"}}) {
    EXPECT_EQ(Read(fmt::format("time;x;y;z\n{};0;0;0\n{};9;0;0\n", first, second)).times,
              (std::vector{0.0, 1.5}))
        << first;
  }
  const std::string seconds = "t,x,y,z\n1700000000,0,0,0\n1700000500,9,0,0\n";
  const std::string days = "t, x, y, z\n43831.5, 0, 0, 0\n43831.5000115741, 9, 0, 0\n";
  EXPECT_TRUE(refuses([&] { const Read read(days); }, "--time-unit d"));
  EXPECT_EQ(Read(days, {.time_unit = "d"}).times[1], 1);
  EXPECT_EQ(
      Read("t, x, y, z\n2020-01-01 12:00:00, 0, 0, 0\n2020-01-01 12:00:01, 9, 0, 0\n").times[1], 1);
  EXPECT_EQ(Read(seconds).times[1], 1700000500);
  EXPECT_EQ(Read(seconds, {.time_unit = "ms"}).times[1], 1700000.5);
  EXPECT_EQ(Read("t (hours),x,y,z\n0,0,0,0\n2,9,0,0\n").times[1], 7200);
  EXPECT_EQ(Read("t,x,y,z\n0,0,0,0\n2,9,0,0\n", {.time_unit = "min"}).times[1], 120);
  EXPECT_EQ(Read("t (s),x,y,z\n0,0,0,0\n2,9,0,0\n", {.time_unit = "ms"}).times[1], 2);
}

TEST(Trace, ConvertsUnitsAndAxesOfEveryVector) {
  const std::string text = "t,x,y,z (m),vx,vy,vz,ground_y\n0,100,200,3,400,500,600,0\n";
  const VehicleState down = Read(text, {.z_up = true, .z_down = true, .unit = "cm"}).states[0];
  EXPECT_EQ(down.position, vec3(1, -3, -2));
  EXPECT_EQ(down.velocity, vec3(4, -6, -5));
  EXPECT_EQ(Read(text, {"x=-x,y=-3"}).states[0].position, vec3(-100, -200, 3));
}

TEST(Trace, MeasuresDegreesAndMapCoordinatesFromTheFirstPoint) {
  const std::string rows = "\n0,0,0,0\n1,10,20,7\n9,10.0038,20.0019,8\n";
  for (const auto& [header, columns] : {std::pair{"t,Latitude,Longitude,Altitude (m)", ""},
                                        {"t,GPS Lat [deg],lng,ele", ""},
                                        {"t,lat,lon,h", "x=lon,z=lat,y=h"},
                                        {"t,a,b,c", "latitude=2,longitude=3,altitude=4"}}) {
    const Read read(header + rows, {columns});
    EXPECT_EQ(read.states.at(0).position, vec3(0, 7, 0)) << header;
    EXPECT_LT(glm::distance(read.states.at(1).position, vec3(208.3, 8, -420.3)), 0.1) << header;
    EXPECT_EQ(read.left_out, 1U);
  }
  EXPECT_EQ(
      Read("t,Easting,Northing\n0,500000,4000000.125\n1,500003,4000004.25\n").states[1].position,
      vec3(3, 0, -4.125));
}

TEST(Trace, TakesOneVehicleOfSeveral) {
  const auto rows = [](double lag) {
    return lines_of(20, [=](int i) {
      return fmt::format("{},{},{},0,{}", std::floor(i / 2.0) + i % 2 * lag, "ab"[i % 2], i / 2 * 9,
                         i % 2 * 80);
    });
  };
  const std::string alone =
      lines_of(700, [](int i) { return fmt::format("{},a,{},0,0", i - 700, 9 * (i - 700)); });
  for (const auto& [name, body] : {std::pair{"CarIndex", rows(0)},
                                   {"who", rows(0)},
                                   {"id", rows(0.5)},
                                   {"driver", alone + rows(0.5)}}) {
    const std::string text = fmt::format("t,{},x,y,z\n{}", name, body);
    EXPECT_TRUE(refuses([&] { const Read read(text); }, fmt::format("--select {}=", name)));
    const Read one(text, {.select = {fmt::format("{}=B", name)}});
    EXPECT_EQ(one.states.size(), 10U);
    EXPECT_EQ(one.states.back().position, vec3(81, 0, 80));
    EXPECT_TRUE(refuses([&] { const Read read(text, {.select = {"2=c"}}); }, "starts with 'a'"));
  }
  EXPECT_EQ(Read("t,id,x,y,z\n0,1,0,0,0\n0,2,0,0,0\n1,3,9,0,0\n").states.size(), 3U)
      << "it numbers the rows";
  EXPECT_EQ(
      Read("t,vehicle,x,y,z,event\n0,car,0,0,0,\n1,bike,9,0,0,\n2,car,900,0,0,hub\n").states.size(),
      3U);
}

TEST(Trace, TellsVehiclesApartOnlyWhereThePathBreaks) {
  EXPECT_EQ(Read("t,x,y,z,object\n0,0,0,0,\n1,9,0,0,tree\n2,18,0,0,\n").states.size(), 3U);
  const std::string in_turn = "t,name,x,y,z\n0,a,0,0,0\n1,a,9,0,0\n2,b,3000,0,0\n3,b,3009,0,0\n";
  EXPECT_TRUE(refuses([&] { const Read read(in_turn); }, "--select name=a"));
  EXPECT_EQ(Read(in_turn, {"vehicle=none"}).states.size(), 4U);
}

TEST(Trace, ConvertsOrRefusesTheUnitOfEveryColumn) {
  const auto with = [](const std::string& heading, const std::string& columns = "") {
    return Read(fmt::format("t,x,y,z,{}\n0,0,0,0,50\n", heading), {columns}).states[0];
  };
  for (const char* heading : {"damage (%)", "Damage %", "damage [percent]", "damage_pct"})
    EXPECT_EQ(with(heading).damage, 0.5f) << heading;
  EXPECT_EQ(with("Hull%", "damage=5").damage, 0.5f);
  EXPECT_EQ(with("damage (0-1)").damage, 50);
  EXPECT_EQ(with("underwater (cm)").underwater, 0.5f);
  for (const Field field : kFields.values()) {
    if (field <= Field::kZ || field > Field::kEvent) continue;
    EXPECT_TRUE(refuses([&] { with(fmt::format("{} (kg)", kFields[field])); }, "'kg'"));
  }
  EXPECT_EQ(with("Высота", "y=Высота").position.y, 50);
  for (const char* unit : {"deg", "%", "°", "град"})
    EXPECT_TRUE(refuses([&] { with(fmt::format("steepness ({})", unit)); }, unit));
  EXPECT_TRUE(refuses([&] { with("steepness_deg"); }, "'deg'"));
  EXPECT_TRUE(refuses([&] { with("slope_deg", "steepness=5"); }, "'deg'"));
}

TEST(Trace, WithARateCountsTheRowsThatHaveNoPosition) {
  EXPECT_EQ(Read("x,y,z\n0,0,0\n-,-,-\n8,0,0\n12,0,0\n", {.rate = 4}).times,
            (std::vector{0.0, 0.5, 0.75}));
}

TEST(Trace, MayRestartItsClockWhereTheListIsCleared) {
  for (const char* event : {"hub", "helipad", "mission"}) {
    const Read read(
        fmt::format("t,x,y,z,event\n8,0,0,0\n9,20,0,0\n0,900,0,0,{}\n2,900,0,8\n", event));
    EXPECT_EQ(read.steps, (std::vector<float>{0, 1, 0, 2}));
    EXPECT_EQ(read.states[2].velocity, vec3(0, 0, 4)) << "from the row after it";
  }
}

TEST(Trace, RefusesWithThePlaceAndTheCause) {
  for (const auto& [text, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "is empty"},
           {"t,x,y,z\n", "no rows"},
           {"t,x,y\n0,1,2\n", "line 1: no column z"},
           {"x,y,z\n0,1,2\n", "--speed"},
           {"x,y,z\n0,1,2\n", "--rate"},
           {"1,9,3,0\n4,2,3,1\n2,7,3,2\n", "--columns t=4,x=1,y=2,z=3"},
           {"t,x,y,z\n0,1,2,3\n1,abc,2,3\n", "line 3: x is 'abc', which is not a number"},
           {"t,x,y,z\n0,1,2,3\n#N/A,1,2,3\n", "line 3: t is '#N/A'"},
           {"t,x,y,z\n0,1,2,3\n1,,2,3\n", "line 3: x has no value"},
           {"t,x,y,z\n0,1,2,3\n1,1,5,2,3\n", "line 3: the row has 5 fields"},
           {"t,x,y,z\n5,1,2,3\n4,1,2,3\n", "line 3: time runs backwards"},
           {"t,x,y,z\n0,0,0,0\n2,0,0,0\n1,0,0,0\n",
            "line 4: time runs backwards, from 2 to 1; sort"},
           {"t,lap,x,y,z\n8,3,0,0,0\n9,3,0,0,0\n0,4,0,0,0\n", "--select lap=3"},
           {"time,timestamp,x,y,z\n8,8,0,0,0\n9,9,0,0,0\n0,10,0,0,0\n", "--columns t=timestamp"},
           {"t,x,y,z\n12:00,0,0,0\n", "line 2: the time '12:00' cannot be read"},
           {"t,x,y,z\n01/02/2020 12:00:00,0,0,0\n03/04/2020 12:00:00,0,0,0\n03/05/2020 "
            "12:00:00,0,0,0\n",
            "the day or the month first"},
           {"utc,x,y,z\n120058,0,0,0\n120059,0,0,0\n120100,0,0,0\n",
            "line 4: t goes from 120059 to 120100"},
           {"t,x,y,z\n12:00:00-0,0,0,0\n", "cannot be read"},
           {"t (m/s),x,y,z\n0,0,0,0\n", "is in 'm/s'"},
           {"t,lat,lon\n0,473977420,85455940\n", "line 2: longitude 85455940 and latitude"},
           {"t,ego.pos.z,ego.pos.y,ego.pos.x\n0,1,2,3\n", "It has 1 't', 2 'ego.pos.z'"},
           {"t,x,y,z,event\n8,0,0,0,\n9,0,0,0,\n0,0,0,0,reset\n", "line 4: time runs backwards"},
           {"step;a;b\n0;;\n1;2;3\n2;3;4\n", "It has 1 'step', 2 'a', 3 'b'"},
           {lines_of(300, [](int) { return "# title"; }) + kClean, "over the limit of 300 rows"},
           {"t,x,y,z\nnan,1,2,3\n", "t must be finite"},
           {"t,x,y,z,event\n0,1,2,3,rest\n", "did you mean 'reset'?"},
           {"t,x,x,y,z\n0,1,1,2,3\n", "could both be x"},
           {"t,x (furlongs),y,z\n0,1,2,3\n", "is in 'furlongs', which is no known unit"},
           {"t;x;y;z\n0;1,234;2;3\n", "decimal mark or separate thousands"},
           {"t;x;y;z\n0;980;2;3\n1;1.000;2;3\n", "line 3: the point in '1.000' may be"},
           {"t,x,y,z,vx,vy,vz\n0,0,0,0,0,0,9\n1,9,0,0,0,0,9\n2,18,0,0,0,0,9\n3,27,0,0,0,0,9\n",
            "--columns velocity=none"}}) {
    EXPECT_TRUE(refuses([text] { const Read read(text); }, words));
  }
}

}  // namespace
}  // namespace respawn::fuel
