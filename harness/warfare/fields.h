#pragma once
#include <optional>
#include <span>
#include <vector>

#include "harness/io/json.h"
#include "harness/io/text.h"
#include "harness/warfare/world.h"

namespace respawn::warfare {

/// Typed access to one JSON object. Every error names the line, and null counts as absent.
class Fields {
 public:
  using Keys = std::vector<std::string_view>;

  /// Throws unless `object` is an object. `what` names it in messages.
  Fields(const JsonDocument& document, const Json& object, std::string_view what)
      : document_(document), object_(object), what_(what) {
    if (!object.is_object())
      throw error(fmt::format("{} must be an object, not {}", what, in_quotes(dump(object))));
  }

  /// Throws for any other key.
  const Fields& allow(const Keys& keys) const {
    for (const auto& item : object_.items()) {
      if (std::ranges::find(keys, item.key()) != keys.end()) continue;
      throw error(item.value(), fmt::format("unknown key {} in {}; {}", in_quotes(item.key()),
                                            what_, suggestion(item.key(), keys)));
    }
    return *this;
  }

  const Json* find(std::string_view key) const {
    const auto found = object_.find(std::string(key));
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }

  bool is_null(const char* key) const { return object_.contains(key) && find(key) == nullptr; }

  const Json& require(std::string_view key) const {
    if (const Json* value = find(key)) return *value;
    throw error(fmt::format("{} needs '{}'", what_, key));
  }

  Fields child(const Json& value, std::string_view what) const { return {document_, value, what}; }

  bool flag(std::string_view key, bool otherwise = false) const {
    const Json* value = find(key);
    if (value == nullptr) return otherwise;
    if (!value->is_boolean()) throw wrong(*value, key, "true or false");
    return value->get<bool>();
  }

  std::optional<double> number(std::string_view key, double low = -kLargest,
                               double high = kLargest) const {
    const Json* value = find(key);
    if (value == nullptr) return std::nullopt;
    if (value->is_number() && value->get<double>() >= low && value->get<double>() <= high)
      return value->get<double>();
    throw wrong(*value, key, fmt::format("a number from {:g} to {:g}", low, high));
  }

  int whole(std::string_view key, int low, int high, int otherwise) const {
    const Json* value = find(key);
    return value == nullptr ? otherwise : whole_value(*value, key, low, high);
  }

  int whole_value(const Json& value, std::string_view key, int low, int high) const {
    const double number = value.is_number() ? value.get<double>() : double{NAN};
    if (number >= low && number <= high && number == std::floor(number))
      return static_cast<int>(number);
    throw wrong(value, key, fmt::format("a whole number from {} to {}", low, high));
  }

  std::string text(std::string_view key) const {
    const Json& value = require(key);
    const std::string* text = value.get_ptr<const std::string*>();
    if (text != nullptr && !text->empty() && text->size() <= 200) return *text;
    throw wrong(value, key, "a string of 1 to 200 bytes");
  }

  std::optional<Point> point(std::string_view key) const {
    const Json* value = find(key);
    if (value == nullptr) return std::nullopt;
    const auto fits = [](const Json& each) {
      return each.is_number() && std::abs(each.get<double>()) <= kLargest;
    };
    if (!value->is_array() || value->size() < 2 || value->size() > 3 ||
        !std::all_of(value->begin(), value->end(), fits)) {
      throw wrong(*value, key, "[x, y] or [x, y, z] in metres");
    }
    return Point{(*value)[0], (*value)[1], value->size() == 3 ? (*value)[2].get<double>() : 0};
  }

  /// Empty if absent.
  const Json& list(std::string_view key, std::size_t most) const {
    static const Json empty = Json::array();
    const Json* value = find(key);
    if (value == nullptr) return empty;
    if (!value->is_array()) throw wrong(*value, key, "an array");
    if (value->size() <= most) return *value;
    throw error(*value, fmt::format("'{}' is {}", key, over_limit(most, "items")));
  }

  template <class Enum, std::size_t N>
  std::optional<Enum> choice(std::string_view key, const Names<Enum, N>& names) const {
    const Json* value = find(key);
    if (value == nullptr) return std::nullopt;
    return static_cast<Enum>(index_among(*value, key, names.names));
  }

  std::size_t index_among(const Json& value, std::string_view key,
                          std::span<const std::string_view> names) const {
    const std::string word = value.is_string() ? value.get<std::string>() : dump(value);
    auto found = std::ranges::find(names, word);
    if (found == names.end()) found = std::ranges::find(names, lower_case(trim(word)));
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    throw error(value, unknown(key, word, names));
  }

  InputError error(const Json& at, const std::string& cause) const {
    return document_.error(at, cause);
  }
  InputError error_at(std::string_view key, const std::string& cause) const {
    return error(require(key), cause);
  }
  InputError error(const std::string& cause) const { return error(object_, cause); }

 private:
  static constexpr double kLargest = 1e9;

  InputError wrong(const Json& value, std::string_view key, std::string_view wanted) const {
    return error(value, fmt::format("'{}' must be {}, not {}", key, wanted,
                                    printable(dump(value).substr(0, 60))));
  }

  const JsonDocument& document_;
  const Json& object_;
  std::string_view what_;
};

}  // namespace respawn::warfare
