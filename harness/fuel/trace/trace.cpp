#include "harness/fuel/trace/trace.h"

#include <fast_float/fast_float.h>

namespace respawn::fuel {
namespace {

/// Slower than this over the ground is the jitter of a vehicle at rest.
constexpr float kRestingSpeed = 0.01f;
constexpr float kRoundingMargin = 0.1f;
/// Past this, a double no longer tells one second from the next reliably.
constexpr double kMaxTime = 1e15;

constexpr auto kEvents =
    std::to_array<std::string_view>({"hub", "helipad", "mission", "reset", "switch", "destroy"});

struct Row {
  double time = 0;
  std::array<float, kFields.names.size()> values{};
  EnumSet<Field> given;
  Action event = Action::kPark;
  vec3 position{0};
  std::size_t line = 0;

  float value_or(Field field, float otherwise) const {
    return given.has(field) ? values[index_of(field)] : otherwise;
  }
  bool flag_or(Field field, bool otherwise) const {
    return given.has(field) ? values[index_of(field)] != 0 : otherwise;
  }
};

/// The velocity and heading that the positions so far imply.
struct Motion {
  vec3 velocity{0};
  vec3 heading{1, 0, 0};
  std::optional<glm::dvec3> from;
  double from_time = 0;

  // A row with no finite position, or no time passed, says nothing new about the motion.
  void advance(const Row& row) {
    if (!is_finite(row.position) || (from && row.time == from_time)) return;
    if (from) velocity = (glm::dvec3(row.position) - *from) / (row.time - from_time);
    from = row.position;
    from_time = row.time;
  }
};

class Trace {
 public:
  Trace(LineReader& lines, const TraceOptions& options, const Tuning& tuning,
        const std::function<void(const std::string&)>& on_note)
      : lines_(lines),
        csv_(lines),
        layout_(find_layout(csv_, lines.name(), options)),
        reach_(farthest_ahead(tuning) + kRoundingMargin) {
    if (on_note) std::ranges::for_each(layout_.notes, on_note);
    if (!csv_.plain_separator()) return;
    std::vector<std::optional<Field>> fields(layout_.width);
    for (const TraceColumn& column : layout_.columns) {
      if (column.scale != 1 || fields[column.index]) return;
      fields[column.index] = column.field;
    }
    plain_fields_ = std::move(fields);
  }

  void play(FrameSink& sink) {
    Row previous;
    Row row;
    if (!read(previous)) throw InputError(lines_.name(), "the file has no rows of numbers");
    Motion motion;
    motion.advance(previous);
    const auto read_next = [&] {
      if (!read(row)) return false;
      settle_time(row, previous);
      motion.advance(row);
      return true;
    };
    // The first row has no row before it, so it takes its motion from the second.
    bool more = read_next();
    play_row(previous, 0, motion, sink);

    while (more && !sink.ended()) {
      play_row(row, static_cast<float>(row.time - previous.time), motion, sink);
      previous = row;
      more = !sink.ended() && read_next();
    }
  }

 private:
  bool read(Row& row) {
    for (bool found = false; !found;) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) return false;
      row.given = {};
      row.event = Action::kPark;
      row.line = lines_.line_number();
      found =
          row.line >= layout_.first_data_line && (read_plain(*line, row) || read_any(*line, row));
    }
    row.position = vector_of(row, Field::kX, vec3(0));
    if (!(std::abs(row.time) <= kMaxTime)) {
      throw lines_.error(
          fmt::format("t must be finite and within {:g} s, not {}", kMaxTime, row.time));
    }
    return true;
  }

  // Most rows are bare numbers, and take one pass. False for any other row, which read_any() takes.
  bool read_plain(std::string_view line, Row& row) const {
    const char separator = csv_.plain_separator().value_or(',');
    const char* at = line.data();
    const char* const end = at + line.size();
    if (plain_fields_.empty() || is_comment(line)) return false;
    for (const std::optional<Field>& field : plain_fields_) {
      if (&field != plain_fields_.data() && (at == end || *at++ != separator)) return false;
      if (!field) {
        while (at != end && *at != separator && *at != '"' && *at != '#') ++at;
      } else if (*field != Field::kEvent) {
        const auto parsed = *field == Field::kTime
                                ? fast_float::from_chars(at, end, row.time)
                                : fast_float::from_chars(at, end, row.values[index_of(*field)]);
        if (parsed.ec != std::errc()) return false;
        at = parsed.ptr;
        row.given.add(*field);
      }
    }
    return at == end;
  }

  bool read_any(std::string_view line, Row& row) {
    const CsvReader::Row* cells = csv_.split(line);
    if (cells == nullptr || is_comment(cells->front())) return false;
    if (cells->size() > layout_.width && !is_comment((*cells)[layout_.width])) {
      throw lines_.error(
          fmt::format("the row has {} fields, but there are {} columns; decimal commas need quotes "
                      "or semicolons",
                      cells->size(), layout_.width));
    }
    row.given = {};
    for (const TraceColumn& column : layout_.columns) {
      read_cell(column, CsvReader::cell(*cells, column.index), row);
    }
    return true;
  }

  void read_cell(const TraceColumn& column, std::string_view cell, Row& row) const {
    if (cell.empty()) {
      if (column.field <= Field::kZ)
        throw lines_.error(fmt::format("{} has no value", column.name));
      return;
    }
    row.given.add(column.field);
    if (column.field == Field::kEvent) {
      const std::string word = lower_case(cell);
      if (std::ranges::find(kEvents, word) == kEvents.end()) {
        throw lines_.error(unknown("event", cell, kEvents));
      }
      row.event = kActions.find(word).value_or(Action::kPark);
      return;
    }
    if (column.field == Field::kTime || column.scale != 1) {
      if (const std::optional<double> number = csv_.number<double>(cell)) {
        // Dividing by 1000 is exact for a whole number of seconds; multiplying by 0.001 is not.
        const double value =
            column.scale < 1 ? *number / (1 / column.scale) : *number * column.scale;
        if (column.field == Field::kTime) row.time = value;
        row.values[index_of(column.field)] = static_cast<float>(value);
        return;
      }
    }
    std::optional<float> number = csv_.number<float>(cell);
    if (!number && column.field >= Field::kUnderwater) number = parse_truth(cell);
    if (!number) {
      throw lines_.error(
          fmt::format("{} is {}, which is not a number", column.name, in_quotes(cell)));
    }
    row.values[index_of(column.field)] = *number;
  }

  void settle_time(Row& row, const Row& previous) const {
    if (layout_.speed) {
      const double distance =
          glm::distance(glm::dvec3(row.position), glm::dvec3(previous.position));
      row.time = previous.time + (std::isfinite(distance) ? distance / *layout_.speed : 0);
      if (row.time > kMaxTime)
        throw lines_.error(fmt::format("the path takes over {:g} s", kMaxTime));
    } else if (row.time < previous.time) {
      throw lines_.error(
          fmt::format("time runs backwards, from {} to {}; sort the rows, or name another column "
                      "with --columns "
                      "t=NAME",
                      previous.time, row.time));
    }
  }

  vec3 vector_of(const Row& row, Field x, vec3 otherwise) const {
    const auto y = static_cast<Field>(index_of(x) + 1);
    const auto z = static_cast<Field>(index_of(x) + 2);
    if (layout_.z_up) {
      return {row.value_or(x, otherwise.x), row.value_or(z, otherwise.y),
              0 - row.value_or(y, -otherwise.z)};
    }
    return {row.value_or(x, otherwise.x), row.value_or(y, otherwise.y),
            row.value_or(z, otherwise.z)};
  }

  void play_row(const Row& row, float dt, Motion& motion, FrameSink& sink) const {
    Moment moment{.time = row.time, .dt = dt, .line = row.line, .recorded = true};
    moment.set_event(row.event);
    VehicleState& vehicle = moment.vehicle;
    vehicle.position = row.position;
    vehicle.velocity = vector_of(row, Field::kVelocityX, motion.velocity);

    vehicle.forward = as_direction(vector_of(row, Field::kForwardX, vec3(0)));
    if (vehicle.forward == vec3(0)) {
      const vec3 v = vehicle.velocity;
      const bool moving = is_finite(v) && square(v.x) + square(v.z) > square(kRestingSpeed);
      vehicle.forward = moving ? as_direction(v) : motion.heading;
    }
    if (is_finite(vehicle.forward)) motion.heading = vehicle.forward;

    vehicle.up = as_direction(vector_of(row, Field::kUpX, {0, 1, 0}));
    vehicle.normal = as_direction(vector_of(row, Field::kNormalX, {0, 1, 0}));
    vehicle.steepness = row.value_or(Field::kSteepness, vehicle.normal.y);
    vehicle.underwater = row.value_or(Field::kUnderwater, 0);
    vehicle.damage = row.value_or(Field::kDamage, 0);
    vehicle.on_ground = row.flag_or(Field::kOnGround, true);
    vehicle.all_wheels_down = row.flag_or(Field::kAllWheelsDown, vehicle.on_ground);
    vehicle.too_close = row.flag_or(Field::kTooClose, false);
    vehicle.immune = row.flag_or(Field::kImmune, false);

    RecordedWorld world;
    world.position = row.position;
    world.reach = reach_;
    world.ground = row.value_or(Field::kGroundY, row.position.y);
    world.present = row.flag_or(Field::kWorldExists, true);
    world.water = vehicle.underwater > 0;
    world.colliding = row.flag_or(Field::kColliding, false);
    sink.play(moment, world);
  }

  LineReader& lines_;
  CsvReader csv_;
  TraceLayout layout_;
  float reach_;
  std::vector<std::optional<Field>> plain_fields_;  // by column; empty if no row is plain
};

}  // namespace

void play_trace(LineReader& lines, const TraceOptions& options, const Tuning& tuning,
                FrameSink& sink, const std::function<void(const std::string&)>& on_note) {
  Trace(lines, options, tuning, on_note).play(sink);
}

}  // namespace respawn::fuel
