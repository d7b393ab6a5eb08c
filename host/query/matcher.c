/* Fills the window: queues starts by their keys, gives them their ends, and notes the gaps. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise() */
#include <sys/mman.h>

#include "query/latency_groups.h"
#include "query/window.h"

enum {
    HUGE_PAGE = 2 << 20,
    SMALL_PAGES = 128 << 10, /* bytes, which are all that a short trace touches */
};

/* Page faults would take a tenth of the time, so it asks for huge pages for all but its start. */
static struct ctfp_pair_entry *new_window(struct ctfp_arena *arena)
{
    size_t size = CTFP_PAIR_WINDOW * sizeof(struct ctfp_pair_entry);
    char *room = ctfp_arena_alloc(arena, 1, HUGE_PAGE + SMALL_PAGES + size);
    room += -((uintptr_t)room + SMALL_PAGES) % HUGE_PAGE;
    madvise(room + SMALL_PAGES, size, MADV_HUGEPAGE);
    return (void *)room;
}

void ctfp_matcher_init(struct ctfp_matcher *matcher, const struct ctfp_pair *pair,
                       struct ctfp_arena *arena, ctfp_verdict_handler *handler, void *context)
{
    *matcher = (struct ctfp_matcher){
        .pair = pair,
        .handler = handler,
        .context = context,
        .entries = new_window(arena),
        .buckets = ctfp_arena_alloc(arena, 1 << BUCKET_BITS, sizeof *matcher->buckets),
    };
}

void ctfp_matcher_free(struct ctfp_matcher *matcher)
{
    ctfp_buffer_free(&matcher->producers);
}

static void close_starts(struct ctfp_matcher *matcher, size_t index, enum ctfp_pair_outcome outcome)
{
    struct producer *producer = producer_at(matcher, index);
    for (uint64_t serial = CTFP_MAX(producer->before_gap, matcher->judged) + 1;
         serial <= matcher->count; serial++) {
        const struct ctfp_pair_entry *entry = entry_at(matcher, serial);
        if (entry->producer == index && entry->verdict.outcome == CTFP_OPEN)
            ctfp_abandon_start(matcher, serial, outcome);
    }
    producer->before_gap = matcher->count;
}

void ctfp_matcher_end(struct ctfp_matcher *matcher, enum ctfp_pair_outcome outcome)
{
    for (; matcher->first_of_run < producer_count(matcher); matcher->first_of_run++)
        close_starts(matcher, matcher->first_of_run, outcome);
    matcher->has_stray_loss = false;
}

static bool is_of(const struct producer *producer, size_t recording, uint64_t instance)
{
    return producer->recording == recording && producer->instance == instance;
}

/* Makes it the matcher's latest. NULL if memory is short. */
static struct producer *find_producer(struct ctfp_matcher *matcher, size_t recording,
                                      uint64_t instance, unsigned run)
{
    if (run != matcher->run)
        ctfp_matcher_end(matcher, CTFP_INTERRUPTED);
    matcher->run = run;
    if (matcher->latest >= matcher->first_of_run && matcher->latest < producer_count(matcher) &&
        is_of(producer_at(matcher, matcher->latest), recording, instance))
        return producer_at(matcher, matcher->latest);
    size_t index = matcher->first_of_run;
    while (index < producer_count(matcher) &&
           !is_of(producer_at(matcher, index), recording, instance))
        index++;
    matcher->latest = index;
    if (index < producer_count(matcher))
        return producer_at(matcher, index);
    struct producer fresh = {.recording = recording,
                             .instance = instance,
                             .began_in_flight = matcher->has_stray_loss,
                             .gap_end = {INT64_MIN, 0},
                             .before_gap = matcher->count};
    matcher->has_failed |= !ctfp_buffer_append(&matcher->producers, &fresh, sizeof fresh);
    return matcher->has_failed ? NULL : producer_at(matcher, index);
}

static void open_gap(struct ctfp_matcher *matcher, size_t index, const struct ctfp_loss *loss)
{
    struct producer *producer = producer_at(matcher, index);
    close_starts(matcher, index, CTFP_INTERRUPTED);
    producer->has_gap = producer->has_loss = true;
    const struct ctfp_loss_edge *edge = loss->end.known ? &loss->end : &loss->begin;
    if (edge->known && ctfp_time_compare(edge->time, producer->gap_end) > 0)
        producer->gap_end = edge->time;
}

static bool holds_pair(const struct ctfp_pair *pair, const struct ctfp_stream_class *stream)
{
    for (size_t i = 0; i < stream->event_count; i++)
        if (pair->roles[stream->events[i].index].starts ||
            pair->roles[stream->events[i].index].ends)
            return true;
    return false;
}

void ctfp_matcher_loss(struct ctfp_matcher *matcher, const struct ctfp_loss *loss,
                       const struct ctfp_stream_class *stream, size_t recording)
{
    /* With no sequence numbers, skipped bytes may have been any stream's packet. */
    bool is_stray = loss->kind == CTFP_LOSS_BYTES_SKIPPED && !matcher->pair->is_numbered;
    bool is_harmless = loss->kind == CTFP_LOSS_RESET || !ctfp_loss_may_hide_events(loss, stream) ||
                       !holds_pair(matcher->pair, stream);
    if (is_harmless && !is_stray)
        return;
    if (!find_producer(matcher, recording, loss->stream_instance, loss->run))
        return;
    matcher->has_stray_loss |= is_stray;
    for (size_t i = matcher->first_of_run; i < producer_count(matcher); i++)
        if (i == matcher->latest || (is_stray && producer_at(matcher, i)->recording == recording))
            open_gap(matcher, i, loss);
}

static bool may_end_elsewhere(const struct ctfp_pair *pair, const struct ctfp_stream_class *stream)
{
    const struct ctfp_model *model = stream->model;
    for (const struct ctfp_stream_class *other = model->streams;
         other < model->streams + model->stream_count; other++)
        for (size_t i = 0; other != stream && i < other->event_count; i++)
            if (pair->roles[other->events[i].index].ends)
                return true;
    return false;
}

/*
 * A design that hangs fires nothing more, so only the end of its last packet shows how long the
 * open starts have waited. That is trusted of a probe that was traced from its reset. A capture
 * stops the probe some time before that packet ends, and other producers make no promise.
 */
void ctfp_matcher_silence(struct ctfp_matcher *matcher, const struct ctfp_stream_class *stream,
                          const struct ctfp_origin *origin, uint64_t until)
{
    if (!stream->model->has_crc_trailer || origin->joined_late || stream->clock->is_absolute ||
        origin->run != matcher->run || may_end_elsewhere(matcher->pair, stream))
        return;
    for (size_t i = matcher->first_of_run; i < producer_count(matcher); i++) {
        struct producer *producer = producer_at(matcher, i);
        if (is_of(producer, origin->recording, origin->stream_instance))
            producer->silent_until = (struct ctfp_clock_value){stream->clock, until};
    }
}

/* An event on its way into the window. */
struct arrival {
    struct producer *producer;
    struct ctfp_pair_standing standing;
    struct ctfp_clock_value now;
    uint64_t key;
    uint32_t group;
    bool is_plain; /* it has no key or group; a constant, so that the code for those drops out */
};

/* While there is only one key, that takes no search. */
CTFP_INLINE uint64_t latest_for(const struct ctfp_matcher *matcher, const struct arrival *arrival)
{
    const struct producer *producer = arrival->producer;
    if (!arrival->is_plain && (producer->has_several_keys || arrival->key != producer->first_key))
        return latest_of(matcher, matcher->latest, arrival->key);
    return producer->latest_entry > matcher->judged ? producer->latest_entry : 0;
}

/* In ns: for how long the key has had no start, seen or unseen. `before` is its entry, or 0. */
CTFP_INLINE uint64_t pause_after(struct ctfp_matcher *matcher, const struct arrival *arrival,
                                 uint64_t before)
{
    /* A key that is not in the window may have left it just now. */
    uint64_t last = before ? before : matcher->judged ? matcher->judged + 1 : 0;
    uint64_t pause =
        ctfp_nanoseconds_between(arrival->producer->gap_end, ctfp_time_at(matcher, arrival->now));
    uint64_t idle =
        last ? ctfp_elapsed(matcher, entry_at(matcher, last)->verdict.start, arrival->now) : pause;
    return CTFP_MIN(pause, idle);
}

static void note_reuse(struct producer *producer, struct ctfp_pair_entry *entry)
{
    entry->is_reused = producer->reuses_keys = true;
}

/* Sets `ahead` to the key's entry before the new one if that came after the gap; else to NULL. */
CTFP_INLINE struct ctfp_pair_entry *add_entry(struct ctfp_matcher *matcher,
                                              const struct arrival *arrival,
                                              enum ctfp_pair_outcome outcome,
                                              struct ctfp_pair_entry **ahead)
{
    static const struct ctfp_pair_entry none;
    if (matcher->count - matcher->judged == CTFP_PAIR_WINDOW)
        ctfp_judge_oldest(matcher);
    struct producer *producer = arrival->producer;
    if (!arrival->is_plain) {
        if (CTFP_UNLIKELY(!producer->latest_entry))
            producer->first_key = arrival->key;
        producer->has_several_keys |= arrival->key != producer->first_key;
    }

    uint64_t *bucket = bucket_of(matcher, matcher->latest, arrival->key);
    uint64_t serial = latest_for(matcher, arrival);
    const struct ctfp_pair_entry *before = serial ? entry_at(matcher, serial) : &none;
    *ahead = serial > producer->before_gap ? entry_at(matcher, serial) : NULL;
    uint64_t pause =
        producer->has_gap && !before->oldest_open ? pause_after(matcher, arrival, serial) : 0;
    enum basis basis = *ahead ? before->basis : producer->has_gap ? BASIS_NONE : BASIS_NO_GAP;
    if (pause > matcher->pair->within && matcher->pair->within && basis == BASIS_NONE)
        basis = BASIS_PAUSE;

    struct ctfp_pair_entry *entry = entry_at(matcher, matcher->count + 1);
    *entry = (struct ctfp_pair_entry){
        .verdict = {arrival->standing.ordinal, arrival->now, arrival->now, matcher->run,
                    (uint8_t)outcome, arrival->standing.is_chosen, false, false, arrival->group},
        .key = arrival->key,
        .earlier = *bucket,
        .pause = pause,
        .ahead = before->oldest_open ? serial : 0,
        .oldest_open = before->oldest_open,
        .is_reused = before->is_reused,
        .basis = (uint8_t)basis,
        .producer = (uint32_t)matcher->latest,
    };
    producer->latest_entry = *bucket = ++matcher->count;
    return entry;
}

CTFP_INLINE void add_start(struct ctfp_matcher *matcher, const struct arrival *arrival)
{
    struct ctfp_pair_entry *before, *start = add_entry(matcher, arrival, CTFP_OPEN, &before);
    if (!before || !start->oldest_open) {
        start->oldest_open = matcher->count;
    } else if (matcher->pair->pairing == CTFP_PAIR_LATEST) {
        before->verdict.outcome = CTFP_UNANSWERED;
        before->verdict.end = arrival->now;
        start->verdict.is_disputed = true;
        start->oldest_open = matcher->count;
        start->ahead = 0;
    } else {
        before->behind = matcher->count;
        note_reuse(arrival->producer, start);
    }
    /* The order within a cycle is that of the sources, so that end may be this start's. */
    if (before && before->verdict.outcome == CTFP_UNASKED &&
        ctfp_time_compare(ctfp_time_at(matcher, before->verdict.start),
                          ctfp_time_at(matcher, arrival->now)) == 0) {
        start->basis = BASIS_NONE;
        note_reuse(arrival->producer, start);
    }
}

CTFP_INLINE void add_unasked(struct ctfp_matcher *matcher, const struct arrival *arrival)
{
    struct ctfp_pair_entry *before, *end = add_entry(matcher, arrival, CTFP_UNASKED, &before);
    struct producer *producer = arrival->producer;
    /* Its start was hidden; or else unseen, and so open together with the one before. */
    if (producer->hides_starts && (before || !producer->has_gap))
        producer->answers_hidden = true;
    else if (before)
        note_reuse(producer, end);
}

CTFP_INLINE void pair_up(struct ctfp_matcher *matcher, const struct arrival *end, uint64_t serial)
{
    struct ctfp_pair_entry *start = entry_at(matcher, serial);
    struct producer *producer = end->producer;
    uint64_t nanoseconds = ctfp_elapsed(matcher, start->verdict.start, end->now);
    start->verdict.end = end->now;
    start->verdict.outcome = CTFP_PAIRED;
    if (CTFP_UNLIKELY(end->group) && matcher->pair->groups->goes_by_end)
        start->verdict.group = end->group;

    producer->has_sure_pair |= is_before_gaps(producer, start);
    producer->latest_answered = CTFP_MAX(producer->latest_answered, serial);
    producer->longest = CTFP_MAX(producer->longest, nanoseconds);
    uint64_t longest = CTFP_MAX(start->longest_ahead, nanoseconds);
    if (start->behind)
        entry_at(matcher, start->behind)->longest_ahead = longest;
    else
        producer->longest_drained = CTFP_MAX(producer->longest_drained, longest);
}

/* False if no start is open, or if it is out of order. */
CTFP_INLINE bool answer(struct ctfp_matcher *matcher, const struct arrival *end)
{
    uint64_t latest = latest_for(matcher, end);
    uint64_t serial = latest ? entry_at(matcher, latest)->oldest_open : 0;
    if (!serial)
        return false;
    struct ctfp_clock_value start = entry_at(matcher, serial)->verdict.start;
    if (matcher->pair->clock ? end->now.cycles < start.cycles
                             : ctfp_elapsed(matcher, end->now, start) != 0) {
        close_starts(matcher, matcher->latest, CTFP_INTERRUPTED);
        end->producer->has_gap = true;
        return false;
    }
    entry_at(matcher, latest)->oldest_open = entry_at(matcher, serial)->behind;
    pair_up(matcher, end, serial);
    return true;
}

/*
 * A trace begins in mid-flight if it is a capture, if its first packet's number is not 0, or if an
 * end comes before any pair. So does one whose clock tells the time of day, since that system was
 * running before.
 */
static bool begins_in_flight(const struct producer *producer, const struct ctfp_origin *origin)
{
    return producer->began_in_flight || origin->joined_late || producer->now.clock->is_absolute;
}

CTFP_INLINE bool read_key(const struct ctfp_pair_key *parts, const struct ctfp_batch *batch,
                          const struct ctfp_record *record, struct arrival *arrival)
{
    arrival->key = 0;
    if (arrival->is_plain || !parts->count)
        return true;
    struct ctfp_event event = ctfp_batch_event(batch, (size_t)(record - batch->records));
    uint64_t key;
    bool has_key = ctfp_read_key(parts, &event, &key);
    arrival->key = key;
    return has_key;
}

CTFP_INLINE void take_part(struct ctfp_matcher *matcher, const struct ctfp_pair_role *role,
                           bool ends, const struct ctfp_batch *batch,
                           const struct ctfp_record *record, struct arrival *arrival)
{
    struct producer *producer = arrival->producer;
    bool is_in_loss = producer->has_loss && ctfp_time_compare(ctfp_time_at(matcher, arrival->now),
                                                              producer->gap_end) <= 0;

    if (!arrival->is_plain && matcher->pair->groups) {
        struct ctfp_event event = ctfp_batch_event(batch, (size_t)(record - batch->records));
        arrival->group = ctfp_latency_group_of(matcher->pair->groups, &event);
    }

    /* The end comes first, so that an event paired with itself measures its intervals. */
    bool is_unasked =
        ends && read_key(&role->end_key, batch, record, arrival) && !answer(matcher, arrival);
    if (CTFP_UNLIKELY(!producer->latest_answered && !producer->has_gap) &&
        (is_unasked || begins_in_flight(producer, &batch->origin))) {
        producer->has_gap = producer->began_in_flight = true;
        producer->gap_end = ctfp_time_at(matcher, arrival->now);
    }
    if (is_unasked)
        add_unasked(matcher, arrival);
    if (role->starts && read_key(&role->start_key, batch, record, arrival))
        add_start(matcher, arrival);
    if (is_in_loss)
        close_starts(matcher, matcher->latest, CTFP_INTERRUPTED);
}

CTFP_INLINE void take_records(struct ctfp_matcher *matcher, const struct ctfp_batch *batch,
                              struct arrival arrival)
{
    /* Starts and ends come in no order that can be foreseen, so each is looked up a turn early. */
    const struct ctfp_pair_role *roles = matcher->pair->roles;
    const struct ctfp_record *record = batch->records, *last = record + batch->count - 1;
    const struct ctfp_pair_role *role = &roles[record->event->index];
    for (bool ends = role->ends; record <= last; record++) {
        const struct ctfp_pair_role *next = &roles[record[record < last].event->index];
        bool next_ends = next->ends;
        arrival.producer->now.cycles = arrival.now.cycles = record->cycles;
        if (!arrival.standing.takes_part)
            arrival.producer->hides_starts |= role->starts;
        else if (ends)
            take_part(matcher, role, true, batch, record, &arrival);
        else if (role->starts)
            take_part(matcher, role, false, batch, record, &arrival);
        role = next, ends = next_ends;
    }
}

void ctfp_matcher_batch(struct ctfp_matcher *matcher, const struct ctfp_batch *batch,
                        struct ctfp_pair_standing standing)
{
    const struct ctfp_origin *origin = &batch->origin;
    const struct ctfp_clock *clock = batch->records->event->stream->clock;
    struct producer *producer =
        origin->trust != CTFP_SALVAGED && clock
            ? find_producer(matcher, origin->recording, origin->stream_instance, origin->run)
            : NULL;
    if (!producer)
        return;
    producer->now.clock = clock;
    if (standing.takes_part && !matcher->pair->key && !matcher->pair->groups)
        take_records(matcher, batch, (struct arrival){producer, standing, {clock, 0}, 0, 0, true});
    else
        take_records(matcher, batch, (struct arrival){producer, standing, {clock, 0}, 0, 0, false});
    if (standing.is_chosen)
        matcher->offered = matcher->count;
}

void ctfp_matcher_choose(struct ctfp_matcher *matcher, uint64_t ordinal)
{
    matcher->offered = CTFP_MAX(matcher->offered, matcher->judged);
    for (; matcher->offered < matcher->count; matcher->offered++) {
        struct ctfp_verdict *verdict = &entry_at(matcher, matcher->offered + 1)->verdict;
        if (verdict->ordinal > ordinal)
            return;
        verdict->is_chosen |= verdict->ordinal == ordinal;
    }
}

void ctfp_matcher_flush(struct ctfp_matcher *matcher)
{
    while (matcher->judged < matcher->count)
        ctfp_judge_oldest(matcher);
}
