// A recording that `respawnlab replay FILE --select vehicle=N` reads.
#pragma once
#include <cstdio>

#include "race.h"

namespace race {

inline void write_trace_header(std::FILE* file) {
  std::fputs(
      "t,vehicle,x,y,z,forward_x,forward_y,forward_z,up_x,up_y,up_z,velocity_x,velocity_y,"
      "velocity_z,normal_x,normal_y,normal_z,steepness,underwater,damage,on_ground,all_wheels_down,"
      "ground_y,world_exists,colliding,event\n",
      file);
}

/// With 17 digits for a double and 9 for a float, each reads back to the same bits.
inline void write_trace_rows(std::FILE* file, const RaceFrame& frame) {
  for (std::size_t car = 0; car < frame.states.size(); ++car) {
    const fuel::VehicleState& state = frame.states[car];
    const glm::vec3 at = state.position;
    std::fprintf(file, "%.17g,%zu", frame.time, car);
    for (const glm::vec3 v : {at, state.forward, state.up, state.velocity, state.normal})
      std::fprintf(file, ",%.9g,%.9g,%.9g", v.x, v.y, v.z);
    const char* event = state.reset ? "reset" : "";
    std::fprintf(file, ",%.9g,%.9g,%.9g,%d,%d,%.9g,%d,%d,%s\n", state.steepness, state.underwater,
                 state.damage, state.on_ground, state.all_wheels_down, frame.world.ground_y(at),
                 frame.world.exists(at), frame.world.is_colliding(at, at),
                 frame.restarted ? "mission" : event);
  }
}

}  // namespace race
