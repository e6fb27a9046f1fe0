// Eight cars race on Bullet's physics, with no window, and core decides their respawns.
#include <charconv>
#include <cstring>
#include <stdexcept>
#include <string>

#include "tally.h"
#include "trace.h"

namespace {

constexpr const char* kUsage = "usage: race [--minutes N] [--seed N] [--trace NEW_FILE]";

struct Options {
  std::uint32_t minutes = 10;
  std::uint32_t seed = 1;
  std::optional<std::string> trace;
};

std::uint32_t whole_number(const std::string& option, const std::string& text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0')
    throw std::runtime_error(option + " needs a whole number, not '" + text + "'");
  return number;
}

Options parse(const std::vector<std::string>& words) {
  Options options;
  if (words.size() % 2 != 0) throw std::runtime_error(kUsage);
  for (std::size_t i = 0; i < words.size(); i += 2) {
    if (words[i] == "--minutes") {
      options.minutes = whole_number(words[i], words[i + 1]);
    } else if (words[i] == "--seed") {
      options.seed = whole_number(words[i], words[i + 1]);
    } else if (words[i] == "--trace") {
      options.trace = words[i + 1];
    } else {
      throw std::runtime_error(kUsage);
    }
  }
  return options;
}

int run(const Options& options) {
  const auto trace_error = [&] {
    return std::runtime_error(*options.trace + ": " + std::strerror(errno));
  };
  std::FILE* trace = nullptr;
  if (options.trace) {
    trace = std::fopen(options.trace->c_str(), "wx");  // never over another file
    if (trace == nullptr) throw trace_error();
    race::write_trace_header(trace);
  }

  race::Race race(options.seed);
  race::Tally tally;
  for (std::uint64_t step = 0; step < std::uint64_t{options.minutes} * race::kStepsAMinute;
       ++step) {
    race.step([&](const race::RaceFrame& frame) {
      tally.add(frame);
      if (trace != nullptr) race::write_trace_rows(trace, frame);
    });
    if (trace != nullptr && std::ferror(trace) != 0) throw trace_error();
  }
  if (trace != nullptr && std::fclose(trace) != 0) throw trace_error();

  std::printf("pauses: %d\nrestarts: %d\ndeaths: %d\n", race.pauses, race.restarts, tally.deaths);
  std::printf("loops: %d\nbad placements: %d\nmost quick deaths running: %d\n", tally.loops,
              race.bad_placements, tally.most_quick_deaths);
  return tally.loops + race.bad_placements > 0 ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) try {
  return run(parse({argv + 1, argv + argc}));
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "race: %s\n", error.what());
  return 2;
}
