#include "harness/fuel/trace/trace.h"

#include "props/refusal.h"

namespace respawn::fuel {
namespace {

struct Read final : FrameSink {
  explicit Read(const std::string& text, const TraceOptions& options = {}) {
    LineReader lines = LineReader::from_text(text, "trace.csv");
    play_trace(lines, options, {}, *this);
  }

  std::optional<vec3> play(const Moment& moment, const World& /*world*/) override {
    times.push_back(moment.time);
    states.push_back(moment.vehicle);
    return std::nullopt;
  }

  std::vector<double> times;
  std::vector<VehicleState> states;
};

constexpr const char* kClean = "t,x,y,z,on_ground\n0,1000.5,2,3,1\n0.5,1001.5,2,3,0\n";

std::string utf16(const std::string& text, bool big_endian, bool mark) {
  std::string bytes = mark ? (big_endian ? "\xFE\xFF" : "\xFF\xFE") : "";
  for (const char letter : text)
    bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long files are split over lines
TEST(Trace, GivesTheCleanFilesResultHoweverItWasSaved) {
  const Read clean(kClean);
  ASSERT_EQ(clean.states.size(), 2U);
  for (const std::string& text : std::initializer_list<std::string>{
           utf16(kClean, false, true), utf16(kClean, true, true), utf16(kClean, false, false),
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
           "# t,x,y,z,on_ground\n0,1000.5,2,3,1\n0.5,1001.5,2,3,0\n",
           "time_ms,x,y,z,on_ground\n,cm,m,m,\n0,100050,2,3,1\n500,100150,2,3,0\n"}) {
    const Read other(text);
    EXPECT_EQ(other.times, clean.times) << text;
    EXPECT_TRUE(other.states == clean.states) << text;
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Lines, ComeWholeFromUtf16WhereverAReadEnds) {
  for (const std::size_t padding : {0U, 32'764U, 32'765U, 32'766U, 32'767U}) {
    const std::u16string text = u"#\u0416" + std::u16string(padding, u'.') + u"\U0001F697\r\nend";
    LineReader lines = LineReader::from_text(
        {reinterpret_cast<const char*>(text.data()), 2 * text.size()}, "file");
    EXPECT_EQ(lines.rest(1), "#\u0416" + std::string(padding, '.') + "\U0001F697\nend\n")
        << padding;
  }
  EXPECT_TRUE(
      refuses([] { const Read read(utf16(kClean, false, true) + "0"); }, "half a character"));
  EXPECT_TRUE(refuses([] { const Read read("PK\x03\x04"); }, "a spreadsheet"));
}

TEST(Text, IsPrintedWithNothingThatDrivesATerminal) {
  EXPECT_EQ(printable("\u00E9\x1B\u009B\xE9!\xFF\xED\xA0\x80\xC3"),
            "\u00E9\\x1b\\xc2\\x9b\\xe9!\\xff\\xed\\xa0\\x80\\xc3");
}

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

TEST(Trace, RefusesWithThePlaceAndTheCause) {
  for (const auto& [text, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "is empty"},
           {"t,x,y,z\n", "no rows"},
           {"t,x,y\n0,1,2\n", "line 1: no column z"},
           {"x,y,z\n0,1,2\n", "--speed"},
           {"1,9,3,0\n4,2,3,1\n2,7,3,2\n", "--columns t=4,x=1,y=2,z=3"},
           {"t,x,y,z\n0,1,2,3\n1,abc,2,3\n", "line 3: x is 'abc', which is not a number"},
           {"t,x,y,z\n0,1,2,3\n#N/A,1,2,3\n", "line 3: t is '#N/A'"},
           {"t,x,y,z\n0,1,2,3\n1,,2,3\n", "line 3: x has no value"},
           {"t,x,y,z\n0,1,2,3\n1,1,5,2,3\n", "line 3: the row has 5 fields"},
           {"t,x,y,z\n5,1,2,3\n4,1,2,3\n", "line 3: time runs backwards"},
           {"t,x,y,z\nnan,1,2,3\n", "t must be finite"},
           {"t,x,y,z,event\n0,1,2,3,rest\n", "did you mean 'reset'?"},
           {"t,x,x,y,z\n0,1,1,2,3\n", "could both be x"},
           {"t,x (furlongs),y,z\n0,1,2,3\n", "unknown unit 'furlongs'"},
           {"t;x;y;z\n0;1,234;2;3\n", "decimal mark or separate thousands"},
           {"t,x,y,z,vx,vy,vz\n0,0,0,0,0,0,9\n1,9,0,0,0,0,9\n2,18,0,0,0,0,9\n3,27,0,0,0,0,9\n",
            "--columns velocity=none"}}) {
    EXPECT_TRUE(refuses([text] { const Read read(text); }, words));
  }
}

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
