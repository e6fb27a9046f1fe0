#include "harness/io/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn::harness {

std::string Table::to_text() const {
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

std::string Table::to_html() const {
  std::string html = R"(<div class="scroll"><table>)";
  for (const auto& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) {
      const char* tag = &row == &rows.front() ? "th" : "td";
      const char* style = "";
      if (cell == "holds") style = R"( class="good")";
      if (cell == "BROKEN" || cell == "broken") style = R"( class="bad")";
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, style, escape_markup(cell));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>";
}

}  // namespace respawn::harness
