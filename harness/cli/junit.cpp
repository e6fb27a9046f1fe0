#include "harness/cli/junit.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/io/output.h"

namespace respawn::cli {

void write_junit(const std::string& path, const std::vector<TestCase>& cases) {
  using enum TestCase::Result;
  using harness::escape_markup;
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"respawnlab verify\" tests=\"{}\" failures=\"{}\" errors=\"0\" "
      "skipped=\"{}\">\n",
      cases.size(), std::ranges::count(cases, kFailed, &TestCase::result),
      std::ranges::count(cases, kSkipped, &TestCase::result));
  for (const TestCase& test : cases) {
    xml += fmt::format(R"(<testcase classname="{}" name="{}">)", escape_markup(test.group),
                       escape_markup(test.name));
    if (test.result != kPassed) {
      xml += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         test.result == kFailed ? "failure" : "skipped",
                         escape_markup(test.message), escape_markup(test.details));
    } else if (!test.details.empty()) {
      xml += fmt::format("<system-out>{}</system-out>", escape_markup(test.details));
    }
    xml += "</testcase>\n";
  }
  harness::write_whole(path, xml + "</testsuite>\n</testsuites>\n");
}

}  // namespace respawn::cli
