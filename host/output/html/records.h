/*
 * The data that follows the page: a stream of records, which page/offline/trace.js reads.
 *
 * A record starts with its kind. A number is in groups of seven bits, lowest first, and a set top
 * bit says that another follows. JSON ends at a NUL.
 */
#ifndef CTFP_OUTPUT_HTML_RECORDS_H
#define CTFP_OUTPUT_HTML_RECORDS_H

#include "output/out.h"
#include "query/catalog.h"

enum ctfp_html_record {
    CTFP_HTML_END,           /* JSON: the statistics */
    CTFP_HTML_CLASS,         /* JSON: an event class. They all come first. */
    CTFP_HTML_ORIGIN,        /* the run, trust and stream instance of the events that follow */
    CTFP_HTML_EPOCH,         /* the high 32 bits of their cycles */
    CTFP_HTML_LOSS,          /* JSON: as in the jsonl format */
    CTFP_HTML_MERGED_LOSSES, /* how many; JSON: one loss that spans them all */
    CTFP_HTML_TALLY,         /* run, class, count, first, last - first: events not listed */
    CTFP_HTML_HEAD,          /* JSON: the arguments that name the inputs, and the pairs */
    CTFP_HTML_PAIR,          /* see pairs.c */
    CTFP_HTML_EVENT = 16,    /* plus its class; the step in the low 32 bits of its cycles; values */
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

/* The sign goes to the lowest bit, so that a small negative value is short too. */
static inline uint64_t ctfp_html_fold_sign(uint64_t word)
{
    return word << 1 ^ -(word >> 63);
}

/* displays.c. What makes the text of each $display, for one thread. Within ctfp_arena_try(). */
struct ctfp_html_displays *ctfp_html_displays_new(struct ctfp_arena *arena,
                                                  const struct ctfp_catalog *catalog);
bool ctfp_html_is_display(const struct ctfp_html_displays *displays,
                          const struct ctfp_event_class *class);
void ctfp_html_display_text(struct ctfp_out *out, struct ctfp_html_displays *displays,
                            const struct ctfp_event *event);

/* classes.c. The whole record. */
void ctfp_html_class(struct ctfp_out *out, const struct ctfp_html_displays *displays,
                     const struct ctfp_event_class *class);
void ctfp_html_clock(struct ctfp_out *out, const struct ctfp_clock *clock);

/* values.c. Those of the packet's context, the two event contexts and the payload; then any text.
 */
void ctfp_html_values(struct ctfp_out *out, struct ctfp_html_displays *displays,
                      const struct ctfp_event *event);

#endif
