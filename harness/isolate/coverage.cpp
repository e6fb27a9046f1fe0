// Which of a user's lines never ran, and which branches only ever went one way, by gcov.
#include <filesystem>

#include "harness/io/output.h"
#include "harness/io/text.h"
#include "harness/isolate/compiler.h"

namespace respawn {
namespace {

struct Branches {
  std::size_t ways = 0;
  bool all_taken = true;
};

struct Line {
  bool ran = false;
  /// In each library that has it, and in each instance of a template. The debug library's are
  /// first.
  std::vector<Branches> branches;
  bool is_in_debug = false;

  /// Another library may have been run for longer. An optimiser may have merged its branches.
  bool has_untaken_branch() const {
    return is_in_debug && std::ranges::none_of(branches, [&](const Branches& each) {
             return each.all_taken && each.ways >= branches.front().ways;
           });
  }
};

using Lines = std::map<std::string, std::map<std::size_t, Line>>;

/// A listing's lines are "count:number:text", each followed by such as "branch 1 taken 0".
void read_listing(std::string_view listing, bool of_debug, Lines& lines) {
  std::string file;
  Line* latest = nullptr;
  Branches* branches = nullptr;
  for (const std::string_view line : split(listing, '\n')) {
    const bool is_branch = line.starts_with("branch") && line.find(" taken ") != line.npos;
    if (is_branch && latest != nullptr && !line.ends_with("(throw)")) {
      if (branches == nullptr) branches = &latest->branches.emplace_back();
      ++branches->ways;
      branches->all_taken &= words_in(line)[3] != "0";
      latest->is_in_debug |= of_debug;
    }
    const std::vector<std::string_view> parts = split(line, ':');
    if (parts.size() < 3) continue;
    latest = nullptr;
    branches = nullptr;
    const std::string_view count = trim(parts[0]);
    const std::optional<double> number = parse_number<double>(trim(parts[1]));
    const std::string_view text = line.substr(parts[0].size() + parts[1].size() + 2);
    if (number == 0 && parts[2] == "Source" && parts.size() > 3) {
      file = std::filesystem::weakly_canonical(text.substr(parts[2].size() + 1));
    }
    if (!number || count == "-" || !is_users_file(file)) continue;
    if (text.find_first_not_of(" \t\r{};") == std::string_view::npos) continue;
    latest = &lines[file][static_cast<std::size_t>(*number)];
    latest->ran |= count != "#####" && count != "=====";
  }
}

}  // namespace

std::string Compiler::gcov() const {
  // Each version reads only its own compiler's counts.
  std::string versioned = fmt::format("gcov-{}", major_version_);
  if (!is_clang_ && run_tool(versioned, {"--version"}).succeeded) return versioned;
  const ToolResult found =
      run_tool(driver_, {is_clang_ ? "-print-prog-name=llvm-cov" : "-print-prog-name=gcov"});
  return shell_word(found.output) + (is_clang_ ? " gcov" : "");
}

std::optional<Coverage> Compiler::coverage() const {
  namespace fs = std::filesystem;
  const std::string tool = gcov() + " --stdout --branch-probabilities --branch-counts";
  Lines lines;
  Coverage found;
  for (const Compilation compilation : {Compilation::kDebug, Compilation::kSanitised}) {
    if (!libraries_.contains(compilation) || !libraries_.at(compilation)) continue;
    if (compilation == Compilation::kDebug) found.untaken.emplace();
    for (const std::string& object : objects(compilation)) {
      const ToolResult listed = run_tool(tool, {object});
      if (!listed.succeeded) return std::nullopt;
      read_listing(listed.output, compilation == Compilation::kDebug, lines);
    }
  }
  for (const auto& [path, by_number] : lines) {
    std::string name = fs::proximate(path);
    for (const std::string& given : code_.files) {
      if (fs::weakly_canonical(given) == path) name = given;
    }
    for (const auto& [number, line] : by_number) {
      if (!line.ran) found.unreached.push_back({name, number});
      if (line.has_untaken_branch()) found.untaken->push_back({name, number});
    }
  }
  return found;
}

}  // namespace respawn
