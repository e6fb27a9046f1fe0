// Jobs in forked processes, one for each processor, up to 8. Threads could not fork safely under a
// sanitizer.
#pragma once
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/bitset.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <functional>
#include <sstream>

#include "harness/io/text.h"

namespace respawn {

/// What `job()` returns, or the InputError that it throws, as bytes for another process.
template <class Job>
std::string packed(const Job& job) {
  std::invoke_result_t<Job> result;
  std::optional<std::string> refusal;
  try {
    result = job();
  } catch (const InputError& error) {
    refusal = error.what();
  }
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(result, refusal);
  return bytes.str();
}

template <class Result>
Result unpacked(const std::string& bytes) {
  Result result;
  std::optional<std::string> refusal;
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive{stream}(result, refusal);
  if (refusal) throw InputError(*refusal);
  return result;
}

void run_workers(std::size_t count, const std::function<std::string(std::size_t)>& work,
                 const std::function<bool(std::size_t, const std::string&)>& take,
                 const std::function<void()>& while_waiting, unsigned at_once);

/// Calls `take(i, job(i))` here for each i in order, until it returns false. Soon after
/// must_stop(), the jobs that are left are given up. An `at_once` of 0 means one a processor.
template <class Job, class Take>
void in_workers(
    std::size_t count, const Job& job, const Take& take,
    const std::function<void()>& while_waiting = [] {}, unsigned at_once = 0) {
  using Result = std::invoke_result_t<Job, std::size_t>;
  run_workers(
      count, [&](std::size_t i) { return packed([&] { return job(i); }); },
      [&](std::size_t i, const std::string& bytes) { return take(i, unpacked<Result>(bytes)); },
      while_waiting, at_once);
}

}  // namespace respawn
