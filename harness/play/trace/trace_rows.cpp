#include "harness/play/trace/trace_rows.h"

#include <fast_float/fast_float.h>

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <charconv>
#include <set>

namespace respawn::fuel {
namespace {

/// Past this, a double no longer tells one second from the next reliably.
constexpr double kMaxTime = 1e15;

constexpr auto kEvents =
    std::to_array<std::string_view>({"hub", "helipad", "mission", "reset", "switch", "destroy"});

/// Dividing by 1000 is exact for a whole number of seconds; multiplying by 0.001 is not.
/// Adding 0 turns -0 into 0.
double scaled(double number, double scale) {
  const double parts = std::round(1 / scale);
  return (std::abs(parts * scale - 1) < 1e-12 ? number / parts : number * scale) + 0.0;
}

/// From 120059 to 120100 is one second of a clock that is written without its colons. So at each
/// full minute such a clock takes a step that is 40 longer than the one before.
bool looks_like_hhmmss(double from, double to, double step_before) {
  constexpr double kMaxUsualStep = 30, kMaxJitter = 5;
  const double true_step = to - from - 40;
  return true_step > 0 && step_before > 0 && step_before <= kMaxUsualStep &&
         std::abs(true_step - step_before) < std::min(step_before / 2, kMaxJitter) &&
         std::fmod(from, 100) < 60 && std::fmod(to, 100) < true_step;
}

}  // namespace

TraceRows::TraceRows(LineReader& lines, const TraceOptions& options)
    : lines_(lines),
      options_(options),
      csv_(lines),
      layout_(find_layout(csv_, lines.name(), options)) {
  if (!csv_.plain_separator() || !layout_.selections.empty() ||
      layout_.coordinates != Coordinates::kPlain || layout_.times != TimeFormat::kPlain)
    return;
  std::vector<std::optional<Field>> fields(layout_.width);
  for (const TraceColumn& column : layout_.columns) {
    if (column.scale != 1 || fields[column.index]) return;
    fields[column.index] = column.field;
  }
  plain_fields_ = std::move(fields);
}

bool TraceRows::read(TraceRow& row) {
  for (bool found = false; !found;) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) return false;
    row.given = {};
    row.event = Action::kPark;
    row.line = lines_.line_number();
    if (row.line < layout_.header.first_data_line) continue;
    // The line is copied, since a quoted field may make read_any() take more lines.
    std::swap(line_, line_before_);
    line_ = *line;
    found = read_plain(line_, row) || read_any(line_, row);
    if (!found) std::swap(line_, line_before_);
  }
  if (options_.rate) row.time = static_cast<double>(rows_read_ + rows_left_out_) / *options_.rate;
  ++rows_read_;
  row.z_up = layout_.z_up;
  row.position = row.vector_or(Field::kX, vec3(0));
  if (!(std::abs(row.time) <= kMaxTime)) {
    throw lines_.error(
        fmt::format("t must be finite and within {:g} s, not {}{}", kMaxTime, row.time,
                    std::isfinite(row.time) ? "; --time-unit names another unit" : ""));
  }
  if (first_time_) {
    if (vehicle_ != vehicle_before_) check_vehicle(row);
    if (options_.speed) derive_time(row);
    check_time(row);
    if (layout_.vehicles && row.time > time_before_)
      speed_before_ = glm::distance(row.position, position_before_) / (row.time - time_before_);
  } else {
    first_time_ = row.time;
  }
  time_before_ = row.time;
  position_before_ = row.position;
  if (layout_.vehicles) vehicle_before_ = vehicle_;
  return true;
}

InputError TraceRows::error_for_no_rows() const {
  if (rows_left_out_ > 0) return {lines_.name(), "no row has a position"};
  if (layout_.selections.empty()) return {lines_.name(), "the file has no rows of numbers"};
  const std::size_t column = layout_.selections.back().index;
  constexpr std::size_t kMaxListed = 10;
  std::set<std::string> values;
  for (const CsvReader::Row& row : layout_.header.data) {
    if (values.size() < kMaxListed) values.insert(in_quotes(CsvReader::cell(row, column)));
  }
  return {lines_.name(), fmt::format("--select takes no row; {} starts with {}",
                                     printable(layout_.header.name_of(column)), joined(values))};
}

// Most rows are bare numbers, and take one pass. False for any other row, which read_any() takes.
bool TraceRows::read_plain(std::string_view line, TraceRow& row) const {
  const char separator = csv_.plain_separator().value_or(',');
  const char* at = line.data();
  const char* const end = at + line.size();
  if (plain_fields_.empty() || is_comment(line)) return false;
  for (const std::optional<Field>& field : plain_fields_) {
    if (&field != &plain_fields_.front()) {
      if (at == end || *at != separator) return false;
      ++at;
    }
    if (!field) {
      const char* const start = at;
      while (at != end && *at != separator && *at != '"' && *at != '#') ++at;
      const bool is_vehicle = layout_.vehicles && &field == &plain_fields_[layout_.vehicles->index];
      if (is_vehicle && std::string_view(start, at) != vehicle_) return false;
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

bool TraceRows::read_any(std::string_view line, TraceRow& row) {
  const CsvReader::Row* cells = csv_.split(line);
  if (cells == nullptr || is_comment(cells->front())) return false;
  if (cells->size() > layout_.width && !is_comment((*cells)[layout_.width])) {
    const bool has_points = line.find('.') != std::string_view::npos;
    throw lines_.error(fmt::format("the row has {} fields, but there are {} columns{}",
                                   cells->size(), layout_.width,
                                   has_points ? "" : "; decimal commas need quotes or semicolons"));
  }
  if (!layout_.selects(csv_, *cells)) return false;
  // On a map the height may come from another sensor, which has one before there is a position.
  const Field last_axis = layout_.coordinates == Coordinates::kPlain ? Field::kZ : Field::kY;
  const auto gives_position = [&](const TraceColumn& column) {
    return column.field >= Field::kX && column.field <= last_axis &&
           !is_blank(CsvReader::cell(*cells, column.index));
  };
  if (std::ranges::none_of(layout_.columns, gives_position)) {
    ++rows_left_out_;
    return false;
  }
  row.given = {};
  for (const TraceColumn& column : layout_.columns)
    read_cell(column, CsvReader::cell(*cells, column.index), row);
  if (layout_.vehicles) vehicle_ = CsvReader::cell(*cells, layout_.vehicles->index);
  return layout_.coordinates == Coordinates::kPlain || place_on_map(row);
}

void TraceRows::read_cell(const TraceColumn& column, std::string_view cell, TraceRow& row) {
  if (is_blank(cell)) {
    if (column.field <= Field::kZ) throw lines_.error(fmt::format("{} has no value", column.name));
    return;
  }
  row.given.add(column.field);
  if (column.field == Field::kEvent) {
    const std::string word = lower_case(cell);
    if (std::ranges::find(kEvents, word) == kEvents.end()) {
      throw lines_.error(unknown("event", cell, kEvents) +
                         " (--columns event=none leaves the column out)");
    }
    row.event = kActions.find(word).value_or(Action::kPark);
    return;
  }
  const bool on_map = layout_.coordinates != Coordinates::kPlain && column.field <= Field::kY;
  std::optional<double> value;
  if (column.field == Field::kTime) {
    value = time_in(column, cell);
  } else if (column.scale != 1 || on_map) {
    if (const std::optional<double> number = csv_.number<double>(cell))
      value = scaled(*number, column.scale);
  } else {
    value = csv_.number<float>(cell);
    if (!value && column.field >= Field::kUnderwater) value = parse_truth(cell);
  }
  if (!value) {
    throw lines_.error(
        fmt::format("{} is {}, which is not a number", column.name, in_quotes(cell)));
  }
  if (column.field == Field::kTime) {
    row.time = *value;
  } else if (on_map) {
    on_map_[column.field == Field::kX ? 0 : 1] = *value;
  } else {
    row.values[index_of(column.field)] = static_cast<float>(*value);
  }
}

std::optional<double> TraceRows::time_in(const TraceColumn& column, std::string_view cell) {
  if (layout_.times == TimeFormat::kDates) return dates_.seconds(cell, lines_);
  const std::optional<double> number = csv_.number<double>(cell);
  if (!number) return std::nullopt;
  if (layout_.times == TimeFormat::kPlain) return scaled(*number, column.scale);
  // Nanoseconds since 1970 have more digits than a double.
  std::int64_t whole = 0;
  const auto [end, failure] = std::from_chars(cell.data(), cell.data() + cell.size(), whole);
  const bool is_whole = failure == std::errc() && end == cell.data() + cell.size();
  const long double count = is_whole ? static_cast<long double>(whole) : *number;
  first_count_ = first_count_.value_or(count);
  const double seconds = scaled(static_cast<double>(count - *first_count_), column.scale);
  // A spreadsheet's days are good to a millisecond.
  return column.scale > 1 ? std::round(seconds * 1000) / 1000 : seconds;
}

bool TraceRows::place_on_map(TraceRow& row) {
  const bool in_degrees = layout_.coordinates == Coordinates::kDegrees;
  if (std::isnan(on_map_.x + on_map_.y) || (in_degrees && on_map_ == glm::dvec2(0))) {
    ++rows_left_out_;  // as a receiver writes until it knows where it is
    return false;
  }
  if (in_degrees && !(std::abs(on_map_.x) <= 360 && std::abs(on_map_.y) <= 90)) {
    throw lines_.error(fmt::format(
        "longitude {} and latitude {} are not decimal degrees; {}", on_map_.x, on_map_.y,
        std::abs(on_map_.y) > 1e5
            ? "headings such as 'lat (e7)' give ten-millionths"
            : "convert degrees and minutes, or see that the two are not swapped"));
  }
  if (!origin_) {
    origin_ = on_map_;
    // Radians stay within pi and pi / 2. A latitude near 0 is more likely a made-up origin.
    layout_.may_be_radians = in_degrees && !layout_.find(Field::kX)->has_unit &&
                             std::abs(on_map_.x) < 3.2 && std::abs(on_map_.y) < 1.6 &&
                             std::abs(on_map_.y) > 0.05;
  }
  const glm::dvec2 origin = *origin_;
  glm::dvec2 metres = on_map_ - origin;
  if (in_degrees) {
    GeographicLib::AzimuthalEquidistant().Forward(origin.y, origin.x, on_map_.y, on_map_.x,
                                                  metres.x, metres.y);
  }
  row.values[index_of(Field::kX)] = static_cast<float>(metres.x + 0.0);
  row.values[index_of(Field::kY)] = static_cast<float>(metres.y);
  return true;
}

// A player may get into another vehicle, and drive on from there.
void TraceRows::check_vehicle(const TraceRow& row) const {
  const auto [column, separates_paths] = layout_.vehicles.value();
  // It may have gone at twice its latest speed and a little more, for a minute at the most.
  constexpr double kMaxSeconds = 60, kExtraSpeed = 20;
  const double seconds = options_.speed ? 1 : std::min(row.time - time_before_, kMaxSeconds);
  const double reach = (2 * speed_before_ + kExtraSpeed) * seconds;
  const bool goes_on = !separates_paths && glm::distance(row.position, position_before_) <= reach;
  if (goes_on || (row.event != Action::kPark && seconds > 0)) return;
  throw lines_.error(
      fmt::format("{} changes from {} to {} and the path breaks, so the file has several vehicles; "
                  "choose one, as in {}. "
                  "If it is one vehicle, give --columns vehicle=none",
                  printable(layout_.header.name_of(column)), in_quotes(vehicle_before_),
                  in_quotes(vehicle_), select_option(layout_.header, column, vehicle_before_)));
}

void TraceRows::derive_time(TraceRow& row) const {
  const double distance = glm::distance(glm::dvec3(row.position), glm::dvec3(position_before_));
  row.time = time_before_ + (std::isfinite(distance) ? distance / options_.speed.value() : 0);
  if (row.time > kMaxTime) throw lines_.error(fmt::format("the path takes over {:g} s", kMaxTime));
}

void TraceRows::check_time(const TraceRow& row) {
  const double step = row.time - time_before_;
  if (looks_like_hhmmss(time_before_, row.time, step_before_) && !options_.speed &&
      !layout_.columns.front().has_unit && layout_.times == TimeFormat::kPlain) {
    throw lines_.error(
        fmt::format("t goes from {} to {}, like a clock's hhmmss; write it as hh:mm:ss, or give "
                    "--time-unit s if it is in seconds",
                    time_before_, row.time));
  }
  if (step > 0) step_before_ = step;
  if (step >= 0 || clears(row.event)) return;
  // Rows that are merely out of order are a step or two apart.
  const bool restarts = step_before_ > 0 && -step > 1.5 * step_before_ &&
                        row.time < (first_time_.value_or(0) + time_before_) / 2;
  throw lines_.error(
      fmt::format("time runs backwards, from {} to {}{}", time_before_, row.time,
                  restarts ? ": a timer that restarts, as at each lap; " +
                                 advice_on_restart(csv_, layout_, csv_.fields_of(line_before_),
                                                   csv_.fields_of(line_))
                           : "; sort the rows, or name another column with --columns t=NAME"));
}

}  // namespace respawn::fuel
