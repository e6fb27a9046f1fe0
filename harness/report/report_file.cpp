#include "harness/report/report_file.h"

#include <fmt/format.h>
#include <filesystem>
#include <pugixml.hpp>

#include "harness/io/json.h"
#include "harness/io/output.h"
#include "harness/io/stop.h"
#include "harness/io/text.h"

namespace respawn {
namespace {

bool is_own_page(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  const auto is_titled = [&](std::string_view command) {
    return has(fmt::format("<title>respawnlab {}", command)) &&
           has(fmt::format("<body><h1>respawnlab {}", command));
  };
  return text.starts_with("<!DOCTYPE html>") && has("</title><style>") &&
         (is_titled("verify") || is_titled("replay") || is_titled("soak")) &&
         (text.ends_with("</html>") || text.ends_with("</html>\n"));
}

bool is_own_junit(const std::string& text) {
  pugi::xml_document document;
  if (!document.load_buffer(text.data(), text.size())) return false;
  const pugi::xml_node suite = document.child("testsuites").first_child();
  const std::string_view name = suite.attribute("name").value();
  return (name == "respawnlab verify" || name == "respawnlab fuzz") && !suite.next_sibling();
}

bool is_own_json(const std::string& text) {
  // This spares a user's large file from being parsed.
  if (text.find("respawnlab") == std::string::npos) return false;
  const Json document = parse_report(text);
  const Json& report = document.is_array() && !document.empty() ? document.front() : document;
  const auto text_at = [&](const char* pointer) {
    const Json::json_pointer place(pointer);
    return report.contains(place) && report[place].is_string() ? report[place].get<std::string>()
                                                               : "";
  };
  const std::filesystem::path executable = text_at("/context/executable");
  const bool is_stamped = text_at("/command").find("respawnlab ") != std::string::npos &&
                          report.contains("interrupted");
  const bool is_of_benchmarks =
      executable.filename() == "respawnlab-bench" && report.contains("benchmarks");
  return is_stamped || is_of_benchmarks;
}

bool is_own_report(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::file_size(path, ignored) > kMaxJsonMiB << 20U) return false;
  const std::string text = contents_of(path);
  return is_own_page(text) || is_own_junit(text) || is_own_json(text);
}

}  // namespace

Json with_origin(Json report) {
  const auto& [version, seed, inputs, command, force] = this_run;
  report["warnings"] = warnings_given();
  report["version"] = version;
  report["seed"] = seed ? Json(*seed) : Json();
  report["inputs"] = inputs;
  report["command"] = command;
  report["interrupted"] = interrupted();
  return report;
}

void print_report(Json report) { fmt::print("{}\n", dump(with_origin(std::move(report)), 2)); }

void check_report_path(const std::string& path) {
  check_writable(path);
  if (this_run.force || !would_replace_content(path) || is_own_report(path)) return;
  throw InputError(printable(path),
                   "this file exists and is not a report of respawnlab's; name another file for "
                   "the report, or give --force to replace it");
}

void write_report(const std::string& path, std::string_view text) {
  check_report_path(path);
  write_whole(path, text);
}

}  // namespace respawn
