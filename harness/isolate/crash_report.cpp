#include "harness/io/text.h"
#include "harness/isolate/child.h"

namespace respawn {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The rest of the last line that holds `marker`, or all of that line.
std::optional<std::string> line_with(std::string_view text, std::string_view marker, bool whole) {
  const std::size_t at = text.rfind(marker);
  if (at == kNone) return std::nullopt;
  const std::size_t start = whole ? text.rfind('\n', at) + 1 : at + marker.size();
  std::string line(
      trim(text.substr(start, std::min<std::size_t>(text.find('\n', at) - start, 300))));
  for (std::size_t hex = line.find("0x"); hex != kNone; hex = line.find("0x", hex)) {
    line.replace(hex, line.find_first_not_of("0123456789abcdef", hex + 2) - hex, "...");
  }
  return printable(line);
}

/// The innermost frame of the last report that is in the candidate's source: " at fix.c:12".
std::string place_in_source(std::string_view text, std::string_view source) {
  const std::string file = fmt::format("{}:", source.substr(source.rfind('/') + 1));
  const std::size_t at = text.find(file, text.find("#0 ", text.rfind("ERROR: ")));
  if (at == kNone) return "";
  return " at " +
         printable(text.substr(at, text.find_first_not_of("0123456789", at + file.size()) - at));
}

}  // namespace

std::optional<std::string> summarise_crash(std::string_view standard_error,
                                           std::string_view source) {
  if (auto line = line_with(standard_error, "runtime error: ", true)) return line;
  if (auto line = line_with(standard_error, "terminate called ", true)) return line;
  const std::optional<std::string> summary =
      line_with(standard_error, "SUMMARY: AddressSanitizer: ", false);
  if (!summary) return std::nullopt;
  const std::string place = place_in_source(standard_error, source);
  if (summary->find("leaked") != kNone) {
    return fmt::format("a leak: {} The first was made{}", *summary,
                       place.empty() ? " here" : place);
  }
  const std::string kind = summary->substr(0, summary->find(' '));
  if (kind != "ABRT") return fmt::format("AddressSanitizer reports {}{}", kind, place);
  const std::optional<std::string> assertion = line_with(standard_error, "Assertion ", false);
  return (assertion ? "assertion " + *assertion : "abort() is called") + place;
}

}  // namespace respawn
