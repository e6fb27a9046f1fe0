// That "proved for ever" is honest, whatever counter a fix has and wherever it keeps it.
#include "harness/fuel/search/ageing.h"
#include "harness/io/output.h"
#include "props/properties/combinators.h"

namespace respawn::fuel {
namespace {

/// A list that never saves, with a counter of WIDTH bits at PLACE. Each call of MOVER adds 1.
constexpr std::string_view kSource = R"(
#include <respawnlab/candidate.h>
#include <stdlib.h>
#include <sys/mman.h>
typedef struct { char before[PADDING]; volatile unsigned long long bits : WIDTH; } counter;
typedef struct { counter member; counter* block; } list;
counter global, *at_load, *aligned, *mapped;
static __thread counter per_thread;
static counter* hidden(void) { static counter in_function; return &in_function; }
__attribute__((constructor)) static void load(void) {
  at_load = calloc(1, sizeof(counter));
  aligned = aligned_alloc(64, 8192);
  aligned->bits = 0;
  if (MAPS) mapped = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
enum { kSave, kClear, kRespawn, kCreate };
static void count(list* own, int call) { if (call == MOVER) ++(PLACE)->bits; }
static void* create(void) {
  list* own = calloc(1, sizeof(list));
  own->block = calloc(1, sizeof(counter));
  count(own, kCreate);
  return own;
}
static void destroy(void* own) { free(((list*)own)->block); free(own); }
static void save(void* own, const respawnlab_vehicle* v, const respawnlab_world* w) { count(own, kSave); }
static void clear(void* own) { count(own, kClear); }
static respawnlab_vec3 respawn(void* own, const respawnlab_vehicle* v, const respawnlab_world* w) {
  count(own, kRespawn);
  return v->position;
}
static unsigned size(const void* own) { return 0; }
static respawnlab_vec3 at(const void* own, unsigned index) { abort(); }
const respawnlab_candidate* respawnlab_get_candidate(void) {
  static const respawnlab_candidate all = {1, create, destroy, save, clear, respawn, size, at};
  return &all;
}
)";

struct Place {
  std::string_view code;
  bool ends_with_the_list = false;
  bool is_compared = true;
};

constexpr auto kPlaces = std::to_array<Place>({{"&global"},
                                               {"hidden()"},
                                               {"at_load"},
                                               {"aligned"},
                                               {"&own->member", true},
                                               {"own->block", true},
                                               {"&per_thread", false, false},
                                               {"mapped", false, false}});
constexpr std::size_t kCreate = 3;

InspectedBuild compiled(const std::string& flags) {
  static const ScratchFolder scratch;
  write_whole(scratch / "fix.c", kSource);
  const FuelSystem system{
      .name = "fix.c",
      .compiler = std::make_shared<Compiler>(candidate_code({scratch / "fix.c"}, flags))};
  return InspectedBuild(system.built_as({Compilation::kOptimised}));
}

/// In one pass, by the order of the source's enum.
std::array<std::uint64_t, 4> calls_in(const Loop& loop) {
  const auto calls_of = [&](std::uint64_t passes) {
    std::array<std::uint64_t, 4> calls{};
    CoreSubject subject{Rules()};
    const auto count = [&](const Call& call) { ++calls.at(call.kind); };
    const std::uint64_t all = run(subject, loop.played(0, passes), {.on_call = count}).calls;
    calls[kCreate] = all - calls[0] - calls[1] - calls[2];
    return calls;
  };
  std::array<std::uint64_t, 4> calls = calls_of(2);
  std::ranges::transform(calls, calls_of(1), calls.begin(), std::minus());
  return calls;
}

RC_GTEST_PROP(Proofs, AreClaimedOfNoLoopThatMovesACounterUntilItHasComeRound, ()) {
  const Place& place = kPlaces.at(static_cast<std::size_t>(*below(kPlaces.size())));
  const int width = 1 + *gen::oneOf(below(8), below(64));
  const auto mover = static_cast<std::size_t>(*below(4));
  const std::string flags =
      fmt::format("-DPLACE={} -DWIDTH={} -DMOVER={} -DPADDING={} -DMAPS={:d}", place.code, width,
                  mover, 1 + *below(5000), place.code == "mapped");
  const InspectedBuild build = compiled(flags);

  Random random(static_cast<std::uint64_t>(*below(1000)));
  static const std::vector<Loop> all = make_loops({}, 64, random, 64);
  std::vector<Loop> loops;
  std::ranges::copy_if(all, std::back_inserter(loops), [&](const Loop& loop) {
    return loop.start.rate == Rate{} && random.one_in(loop.kind == Loop::kOther ? 100 : 4);
  });
  RC_PRE(!loops.empty());
  const std::vector<AgedLoop> aged = age({&build, 1}, loops, {1200, 100'000}, {InvariantSet()});

  RC_ASSERT(aged.size() == loops.size());
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const std::array<std::uint64_t, 4> calls = calls_in(loops[i]);
    const bool drifts = calls[mover] > 0 && !(place.ends_with_the_list && calls[kCreate] > 0);
    const bool may_have_come_round =
        static_cast<double>(calls[mover] * aged[i].passes) >= std::exp2(width);
    RC_LOG() << flags << '\n' << to_text(loops[i].played(0, aged[i].passes));
    if (aged[i].proved) RC_ASSERT(place.is_compared && (!drifts || may_have_come_round));
    // Or a search that never proves anything would pass.
    if (place.is_compared && (!drifts || width <= 8)) RC_ASSERT(aged[i].proved);
  }
}

AgedLoop aged_with_a_counter(std::string_view mover, Loop::Kind kind, std::string_view script,
                             const AgeingPlan& plan) {
  const InspectedBuild build =
      compiled(fmt::format("-DPLACE=&global -DWIDTH=64 -DMOVER={} -DPADDING=1 -DMAPS=0", mover));
  const Scenario pass = parse_scenario(script);
  const Loop loop{kind, {pass.rate}, pass.steps};
  return age({&build, 1}, {&loop, 1}, plan, {InvariantSet()}).at(0);
}

TEST(Proofs, AreNotClaimedOfALoopWhosePassesGetDifferentCalls) {
  const auto is_proved = [](std::string_view mover, std::string_view script) {
    return aged_with_a_counter(mover, Loop::kOther, script, {1000, 1000}).proved;
  };
  EXPECT_FALSE(is_proved("kSave", "rate 100\npark 0 0 0 facing 1 0 0 for 0.01 s"));
  EXPECT_FALSE(is_proved("kRespawn", "park 0 0 0 facing 1 0 0 for 1 s up 0 0 1"));
  EXPECT_TRUE(is_proved("kRespawn", "park 0 0 0 facing 1 0 0 for 1 s"));
}

TEST(Ageing, KeepsToItsPlanOnALoopThatComesBackAtOnceWithNoProof) {
  const AgedLoop aged = aged_with_a_counter(
      "kClear", Loop::kFound, "rate 10\nreset 0 0 0 facing 1 0 0", {1000, 1000, 100'000});
  EXPECT_FALSE(aged.proved);
  EXPECT_TRUE(aged.drift.empty());
  EXPECT_LE(aged.outcome.frames, 101'000U);
}

TEST(Ageing, CountsTheFramesOfAFoundLoop) {
  const AgedLoop aged = aged_with_a_counter(
      "kSave", Loop::kFound, "rate 144\npark 0 0 0 facing 1 0 0 for 1.5 s", {1000, 1000, 100'000});
  EXPECT_GE(aged.outcome.frames, 99'000U);
  EXPECT_LE(aged.outcome.frames, 101'000U);
}

}  // namespace
}  // namespace respawn::fuel
