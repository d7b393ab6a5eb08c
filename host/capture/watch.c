#include "capture/watch.h"

enum {
    LONGEST_DELAY = 32 /* packets */
};

static void begin_epoch(struct ctfp_watch *watch)
{
    watch->epoch++;
    watch->mark_count = 0;
    watch->latest_time = watch->reply_floor = 0;
    watch->was_stopped = false;
}

static void check_design(struct ctfp_watch *watch, const uint8_t uuid[CTFP_UUID_BYTES])
{
    if (watch->has_uuid && memcmp(watch->uuid, uuid, CTFP_UUID_BYTES) != 0)
        begin_epoch(watch);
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

/* `now` is where the stream stands, before its packet `first_number`. */
static bool goes_back(const struct ctfp_mark *mark, const struct ctfp_mark *now)
{
    return now->first_number < mark->next_number || now->dropped < mark->dropped ||
           now->time < mark->time;
}

static bool advance(struct ctfp_watch *watch, struct ctfp_mark now)
{
    struct ctfp_mark *mark = find_mark(watch, now.stream, now.instance);
    if (mark && !goes_back(mark, &now)) {
        now.first_number = mark->first_number;
        *mark = now;
        return true;
    }
    if (mark)
        begin_epoch(watch);
    if (watch->mark_count == CTFP_MOST_PROBES)
        return false;
    watch->marks[watch->mark_count++] = now;
    return true;
}

/* After a reset the first packet is number 0, unless it was lost; so the benefit of doubt is small.
 */
static bool is_out_of_turn(const struct ctfp_watch *watch, const struct ctfp_mark *mark,
                           const struct ctfp_packet_header *header, bool may_reorder)
{
    if (watch->is_after_junk || header->number <= mark->first_number ||
        header->number >= mark->next_number)
        return false;
    uint64_t back = mark->next_number - header->number;
    if (back == 1)
        return header->begin == mark->time && header->dropped == mark->dropped;
    return may_reorder && back <= LONGEST_DELAY && header->end <= mark->time &&
           header->dropped <= mark->dropped;
}

bool ctfp_watch_packet(struct ctfp_watch *watch, const struct ctfp_packet_header *header,
                       bool may_reorder)
{
    check_design(watch, header->uuid);
    const struct ctfp_mark *mark = find_mark(watch, header->stream, header->instance);
    if (mark && is_out_of_turn(watch, mark, header, may_reorder))
        return false;
    watch->is_after_junk = false;
    if (!advance(watch, (struct ctfp_mark){header->stream, header->instance, header->number,
                                           header->number + 1, header->dropped, header->begin}))
        return false;
    watch->latest_time = CTFP_MAX(watch->latest_time, header->end);
    return true;
}

void ctfp_watch_reply(struct ctfp_watch *watch, const struct ctfp_reply *reply)
{
    check_design(watch, reply->uuid);
    bool is_untouched = reply->state & CTFP_STATE_UNTOUCHED;
    if (reply->now < watch->reply_floor || (is_untouched && watch->was_stopped))
        begin_epoch(watch);
    if (reply->state & CTFP_STATE_QUIET) {
        /* The last packet may have begun after the probe took the command. */
        const struct ctfp_mark *mark = find_mark(watch, reply->stream, reply->instance);
        advance(watch,
                (struct ctfp_mark){reply->stream, reply->instance, reply->packets, reply->packets,
                                   reply->dropped, CTFP_MAX(reply->now, mark ? mark->time : 0)});
    }
    watch->was_stopped = !is_untouched;
    watch->reply_floor = watch->latest_time = CTFP_MAX(watch->latest_time, reply->now);
}
