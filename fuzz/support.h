// What all fuzz targets share.
#pragma once
#include <functional>

#include "harness/engine/dice.h"
#include "harness/engine/verdict.h"
#include "harness/io/line_reader.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
// Only libFuzzer has it, and only libFuzzer asks for mutations.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                      std::size_t most);

namespace respawn::fuzz {

[[noreturn]] void fail(const std::string& finding);
/// Prints the counterexample as a command reads it, and the rest of the finding as comments.
[[noreturn]] void fail(const Invariant& invariant, Finding finding);

inline void require(bool holds, const std::string& finding) {
  if (!holds) fail(finding);
}

/// Prints a decoded input if RESPAWNLAB_SHOW is set.
void show(const std::function<std::string()>& text);

/// A reader may refuse any bytes, but only by InputError.
void read_or_refuse(Bytes bytes, const std::function<void(LineReader&)>& read);

/// For the readers of lines, whose time goes with the number of lines. It is libFuzzer's own
/// mutation, after dropping enough lines to keep the inputs' average size at `mean`.
std::size_t mutate_lines(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed,
                         std::ptrdiff_t mean);

}  // namespace respawn::fuzz
