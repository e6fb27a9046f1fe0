/* The driver starts with the greeting. It then reads a batch of requests, and gives each
 * a reply. Before a reply it may ask questions, which are answered with a float each. */
#define DRIVER_GREETING "respawnlab driver 1\n"

enum { DRIVER_BATCH = 256, DRIVER_NEWEST = 72, DRIVER_REPLY_TAG = 0x7E1AB500 };
enum { DO_CREATE, DO_DESTROY, DO_SAVE, DO_CLEAR, DO_RESPAWN, DO_NOTHING, DO_READ };
enum { ASK_EXISTS, ASK_OUT_OF_AREA, ASK_WATER, ASK_COLLIDING, ASK_GROUND_Y, ASK_NOTHING };

typedef struct driver_request {
  double seconds;
  unsigned short call;
  unsigned char rounds_down;
  unsigned char looks;   /* whether the reply is to show the list after the call */
  unsigned first, count; /* of the entries that DO_READ sends */
  respawnlab_vehicle vehicle;
  respawnlab_vec3 low, high; /* Inside this box the world's answers are: */
  float answers[ASK_NOTHING];
  unsigned batch_size; /* in the first of a batch */
} driver_request;

/* Entries follow it. After a look they are the newest, newest first, as far as it takes to turn the
 * DRIVER_NEWEST of the look before into those of this one. */
typedef struct driver_reply {
  unsigned tag; /* DRIVER_REPLY_TAG plus the question */
  unsigned size, entries;
  respawnlab_vec3 from, to; /* of a question; or else the oldest entry, and the respawn */
} driver_reply;
