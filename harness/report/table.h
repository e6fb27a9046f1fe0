#pragma once
#include <algorithm>
#include <string>
#include <vector>

#include "harness/io/text.h"

namespace respawn {

/// Rows of plain text, the first of them the header.
struct Table {
  std::vector<std::vector<std::string>> rows;

  std::string to_text() const {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
      widths.resize(std::max(widths.size(), row.size()));
      for (std::size_t i = 0; i < row.size(); ++i) {
        widths[i] = std::max(widths[i], printable(row[i]).size());
      }
    }
    std::string text;
    for (const auto& row : rows) {
      std::string line;
      for (std::size_t i = 0; i < row.size(); ++i) {
        line += fmt::format("{:<{}}", printable(row[i]), widths[i] + 2);
      }
      text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
  }

  void serialize(auto& archive) { archive(rows); }
};

}  // namespace respawn
