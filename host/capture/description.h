/* The metadata of a capture: as text for the folder, and compiled, to count events. */
#ifndef CTFP_CAPTURE_DESCRIPTION_H
#define CTFP_CAPTURE_DESCRIPTION_H

#include "capture/dialogue.h"
#include "decode/packed.h"

struct ctfp_description {
    struct ctfp_buffer text;
    struct ctfp_model *model; /* NULL until one is loaded */
    struct ctfp_plan *plan;
    struct ctfp_decoder decoder;
    struct ctfp_packed packed;
};

/* Each replaces what was there, unless it fails. */
bool ctfp_describe_from_files(struct ctfp_description *description, const char *const *paths,
                              size_t count, struct ctfp_message *error);
bool ctfp_describe_from_rom(struct ctfp_description *description, struct ctfp_dialogue *dialogue);

void ctfp_description_free(struct ctfp_description *description);

/* Whether it is of the design that has this UUID. */
bool ctfp_describes(const struct ctfp_description *description, const uint8_t *uuid);

enum ctfp_fit {
    CTFP_FIT_WHOLE,
    CTFP_FIT_HEADER, /* but its events do not all come out right */
    CTFP_FIT_NONE,
};

/* CTFP_BITS_SLACK bytes after the packet must be readable. */
enum ctfp_fit ctfp_count_events(struct ctfp_description *description, const uint8_t *packet,
                                size_t size, uint64_t *count);

/*
 * stamp.c: the text with its clock set to wall-clock time by `fix`, or with none if that is not
 * known. A clock that its author made absolute is left alone. The filter of `options` goes into
 * `env`. False sets `error`.
 */
bool ctfp_stamp(const struct ctfp_description *description, const struct ctfp_fix *fix,
                const struct ctfp_capture_options *options, struct ctfp_buffer *stamped,
                struct ctfp_message *error);

/* The line that comes before what it adds. */
extern const char ctfp_stamp_marker[];

#endif
