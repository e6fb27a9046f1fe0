#pragma once
#include <string>

#include "harness/fuel/candidate/respawnlab/candidate.h"
#include "harness/fuel/oracle/subject.h"
#include "harness/isolate/compiler.h"

namespace respawn::fuel {

/// Files that are built into the command, so that it needs nothing beside it.
std::string_view candidate_header();
std::string_view unfixed_candidate();

/// That file with the numbers of `tuning`. `options` are the words that tell `verify` of them.
std::string unfixed_candidate(const Tuning& tuning, const std::string& options);

/// A candidate's files, with compiler flags that spaces divide.
UserCode candidate_code(Arguments files, std::string_view flags);

/// Loads a compiled candidate for good. Throws InputError, naming `source`, for a missing symbol,
/// a null function or a wrong ABI version.
const respawnlab_candidate& load_candidate(const std::string& library, const std::string& source);

/// A user's list behind the C interface. The first open() loads it. `watch` hears of every call.
std::unique_ptr<Subject> make_candidate(const Rules& rules, const std::string& library,
                                        const std::string& source, CallMonitor* monitor = nullptr);

}  // namespace respawn::fuel
