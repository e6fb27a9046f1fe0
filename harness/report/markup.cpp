#include "harness/report/markup.h"

#include "harness/io/output.h"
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

constexpr std::size_t kLongestText = 20'000;

// The curves differ in dash as well as in colour, since the fixes lie on top of each other.
constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1d2330; --faint: #5d6675; --rule: #d9dde4;
  --panel: #f5f6f8; --red: #c2321f; --amber: #a66a00; --green: #0a7a55; --blue: #1f62c4; }
@media (prefers-color-scheme: dark) { :root { --paper: #14171c; --ink: #e4e7ec; --faint: #9ba4b3;
  --rule: #333a45; --panel: #1c2027; --red: #ff7d6b; --amber: #eab54b; --green: #4fd0a0; --blue: #77adff; } }
body { background: var(--paper); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
  max-width: 60rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.1rem; margin: 1.8rem 0 .5rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; white-space: pre; padding: .2rem 1.4rem .2rem 0; border-bottom: 1px solid var(--rule); }
.good { color: var(--green); } .optional { color: var(--amber); } .bad { color: var(--red); font-weight: 600; }
pre { background: var(--panel); padding: .6rem .8rem; white-space: pre-wrap; } .scroll { overflow-x: auto; margin: 1rem 0; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); gap: 1rem; }
figure { margin: 0; } figure.wide { grid-column: span 2; } figure svg { width: 100%; display: block; }
figcaption, .key { color: var(--faint); font-size: .9rem; }
.key span { margin-right: 1.2rem; white-space: nowrap; }
.key svg { width: 30px; height: 16px; display: inline; vertical-align: middle; margin-right: .4rem; }
svg { fill: none; } svg text { fill: var(--faint); font-size: 13px; }
.grid { stroke: var(--rule); }
.curve { stroke-width: 2; stroke-linejoin: round; } .c0 { stroke: var(--red); }
.c1 { stroke: var(--amber); stroke-width: 4; } .c2 { stroke: var(--green); stroke-dasharray: 8 5; }
.c3 { stroke: var(--blue); stroke-dasharray: 2 4; stroke-width: 3; }
)";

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

Page::Page(std::string_view title) {
  document_.append_child(pugi::node_doctype).set_value("html");
  const Element html = Element(document_).add("html", {{"lang", "en"}});
  const Element head = html.add("head");
  head.add("meta", {{"charset", "utf-8"}});
  head.add("meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
  head.add("title", {}, title);
  style_ = head.add("style", {}, kStyle);
  body_ = html.add("body");
  add("h1", title);
  for (const std::string& warning : warnings_given()) paragraph("Warning: " + warning);
}

void Page::add(const char* tag, std::string_view text) {
  const Element element = body_.add(tag, {}, text.substr(0, kLongestText));
  if (text.size() > kLongestText) element.add_text("...");
}

void Page::table(const Table& table) {
  const Element rows = body_.add("div", {{"class", "scroll"}}).add("table");
  for (const auto& row : table.rows) {
    const Element cells = rows.add("tr");
    for (const std::string& cell : row) {
      const bool is_optional = cell == "broken";
      const char* style = cell == "BROKEN" ? "bad" : is_optional ? "optional" : "";
      cells.add(&row == &table.rows.front() ? "th" : "td",
                {{"class", cell == "holds" ? "good" : style}},
                is_optional ? "broken, optional" : cell);
    }
  }
}

void Page::write(const std::string& path) {
  const auto& [version, seed, inputs, command, force] = this_run;
  heading("To repeat this run");
  paragraph(fmt::format("respawnlab {}; seed: {}; inputs: {}", version,
                        seed ? std::to_string(*seed) : "none",
                        inputs.empty() ? "none" : joined(inputs)));
  code(command);
  write_markup(path, document_, pugi::format_raw | pugi::format_no_declaration);
}

}  // namespace respawn
