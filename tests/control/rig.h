/*
 * A design and a host around control_bench. It logs what it drives, and reads the link by
 * docs/wire-format.md, with nothing from the RTL or the library.
 */
#ifndef CTFP_TESTS_RIG_H
#define CTFP_TESTS_RIG_H

#include <stddef.h>

#include "control_model.h"
#include "rng.h"

enum {
    IDENTIFY,
    STOP,
    START,
    FLUSH,
    ENABLE_ALL,
    ENABLE,
    DISABLE,
    HISTORY,
    START_TRIGGER = 128,
    STOP_TRIGGER = 192,
    /* Added to either of those */
    COUNT = 1,
    FILTER,
    ANY_EVENT,
    JOINS = 16,
    VALUE = 32,
    MASK = 48
};
enum {
    STOPPED,
    WAITING,
    RECORDING,
    ENDING,
    DONE
};
enum {
    WAIT_FOR_START = 1,
    END_AT_STOP = 2,
    HOLD = 4
};
enum {
    PHASE = 7,
    QUIET = 8,
    HOLDING = 16,
    UNTOUCHED = 32,
    HAS_PIN = 64,
    AWAITS_STOP = 128
};
enum {
    COMMAND_BYTES = 12,
    REPLY_BYTES = 100,
    MOST_EVENTS = 1 << 17
};

struct event {
    uint64_t time, low; /* the first 64 bits of its payload */
    uint32_t id, high;
};

struct events {
    struct event items[MOST_EVENTS];
    size_t count;
};

struct rig {
    struct control_model *model;
    struct control_inputs inputs;
    struct rng rng;
    uint64_t now;

    /* For tests to set */
    unsigned fire_per_mille; /* of each source in each cycle */
    unsigned link_percent, host_percent;
    uint8_t force_fire; /* lasts one cycle */

    struct events driven, delivered;
    uint64_t packets, first_sequence, next_sequence, discarded, first_discarded;
    unsigned replies;
    uint8_t reply[REPLY_BYTES]; /* the latest */
    uint8_t tag;

    uint8_t bytes[512]; /* of the packet that is arriving */
    size_t length;
    int held; /* the byte that the link has refused, or -1 */
};

void rig_reset(struct rig *rig);
void rig_run(struct rig *rig, uint64_t cycles);

/* Forgets what was driven and delivered so far. */
void rig_forget(struct rig *rig);

void rig_send(struct rig *rig, const uint8_t *bytes, size_t count);
void rig_encode(uint8_t command[COMMAND_BYTES], unsigned operation, uint8_t tag, uint32_t argument);

/* Sends a command and waits for its reply. Gives the reply's state. */
unsigned rig_command(struct rig *rig, unsigned operation, uint32_t argument);

/* Sends stop until the probe is quiet. */
void rig_stop(struct rig *rig);

/* A field of the latest reply. */
uint64_t rig_reply(const struct rig *rig, size_t byte, size_t bytes);

#endif
