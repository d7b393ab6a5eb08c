/*
 * A pair's record is its index, its run, its start as two numbers, and its latency. With a clock
 * the start is the high and the low 32 bits of its cycles, and without one its seconds and
 * nanoseconds.
 */
#include "output/html/pairs.h"

#include "output/json.h"

void ctfp_html_pairs_start(struct ctfp_html_pairs *pairs, struct ctfp_arena *arena,
                           const struct ctfp_catalog *catalog)
{
    pairs->catalog = catalog;
    pairs->written = ctfp_arena_alloc(arena, catalog->pair_count, sizeof *pairs->written);
    for (size_t i = 0; i < catalog->pair_count; i++)
        catalog->pairs[i]->latency->keeps_matches = true;
}

void ctfp_html_pairs_describe(const struct ctfp_html_pairs *pairs, struct ctfp_out *out)
{
    ctfp_out_text(out, "[");
    for (size_t i = 0; i < pairs->catalog->pair_count; i++) {
        const struct ctfp_pair *pair = pairs->catalog->pairs[i];
        ctfp_out_text(out, i ? ",{\"start\":" : "{\"start\":");
        ctfp_out_json_text(out, pair->start);
        ctfp_out_text(out, ",\"end\":");
        ctfp_out_json_text(out, pair->end);
        ctfp_out_text(out, pair->key ? ",\"key\":" : ",\"key\":null");
        if (pair->key)
            ctfp_out_json_text(out, pair->key);
        ctfp_html_clock(out, pair->clock);
        ctfp_out_text(out, "}");
    }
    ctfp_out_text(out, "]");
}

static bool is_beyond(const struct ctfp_instant *start, const struct ctfp_instant *limit)
{
    if (start->run != limit->run)
        return limit->run && start->run > limit->run;
    return ctfp_time_compare(start->time, limit->time) > 0;
}

static void write_match(struct ctfp_out *out, size_t index, bool has_clock,
                        const struct ctfp_match *match)
{
    const struct ctfp_instant *start = &match->start;
    ctfp_html_number(out, CTFP_HTML_PAIR);
    ctfp_html_number(out, index);
    ctfp_html_number(out, start->run);
    ctfp_html_number(
        out, ctfp_html_fold_sign(has_clock ? start->cycles >> 32 : (uint64_t)start->time.seconds));
    ctfp_html_number(out, has_clock ? (uint32_t)start->cycles : start->time.nanoseconds);
    ctfp_html_number(out, match->latency);
}

void ctfp_html_pairs_write(struct ctfp_html_pairs *pairs, struct ctfp_out *out)
{
    for (size_t i = 0; i < pairs->catalog->pair_count; i++) {
        const struct ctfp_pair *pair = pairs->catalog->pairs[i];
        for (const struct ctfp_match *match;
             (match = ctfp_latency_next_match(pair->latency, &pairs->written[i]));)
            if (!is_beyond(&match->start, &pairs->limit))
                write_match(out, i, pair->clock, match);
    }
}
