// What the commands share. Each is one file, which declares its options and returns how to run it.
#pragma once
#include <CLI/CLI.hpp>
#include <functional>

#include "harness/io/json.h"
#include "harness/io/text.h"
#include "harness/io/units.h"
#include "harness/report/report_file.h"

namespace respawn::cli {

inline constexpr int kExitFine = 0;
inline constexpr int kExitBroken = 1;
inline constexpr int kExitBadInput = 2;

/// Runs once the options are read. Returns the exit code, and throws InputError for exit code 2.
using Command = std::function<int(char** argv)>;

Command verify_command(CLI::App& app);
Command fuzz_command(CLI::App& app);
Command bench_command(CLI::App& app);
Command new_command(CLI::App& app);
Command replay_command(CLI::App& app);
Command soak_command(CLI::App& app);
Command epsilon_command(CLI::App& app);
Command warfare_command(CLI::App& app);

/// Unlike CLI::Range, it refuses NaN and names the limits in plain numbers.
template <class T>
CLI::Option* add_number(CLI::App& app, const char* name, T& value, double low, double high,
                        const char* help) {
  const auto check = [=](std::string& text) {
    const double given = parse_number<double>(text).value_or(NAN);
    const bool whole = std::is_integral_v<T>;
    if (!(given >= low && given <= high) || (whole && given != std::floor(given))) {
      return fmt::format("{} is not a {}number from {:.12g} to the limit of {:.12g}",
                         in_quotes(text), whole ? "whole " : "", low, high);
    }
    // CLI11 would read 010 as octal. A double has too few digits for the largest seeds.
    if (whole) text = fmt::format("{:.0f}", std::abs(std::strtold(text.c_str(), nullptr)));
    return std::string();
  };
  return app.add_option(name, value, help)
      ->type_name("N")
      ->capture_default_str()
      ->transform(CLI::Validator(check, ""));
}

inline CLI::Option* add_choice(CLI::App& app, const char* name, std::string& value,
                               const std::vector<std::string>& choices, const char* help) {
  return app.add_option(name, value, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case))
      ->capture_default_str();
}

/// A list such as a,b. It may be given again.
inline CLI::Option* add_list(CLI::App& app, const char* name, std::vector<std::string>& lists,
                             const char* type, const char* help) {
  return app.add_option(name, lists, help)->type_name(type)->allow_extra_args(false);
}

inline CLI::Option* add_set(CLI::App& app, std::vector<std::string>& assignments) {
  return add_list(app, "--set", assignments, "NAME=VALUE",
                  "Change one of the game's numbers, as in spacing=4; repeat it for more");
}

inline void add_json(CLI::App& app, bool& json) {
  app.add_flag("--json", json, "Print one JSON document and nothing else");
}

inline void add_seed(CLI::App& app, std::uint64_t& seed) {
  add_number(app, "--seed", seed, 0, 1e18,
             "For the random choices; the same seed gives the same result");
}

inline void add_rounding(CLI::App& app, std::string& rounding) {
  add_choice(app, "--rounding", rounding, {"nearest", "down"},
             "Round floats only this way; FUEL rounds down");
}

inline void add_unit(CLI::App& app, std::string& unit, const char* help) {
  add_choice(app, "--unit", unit, unit_symbols(Quantity::kLength), help);
}

/// An option that names a report's file, with --force.
inline void add_output(CLI::App& app, const char* name, std::string& path, const char* help) {
  // Taken for a flag, the option would swallow the next one, and the run would go without that.
  const auto refuse_option = [](const std::string& given) {
    return given.starts_with('-') ? "needs the name of a file to write, not " + in_quotes(given)
                                  : "";
  };
  app.add_option(name, path, help)->type_name("FILE")->check(refuse_option);
  if (app.get_option_no_throw("--force") == nullptr)
    app.add_flag("--force")->description("Overwrite a file even if it is not an earlier report");
}

inline void add_junit(CLI::App& app, std::string& path) {
  add_output(app, "--junit", path, "Also write JUnit XML");
}

inline void add_html(CLI::App& app, std::string& path) {
  add_output(app, "--html", path, "Also write an HTML report with plots and maps");
}

}  // namespace respawn::cli
