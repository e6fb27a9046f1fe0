#pragma once
#include <string>
#include <vector>

namespace respawn::cli {

struct TestCase {
  enum class Result : unsigned char { kPassed, kFailed, kSkipped };

  std::string group;
  std::string name;
  Result result = Result::kPassed;
  std::string message;
  std::string details;
};

void write_junit(const std::string& path, const std::vector<TestCase>& cases);

}  // namespace respawn::cli
