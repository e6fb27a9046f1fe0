// Runs a fuzz target on every file of a folder, with no fuzzing engine.
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <vector>

#include "harness/io/output.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {
  std::size_t replayed = 0;
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(argc == 2 ? argv[1] : "", unreadable)) {
    const std::string text = respawn::contents_of(entry.path());
    // A block of just that size, so that ASan sees a read past the end.
    const std::vector<std::uint8_t> bytes(text.begin(), text.end());
    std::fprintf(stderr, "%s\n", entry.path().c_str());
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    ++replayed;
  }
  if (replayed > 0) return 0;
  std::fputs("give one folder that holds inputs\n", stderr);
  return 2;
}
