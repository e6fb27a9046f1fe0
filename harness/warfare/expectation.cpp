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
  const bool by_key = expected.is_object() && decided.is_object() && !expected.empty();
  const bool by_place =
      expected.is_array() && decided.is_array() && expected.size() == decided.size();
  // A list of other length is told whole.
  if (!by_key && !by_place) {
    if (expected != decided)
      found.push_back(fmt::format("{}: expected {}, but it is {}", path, in_short(expected),
                                  in_short(decided)));
    return;
  }
  std::size_t place = 0;
  for (const auto& item : expected.items()) {
    const std::string inner = (path.empty() ? "" : path + "/") + item.key();
    if (by_key && !decided.contains(item.key())) {
      found.push_back(fmt::format("{}: expected {}, but the decision has no such key", inner,
                                  in_short(item.value())));
    } else {
      compare(item.value(), by_key ? decided[item.key()] : decided[place++], inner, found);
    }
  }
}

}  // namespace

std::vector<std::string> differences(const Json& expected, const Json& decided) {
  std::vector<std::string> found;
  compare(expected, decided, "", found);
  return found;
}

}  // namespace respawn::warfare
