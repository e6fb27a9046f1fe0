#include "harness/warfare/fields.h"

#include <fmt/format.h>

#include "harness/io/text.h"

namespace respawn::warfare {

using harness::in_quotes;
using harness::Json;

Fields::Fields(const harness::JsonDocument& document, const Json& object, std::string_view what)
    : document_(document), object_(object), what_(what) {
  if (!object.is_object())
    throw error(
        fmt::format("{} must be an object, not {}", what, in_quotes(harness::dump(object))));
}

const Fields& Fields::allow(const Keys& keys) const {
  for (const auto& item : object_.items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    throw error(item.value(), fmt::format("unknown key {} in {}; {}", in_quotes(item.key()), what_,
                                          harness::suggestion(item.key(), keys)));
  }
  return *this;
}

const Json* Fields::find(std::string_view key) const {
  const auto found = object_.find(std::string(key));
  return found == object_.end() || found->is_null() ? nullptr : &*found;
}

const Json& Fields::require(std::string_view key) const {
  if (const Json* value = find(key)) return *value;
  throw error(fmt::format("{} needs '{}'", what_, key));
}

harness::InputError Fields::wrong(const Json& value, std::string_view key,
                                  std::string_view wanted) const {
  return error(value, fmt::format("'{}' must be {}, not {}", key, wanted,
                                  harness::printable(harness::dump(value).substr(0, 60))));
}

bool Fields::flag(std::string_view key, bool otherwise) const {
  const Json* value = find(key);
  if (value == nullptr) return otherwise;
  if (!value->is_boolean()) throw wrong(*value, key, "true or false");
  return value->get<bool>();
}

std::optional<double> Fields::number(std::string_view key, double low, double high) const {
  const Json* value = find(key);
  if (value == nullptr) return std::nullopt;
  if (value->is_number() && value->get<double>() >= low && value->get<double>() <= high)
    return value->get<double>();
  throw wrong(*value, key, fmt::format("a number from {:g} to {:g}", low, high));
}

int Fields::whole_value(const Json& value, std::string_view key, int low, int high) const {
  const double number = value.is_number() ? value.get<double>() : double{NAN};
  if (number >= low && number <= high && number == std::floor(number))
    return static_cast<int>(number);
  throw wrong(value, key, fmt::format("a whole number from {} to {}", low, high));
}

int Fields::whole(std::string_view key, int low, int high, int otherwise) const {
  const Json* value = find(key);
  return value == nullptr ? otherwise : whole_value(*value, key, low, high);
}

std::string Fields::text(std::string_view key) const {
  constexpr std::size_t kLongest = 200;
  const Json& value = require(key);
  if (value.is_string() && !value.get_ref<const std::string&>().empty() &&
      value.get_ref<const std::string&>().size() <= kLongest) {
    return value.get<std::string>();
  }
  throw wrong(value, key, "a string of 1 to 200 bytes");
}

std::optional<Point> Fields::point(std::string_view key) const {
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

const Json& Fields::list(std::string_view key, std::size_t most) const {
  static const Json empty = Json::array();
  const Json* value = find(key);
  if (value == nullptr) return empty;
  if (!value->is_array()) throw wrong(*value, key, "an array");
  if (value->size() > most) {
    throw error(*value,
                fmt::format("'{}' is over the limit of {} items", key, harness::with_commas(most)));
  }
  return *value;
}

std::size_t Fields::index_among(const Json& value, std::string_view key,
                                std::span<const std::string_view> names) const {
  const std::string word = value.is_string() ? value.get<std::string>() : harness::dump(value);
  auto found = std::ranges::find(names, word);
  if (found == names.end())
    found = std::ranges::find(names, harness::lower_case(harness::trim(word)));
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw error(value, fmt::format("unknown {} {}; {}", key, in_quotes(word),
                                 harness::suggestion(word, names)));
}

}  // namespace respawn::warfare
