// Makes the text of a trace, and reads it.
#pragma once
#include "harness/play/trace/trace.h"

namespace respawn::fuel {

struct Read final : FrameSink {
  explicit Read(const std::string& text, const TraceOptions& options = {}) {
    LineReader lines = LineReader::from_text(text, "trace.csv");
    left_out = play_trace(lines, options, {}, *this);
  }

  std::optional<vec3> play(const FrameInput& input, const World& /*world*/) override {
    times.push_back(input.time);
    steps.push_back(input.dt);
    states.push_back(input.vehicle);
    return std::nullopt;
  }

  std::uint64_t left_out = 0;
  std::vector<double> times;
  std::vector<float> steps;
  std::vector<VehicleState> states;
};

inline constexpr const char* kClean = "t,x,y,z,on_ground\n0,1000.5,2,3,1\n0.5,1001.5,2,3,0\n";

inline std::string lines_of(int count, const std::function<std::string(int)>& line) {
  std::string text;
  for (int i = 0; i < count; ++i) text += line(i) + "\n";
  return text;
}

inline std::string utf16(const std::string& text, bool big_endian, bool mark) {
  std::string bytes = mark ? (big_endian ? "\xFE\xFF" : "\xFF\xFE") : "";
  for (const char letter : text)
    bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

}  // namespace respawn::fuel
