/* Follows the driver in the i386 build, so that a fix reads the game's time there too. */
#include <sys/time.h>
#include <time.h>

static long long microseconds(int is_calendar) {
  request->seconds += 1e-6; /* so that a wait for it ends */
  return (long long)(((is_calendar ? 1.7e9 : 1000) + request->seconds) * 1e6);
}

int clock_gettime(clockid_t id, struct timespec* now) {
  const long long count = microseconds(id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE);
  *now = (struct timespec){(time_t)(count / 1000000), (long)(count % 1000000 * 1000)};
  return 0;
}

int gettimeofday(struct timeval* now, void* zone) {
  const long long count = microseconds(1);
  *now = (struct timeval){(time_t)(count / 1000000), (long)(count % 1000000)};
  return (void)zone, 0;
}

time_t time(time_t* copy) {
  const time_t now = (time_t)(microseconds(1) / 1000000);
  return copy != NULL ? *copy = now : now;
}

int timespec_get(struct timespec* now, int base) {
  return base + clock_gettime(CLOCK_REALTIME, now);
}
clock_t clock(void) { return (clock_t)microseconds(0); }
