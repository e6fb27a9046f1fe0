#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace respawn {

/// The names of an enum's values, which count from 0.
template <class Enum, std::size_t N>
struct Names {
  std::array<std::string_view, N> names;

  constexpr std::string_view operator[](Enum value) const {
    return names[static_cast<std::size_t>(value)];
  }

  constexpr std::optional<Enum> find(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Enum>(found - names.begin());
  }

  constexpr std::array<Enum, N> values() const {
    std::array<Enum, N> all{};
    for (std::size_t i = 0; i < N; ++i) all[i] = static_cast<Enum>(i);
    return all;
  }
};

template <class Enum, class... Text>
constexpr Names<Enum, sizeof...(Text)> names_of(Text... names) {
  return {{names...}};
}

/// A set of values of an enum that has at most 32.
template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) add(value);
  }
  template <std::size_t N>
  constexpr explicit EnumSet(const Names<Enum, N>& all) {
    for (const Enum value : all.values()) add(value);
  }

  constexpr bool has(Enum value) const { return (bits_ & bit(value)) != 0; }

  constexpr bool empty() const { return bits_ == 0; }
  constexpr void add(Enum value) { bits_ |= bit(value); }
  constexpr void remove(Enum value) { bits_ &= ~bit(value); }
  constexpr bool operator==(const EnumSet&) const = default;

 private:
  static constexpr std::uint32_t bit(Enum value) { return 1U << static_cast<unsigned>(value); }

  std::uint32_t bits_ = 0;
};

}  // namespace respawn
