#include "harness/fuel/unobserved.h"

#include "harness/fuel/scenario/player.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kMostFrames = 50'000;

struct Reappearance {
  vec3 at;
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
    respawns.push_back(
        {at, moment.time, moment.line, look() == before && at != moment.vehicle.position});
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

std::optional<Finding> first_difference(Subject& subject, const Scenario& scenario) {
  const auto respawns = [&](bool looks) {
    PlainGame game(subject, looks);
    play(scenario, game);
    return game.respawns;
  };
  const std::vector<Reappearance> observed = respawns(true);
  const std::vector<Reappearance> unobserved = respawns(false);
  for (std::size_t i = 0; i < std::min(observed.size(), unobserved.size()); ++i) {
    if (same_place(observed[i].at, unobserved[i].at)) continue;
    if (observed[i].is_rescue) break;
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
  // A right fix may drop entries at random.
  const bool comparable =
      outcome.respawns > 0 && !outcome.dropped_entries && outcome.frames <= kMostFrames;
  if (!comparable || (outcome.broken() & required_invariants()).any() || must_stop()) return;
  try {
    std::optional<Finding> found = first_difference(subject, scenario);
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
