// A round trip to a subject in another process costs far more than a tick. Until the vehicle dies,
// the calls do not depend on the subject's answers, so it is told of them ahead of the run.
#include "harness/fuel/oracle/run.h"

namespace respawn::fuel {
namespace {

class Lookahead final : public FrameSink {
 public:
  Lookahead(Run& run, Subject& subject, Rounding rounding)
      : run_(run), subject_(subject), rounding_(rounding) {}

  std::optional<vec3> play(const FrameInput& input, const World& world) override {
    constexpr std::size_t kMaxFrames = 4096;
    frames_.push_back({input, static_cast<const ScenarioWorld&>(world)});
    return can_wait(input, world) && frames_.size() < kMaxFrames ? std::nullopt : catch_up();
  }

  void restart() override {
    catch_up();
    deaths_.restart();
    if (!ended()) run_.restart();
  }
  void stop_watching() override {
    catch_up();
    ++unwatched_depth_;
    run_.stop_watching();
  }
  void resume_watching() override {
    catch_up();
    --unwatched_depth_;
    run_.resume_watching();
  }
  bool ended() const override { return run_.ended(); }

  /// Plays the frames that have waited. Only the last can have a respawn.
  std::optional<vec3> catch_up() {
    std::optional<vec3> respawn;
    for (const auto& [input, world] : frames_) {
      respawn = input.open_ground ? run_.play(input, OpenGround(world.ground()))
                                  : run_.play(input, world);
    }
    frames_.clear();
    return respawn;
  }

 private:
  bool can_wait(const FrameInput& input, const World& world) {
    const bool ticks = clock_.due(input.time);
    const RoundingScope rounding(rounding_);
    const bool dies = deaths_.check(input.vehicle, input.dt).causes != 0;
    if (dies) deaths_.zero_timers();
    return subject_.expect(input, world, {ticks, dies, unwatched_depth_ == 0}) && !dies;
  }

  Run& run_;
  Subject& subject_;
  Rounding rounding_;
  SaveClock clock_{subject_.rules().tuning};
  DeathModel deaths_{subject_.rules()};
  std::vector<PlayedFrame> frames_;
  int unwatched_depth_ = 0;
};

}  // namespace

void Run::play_all(const Scenario& scenario) {
  if (!subject_.is_a_program()) return fuel::play(scenario, *this);
  Lookahead lookahead(*this, subject_, options_.rounding);
  fuel::play(scenario, lookahead);
  lookahead.catch_up();
}

}  // namespace respawn::fuel
