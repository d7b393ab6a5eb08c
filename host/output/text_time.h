/* The start of a line of the text format: "[time] (+delta) ". */
#ifndef CTFP_OUTPUT_TEXT_TIME_H
#define CTFP_OUTPUT_TEXT_TIME_H

#include "decode/event.h"
#include "output/out.h"

struct ctfp_text_time {
    unsigned run; /* of the last timed event; 0 before the first */
    uint64_t cycles;
    struct ctfp_time time;

    /* All that comes before the nanoseconds, which changes only once a second. */
    char second[48];
    size_t second_length;
};

void ctfp_out_text_time(struct ctfp_out *out, struct ctfp_text_time *state,
                        const struct ctfp_event *event);

#endif
