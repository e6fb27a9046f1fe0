// The units that files and options may name.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace respawn {

enum class Quantity : std::uint8_t { kLength, kTime, kSpeed, kAngle, kRatio };

struct Unit {
  Quantity quantity;
  double factor;                          ///< To metres, seconds, m/s, degrees or a fraction of 1.
  std::array<std::string_view, 5> names;  ///< In lower case, the symbol first.
};

inline constexpr auto kUnits = std::to_array<Unit>({
    {Quantity::kLength, 1, {"m", "metre", "metres", "meter", "meters"}},
    {Quantity::kLength, 0.1, {"dm"}},
    {Quantity::kLength, 0.01, {"cm", "centimetres", "centimeters"}},
    {Quantity::kLength, 1e-3, {"mm", "millimetres", "millimeters"}},
    {Quantity::kLength, 1000, {"km"}},
    {Quantity::kLength, 0.3048, {"ft", "feet"}},
    {Quantity::kTime, 1, {"s", "sec", "secs", "second", "seconds"}},
    {Quantity::kTime, 1e-3, {"ms", "millis", "msec", "milliseconds"}},
    {Quantity::kTime, 1e-6, {"us", "micros", "usec", "microseconds"}},
    {Quantity::kTime, 1e-9, {"ns", "nanos", "nsec", "nanoseconds"}},
    {Quantity::kTime, 60, {"min", "minute", "minutes"}},
    {Quantity::kTime, 3600, {"h", "hour", "hours"}},
    {Quantity::kTime, 86400, {"d", "days"}},
    {Quantity::kSpeed, 1, {"m/s", "mps", "mpsec", "ms", "ms1"}},
    {Quantity::kSpeed, 0.1, {"dm/s", "dmps"}},
    {Quantity::kSpeed, 0.01, {"cm/s", "cmps", "cms"}},
    {Quantity::kSpeed, 1e-3, {"mm/s", "mmps"}},
    {Quantity::kSpeed, 1000, {"km/s", "kmps"}},
    {Quantity::kSpeed, 0.3048, {"ft/s", "ftps", "fps"}},
    {Quantity::kSpeed, 1 / 3.6, {"km/h", "kmph", "kmh", "kph"}},
    {Quantity::kSpeed, 0.44704, {"mph"}},
    {Quantity::kAngle, 1, {"deg", "degree", "degrees", "dd", "°"}},
    {Quantity::kAngle, 180 / std::numbers::pi, {"rad", "radians"}},
    {Quantity::kAngle, 1e-7, {"e7", "dege7"}},
    {Quantity::kRatio, 0.01, {"pct", "percent"}},
});

/// Nothing if no unit of `quantity` has exactly that name.
inline std::optional<double> unit_factor(Quantity quantity, std::string_view name) {
  if (name.empty()) return std::nullopt;
  for (const Unit& unit : kUnits) {
    if (unit.quantity == quantity && std::ranges::count(unit.names, name) > 0) return unit.factor;
  }
  return std::nullopt;
}

/// The choices of an option that names a unit.
inline std::vector<std::string> unit_symbols(Quantity quantity) {
  std::vector<std::string> symbols;
  for (const Unit& unit : kUnits) {
    if (unit.quantity == quantity) symbols.emplace_back(unit.names[0]);
  }
  return symbols;
}

}  // namespace respawn
