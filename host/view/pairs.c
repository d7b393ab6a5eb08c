/*
 * The summary of the pairs, whose values are their latencies. A pair cannot be found again from the
 * events near it, so each is also kept in a file with no name, for when a slice is too coarse.
 */
#include <unistd.h>

#include "query/stats.h"
#include "view/view.h"

enum {
    HELD_MATCHES = 4096
};

static const char spool_name[] = "the temporary file of the pairs";

struct pairing {
    struct ctfp_round *round;
    ctfp_reader *cursor;
    uint64_t *taken; /* by pair */
    unsigned run;
    struct ctfp_axis axis;
};

static struct ctfp_spool *spool_of(const struct ctfp_summary *summary, size_t pair)
{
    return CTFP_ITEMS(summary->spools, struct ctfp_spool) + pair;
}

static bool add_match(struct pairing *pairing, size_t pair, const struct ctfp_match *match)
{
    struct ctfp_summary *summary = pairing->round->summary;
    struct ctfp_pass *pass = &pairing->round->pass;
    if (match->start.run != pairing->run)
        pairing->axis = ctfp_axis_of(&summary->snapshot->reader->inputs, match->start.run);
    pairing->run = match->start.run;
    uint64_t start = ctfp_axis_tick(&pairing->axis, match->start.cycles, match->start.time);
    uint64_t end = ctfp_axis_tick(&pairing->axis, match->end.cycles, match->end.time);
    struct ctfp_pair_bar bar = {start, end - CTFP_MIN(start, end)};
    struct ctfp_slice slice =
        ctfp_slice_of(CTFP_MEASURE_VALUES + (uint32_t)pair, start, bar.latency);
    return ctfp_spool_write(spool_of(summary, pair), &bar, sizeof bar, &pass->error) &&
           ctfp_pass_needs(pass,
                           ctfp_summary_add(summary, ctfp_section(pairing->run, false), &slice));
}

static bool take_matches(struct pairing *pairing, size_t at_least)
{
    struct ctfp_round *round = pairing->round;
    const struct ctfp_catalog *catalog = &pairing->cursor->catalog;
    for (size_t i = 0; i < catalog->pair_count && !round->pass.has_failed; i++) {
        struct ctfp_latency *latency = catalog->pairs[i]->latency;
        if (latency->histogram.count - pairing->taken[i] < at_least)
            continue;
        bool good = true;
        ctfp_round_begin_change(round);
        for (const struct ctfp_match *match;
             good && (match = ctfp_latency_next_match(latency, &pairing->taken[i]));)
            good = add_match(pairing, i, match);
        round->pass.has_failed = !good || (fflush(spool_of(round->summary, i)->file) != 0 &&
                                           !ctfp_fail_errno(&round->pass.error, spool_name));
        ctfp_round_end_change(round);
    }
    return !round->pass.has_failed && !round->summarizer->thread.must_stop;
}

static bool take_batch(void *context, const struct ctfp_batch *batch)
{
    (void)batch;
    return take_matches(context, HELD_MATCHES);
}

static bool take_loss(void *context, const struct ctfp_loss *loss)
{
    (void)loss;
    return take_matches(context, HELD_MATCHES);
}

static void note_progress(void *context, uint64_t done, uint64_t total)
{
    struct pairing *pairing = context;
    ctfp_round_begin_change(pairing->round);
    pairing->round->summary->progress = total ? (double)done / (double)total : 0;
    if (!ctfp_round_end_change(pairing->round))
        ctfp_reader_refuse(pairing->cursor, "stopped");
}

static void prepare(void *context)
{
    struct pairing *pairing = context;
    struct ctfp_round *round = pairing->round;
    const struct ctfp_catalog *catalog = &pairing->cursor->catalog;
    pairing->taken = ctfp_arena_alloc(&round->arena, catalog->pair_count, sizeof(uint64_t));
    for (size_t i = 0; i < catalog->pair_count; i++) {
        struct ctfp_spool spool;
        catalog->pairs[i]->latency->keeps_matches = true;
        if (!ctfp_buffer_reserve(&round->summary->spools, sizeof spool) ||
            !ctfp_spool_create(&spool, ctfp_temporary_folder(), spool_name, &round->pass.error))
            ctfp_arena_escape(&round->arena);
        ctfp_buffer_append(&round->summary->spools, &spool, sizeof spool);
    }
}

/* With a consumer, jobs unpack only the events that are paired. */
static bool read_pairs(struct pairing *pairing)
{
    ctfp_reader *cursor = pairing->cursor;
    struct ctfp_stats *stats = ctfp_stats_new(&cursor->catalog);
    if (!stats)
        return false;
    struct ctfp_consumer consumer = ctfp_stats_consumer(stats);
    cursor->has_printer = true;
    ctfp_reader_on_progress(cursor, note_progress, pairing);
    bool good = ctfp_reader_drain(cursor, &(struct ctfp_taker){pairing, take_batch, take_loss},
                                  &consumer) &&
                ctfp_stats_finish(stats) && take_matches(pairing, 1);
    ctfp_stats_free(stats);
    return good;
}

bool ctfp_summarize_pairs(struct ctfp_round *round)
{
    struct ctfp_pass *pass = &round->pass;
    pass->excerpt.with_pairs = true;
    ctfp_fail_memory(&pass->error); /* unless something says better */
    struct pairing pairing = {
        round, .cursor = ctfp_snapshot_cursor(pass->snapshot, &pass->excerpt, &pass->error)};
    bool good =
        pairing.cursor && ctfp_arena_try(&round->arena, prepare, &pairing) && read_pairs(&pairing);
    if (pairing.cursor)
        ctfp_close_reader(pairing.cursor, &pass->error);
    pass->has_failed = !good;
    return good;
}

bool ctfp_read_pair_bars(const struct ctfp_summary *summary, const struct ctfp_series *series,
                         uint64_t index, struct ctfp_pair_bar *bars, size_t count,
                         struct ctfp_message *error)
{
    for (const struct ctfp_series *other = ctfp_nth_series(summary, 0); other < series; other++)
        index += other->measure == series->measure ? other->count : 0;
    int file = fileno(spool_of(summary, series->measure - CTFP_MEASURE_VALUES)->file);
    ssize_t size = (ssize_t)(count * sizeof *bars);
    return pread(file, bars, (size_t)size, (off_t)(index * sizeof *bars)) == size ||
           ctfp_fail_errno(error, spool_name);
}
