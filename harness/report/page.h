#pragma once
#include "harness/report/markup.h"
#include "harness/report/table.h"

namespace respawn {

/// One self-contained HTML page.
class Page {
 public:
  /// It opens with the warnings so far.
  explicit Page(std::string_view title);

  void heading(std::string_view text) { add("h2", text); }
  void paragraph(std::string_view text) { add("p", text); }
  void code(std::string_view text) { add("pre", text); }
  void table(const Table& table);

  /// More CSS, for a system's own figures. It cannot hold <, > or &.
  void style(std::string_view rules) { style_.add_text(rules); }
  Element body() const { return body_; }

  /// Ends it with how to repeat the run.
  void write(const std::string& path);

 private:
  void add(const char* tag, std::string_view text);

  pugi::xml_document document_;
  Element style_{document_};
  Element body_{document_};
};

}  // namespace respawn
