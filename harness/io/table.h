#pragma once
#include <string>
#include <vector>

namespace respawn::harness {

/// Rows of plain text, the first of them the header.
struct Table {
  std::vector<std::vector<std::string>> rows;

  [[nodiscard]] std::string to_text() const;
  [[nodiscard]] std::string to_html() const;
};

}  // namespace respawn::harness
