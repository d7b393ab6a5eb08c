/* A trigger, from the words of docs/triggers.md to the commands that set it. */
#ifndef CTFP_CAPTURE_TRIGGER_H
#define CTFP_CAPTURE_TRIGGER_H

#include "capture/dialogue.h"
#include "query/pattern.h"

struct ctfp_trigger {
    uint32_t event;  /* its id, or all ones for the pin */
    uint32_t passed; /* matches before the one that fires it */
    struct ctfp_pattern pattern;
};

/* For the probe that gave `reply`. False sets `error`, with `option` as its place. */
bool ctfp_trigger_read(struct ctfp_trigger *trigger, const char *option, const char *text,
                       const struct ctfp_stream_class *stream, const struct ctfp_reply *reply,
                       struct ctfp_message *error);

/* `which` is CTFP_OP_START_TRIGGER or CTFP_OP_STOP_TRIGGER. The probe must be stopped. */
bool ctfp_trigger_send(const struct ctfp_trigger *trigger, unsigned which,
                       struct ctfp_dialogue *dialogue);

#endif
