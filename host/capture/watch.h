/*
 * Notices that the probe has been reset, or replaced by another design, from its packets and
 * replies in the order of their arrival. Each such start begins a new epoch. Those that are written
 * are runs. Of several probes on one link, those that were not reset go on into the new epoch.
 */
#ifndef CTFP_CAPTURE_WATCH_H
#define CTFP_CAPTURE_WATCH_H

#include "capture/packet.h"

enum {
    CTFP_MOST_PROBES = 64,   /* on one link */
    CTFP_LONGEST_DELAY = 32, /* of a datagram, in packets */
};

/* Where a stream stands: before its packet `number`. */
struct ctfp_probe_standing {
    uint64_t number, dropped, time;
};

/* How far a stream has come. */
struct ctfp_mark {
    uint8_t stream, instance;
    unsigned epoch, began; /* the epochs in which it was last heard, and last began anew */
    uint64_t end;          /* of its latest packet */
    uint64_t reply_floor;  /* no later reply can bear an earlier time */
    bool was_stopped;
    struct ctfp_probe_standing now;
    struct ctfp_probe_standing
        after[CTFP_LONGEST_DELAY]; /* recent packets, each at its number's place */
};

struct ctfp_watch {
    unsigned epoch;
    bool has_uuid;
    uint8_t uuid[CTFP_UUID_BYTES];
    struct ctfp_mark marks[CTFP_MOST_PROBES];
    size_t mark_count;
    uint64_t latest_time; /* in any packet or reply */
    bool was_stopped, has_packets;
    bool has_several_clocks; /* the streams of this epoch did not all begin together */
    bool is_after_junk;
};

/* The packet's stream; or NULL if it is out of turn, since the link has repeated or delayed it. */
const struct ctfp_mark *ctfp_watch_packet(struct ctfp_watch *watch,
                                          const struct ctfp_packet_header *header,
                                          bool may_reorder);

/*
 * Only for the reply that is due: the link may have delayed any other, and time would go back.
 * Gives the epoch in which the probe that replies began. `was_reset` is known from the wall clock.
 */
unsigned ctfp_watch_reply(struct ctfp_watch *watch, const struct ctfp_reply *reply, bool was_reset);

/* Whether nothing but the time in a reply could show a reset. */
static inline bool ctfp_watch_has_only_time(const struct ctfp_watch *watch)
{
    return !watch->was_stopped && !watch->has_packets;
}

#endif
