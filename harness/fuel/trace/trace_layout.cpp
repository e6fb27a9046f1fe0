#include "harness/fuel/trace/trace_layout.h"

#include <algorithm>
#include <map>
#include <set>

namespace respawn::fuel {
namespace {

using Sample = CsvReader::Sample;
using Requests = std::map<Field, std::string>;

constexpr std::size_t kSampledRows = 300;

Requests parse_requests(std::string_view columns) {
  Requests requests;
  if (columns.empty()) return requests;
  for (const std::string_view pair : split(columns, ',')) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) {
      throw InputError("--columns", fmt::format("{} is not FIELD=COLUMN", in_quotes(pair)));
    }
    const std::string name = lower_case(trim(pair.substr(0, equals)));
    const std::string column(trim(pair.substr(equals + 1)));
    if (const auto x = kFields.find(name + "_x"); x && column == "none") {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        requests[static_cast<Field>(index_of(*x) + axis)] = column;
      }
    } else if (const std::optional<Field> field = kFields.find(name)) {
      if (!requests.emplace(*field, column).second) {
        throw InputError("--columns", in_quotes(name) + " is given twice");
      }
    } else {
      throw InputError("--columns", unknown("field", name, kFields.names));
    }
  }
  return requests;
}

std::size_t count_numbers(const Sample& row) {
  return static_cast<std::size_t>(std::ranges::count_if(row.fields, [](std::string field) {
    std::ranges::replace(field, ',', '.');
    return parse_number<double>(field).has_value();
  }));
}

class LayoutFinder {
 public:
  LayoutFinder(CsvReader& csv, const std::string& file, const TraceOptions& options)
      : csv_(csv),
        file_(file),
        options_(options),
        requests_(parse_requests(options.columns)),
        rows_(csv.sample(kSampledRows)) {}

  TraceLayout find() {
    if (rows_.empty()) throw InputError(file_, "the file is empty");
    find_header_and_data();
    read_headings();
    for (const Field field : kFields.values()) assign(field);
    layout_.z_up = options_.z_up.value_or(false);
    layout_.speed = options_.speed;
    require_position_and_time();
    drop_velocity_in_cars_frame();
    describe();
    return std::move(layout_);
  }

 private:
  std::size_t known_names(const Sample& row) const {
    return static_cast<std::size_t>(std::ranges::count_if(row.fields, [&](const std::string& name) {
      const auto requested = [&](const auto& request) { return request.second == name; };
      return !parse_number<double>(name) &&
             (read_heading(name).field || std::ranges::any_of(requests_, requested));
    }));
  }

  bool is_data(std::size_t row) const {
    const auto numeric = [&](std::size_t i) {
      const std::size_t numbers = count_numbers(rows_[i]);
      return !is_comment(rows_[i].fields.front()) && numbers >= 2 &&
             2 * numbers >= rows_[i].fields.size();
    };
    return numeric(row) && (row + 1 == rows_.size() || count_numbers(rows_[row + 1]) >= 2);
  }

  void find_header_and_data() {
    std::size_t data = 0;
    while (data < rows_.size() && !is_data(data)) ++data;
    std::optional<std::size_t> header;
    std::size_t most = 1;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (row > data && (header || count_numbers(rows_[row]) > 0)) continue;
      const std::size_t known = known_names(rows_[row]);
      if (known < most) continue;
      most = known;
      header = row;
    }
    if (header) {
      data = *header + 1;
      if (data < rows_.size() && is_units_row(rows_[data])) units_ = rows_[data++].fields;
    } else if (data > 0 && data < rows_.size() &&
               rows_[data - 1].fields.size() >= rows_[data].fields.size() &&
               count_numbers(rows_[data - 1]) == 0) {
      header = data - 1;
    }
    if (header) take_header(rows_[*header]);
    if (data == rows_.size()) throw InputError(file_, "the file has no rows of numbers");
    data_ = std::span(rows_).subspan(data);
    layout_.first_data_line = data_.front().line;
    layout_.width = header ? header_.size() : data_.front().fields.size();
    if (data > (header ? 2U : 0U)) note("the data starts at line {}", layout_.first_data_line);
  }

  void take_header(const Sample& row) {
    header_line_ = row.line;
    header_ = row.fields;
    header_[0] = trim(std::string_view(header_[0])
                          .substr(std::min(header_[0].find_first_not_of("#/"), header_[0].size())));
    if (header_[0].empty() && row.fields[0] != header_[0]) header_.erase(header_.begin());
  }

  static bool is_units_row(const Sample& row) {
    const auto is_unit = [](const std::string& text) {
      const std::string key = name_key(text);
      return !key.empty() && (unit_scale(Field::kTime, key) || unit_scale(Field::kX, key));
    };
    const bool sentence = is_comment(row.fields.front()) && row.fields.size() < 2;
    const bool words = count_numbers(row) == 0 && row.fields.size() >= 2;
    return !sentence && (is_comment(row.fields.front()) ? words && is_unit(row.fields[1])
                                                        : words || is_unit(row.fields.front()));
  }

  std::size_t requested_column(Field field, const std::string& column) const {
    std::vector<std::size_t> matches;
    for (std::size_t i = 0; i < header_.size(); ++i) {
      if (header_[i] == column) matches.push_back(i);
    }
    for (std::size_t i = 0; matches.empty() && i < header_.size(); ++i) {
      if (!name_key(column).empty() && name_key(header_[i]) == name_key(column)) return i;
    }
    if (matches.size() == 1) return matches.front();
    if (matches.size() > 1) throw ambiguous(field, matches[0], matches[1]);
    if (const std::optional<double> number = parse_number<double>(column)) {
      if (*number >= 1 && *number <= static_cast<double>(layout_.width) &&
          *number == std::floor(*number)) {
        return static_cast<std::size_t>(*number) - 1;
      }
      throw error(fmt::format("--columns asks for column {}, but there are columns 1 to {}",
                              *number, layout_.width));
    }
    const std::vector<std::string_view> names(header_.begin(), header_.end());
    throw error(fmt::format("no column {} for {}; {}", in_quotes(column), kFields[field],
                            names.empty() ? "the file has no header, so give a number from 1"
                                          : suggestion(column, names)));
  }

  /// A column that is asked for by name or number is not also recognised by its heading.
  void read_headings() {
    std::ranges::transform(header_, std::back_inserter(headings_), read_heading);
    for (const auto& [field, column] : requests_) {
      const std::size_t index = column == "none" ? SIZE_MAX : requested_column(field, column);
      if (index < headings_.size()) headings_[index].field.reset();
    }
  }

  std::optional<std::size_t> recognised_column(Field field) const {
    std::set<std::pair<int, std::size_t>> by_rank;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (headings_[i].field == field) by_rank.emplace(headings_[i].rank, i);
    }
    if (by_rank.empty()) return std::nullopt;
    const auto [rank, best] = *by_rank.begin();
    if (by_rank.size() > 1 && std::next(by_rank.begin())->first == rank) {
      throw ambiguous(field, best, std::next(by_rank.begin())->second);
    }
    return best;
  }

  void assign(Field field) {
    const auto request = requests_.find(field);
    if (field == Field::kTime && options_.speed) return;
    if (request != requests_.end() && request->second == "none") return;
    const std::optional<std::size_t> index = request != requests_.end()
                                                 ? requested_column(field, request->second)
                                                 : recognised_column(field);
    if (!index) return;
    const std::string name =
        header_.empty() ? fmt::format("column {}", *index + 1) : printable(header_[*index]);
    std::string unit = header_.empty() ? "" : headings_[*index].unit;
    if (unit.empty() && *index < units_.size()) unit = name_key(units_[*index]);
    const std::optional<double> scale = unit_scale(field, unit);
    if (!scale) {
      throw error(fmt::format("{} is in the unknown unit {}; {} needs metres and seconds", name,
                              in_quotes(unit), kFields[field]));
    }
    if (*scale != 1) note("{} is in {}, so it is multiplied by {:g}", name, unit, *scale);
    layout_.columns.push_back({field, *index, name, *scale});
  }

  bool lacks(Field field) const { return layout_.find(field) == nullptr; }

  void require_position_and_time() {
    const bool no_y = lacks(Field::kY);
    const bool no_z = lacks(Field::kZ);
    if (lacks(Field::kX) || (no_y && no_z)) {
      const std::string what = header_.empty() ? "the file has no header"
                                               : (lacks(Field::kX) ? "no column x" : "no column y");
      throw error(fmt::format("{}; name the columns, by heading or by number, as in {}", what,
                              guess_options(csv_, data_)));
    }
    if (lacks(Field::kTime) && !options_.speed) {
      throw error(
          "no column t with the time in seconds; name it with --columns t=NAME, or drive along "
          "the path with --speed 30 (m/s)");
    }
    if (no_y == no_z) return;
    const Field height = no_y ? Field::kY : Field::kZ;
    if (!options_.speed && !requests_.contains(height)) {
      throw error(fmt::format(
          "no column {0}; name it with --columns {0}=NAME, or give --columns {0}=none for a level "
          "path",
          kFields[height]));
    }
    layout_.z_up = no_z;
    note("there is no height, so the path lies level at 0");
  }

  void drop_velocity_in_cars_frame() {
    const TraceColumn* velocity = layout_.find(Field::kVelocityX);
    if (velocity == nullptr || requests_.contains(Field::kVelocityX)) return;
    if (std::ranges::none_of(header_,
                             [](const auto& name) { return name_key(name) == "israceon"; })) {
      if (velocity->name == "velocity_x" || !velocity_is_in_cars_frame(csv_, data_, layout_))
        return;
      throw error(fmt::format(
          "{} and its neighbours do not point along the motion, so they seem to be in the car's "
          "frame; give --columns velocity=none to derive the velocity, or name them to use them",
          velocity->name));
    }
    note("Forza's VelocityX/Y/Z are in the car's frame, so they are not used");
    std::erase_if(layout_.columns, [](const TraceColumn& column) {
      return column.field >= Field::kVelocityX && column.field <= Field::kVelocityZ;
    });
  }

  void describe() {
    std::vector<std::string> used;
    std::vector<std::string> unused;
    for (const TraceColumn& column : layout_.columns) {
      const std::string_view field = kFields[column.field];
      used.push_back(column.name == field ? column.name : fmt::format("{}={}", field, column.name));
    }
    for (std::size_t i = 0; i < header_.size(); ++i) {
      if (std::ranges::count(layout_.columns, i, &TraceColumn::index) == 0) {
        unused.push_back(in_quotes(header_[i]));
      }
    }
    note("columns used: {}", joined(used));
    if (unused.size() > 8) note("{} other columns are not used", unused.size());
    if (!unused.empty() && unused.size() <= 8) note("not used: {}", joined(unused));
    if (options_.speed) note("t is derived from the path at {:g} m/s", *options_.speed);
    for (const auto& [x, name] :
         {std::pair{Field::kVelocityX, "velocity"}, std::pair{Field::kForwardX, "forward"}}) {
      if (lacks(x)) note("{} is derived from the motion", name);
    }
    if (layout_.z_up) note("z is up, so (x, y, z) is read as (x, z, -y)");
    if (!options_.z_up && !layout_.z_up && seems_z_up(csv_, data_, layout_)) {
      note("y is read as the height, but z varies far less; if z is up, give --up z");
    }
  }

  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) {
    layout_.notes.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  InputError error(const std::string& cause) const {
    return {file_, header_.empty() ? layout_.first_data_line : header_line_, cause};
  }

  InputError ambiguous(Field field, std::size_t a, std::size_t b) const {
    return error(
        fmt::format("columns {} ({}) and {} ({}) could both be {}; choose with --columns {}={}",
                    a + 1, in_quotes(header_[a]), b + 1, in_quotes(header_[b]), kFields[field],
                    kFields[field], a + 1));
  }

  const CsvReader& csv_;
  const std::string& file_;
  const TraceOptions& options_;
  Requests requests_;
  std::vector<Sample> rows_;
  std::span<const Sample> data_;
  std::vector<std::string> header_;
  std::vector<Heading> headings_;
  std::vector<std::string> units_;
  std::size_t header_line_ = 0;
  TraceLayout layout_;
};

}  // namespace

TraceLayout find_layout(CsvReader& csv, const std::string& file, const TraceOptions& options) {
  return LayoutFinder(csv, file, options).find();
}

}  // namespace respawn::fuel
