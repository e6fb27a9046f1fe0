// Guesses the option that would settle a trace that is refused.
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <set>

#include "harness/io/output.h"
#include "harness/play/trace/trace_layout.h"

namespace respawn::fuel {
namespace {

using Values = std::vector<double>;

double range_of(const Values& values) {
  if (values.empty()) return NAN;
  const auto [low, high] = std::ranges::minmax(values);
  return high - low;
}

/// How uneven the steps are, or infinity if the values do not rise.
double unevenness(const Values& values) {
  Values steps;
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(values[i] - values[i - 1]);
  const bool rises = std::ranges::all_of(steps, [](double step) { return step >= 0; });
  return rises && range_of(values) > 0 ? range_of(steps) / range_of(values) : INFINITY;
}

/// Of a file with no header, whose four columns are a position and the one that rises evenly.
std::string columns_by_values(const CsvReader& csv, const TraceHeader& header) {
  std::array<Values, 4> columns;
  for (const CsvReader::Row& row : header.data) {
    for (std::size_t i = 0; i < 4; ++i)
      columns[i].push_back(csv.guess_number(CsvReader::cell(row, i)));
  }
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  std::ranges::sort(order, {}, [&](std::size_t i) { return unevenness(columns[i]); });
  // The time must be clearly more even than any other column.
  const double best = unevenness(columns[order[0]]);
  if (!(unevenness(columns[order[1]]) > 2 * best + 1e-6)) return "";
  std::sort(order.begin() + 1, order.end());
  const double y_range = range_of(columns[order[2]]);
  const bool z_is_height = y_range > 10 && y_range > 10 * range_of(columns[order[3]]);
  return fmt::format("--columns t={},x={},y={},z={}{}", order[0] + 1, order[1] + 1, order[2] + 1,
                     order[3] + 1, z_is_height ? " --up z" : "");
}

/// The length of the paths that the rows make if `column` says whose each is. It is infinite if
/// the paths have under two rows each, on average.
double length_of_paths(std::span<const CsvReader::Row* const> rows,
                       std::span<const glm::dvec3> places, std::size_t column) {
  std::map<std::string_view, glm::dvec3> latest;
  double length = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    glm::dvec3& from = latest.emplace(CsvReader::cell(*rows[i], column), places[i]).first->second;
    length += glm::distance(from, places[i]);
    from = places[i];
  }
  return 2 * latest.size() <= rows.size() ? length : INFINITY;
}

}  // namespace

std::string advice_on_columns(const CsvReader& csv, const TraceLayout& layout) {
  constexpr std::size_t kMaxListed = 30;
  const TraceHeader& header = layout.header;
  const std::string guess =
      header.names.empty() && layout.width == 4 ? columns_by_values(csv, header) : "";
  if (!guess.empty()) return "name the columns, probably as in " + guess;
  const CsvReader::Row& shown =
      header.names.empty() && !header.data.empty() ? header.data.front() : header.names;
  std::vector<std::string> listed;
  for (std::size_t i = 0; i < std::min(shown.size(), kMaxListed); ++i)
    listed.push_back(fmt::format("{} {}", i + 1, in_quotes(shown[i])));
  return fmt::format(
      "name the columns, by heading or by number, with --columns t=TIME,x=X,y=HEIGHT,z=Z or "
      "--columns t=TIME,longitude=LON,latitude=LAT; y=none is a level path. It has {}{}",
      joined(listed), shown.size() > listed.size() ? ", and more" : "");
}

std::string advice_on_extra_fields(const TraceHeader& header) {
  const CsvReader::Row& row = header.data.front();
  std::map<Field, std::size_t> known;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    if (const auto field = read_heading(header.names[i]).field) known.emplace(*field, i);
  }
  std::vector<std::string> pairs;
  pairs.reserve(known.size());
  for (const auto& [field, i] : known) pairs.push_back(fmt::format("{}={}", kFields[field], i + 1));
  const std::string fault =
      fmt::format("the header has {} names for {} fields", header.names.size(), row.size());
  if (joined(row).find('.') == std::string::npos && row.size() > header.names.size() + 1)
    return fault + "; decimal commas need quotes or semicolons. Else give numbers with --columns";
  return fault + "; give the fields' numbers with --columns" +
         (pairs.empty() ? ""
                        : fmt::format(", as in --columns {} if the names are those of the first {}",
                                      joined(pairs, ","), header.names.size()));
}

std::string select_option(const TraceHeader& header, std::size_t column, std::string_view value) {
  return "--select " + printable(shell_word(fmt::format("{}={}", header.word_for(column), value)));
}

std::string advice_on_restart(const CsvReader& csv, const TraceLayout& layout,
                              const CsvReader::Row& before, const CsvReader::Row& after) {
  const TraceHeader& header = layout.header;
  std::vector<std::string> ways;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    const std::string_view was = CsvReader::cell(before, i), is = CsvReader::cell(after, i);
    if (read_heading(header.names[i]).field == Field::kTime &&
        csv.guess_number(is) > csv.guess_number(was)) {
      ways.push_back("take the clock that runs on with --columns " +
                     shell_word("t=" + header.word_for(i)));
    }
    if (names_a_run(header.names[i]) && was != is)
      ways.push_back("replay one part with " + select_option(header, i, was));
  }
  if (!ways.empty()) return joined(ways, ", or ");
  return "name a clock that runs on with --columns t=NAME, or split the file above this line";
}

std::optional<VehicleColumn> find_vehicle_column(const CsvReader& csv, const TraceLayout& layout) {
  const TraceHeader& header = layout.header;
  std::vector<const CsvReader::Row*> rows;
  std::vector<glm::dvec3> places;
  std::set<std::string_view> times;
  for (const CsvReader::Row& row : header.data) {
    if (!layout.selects(csv, row)) continue;
    rows.push_back(&row);
    glm::dvec3& place = places.emplace_back(0);
    for (const TraceColumn& column : layout.columns) {
      const std::string_view cell = CsvReader::cell(row, column.index);
      if (column.field == Field::kTime) times.insert(cell);
      if (is_axis(column.field, Field::kX))
        place[static_cast<int>(index_of(column.field)) - 1] = csv.guess_number(cell);
    }
  }
  // A column past the end is empty in every row, so this takes them all for one path.
  const double as_one = length_of_paths(rows, places, SIZE_MAX);
  const bool shares_times = !times.empty() && 3 * times.size() <= 2 * rows.size();
  std::optional<VehicleColumn> best;
  int best_score = 0;
  for (std::size_t i = 0; i < layout.width; ++i) {
    if (std::ranges::count(layout.columns, i, &TraceColumn::index) > 0) continue;
    const std::string key = name_key(header.name_of(i));
    const bool named = names_a_vehicle(key);
    const bool may_be = named || key == "id" || key == "name";
    if (!may_be && !shares_times) continue;
    const double apart = length_of_paths(rows, places, i);
    if (!named && std::isinf(apart)) continue;  // a bare id may only number the rows
    const bool separates_paths = 4 * apart < as_one;
    // Separating the paths counts for more than any name.
    const int score =
        (separates_paths ? 4 : 0) + (may_be ? 1 : 0) + (named && key.ends_with("id") ? 1 : 0);
    if (score > best_score) best = {i, separates_paths};
    best_score = std::max(best_score, score);
  }
  return best;
}

}  // namespace respawn::fuel
