/* Drives a framer from a source: one file after another, in frames. */
#ifndef CTFP_FRAMING_SCANNER_H
#define CTFP_FRAMING_SCANNER_H

#include "framing/framer.h"
#include "framing/index.h"
#include "framing/interleaving.h"
#include "framing/tap.h"
#include "query/span.h"

/* How far some work has come, in bytes of its files. */
struct ctfp_meter {
    ctfp_progress_handler *handler;
    void *context;
    uint64_t done, total, reported;
    const bool *is_cancelled; /* by a handler, which has set the error; may be NULL */
};

static inline bool ctfp_is_cancelled(const struct ctfp_meter *meter)
{
    return meter->is_cancelled && *meter->is_cancelled;
}

/* How a reader was asked to read. */
struct ctfp_settings {
    bool salvage;
    enum ctfp_saved_as saved_as;
    struct ctfp_listener listener;
    void (*on_wait)(void *context);
    void *wait_context;
    struct ctfp_time_range range;
    uint64_t tail;    /* if not 0, only so many of each stream's last matches are needed */
    bool seeks_often; /* so an index is worth building */
    struct ctfp_meter *meter;
    struct ctfp_tap tap;
    struct ctfp_workers *workers;
};

struct ctfp_input_file {
    const char *path;
    const struct ctfp_input *input; /* if not NULL, the path is only a name */
    enum ctfp_saved_as form;
    uint64_t size;            /* when it was added; 0 for a pipe */
    struct ctfp_index *index; /* may be NULL, or yet to be built */
    struct {
        uint64_t start; /* of its oldest bytes */
        uint64_t size;  /* 0 unless it is the dump of a ring buffer */
    } ring;
};

struct ctfp_seek {
    uint64_t tail;                          /* before this offset, only losses are wanted */
    const struct ctfp_index *index;         /* to leap by; may be NULL */
    struct ctfp_index *building;            /* likewise: it gains each packet */
    struct ctfp_interleaving *interleaving; /* likewise */
    struct ctfp_header latest;              /* that it has gained */
    struct ctfp_buffer peeked;              /* bytes read out of turn */
    uint64_t peeked_offset;
    const struct ctfp_clock *clock; /* that `span` is on */
    struct ctfp_span span;
};

struct ctfp_scanner {
    const struct ctfp_settings *settings;
    struct ctfp_source *source; /* NULL between files */
    struct ctfp_framer framer;
    struct ctfp_buffer sample; /* the file's first bytes, until it has shown a packet */
    bool has_packets;          /* this file */
    bool has_warned;
    uint64_t metered; /* of this file */
    struct ctfp_seek seek;
    int64_t lingering_since; /* in milliseconds; 0 while the framer is not */
};

/* False sets `error`. Free it either way. */
bool ctfp_scanner_init(struct ctfp_scanner *scanner, const struct ctfp_plan *plan,
                       const struct ctfp_settings *settings, struct ctfp_message *error);
void ctfp_scanner_free(struct ctfp_scanner *scanner);

/* Closes the file before, if any. */
bool ctfp_scanner_open(struct ctfp_scanner *scanner, const struct ctfp_input_file *file,
                       struct ctfp_message *error);
void ctfp_scanner_close(struct ctfp_scanner *scanner);

#define CTFP_NO_DEADLINE INT64_MAX

/* IDLE if the deadline passes while a pipe is empty. `*bytes` lasts until the next call. */
enum ctfp_fill ctfp_scanner_next(struct ctfp_scanner *scanner, int64_t deadline,
                                 struct ctfp_frame *frame, const uint8_t **bytes,
                                 struct ctfp_message *error);

/* Adds what has been read up to `offset` of the file to the meter. */
void ctfp_scanner_meter(struct ctfp_scanner *scanner, uint64_t offset);

/*
 * seek.c. Between frames, passes packets that are not wanted, by the index or by their headers
 * alone. It stops short of anything unusual, and leaves that to the framer.
 */
void ctfp_seek(struct ctfp_scanner *scanner);

/* Adds a good packet to the index that is being built, if there is one. */
void ctfp_seek_note(struct ctfp_seek *seek, uint64_t offset, const struct ctfp_header *header);

/* Whether no event of a packet can be in the span. None of them is before `earliest`. */
bool ctfp_lies_outside(const struct ctfp_header *header, struct ctfp_span span, uint64_t earliest);

enum ctfp_diagnosis {
    CTFP_ONLY_DAMAGED, /* or empty: nothing speaks against the metadata */
    CTFP_MISMATCHED,   /* it has packets, which do not fit the metadata */
    CTFP_NO_STREAM,    /* it has nothing like a packet */
};

/*
 * diagnosis.c. Says why a file has given no packet, from the skip that covers it. Sets `error`
 * unless it is only damaged.
 */
enum ctfp_diagnosis ctfp_diagnose(struct ctfp_scanner *scanner, const struct ctfp_skip *skip,
                                  struct ctfp_message *error);

/* Sets an error for the packet that needs a key or a library: the first in `skip`, or the latest.
 */
void ctfp_fail_locked(const struct ctfp_scanner *scanner, const struct ctfp_skip *skip,
                      struct ctfp_message *error);

#endif
