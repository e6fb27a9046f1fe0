#pragma once
#include <map>

#include "harness/warfare/fields.h"

namespace respawn::warfare {

/// Reads a situation's world, and then whatever refers to its objects by id.
class WorldReader {
 public:
  WorldReader(const Fields& situation, const Parameters& base, bool needs_hq);

  [[nodiscard]] const World& world() const { return world_; }

  /// The object that `key` names. Throws for a dangling id.
  [[nodiscard]] Index reference(const Fields& fields, std::string_view key) const;
  [[nodiscard]] std::optional<Index> vehicle(const Fields& fields, std::string_view key) const;

  /// Changes build on each other, so read them in the order in which they happen.
  Change change(const Fields& fields, const Fields::Keys& more_keys = {});
  std::vector<Change> changes(const Fields& situation, std::string_view key);

 private:
  void read_parameters(const Fields& params);
  void read_objects(const Fields& situation, bool needs_hq);
  void read_state(const Fields& fields, Object& object) const;

  World world_;
  std::map<std::string, Index> by_id_;
  std::map<Index, Object> changed_;
};

inline constexpr std::size_t kMaxObjects = 20'000;
inline constexpr std::size_t kMaxEvents = 1000;

}  // namespace respawn::warfare
