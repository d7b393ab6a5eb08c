#include "query/intervals.h"

#include <stdlib.h>

#include "base/map.h"
#include "query/matcher.h"

/* The words of a row of the index. */
enum {
    STREAM,
    INSTANCE,
    RECORDING,
    TIMED,
    INDEX_ROW_WORDS
};

bool ctfp_intervals_init(struct ctfp_groups *groups, struct ctfp_arena *arena,
                         const struct ctfp_catalog *catalog, struct ctfp_message *error)
{
    size_t *kinds = ctfp_arena_alloc(arena, catalog->count, sizeof *kinds);
    struct ctfp_map names = {0};
    bool has_one_frequency = true;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct ctfp_event_class *class = catalog->classes[i];
        const struct ctfp_clock *clock = class->stream->clock;
        if (!groups->keys.parts[i])
            continue;
        if (!clock)
            return ctfp_fail(error, NULL, "event '%s' has no time to be weighed by", class->name);
        const size_t *first = ctfp_map_add(&names, arena, class->stream, class->name, &kinds[i]);
        kinds[i] = first ? *first : (size_t)(class - class->stream->events);
        has_one_frequency &=
            !groups->cycles_per_second || groups->cycles_per_second == clock->frequency;
        groups->cycles_per_second = clock->frequency;
    }
    groups->cycles_per_second = has_one_frequency ? groups->cycles_per_second : 0;
    groups->intervals = CTFP_NEW(arena, struct ctfp_intervals);
    groups->intervals->kinds = kinds;
    return ctfp_table_init(&groups->intervals->index, TIMED, INDEX_ROW_WORDS, INT32_MAX) ||
           ctfp_fail_memory(error);
}

void ctfp_intervals_free(struct ctfp_groups *groups)
{
    if (!groups->intervals)
        return;
    ctfp_intervals_end(groups, CTFP_APART_END);
    ctfp_table_free(&groups->intervals->index);
}

void ctfp_interval_close(struct ctfp_groups *groups, const struct ctfp_timed_stream *timed,
                         const struct ctfp_interval *interval, uint64_t end, enum ctfp_apart cause)
{
    if (interval->row == CTFP_NO_INDEX)
        return;
    const struct ctfp_clock *clock = timed->stream->clock;
    struct ctfp_group *group = ctfp_group_at(groups, interval->row);
    uint64_t time = groups->cycles_per_second
                        ? end - CTFP_MIN(end, interval->start)
                        : ctfp_nanoseconds_between(ctfp_clock_time(clock, interval->start),
                                                   ctfp_clock_time(clock, end));
    cause = interval->has_loss || end < interval->start ? CTFP_APART_LOSS : cause;
    ctfp_add_time(groups, cause == CTFP_APART_CAUSES ? &group->time : &group->time_apart, time);
    if (cause != CTFP_APART_CAUSES) {
        groups->apart[cause].count++;
        groups->apart[cause].time += time;
    }
}

void ctfp_intervals_end(struct ctfp_groups *groups, enum ctfp_apart cause)
{
    struct ctfp_intervals *all = groups->intervals;
    if (all->streams)
        ctfp_table_clear(&all->index);
    for (struct ctfp_timed_stream *timed; (timed = all->streams); free(timed)) {
        all->streams = timed->next;
        for (size_t i = 0; i < timed->stream->event_count; i++)
            ctfp_interval_close(groups, timed, &timed->intervals[i], timed->last, cause);
    }
}

static struct ctfp_timed_stream *new_timed_stream(struct ctfp_intervals *all,
                                                  const struct ctfp_stream_class *stream,
                                                  size_t recording)
{
    struct ctfp_timed_stream *timed =
        malloc(sizeof *timed + stream->event_count * sizeof *timed->intervals);
    if (!timed)
        return NULL;
    *timed =
        (struct ctfp_timed_stream){.next = all->streams, .stream = stream, .recording = recording};
    /* Sequence numbers would show such a loss, if it lay between two events. */
    if (all->has_listed_loss && !stream->roles[CTFP_ROLE_SEQUENCE])
        timed->sure_from = UINT64_MAX;
    for (size_t i = 0; i < stream->event_count; i++)
        timed->intervals[i] = (struct ctfp_interval){.row = CTFP_NO_INDEX};
    return all->streams = timed;
}

struct ctfp_timed_stream *ctfp_timed_stream_of(struct ctfp_groups *groups,
                                               const struct ctfp_stream_class *stream,
                                               const struct ctfp_origin *origin)
{
    struct ctfp_intervals *all = groups->intervals;
    if (origin->run != all->run)
        ctfp_intervals_end(groups, CTFP_APART_RESET);
    all->run = origin->run;
    if (!stream->clock)
        return NULL;
    uint64_t key[] = {[STREAM] = (uintptr_t)stream,
                      [INSTANCE] = origin->stream_instance,
                      [RECORDING] = origin->recording};
    uint32_t number = ctfp_table_find(&all->index, key);
    uint64_t *place = ctfp_table_row(&all->index, number) + TIMED;
    void *timed;
    memcpy(&timed, place, sizeof timed);
    if (number && !timed && (timed = new_timed_stream(all, stream, origin->recording)))
        memcpy(place, &timed, sizeof timed);
    groups->has_failed |= !timed;
    return timed;
}

/* A salvaged event may be wrong, and so may the times on both sides of it. */
void ctfp_intervals_event(struct ctfp_groups *groups, struct ctfp_timed_stream *timed,
                          const struct ctfp_event *event, size_t row)
{
    struct ctfp_interval *interval =
        &timed->intervals[groups->intervals->kinds[event->class->index]];
    bool is_salvaged = event->origin->trust == CTFP_SALVAGED;
    interval->has_loss |= is_salvaged;
    ctfp_intervals_advance(groups, timed, event->class->index, event->cycles, row);
    interval->has_loss |= is_salvaged;
}

void ctfp_intervals_hide(struct ctfp_groups *groups, const struct ctfp_event *event)
{
    struct ctfp_timed_stream *timed =
        groups->keys.parts[event->class->index]
            ? ctfp_timed_stream_of(groups, event->class->stream, event->origin)
            : NULL;
    if (timed)
        ctfp_intervals_event(groups, timed, event, CTFP_NO_INDEX);
}

static void mark_loss(struct ctfp_timed_stream *timed)
{
    for (size_t i = 0; i < timed->stream->event_count; i++)
        timed->intervals[i].has_loss = true;
}

/* Other losses end where a packet begins, and so before an event of that very cycle. */
static bool includes_its_end(const struct ctfp_loss *loss, const struct ctfp_model *model)
{
    if (loss->kind == CTFP_LOSS_EVENTS_DISCARDED)
        return !ctfp_counts_drops_at_begin(model);
    return loss->kind == CTFP_LOSS_PACKET_LATE || loss->kind == CTFP_LOSS_OUT_OF_ORDER;
}

void ctfp_intervals_loss(struct ctfp_groups *groups, const struct ctfp_loss *loss,
                         const struct ctfp_stream_class *stream, size_t recording)
{
    struct ctfp_origin origin = {
        .stream_instance = loss->stream_instance, .run = loss->run, .recording = recording};
    struct ctfp_timed_stream *own = ctfp_timed_stream_of(groups, stream, &origin);
    if (loss->kind == CTFP_LOSS_RESET)
        return;
    /* With no sequence numbers, skipped bytes may have been any stream's packet. */
    for (struct ctfp_timed_stream *timed = groups->intervals->streams;
         timed && loss->kind == CTFP_LOSS_BYTES_SKIPPED; timed = timed->next)
        if (timed->recording == recording && !timed->stream->roles[CTFP_ROLE_SEQUENCE])
            mark_loss(timed);
    if (!own || !ctfp_loss_may_hide_events(loss, stream))
        return;
    mark_loss(own);
    if (loss->end.known)
        own->sure_from =
            CTFP_MAX(own->sure_from, loss->end.cycles + includes_its_end(loss, stream->model));
}
