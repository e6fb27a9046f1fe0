#pragma once
#include "harness/warfare/arrival.h"
#include "harness/warfare/spawns.h"

namespace respawn::warfare {

enum class EventKind : std::uint8_t { kReopen, kToggleGear, kClose, kDie, kClick, kChange };

struct MenuEvent {
  EventKind kind = EventKind::kReopen;
  double time = 0;  ///< Since the menu first opened. Only a countdown has it.
  Point click;
  ListChange change;
};

struct MenuQuery {
  Purse purse;
  std::vector<MenuEvent> events;
  std::vector<ListChange> late;  ///< After the last rebuild.
};

/// The menu at first, or after an event. A situation may have a thousand, so each has a bit an
/// object.
struct MenuView {
  Index selected = 0;
  std::vector<bool> listed;
  std::vector<bool> markers;
};

struct MenuDecision {
  std::vector<MenuView> views;
  SpawnList first_list;
  SpawnList valid_at_end;
  std::optional<Outcome> outcome;  ///< None if the player died first.
  std::vector<bool> markers_left;
};

/// Each event is followed by a rebuild of the list.
MenuDecision run_menu(const World& world, const MenuQuery& query, Defects defects);

/// Events come at their times while the countdown runs, and the list is rebuilt by the clock.
MenuDecision run_countdown(const World& world, const MenuQuery& query, Defects defects);

}  // namespace respawn::warfare
