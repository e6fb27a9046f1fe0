#include "harness/play/trace/trace_layout.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace respawn::fuel {
namespace {

/// The column that --columns gives for each field.
using Requests = std::map<Field, std::string>;

/// A time between `from` and `to` falls in our century only if it is counted in that way.
struct Epoch {
  double from, to;
  double scale;
  const char* name;
};

constexpr std::array<Epoch, 5> kEpochs{{
    {9.4e11, 4.1e12, 1e-3, "milliseconds since 1970"},
    {9.4e14, 4.1e15, 1e-6, "microseconds since 1970"},
    {9.4e17, 4.1e18, 1e-9, "nanoseconds since 1970"},
    {1.25e17, 1.6e17, 1e-7, "Windows' ticks of 100 ns"},
    {6.3e17, 6.7e17, 1e-7, ".NET's ticks of 100 ns"},
}};

std::string advice_on_unit(Field field) {
  if (field == Field::kTime) return "say which it is in with --time-unit";
  if (is_length(field)) return "say which it is in with --unit";
  return fmt::format("convert it and take that out of its heading, or give --columns {}=none",
                     is_axis(field, Field::kVelocityX) ? "velocity" : kFields[field]);
}

std::pair<std::string, std::string> sides_of(std::string_view pair, const char* option,
                                             const char* form) {
  const std::size_t equals = pair.find('=');
  if (equals == std::string_view::npos)
    throw InputError(option, fmt::format("{} is not {}", in_quotes(pair), form));
  return {std::string(trim(pair.substr(0, equals))), std::string(trim(pair.substr(equals + 1)))};
}

Requests parse_requests(std::string_view columns, bool& may_have_vehicles) {
  Requests requests;
  if (columns.empty()) return requests;
  for (const std::string_view pair : split(columns, ',')) {
    auto [name, column] = sides_of(pair, "--columns", "FIELD=COLUMN");
    name = lower_case(name);
    if (name == "vehicle" && column == "none") {
      may_have_vehicles = false;
    } else if (const auto x = kFields.find(name + "_x"); x && column == "none") {
      for (std::size_t axis = 0; axis < 3; ++axis) requests[axis_of(*x, axis)] = column;
    } else if (const std::optional<Field> field = kFields.find(name)) {
      if (!requests.emplace(*field, column).second)
        throw InputError("--columns", in_quotes(name) + " is given twice");
    } else {
      throw InputError("--columns", unknown("field", name, kFields.names));
    }
  }
  return requests;
}

class LayoutFinder {
 public:
  LayoutFinder(CsvReader& csv, const std::string& file, const TraceOptions& options)
      : csv_(csv),
        file_(file),
        options_(options),
        requests_(parse_requests(options.columns, layout_.may_have_vehicles)) {
    std::vector<std::string> wanted;
    for (const auto& request : requests_) wanted.push_back(request.second);
    layout_.header = find_header(csv, file, wanted);
  }

  TraceLayout find() {
    if (header_.has_preamble) layout_.note("the data starts at line {}", header_.first_data_line);
    measure_width();
    read_headings();
    for (const std::string& pair : options_.select) {
      const auto [name, value] = sides_of(pair, "--select", "COLUMN=VALUE");
      layout_.selections.push_back({column_called(name, "--select"), value});
    }
    layout_.z_up = options_.z_up.value_or(false);
    assign_position();
    for (const Field field : kFields.values()) {
      if (!is_axis(field, Field::kX) && field <= Field::kEvent) assign(field, field);
    }
    std::ranges::sort(layout_.columns, {}, &TraceColumn::field);
    require_position_and_time();
    detect_time_format();
    drop_unreliable_velocity();
    if (layout_.may_have_vehicles) layout_.vehicles = find_vehicle_column(csv_, layout_);
    write_notes();
    return std::move(layout_);
  }

 private:
  void measure_width() {
    const std::size_t names = header_.names.size();
    const auto is_wider = [&](const CsvReader::Row& row) {
      return row.size() > names && !is_comment(row[names]);
    };
    layout_.width = names;
    if (header_.data.empty() || !std::ranges::all_of(header_.data, is_wider)) return;
    layout_.width = header_.data.front().size();
    if (names == 0) return;
    if (!requests_.contains(Field::kX) && !requests_.contains(Field::kLongitude) &&
        !requests_.contains(Field::kEasting))
      throw error(advice_on_extra_fields(header_));
    trusts_headings_ = false;
  }

  /// By its heading, or by its number from 1.
  std::size_t column_called(const std::string& word, std::string_view purpose) const {
    const std::vector<std::string>& names = header_.names;
    if (const auto first = std::ranges::find(names, word); first != names.end()) {
      const auto index = static_cast<std::size_t>(first - names.begin());
      if (std::ranges::count(names, word) == 1) return index;
      throw error(fmt::format("several columns are called {}; give the number, such as {}",
                              in_quotes(word), index + 1));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!name_key(word).empty() && name_key(names[i]) == name_key(word)) return i;
    }
    if (const std::optional<double> number = parse_number<double>(word)) {
      if (*number >= 1 && *number <= static_cast<double>(layout_.width) &&
          *number == std::floor(*number)) {
        return static_cast<std::size_t>(*number) - 1;
      }
      throw error(fmt::format("no column {} for {}; there are columns 1 to {}", *number, purpose,
                              layout_.width));
    }
    const std::vector<std::string_view> known(names.begin(), names.end());
    throw error(fmt::format("no column {} for {}; {}", in_quotes(word), purpose,
                            known.empty() ? "the file has no header, so give a number from 1"
                                          : suggestion(word, known)));
  }

  bool is_negated(const std::string& word) const {
    return word.starts_with('-') && std::ranges::count(header_.names, word) == 0;
  }

  std::size_t requested_column(Field field, const std::string& word) const {
    return column_called(word.substr(is_negated(word) ? 1 : 0), kFields[field]);
  }

  /// A column that is asked for by name or number is not also recognised by its heading.
  void read_headings() {
    std::ranges::transform(header_.names, std::back_inserter(headings_), read_heading);
    headings_.resize(layout_.width);
    std::map<Field, Field> axes;  // by the angle that their heading names
    for (const auto& [field, word] : requests_) {
      if (word == "none") continue;
      std::optional<Field>& named = headings_[requested_column(field, word)].field;
      if (is_axis(field, Field::kX) && named && is_angle(*named)) axes[*named] = field;
      named.reset();
    }
    // Degrees stay degrees, whichever axes they are given for.
    if (axes.size() < 2 || !options_.unit.empty()) return;
    for (const auto& [angle, axis] : axes) requests_[angle] = requests_.extract(axis).mapped();
  }

  std::optional<std::size_t> column_of(Field field) const {
    if (const auto request = requests_.find(field); request != requests_.end()) {
      if (request->second == "none") return std::nullopt;
      return requested_column(field, request->second);
    }
    std::set<std::pair<int, std::size_t>> by_rank;
    for (std::size_t i = 0; trusts_headings_ && i < headings_.size(); ++i) {
      if (headings_[i].field == field) by_rank.emplace(headings_[i].rank, i);
    }
    if (by_rank.empty()) return std::nullopt;
    const auto [rank, best] = *by_rank.begin();
    if (by_rank.size() == 1 || std::next(by_rank.begin())->first != rank) return best;
    const std::size_t rival = std::next(by_rank.begin())->second;
    throw error(
        fmt::format("columns {0} ({1}) and {2} ({3}) could both be {4}; choose with --columns "
                    "{4}={0} or {4}={2}",
                    best + 1, in_quotes(header_.names[best]), rival + 1,
                    in_quotes(header_.names[rival]), kFields[field]));
  }

  /// x, y and z win over degrees and map coordinates, unless those are asked for.
  void assign_position() {
    const bool asked = requests_.contains(Field::kLongitude) || requests_.contains(Field::kEasting);
    for (const auto& [east, coordinates] : {std::pair{Field::kLongitude, Coordinates::kDegrees},
                                            {Field::kEasting, Coordinates::kProjected}}) {
      const bool chosen =
          asked ? requests_.contains(east) : !column_of(Field::kX) && column_of(east);
      if (!chosen) continue;
      layout_.coordinates = coordinates;
      layout_.z_up = true;
      assign(east, Field::kX);
      assign(axis_of(east, 1), Field::kY);
      if (lacks(Field::kY)) {
        throw error(fmt::format("no column {0}; name it with --columns {0}=NAME",
                                kFields[axis_of(east, 1)]));
      }
      for (const Field height : {Field::kX, Field::kY, Field::kZ}) {
        if (requests_.contains(height)) requests_.emplace(Field::kAltitude, requests_[height]);
      }
      const bool has_altitude = column_of(Field::kAltitude) || requests_.contains(Field::kAltitude);
      assign(has_altitude ? Field::kAltitude : Field::kZ, Field::kZ);
      return;
    }
    for (const Field axis : {Field::kX, Field::kY, Field::kZ}) assign(axis, axis);
    const auto east = std::ranges::find(headings_, Field::kLongitude, &Heading::field);
    if (east != headings_.end() && !requests_.contains(Field::kX))
      layout_.unused_degrees = fmt::format("--columns longitude={}", east - headings_.begin() + 1);
  }

  /// Adds the column of `field`, if there is one, to be read as the field `as`.
  void assign(Field field, Field as) {
    if (field == Field::kTime && (options_.speed || options_.rate)) return;
    const std::optional<std::size_t> index = column_of(field);
    if (!index) return;
    TraceColumn column{as, *index, printable(header_.name_of(*index))};
    column.requested = requests_.contains(field);
    column.has_our_name = column.name == kFields[field];
    original_fields_[as] = field;
    const std::string& own = headings_[*index].unit;
    apply_unit(column, field, own.empty() ? CsvReader::cell(header_.units, *index) : own);
    if (column.requested && is_negated(requests_[field])) {
      if (field >= Field::kDamage && field <= Field::kEvent)
        throw InputError("--columns", fmt::format("{} cannot take a minus sign", kFields[field]));
      column.scale *= -1;
      column.name.insert(0, "-");
    }
    // The vectors follow the time in threes, so each z is a multiple of 3.
    const bool is_z = as >= Field::kZ && as <= Field::kNormalZ && index_of(as) % 3 == 0;
    if (options_.z_down && is_z) column.scale *= -1;
    layout_.columns.push_back(std::move(column));
  }

  /// Sets the column's scale from the unit `written` in the file, or else from an option.
  void apply_unit(TraceColumn& column, Field field, std::string_view written) {
    const bool is_speed = is_axis(field, Field::kVelocityX);
    const bool is_time = field == Field::kTime;
    const bool is_date = is_time && written.find(':') != std::string::npos;
    std::string unit(is_date || is_no_unit(written) ? "" : written);
    const std::string& given = is_time ? options_.time_unit : options_.unit;
    const bool option_applies = !given.empty() && (is_time || is_speed || is_length(field));
    if (option_applies && (unit.empty() || !unit_scale(field, unit)))
      unit = given + (is_speed ? "/s" : "");
    const std::optional<double> scale = unit_scale(field, unit);
    if (!scale) {
      throw error(
          fmt::format("{} is in {}, which is no known unit of {}; choose another column, or {}",
                      column.name, in_quotes(unit), kFields[field], advice_on_unit(field)));
    }
    column.scale = *scale;
    column.has_unit = !unit.empty();
    if (*scale != 1)
      layout_.note("{} is in {}, so it is multiplied by {:g}", column.name, printable(unit),
                   *scale);
  }

  /// Recognises dates, and counts since an epoch, by the first row's time.
  void detect_time_format() {
    TraceColumn& time = layout_.columns.front();
    if (time.field != Field::kTime) return;
    std::string_view first;
    for (const CsvReader::Row& row : header_.data) {
      if (is_blank(first)) first = CsvReader::cell(row, time.index);
    }
    if (first.find(':') != std::string_view::npos) {
      layout_.times = TimeFormat::kDates;
      time.has_unit = true;
      layout_.note("{} is a clock's time, so t counts from the first row", time.name);
      return;
    }
    if (time.scale == unit_scale(Field::kTime, "d")) layout_.times = TimeFormat::kSinceEpoch;
    const double count = csv_.guess_number(first);
    for (const Epoch& epoch : kEpochs) {
      const bool is_asked_for = !options_.time_unit.empty() && time.scale == epoch.scale;
      if (!(count > epoch.from && count < epoch.to) || (time.has_unit && !is_asked_for)) continue;
      layout_.times = TimeFormat::kSinceEpoch;
      time.scale = epoch.scale;
      time.has_unit = true;
      layout_.note("{} is read as {}, and t counts from the first row; --time-unit changes that",
                   time.name, epoch.name);
    }
  }

  bool lacks(Field field) const { return layout_.find(field) == nullptr; }

  void require_position_and_time() {
    const bool is_plain = layout_.coordinates == Coordinates::kPlain;
    const bool no_y = lacks(Field::kY);
    const bool no_z = lacks(Field::kZ);
    if (lacks(Field::kX) || (no_y && no_z)) {
      const char* what = lacks(Field::kX) ? "no column x" : "no column y";
      throw error(fmt::format("{}; {}", header_.names.empty() ? "the file has no header" : what,
                              advice_on_columns(csv_, layout_)));
    }
    if (lacks(Field::kTime) && !options_.speed && !options_.rate) {
      throw error(
          "no column t with the time; name it with --columns t=NAME. With no time, give the rows a "
          "second with --rate, or drive along the path at a steady --speed, in m/s");
    }
    if (no_y == no_z) return;
    const Field height = no_y ? Field::kY : Field::kZ;
    if (!options_.speed && !requests_.contains(height) && is_plain) {
      throw error(fmt::format(
          "no column {0}; name it with --columns {0}=NAME{1}, or give --columns {0}=none for a "
          "level path",
          kFields[height], no_z ? " (and --up z if it is the height)" : ""));
    }
    layout_.z_up = no_z;
    layout_.note("there is no height, so the path lies level at 0{}",
                 is_plain ? "" : "; --columns altitude=NAME gives it one");
  }

  void drop_unreliable_velocity() {
    const auto is_velocity = [](const TraceColumn& column) {
      return is_axis(column.field, Field::kVelocityX);
    };
    const bool of_forza = std::ranges::count(header_.names, "israceon", name_key) > 0;
    const bool alone = std::ranges::count_if(layout_.columns, is_velocity) == 1;
    const char* why = nullptr;
    if (of_forza) {
      why = "Forza's VelocityX/Y/Z are in the car's frame";
    } else if (options_.speed) {
      why = "--speed sets the velocity";
    } else if (alone) {
      why = "a velocity with one axis is a speed along the path";
    } else if (layout_.coordinates == Coordinates::kDegrees) {
      why = "the velocity's axes need not be east and north";
    } else {
      return;
    }
    const auto is_guessed = [&](const TraceColumn& column) {
      return is_velocity(column) && !column.requested && (of_forza || !column.has_our_name);
    };
    const std::size_t dropped = std::erase_if(layout_.columns, is_guessed);
    if (dropped > 0) layout_.note("{}, so the file's is not used", why);
  }

  void write_notes() {
    constexpr std::size_t kMaxNamed = 8;
    std::vector<std::string> used;
    std::vector<std::string> unused;
    for (const TraceColumn& column : layout_.columns) {
      const std::string_view field = kFields[original_fields_.at(column.field)];
      used.push_back(column.name == field ? column.name : fmt::format("{}={}", field, column.name));
    }
    for (std::size_t i = 0; i < header_.names.size(); ++i) {
      if (std::ranges::count(layout_.columns, i, &TraceColumn::index) == 0 &&
          std::ranges::count(layout_.selections, i, &Selection::index) == 0)
        unused.push_back(in_quotes(header_.names[i]));
    }
    layout_.note("columns used: {}", joined(used));
    if (unused.size() > kMaxNamed) {
      layout_.note("{} other columns are not used", unused.size());
    } else if (!unused.empty()) {
      layout_.note("not used: {}", joined(unused));
    }
    if (options_.speed) layout_.note("t is derived from the path at {:g} m/s", *options_.speed);
    if (lacks(Field::kVelocityX)) layout_.note("velocity is derived from the motion");
    if (lacks(Field::kForwardX)) layout_.note("forward is derived from the motion");
    if (layout_.coordinates != Coordinates::kPlain) {
      layout_.note("{} are read as metres from the first point: x is east, and -z north",
                   layout_.coordinates == Coordinates::kDegrees ? "degrees" : "map coordinates");
    } else if (layout_.z_up) {
      layout_.note("z is {}, so (x, y, z) is read as (x, {}z, -y)", options_.z_down ? "down" : "up",
                   options_.z_down ? "-" : "");
    }
  }

  InputError error(const std::string& cause) const { return {file_, header_.line, cause}; }

  const CsvReader& csv_;
  const std::string& file_;
  const TraceOptions& options_;
  TraceLayout layout_;
  Requests requests_;
  const TraceHeader& header_ = layout_.header;
  std::vector<Heading> headings_;
  std::map<Field, Field> original_fields_;  // such as longitude, for the column read as x
  bool trusts_headings_ = true;             // false if they do not line up with the fields
};

}  // namespace

bool TraceLayout::selects(const CsvReader& csv, const CsvReader::Row& row) const {
  constexpr double kMaxExactInteger = 1e15;
  return std::ranges::all_of(selections, [&](const Selection& selection) {
    const std::string_view cell = CsvReader::cell(row, selection.index);
    if (lower_case(cell) == lower_case(selection.value)) return true;
    // 2.0 is 2, but ids too long for a double are only text.
    const double number = parse_number<double>(selection.value).value_or(NAN);
    return std::abs(number) < kMaxExactInteger && csv.guess_number(cell) == number;
  });
}

TraceLayout find_layout(CsvReader& csv, const std::string& file, const TraceOptions& options) {
  return LayoutFinder(csv, file, options).find();
}

}  // namespace respawn::fuel
