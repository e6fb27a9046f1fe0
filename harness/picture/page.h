#pragma once
#include <string>
#include <string_view>

#include "harness/io/table.h"

namespace respawn::harness {

/// One self-contained HTML page. Everything but drawing() takes plain text.
class Page {
 public:
  explicit Page(std::string_view title) : title_(title) {}

  void heading(std::string_view text) { element("h2", text); }
  void paragraph(std::string_view text) { element("p", text); }
  void code(std::string_view text) { element("pre", text); }
  void table(const Table& table) { body_ += table.to_html(); }
  /// Markup from drawings.h.
  void drawing(std::string_view markup) { body_ += markup; }

  void write(const std::string& path) const;

 private:
  void element(std::string_view tag, std::string_view text);

  std::string title_;
  std::string body_;
};

}  // namespace respawn::harness
