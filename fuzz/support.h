// What the fuzz targets share.
//   RESPAWNLAB_SUBJECT     core (the default), a rule set, a defect, or a candidate's .so file
//   RESPAWNLAB_INVARIANTS  a,b: what counts as a finding
//   RESPAWNLAB_SHOW        if set, print each decoded input before it runs
#pragma once
#include <cstdint>
#include <functional>
#include <string>

#include "harness/engine/dice.h"
#include "harness/fuel/run.h"
#include "harness/io/line_reader.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
// Only libFuzzer has it, and only libFuzzer asks for mutations.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                      std::size_t most);

namespace respawn::fuzz {

[[noreturn]] void fail(const std::string& finding);
[[noreturn]] void fail(std::string_view invariant, const Finding& finding);

inline void require(bool holds, const std::string& finding) {
  if (!holds) fail(finding);
}

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Prints a decoded input if RESPAWNLAB_SHOW is set.
void show(const std::function<std::string()>& text);

bool subject_is_core();

/// Fails, printing a scenario that `respawnlab replay` runs, if the subject breaks one of the named
/// invariants. With no names, all count.
fuel::Outcome judge(const fuel::Scenario& scenario, std::string_view names = {});

/// A reader may refuse any bytes, but only by InputError.
void read_or_refuse(Bytes bytes, const std::function<void(LineReader&)>& read);

/// Gives core a tuning and frames of arbitrary bits. It must refuse the tuning, or stay in bounds.
void run_raw_frames(Dice& dice);

}  // namespace respawn::fuzz
