#pragma once
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "harness/io/text.h"

namespace respawn {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t kMaxJsonMiB = 64;

/// Non-finite numbers become null, and bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value, int indent = -1);

/// 0.7f as 0.7, which reads back to the same float, and not as 0.699999988079071.
double as_typed(float number);

/// A report that a program wrote; is_discarded() if it is broken. Google Benchmark writes the
/// spread of a counter that is always 0 as NaN, which becomes null.
Json parse_report(std::string_view text);

/// A user's JSON, able to say on which line any of its values stands.
class JsonDocument {
 public:
  /// `text` starts on `first_line` of `file`. Comments are allowed. Throws InputError for broken
  /// JSON, a repeated key, or nesting or size over the limits.
  JsonDocument(std::string text, std::string file, std::size_t first_line = 1);

  /// One that no user wrote, and that has no lines.
  explicit JsonDocument(Json root) : root_(std::move(root)) {}

  const Json& root() const { return root_; }

  /// `value` is root() or lies within it.
  InputError error(const Json& value, const std::string& cause) const;

 private:
  std::string text_;
  std::string file_;
  std::size_t first_line_ = 1;
  Json root_;
};

}  // namespace respawn
