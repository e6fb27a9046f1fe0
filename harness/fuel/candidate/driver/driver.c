/* Turns a fix into a program that respawnlab judges as your own compiler builds it. Plain C89.
 *   cl /O2 /I. fix.c driver.c     or     cc -O2 -I. fix.c driver.c -o fix.exe
 *   respawnlab verify --program ./fix.exe */
#define _POSIX_SOURCE 1
#define _CRT_NONSTDC_NO_DEPRECATE
#define _CRT_SECURE_NO_DEPRECATE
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
  fflush(NULL);
  if (fread(items, size, count, input) != count) exit(0);
}

static int holds(const driver_box* box, vec3 at) {
  return at.x >= box->low.x && at.y >= box->low.y && at.z >= box->low.z && at.x <= box->high.x &&
         at.y <= box->high.y && at.z <= box->high.z;
}

/* `self` is the answer to the last question. */
static const driver_box* ask(void* self, vec3 from, vec3 to) {
  static driver_reply question = {DRIVER_ASKS, 0, 0, {0, 0, 0}, {0, 0, 0}};
  driver_box* last = (driver_box*)self;
  if (holds(&request->box, from) && holds(&request->box, to)) return &request->box;
  if (holds(last, from) && holds(last, to)) return last;
  question.from = from;
  question.to = to;
  fwrite(&question, sizeof question, 1, output);
  read_whole(last, sizeof *last, 1);
  return last;
}

static int exists(void* self, vec3 at) { return ask(self, at, at)->exists; }
static int is_out_of_area(void* self, vec3 at) { return ask(self, at, at)->is_out_of_area; }
static int is_water(void* self, vec3 at) { return ask(self, at, at)->is_water; }
static int is_colliding(void* self, vec3 a, vec3 b) { return ask(self, a, b)->is_colliding; }
static float ground_y(void* self, vec3 at) { return ask(self, at, at)->ground_y; }

static void serve(const respawnlab_candidate* fix) {
  static driver_box last;
  static const respawnlab_world world = {&last,    exists,       is_out_of_area,
                                         is_water, is_colliding, ground_y};
  static vec3 entries[DRIVER_BATCH], shown[DRIVER_NEWEST];
  static void* list;
  driver_reply reply = {DRIVER_REPLIES, 0, 0, {0, 0, 0}, {0, 0, 0}};
  unsigned i;
  last = request->box;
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
    /* Only those go out that lie before the ones shown last time. */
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
  DWORD code = crash->ExceptionRecord->ExceptionCode;
  printf("runtime error: %s %lX\n", code == 0xC00000FD ? "stack overflow" : "Windows exception",
         code);
  fflush(stdout);
  return EXCEPTION_EXECUTE_HANDLER;
}
#endif

/* The fix gets no input, and what it prints goes to standard error. GCC does that early. */
#ifdef __GNUC__
__attribute__((constructor(101)))
#endif
static void
take_streams(void) {
  input = fdopen(dup(0), "rb");
  output = fdopen(dup(1), "wb");
  dup2(2, 0);
  dup2(2, 1);
#ifdef _WIN32
  setmode(fileno(input), O_BINARY);
  setmode(fileno(output), O_BINARY);
  setmode(1, O_BINARY);
  SetUnhandledExceptionFilter(report_crash);
#else
  setvbuf(stdout, NULL, _IONBF, 0); /* Windows would then write letter by letter */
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
