// Which of a user's lines never ran, by gcov.
#include <filesystem>

#include "harness/io/output.h"
#include "harness/io/text.h"
#include "harness/isolate/compiler.h"

namespace respawn {
namespace {

/// For each file and each line of code, whether it ran.
using Lines = std::map<std::string, std::map<std::size_t, bool>>;

/// A listing's lines are "count:number:text". One may come several times, as a template's does.
void read_listing(std::string_view listing, Lines& lines) {
  std::string file;
  for (const std::string_view line : split(listing, '\n')) {
    const std::vector<std::string_view> parts = split(line, ':');
    if (parts.size() < 3) continue;
    const std::string_view count = trim(parts[0]);
    const std::optional<double> number = parse_number<double>(trim(parts[1]));
    const std::string_view text = line.substr(parts[0].size() + parts[1].size() + 2);
    if (number == 0 && parts[2] == "Source" && parts.size() > 3) {
      file = std::filesystem::weakly_canonical(text.substr(parts[2].size() + 1));
    }
    if (!number || count == "-" || !is_users_file(file)) continue;
    if (text.find_first_not_of(" \t\r{};") == std::string_view::npos) continue;
    lines[file][static_cast<std::size_t>(*number)] |= count != "#####" && count != "=====";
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

std::optional<std::vector<SourceLine>> Compiler::unreached() const {
  namespace fs = std::filesystem;
  const std::string tool = gcov();
  Lines lines;
  for (const auto& [compilation, library] : libraries_) {
    for (std::size_t source = 0; counts_lines(compilation) && library && source < sources_.size();
         ++source) {
      const ToolResult listed = run_tool(tool, {"--stdout", output(compilation, source)});
      if (!listed.succeeded) return std::nullopt;
      read_listing(listed.output, lines);
    }
  }
  std::vector<SourceLine> never_ran;
  for (const auto& [path, ran_by_line] : lines) {
    std::string name = fs::proximate(path);
    for (const std::string& given : code_.files) {
      if (fs::weakly_canonical(given) == path) name = given;
    }
    for (const auto& [line, ran] : ran_by_line) {
      if (!ran) never_ran.push_back({name, line});
    }
  }
  return never_ran;
}

}  // namespace respawn
