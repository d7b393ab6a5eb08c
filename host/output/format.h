/* What an output format provides. To add one, define it and list it in printer.c. */
#ifndef CTFP_OUTPUT_FORMAT_H
#define CTFP_OUTPUT_FORMAT_H

#include <ctfprobe/loss.h>

#include "decode/event.h"
#include "output/template.h"

/* What a format has prepared for one event class. Those that it has no use for are NULL. */
struct ctfp_templates {
    const struct ctfp_step *heading; /* has no values */
    const struct ctfp_step *packet_context;
    const struct ctfp_step *body; /* the event's own values */
};

struct ctfp_format {
    const char *name;
    size_t state_size; /* zeroed at the start */
    void (*prepare)(struct ctfp_templates *templates, const struct ctfp_event_class *class,
                    struct ctfp_arena *arena, unsigned flags);
    void (*event)(struct ctfp_out *out, void *state, const struct ctfp_templates *templates,
                  const struct ctfp_event *event);
    void (*loss)(struct ctfp_out *out, const struct ctfp_loss *loss); /* may be NULL */
};

extern const struct ctfp_format ctfp_text_format, ctfp_jsonl_format;

/* Whether a field is there for the reader, to frame and time packets, rather than for the user. */
static inline bool ctfp_is_framing(const struct ctfp_field *field)
{
    return field->role != CTFP_ROLE_NONE && field->role != CTFP_ROLE_TIMESTAMP &&
           field->role != CTFP_ROLE_COMPRESSION && field->role != CTFP_ROLE_ENCRYPTION &&
           !field->key_number;
}

/* A time as a sign and a distance from the origin. Returns true if it is negative. */
CTFP_INLINE bool ctfp_time_magnitude(struct ctfp_time time, uint64_t *seconds,
                                     uint32_t *nanoseconds)
{
    bool borrows = time.seconds < 0 && time.nanoseconds;
    *seconds = time.seconds < 0 ? -(uint64_t)time.seconds - borrows : (uint64_t)time.seconds;
    *nanoseconds = borrows ? CTFP_NS_PER_SECOND - time.nanoseconds : time.nanoseconds;
    return time.seconds < 0;
}

#endif
