#include "harness/fuel/unobserved.h"

#include "harness/fuel/scenario/player.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kMostFrames = 200'000;

struct Reappearance {
  vec3 at;
  double from_death;
  double time;
  std::size_t line;
  bool is_rescue;  ///< To a place of the subject's own choosing.
};

class PlainGame final : public FrameSink {
 public:
  PlainGame(Subject& subject, bool looks) : subject_(subject), looks_(looks) {
    Watch::game_seconds = 0;
    restart();
  }

  void restart() override {
    subject_.open();
    look();
  }

  std::optional<vec3> play(const Moment& moment, const World& world) override {
    Watch::game_seconds = moment.time;
    if (moment.clears) subject_.clear();
    look();
    if (clock_.due(moment.time)) subject_.save(moment.vehicle, world);
    const std::size_t before = look();
    if (subject_.check_death(moment.vehicle, moment.dt).causes == 0) return std::nullopt;
    const vec3 at = subject_.respawn(moment.vehicle, world).position;
    respawns.push_back({at, distance_between(at, moment.vehicle.position), moment.time, moment.line,
                        look() == before && at != moment.vehicle.position});
    return at;
  }

  std::vector<Reappearance> respawns;

 private:
  std::size_t look() const {
    const std::size_t size = looks_ ? subject_.size() : 0;
    if (size > 0) subject_.at(size - 1);
    return size;
  }

  Subject& subject_;
  bool looks_;
  SaveClock clock_;
};

std::vector<Reappearance> respawns_of(Subject& subject, const Scenario& scenario, bool looks) {
  PlainGame game(subject, looks);
  play(scenario, game);
  return game.respawns;
}

std::optional<Finding> first_difference(Subject& subject, const Scenario& scenario) {
  const std::vector<Reappearance> observed = respawns_of(subject, scenario, true);
  const std::vector<Reappearance> unobserved = respawns_of(subject, scenario, false);
  for (std::size_t i = 0; i < std::min(observed.size(), unobserved.size()); ++i) {
    if (same_place(observed[i].at, unobserved[i].at)) continue;
    // From a choice that is the subject's own, the two runs rightly part.
    const bool is_tie =
        std::abs(observed[i].from_death - unobserved[i].from_death) <= 2 * kTolerance;
    if (observed[i].is_rescue || is_tie) break;
    return Finding{
        fmt::format("a respawn at {}, as when size() and at() are called after every call",
                    describe(observed[i].at)),
        "with no such calls, as in the game, the respawn is at " + describe(unobserved[i].at),
        {},
        observed[i].time,
        observed[i].line};
  }
  return std::nullopt;
}

}  // namespace

void judge_unobserved(Subject& subject, const Scenario& scenario, Outcome& outcome) {
  if (outcome.frames > kMostFrames || (outcome.broken() & required_invariants()).any() ||
      must_stop())
    return;
  try {
    // A right fix may drop entries at random, so after a drop only a crash counts.
    if (outcome.dropped_entries) respawns_of(subject, scenario, false);
    const bool comparable = outcome.respawns > 0 && !outcome.dropped_entries;
    std::optional<Finding> found = comparable ? first_difference(subject, scenario) : std::nullopt;
    const std::optional<Finding> again = found ? first_difference(subject, scenario) : found;
    if (again && again->expected == found->expected && again->happened == found->happened) {
      outcome.rows[row_of("search-rules")].add(std::move(*found));
    }
    subject.close();
  } catch (const SubjectFault& fault) {
    outcome.rows[kInBounds].add(
        Finding{"no crash, whether or not size() and at() are called",
                fmt::format("with no such calls, as in the game, {}", fault.what()), fault.stack});
  }
}

}  // namespace respawn::fuel
