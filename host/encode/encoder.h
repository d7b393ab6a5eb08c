/* Values, as model/field.h lays them out, to bits: the decoder's way back. */
#ifndef CTFP_ENCODE_ENCODER_H
#define CTFP_ENCODE_ENCODER_H

#include "base/buffer.h"
#include "model/model.h"

#define CTFP_ROLE_BIT(role) (1U << (role))

/* Values that take the place of those given, in every field that has one of some roles. */
struct ctfp_role_values {
    uint32_t roles; /* a bit for each */
    uint64_t values[CTFP_ROLE_COUNT];
};

static inline void ctfp_set_role(struct ctfp_role_values *set, enum ctfp_role role, uint64_t value)
{
    set->roles |= CTFP_ROLE_BIT(role);
    set->values[role] = value;
}

/* Where a field with a role was put. */
struct ctfp_fixup {
    const struct ctfp_field *field;
    uint64_t position;
    uint64_t value;
};

struct ctfp_encoder {
    const struct ctfp_model *model;
    struct ctfp_buffer bytes; /* every bit from `position` on is 0 */
    uint64_t position;
    uint64_t clock; /* as a reader will have it */
    struct ctfp_slip slip;
    uint64_t event_id; /* likewise */
    uint64_t *keys;    /* by key number */

    /* While these are set, as they are for a packet's head, `fixups` are noted too. */
    const struct ctfp_role_values *overrides;
    struct ctfp_buffer fixups;

    const struct ctfp_field *last; /* the latest number, whose order its last byte is in; or NULL */
    bool is_checking;              /* this is the second pass over a union */

    struct ctfp_buffer text; /* in a wide encoding */
    struct ctfp_message *error;
};

/* False sets `error`, as do all the others. Free it either way. */
bool ctfp_encoder_init(struct ctfp_encoder *encoder, const struct ctfp_model *model,
                       struct ctfp_message *error);
void ctfp_encoder_free(struct ctfp_encoder *encoder);

/*
 * Adds a field, which may be NULL, and steps `*values` over it. A number loses the bits that its
 * field lacks. Fails if a length or an option is not what its key says.
 */
bool ctfp_encode(struct ctfp_encoder *encoder, const struct ctfp_field *field,
                 const uint64_t **values);

/* Makes `bytes` hold at least so many bits. */
bool ctfp_encoder_reach(struct ctfp_encoder *encoder, uint64_t bits);

/* Gives the field at a fixup its value. It must have been 0. */
void ctfp_encoder_fill(struct ctfp_encoder *encoder, const struct ctfp_fixup *fixup,
                       uint64_t value);

/* To take back what is added after it. */
struct ctfp_undo {
    uint64_t position, clock;
    const struct ctfp_field *last;
    uint8_t last_byte;
};

struct ctfp_undo ctfp_encoder_mark(const struct ctfp_encoder *encoder);
void ctfp_encoder_undo(struct ctfp_encoder *encoder, struct ctfp_undo mark);

/* header.c. */
enum ctfp_outcome {
    CTFP_NOT_WRITTEN, /* `error` is set */
    CTFP_WRITTEN,
    CTFP_OUT_OF_REACH, /* no form of the header can get from the clock to this time */
    CTFP_PACKET_FULL,
};

/*
 * Adds an event header that gives this class and time: `like` itself if it does, or else the
 * shortest form that does, with what else `like` holds. `like` may be NULL.
 */
enum ctfp_outcome ctfp_encode_header(struct ctfp_encoder *encoder,
                                     const struct ctfp_event_class *class, uint64_t cycles,
                                     const uint64_t *like, struct ctfp_buffer *scratch);

#endif
