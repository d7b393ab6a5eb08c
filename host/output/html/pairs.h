/* The pairs that the statistics count, as records. */
#ifndef CTFP_OUTPUT_HTML_PAIRS_H
#define CTFP_OUTPUT_HTML_PAIRS_H

#include "output/html/records.h"
#include "query/latency.h"

struct ctfp_html_pairs {
    const struct ctfp_catalog *catalog;
    uint64_t *written;         /* how many matches, by pair */
    struct ctfp_instant limit; /* those that start later are left out, unless its run is 0 */
};

void ctfp_html_pairs_start(struct ctfp_html_pairs *pairs, struct ctfp_arena *arena,
                           const struct ctfp_catalog *catalog);

/* A list in JSON. */
void ctfp_html_pairs_describe(const struct ctfp_html_pairs *pairs, struct ctfp_out *out);

/* Call it after each event, and at the end. A pair comes some time after its events. */
void ctfp_html_pairs_write(struct ctfp_html_pairs *pairs, struct ctfp_out *out);

#endif
