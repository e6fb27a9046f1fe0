// Reads a crash from what a child has printed.
#include <filesystem>

#include "harness/isolate/compiler.h"
#include "harness/isolate/sandbox.h"

namespace respawn {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kMaxFrames = 6;

/// The rest of the last line that holds `marker`.
std::optional<std::string> line_after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.rfind(marker);
  if (at == kNone) return std::nullopt;
  const std::size_t start = at + marker.size();
  std::string line(
      trim(text.substr(start, std::min<std::size_t>(text.find('\n', at) - start, 300))));
  for (std::size_t hex = line.find("0x"); hex != kNone; hex = line.find("0x", hex)) {
    line.replace(hex, line.find_first_not_of("0123456789abcdef", hex + 2) - hex, "...");
  }
  return printable(line);
}

/// From the last line that may be a report's first.
std::string_view last_report(std::string_view text) {
  std::size_t start = 0;
  for (const std::string_view marker : {"ERROR: ", "runtime error: "}) {
    if (const std::size_t at = text.rfind(marker); at != kNone) start = std::max(start, at);
  }
  return text.substr(start);
}

/// Of the report's first stack, whose lines are like "#1 0x7f0 (library+0x12a)".
std::vector<std::string> frames_in(std::string_view report, const std::string& library) {
  std::string_view stack = report.substr(std::min(report.find("#0 "), report.size()));
  stack = stack.substr(0, stack.find("\n\n"));
  const std::string marker = "(" + library + "+";
  std::vector<std::string> frames;
  for (std::size_t at = stack.find(marker); at != kNone && frames.size() < kMaxFrames;
       at = stack.find(marker, at)) {
    at += marker.size();
    const std::vector<std::string>& here =
        frames_at(library, std::string(stack.substr(at, stack.find(')', at) - at)));
    frames.insert(frames.end(), here.begin(), here.end());
  }
  frames.resize(std::min(frames.size(), kMaxFrames));
  return frames;
}

/// Where a bad access lies, from "READ of size 4" and "is located 12 bytes before 480-byte region".
std::string access_in(std::string_view report, std::size_t item_bytes) {
  const Arguments words = words_in(line_after(report, " is located ").value_or(""));
  const auto size =
      std::ranges::find_if(words, [](const std::string& word) { return word.ends_with("-byte"); });
  if (size == words.end() || std::ranges::count(words, "inside") > 0) return "";
  const std::uint64_t away = std::strtoull(words[0].c_str(), nullptr, 10);
  const std::uint64_t block = std::strtoull(size->c_str(), nullptr, 10);
  const bool before = std::ranges::count(words, "left") + std::ranges::count(words, "before") > 0;
  const std::string_view done = report.find("\nWRITE of size") != kNone ? "written" : "read";
  if (before && away <= item_bytes && block % item_bytes == 0) {
    return fmt::format("entry -1 of {} is {}: ", with_commas(block / item_bytes), done);
  }
  return fmt::format("memory {} a block of {} bytes is {}: ", before ? "before" : "past",
                     with_commas(block), done);
}

}  // namespace

const std::vector<std::string>& frames_at(const std::string& library, const std::string& offset) {
  // Shrinking repeats a crash many times.
  static std::map<std::pair<std::string, std::string>, std::vector<std::string>> cache;
  const auto [known, is_new] = cache.try_emplace({library, offset});
  if (!is_new) return known->second;
  const ToolResult found = run_tool("addr2line", {"-fiCe", library, offset});
  const std::vector<std::string_view> lines = split(found.output, '\n');
  for (std::size_t i = 0; found.succeeded && i + 1 < lines.size(); i += 2) {
    const std::string place(lines[i + 1].substr(0, lines[i + 1].find(" (discriminator")));
    if (place.starts_with("??") || place.ends_with("?") || !is_users_file(place)) continue;
    known->second.push_back(
        printable(fmt::format("{} at {}", lines[i].substr(0, lines[i].rfind('(')),
                              std::filesystem::path(place).filename().string())));
  }
  return known->second;
}

bool starts_a_report(std::string_view line) {
  const auto has = [&](std::string_view words) { return line.find(words) != kNone; };
  return has("AddressSanitizer:") || has("LeakSanitizer") || has(": runtime error: ");
}

std::optional<SubjectFault> read_crash(std::string_view standard_error, const std::string& library,
                                       std::size_t item_bytes) {
  const std::string_view report = last_report(standard_error);
  SubjectFault crash;
  const std::optional<std::string> summary = line_after(report, "SUMMARY: AddressSanitizer: ");
  if (const auto undefined = line_after(report, "runtime error: ")) {
    crash.what = "runtime error: " + *undefined;
  } else if (!summary) {
    return std::nullopt;
  } else if (summary->find("leaked") != kNone) {
    crash.what = fmt::format("a leak: {} The first was made", *summary);
  } else if (const std::string kind = summary->substr(0, summary->find(' ')); kind != "ABRT") {
    crash.what = fmt::format("{}AddressSanitizer reports {}", access_in(report, item_bytes), kind);
  } else if (const auto thrown = line_after(standard_error, "terminate called ")) {
    crash.what = "terminate called " + *thrown;
  } else {
    const std::optional<std::string> assertion = line_after(standard_error, "Assertion ");
    crash.what = assertion ? "assertion " + *assertion : "abort() is called";
  }
  crash.stack = frames_in(report, library);
  if (!crash.stack.empty()) crash.what += crash.stack[0].substr(crash.stack[0].find(" at "));
  if (crash.what.ends_with("was made")) crash.what += " in a library";
  return crash;
}

}  // namespace respawn
