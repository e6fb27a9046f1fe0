#pragma once
#include <optional>
#include <span>
#include <vector>

#include "harness/io/json.h"
#include "harness/warfare/world.h"

namespace respawn::warfare {

/// Typed access to one JSON object. Every error names the line, and null counts as absent.
class Fields {
 public:
  using Json = harness::Json;
  using Keys = std::vector<std::string_view>;

  /// Throws unless `object` is an object. `what` names it in messages.
  Fields(const harness::JsonDocument& document, const Json& object, std::string_view what);

  /// Throws for any other key.
  const Fields& allow(const Keys& keys) const;

  [[nodiscard]] const Json* find(std::string_view key) const;
  [[nodiscard]] bool is_null(const char* key) const {
    return object_.contains(key) && find(key) == nullptr;
  }
  [[nodiscard]] const Json& require(std::string_view key) const;
  [[nodiscard]] Fields child(const Json& value, std::string_view what) const {
    return {document_, value, what};
  }

  [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
  [[nodiscard]] std::optional<double> number(std::string_view key, double low = -kLargest,
                                             double high = kLargest) const;
  [[nodiscard]] int whole(std::string_view key, int low, int high, int otherwise) const;
  [[nodiscard]] int whole_value(const Json& value, std::string_view key, int low, int high) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::optional<Point> point(std::string_view key) const;
  /// Empty if absent.
  [[nodiscard]] const Json& list(std::string_view key, std::size_t most) const;

  template <class Enum, std::size_t N>
  [[nodiscard]] std::optional<Enum> choice(std::string_view key,
                                           const harness::Names<Enum, N>& names) const {
    const Json* value = find(key);
    if (value == nullptr) return std::nullopt;
    return static_cast<Enum>(index_among(*value, key, names.names));
  }
  [[nodiscard]] std::size_t index_among(const Json& value, std::string_view key,
                                        std::span<const std::string_view> names) const;

  [[nodiscard]] harness::InputError error(const Json& at, const std::string& cause) const {
    return document_.error(at, cause);
  }
  [[nodiscard]] harness::InputError error(const std::string& cause) const {
    return error(object_, cause);
  }

 private:
  static constexpr double kLargest = 1e9;

  [[nodiscard]] harness::InputError wrong(const Json& value, std::string_view key,
                                          std::string_view wanted) const;

  const harness::JsonDocument& document_;
  const Json& object_;
  std::string_view what_;
};

}  // namespace respawn::warfare
