#include "harness/scenario/vehicle_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/io/csv.h"

namespace respawn::harness {
namespace {

constexpr std::array<int, 6> kParameters{599, 627, 628, 629, 630, 631};
constexpr std::size_t kMaxVehicles = 100'000;

struct Header {
  std::size_t name = 0;
  std::array<std::size_t, kParameters.size()> columns{};
};

std::optional<std::size_t> column_of(const CsvReader::Row& row, int parameter) {
  const auto found = std::ranges::find_if(row, [&](std::string_view cell) {
    std::string text = lower_case(trim(cell.substr(cell.starts_with('#') ? 1 : 0)));
    std::ranges::replace(text, ',', '.');
    return parse_number<double>(text.substr(text.starts_with("vp") ? 2 : 0)) == parameter;
  });
  if (found == row.end()) return std::nullopt;
  return static_cast<std::size_t>(found - row.begin());
}

Header read_header(CsvReader& csv, const LineReader& table) {
  while (const CsvReader::Row* row = csv.next()) {
    const auto present = [&](int parameter) { return column_of(*row, parameter).has_value(); };
    if (std::ranges::count_if(kParameters, present) < 2) continue;
    Header header{.name = column_of(*row, 0).value_or(0)};
    for (std::size_t i = 0; i < kParameters.size(); ++i) {
      const std::optional<std::size_t> column = column_of(*row, kParameters[i]);
      if (!column) throw table.error(fmt::format("no column {}", kParameters[i]));
      header.columns[i] = *column;
    }
    return header;
  }
  throw InputError(table.name(),
                   fmt::format("no header with the columns {}", fmt::join(kParameters, ", ")));
}

std::array<float, kParameters.size()> read_values(const CsvReader& csv, const CsvReader::Row& row,
                                                  const Header& header, const LineReader& table) {
  std::array<float, kParameters.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string_view cell = header.columns[i] < row.size() ? row[header.columns[i]] : "";
    std::optional<float> number = csv.number<float>(cell);
    if (!number && kParameters[i] == 631) number = parse_truth(cell);
    if (!number || std::isnan(*number)) {
      throw table.error(
          fmt::format("column {} is {}, which is not a number", kParameters[i], in_quotes(cell)));
    }
    values[i] = *number;
  }
  return values;
}

}  // namespace

VehicleParams read_vehicle(LineReader& table, std::string_view name) {
  CsvReader csv(table);
  const Header header = read_header(csv, table);
  std::vector<std::string> names;
  std::optional<std::array<float, kParameters.size()>> found;
  while (const CsvReader::Row* row = csv.next()) {
    if (header.name >= row->size() || is_comment(row->front())) continue;
    const std::string key = lower_case((*row)[header.name]);
    if (key.empty() || key == "max" || key == "min" || key == "constant")
      continue;  // the table's summary rows
    if (names.size() == kMaxVehicles) {
      throw table.error(fmt::format("over the limit of {} vehicles", with_commas(kMaxVehicles)));
    }
    names.emplace_back((*row)[header.name].substr(0, 200));
    if (key != lower_case(name)) continue;
    const auto values = read_values(csv, *row, header, table);
    if (found && *found != values) {
      throw table.error(fmt::format("{} is listed again, with other values", in_quotes(name)));
    }
    found = values;
  }
  if (!found) {
    const std::vector<std::string_view> known(names.begin(), names.end());
    throw InputError(table.name(),
                     fmt::format("no vehicle {}; {}", in_quotes(name), suggestion(name, known)));
  }
  const auto [sideways, uprightness, air_time, pitch, roll, water] = *found;
  return {sideways, uprightness, air_time, pitch, roll, water == 1};
}

}  // namespace respawn::harness
