#pragma once
#include <map>
#include <optional>

#include "harness/isolate/compiler.h"

namespace respawn {

struct Crash {
  std::string what;                ///< One line, without addresses.
  std::vector<std::string> stack;  ///< The calls in the user's own files, innermost first.
};

/// Reads what a sanitizer, an assert or an exception printed about one library.
class CrashReader {
 public:
  /// An access just before a block of items of `item_bytes` is called one of entry -1.
  CrashReader(std::string library, std::size_t item_bytes)
      : library_(std::move(library)), item_bytes_(item_bytes) {}

  std::optional<Crash> read(std::string_view standard_error);

 private:
  struct Frame {
    std::string function;
    std::string place;
  };

  std::vector<Frame> frames_in(std::string_view report);
  const std::vector<Frame>& frames_at(const std::string& offset);
  std::string access_in(std::string_view report) const;

  std::string library_;
  std::size_t item_bytes_;
  std::map<std::string, std::vector<Frame>> known_;
};

/// Whether a sanitizer's report begins with this line.
bool starts_a_report(std::string_view line);

}  // namespace respawn
