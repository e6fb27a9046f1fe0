// search: one respawn search.
#include <numbers>

#include "bench/registry.h"
#include "bench/stream.h"
#include "harness/fuel/model/list_model.h"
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
  std::vector<Query> queries;            // a power of two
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
Body timed(const Workload& work, bool exact, const Search& search) {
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
      frame.set(list, {.position = more ? work.saves[list][tick] : vec3(NAN)});
      frame.flags()[list] |= Frame::kNearBlocked | Frame::kFarBlocked;
    }
    saved = fleet->save(frame);
  }
  return timed(work, true, [fleet](const Query& query) {
    return static_cast<std::ptrdiff_t>(
        fleet->find_respawn(query.list, query.death).value_or(SIZE_MAX));
  });
}

Body on_baseline(const Workload& work, const Baseline& baseline, bool exact) {
  const auto own = std::make_shared<RespawnLists>(work.saves.size(), work.capacity);
  for (std::size_t i = 0; i < work.saves.size(); ++i) {
    RespawnList& list = own->lists[i];
    for (const vec3 save : work.saves[i]) list.entries[list.end++ & list.mask] = save;
    list.count = std::min(list.end, work.capacity);
  }
  return timed(work, exact, [own, search = baseline.search](const Query& query) {
    return search(own->lists[query.list], query.death);
  });
}

Body as_stream(const Workload& work) {
  const std::size_t each = lines_for(work.entries_read * sizeof(vec3)).size();
  return [&work, each,
          lines = lines_for(each * sizeof(Line) * work.saves.size())](benchmark::State& state) {
    std::size_t next = 0;
    for (auto _ : state) {
      const std::size_t list = work.queries[next++ & (work.queries.size() - 1)].list;
      std::uint64_t sum = stream_read(&lines[list * each], each);
      benchmark::DoNotOptimize(sum);
    }
  };
}

}  // namespace

void add_search() {
  for (const std::uint32_t entries : {0U, 256U, 1024U, 65536U}) {
    const auto work =
        lazily([=] { return entries == 0 ? lists_left_by_driving() : full_lists(entries); });
    add_ways(
        "search", entries == 0 ? "roads" : std::to_string(entries), entries == 0 || entries == 1024,
        {[=](std::string_view simd) { return on_core(work(), simd); },
         [=](const Baseline& baseline, bool exact) { return on_baseline(work(), baseline, exact); },
         [=] { return as_stream(work()); }});
  }
}

}  // namespace respawn::bench
