// XML, SVG and HTML. Text and attributes stay text, whoever wrote them.
#pragma once
#include <initializer_list>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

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

}  // namespace respawn
