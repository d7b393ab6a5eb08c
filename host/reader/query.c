/* The calls of <ctfprobe/query.h>. */
#include "query/latency.h"
#include "reader/reader.h"

static bool may_move(ctfp_reader *reader)
{
    if (reader->settings.tap.segment)
        ctfp_reader_refuse(reader, "a reader cannot be changed while it is copied");
    if (reader->has_started)
        ctfp_reader_refuse(reader, "filters must be set before reading");
    ctfp_reader_seal(reader);
    return !reader->has_failed;
}

bool ctfp_reader_may_select(ctfp_reader *reader)
{
    if (reader->catalog.groups)
        ctfp_reader_refuse(reader, "filters and pairs must be set before events are grouped");
    return may_move(reader) &&
           (!reader->has_printer ||
            ctfp_reader_refuse(reader, "filters and pairs must be set before a printer is made"));
}

static bool check_clocks(ctfp_reader *reader)
{
    size_t timed = 0;
    for (size_t i = 0; i < reader->catalog.count; i++)
        timed += reader->catalog.classes[i]->stream->clock != NULL;
    if (timed == 0 && reader->catalog.count)
        return ctfp_fail(&reader->error, NULL, "the events have no times to choose by");
    if (timed < reader->catalog.count)
        ctfp_tell(&reader->settings.listener, CTFP_WARNING, ctfp_whole_file(NULL), NULL,
                  "some streams have no clock, so a range of time leaves all their events out");
    return true;
}

/* Whether every clock tells the time of day, and started after this time. */
static bool is_before_all_dates(const struct ctfp_catalog *catalog, struct ctfp_time time)
{
    for (size_t i = 0; i < catalog->count; i++) {
        const struct ctfp_clock *clock = catalog->classes[i]->stream->clock;
        if (clock && (!clock->is_absolute || time.seconds >= ctfp_clock_time(clock, 0).seconds))
            return false;
    }
    return catalog->count;
}

/* Of a capture, "1.5s" is in 1970, and would silently choose everything or nothing. */
static bool is_misdated(const struct ctfp_catalog *catalog, const struct ctfp_moment *moment)
{
    return moment && !moment->in_cycles && is_before_all_dates(catalog, moment->time);
}

bool ctfp_reader_select_range(ctfp_reader *reader, const struct ctfp_moment *begin,
                              const struct ctfp_moment *end)
{
    static const struct ctfp_moment none;
    reader->has_failed = !may_move(reader) || ((begin || end) && !check_clocks(reader));
    if (reader->has_failed)
        return false;
    if (is_misdated(&reader->catalog, begin) || is_misdated(&reader->catalog, end))
        ctfp_tell(&reader->settings.listener, CTFP_WARNING, ctfp_whole_file(NULL),
                  "give cycles, as 1200c, or seconds as --clock-seconds shows them",
                  "this trace's times count from 1970, and the range %s before its clock started",
                  is_misdated(&reader->catalog, end) ? "ends" : "begins");
    reader->settings.range = reader->range =
        (struct ctfp_time_range){begin, end, begin ? *begin : none, end ? *end : none};
    return true;
}

bool ctfp_reader_seek(ctfp_reader *reader, const struct ctfp_moment *begin)
{
    if (reader->is_draining)
        return ctfp_reader_refuse(reader, "a handler cannot make the reader that called it seek");
    if (reader->has_started)
        ctfp_reader_can_read_again(reader);
    reader->settings.seeks_often |= reader->has_started;
    ctfp_reader_rewind(reader);
    struct ctfp_time_range range = reader->range;
    return ctfp_reader_select_range(reader, begin, range.has_end ? &range.end : NULL);
}

struct compilation {
    ctfp_reader *reader;
    bool (*step)(ctfp_reader *reader, void *request);
    void *request;
    bool good;
};

static void compile(void *context)
{
    struct compilation *compilation = context;
    compilation->good = compilation->step(compilation->reader, compilation->request);
}

bool ctfp_reader_compile(ctfp_reader *reader, bool (*step)(ctfp_reader *reader, void *request),
                         void *request)
{
    struct compilation compilation = {reader, step, request, false};
    if (reader->has_failed)
        return false;
    if (!ctfp_arena_try(&reader->inputs.arena, compile, &compilation))
        ctfp_fail_memory(&reader->error);
    ctfp_blame(&reader->error, CTFP_BAD_FILTER);
    reader->has_failed = !compilation.good;
    return compilation.good;
}

struct request {
    enum {
        GLOB,
        WHERE,
        PAIR
    } kind;
    const char *text;
    enum ctfp_pairing pairing;
};

static bool add_pair(ctfp_reader *reader, const char *text, enum ctfp_pairing pairing)
{
    struct ctfp_catalog *catalog = &reader->catalog;
    struct ctfp_arena *arena = &reader->inputs.arena;
    struct ctfp_pair *pair = ctfp_pair_new(catalog, arena, text, pairing, &reader->error);
    if (!pair)
        return false;
    pair->latency = ctfp_latency_new(arena, pair, &reader->filter);
    if (!reader->is_paired)
        reader->is_paired = ctfp_arena_alloc(arena, catalog->count, sizeof(bool));
    for (size_t i = 0; i < catalog->count; i++)
        reader->is_paired[i] |= pair->roles[i].starts || pair->roles[i].ends;
    *CTFP_PUSH(arena, catalog->pairs, catalog->pair_count) = pair;
    return true;
}

static bool add_request(ctfp_reader *reader, void *context)
{
    const struct request *request = context;
    reader->filter.is_active = true;
    if (request->kind == PAIR && request->pairing > CTFP_PAIR_LATEST)
        return ctfp_fail(&reader->error, NULL, "this version knows no such pairing");
    if (request->kind == PAIR)
        return add_pair(reader, request->text, request->pairing);
    if (request->kind == GLOB && reader->filter.expression_count)
        return ctfp_fail(&reader->error, NULL, "globs must be given before expressions");
    return (request->kind == GLOB ? ctfp_filter_add_glob : ctfp_filter_add_where)(
        &reader->filter, &reader->inputs.arena, &reader->catalog, request->text, &reader->error);
}

static bool submit(ctfp_reader *reader, struct request request)
{
    return ctfp_reader_may_select(reader) && ctfp_reader_compile(reader, add_request, &request);
}

bool ctfp_reader_select_events(ctfp_reader *reader, const char *glob)
{
    return submit(reader, (struct request){.kind = GLOB, .text = glob});
}

bool ctfp_reader_select_where(ctfp_reader *reader, const char *expression)
{
    return submit(reader, (struct request){.kind = WHERE, .text = expression});
}

bool ctfp_reader_pair(ctfp_reader *reader, const char *pair, enum ctfp_pairing pairing)
{
    return submit(reader, (struct request){PAIR, pair, pairing});
}

static bool set_within(ctfp_reader *reader, struct ctfp_pair *pair,
                       const struct ctfp_moment *longest)
{
    struct ctfp_time from = {0}, to = longest->time;
    if (!ctfp_pair_can_measure(pair, longest, &reader->error))
        return false;
    if (longest->in_cycles) {
        from = ctfp_clock_time(pair->clock, 0);
        to = ctfp_clock_time(pair->clock, longest->cycles);
    }
    /* Times are rounded down to a nanosecond. */
    pair->within = CTFP_MIN(ctfp_nanoseconds_between(from, to), UINT64_MAX - 1) + 1;
    return true;
}

bool ctfp_reader_pair_within(ctfp_reader *reader, const struct ctfp_moment *longest)
{
    if (ctfp_reader_may_select(reader) && !reader->catalog.pair_count)
        reader->has_failed = !ctfp_fail(&reader->error, NULL, "a longest latency needs a pair");
    for (size_t i = 0; i < reader->catalog.pair_count && !reader->has_failed; i++)
        reader->has_failed = !set_within(reader, reader->catalog.pairs[i], longest);
    return !reader->has_failed;
}

bool ctfp_reader_select_context(ctfp_reader *reader, uint64_t before, uint64_t after)
{
    if (!ctfp_reader_may_select(reader))
        return false;
    reader->filter.before = before;
    reader->filter.after = after;
    return true;
}

bool ctfp_reader_select_first(ctfp_reader *reader, uint64_t count)
{
    if (!ctfp_reader_may_select(reader))
        return false;
    reader->filter.is_active = reader->filter.has_first = true;
    reader->filter.first = count;
    return true;
}

bool ctfp_reader_select_last(ctfp_reader *reader, uint64_t count)
{
    if (!ctfp_reader_may_select(reader))
        return false;
    reader->filter.is_active = reader->filter.has_last = true;
    reader->filter.last = count;
    reader->wants_tail = false;
    return true;
}

bool ctfp_reader_select_tail(ctfp_reader *reader, uint64_t count)
{
    return reader->wants_tail = ctfp_reader_select_last(reader, count);
}
