// A fix in a program of its own, behind driver/driver.c.
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/candidate/driver/protocol.h"
#include "harness/isolate/piped_program.h"
#include "harness/isolate/sandbox.h"

namespace respawn::fuel {
namespace {

constexpr std::array kCallNames{"create", "destroy", "save", "clear", "respawn", "size", "at"};
static_assert(sizeof(driver_request) == 128 && sizeof(vec3) == sizeof(respawnlab_vec3));

/// One run of the program, and what it has shown of its list.
class Connection {
 public:
  Connection(const Arguments& words, const Tuning& tuning, Rounding rounding, CallMonitor& monitor)
      : program_(words), tuning_(tuning), rounding_(rounding), monitor_(monitor) {
    monitor_.is_starting = true;
    monitor_.enter("respawnlab_get_candidate");
    std::string greeting = DRIVER_GREETING;
    program_.receive(greeting.data(), greeting.size());
    if (greeting != DRIVER_GREETING) throw garbled(greeting);
    monitor_.leave();
    monitor_.is_starting = false;
  }

  driver_request& add(unsigned short call, const VehicleState& vehicle = {},
                      const World& world = RecordedWorld()) {
    const bool looks = call == DO_NOTHING || (is_watched && call != DO_DESTROY && call != DO_READ);
    return batch.emplace_back(
        driver_request{CallMonitor::game_seconds, call, rounding_ == Rounding::kDown, looks, 0, 0,
                       0, to_c(vehicle), box_for(vehicle.position, vehicle.position, world)});
  }

  /// Takes the reply to that call, which may have been added already.
  driver_reply make(unsigned short call, const VehicleState& vehicle = {},
                    const World& world = RecordedWorld()) {
    const driver_request request = batch.empty() ? add(call, vehicle, world) : batch[answered_];
    if (request.call != call) repeat_unbatched();
    monitor_.enter(kCallNames.at(call));
    if (answered_ == 0) {
      monitor_.batch_start = batch.size() > 1 ? monitor_.calls.load() : 0;
      batch[0].batch_size = static_cast<unsigned>(batch.size());
      program_.send(batch.data(), batch.size() * sizeof request);
    }
    const driver_reply reply = receive_reply(world);
    monitor_.leave();
    answered_ = (answered_ + 1) % batch.size();
    if (answered_ == 0) batch.clear();
    if (call == DO_READ) return reply;
    block_start_.reset();
    size_ = request.looks != 0 ? std::optional(reply.size) : std::nullopt;
    oldest_ = from_c(reply.from);
    std::shift_right(newest_.data(), &newest_[std::min<size_t>(reply.size, DRIVER_NEWEST)],
                     reply.entries);
    std::copy_n(block_.begin(), reply.entries, newest_.begin());
    return reply;
  }

  unsigned size() { return size_ ? *size_ : make(DO_NOTHING).size; }

  vec3 at(unsigned index) {
    if (const unsigned age = size() - 1 - index; age < DRIVER_NEWEST) return newest_[age];
    if (index == 0) return oldest_;
    if (!batch.empty()) repeat_unbatched();  // the program has gone on since
    const unsigned first = index - index % DRIVER_BATCH;
    if (std::exchange(block_start_, first) != first) {
      driver_request& read = add(DO_READ);
      read.first = first;
      read.count = std::min<unsigned>(size() - first, DRIVER_BATCH);
      make(DO_READ);
    }
    return block_[index - first];
  }

  std::vector<driver_request> batch;
  bool is_watched = true;

 private:
  driver_box box_for(vec3 from, vec3 to, const World& world) const {
    Region alike{.low = vec3(1), .high = vec3(0)};  // empty
    const auto* boxes = dynamic_cast<const ScenarioWorld*>(&world);
    if (boxes != nullptr && from == to) alike = boxes->alike_around(from, tuning_);
    return {to_c(alike.low),      to_c(alike.high),
            world.exists(from),   out_of_area(from, tuning_),
            world.is_water(from), world.is_colliding(from, to),
            world.ground_y(from)};
  }

  driver_reply receive_reply(const World& world) {
    driver_reply reply;
    for (program_.receive(&reply, sizeof reply); reply.tag == DRIVER_ASKS;
         program_.receive(&reply, sizeof reply)) {
      const driver_box box = box_for(from_c(reply.from), from_c(reply.to), world);
      program_.send(&box, sizeof box);
    }
    if (reply.tag != DRIVER_REPLIES || reply.entries > block_.size())
      throw garbled({reinterpret_cast<const char*>(&reply), sizeof reply});
    program_.receive(block_.data(), reply.entries * sizeof(vec3));
    return reply;
  }

  SubjectFault garbled(const std::string& received) const {
    return {"something prints into the protocol: " + in_quotes(received + program_.unread())};
  }

  [[noreturn]] void repeat_unbatched() {
    monitor_.batch_is_to_blame = true;
    _exit(1);
  }

  PipedProgram program_;
  const Tuning& tuning_;
  Rounding rounding_;
  CallMonitor& monitor_;
  std::size_t answered_ = 0;  // of the batch
  std::optional<unsigned> size_, block_start_;
  vec3 oldest_{0};
  std::array<vec3, DRIVER_BATCH> newest_{}, block_{};
};

class ProgramSubject final : public Subject {
 public:
  ProgramSubject(const Rules& rules, Arguments words, Rounding rounding, CallMonitor& monitor)
      : Subject(rules), words_(std::move(words)), rounding_(rounding) {
    monitor_ = &monitor;
  }

  void open() override {
    close();
    if (!program_) program_.emplace(words_, rules().tuning, rounding_, *monitor_);
    program_->make(DO_CREATE);
    is_open_ = true;
    deaths_.restart();
  }
  void close() override {
    if (!std::exchange(is_open_, false)) return;
    if (!program_->batch.empty()) return program_.reset();  // the run has stopped early
    program_->make(DO_DESTROY);
  }
  void save(const VehicleState& state, const World& world) override {
    program_->make(DO_SAVE, state, world);
  }
  void clear() override { program_->make(DO_CLEAR); }
  Respawn respawn(const VehicleState& vehicle, const World& world) override {
    deaths_.zero_timers();
    return {from_c(program_->make(DO_RESPAWN, vehicle, world).to)};
  }

  bool expect(const FrameInput& input, const World& world, Expected calls) override {
    constexpr std::size_t kPointsATick = 3, kCallsAFrame = 3;
    program_->is_watched = calls.is_watched;
    if (monitor_->calls + 1 >= monitor_->plan().batches_until) return false;
    CallMonitor::game_seconds = input.time;
    if (input.clears) program_->add(DO_CLEAR);
    if (calls.ticks) program_->add(DO_SAVE, input.vehicle, world);
    // Before a respawn the run may read any entry, and a look shows only the newest.
    const std::size_t added = program_->batch.size();
    if (calls.dies && (!calls.is_watched || size() + kPointsATick * added <= DRIVER_NEWEST))
      program_->add(DO_RESPAWN, input.vehicle, world);
    // The older ones are compared between batches, which must happen well before they are dropped.
    const std::size_t most = calls.is_watched ? std::max<std::size_t>(size() / 8, 32) : SIZE_MAX;
    return added + kCallsAFrame <= std::min<std::size_t>(most, DRIVER_BATCH);
  }

  bool is_candidate() const override { return true; }
  bool is_a_program() const override { return true; }
  bool can_be_read() const override { return program_->batch.empty() || size() <= DRIVER_NEWEST; }
  std::size_t size() const override { return program_->size(); }
  void read(std::size_t first, std::span<vec3> entries) const override {
    for (vec3& entry : entries) entry = program_->at(static_cast<unsigned>(first++));
  }

 private:
  Arguments words_;
  Rounding rounding_;
  mutable std::optional<Connection> program_;
  bool is_open_ = false;
};

}  // namespace

void check_program(const Arguments& words, const std::string& name) {
  const ChildEnd end = Sandbox(name, nullptr, 1).run_once([&](CallMonitor& monitor) {
    try {
      const Connection started(words, {}, {}, monitor);
      return std::string();
    } catch (const SubjectFault& fault) {
      return fault.what;
    }
  });
  if (end.result == "") return;
  throw InputError(name,
                   fmt::format("at its start, {}. It must be built with this version's `new "
                               "--driver`. A program in this folder needs ./ "
                               "before its name, and outside WSL a Windows one needs wine.\n{}",
                               end.result.value_or(end.failure), first_lines(end.standard_error)));
}

std::unique_ptr<Subject> make_program(const Rules& rules, const Arguments& words, Rounding rounding,
                                      CallMonitor& monitor) {
  return std::make_unique<ProgramSubject>(rules, words, rounding, monitor);
}

}  // namespace respawn::fuel
