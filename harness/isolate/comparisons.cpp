#include "harness/isolate/comparisons.h"

#include <array>
#include <cmath>

#include "harness/io/text.h"
#include "harness/isolate/call_monitor.h"
#include "harness/isolate/tools.h"

namespace respawn {
namespace {

// Fixed arrays, since memory that a hook allocates would count as the user's.
std::array<Comparison, 4096> traced;
std::size_t traced_count = 0;
std::array<std::uint16_t, 1U << 16U> place_of_site;
std::array<std::uint8_t, 1U << 14U> blocks_run;

void trace(std::uintptr_t caller, double left, double right, bool of_floats = false) {
  const double apart = left - right;
  if (!std::isfinite(apart)) return;
  // The low bits of its address name a comparison well enough.
  const auto site = static_cast<std::uint16_t>(caller);
  std::uint16_t& place = place_of_site[site];
  if (place >= traced_count || traced[place].site != site) {
    if (traced_count == traced.size()) return;
    place = static_cast<std::uint16_t>(traced_count++);
    traced[place] = {site, of_floats, 0, INFINITY, 0, {}};
  }
  Comparison& seen = traced[place];
  const Order order = apart < 0 ? kLess : apart > 0 ? kGreater : kEqual;
  if ((seen.orders & order) == 0) seen.first_when[index_of(order)] = CallMonitor::game_seconds;
  seen.orders |= order;
  if (std::abs(apart) >= std::abs(seen.nearest)) return;
  seen.nearest = apart;
  seen.when = CallMonitor::game_seconds;
}

constexpr std::array<std::pair<std::string_view, char>, 4> kTracedTypes{
    {{"i32", '4'}, {"i64", '8'}, {"float", 'f'}, {"double", 'd'}}};

/// Empty for a type that is not traced, or an operand of more than one word.
std::string call_of_tracer(std::string_view type, std::string_view left, std::string_view right) {
  for (const auto& [known, letter] : kTracedTypes) {
    if (type != known || left.find(' ') != left.npos || right.find(' ') != right.npos) continue;
    return fmt::format("  call void @__wrap___sanitizer_cov_trace_cmp{0}({1} {2}, {1} {3})\n",
                       letter, type, left, right);
  }
  return "";
}

/// For "%c = fcmp olt float %a, 1.0, !dbg !7". The sanitizers' own checks are not traced.
std::string call_before(std::string_view line) {
  if (!line.starts_with("  %") || line.find("!nosanitize") != line.npos) return "";
  const std::vector<std::string_view> parts = split(line, ',');
  const Arguments words = words_in(parts[0]);
  if (parts.size() < 2 || words.size() < 6 || (words[2] != "icmp" && words[2] != "fcmp")) return "";
  return call_of_tracer(words[words.size() - 2], words.back(), trim(parts[1]));
}

}  // namespace

std::span<const Comparison> comparisons() { return std::span(traced).first(traced_count); }
void forget_comparisons() { traced_count = 0; }
std::span<std::uint8_t> block_counters() { return blocks_run; }

std::string with_traced_comparisons(std::string_view assembly) {
  const std::vector<std::string_view> lines = split(assembly, '\n');
  std::string text;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    text += call_before(lines[i]);
    // "switch i32 %a, label %else [", and then one "i32 3, label %three" a line.
    for (std::size_t j = i + 1; lines[i].starts_with("  switch ") && lines[j].starts_with("    i");
         ++j) {
      const Arguments value = words_in(split(lines[i], ',')[0]);
      text += call_of_tracer(value[1], value[2], words_in(split(lines[j], ',')[0])[1]);
    }
    text.append(lines[i]).push_back('\n');
  }
  for (const auto& [type, letter] : kTracedTypes) {
    text += fmt::format("declare void @__wrap___sanitizer_cov_trace_cmp{0}({1}, {1}) nounwind\n",
                        letter, type);
  }
  return text;
}

// -fsanitize-coverage=trace-pc,trace-cmp calls these, if the code is linked with --wrap.
#pragma GCC visibility push(default)
extern "C" {

#define CALLER reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))
#define TRACER(name, Number)                                             \
  void __wrap___sanitizer_cov_trace_##name(Number left, Number right) {  \
    trace(CALLER, static_cast<double>(left), static_cast<double>(right), \
          std::is_floating_point_v<Number>);                             \
  }
TRACER(cmp1, std::uint8_t)
TRACER(cmp2, std::uint16_t)
TRACER(cmp4, std::int32_t)
TRACER(cmp8, std::int64_t)
TRACER(const_cmp1, std::uint8_t)
TRACER(const_cmp2, std::uint16_t)
TRACER(const_cmp4, std::int32_t)
TRACER(const_cmp8, std::int64_t)
TRACER(cmpf, float)
TRACER(cmpd, double)
#undef TRACER

/// `cases` holds their number, their width, and then their values.
void __wrap___sanitizer_cov_trace_switch(std::int64_t value, const std::int64_t* cases) {
  constexpr std::uintptr_t kApart = 0x9E37;  // each case needs a site of its own
  for (std::int64_t i = 0; i < cases[0]; ++i) {
    trace(CALLER + kApart * static_cast<std::uintptr_t>(i), static_cast<double>(value),
          static_cast<double>(cases[2 + i]));
  }
}

void __wrap___sanitizer_cov_trace_pc() {
  const std::uintptr_t address = CALLER;
  // A cheap hash of the address picks the counter.
  ++blocks_run[(address >> 2U ^ address >> 16U) % blocks_run.size()];
}
#undef CALLER
}
#pragma GCC visibility pop

}  // namespace respawn
