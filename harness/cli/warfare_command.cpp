#include <fmt/format.h>

#include "harness/cli/commands.h"
#include "harness/io/output.h"
#include "harness/io/table.h"
#include "harness/io/text.h"
#include "harness/warfare/decision.h"
#include "harness/warfare/invariants.h"

namespace respawn::cli {

using namespace harness;
using namespace warfare;

namespace {

Defects chosen_defects(const Options& options) {
  Defects defects = options.rules == "original" ? kOriginal : kFixed;
  for (const std::string& list : options.fixes) {
    for (const std::string_view id : split(list, ',')) {
      const std::optional<Defect> defect = kDefects.find(trim(id));
      if (!defect) {
        throw InputError("--fix", fmt::format("unknown defect {}; {}", in_quotes(id),
                                              suggestion(id, kDefects.names)));
      }
      defects.remove(*defect);
    }
  }
  return defects;
}

void print_settings(const ParameterFile& file, const Options& options) {
  Json report{
      {"settings", Json::object()}, {"fallbacks", Json::array()}, {"defects", Json::array()}};
  Table settings{{{"setting", "value", "from"}}};
  for (std::size_t i = 0; i < kParameters.size(); ++i) {
    const std::string key(kParameters[i].key);
    const int value = file.values.*kParameters[i].member;
    report["settings"][key] = value;
    if (file.lines[i] == 0) report["fallbacks"].push_back(key);
    settings.rows.push_back({key, std::to_string(value),
                             file.lines[i] == 0
                                 ? fmt::format("the fallback: no {}", kParameters[i].mission_name)
                                 : fmt::format("line {}", file.lines[i])});
  }
  const Defects unfixed = options.fixes.empty() ? kOriginal : chosen_defects(options);
  Table defects{{{"defect in reach", "breaks", "also needs"}}};
  for (const Defect defect : kDefects.values()) {
    if (!unfixed.has(defect) || !can_reach(file.values, defect)) continue;
    report["defects"].push_back(kDefects[defect]);
    defects.rows.push_back({std::string(kDefects[defect]), std::string(kClaims[defect]),
                            std::string(also_needs(defect))});
  }
  fmt::print("{}",
             options.json ? dump(report, 2) + "\n" : settings.to_text() + "\n" + defects.to_text());
}

std::string readable(const std::string& name, const Situation& situation, Defects defects) {
  std::string text = fmt::format("== {} ({})\n{}", printable(name), kKinds[situation.kind],
                                 explain(situation, defects));
  const Defects broken = broken_invariants(situation, defects);
  for (const Defect defect : kDefects.values()) {
    if (broken.has(defect))
      text += fmt::format("shows {}, which breaks: {}\n", kDefects[defect], kClaims[defect]);
  }
  return text;
}

}  // namespace

int warfare_command(const Options& options) {
  const Defects defects = chosen_defects(options);
  ParameterFile parameters;
  if (!options.parameters.empty()) {
    LineReader lines = LineReader::open(options.parameters);
    parameters = read_parameters(lines);
  }
  if (options.file.empty()) {
    if (options.parameters.empty())
      throw InputError("warfare needs a situation file, or --parameters FILE");
    print_settings(parameters, options);
    return kExitFine;
  }

  Spool out;  // a bad case late in the file must not leave half a report
  LineReader lines = LineReader::open(options.file);
  std::string_view separator;
  if (options.json) out.write("[");
  read_cases(lines, parameters.values, [&](const std::string& name, const Situation& situation) {
    out.write(separator);
    out.write(options.json ? dump({{"name", name}, {"decision", decide(situation, defects)}})
                           : readable(name, situation, defects));
    separator = options.json ? ",\n" : "\n";
  });
  if (options.json) out.write("]\n");
  out.copy_to(stdout);
  return kExitFine;
}

}  // namespace respawn::cli
