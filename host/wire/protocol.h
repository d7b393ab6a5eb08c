/* The numbers of docs/wire-format.md. rtl/ctfp_control.v and rtl/ctfp_reply.v are the other side.
 */
#ifndef CTFP_WIRE_PROTOCOL_H
#define CTFP_WIRE_PROTOCOL_H

enum {
    CTFP_PROTOCOL_VERSION = 1,
    CTFP_COMMAND_MAGIC = 0x7AC5,
    CTFP_COMMAND_BYTES = 12,
    CTFP_REPLY_STREAM = 255,
    CTFP_REPLY_BYTES = 100,
    CTFP_PAGE_BYTES = 32,
    CTFP_PATTERN_PAGE = 0,
    CTFP_FIRST_METADATA_PAGE = 1,
    CTFP_MOST_ROM_BYTES = 65535,
    CTFP_TRIGGER_WORD_BITS = 32,
    CTFP_MOST_TRIGGER_WORDS = 16,
    /* Beside a reply's `slot_bits`: two bits for the bytes beyond `trigger_words`, and a flag */
    CTFP_TRIGGER_BYTE = 32,
    CTFP_ONE_COMPARATOR = 128,
};

#define CTFP_PIN_ID 0xFFFFFFFFU /* in place of an event's */

enum ctfp_operation {
    CTFP_OP_IDENTIFY,
    CTFP_OP_STOP,
    CTFP_OP_START,
    CTFP_OP_FLUSH,
    CTFP_OP_ENABLE_ALL,
    CTFP_OP_ENABLE,
    CTFP_OP_DISABLE,
    CTFP_OP_HISTORY,
    /* One of these two, plus one of the settings after them */
    CTFP_OP_START_TRIGGER = 128,
    CTFP_OP_STOP_TRIGGER = 192,
    CTFP_SET_EVENT = 0,
    CTFP_SET_COUNT = 1,
    CTFP_SET_FILTER = 2, /* this and the next two are new in wire format 2 */
    CTFP_SET_ANY_EVENT = 3,
    CTFP_SET_JOINS = 16,
    CTFP_SET_VALUE = 32,
    CTFP_SET_MASK = 48,
};

enum ctfp_start_flag {
    CTFP_WAIT_FOR_START = 1,
    CTFP_END_AT_STOP = 2,
    CTFP_HOLD = 4,
};

/* A reply's `state`: a phase, and flags. */
enum ctfp_state {
    CTFP_PHASE_STOPPED,
    CTFP_PHASE_WAITING,
    CTFP_PHASE_RECORDING,
    CTFP_PHASE_ENDING,
    CTFP_PHASE_DONE,
    CTFP_PHASE_MASK = 7,
    CTFP_STATE_QUIET = 8,
    CTFP_STATE_HOLDING = 16,
    CTFP_STATE_UNTOUCHED = 32,
    CTFP_STATE_HAS_PIN = 64,
    CTFP_STATE_AWAITS_STOP = 128,
};

#endif
