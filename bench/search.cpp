// search: one respawn search. parked: the same, on the list that hours of parking leave.
#include <numbers>

#include "bench/registry.h"
#include "bench/stream.h"
#include "harness/fuel/model/list_model.h"
#include "harness/fuel/scenario/player.h"
#include "harness/play/soak/journey.h"
#include "respawn/fuel/fleet.h"

namespace respawn::bench {

using namespace fuel;

namespace {

constexpr std::size_t kRoadLists = 2048;

struct Query {
  vec3 death;
  std::uint32_t list;
};

struct Workload {
  std::uint32_t capacity;
  std::vector<std::vector<vec3>> saves;  // all that each list was given, so that rings have wrapped
  std::vector<Query> queries;  // as many as a power of two, so that a mask wraps the index
  std::vector<std::ptrdiff_t> answers;
  std::size_t entries_read = 0;  // by a search, on average

  void solve() {
    std::vector<std::deque<vec3>> lists;
    lists.reserve(saves.size());
    for (const std::vector<vec3>& all : saves) {
      lists.emplace_back(all.end() - static_cast<long>(std::min<std::size_t>(all.size(), capacity)),
                         all.end());
    }
    for (const auto& [death, list] : queries) {
      const std::optional<std::size_t> index = find_respawn(lists[list], death, {});
      answers.push_back(index ? static_cast<std::ptrdiff_t>(*index) : -1);
      for (std::size_t i = lists[list].size(); i-- > 0;) {
        ++entries_read;
        if (sed(lists[list][i], death) >= square(100)) break;
      }
    }
    entries_read /= queries.size();
  }
};

Workload lists_left_by_driving() {
  const RoadMap map(built_in_roads());
  Random random(1);
  Workload work{256};
  std::vector<vec3> ends;
  for (std::size_t list = 0; list < kRoadLists; ++list) {
    Journey journey(map, list);
    ListModel model({.tuning = {.capacity = 1U << 20U}});
    for (std::size_t frame = 0, frames = 100 + random.below(1500); frame < frames; ++frame) {
      journey.advance();
      if (frame % Journey::kFramesASecond == 0)
        model.tick(journey.input().vehicle, journey.world());
    }
    work.saves.emplace_back(model.entries().begin(), model.entries().end());
    ends.push_back(journey.input().vehicle.position);
  }
  while (work.queries.size() < 16384) {
    const std::size_t list = random.below(kRoadLists);
    const vec3 skid(glm::dvec3{random.between(-10, 10), 0, random.between(-10, 10)});
    work.queries.push_back({ends[list] + skid, static_cast<std::uint32_t>(list)});
  }
  work.solve();
  return work;
}

/// A vehicle that drives about a yard, so that no entry stops the search.
Workload full_lists(std::uint32_t entries) {
  Random random(entries);
  const auto within = [&](double radius) {
    const double angle = random.between(0, 2 * std::numbers::pi);
    const double away = radius * std::sqrt(random.between(0, 1));
    return vec3(glm::dvec3{9000 + away * std::cos(angle), random.between(300, 303),
                           away * std::sin(angle)});
  };
  Workload work{entries};
  work.saves.resize(std::max(1U, 8192 / entries));
  for (std::vector<vec3>& list : work.saves) {
    list.resize(entries + random.below(entries));
    for (vec3& entry : list) entry = within(55);
  }
  while (work.queries.size() < (entries > 1024 ? 256U : 8192U)) {
    work.queries.push_back(
        {within(40), static_cast<std::uint32_t>(random.below(work.saves.size()))});
  }
  work.solve();
  return work;
}

template <class Search>
Body check_then_time(const Workload& work, bool exact, const Search& search) {
  Answers answers;
  for (std::size_t i = 0; i < work.queries.size(); ++i)
    answers.check(search(work.queries[i]) == work.answers[i]);
  answers.require(exact);
  return [&work, search](benchmark::State& state) {
    const Query* queries = work.queries.data();
    const std::size_t mask = work.queries.size() - 1;
    std::size_t next = 0;
    for (auto _ : state) {
      std::ptrdiff_t found = search(queries[next++ & mask]);
      benchmark::DoNotOptimize(found);
    }
    state.counters["entries"] = static_cast<double>(work.entries_read);
  };
}

Body on_core(const Workload& work, std::string_view simd) {
  using fuel::Frame;
  const fuel::Tuning keep_all{.capacity = work.capacity, .travel_gate = 0, .spacing = 0};
  const auto fleet = std::make_shared<fuel::Fleet>(work.saves.size(), keep_all, simd);
  Frame frame(fleet->size());
  for (std::size_t tick = 0, saved = 1; saved > 0; ++tick) {
    for (std::size_t list = 0; list < frame.size(); ++list) {
      const bool more = tick < work.saves[list].size();
      // A vehicle at NaN saves nothing, and the blocked points ahead add no entries of their own.
      frame.set(list, {.position = more ? work.saves[list][tick] : vec3(NAN)});
      frame.flags()[list] |= Frame::kNearBlocked | Frame::kFarBlocked;
    }
    saved = fleet->save(frame);
  }
  return check_then_time(work, true, [fleet](const Query& query) {
    return static_cast<std::ptrdiff_t>(
        fleet->find_respawn(query.list, query.death).value_or(SIZE_MAX));
  });
}

Body on_baseline(const Workload& work, const Baseline& baseline, bool exact) {
  const auto storage = std::make_shared<RespawnLists>(work.saves.size(), work.capacity);
  for (std::size_t i = 0; i < work.saves.size(); ++i) {
    RespawnList& list = storage->lists[i];
    for (const vec3 save : work.saves[i]) list.entries[list.end++ & list.mask] = {save};
    list.count = std::min(list.end, work.capacity);
  }
  return check_then_time(work, exact, [storage, search = baseline.search](const Query& query) {
    return search(storage->lists[query.list], query.death);
  });
}

Body on_stream(const Workload& work) {
  const std::size_t each = lines_for(work.entries_read * sizeof(vec3)).size();
  return [&work, each, lines = lines_for(each * sizeof(CacheLine) * work.saves.size())](
             benchmark::State& state) {
    std::size_t next = 0;
    for (auto _ : state) {
      const std::size_t list = work.queries[next++ & (work.queries.size() - 1)].list;
      std::uint64_t sum = stream_read(&lines[list * each], each);
      benchmark::DoNotOptimize(sum);
    }
  };
}

ListModel parked_for(int seconds, const Rules& rules) {
  ListModel model(rules);
  for (int tick = 0; tick < seconds; ++tick) model.tick({}, RecordedWorld{});
  return model;
}

/// The same scalar search on the list that parking leaves, with the bug and without.
Body search_after_parking(int hours, const Rules& rules) {
  const ListModel model = parked_for(3600 * hours + 1, rules);
  std::vector<Entry> entries;
  for (const vec3 position : model.entries()) entries.push_back({position});
  const auto count = static_cast<unsigned>(entries.size());
  // With a mask of all ones, the baseline's ring is a plain array.
  Answers answers;
  answers.check(scalar::kBaseline.search({entries.data(), UINT32_MAX, count, count}, {}) ==
                static_cast<std::ptrdiff_t>(
                    find_respawn(model.entries(), {}, rules.tuning).value_or(SIZE_MAX)));
  answers.require();
  return [entries, count](benchmark::State& state) {
    std::vector<Entry> copy = entries;
    const RespawnList list{copy.data(), UINT32_MAX, count, count};
    for (auto _ : state) {
      std::ptrdiff_t found = scalar::kBaseline.search(list, {});
      benchmark::DoNotOptimize(found);
    }
    state.counters["bytes"] = static_cast<double>(count * sizeof(vec3));
  };
}

}  // namespace

void add_search() {
  const auto add_case = [](const std::string& size, bool each_simd, const auto& make) {
    const auto work = lazily(make);
    add_ways(
        "search", size, each_simd,
        {[=](std::string_view simd) { return on_core(work(), simd); },
         [=](const Baseline& baseline, bool exact) { return on_baseline(work(), baseline, exact); },
         [=] { return on_stream(work()); }});
  };
  add_case("roads", true, [] { return lists_left_by_driving(); });
  for (const std::uint32_t entries : {256U, 1024U, 65536U})
    add_case(std::to_string(entries), entries == 1024, [=] { return full_lists(entries); });
}

void add_parked() {
  for (const std::string name : {"original", "fixed"}) {
    for (const int hours : {0, 1, 3, 9}) {
      add("parked", name, std::to_string(hours),
          [=] { return search_after_parking(hours, rules_named(name)); });
    }
  }
}

}  // namespace respawn::bench
