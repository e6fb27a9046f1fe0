#pragma once
#include "harness/warfare/spawns.h"

namespace respawn::warfare {

enum class AiPath : std::uint8_t { kAdvanced, kSquad };
enum class Interrupt : std::uint8_t { kDeath, kTakeover };
enum class Order : std::uint8_t { kTowns, kMove, kPatrol, kDefense };

inline constexpr auto kAiPaths = names_of<AiPath>("advanced", "squad");
inline constexpr auto kInterrupts = names_of<Interrupt>("death", "takeover");
inline constexpr auto kOrders = names_of<Order>("towns", "move", "patrol", "defense");

/// A team's stored respawn: none, `force`, or an object.
struct Stored {
  bool force = false;
  std::optional<Index> object;

  bool operator==(const Stored&) const = default;
};

struct AiQuery {
  AiPath path = AiPath::kAdvanced;
  int gear_level = 0;
  std::vector<int> tiers{1, 1, 1, 1};  ///< How many loadouts each tier has.
  Stored stored;
  bool autonomous = false;
  Order order = Order::kTowns;
  std::vector<ListChange> events;  ///< During the wait.
  std::optional<Interrupt> interrupt;
  double interrupt_at = 0;  ///< Seconds into the wait.
};

struct AiDecision {
  SpawnList candidates;              ///< Before the wait.
  std::optional<int> returns_after;  ///< None if the respawn is called off.
  World world_at_end;
  std::vector<Index> destinations;
  std::optional<int> loadout;
  bool invalid_pick = false;  ///< From a tier with no loadout.
  Stored stored;
  bool order_reset = false;
  bool target_cleared = false;
  int units_created = 0;
  bool keeps_watching = true;  ///< The squad path's loop ends for good once a player leads.
};

AiDecision respawn_ai(const World& world, const AiQuery& query, Defects defects);

}  // namespace respawn::warfare
