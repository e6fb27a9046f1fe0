#include "harness/fuel/oracle/run.h"

#include <bit>

#include "harness/fuel/scenario/player.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kMaxFrames = 200'000;

struct RespawnRecord {
  vec3 at;
  double time;
  std::size_t line;
  bool may_be_rescue;  // so the place is the subject's to choose

  bool operator==(const RespawnRecord& other) const { return same_place(at, other.at); }
};

bool is_on_the_map(vec3 at, const Tuning& tuning) {
  return is_finite(at) && !out_of_area(at, tuning) && !is_at_unjudged_height(at, tuning);
}

class PlainGame final : public FrameSink {
 public:
  PlainGame(Subject& subject, bool looks) : subject_(subject), looks_(looks) {
    CallMonitor::game_seconds = 0;
    restart();
  }

  void restart() override {
    subject_.open();
    look();
  }

  std::optional<vec3> play(const FrameInput& input, const World& world) override {
    CallMonitor::game_seconds = input.time;
    if (input.clears) subject_.clear();
    look();
    if (clock_.due(input.time)) subject_.save(input.vehicle, world);
    look();
    if (subject_.check_death(input.vehicle, input.dt).causes == 0) return std::nullopt;
    const std::size_t before = looks_ ? subject_.size() : 0;
    const vec3 at = subject_.respawn(input.vehicle, world).position;
    const Tuning& tuning = subject_.rules().tuning;
    const vec3 death = input.vehicle.position;
    const bool may_repeat = !respawns.empty() && is_stuck(input.vehicle, subject_.rules()) &&
                            may_be_under(side_of(death, respawns.back().at, tuning.spacing));
    respawns.push_back({at, input.time, input.line,
                        (may_repeat || hazard_at(death, world, tuning) != nullptr) &&
                            is_on_the_map(at, tuning) && (!looks_ || subject_.size() == before)});
    look();
    return respawns.back().at;
  }

  std::vector<RespawnRecord> respawns;

 private:
  void look() const {
    const std::size_t size = looks_ ? subject_.size() : 0;
    if (size > 0) subject_.at(size - 1);
  }

  Subject& subject_;
  bool looks_;
  SaveClock clock_{subject_.rules().tuning};
};

std::vector<RespawnRecord> respawns_of(Subject& subject, const Scenario& scenario, bool looks) {
  PlainGame game(subject, looks);
  play(scenario, game);
  return game.respawns;
}

std::optional<Finding> respawn_that_differs(Subject& subject, const Scenario& scenario) {
  constexpr unsigned kRepeats = 24;
  const std::vector<RespawnRecord> unwatched = respawns_of(subject, scenario, false);
  if (unwatched.empty()) return std::nullopt;
  const std::vector<RespawnRecord> watched = respawns_of(subject, scenario, true);
  const auto [seen, unseen] = std::ranges::mismatch(watched, unwatched);
  if (seen == watched.end() || unseen == unwatched.end()) return std::nullopt;
  if (seen->may_be_rescue && unseen->may_be_rescue) return std::nullopt;
  // A right fix may choose at random or in turn. So the two ways are repeated in the order of
  // the Thue-Morse sequence, which has no period that such a choice could fall in with.
  for (unsigned repeat = 0; repeat < kRepeats; ++repeat) {
    const bool looks = std::popcount(repeat) % 2 == 0;
    if (respawns_of(subject, scenario, looks) != (looks ? watched : unwatched)) return std::nullopt;
  }
  return Finding{fmt::format("a respawn at {}, as when size() and at() are called after every call",
                             describe(seen->at)),
                 "with no such calls, as in the game, the respawn is at " + describe(unseen->at),
                 {},
                 seen->time,
                 seen->line};
}

}  // namespace

void judge_unwatched(Subject& subject, const Scenario& scenario, Outcome& outcome) {
  if (outcome.frames > kMaxFrames || (outcome.broken() & required_invariants()).any() ||
      must_stop())
    return;
  try {
    if (std::optional<Finding> found = respawn_that_differs(subject, scenario))
      outcome.rows[row_of("search-rules")].add(std::move(*found));
    subject.close();
  } catch (const SubjectFault& fault) {
    outcome.rows[kInBounds].add(
        Finding{"no crash, whether or not size() and at() are called",
                fmt::format("with no such calls, as in the game, {}", fault.what), fault.stack});
  }
}

}  // namespace respawn::fuel
