// XML, SVG and HTML. Text and attributes stay text, whoever wrote them.
#pragma once
#include <initializer_list>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "harness/io/text.h"

namespace respawn {

class Element {
 public:
  struct Attribute {
    Attribute(const char* key, std::string_view text) : name(key), value(text) {}
    Attribute(const char* key, double number);

    const char* name;
    std::string value;
  };

  explicit Element(pugi::xml_node node) : node_(node) {}

  /// Appends a child, and returns it.
  Element add(const char* tag, std::initializer_list<Attribute> attributes = {},
              std::optional<std::string_view> text = {}) const;
  void add_text(std::string_view text) const;

 private:
  pugi::xml_node node_;
};

/// The file appears whole or not at all.
void write_markup(const std::string& path, const pugi::xml_document& document, unsigned format);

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
