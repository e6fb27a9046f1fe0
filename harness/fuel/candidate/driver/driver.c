/* Turns a fix into a program that respawnlab judges as your own compiler builds it. Plain C89.
 *   cl /O2 /I. fix.c driver.c     or     cc -O2 -I. fix.c driver.c -o fix.exe
 *   respawnlab verify --program ./fix.exe */
#define _POSIX_SOURCE 1
#define _CRT_NONSTDC_NO_DEPRECATE
#include <respawnlab/candidate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <float.h>
#include <io.h>
#include <windows.h>
#else
#include <fenv.h>
#include <unistd.h>
#endif

#include "protocol.h"

typedef respawnlab_vec3 vec3;

static FILE *input, *output;
static driver_request batch[DRIVER_BATCH], *request = batch;

/* The game runs its x87 unit at 53 bits. */
static void set_rounding(unsigned down) {
#if defined(_WIN32)
  _controlfp((down ? _RC_DOWN : _RC_NEAR) | _PC_53,
             sizeof(void*) == 4 ? _MCW_RC | _MCW_PC : _MCW_RC);
#elif defined(__i386__) || defined(__x86_64__)
  unsigned x87 = 0x27F | down << 10, sse = 0x1F80 | down << 13;
  __asm__ volatile("fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(sse));
#else
  fesetround(down ? FE_DOWNWARD : FE_TONEAREST);
#endif
}

static void read_whole(void* items, size_t size, size_t count) {
  if (fflush(output) != 0 || fread(items, size, count, input) != count) exit(0);
}

static int is_in_box(vec3 at) {
  return at.x > request->low.x && at.y > request->low.y && at.z > request->low.z &&
         at.x < request->high.x && at.y < request->high.y && at.z < request->high.z;
}

static float ask(unsigned question, vec3 from, vec3 to) {
  static driver_reply asked;
  float answer;
  if (is_in_box(from) && is_in_box(to)) return request->answers[question];
  asked.tag = DRIVER_REPLY_TAG + question;
  asked.from = from;
  asked.to = to;
  fwrite(&asked, sizeof asked, 1, output);
  read_whole(&answer, sizeof answer, 1);
  return answer;
}

static int exists(void* self, vec3 at) { return (void)self, ask(ASK_EXISTS, at, at) != 0; }
static int is_out(void* self, vec3 at) { return (void)self, ask(ASK_OUT_OF_AREA, at, at) != 0; }
static int is_water(void* self, vec3 at) { return (void)self, ask(ASK_WATER, at, at) != 0; }
static int collides(void* self, vec3 a, vec3 b) {
  return (void)self, ask(ASK_COLLIDING, a, b) != 0;
}
static float ground_y(void* self, vec3 at) { return (void)self, ask(ASK_GROUND_Y, at, at); }

static void serve(const respawnlab_candidate* fix) {
  static const respawnlab_world world = {NULL, exists, is_out, is_water, collides, ground_y};
  static vec3 entries[DRIVER_BATCH], shown[DRIVER_NEWEST];
  static void* list;
  driver_reply reply = {DRIVER_REPLY_TAG + ASK_NOTHING, 0, 0, {0, 0, 0}, {0, 0, 0}};
  unsigned i;
  if (request->call == DO_CREATE) set_rounding(request->rounds_down);
  if (request->call == DO_CREATE) list = fix->create();
  if (request->call == DO_DESTROY) fix->destroy(list);
  if (request->call == DO_SAVE) fix->save(list, &request->vehicle, &world);
  if (request->call == DO_CLEAR) fix->clear(list);
  if (request->call == DO_RESPAWN) reply.to = fix->respawn(list, &request->vehicle, &world);
  for (; reply.entries < request->count; ++reply.entries)
    entries[reply.entries] = fix->at(list, request->first + reply.entries);
  if (request->looks) reply.size = fix->size(list);
  if (reply.size > 0) {
    reply.from = fix->at(list, 0);
    for (i = 0; i < reply.size && i < DRIVER_NEWEST; ++i)
      entries[i] = fix->at(list, reply.size - 1 - i);
    while (memcmp(entries + reply.entries, shown, (i - reply.entries) * sizeof(vec3)) != 0)
      ++reply.entries;
    memcpy(shown, entries, i * sizeof(vec3));
  }
  fwrite(&reply, sizeof reply, 1, output);
  fwrite(entries, sizeof(vec3), reply.entries, output);
}

#ifdef _WIN32
/* In place of a dialog that nobody would close. */
static LONG WINAPI report_crash(EXCEPTION_POINTERS* crash) {
  fprintf(stderr, "runtime error: Windows exception %lX\n", crash->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}
#endif

/* The fix gets no input, and what it prints goes to standard error, even before main(). */
#ifdef __GNUC__
__attribute__((constructor(101)))
#endif
static void
take_streams(void) {
  input = fdopen(dup(0), "rb");
  output = fdopen(dup(1), "wb");
  dup2(2, 0);
  dup2(2, 1);
  setvbuf(stdout, NULL, _IONBF, 0);
  setvbuf(stderr, NULL, _IONBF, 0);
#ifdef _WIN32
  setmode(fileno(input), O_BINARY);
  setmode(fileno(output), O_BINARY);
  SetUnhandledExceptionFilter(report_crash);
#endif
}

int main(void) {
  const respawnlab_candidate* fix;
  if (output == NULL) take_streams();
  fix = respawnlab_get_candidate();
  if (fix == NULL || fix->abi_version != RESPAWNLAB_ABI_VERSION) {
    fputs("respawnlab_get_candidate() returns null, or another abi_version\n", stderr);
    return 2;
  }
  fputs(DRIVER_GREETING, output);
  for (;;) {
    read_whole(batch, sizeof *batch, 1);
    if (batch->batch_size - 1 >= DRIVER_BATCH) return 2;
    read_whole(batch + 1, sizeof *batch, batch->batch_size - 1);
    for (request = batch; request < batch + batch->batch_size; ++request) serve(fix);
  }
}
