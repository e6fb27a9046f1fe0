#include "harness/play/trace/trace_layout.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "harness/play/trace/trace_advice.h"
#include "harness/play/trace/trace_units.h"

namespace respawn::fuel {
namespace {

using Requests = std::map<Field, std::string>;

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
    assign_places();
    for (const Field field : kFields.values()) {
      if (!is_axis(field, Field::kX) && field <= Field::kEvent) assign(field, field);
    }
    std::ranges::sort(layout_.columns, {}, &TraceColumn::field);
    require_position_and_time();
    settle_times(csv_, options_, layout_);
    drop_doubtful_velocity();
    if (layout_.may_have_vehicles) layout_.vehicles = find_vehicle_column(csv_, layout_);
    describe();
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
      const std::optional<Field> named =
          std::exchange(headings_[requested_column(field, word)].field, std::nullopt);
      if (is_axis(field, Field::kX) && named && is_angle(*named)) axes[*named] = field;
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
  void assign_places() {
    const bool asked = requests_.contains(Field::kLongitude) || requests_.contains(Field::kEasting);
    for (const auto& [east, places] : {std::pair{Field::kLongitude, TraceLayout::Places::kDegrees},
                                       {Field::kEasting, TraceLayout::Places::kProjected}}) {
      if (asked ? !requests_.contains(east) : column_of(Field::kX) || !column_of(east)) continue;
      layout_.places = places;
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
      assign(column_of(Field::kAltitude) || requests_.contains(Field::kAltitude) ? Field::kAltitude
                                                                                 : Field::kZ,
             Field::kZ);
      return;
    }
    for (const Field axis : {Field::kX, Field::kY, Field::kZ}) assign(axis, axis);
    const auto east = std::ranges::find(headings_, Field::kLongitude, &Heading::field);
    if (east != headings_.end() && !requests_.contains(Field::kX))
      layout_.unused_degrees = fmt::format("--columns longitude={}", east - headings_.begin() + 1);
  }

  void assign(Field field, Field as) {
    if (field == Field::kTime && (options_.speed || options_.rate)) return;
    const std::optional<std::size_t> index = column_of(field);
    if (!index) return;
    TraceColumn column{as, *index, printable(header_.name_of(*index))};
    column.requested = requests_.contains(field);
    column.has_our_name = column.name == kFields[field];
    if (field != as) assigned_as_[as] = field;
    const std::string& own = headings_[*index].unit;
    apply_unit(column, field, own.empty() ? CsvReader::cell(header_.units, *index) : own, options_,
               file_, layout_);
    if (column.requested && is_negated(requests_[field])) {
      if (field >= Field::kDamage && field <= Field::kEvent)
        throw InputError("--columns", fmt::format("{} cannot take a minus sign", kFields[field]));
      column.scale *= -1;
      column.name.insert(0, "-");
    }
    if (options_.z_down && as >= Field::kZ && as <= Field::kNormalZ && index_of(as) % 3 == 0)
      column.scale *= -1;
    layout_.columns.push_back(std::move(column));
  }

  bool lacks(Field field) const { return layout_.find(field) == nullptr; }

  void require_position_and_time() {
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
    if (!options_.speed && !requests_.contains(height) &&
        layout_.places == TraceLayout::Places::kPlain) {
      throw error(fmt::format(
          "no column {0}; name it with --columns {0}=NAME{1}, or give --columns {0}=none for a "
          "level path",
          kFields[height], no_z ? " (and --up z if it is the height)" : ""));
    }
    layout_.z_up = no_z;
    layout_.note("there is no height, so the path lies level at 0{}",
                 layout_.places == TraceLayout::Places::kPlain
                     ? ""
                     : "; --columns altitude=NAME gives it one");
  }

  void drop_doubtful_velocity() {
    const auto is_velocity = [](const TraceColumn& column) {
      return is_axis(column.field, Field::kVelocityX);
    };
    const bool of_forza = std::ranges::count(header_.names, "israceon", name_key) > 0;
    const bool alone = std::ranges::count_if(layout_.columns, is_velocity) == 1;
    const char* why = of_forza         ? "Forza's VelocityX/Y/Z are in the car's frame"
                      : options_.speed ? "--speed sets the velocity"
                      : alone          ? "a velocity with one axis is a speed along the path"
                      : layout_.places == TraceLayout::Places::kDegrees
                          ? "the velocity's axes need not be east and north"
                          : nullptr;
    const auto is_guessed = [&](const TraceColumn& column) {
      return is_velocity(column) && !column.requested && (of_forza || !column.has_our_name);
    };
    if (why != nullptr && std::erase_if(layout_.columns, is_guessed) > 0)
      layout_.note("{}, so the file's is not used", why);
  }

  void describe() {
    std::vector<std::string> used;
    std::vector<std::string> unused;
    for (const TraceColumn& column : layout_.columns) {
      const std::string_view field =
          kFields[assigned_as_.emplace(column.field, column.field).first->second];
      used.push_back(column.name == field ? column.name : fmt::format("{}={}", field, column.name));
    }
    for (std::size_t i = 0; i < header_.names.size(); ++i) {
      if (std::ranges::count(layout_.columns, i, &TraceColumn::index) == 0 &&
          std::ranges::count(layout_.selections, i, &Selection::index) == 0)
        unused.push_back(in_quotes(header_.names[i]));
    }
    layout_.note("columns used: {}", joined(used));
    if (unused.size() > 8) layout_.note("{} other columns are not used", unused.size());
    if (!unused.empty() && unused.size() <= 8) layout_.note("not used: {}", joined(unused));
    if (options_.speed) layout_.note("t is derived from the path at {:g} m/s", *options_.speed);
    for (const auto& [x, name] :
         {std::pair{Field::kVelocityX, "velocity"}, std::pair{Field::kForwardX, "forward"}}) {
      if (lacks(x)) layout_.note("{} is derived from the motion", name);
    }
    if (layout_.places != TraceLayout::Places::kPlain) {
      layout_.note("{} are read as metres from the first point: x is east, and -z north",
                   layout_.places == TraceLayout::Places::kDegrees ? "degrees" : "map coordinates");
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
  std::map<Field, Field> assigned_as_;  // what an axis is called in --columns, if not x, y or z
  bool trusts_headings_ = true;         // false if they do not line up with the fields
};

}  // namespace

bool Selection::takes(const CsvReader& csv, const CsvReader::Row& row) const {
  const std::string_view cell = CsvReader::cell(row, index);
  if (lower_case(cell) == lower_case(value)) return true;
  // 2.0 is 2, but ids too long for a double are only text.
  const double number = parse_number<double>(value).value_or(NAN);
  return std::abs(number) < 1e15 && csv.guess_number(cell) == number;
}

TraceLayout find_layout(CsvReader& csv, const std::string& file, const TraceOptions& options) {
  return LayoutFinder(csv, file, options).find();
}

}  // namespace respawn::fuel
