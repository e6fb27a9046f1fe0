/* A user's code is linked with --wrap, so that it calls these in place of the clocks. They tell
 * GAME_SECONDS, since hours pass here in a moment. In C, so that the i386 build can have them too.
 */
#ifndef __cplusplus
#include <math.h>
#include <sys/time.h>
#include <time.h>
#endif

static long long game_nanoseconds(int is_calendar) {
  static double frame = -1;
  static long long readings;
  readings = frame == GAME_SECONDS ? readings + 1 : 0;
  frame = GAME_SECONDS;
  /* A few readings are a microsecond apart, and the rest as far as real ones, so a wait ends. */
  const long long in_frame = readings < 8 ? 1000 * readings : 8000 + 25 * readings;
  return (is_calendar ? 1700000000 : 1000) * 1000000000LL + llround(frame * 1e9) + in_frame;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec* time) {
  const long long now = game_nanoseconds(clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE);
  time->tv_sec = now / 1000000000;
  time->tv_nsec = now % 1000000000;
  return 0;
}

int __wrap_timespec_get(struct timespec* time, int base) {
  __wrap_clock_gettime(CLOCK_REALTIME, time);
  return base;
}

int __wrap_gettimeofday(struct timeval* time, void* zone __attribute__((unused))) {
  const long long now = game_nanoseconds(1) / 1000;
  time->tv_sec = now / 1000000;
  time->tv_usec = now % 1000000;
  return 0;
}

time_t __wrap_time(time_t* copy) {
  const time_t now = game_nanoseconds(1) / 1000000000;
  if (copy) *copy = now;
  return now;
}

clock_t __wrap_clock(void) { return game_nanoseconds(0) / (1000000000 / CLOCKS_PER_SEC); }

/* std::chrono's steady_clock::now() and system_clock::now(). */
struct time_point {
  long long nanoseconds;
};
struct time_point __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void) {
  const struct time_point now = {game_nanoseconds(0)};
  return now;
}
struct time_point __wrap__ZNSt6chrono3_V212system_clock3nowEv(void) {
  const struct time_point now = {game_nanoseconds(1)};
  return now;
}
