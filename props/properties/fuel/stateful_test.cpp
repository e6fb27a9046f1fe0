// The stateful property: RapidCheck picks each command knowing the model's list so far.
#include "props/properties/fuel/generators.h"

#include <rapidcheck/state.h>

#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/scenario.h"
#include "props/replayed.h"

namespace respawn::fuel {
namespace {

struct Game {
  std::unique_ptr<Subject> core = make_subject({.tuning = {.capacity = 64}});
  Run run{*core, {}};
  double time = 0;
};

struct Known {
  ListModel list{{.tuning = {.capacity = 64}}};
  vec3 position{0};
};

class Frames : public rc::state::Command<Known, Game> {
 public:
  explicit Frames(const Known& known) {
    const std::deque<vec3>& entries = known.list.entries();
    // Beside an entry, since that is where the spacing and the search decide.
    from_ = entries.empty() ? known.position
                            : entries[*rc::gen::inRange<std::size_t>(0, entries.size())];
    from_.z += *rc::gen::element(0.0f, 9.0f, 10.0f, 99.0f, 100.0f, 1001.0f);
  }

  void apply(Known& known) const override {
    if (hub_) known.list.clear();
    for (int frame = 0; frame < frames_; ++frame) {
      const VehicleState state = at(frame);
      known.list.tick(state, ScenarioWorld({}, 0));
      known.position =
          state.reset ? known.list.respawn(state, ScenarioWorld({}, 0)).position : state.position;
    }
  }

  void run(const Known& before, Game& game) const override {
    for (int frame = 0; frame < frames_; ++frame) {
      game.run.play({game.time++, 1, at(frame), hub_ && frame == 0}, ScenarioWorld({}, 0));
    }
    const Known after = nextState(before);
    RC_ASSERT(game.core->size() == after.list.entries().size());
    for (std::size_t i = 0; i < game.core->size(); ++i)
      RC_ASSERT(same_bits(game.core->at(i), after.list.entries()[i]));
  }

  void show(std::ostream& out) const override {
    out << (hub_ ? "hub, " : "") << frames_ << " s at " << speed_ << " m/s from " << to_text(from_)
        << (reset_ ? ", reset" : "");
  }

 private:
  [[nodiscard]] VehicleState at(int frame) const {
    return {.position = from_ + vec3(speed_ * static_cast<float>(frame), 0, 0),
            .reset = reset_ && frame + 1 == frames_};
  }

  vec3 from_{0};
  int frames_ = *rc::gen::inRange(1, 60);
  float speed_ = *rc::gen::element(0.0f, 3.0f, 11.0f, 30.0f);
  bool hub_ = *rc::gen::inRange(0, 10) == 9;
  bool reset_ = *rc::gen::arbitrary<bool>();
};

RC_GTEST_PROP(Invariants, HoldOverAnySequenceOfCommands, ()) {
  Game game;
  rc::state::check(Known{}, game, rc::state::gen::execOneOfWithArgs<Frames>());
  RC_ASSERT(breaks(game.run.finish()) == "");
}

}  // namespace
}  // namespace respawn::fuel
