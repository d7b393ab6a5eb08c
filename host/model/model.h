/* What metadata says, whatever its syntax: one trace class, its stream and event classes. */
#ifndef CTFP_MODEL_MODEL_H
#define CTFP_MODEL_MODEL_H

#include "base/arena.h"
#include "base/uuid.h"
#include "model/field.h"

#define CTFP_PACKET_MAGIC   0xC1FC1FC1U
#define CTFP_METADATA_MAGIC 0x75D11D57U

enum {
    CTFP_WIRE_FORMAT = 2, /* of docs/wire-format.md */
    CTFP_TRAILER_BYTES = 4,
    CTFP_AT_LEAST_BIT = 319, /* of a packet: its count of dropped events is too low */
};

struct ctfp_event_class {
    const char *name;
    uint64_t id;
    struct ctfp_place place;
    const struct ctfp_stream_class *stream;
    const struct ctfp_field *context, *payload; /* NULL if not declared */
    bool has_log_level;
    int64_t log_level;
    const char *callsite_file; /* NULL if not declared */
    uint64_t callsite_line;
    size_t index; /* among all that one reader has */
};

struct ctfp_stream_class {
    uint64_t id;
    struct ctfp_place place;
    const struct ctfp_model *model;
    const struct ctfp_field *packet_context, *event_header, *event_context;
    const struct ctfp_clock *clock;  /* NULL if its events have no time */
    struct ctfp_event_class *events; /* by id */
    size_t event_count;
    /* The narrowest field that has each role, packet header included; NULL if none has. */
    const struct ctfp_field *roles[CTFP_ROLE_COUNT];
};

struct ctfp_env_entry {
    const char *name;
    const char *text; /* NULL for a number */
    int64_t number;
};

enum ctfp_dialect {
    CTFP_DIALECT_1_8,
    CTFP_DIALECT_DRAFT, /* from before 1.7 */
    CTFP_DIALECT_2_PROPOSAL,
    CTFP_DIALECT_2,
};

struct ctfp_model {
    struct ctfp_arena arena;   /* owns all of it */
    enum ctfp_dialect dialect; /* that its metadata was written in */
    const char *text;          /* all of that, out of any packets; set by ctfp_metadata_parse() */
    bool big_endian;
    /* Only the packets can show the order. Until then it is little, and these would change with it.
     */
    bool is_order_open;
    struct ctfp_field **native_fields;
    size_t native_field_count;
    bool has_sizes_in_bytes; /* of packets and their content */
    bool has_uuid;
    uint8_t uuid[CTFP_UUID_BYTES];
    bool has_crc_trailer; /* each packet ends in the CRC-32 of the rest of it */
    bool is_probe;        /* it promises all that docs/wire-format.md does */
    unsigned wire_format; /* if so */
    const struct ctfp_field *packet_header;
    const struct ctfp_field *roles[CTFP_ROLE_COUNT]; /* those of the packet header */
    struct ctfp_stream_class *streams;               /* by id; at least one */
    size_t stream_count;
    struct ctfp_env_entry *env;
    size_t env_count;
    uint32_t key_count;
    uint32_t largest_align;

    const struct ctfp_model *first_run; /* that was loaded of its capture, if that is another */
    /* If set, `text` is NULL, and its fields are another model's and name that one's clocks. */
    const struct ctfp_twin *twin;
};

/* NULL if memory is short. */
struct ctfp_model *ctfp_model_new(void);
void ctfp_model_free(struct ctfp_model *model);

/* Takes note of what a probe announces in an entry, whose value is at `place`. False sets `error`.
 */
bool ctfp_model_announce(struct ctfp_model *model, const struct ctfp_env_entry *entry,
                         struct ctfp_place place, struct ctfp_message *error);

/* Each gives NULL if there is none. */
const struct ctfp_env_entry *ctfp_model_env(const struct ctfp_model *model, const char *name);
const struct ctfp_stream_class *ctfp_model_stream(const struct ctfp_model *model, uint64_t id);
const struct ctfp_event_class *ctfp_stream_event(const struct ctfp_stream_class *stream,
                                                 uint64_t id);

/* All the bits of the field that has a role; 0 if the stream has no such field. */
static inline uint64_t ctfp_role_mask(const struct ctfp_stream_class *stream, enum ctfp_role role)
{
    return stream->roles[role] ? ctfp_mask(stream->roles[role]->bits) : 0;
}

/* Whether its packets have CTFP_AT_LEAST_BIT, which metadata leaves as padding. */
static inline bool ctfp_can_lose_count(const struct ctfp_stream_class *stream)
{
    return stream->model->is_probe && ctfp_role_mask(stream, CTFP_ROLE_DISCARDED) == INT64_MAX;
}

/* CTF 1.8 counts drops up to a packet's end; the probe and the draft, up to its beginning. */
static inline bool ctfp_counts_drops_at_begin(const struct ctfp_model *model)
{
    return model->is_probe || model->dialect == CTFP_DIALECT_DRAFT;
}

/* byte_orders.c. False, with `error` set, if two fields would read each other's bits. */
bool ctfp_model_check_byte_orders(const struct ctfp_model *model, struct ctfp_message *error);

/* Tells of what is legal but probably not meant. */
void ctfp_model_advise(const struct ctfp_model *model, const struct ctfp_listener *listener);

#endif
