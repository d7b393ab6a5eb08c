/*
 * The words of final CTF 2 that both the front end and the back end use.
 *
 * What CTF 2 cannot say goes into attributes, from which the front end reads it back. Other readers
 * see a float of an odd width as a bit array, the padding between C bit-fields as integers, a
 * timestamp outside the event header as a plain integer, and a null as an empty structure. A
 * probe's replies hold no events, so their stream class is left out.
 */
#ifndef CTFP_CTF2_WORDS_H
#define CTFP_CTF2_WORDS_H

#include "model/model.h"

/* Attributes here say what CTF 2 has no words for: see docs/dialects.md. */
#define CTF2_OWN_NAMESPACE        "ctfprobe"
#define CTF2_BABELTRACE_NAMESPACE "babeltrace.org,2020"
#define CTF2_PROPOSAL_NAMESPACE   "diamon.org/ctf/ns/std"

enum ctf2_scope {
    CTF2_PACKET_HEADER,
    CTF2_PACKET_CONTEXT,
    CTF2_EVENT_HEADER,
    CTF2_STREAM_CONTEXT,
    CTF2_EVENT_CONTEXT,
    CTF2_PAYLOAD,
    CTF2_SCOPE_COUNT,
};

static const char *const ctf2_origins[] = {
    "packet-header",
    "packet-context",
    "event-record-header",
    "event-record-common-context",
    "event-record-specific-context",
    "event-record-payload",
};

/* By encoding, and then by whether it is big-endian. */
static const char *const ctf2_encodings[] = {"utf-8",    NULL,       "utf-16le",
                                             "utf-16be", "utf-32le", "utf-32be"};

static const char *const ctf2_byte_orders[] = {"little-endian", "big-endian"};

/* The usual one for each byte order. */
static const char *const ctf2_bit_orders[] = {"first-to-last", "last-to-first"};

/* In a packet's context, "default-clock-timestamp" is the time at which the packet begins. */
static const char *const ctf2_roles[CTFP_ROLE_COUNT] = {
    [CTFP_ROLE_MAGIC] = "packet-magic-number",
    [CTFP_ROLE_UUID] = "metadata-stream-uuid",
    [CTFP_ROLE_STREAM_ID] = "data-stream-class-id",
    [CTFP_ROLE_STREAM_INSTANCE] = "data-stream-id",
    [CTFP_ROLE_PACKET_SIZE] = "packet-total-length",
    [CTFP_ROLE_CONTENT_SIZE] = "packet-content-length",
    [CTFP_ROLE_PACKET_END] = "packet-end-default-clock-timestamp",
    [CTFP_ROLE_SEQUENCE] = "packet-sequence-number",
    [CTFP_ROLE_DISCARDED] = "discarded-event-record-counter-snapshot",
    [CTFP_ROLE_EVENT_ID] = "event-record-class-id",
    [CTFP_ROLE_TIMESTAMP] = "default-clock-timestamp",
};

/* Where CTF 2 has a role. */
static inline enum ctf2_scope ctf2_scope_of(enum ctfp_role role)
{
    if (role <= CTFP_ROLE_STREAM_INSTANCE)
        return CTF2_PACKET_HEADER;
    return role < CTFP_ROLE_EVENT_ID ? CTF2_PACKET_CONTEXT : CTF2_EVENT_HEADER;
}

enum {
    CTF2_TIME_ROLES =
        1 << CTFP_ROLE_TIMESTAMP | 1 << CTFP_ROLE_PACKET_BEGIN | 1 << CTFP_ROLE_PACKET_END
};

/* For the attribute "roles". */
static const char *const ctf2_own_roles[CTFP_ROLE_COUNT] = {
    [CTFP_ROLE_UUID] = "uuid",
    [CTFP_ROLE_PACKET_BEGIN] = "packet-begin",
    [CTFP_ROLE_SEQUENCE] = "sequence-number",
    [CTFP_ROLE_SEQUENCE_BITS] = "sequence-bits",
    [CTFP_ROLE_DISCARDED] = "discarded-events",
    [CTFP_ROLE_TIMESTAMP] = "timestamp",
    [CTFP_ROLE_PADDING] = "padding",
};

/* For the attribute "form". */
static const char *const ctf2_own_forms[] = {
    [CTFP_FORM_BIT_ARRAY] = "bit-array",
    [CTFP_FORM_BOOLEAN] = "boolean",
    [CTFP_FORM_NULL] = "null",
};

/* As LTTng and babeltrace2 name them, by their numbers in CTF 1.8. */
static const char *const ctf2_log_levels[] = {
    "emergency",    "alert",      "critical",       "error",         "warning",
    "notice",       "info",       "debug:system",   "debug:program", "debug:process",
    "debug:module", "debug:unit", "debug:function", "debug:line",    "debug",
};

/* The exponent of IEEE 754's binary format of this width; 0 if there is none. */
unsigned ctfp_ctf2_exponent_bits(uint32_t bits);

#endif
