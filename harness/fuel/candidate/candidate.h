#pragma once
#include <string>

#include "harness/fuel/candidate/respawnlab/candidate.h"
#include "harness/fuel/subject.h"
#include "harness/isolate/watch.h"

namespace respawn::fuel {

/// Files that are built into the command, so that it needs nothing beside it.
std::string_view candidate_header();
std::string_view unfixed_candidate();

/// Loads a compiled candidate for good. Throws InputError, naming `source`, for a missing symbol,
/// a null function or a wrong ABI version.
const respawnlab_candidate& load_candidate(const std::string& library, const std::string& source);

/// A user's list behind the C interface. The first open() loads it. `watch` hears of every call.
class CandidateSubject final : public Subject {
 public:
  CandidateSubject(const Rules& rules, std::string library, std::string source,
                   Watch* watch = nullptr)
      : Subject(rules), library_(std::move(library)), source_(std::move(source)), watch_(watch) {}

  void open() override;
  void close() override;
  void save(const VehicleState& vehicle, const World& world) override;
  void clear() override;
  Respawn respawn(const VehicleState& vehicle, const World& world) override;
  std::size_t size() const override;
  vec3 at(std::size_t index) const override;

 private:
  void destroy();

  std::string library_;
  std::string source_;
  Watch* watch_;
  const respawnlab_candidate* api_ = nullptr;
  void* list_ = nullptr;
  bool open_ = false;
};

}  // namespace respawn::fuel
