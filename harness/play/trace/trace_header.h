#pragma once
#include <span>

#include "harness/io/csv.h"

namespace respawn::fuel {

/// The top of a trace, as far as it can be told without knowing what a column holds.
struct TraceHeader {
  std::vector<std::string> names;  ///< Empty if the file has none.
  std::vector<std::string> units;  ///< From a row of their own.
  std::size_t line = 0;            ///< Of the names, or else of the first data.
  std::size_t first_data_line = 0;
  bool has_preamble = false;
  std::vector<CsvReader::Row> data;  ///< The first rows.

  std::string name_of(std::size_t column) const {
    return column < names.size() ? names[column] : fmt::format("column {}", column + 1);
  }

  /// What an option calls that column.
  std::string word_for(std::size_t column) const;
};

/// Without consuming a row. A row with some of the `wanted` names is likely to be the header.
TraceHeader find_header(CsvReader& csv, const std::string& file,
                        std::span<const std::string> wanted);

}  // namespace respawn::fuel
