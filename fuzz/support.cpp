#include "fuzz/support.h"

#include <cstdlib>
#include <utility>

#include "harness/report/verdicts.h"

namespace respawn::fuzz {

void fail(const std::string& finding) {
  fmt::print(stderr, "\n# FINDING: {}\n# END\n", finding);
  std::abort();
}

void fail(const Invariant& invariant, Finding finding) {
  const std::string counterexample = std::exchange(finding.counterexample, "");
  const std::string words = describe(invariant, finding, true);
  fail(replaced(words, "\n", "\n#") + "\n" + counterexample);
}

void show(const std::function<std::string()>& text) {
  static const bool is_wanted = !environment("RESPAWNLAB_SHOW").empty();
  if (is_wanted) fmt::print(stderr, "{}\n", text());
}

void read_or_refuse(Bytes bytes, const std::function<void(LineReader&)>& read) {
  try {
    LineReader lines = LineReader::from_text(as_text(bytes), "input");
    read(lines);
  } catch (const InputError& error) {
    require(std::string_view(error.what()).size() > std::string_view("input: ").size(),
            "a refusal with no cause");
  }
}

std::size_t mutate_lines(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed,
                         std::ptrdiff_t mean) {
  static Random random(seed);
  static std::ptrdiff_t credit = 0;
  if (credit < 0) most = std::min(most, static_cast<std::size_t>(mean * 3 / 4));
  while (size > most) {
    std::uint8_t* const end = data + size;
    std::uint8_t* const start = std::find(data + random.below(size), end, '\n');
    std::uint8_t* const stop = start == end ? end : std::find(start + 1, end, '\n');
    // The first line is the header, and only loses its end.
    size = start == end ? std::max(most, size * 7 / 8)
                        : static_cast<std::size_t>(std::copy(stop, end, start) - data);
  }
  size = LLVMFuzzerMutate(data, size, most);
  credit = std::min(credit, 100 * mean) + mean - static_cast<std::ptrdiff_t>(size);
  return size;
}

}  // namespace respawn::fuzz

// These drop no check, since an input is small and starts afresh. To see where a
// block was allocated, run the finding again with ASAN_OPTIONS=malloc_context_size=30.
extern "C" const char* __asan_default_options() {
  return "malloc_context_size=2:quarantine_size_mb=16:max_uar_stack_size_log=16";
}

// libFuzzer starts a thread to watch memory. If a leak check comes while ASan is still setting that
// thread up, it takes a block of that set-up for a leak. Our code never calls these functions.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:pthread_getattr_np\nleak:pthread_attr_";
}
