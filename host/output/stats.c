/* The two formats that print nothing until the end, and then the statistics. */
#include "output/stats.h"

#include <errno.h>

#include "output/format.h"

const struct ctfp_percentile ctfp_percentiles[CTFP_PERCENTILES] = {
    {"p50", 500}, {"p90", 900}, {"p99", 990}, {"p99.9", 999}};

struct summary {
    struct ctfp_stats *stats;
};

static struct ctfp_stats *stats_of(const struct ctfp_print *print)
{
    return ((const struct summary *)print->state)->stats;
}

static bool check(struct ctfp_print *print, bool had_memory)
{
    if (!had_memory)
        print->out.error = ENOMEM;
    return had_memory;
}

static void begin(struct ctfp_print *print)
{
    struct summary *summary = print->state;
    summary->stats = ctfp_stats_new(print->catalog);
    check(print, summary->stats);
}

/* Groups take the place of the fields. */
static void begin_text(struct ctfp_print *print)
{
    begin(print);
    if (stats_of(print))
        stats_of(print)->skips_fields = print->catalog->groups;
}

static void add_batch(struct ctfp_print *print, const struct ctfp_batch *batch)
{
    check(print, ctfp_stats_batch(stats_of(print), batch));
}

static struct ctfp_consumer consumer(struct ctfp_print *print)
{
    return ctfp_stats_consumer(stats_of(print));
}

static void add_loss(struct ctfp_print *print, const struct ctfp_loss *loss)
{
    check(print, ctfp_stats_loss(stats_of(print), loss));
}

static void finish_text(struct ctfp_print *print)
{
    if (check(print, ctfp_stats_finish(stats_of(print))))
        ctfp_out_stats_text(&print->out, stats_of(print));
}

static void finish_json(struct ctfp_print *print)
{
    if (check(print, ctfp_stats_finish(stats_of(print))))
        ctfp_out_stats_json(&print->out, stats_of(print));
    ctfp_out_text(&print->out, "\n");
}

static void release(void *summary)
{
    ctfp_stats_free(((struct summary *)summary)->stats);
}

#define SUMMARY_FORMAT(format_name, beginner, finisher)                                            \
    {                                                                                              \
        .name = (format_name), .state_size = sizeof(struct summary), .begin = (beginner),          \
        .print = add_batch, .consumer = consumer, .loss = add_loss, .finish = (finisher),          \
        .release = release,                                                                        \
    }

const struct ctfp_format ctfp_stats_format = SUMMARY_FORMAT("stats", begin_text, finish_text);
const struct ctfp_format ctfp_stats_json_format = SUMMARY_FORMAT("stats-json", begin, finish_json);
