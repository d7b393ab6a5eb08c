/* Builds the packets of one stream, one after another, and works out their sizes. */
#ifndef CTFP_ENCODE_PACKER_H
#define CTFP_ENCODE_PACKER_H

#include "encode/encoder.h"
#include "encode/segment.h"

/* Takes what has been built, and may change its bytes. False sets the packer's error. */
struct ctfp_segment_handler {
    bool (*take)(void *context, const struct ctfp_segment *segment);
    void *context;
};

struct ctfp_packer {
    const struct ctfp_stream_class *stream;
    struct ctfp_encoder encoder;
    struct ctfp_segment_handler handler;
    struct ctfp_buffer scratch;
    uint64_t preferred_bits; /* a packet with events grows no larger; 0 leaves it to its fields */
    uint64_t reserved_bits;  /* its sizes must be able to say this much more, for schemes */

    bool is_open, is_empty;
    uint64_t begin;
    uint64_t most_bits; /* of content */
    uint64_t shortest_event;
    struct ctfp_segment segment;
};

/* All of these set `error` when they fail. Free it even then. */
bool ctfp_packer_init(struct ctfp_packer *packer, const struct ctfp_stream_class *stream,
                      struct ctfp_segment_handler handler, struct ctfp_message *error);
void ctfp_packer_free(struct ctfp_packer *packer);

/* `values` are the header's and then the context's. Sizes and the end time are left for later. */
bool ctfp_packer_open(struct ctfp_packer *packer, const uint64_t *values,
                      const struct ctfp_role_values *roles);

/* An event to be written. */
struct ctfp_entry {
    const struct ctfp_event_class *class;
    uint64_t cycles;
    const uint64_t *header; /* to keep to as far as may be; or NULL */
    const uint64_t *body;
};

/* Adds all of the event, or none. */
enum ctfp_outcome ctfp_packer_add(struct ctfp_packer *packer, const struct ctfp_entry *entry);

/* Whether events of the same layout would mean the same here, bit for bit; and adds them so. */
bool ctfp_packer_can_copy(const struct ctfp_packer *packer, const struct ctfp_segment *segment);
bool ctfp_packer_copy(struct ctfp_packer *packer, const struct ctfp_segment *segment);

/* It is padded to `bytes`, if it is smaller and has a field to say so. */
bool ctfp_packer_close(struct ctfp_packer *packer, uint64_t end, uint64_t bytes);

/* The bits of a packet's number that count, going by the latest packet. */
uint64_t ctfp_packer_number_mask(const struct ctfp_packer *packer);

/* Whether the packets of a stream say how long they are. If not, it is one packet. */
static inline bool ctfp_has_sizes(const struct ctfp_stream_class *stream)
{
    return stream->roles[CTFP_ROLE_PACKET_SIZE] || stream->roles[CTFP_ROLE_CONTENT_SIZE];
}

/* In an open packet, of a stream that ctfp_can_lose_count(). */
void ctfp_packer_set_at_least(struct ctfp_packer *packer);

#endif
