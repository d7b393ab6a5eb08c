/*
 * One stream on its way out. It numbers the packets, starts another when an event does not fit in
 * size or in time, and records losses in the counters that CTF has for them.
 */
#ifndef CTFP_ENCODE_EMITTER_H
#define CTFP_ENCODE_EMITTER_H

#include <ctfprobe/loss.h>

#include "encode/packer.h"

struct ctfp_emitter {
    struct ctfp_packer packer;
    const uint64_t *head;          /* the values of the header and context to use from now on */
    struct ctfp_role_values roles; /* with the next packet's number and count of dropped events */
    bool has_started;

    /* Lost since the last packet. */
    uint64_t lost_packets, lost_events;
    bool lost_at_least;
    struct ctfp_loss_edge loss_begin, loss_end;
};

/* All of these set `error` when they fail. Free it even then. */
bool ctfp_emitter_init(struct ctfp_emitter *emitter, const struct ctfp_stream_class *stream,
                       uint64_t instance, struct ctfp_segment_handler handler,
                       struct ctfp_message *error);
void ctfp_emitter_free(struct ctfp_emitter *emitter);

/* No packet may be open. */
bool ctfp_emitter_open(struct ctfp_emitter *emitter, uint64_t begin);

/* Opens a packet at the event's time, if none is open. */
bool ctfp_emitter_add(struct ctfp_emitter *emitter, const struct ctfp_entry *entry);

/* Ends the packet at its last event, if one is open. */
bool ctfp_emitter_close(struct ctfp_emitter *emitter);

/* Between packets. False, with no error, if the stream has no counter that could show it. */
bool ctfp_emitter_lose(struct ctfp_emitter *emitter, uint64_t packets, uint64_t events,
                       struct ctfp_loss_edge begin, struct ctfp_loss_edge end);

static inline bool ctfp_emitter_has_loss(const struct ctfp_emitter *emitter)
{
    return emitter->lost_packets || emitter->lost_events || emitter->lost_at_least;
}

/* A loss shows between two packets. Whether an empty one must first be put where it began. */
bool ctfp_emitter_marks_loss(const struct ctfp_emitter *emitter);

/* Closes, and adds an empty packet if a loss has none after it. */
bool ctfp_emitter_finish(struct ctfp_emitter *emitter);

#endif
