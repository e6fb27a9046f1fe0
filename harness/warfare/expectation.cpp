#include "harness/warfare/expectation.h"

#include "harness/io/text.h"

namespace respawn::warfare {
namespace {

std::string in_short(const Json& value) {
  constexpr std::size_t kLongest = 200;
  const std::string text = dump(value);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

void compare(const Json& expected, const Json& decided, const std::string& path,
             std::vector<std::string>& found) {
  const auto differ = [&](const std::string& where, const std::string& wanted,
                          const std::string& is) {
    found.push_back(fmt::format("{}: expected {}, but {}", where, wanted, is));
  };
  if (expected.is_object() && decided.is_object() && !expected.empty()) {
    for (const auto& item : expected.items()) {
      const std::string inner = (path.empty() ? "" : path + "/") + item.key();
      if (decided.contains(item.key())) {
        compare(item.value(), decided[item.key()], inner, found);
      } else {
        differ(inner, in_short(item.value()), "the decision has no such key");
      }
    }
  } else if (expected.is_array() && decided.is_array()) {
    if (expected.size() != decided.size())
      differ(path, count_of(expected.size(), "item", "items"),
             fmt::format("it has {}", decided.size()));
    // After the first, a missing item would make every other differ too.
    const std::size_t before = found.size();
    for (std::size_t i = 0; i < std::min(expected.size(), decided.size()) && found.size() == before;
         ++i)
      compare(expected[i], decided[i], fmt::format("{}/{}", path, i), found);
  } else if (expected != decided) {
    differ(path, in_short(expected), "it is " + in_short(decided));
  }
}

}  // namespace

std::vector<std::string> differences(const Json& expected, const Json& decided) {
  std::vector<std::string> found;
  compare(expected, decided, "", found);
  return found;
}

}  // namespace respawn::warfare
