/*
 * The data that follows the page: a stream of records, which page/trace.js reads.
 *
 * A record starts with its kind. A number is in groups of seven bits, lowest first, and a set top
 * bit says that another follows. JSON ends at a NUL.
 */
#ifndef CTFP_OUTPUT_HTML_RECORDS_H
#define CTFP_OUTPUT_HTML_RECORDS_H

#include "decode/event.h"
#include "output/out.h"

enum ctfp_html_record {
    CTFP_HTML_END,           /* JSON: the statistics */
    CTFP_HTML_CLASS,         /* JSON: an event class, before its first use */
    CTFP_HTML_ORIGIN,        /* the run, trust and stream instance of the events that follow */
    CTFP_HTML_EPOCH,         /* the high 32 bits of their cycles */
    CTFP_HTML_LOSS,          /* JSON: as in the jsonl format */
    CTFP_HTML_MERGED_LOSSES, /* how many; JSON: one loss that spans them all */
    CTFP_HTML_TALLY,         /* run, class, count, first, last - first: events not listed */
    CTFP_HTML_EVENT = 8,     /* plus its class; the step in the low 32 bits of its cycles; values */
};

static inline void ctfp_html_number(struct ctfp_out *out, uint64_t value)
{
    char *at = ctfp_out_room(out);
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    out->at = at;
}

static inline void ctfp_html_end_json(struct ctfp_out *out)
{
    ctfp_out_bytes(out, "", 1);
}

/* classes.c. The whole record. */
void ctfp_html_class(struct ctfp_out *out, const struct ctfp_event_class *class);

/* values.c. Those of the packet's context, the two event contexts and the payload. */
void ctfp_html_values(struct ctfp_out *out, const struct ctfp_event *event);

#endif
