// The speed of the harness itself: simulation, the readers, and Warfare.
#include <fmt/format.h>

#include "bench/registry.h"
#include "harness/fuel/oracle/run.h"
#include "harness/fuel/scenario/scenario.h"
#include "harness/io/output.h"
#include "harness/play/soak/journey.h"
#include "harness/play/trace/trace.h"
#include "harness/warfare/decision.h"

namespace respawn::bench {

using namespace fuel;

namespace {

benchmark::Counter rate(double amount) {
  return {amount, benchmark::Counter::kIsIterationInvariantRate};
}

Body simulate(const Rules& rules) {
  const Scenario scenario = parse_scenario("repeat 10\nlap radius 400 at 30 for 359 s\nreset\nend");
  ModelSubject model(rules);
  Answers answers;
  answers.check(run(*make_subject(rules), scenario).saves == run(model, scenario).saves);
  answers.require();
  return [=](benchmark::State& state) {
    for (auto _ : state) run(*make_subject(rules), scenario);
    state.counters["game_seconds"] = rate(3600);
  };
}

constexpr std::size_t kTraceRows = 100'000;

std::string recorded_drive() {
  const RoadMap map(built_in_roads());
  Journey journey(map, 1);
  std::string text =
      "t,x,y,z,forward_x,forward_y,forward_z,velocity_x,velocity_y,velocity_z,on_ground\n";
  for (std::size_t row = 0; row < kTraceRows; ++row) {
    journey.advance();
    const VehicleState& vehicle = journey.input().vehicle;
    text += fmt::format("{}", journey.input().time);
    for (const vec3 v : {vehicle.position, vehicle.forward, vehicle.velocity})
      text += fmt::format(",{},{},{}", v.x, v.y, v.z);
    text += vehicle.on_ground ? ",1\n" : ",0\n";
  }
  return text;
}

struct FrameCounter final : FrameSink {
  std::uint64_t frames = 0;

  std::optional<vec3> play(const FrameInput& /*input*/, const World& /*world*/) override {
    ++frames;
    return std::nullopt;
  }
};

/// The reader alone, or with core and every invariant, as in `respawnlab replay`.
Body stream_trace(bool judged) {
  const auto file = std::make_shared<Spool>();
  const std::string text = recorded_drive();
  file->write(text);
  file->flush();
  const auto replay = [=, size = text.size()] {
    LineReader lines = LineReader::open(file->path());
    const auto core = make_subject({});
    Run running(*core, {});
    FrameCounter counter;
    play_trace(lines, {}, {}, judged ? static_cast<FrameSink&>(running) : counter);
    return std::pair(running.finish().frames + counter.frames, size);
  };
  const auto [frames, size] = replay();
  Answers answers;
  answers.check(frames == kTraceRows);
  answers.require();
  return [replay, bytes = static_cast<std::int64_t>(size)](benchmark::State& state) {
    for (auto _ : state) replay();
    state.SetBytesProcessed(state.iterations() * bytes);
  };
}

Body spawn_list(std::size_t objects) {
  using namespace warfare;
  Random random(objects);
  warfare::World world{.params = {.camps_mode = 2, .camps_range = 4000},
                       .side = warfare::Side::kResistance,
                       .threeway = true,
                       .start = 1};
  world.objects = {{"hq", Type::kHq, {}, true, world.side},
                   {"start", Type::kStart, {}, true, world.side}};
  constexpr std::array kMix{Type::kTown, Type::kCamp,      Type::kCamp, Type::kUnit,
                            Type::kUnit, Type::kAmbulance, Type::kLight};
  std::size_t factories = 0;
  for (std::size_t i = 0; world.objects.size() < objects; ++i) {
    const Object& added = world.objects.emplace_back(
        Object{std::to_string(i),
               kMix[i % kMix.size()],
               {random.between(-3000, 3000), random.between(-3000, 3000)},
               true,
               i % 3 == 0 ? warfare::Side::kWest : world.side,
               2 + i - i % kMix.size()});
    factories += added.type == Type::kLight && added.side == world.side ? 1 : 0;
  }
  Answers answers;
  answers.check(player_spawns(world, kFixed).spawns.size() > factories);
  answers.require();
  return [world](benchmark::State& state) {
    for (auto _ : state) {
      SpawnList list = player_spawns(world, kFixed);
      benchmark::DoNotOptimize(list);
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(world.objects.size()));
  };
}

/// Parallel and 0.6 m apart, so that a search by either axis alone finds thousands of ends.
Body join_roads(std::size_t count) {
  std::vector<Road> roads;
  for (std::size_t i = 0; i < count; ++i) {
    const glm::dvec3 start = glm::dvec3(0.43, NAN, -0.43) * static_cast<double>(i);
    roads.push_back({start, start + 3000.0});
  }
  Answers answers;
  answers.check(RoadMap(roads).junctions().size() == 2 * count);
  answers.require();
  return [roads](benchmark::State& state) {
    for (auto _ : state) benchmark::DoNotOptimize(RoadMap(roads).length());
  };
}

/// At 20,000 objects it is at every limit. Each player is offered every object.
Body decide_timeline(std::size_t objects) {
  using namespace warfare;
  Situation situation{Kind::kTimeline,
                      {.objects = {{"hq", Type::kHq}, {"start", Type::kStart}}, .start = 1}};
  while (situation.world.objects.size() < objects)
    situation.world.objects.push_back(
        {std::to_string(situation.world.objects.size()), Type::kLight});
  const std::size_t players = objects / 100;
  for (std::size_t i = 0; i < 5 * players; ++i) {
    if (i < players) situation.timeline.players.push_back({std::to_string(i)});
    situation.timeline.events.push_back({static_cast<double>(i),
                                         i < players ? PlayerAction::kJoin : PlayerAction::kDie,
                                         i % players});
  }
  Answers answers;
  const TimelineDecision decided = run_timeline(situation.world, situation.timeline, kFixed);
  answers.check(decided.players.size() == players);
  for (const PlayerState& player : decided.players)
    answers.check(player.spawns.size() == objects - 1);  // all but the start
  answers.require();
  return [situation](benchmark::State& state) {
    std::size_t bytes = 0;
    for (auto _ : state)
      write_json(decide(situation, kFixed), [&](std::string_view text) { bytes += text.size(); });
    state.SetBytesProcessed(static_cast<std::int64_t>(bytes));
  };
}

}  // namespace

void add_tools() {
  for (const std::string name : {"original", "fixed"}) {
    add("simulate", name, "hour", [=] { return simulate(rules_named(name)); });
  }
  add("trace", "read", std::to_string(kTraceRows), [] { return stream_trace(false); });
  add("trace", "replay", std::to_string(kTraceRows), [] { return stream_trace(true); });
  for (const std::size_t objects : {100U, 1000U, 10000U}) {
    add("spawns", "warfare", std::to_string(objects), [=] { return spawn_list(objects); });
  }
  for (const std::size_t size : {2000U, 20000U}) {
    add("roads", "join", std::to_string(size), [=] { return join_roads(size); });
    add("timeline", "warfare", std::to_string(size), [=] { return decide_timeline(size); });
  }
}

}  // namespace respawn::bench
