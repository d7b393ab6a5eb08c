#include "gen/replay.h"

#include <math.h>

#include "gen/link/link.h"

enum {
    SEND_CYCLES = 64,       /* from a packet's end to its first byte */
    WIDE_SEND_CYCLES = 212, /* to its first event in a wide output, if a reply is made first */
    HEADER_CYCLES = 68,     /* that a wide output takes over each packet, however short */
    /* A capture polls five times a second, which costs a reply and ends a packet. */
    POLL_BYTES_A_SECOND = 5 * (CTFP_REPLY_BYTES + CTFP_PACKET_OVERHEAD_BYTES),
};

static struct ctfp_waiter *oldest(const struct ctfp_waiters *queue)
{
    return &queue->items[queue->first];
}

static void push(struct ctfp_replay *replay, struct ctfp_waiters *queue, struct ctfp_waiter waiter)
{
    if (queue->count == queue->room) {
        size_t room = CTFP_MAX(2 * queue->room, (size_t)16);
        struct ctfp_waiter *items = ctfp_arena_alloc(&replay->design->arena, room, sizeof *items);
        for (size_t i = 0; i < queue->count; i++)
            items[i] = queue->items[(queue->first + i) % queue->room];
        *queue = (struct ctfp_waiters){items, 0, queue->count, room};
    }
    queue->items[(queue->first + queue->count++) & (queue->room - 1)] = waiter;
}

/* The oldest, if it has gone by `time`; else NULL. */
static const struct ctfp_waiter *pop(struct ctfp_waiters *queue, uint64_t time)
{
    if (!queue->count || oldest(queue)->until > time)
        return NULL;
    const struct ctfp_waiter *waiter = oldest(queue);
    queue->first = (queue->first + 1) & (queue->room - 1);
    queue->count--;
    return waiter;
}

/* An idle arbiter takes a cycle's row at once. Any other goes through the queue of rows. */
static void take_row(struct ctfp_replay *replay, enum ctfp_ram_use use, uint64_t time)
{
    struct ctfp_intake_model *intake = &replay->intakes[use];
    for (const struct ctfp_waiter *event; (event = pop(&intake->events, time));)
        intake->waiting[event->what]--;
    while (pop(&intake->rows, time))
        continue;
    intake->most_rows = CTFP_MAX(intake->most_rows, (uint64_t)intake->rows.count);
    if (intake->busy_until <= time && use != CTFP_RAM_FOR_PAYLOADS) {
        intake->busy_until = time;
        return;
    }
    intake->busy_until = CTFP_MAX(intake->busy_until, time + (use == CTFP_RAM_UNUSED ? 1 : 2));
    push(replay, &intake->rows, (struct ctfp_waiter){.until = intake->busy_until + 1});
}

static void take_event(struct ctfp_replay *replay, enum ctfp_ram_use use, size_t source,
                       uint64_t cycles)
{
    struct ctfp_intake_model *intake = &replay->intakes[use];
    intake->busy_until += cycles;
    push(replay, &intake->events,
         (struct ctfp_waiter){.until = intake->busy_until, .what = source});
    intake->waiting[source]++;
    intake->most_waiting[source] = CTFP_MAX(intake->most_waiting[source], intake->waiting[source]);
    intake->has_overflowed = intake->waiting[source] > CTFP_MOST_QUEUE_DEPTH;
}

static void end_packet(struct ctfp_replay *replay, struct ctfp_ring_model *ring, uint64_t time)
{
    if (!ring->open_words)
        return;
    uint64_t cycles =
        (uint64_t)ceil((double)(ring->open_bytes + replay->bytes_a_header) * replay->cycles_a_byte);
    bool is_wide = ctfp_gen_stream_bytes(&replay->design->options) > 1;
    if (is_wide)
        cycles = CTFP_MAX(cycles, CTFP_MAX(ring->open_words, (uint64_t)HEADER_CYCLES));
    uint64_t earliest = time + (is_wide ? WIDE_SEND_CYCLES : SEND_CYCLES);
    ring->link_busy_until = CTFP_MAX(ring->link_busy_until, earliest) + cycles;
    if (!ring->has_overflowed)
        push(replay, &ring->packets,
             (struct ctfp_waiter){ring->link_busy_until, ring->open_words, ring->open_bytes});
    ring->stored_words += ring->open_words;
    ring->open_words = ring->open_bytes = 0;
    ring->packet_count++;
}

/* A packet's words are freed as they are sent. */
static double words_in_use(const struct ctfp_replay *replay, struct ctfp_ring_model *ring,
                           uint64_t time)
{
    for (const struct ctfp_waiter *packet; (packet = pop(&ring->packets, time));)
        ring->stored_words -= packet->what;
    double words = (double)(ring->stored_words + ring->open_words);
    if (!ring->packets.count)
        return words;
    const struct ctfp_waiter *packet = oldest(&ring->packets);
    double sent = (double)packet->bytes - (double)(packet->until - time) / replay->cycles_a_byte;
    return words - CTFP_MAX(sent, 0) / replay->most_bytes_a_word;
}

static void store_event(struct ctfp_replay *replay, struct ctfp_ring_model *ring,
                        const struct ctfp_tracepoint *point, uint64_t time, uint64_t arrival)
{
    const struct ctfp_sizes *sizes = &ring->sizes;
    uint64_t window_end = ((replay->last_time >> sizes->window_bits) + 1) << sizes->window_bits;
    if (time >= window_end)
        end_packet(replay, ring, CTFP_MAX(window_end, replay->last_arrival));
    ring->open_words += ctfp_gen_event_words(point);
    ring->open_bytes += ctfp_gen_event_bytes(point);
    ring->has_overflowed =
        ring->has_overflowed ||
        words_in_use(replay, ring, arrival) >=
            (double)((UINT64_C(1) << sizes->ring_bits) - sizes->spare_words) ||
        ring->packets.count >= (UINT64_C(1) << sizes->slot_bits) - sizes->spare_slots;
    if (ring->open_words >= sizes->full_words)
        end_packet(replay, ring, arrival);
}

void ctfp_replay_start(struct ctfp_replay *replay, struct ctfp_design *design)
{
    struct ctfp_gen_options *options = &design->options;
    size_t count = design->point_count;
    double rate = ctfp_gen_link_of(options)->bytes_a_second(options);
    *replay = (struct ctfp_replay){
        .design = design,
        .bytes_a_second = rate,
        .bytes_a_header = CTFP_PACKET_OVERHEAD_BYTES + ctfp_gen_frame_bytes(options),
        .cycles_a_byte = (double)options->clock_hz / CTFP_MAX(rate - POLL_BYTES_A_SECOND, rate / 2),
        .sources = ctfp_arena_alloc(&design->arena, count, sizeof *replay->sources),
    };
    for (const struct ctfp_tracepoint *point = design->points; point < design->points + count;
         point++) {
        double bytes_a_word =
            (double)ctfp_gen_event_bytes(point) / (double)ctfp_gen_event_words(point);
        replay->most_bytes_a_word = CTFP_MAX(replay->most_bytes_a_word, bytes_a_word);
    }
    for (size_t i = 0; i < CTFP_RAM_USES; i++) {
        replay->intakes[i].waiting = ctfp_arena_alloc(&design->arena, count, sizeof(uint64_t));
        replay->intakes[i].most_waiting = ctfp_arena_alloc(&design->arena, count, sizeof(uint64_t));
    }
    for (size_t i = 0; i < CTFP_RING_SIZES; i++) {
        options->packets = UINT64_C(2) << i;
        replay->rings[i].sizes = ctfp_gen_sizes(design);
    }
}

/* The smallest ring has the smallest packets, and so the longest pause. */
void ctfp_replay_event(struct ctfp_replay *replay, size_t source, uint64_t time)
{
    const struct ctfp_tracepoint *point = &replay->design->points[source];
    uint64_t cycles = replay->rings[0].sizes.pause + ctfp_gen_event_words(point);
    for (enum ctfp_ram_use use = 0; use < CTFP_RAM_USES; use++) {
        if (replay->intakes[use].has_overflowed)
            continue;
        if (!replay->is_in_run || time != replay->last_time)
            take_row(replay, use, time);
        take_event(replay, use, source, cycles);
    }
    uint64_t arrival = CTFP_MAX(replay->last_arrival, time + 2) + cycles;
    for (size_t i = 0; i < CTFP_RING_SIZES; i++)
        store_event(replay, &replay->rings[i], point, time, arrival);

    replay->sources[source].count++;
    replay->is_in_run = true;
    replay->last_time = time;
    replay->last_arrival = arrival;
}

void ctfp_replay_end_run(struct ctfp_replay *replay)
{
    for (struct ctfp_intake_model *intake = replay->intakes;
         intake < replay->intakes + CTFP_RAM_USES; intake++) {
        memset(intake->waiting, 0, replay->design->point_count * sizeof *intake->waiting);
        intake->busy_until = intake->events.count = intake->rows.count = 0;
    }
    for (struct ctfp_ring_model *ring = replay->rings; ring < replay->rings + CTFP_RING_SIZES;
         ring++) {
        end_packet(replay, ring, replay->last_arrival);
        ring->link_busy_until = ring->stored_words = ring->packets.count = 0;
    }
    replay->is_in_run = false;
    replay->last_time = replay->last_arrival = 0;
}

/*
 * Gives the events the depths that one model found, and returns the sizes of that probe. The rows
 * have as many places as the deepest queue and one for each source, of which two must stay free.
 */
static struct ctfp_sizes try_depths(struct ctfp_replay *replay,
                                    const struct ctfp_intake_model *intake)
{
    struct ctfp_design *design = replay->design;
    struct ctfp_declared_event *events = design->events.items, *deepest = events;
    for (size_t i = 0; i < design->point_count; i++) {
        events[i].depth = (uint32_t)CTFP_MAX(intake->most_waiting[i], 1);
        deepest = events[i].depth > deepest->depth ? &events[i] : deepest;
    }
    if (deepest->depth > 1 && deepest->depth + design->point_count < intake->most_rows + 2)
        deepest->depth = (uint32_t)(intake->most_rows + 2 - design->point_count);
    return ctfp_gen_sizes(design);
}

static enum ctfp_ram_use ram_use_of(const struct ctfp_sizes *sizes)
{
    for (size_t i = 0; i < sizes->sources; i++)
        if (sizes->groups[i].in_ram)
            return CTFP_RAM_FOR_PAYLOADS;
    return sizes->rows_in_ram ? CTFP_RAM_FOR_ROWS : CTFP_RAM_UNUSED;
}

/* In block RAM, a place is free only in the cycle after it has been read. */
static void find_depths(struct ctfp_replay *replay)
{
    enum ctfp_ram_use use = CTFP_RAM_UNUSED;
    struct ctfp_sizes sizes = try_depths(replay, &replay->intakes[use]);
    while (ram_use_of(&sizes) > use)
        sizes = try_depths(replay, &replay->intakes[++use]);
    replay->has_depths = true;
    for (size_t i = 0; i < replay->design->point_count; i++) {
        replay->sources[i].depth = sizes.groups[i].depth + sizes.groups[i].in_ram;
        replay->has_depths &= replay->sources[i].depth <= CTFP_MOST_QUEUE_DEPTH;
    }
}

void ctfp_replay_finish(struct ctfp_replay *replay)
{
    ctfp_replay_end_run(replay);
    size_t least = 0;
    while (least + 1 < CTFP_RING_SIZES && replay->rings[least].has_overflowed)
        least++;
    replay->packets = replay->rings[least].has_overflowed ? 0 : UINT64_C(2) << least;
    replay->header_bytes = replay->rings[least].packet_count * replay->bytes_a_header;
    replay->design->options.packets = UINT64_C(2) << least;
    find_depths(replay);
}
