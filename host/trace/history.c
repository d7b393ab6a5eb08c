#include "trace/history.h"

#include "base/limits.h"

enum {
    REMEMBERED = 32, /* packets of a stream whose repeat is recognised */
    SOON = 1024,
    NEVER_WRAPS_BITS = 48,
};

struct story {
    struct ctfp_head last;
    uint64_t count;
    uint64_t first_fingerprint;
    uint64_t fingerprints[REMEMBERED];
};

void ctfp_history_free(struct ctfp_history *history)
{
    ctfp_buffer_free(&history->streams);
}

static struct story *find_story(struct ctfp_history *history, struct ctfp_stream_key key)
{
    struct story *stories = CTFP_ITEMS(history->streams, struct story);
    size_t count = CTFP_ITEM_COUNT(history->streams, struct story);
    for (size_t i = 0; i < count; i++) {
        size_t at = (history->latest + i) % count;
        if (ctfp_same_key(ctfp_key_of(&stories[at].last), key)) {
            history->latest = at;
            return &stories[at];
        }
    }
    return NULL;
}

const struct ctfp_head *ctfp_history_last(struct ctfp_history *history, struct ctfp_stream_key key)
{
    const struct story *story = find_story(history, key);
    return story && story->count ? &story->last : NULL;
}

/* How far a counter that may wrap has gone on. */
static uint64_t advance(const struct ctfp_head *from, const struct ctfp_head *to,
                        enum ctfp_role role)
{
    return (to->roles[role] - from->roles[role]) & ctfp_role_mask(from->stream, role);
}

static bool is_numbered(const struct ctfp_head *head)
{
    return head->stream->roles[CTFP_ROLE_SEQUENCE];
}

static bool is_timed(const struct ctfp_head *head)
{
    return ctfp_has_full_time(head->stream, CTFP_ROLE_PACKET_BEGIN);
}

static bool is_same_stream(const struct ctfp_head *head, const struct ctfp_head *next)
{
    return next && ctfp_same_key(ctfp_key_of(head), ctfp_key_of(next));
}

/* Some producers leave the number constant. */
bool ctfp_leaves_no_gap(const struct ctfp_head *head, const struct ctfp_head *next)
{
    return advance(head, next, CTFP_ROLE_SEQUENCE) <= 1;
}

static bool follows_directly(const struct ctfp_head *head, const struct ctfp_head *next)
{
    return is_same_stream(head, next) &&
           (!is_numbered(head) || advance(head, next, CTFP_ROLE_SEQUENCE) == 1);
}

bool ctfp_follows_soon(const struct ctfp_head *head, const struct ctfp_head *next)
{
    uint64_t most = CTFP_MIN(ctfp_role_mask(head->stream, CTFP_ROLE_SEQUENCE) / 4, (uint64_t)SOON);
    return is_same_stream(head, next) && advance(head, next, CTFP_ROLE_SEQUENCE) - 1 < most;
}

static uint64_t begin_of(const struct ctfp_head *head)
{
    return head->roles[CTFP_ROLE_PACKET_BEGIN];
}

static bool time_goes_back(const struct ctfp_head *last, const struct ctfp_head *head)
{
    return is_timed(head) && begin_of(head) < begin_of(last);
}

static bool overlaps(const struct ctfp_head *last, const struct ctfp_head *head, uint64_t slack)
{
    uint64_t end = last->roles[CTFP_ROLE_PACKET_END];
    return is_timed(head) && begin_of(head) < end && end - begin_of(head) > slack;
}

static bool number_goes_back(const struct ctfp_head *last, const struct ctfp_head *head)
{
    uint64_t mask = ctfp_role_mask(head->stream, CTFP_ROLE_SEQUENCE);
    uint64_t step = advance(last, head, CTFP_ROLE_SEQUENCE);
    bool time_goes_on =
        is_timed(head) && begin_of(head) > begin_of(last) && !overlaps(last, head, 0);
    /* A producer may leave the number constant, and a narrow one may go most of the way round. */
    if (time_goes_on && (step == 0 || mask < UINT32_MAX))
        return false;
    return is_numbered(head) && (step > mask / 2 || (step == 0 && is_timed(head)));
}

static bool drop_count_goes_back(const struct ctfp_head *last, const struct ctfp_head *head)
{
    return ctfp_role_mask(head->stream, CTFP_ROLE_DISCARDED) >= ctfp_mask(NEVER_WRAPS_BITS) &&
           head->roles[CTFP_ROLE_DISCARDED] < last->roles[CTFP_ROLE_DISCARDED];
}

static bool goes_back(const struct ctfp_head *last, const struct ctfp_head *head)
{
    return time_goes_back(last, head) || number_goes_back(last, head) ||
           (drop_count_goes_back(last, head) && advance(last, head, CTFP_ROLE_SEQUENCE) > 1);
}

bool ctfp_goes_straight_on(const struct ctfp_head *head, const struct ctfp_head *next)
{
    return follows_directly(head, next) && !goes_back(head, next) && !overlaps(head, next, 0);
}

bool ctfp_history_expects(struct ctfp_history *history, const struct ctfp_head *head)
{
    const struct ctfp_head *last = ctfp_history_last(history, ctfp_key_of(head));
    return !last || !goes_back(last, head);
}

static bool is_remembered(const struct story *story, uint64_t fingerprint)
{
    for (size_t i = 0; i < CTFP_MIN(story->count, (uint64_t)REMEMBERED); i++)
        if (story->fingerprints[i] == fingerprint)
            return true;
    return false;
}

/* The stream goes on from where it was, as if this packet had not come. */
static bool is_stray(const struct ctfp_head *last, const struct ctfp_arrival *arrival)
{
    const struct ctfp_head *next = arrival->follower;
    if (!is_same_stream(last, next) || goes_back(last, next) || overlaps(last, next, 0))
        return false;
    return is_numbered(last)
               ? ctfp_follows_soon(last, next) && !follows_directly(arrival->head, next)
               : is_timed(last);
}

/* Without a CRC, one wrong bit in a header would pass for lost packets or a leap in time. */
static bool contradicts_neighbours(const struct ctfp_head *last, const struct ctfp_arrival *arrival)
{
    const struct ctfp_head *head = arrival->head;
    const struct ctfp_head *next = arrival->follower;
    bool is_next = is_numbered(head) && follows_directly(last, head);
    if (is_next && time_goes_back(last, head))
        return !is_same_stream(last, next) || !time_goes_back(last, next);
    if (!is_same_stream(last, next) || goes_back(last, next))
        return false;

    bool sits_between = advance(last, next, CTFP_ROLE_SEQUENCE) == 2 &&
                        !time_goes_back(last, head) && !time_goes_back(head, next);
    return (sits_between && !is_next) ||
           (is_next && overlaps(last, head, ctfp_time_slack(head->stream)) &&
            !overlaps(last, next, 0));
}

static enum ctfp_order judge_order(const struct story *story, const struct ctfp_arrival *arrival)
{
    const struct ctfp_head *last = &story->last;
    const struct ctfp_head *head = arrival->head;
    /* Packets with no number and no span of time may well be alike. */
    bool is_unique =
        is_numbered(head) || (is_timed(head) && head->roles[CTFP_ROLE_PACKET_END] > begin_of(head));
    bool is_twin = is_unique && is_remembered(story, arrival->fingerprint);
    if (is_twin && memcmp(head->roles, last->roles, sizeof head->roles) == 0)
        return CTFP_ORDER_REPEAT;

    if (is_twin && goes_back(last, head)) {
        /* A design that does the same after each reset sends the same packets again. */
        bool could_start = arrival->fingerprint == story->first_fingerprint ||
                           (is_numbered(head) && head->roles[CTFP_ROLE_SEQUENCE] == 0);
        return could_start && !is_stray(last, arrival) ? CTFP_ORDER_RESET : CTFP_ORDER_REPEAT;
    }
    if (!arrival->is_verified && contradicts_neighbours(last, arrival))
        return CTFP_ORDER_IMPOSSIBLE;
    if (!goes_back(last, head))
        return CTFP_ORDER_ONWARD;
    if (!is_stray(last, arrival))
        return CTFP_ORDER_RESET;
    bool is_consistent = time_goes_back(last, head) && number_goes_back(last, head);
    return arrival->is_verified || is_consistent ? CTFP_ORDER_LATE : CTFP_ORDER_IMPOSSIBLE;
}

struct ctfp_progress ctfp_history_judge(struct ctfp_history *history,
                                        const struct ctfp_arrival *arrival)
{
    const struct ctfp_head *head = arrival->head;
    const struct story *story = find_story(history, ctfp_key_of(head));
    bool is_known = story && story->count;
    struct ctfp_progress progress = {.order = is_known ? judge_order(story, arrival)
                                                       : CTFP_ORDER_ONWARD};
    if (!is_known || progress.order == CTFP_ORDER_RESET) {
        progress.is_first = true;
        progress.discarded_events = head->roles[CTFP_ROLE_DISCARDED];
    } else if (progress.order == CTFP_ORDER_ONWARD) {
        uint64_t step = advance(&story->last, head, CTFP_ROLE_SEQUENCE);
        progress.missing_packets = step ? step - 1 : 0;
        if (!drop_count_goes_back(&story->last, head))
            progress.discarded_events = advance(&story->last, head, CTFP_ROLE_DISCARDED);
    }
    return progress;
}

enum ctfp_fault_kind ctfp_history_add(struct ctfp_history *history,
                                      const struct ctfp_arrival *arrival, enum ctfp_order order)
{
    size_t count = CTFP_ITEM_COUNT(history->streams, struct story);
    if (order == CTFP_ORDER_RESET) {
        history->run++;
        for (size_t i = 0; i < count; i++)
            CTFP_ITEMS(history->streams, struct story)[i].count = 0;
    }

    struct story *story = find_story(history, ctfp_key_of(arrival->head));
    if (!story) {
        if (count == CTFP_MAX_STREAMS)
            return CTFP_FAULT_TOO_MANY_STREAMS;
        if (!ctfp_buffer_append(&history->streams, &(struct story){0}, sizeof *story))
            return CTFP_FAULT_MEMORY;
        story = &CTFP_ITEMS(history->streams, struct story)[count];
    }
    if (order == CTFP_ORDER_REPEAT)
        return CTFP_FAULT_NONE;
    if (order != CTFP_ORDER_LATE)
        story->last = *arrival->head;
    if (story->count == 0)
        story->first_fingerprint = arrival->fingerprint;
    story->fingerprints[story->count++ % REMEMBERED] = arrival->fingerprint;
    return CTFP_FAULT_NONE;
}
