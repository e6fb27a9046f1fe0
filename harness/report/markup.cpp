#include "harness/report/markup.h"

#include "harness/io/text.h"
#include "harness/report/report_file.h"

namespace respawn {
namespace {

/// XML has no way to write control characters, or bytes that are not UTF-8.
std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return joined(lines, "\n");
}

// Its own allocator would fail silently, and leave parts of a page out.
[[maybe_unused]] const bool kAllocatesWithNew = [] {
  pugi::set_memory_management_functions(operator new, operator delete);
  return true;
}();

}  // namespace

Element::Attribute::Attribute(const char* key, double number)
    : name(key), value(fmt::format("{:.5g}", number)) {}

Element Element::add(const char* tag, std::initializer_list<Attribute> attributes,
                     std::optional<std::string_view> text) const {
  pugi::xml_node child = pugi::xml_node(node_).append_child(tag);
  for (const auto& [name, value] : attributes) {
    child.append_attribute(name).set_value(printable_lines(value).c_str());
  }
  if (text) Element(child).add_text(*text);
  return Element(child);
}

void Element::add_text(std::string_view text) const {
  pugi::xml_node(node_).append_child(pugi::node_pcdata).set_value(printable_lines(text).c_str());
}

void write_markup(const std::string& path, const pugi::xml_document& document, unsigned format) {
  // Not a stream: pugixml may be built for another standard library than we are.
  struct Writer : pugi::xml_writer {
    std::string text;

    void write(const void* data, std::size_t size) override {
      text.append(static_cast<const char*>(data), size);
    }
  } writer;
  document.save(writer, "", format);
  write_report(path, writer.text);
}

}  // namespace respawn
