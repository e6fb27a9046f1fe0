// A fix in a program of its own, behind driver/driver.c.
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/candidate/driver/protocol.h"
#include "harness/isolate/piped_program.h"
#include "harness/isolate/sandbox.h"

namespace respawn::fuel {
namespace {

constexpr std::string_view kGreeting = DRIVER_GREETING;
constexpr std::array kCallNames{"create", "destroy", "save", "clear", "respawn", "size", "at"};
static_assert(sizeof(driver_request) == 128 && sizeof(vec3) == sizeof(respawnlab_vec3));

driver_box box_for(vec3 from, vec3 to, const World& world, const Tuning& tuning) {
  Region alike{.low = vec3(1), .high = vec3(0)};  // empty
  const auto* boxes = dynamic_cast<const ScenarioWorld*>(&world);
  if (boxes != nullptr && from == to) alike = boxes->alike_around(from, tuning);
  return {to_c(alike.low),           to_c(alike.high),     world.exists(from),
          out_of_area(from, tuning), world.is_water(from), world.is_colliding(from, to),
          world.ground_y(from)};
}

/// One run of the program, and what it has shown of its list.
class Connection {
 public:
  Connection(const Arguments& words, const Tuning& tuning, CallMonitor& monitor)
      : program_(words), tuning_(tuning), monitor_(monitor) {
    program_.receive(greeting.data(), greeting.size());
  }

  /// Takes the reply to the first request that waits, or else to this one.
  driver_reply exchange(const driver_request& otherwise, const World& world = RecordedWorld()) {
    if (batch.empty()) batch.push_back(otherwise);
    const driver_request request = batch[answered_];
    monitor_.enter(kCallNames.at(request.call));
    if (answered_ == 0) {
      monitor_.batch_start = batch.size() > 1 ? monitor_.calls.load() : 0;
      batch[0].batch_size = static_cast<unsigned>(batch.size());
      program_.send(batch.data(), batch.size() * sizeof request);
    }
    const driver_reply reply = receive_reply(world);
    monitor_.leave();
    if (++answered_ == batch.size()) batch.resize(answered_ = 0);
    if (request.call == DO_READ) return reply;
    block_start_.reset();
    size_ = request.looks != 0 ? std::optional(reply.size) : std::nullopt;
    oldest_ = from_c(reply.from);
    std::shift_right(newest_.data(), newest_.data() + std::min<size_t>(reply.size, DRIVER_NEWEST),
                     reply.entries);
    std::copy_n(block_.begin(), reply.entries, newest_.begin());
    return reply;
  }

  unsigned size() { return size_ ? *size_ : exchange({.call = DO_NOTHING, .looks = 1}).size; }

  vec3 at(unsigned index) {
    if (const unsigned age = size() - 1 - index; age < DRIVER_NEWEST) return newest_[age];
    if (index == 0) return oldest_;
    if (!batch.empty()) monitor_.ask_for_single_calls();  // the program has gone on since
    const unsigned first = index - index % DRIVER_BATCH;
    const unsigned count = std::min<unsigned>(size() - first, DRIVER_BATCH);
    if (std::exchange(block_start_, first) != first)
      exchange({.call = DO_READ, .first = first, .count = count});
    return block_[index - first];
  }

  std::string greeting{kGreeting};
  std::vector<driver_request> batch;

 private:
  driver_reply receive_reply(const World& world) {
    for (driver_reply reply;;) {
      program_.receive(&reply, sizeof reply);
      if (reply.tag == DRIVER_REPLIES && reply.entries <= block_.size()) {
        program_.receive(block_.data(), reply.entries * sizeof(vec3));
        return reply;
      }
      if (reply.tag != DRIVER_ASKS) {
        throw SubjectFault{
            "something prints into the protocol, or overwrites the driver's memory: " +
            in_quotes({reinterpret_cast<const char*>(&reply), sizeof reply})};
      }
      const driver_box box = box_for(from_c(reply.from), from_c(reply.to), world, tuning_);
      program_.send(&box, sizeof box);
    }
  }

  PipedProgram program_;
  const Tuning& tuning_;
  CallMonitor& monitor_;
  std::size_t answered_ = 0;  // of the batch
  std::optional<unsigned> size_;
  vec3 oldest_{0};
  std::array<vec3, DRIVER_BATCH> newest_{}, block_{};
  std::optional<unsigned> block_start_;
};

class ProgramSubject final : public Subject {
 public:
  ProgramSubject(const Rules& rules, Arguments words, Rounding rounding, CallMonitor& monitor)
      : Subject(rules), words_(std::move(words)), rounding_(rounding) {
    monitor_ = &monitor;
  }

  void open() override {
    close();
    if (!program_) program_ = std::make_unique<Connection>(words_, rules().tuning, *monitor_);
    program_->exchange(request(DO_CREATE));
    is_open_ = true;
    deaths_.restart();
  }
  void close() override {
    if (!std::exchange(is_open_, false)) return;
    if (!program_->batch.empty()) return program_.reset();  // the run has stopped early
    program_->exchange({.call = DO_DESTROY});
  }
  void save(const VehicleState& vehicle, const World& world) override {
    program_->exchange(request(DO_SAVE, vehicle, world), world);
  }
  void clear() override { program_->exchange(request(DO_CLEAR)); }
  Respawn respawn(const VehicleState& vehicle, const World& world) override {
    deaths_.zero_timers();
    return respawn_at(from_c(program_->exchange(request(DO_RESPAWN, vehicle, world), world).to),
                      vehicle);
  }

  bool expect(const FrameInput& input, const World& world, Expected calls) override {
    is_watched_ = calls.is_watched;
    if (monitor_->calls + 1 >= monitor_->plan().batches_until) return false;
    CallMonitor::game_seconds = input.time;
    std::vector<driver_request>& batch = program_->batch;
    if (input.clears) batch.push_back(request(DO_CLEAR));
    if (calls.ticks) batch.push_back(request(DO_SAVE, input.vehicle, world));
    // Before a respawn the run may read any entry, and a look shows only the newest.
    if (calls.dies && (!is_watched_ || size() + 3 * batch.size() <= DRIVER_NEWEST))
      batch.push_back(request(DO_RESPAWN, input.vehicle, world));
    // The older entries are compared only between batches, and must be before they are dropped.
    return batch.size() + 3 <=
           (is_watched_ ? std::clamp<size_t>(size() / 8, 32, DRIVER_BATCH) : size_t{DRIVER_BATCH});
  }

  bool is_candidate() const override { return true; }
  bool is_a_program() const override { return true; }
  bool can_be_read() const override { return program_->batch.empty() || size() <= DRIVER_NEWEST; }
  std::size_t size() const override { return program_->size(); }
  void read(std::size_t first, std::span<vec3> entries) const override {
    for (vec3& entry : entries) entry = program_->at(static_cast<unsigned>(first++));
  }

 private:
  driver_request request(unsigned short kind) const {
    return {CallMonitor::game_seconds, kind, rounding_ == Rounding::kDown, is_watched_};
  }

  driver_request request(unsigned short kind, const VehicleState& vehicle,
                         const World& world) const {
    driver_request made = request(kind);
    made.vehicle = to_c(vehicle);
    made.box = box_for(vehicle.position, vehicle.position, world, rules().tuning);
    return made;
  }

  Arguments words_;
  Rounding rounding_;
  std::unique_ptr<Connection> program_;
  bool is_open_ = false;
  bool is_watched_ = true;
};

}  // namespace

void check_program(const Arguments& words, const std::string& name) {
  Sandbox sandbox(name, nullptr, 1);
  sandbox.limits.wall_seconds_a_call = 30;  // wine's first start is slow
  const ChildEnd end = sandbox.run_once([&](CallMonitor& monitor) {
    monitor.enter("");
    return Connection(words, {}, monitor).greeting;
  });
  if (end.result == kGreeting) return;
  throw InputError(
      name, fmt::format("it must be built with the file that this version's `new --driver` "
                        "writes, and leave standard output to that, but {}{}",
                        end.result ? "it starts by printing " + in_quotes(*end.result)
                                   : end.failure + " at its start",
                        end.standard_error.empty() ? "" : ":\n" + first_lines(end.standard_error)));
}

std::unique_ptr<Subject> make_program(const Rules& rules, const Arguments& words, Rounding rounding,
                                      CallMonitor& monitor) {
  return std::make_unique<ProgramSubject>(rules, words, rounding, monitor);
}

}  // namespace respawn::fuel
