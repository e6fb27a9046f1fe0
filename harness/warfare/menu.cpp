#include "harness/warfare/rules.h"

namespace respawn::warfare {
namespace {

constexpr double kClickRange = 500;
constexpr int kPollsASecond = 100;

/// 0.29 s is poll 29, though 0.29 * 100 is just under it.
double poll_at(double time) { return std::floor(time * kPollsASecond + 1e-9); }

class Menu {
 public:
  Menu(World world, const GearRequest& gear, Defects defects)
      : world_(std::move(world)), gear_(gear), defects_(defects) {
    rebuild();
    select_nearest();
    record();
    decision_.first_list = list_;
  }

  void rebuild() {
    remove_markers();
    if (world_has_changed_) list_ = player_spawns(world_, defects_);
    world_has_changed_ = false;
    for (const Index spawn : list_.spawns) marked_[spawn] = true;
    if (!list_.has(selected_)) select_nearest();
  }

  void reopen() {
    rebuild();
    if (defects_.has(Defect::kReopenResetsSelection)) select_nearest();
  }

  void handle(const MenuEvent& event) {
    if (event.kind == EventKind::kChange) {
      world_.apply({event.change});
      world_has_changed_ = true;
    }
    if (event.kind == EventKind::kReopen) reopen();
    if (event.kind == EventKind::kToggleGear) gear_.wants_default = !gear_.wants_default;
    if (event.kind == EventKind::kClose) remove_markers();
    if (event.kind != EventKind::kClick) return;
    const Index nearest = world_.nearest(list_.spawns, event.click).value_or(selected_);
    if (world_.distance_to(nearest, event.click) < kClickRange) selected_ = nearest;
  }

  void record() { decision_.views.push_back({selected_, list_.listed, marked_}); }

  MenuDecision end(const std::vector<ListChange>& late, bool alive) {
    world_.apply(late);
    decision_.valid_at_end = player_spawns(world_, defects_);
    Index spawn = selected_;
    if (!defects_.has(Defect::kStaleSelection) && !decision_.valid_at_end.has(spawn)) {
      spawn = world_[world_.hq].alive ? world_.hq : world_.start;
    }
    if (alive) decision_.outcome = arrive(world_, spawn, gear_, defects_);
    remove_markers();
    decision_.markers_left = marked_;
    decision_.world_at_end = std::move(world_);
    return std::move(decision_);
  }

 private:
  void remove_markers() {
    for (const Index spawn : list_.spawns) marked_[spawn] = false;
  }

  void select_nearest() {
    selected_ = world_.nearest(list_.spawns, world_.death).value_or(world_.start);
  }

  World world_;
  bool world_has_changed_ = true;
  GearRequest gear_;
  Defects defects_;
  SpawnList list_;
  Index selected_ = 0;
  std::vector<bool> marked_ = std::vector<bool>(world_.objects.size());
  MenuDecision decision_;
};

}  // namespace

MenuDecision run_menu(const World& world, const MenuQuery& query, Defects defects) {
  Menu menu(world, query.gear, defects);
  for (const MenuEvent& event : query.events) {
    menu.handle(event);
    menu.rebuild();
    menu.record();
  }
  return menu.end(query.late, true);
}

MenuDecision run_countdown(const World& world, const MenuQuery& query, Defects defects) {
  Menu menu(world, query.gear, defects);
  auto next = query.events.begin();
  int built_at = 0;
  int reopens_at = 0;
  const int zero = world.params.delay * kPollsASecond;
  for (int poll = 0; poll < zero; ++poll) {
    if (poll > 0 && poll == reopens_at) {
      menu.reopen();
      built_at = poll;
    } else if (poll > reopens_at && poll - built_at > kPollsASecond) {
      menu.rebuild();
      built_at = poll;
    }
    for (; next != query.events.end() && poll_at(next->time) <= poll; ++next) {
      if (next->kind == EventKind::kDie) return menu.end({}, false);
      const bool open = poll >= reopens_at;
      if (open || next->kind == EventKind::kChange) menu.handle(*next);
      if (open && next->kind == EventKind::kClose) reopens_at = poll + kPollsASecond;
      menu.record();
    }
  }
  return menu.end({}, true);
}

}  // namespace respawn::warfare
