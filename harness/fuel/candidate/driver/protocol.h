/* The driver starts with the greeting. It then reads a batch of requests, and replies to each.
 * Before a reply it may ask about the world, and is answered with a driver_box. */
#define DRIVER_GREETING "respawnlab driver 1\n"

enum { DRIVER_BATCH = 256, DRIVER_NEWEST = 72, DRIVER_ASKS = 0x7E1AB500, DRIVER_REPLIES };
/* NOLINTNEXTLINE(performance-enum-size): C cannot choose its size. */
enum { DO_CREATE, DO_DESTROY, DO_SAVE, DO_CLEAR, DO_RESPAWN, DO_NOTHING, DO_READ };

/* The world's answers for the place that was asked about, and for all others from low to high. */
typedef struct driver_box {
  respawnlab_vec3 low, high;
  int exists, is_out_of_area, is_water, is_colliding;
  float ground_y;
} driver_box;

typedef struct driver_request {
  double seconds;
  unsigned short call;
  unsigned char rounds_down;
  unsigned char looks;   /* whether the reply is to show the list after the call */
  unsigned first, count; /* of the entries that DO_READ sends */
  unsigned batch_size;   /* in the first of a batch */
  respawnlab_vehicle vehicle;
  driver_box box; /* round the vehicle */
} driver_request;

/* Entries follow it. After a look they are the newest, newest first: as many as must be pushed onto
 * the DRIVER_NEWEST of the look before to make those of this one. */
typedef struct driver_reply {
  unsigned tag, size, entries;
  respawnlab_vec3 from, to; /* of a question; or else the oldest entry, and the respawn */
} driver_reply;
