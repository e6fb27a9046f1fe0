// Finds the header among titles, comments and rows of units.
#include "harness/play/trace/trace_layout.h"

namespace respawn::fuel {
namespace {

using Sample = CsvReader::Sample;

std::size_t count_numbers(const Sample& row) {
  return static_cast<std::size_t>(std::ranges::count_if(row.fields, [](std::string field) {
    std::ranges::replace(field, ',', '.');
    return parse_number<double>(field).has_value();
  }));
}

bool starts_data(std::span<const Sample> rows) {
  const std::size_t numbers = count_numbers(rows[0]);
  return !is_comment(rows[0].fields.front()) && numbers >= 2 &&
         2 * numbers >= rows[0].fields.size() && (rows.size() == 1 || count_numbers(rows[1]) >= 2);
}

std::size_t count_units(const CsvReader::Row& row) {
  return static_cast<std::size_t>(std::ranges::count_if(row, is_known_unit));
}

/// Whether a row below the names gives units, sources or descriptions. Such a row has no time of
/// day, and a number only as a unit, such as 1.
bool is_heading_row(const Sample& row) {
  const auto is_clock = [](const std::string& field) {
    return std::ranges::count(field, ':') >= 2 &&
           field.find_first_of("0123456789") != std::string::npos;
  };
  return (count_numbers(row) == 0 || count_units(row.fields) > count_numbers(row)) &&
         std::ranges::none_of(row.fields, is_clock);
}

/// The last of the rows with the most known headings. Below the row `data`, only the first with any
/// counts, and only if it has no numbers.
std::optional<std::size_t> row_with_known_names(std::span<const Sample> rows, std::size_t data,
                                                std::span<const std::string> wanted) {
  const auto is_known = [&](const std::string& name) {
    return !parse_number<double>(name) &&
           (read_heading(name).field || std::ranges::count(wanted, name) > 0);
  };
  std::optional<std::size_t> best;
  std::ptrdiff_t most = 1;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row > data && (best || count_numbers(rows[row]) > 0)) continue;
    const std::ptrdiff_t known = std::ranges::count_if(rows[row].fields, is_known);
    if (known < most) continue;
    most = known;
    best = row;
  }
  return best;
}

/// Rows that hold only a time may lie between it and the row `data`.
std::optional<std::size_t> row_of_words_above(std::span<const Sample> rows, std::size_t data) {
  for (std::size_t below = data; below > 0; --below) {
    const Sample& row = rows[below - 1];
    if (count_numbers(row) == 0 && row.fields.size() >= rows[data].fields.size()) return below - 1;
    if (row.fields.size() != 1 || count_numbers(row) != 1) break;
  }
  return std::nullopt;
}

std::vector<std::string> without_comment_mark(std::vector<std::string> names) {
  const std::size_t mark = std::min(names[0].find_first_not_of("#/"), names[0].size());
  names[0] = std::string(trim(std::string_view(names[0]).substr(mark)));
  if (mark > 0 && names[0].empty()) names.erase(names.begin());
  return names;
}

}  // namespace

std::string TraceHeader::word_for(std::size_t column) const {
  const std::string name = name_of(column);
  const bool plain = name.find_first_of(",=") == std::string::npos && !name.empty() &&
                     printable(name) == name && std::ranges::count(names, name) == 1;
  return plain ? name : std::to_string(column + 1);
}

TraceHeader find_header(CsvReader& csv, const std::string& file,
                        std::span<const std::string> wanted) {
  const std::vector<Sample> rows = csv.sample(CsvReader::kSampledRows);
  if (rows.empty()) throw InputError(file, "the file is empty");
  std::size_t data = 0;
  while (data < rows.size() && !starts_data(std::span(rows).subspan(data))) ++data;
  std::optional<std::size_t> names = row_with_known_names(rows, data, wanted);
  TraceHeader header;
  if (names) {
    for (data = *names + 1; data < rows.size() && is_heading_row(rows[data]); ++data) {
      const CsvReader::Row& row = rows[data].fields;
      const bool is_sentence = !is_known_unit(CsvReader::cell(row, 1));
      if (is_comment(row.front()) && is_sentence) continue;
      // If no row has a known unit the first is taken, so that its unknown units are refused.
      const bool is_first = header.units.empty() && row.size() >= 2;
      if (is_first || count_units(row) > count_units(header.units)) header.units = row;
    }
  } else if (data < rows.size()) {
    names = row_of_words_above(rows, data);
  }
  if (names.value_or(data) >= CsvReader::kMaxRowsToHeader) {
    throw InputError(
        file, "what stands above the header is " + over_limit(CsvReader::kMaxRowsToHeader, "rows"));
  }
  if (data == rows.size()) throw InputError(file, "the file has no rows of numbers");
  if (names) header.names = without_comment_mark(rows[*names].fields);
  header.line = rows[names.value_or(data)].line;
  header.first_data_line = rows[data].line;
  header.has_preamble = data > (names ? 2U : 0U);
  for (const Sample& row : std::span(rows).subspan(data)) {
    if (!is_comment(row.fields.front())) header.data.push_back(row.fields);
  }
  return header;
}

}  // namespace respawn::fuel
