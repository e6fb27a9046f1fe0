#include "harness/play/trace/trace.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxVehicles = 100'000;
constexpr std::size_t kMaxSuggestedName = 200;

struct Header {
  std::size_t name = 0;
  std::vector<std::pair<Setting, std::size_t>> columns;
};

/// The number in a heading such as 599, #599 or vp599.
std::optional<double> parameter_in(std::string_view cell) {
  std::string text = lower_case(trim(cell.substr(cell.starts_with('#') ? 1 : 0)));
  std::ranges::replace(text, ',', '.');
  return parse_number<double>(text.substr(text.starts_with("vp") ? 2 : 0));
}

std::optional<std::size_t> column_of(const std::vector<std::optional<double>>& parameters,
                                     int number) {
  const auto found = std::find(parameters.begin(), parameters.end(), number);
  if (found == parameters.end()) return std::nullopt;
  return static_cast<std::size_t>(found - parameters.begin());
}

Header read_header(CsvReader& csv, const LineReader& table) {
  std::vector<int> missing;
  for (const CsvReader::Row* row = csv.next(); row != nullptr; row = csv.next()) {
    std::vector<std::optional<double>> parameters;
    std::ranges::transform(*row, std::back_inserter(parameters), parameter_in);
    Header header{.name = column_of(parameters, 0).value_or(0)};
    missing.clear();
    for (const Setting& setting : kSettings) {
      if (setting.number == 0) continue;
      const std::optional<std::size_t> column = column_of(parameters, setting.number);
      if (column) header.columns.emplace_back(setting, *column);
      if (!column) missing.push_back(setting.number);
    }
    if (missing.empty()) return header;
    if (header.columns.size() >= 2) throw table.error(fmt::format("no column {}", missing.front()));
  }
  if (missing.empty()) throw InputError(table.name(), "the file is empty");
  throw InputError(table.name(), "no header with the columns " + joined(missing));
}

Rules read_row(const CsvReader& csv, const CsvReader::Row& row, const Header& header,
               const LineReader& table) {
  Rules rules;
  for (const auto& [setting, column] : header.columns) {
    const std::string_view cell = CsvReader::cell(row, column);
    const bool is_flag = setting.name == "drives_on_water";
    std::optional<float> number = csv.number<float>(cell);
    if (!number && is_flag) number = parse_truth(cell);
    if (!number || std::isnan(*number)) {
      throw table.error(
          fmt::format("column {} is {}, which is not a number", setting.number, in_quotes(cell)));
    }
    setting.set(rules, is_flag && *number != 1 ? 0 : *number);
  }
  return rules;
}

}  // namespace

VehicleParams read_vehicle(LineReader& table, std::string_view name) {
  CsvReader csv(table);
  const Header header = read_header(csv, table);
  std::vector<std::string> names;
  std::optional<Rules> found;
  while (const CsvReader::Row* row = csv.next()) {
    if (header.name >= row->size() || is_comment(row->front())) continue;
    const std::string key = lower_case((*row)[header.name]);
    const bool is_summary_row = key == "max" || key == "min" || key == "constant";
    if (key.empty() || is_summary_row) continue;
    if (names.size() == kMaxVehicles) throw table.error(over_limit(kMaxVehicles, "vehicles"));
    names.emplace_back((*row)[header.name].substr(0, kMaxSuggestedName));
    if (key != lower_case(name)) continue;
    const Rules values = read_row(csv, *row, header, table);
    const auto differs = [&](const Setting& each) {
      return found && each.get(*found) != each.get(values);
    };
    if (std::ranges::any_of(kSettings, differs)) {
      throw table.error(fmt::format("{} is listed again, with other values", in_quotes(name)));
    }
    found = values;
  }
  if (!found) {
    const std::vector<std::string_view> known(names.begin(), names.end());
    throw InputError(table.name(),
                     fmt::format("no vehicle {}; {}", in_quotes(name), suggestion(name, known)));
  }
  return found->params;
}

}  // namespace respawn::fuel
