#include "capture/watch.h"

static void begin_epoch(struct ctfp_watch *watch)
{
    watch->epoch++;
    watch->latest_time = 0;
    watch->was_stopped = watch->has_packets = watch->has_several_clocks = false;
}

static void check_design(struct ctfp_watch *watch, const uint8_t uuid[CTFP_UUID_BYTES])
{
    if (watch->has_uuid && memcmp(watch->uuid, uuid, CTFP_UUID_BYTES) != 0) {
        begin_epoch(watch);
        watch->mark_count = 0;
    }
    memcpy(watch->uuid, uuid, CTFP_UUID_BYTES);
    watch->has_uuid = true;
}

static struct ctfp_mark *find_mark(struct ctfp_watch *watch, uint8_t stream, uint8_t instance)
{
    for (struct ctfp_mark *mark = watch->marks; mark < watch->marks + watch->mark_count; mark++)
        if (mark->stream == stream && mark->instance == instance)
            return mark;
    return NULL;
}

static bool goes_back(const struct ctfp_probe_standing *from, const struct ctfp_probe_standing *to)
{
    return to->number < from->number || to->dropped < from->dropped || to->time < from->time;
}

static void begin_anew(const struct ctfp_watch *watch, struct ctfp_mark *mark)
{
    *mark = (struct ctfp_mark){.stream = mark->stream,
                               .instance = mark->instance,
                               .epoch = watch->epoch,
                               .began = watch->epoch};
}

/* NULL if there are too many streams. */
static struct ctfp_mark *mark_for(struct ctfp_watch *watch, uint8_t stream, uint8_t instance)
{
    struct ctfp_mark *mark = find_mark(watch, stream, instance);
    if (mark || watch->mark_count == CTFP_MOST_PROBES)
        return mark;
    mark = &watch->marks[watch->mark_count++];
    *mark = (struct ctfp_mark){.stream = stream, .instance = instance};
    begin_anew(watch, mark);
    return mark;
}

/* One that has not been heard in this epoch shares the reset that began it. */
static void restart(struct ctfp_watch *watch, struct ctfp_mark *mark)
{
    if (mark->epoch == watch->epoch)
        begin_epoch(watch);
    begin_anew(watch, mark);
}

static void advance(struct ctfp_watch *watch, struct ctfp_mark *mark,
                    struct ctfp_probe_standing now)
{
    if (goes_back(&mark->now, &now))
        restart(watch, mark);
    mark->now = now;
    mark->epoch = watch->epoch;
    watch->has_several_clocks |= mark->began != watch->epoch;
}

/*
 * A design may do just the same after each reset, so a packet that has been seen before is a copy
 * only where no reset can explain it. A reset begins with number 0, unless the link loses that.
 */
static bool is_out_of_turn(const struct ctfp_watch *watch, const struct ctfp_mark *mark,
                           const struct ctfp_packet_header *header, bool may_reorder)
{
    if (header->number >= mark->now.number)
        return false;
    uint64_t back = mark->now.number - header->number;
    const struct ctfp_probe_standing *seen = &mark->after[header->number % CTFP_LONGEST_DELAY];
    bool was_seen = seen->number == header->number + 1;
    bool is_copy = was_seen && seen->time == header->begin && seen->dropped == header->dropped;
    if (!may_reorder)
        return is_copy && back == 1 && header->number > 0 && !watch->is_after_junk;
    if (header->number == 0)
        return is_copy && back == 1;
    bool is_late =
        !was_seen && header->end <= mark->now.time && header->dropped <= mark->now.dropped;
    return back <= CTFP_LONGEST_DELAY && (is_copy || is_late);
}

const struct ctfp_mark *ctfp_watch_packet(struct ctfp_watch *watch,
                                          const struct ctfp_packet_header *header, bool may_reorder)
{
    check_design(watch, header->uuid);
    struct ctfp_mark *mark = mark_for(watch, header->stream, header->instance);
    if (!mark || is_out_of_turn(watch, mark, header, may_reorder))
        return NULL;
    watch->is_after_junk = false;
    advance(watch, mark,
            (struct ctfp_probe_standing){header->number, header->dropped, header->begin});
    mark->now.number++;
    mark->after[header->number % CTFP_LONGEST_DELAY] = mark->now;
    mark->end = header->end;
    watch->has_packets = true;
    watch->latest_time = CTFP_MAX(watch->latest_time, header->end);
    return mark;
}

unsigned ctfp_watch_reply(struct ctfp_watch *watch, const struct ctfp_reply *reply, bool was_reset)
{
    check_design(watch, reply->uuid);
    struct ctfp_mark *mark = mark_for(watch, reply->stream, reply->instance);
    if (!mark)
        return watch->epoch;
    bool is_untouched = reply->state & CTFP_STATE_UNTOUCHED;
    if (was_reset || reply->now < mark->reply_floor || (is_untouched && mark->was_stopped))
        restart(watch, mark);
    /* The last packet may have begun after the probe took the command. */
    struct ctfp_probe_standing quiet = {reply->packets, reply->dropped,
                                        CTFP_MAX(reply->now, mark->now.time)};
    advance(watch, mark, reply->state & CTFP_STATE_QUIET ? quiet : mark->now);
    watch->was_stopped = mark->was_stopped = !is_untouched;
    mark->reply_floor = CTFP_MAX(mark->end, reply->now);
    watch->latest_time = CTFP_MAX(watch->latest_time, reply->now);
    return mark->began;
}
