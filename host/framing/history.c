#include "framing/history.h"

#include "base/limits.h"

enum {
    SOON = 1024,
    LONGEST_RESEND = 8,
    NEVER_WRAPS_BITS = 48,
};

struct stream_state {
    struct ctfp_header last;
    unsigned run;
    bool may_restart; /* another stream has been reset since its last packet */
    uint64_t count;
    uint64_t first_number;
    uint64_t missing; /* bit N: the packet N + 1 before the last has not come */
    uint64_t excused;
    uint64_t first_fingerprint;
    uint64_t fingerprints[CTFP_REMEMBERED];
};

void ctfp_history_free(struct ctfp_history *history)
{
    ctfp_buffer_free(&history->streams);
}

static struct stream_state *find_state(struct ctfp_history *history, struct ctfp_stream_key key)
{
    struct stream_state *states = CTFP_ITEMS(history->streams, struct stream_state);
    size_t count = ctfp_history_stream_count(history);
    for (size_t i = 0; i < count; i++) {
        size_t at = (history->latest + i) % count;
        if (ctfp_same_key(ctfp_key_of(&states[at].last), key)) {
            history->latest = at;
            return &states[at];
        }
    }
    return NULL;
}

const struct ctfp_header *ctfp_history_latest(struct ctfp_history *history,
                                              struct ctfp_stream_key key)
{
    const struct stream_state *state = find_state(history, key);
    return state ? &state->last : NULL;
}

const struct ctfp_header *ctfp_history_last(struct ctfp_history *history,
                                            struct ctfp_stream_key key)
{
    const struct stream_state *state = find_state(history, key);
    return state && !state->may_restart ? &state->last : NULL;
}

unsigned ctfp_history_run(struct ctfp_history *history, struct ctfp_stream_key key)
{
    const struct stream_state *state = history->run ? find_state(history, key) : NULL;
    return state ? state->run : history->run;
}

/* How far a counter that may wrap has gone on. */
static uint64_t advance(const struct ctfp_header *from, const struct ctfp_header *to,
                        enum ctfp_role role)
{
    return (to->roles[role] - from->roles[role]) & ctfp_counter_mask(from, role);
}

static bool is_numbered(const struct ctfp_header *header)
{
    return header->stream->roles[CTFP_ROLE_SEQUENCE];
}

static bool is_timed(const struct ctfp_header *header)
{
    return ctfp_has_full_time(header->stream, CTFP_ROLE_PACKET_BEGIN);
}

static bool is_same_stream(const struct ctfp_header *header, const struct ctfp_header *next)
{
    return next && ctfp_same_key(ctfp_key_of(header), ctfp_key_of(next));
}

/* Some producers leave the number constant. */
bool ctfp_leaves_no_gap(const struct ctfp_header *header, const struct ctfp_header *next)
{
    return advance(header, next, CTFP_ROLE_SEQUENCE) <= 1;
}

static bool follows_directly(const struct ctfp_header *header, const struct ctfp_header *next)
{
    return is_same_stream(header, next) &&
           (!is_numbered(header) || advance(header, next, CTFP_ROLE_SEQUENCE) == 1);
}

bool ctfp_follows_soon(const struct ctfp_header *header, const struct ctfp_header *next)
{
    uint64_t most = CTFP_MIN(ctfp_counter_mask(header, CTFP_ROLE_SEQUENCE) / 4, (uint64_t)SOON);
    return is_same_stream(header, next) && advance(header, next, CTFP_ROLE_SEQUENCE) - 1 < most;
}

static uint64_t begin_of(const struct ctfp_header *header)
{
    return header->roles[CTFP_ROLE_PACKET_BEGIN];
}

static bool time_goes_back(const struct ctfp_header *last, const struct ctfp_header *header)
{
    return is_timed(header) && begin_of(header) < begin_of(last);
}

static bool overlaps(const struct ctfp_header *last, const struct ctfp_header *header,
                     uint64_t slack)
{
    uint64_t end = last->roles[CTFP_ROLE_PACKET_END];
    return is_timed(header) && begin_of(header) < end && end - begin_of(header) > slack;
}

static bool number_goes_back(const struct ctfp_header *last, const struct ctfp_header *header)
{
    uint64_t mask = ctfp_counter_mask(header, CTFP_ROLE_SEQUENCE);
    uint64_t step = advance(last, header, CTFP_ROLE_SEQUENCE);
    bool time_goes_on =
        is_timed(header) && begin_of(header) > begin_of(last) && !overlaps(last, header, 0);
    /* A producer may leave the number constant, and a narrow one may go most of the way round. */
    if (time_goes_on && (step == 0 || mask < UINT32_MAX))
        return false;
    return is_numbered(header) && (step > mask / 2 || (step == 0 && is_timed(header)));
}

static bool drop_count_goes_back(const struct ctfp_header *last, const struct ctfp_header *header)
{
    return ctfp_role_mask(header->stream, CTFP_ROLE_DISCARDED) >= ctfp_mask(NEVER_WRAPS_BITS) &&
           header->roles[CTFP_ROLE_DISCARDED] < last->roles[CTFP_ROLE_DISCARDED];
}

static bool goes_back(const struct ctfp_header *last, const struct ctfp_header *header)
{
    return time_goes_back(last, header) || number_goes_back(last, header) ||
           (drop_count_goes_back(last, header) && advance(last, header, CTFP_ROLE_SEQUENCE) > 1);
}

bool ctfp_goes_straight_on(const struct ctfp_header *header, const struct ctfp_header *next)
{
    return follows_directly(header, next) && !goes_back(header, next) && !overlaps(header, next, 0);
}

bool ctfp_is_uneventful(const struct ctfp_header *header, const struct ctfp_header *next)
{
    return ctfp_goes_straight_on(header, next) && !next->at_least &&
           next->roles[CTFP_ROLE_DISCARDED] == header->roles[CTFP_ROLE_DISCARDED];
}

bool ctfp_comes_later(const struct ctfp_header *header, const struct ctfp_header *next)
{
    uint64_t step = advance(header, next, CTFP_ROLE_SEQUENCE);
    return !goes_back(header, next) && (step == 1 || !overlaps(header, next, 0)) &&
           (step || !header->stream->model->is_probe);
}

bool ctfp_history_expects(struct ctfp_history *history, const struct ctfp_header *header)
{
    const struct ctfp_header *last = ctfp_history_last(history, ctfp_key_of(header));
    return !last || !goes_back(last, header);
}

static bool is_remembered(const struct stream_state *state, uint64_t fingerprint)
{
    for (size_t i = 0; i < CTFP_MIN(state->count, (uint64_t)CTFP_REMEMBERED); i++)
        if (state->fingerprints[i] == fingerprint)
            return true;
    return false;
}

bool ctfp_history_has_duplicate(struct ctfp_history *history, const struct ctfp_header *header,
                                uint64_t fingerprint)
{
    const struct stream_state *state = find_state(history, ctfp_key_of(header));
    return state && !state->may_restart && is_remembered(state, fingerprint);
}

void ctfp_history_recall(struct ctfp_history *history, struct ctfp_stream_key key,
                         uint64_t fingerprints[CTFP_REMEMBERED])
{
    const struct stream_state *state = find_state(history, key);
    memcpy(fingerprints, state->fingerprints,
           CTFP_MIN(state->count, (uint64_t)CTFP_REMEMBERED) * sizeof *fingerprints);
}

size_t ctfp_history_stream_count(const struct ctfp_history *history)
{
    return CTFP_ITEM_COUNT(history->streams, struct stream_state);
}

void ctfp_history_excuse(struct ctfp_history *history, struct ctfp_stream_key key, uint64_t packets)
{
    struct stream_state *state = find_state(history, key);
    if (state)
        state->excused += packets;
}

bool ctfp_history_doubts(struct ctfp_history *history, const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *header = arrival->header;
    const struct ctfp_header *last = ctfp_history_last(history, ctfp_key_of(header));
    if (!last || arrival->is_verified)
        return last && goes_back(last, header);
    return goes_back(last, header) || !ctfp_leaves_no_gap(last, header) ||
           overlaps(last, header, ctfp_time_slack(header->stream)) ||
           advance(last, header, CTFP_ROLE_DISCARDED);
}

static const struct ctfp_header *next_of_stream(const struct ctfp_arrival *arrival)
{
    for (size_t i = 0; i < arrival->follower_count; i++)
        if (is_same_stream(arrival->header, &arrival->followers[i]))
            return &arrival->followers[i];
    return NULL;
}

static bool resumes(const struct ctfp_header *last, const struct ctfp_header *next)
{
    return !goes_back(last, next) && !overlaps(last, next, 0) &&
           (is_numbered(last) ? ctfp_follows_soon(last, next) : is_timed(last));
}

/* The stream soon leaps back to where it was, as if this packet had not come. */
static bool is_stray(const struct ctfp_header *last, const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *before = arrival->header;
    for (size_t i = 0; i < arrival->follower_count; i++) {
        const struct ctfp_header *next = &arrival->followers[i];
        if (!is_same_stream(last, next))
            continue;
        /* With no numbers, only the very next packet can show a leap. */
        if (resumes(last, next) || !is_numbered(last))
            return resumes(last, next) && !(is_numbered(last) && follows_directly(before, next));
        before = next;
    }
    return false;
}

/* A link that sends a few packets again is likelier than a reset of one stream among several. */
static bool others_go_on(struct ctfp_history *history, const struct stream_state *state,
                         const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *other = arrival->followers;
    const struct ctfp_header *last = arrival->follower_count && !next_of_stream(arrival)
                                         ? ctfp_history_last(history, ctfp_key_of(other))
                                         : NULL;
    return last && resumes(last, other) &&
           advance(arrival->header, &state->last, CTFP_ROLE_SEQUENCE) <= LONGEST_RESEND;
}

/* Without a CRC, one wrong bit in a header would pass for lost packets or a leap in time. */
static bool contradicts_neighbours(const struct ctfp_header *last,
                                   const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *header = arrival->header;
    const struct ctfp_header *next = next_of_stream(arrival);
    bool is_next = is_numbered(header) && follows_directly(last, header);
    if (is_next && time_goes_back(last, header))
        return !next || !time_goes_back(last, next);
    if (!next) { /* more packets than cycles cannot have gone by */
        uint64_t step = advance(last, header, CTFP_ROLE_SEQUENCE);
        return is_timed(header) && !goes_back(last, header) && step > SOON &&
               step - SOON > begin_of(header) - begin_of(last);
    }
    if (goes_back(last, next))
        return false;

    bool sits_between = advance(last, next, CTFP_ROLE_SEQUENCE) == 2 &&
                        !time_goes_back(last, header) && !time_goes_back(header, next);
    bool count_falls =
        ctfp_role_mask(header->stream, CTFP_ROLE_DISCARDED) >= UINT32_MAX &&
        advance(header, next, CTFP_ROLE_DISCARDED) > UINT32_MAX / 2 &&
        advance(last, next, CTFP_ROLE_DISCARDED) < advance(last, header, CTFP_ROLE_DISCARDED);
    return (sits_between && (!is_next || count_falls)) ||
           (is_next && overlaps(last, header, ctfp_time_slack(header->stream)) &&
            !overlaps(last, next, 0));
}

static uint64_t number_of(const struct ctfp_header *header)
{
    return header->roles[CTFP_ROLE_SEQUENCE];
}

/* Its bit in `missing`, or 0. */
static uint64_t missing_bit(const struct stream_state *state, const struct ctfp_header *header)
{
    uint64_t back = advance(header, &state->last, CTFP_ROLE_SEQUENCE);
    return back >= 1 && back <= 64 ? state->missing & UINT64_C(1) << (back - 1) : 0;
}

/*
 * A design that does the same after each reset sends the same packets again, and the first of
 * them are the likeliest to be lost. A link that sends some again goes back only a few.
 */
static bool could_start_run(const struct stream_state *state, const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *header = arrival->header;
    uint64_t back = advance(header, &state->last, CTFP_ROLE_SEQUENCE);
    return arrival->fingerprint == state->first_fingerprint ||
           (is_numbered(header) &&
            (number_of(header) == 0 ||
             (number_of(header) <= back && (arrival->is_after_skip || back > LONGEST_RESEND))));
}

/* A lone first header that time does not bear out is itself what was wrong. */
static bool corrects_first(const struct stream_state *state, const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *header = arrival->header;
    return !arrival->is_verified && state->count == 1 && number_of(header) && is_timed(header) &&
           !time_goes_back(&state->last, header) && !overlaps(&state->last, header, 0);
}

/* After another stream's reset, one that cannot show that it has gone on was reset too. */
static bool has_gone_on(const struct ctfp_header *last, const struct ctfp_header *header)
{
    return is_timed(header) ? ctfp_comes_later(last, header)
                            : is_numbered(header) && ctfp_follows_soon(last, header);
}

/* A simulation's sink ends a run with an empty packet that has a byte of padding. */
static bool ends_whole_run(const struct ctfp_header *header)
{
    return header->stream->model->is_probe && header->content_bits == header->header_bits &&
           header->packet_bytes == header->header_bits / 8 + 1 + CTFP_TRAILER_BYTES;
}

static enum ctfp_order judge_order(struct ctfp_history *history, const struct stream_state *state,
                                   const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *last = &state->last;
    const struct ctfp_header *header = arrival->header;
    if ((state->may_restart && !has_gone_on(last, header)) ||
        (ends_whole_run(last) && number_of(header) == 0))
        return CTFP_ORDER_RESET;
    /* Packets with no number and no span of time may well be alike. */
    bool is_unique = is_numbered(header) ||
                     (is_timed(header) && header->roles[CTFP_ROLE_PACKET_END] > begin_of(header));
    bool is_duplicate = is_unique && is_remembered(state, arrival->fingerprint);
    if (is_duplicate && memcmp(header->roles, last->roles, sizeof header->roles) == 0)
        return CTFP_ORDER_REPEAT;
    if (is_duplicate && goes_back(last, header))
        return could_start_run(state, arrival) && !is_stray(last, arrival) &&
                       !others_go_on(history, state, arrival)
                   ? CTFP_ORDER_RESET
                   : CTFP_ORDER_REPEAT;
    if (!arrival->is_verified && contradicts_neighbours(last, arrival))
        return CTFP_ORDER_IMPOSSIBLE;
    if (!goes_back(last, header) || corrects_first(state, arrival))
        return CTFP_ORDER_ONWARD;

    bool is_consistent = arrival->is_verified || time_goes_back(last, header) == is_timed(header);
    if (missing_bit(state, header) && is_consistent)
        return CTFP_ORDER_LATE;
    if (!is_stray(last, arrival))
        return CTFP_ORDER_RESET;
    if (!arrival->is_verified && !(is_consistent && number_goes_back(last, header)))
        return CTFP_ORDER_IMPOSSIBLE;
    /* Too old to be remembered, and never missed; or from before the first that was seen. */
    bool was_seen = is_numbered(header) && number_of(header) >= state->first_number &&
                    state->count > CTFP_REMEMBERED;
    return was_seen ? CTFP_ORDER_REPEAT : CTFP_ORDER_LATE;
}

/* How many packets lie between the last and one that goes on from it. */
static uint64_t gap_before(const struct stream_state *state, const struct ctfp_header *header)
{
    uint64_t step = advance(&state->last, header, CTFP_ROLE_SEQUENCE);
    return step && !number_goes_back(&state->last, header) ? step - 1 : 0;
}

struct ctfp_progress ctfp_history_judge(struct ctfp_history *history,
                                        const struct ctfp_arrival *arrival)
{
    const struct ctfp_header *header = arrival->header;
    const struct stream_state *state = find_state(history, ctfp_key_of(header));
    bool is_known = state;
    struct ctfp_progress progress = {.order = is_known ? judge_order(history, state, arrival)
                                                       : CTFP_ORDER_ONWARD};
    if (!is_known || progress.order == CTFP_ORDER_RESET) {
        bool starts_at_zero =
            is_known && (state->first_number == 0 || header->stream->model->is_probe);
        progress.missing_packets = starts_at_zero ? number_of(header) : 0;
        progress.is_first = true;
        progress.follows_whole_run = is_known && ends_whole_run(&state->last);
        progress.discarded_events = header->roles[CTFP_ROLE_DISCARDED];
    } else if (progress.order == CTFP_ORDER_ONWARD) {
        uint64_t gap = gap_before(state, header);
        progress.missing_packets = gap - CTFP_MIN(gap, state->excused);
        if (!drop_count_goes_back(&state->last, header))
            progress.discarded_events = advance(&state->last, header, CTFP_ROLE_DISCARDED);
    }
    progress.at_least = header->at_least && progress.order != CTFP_ORDER_REPEAT;
    return progress;
}

/* Streams that are reset together begin one run. */
static void restart(struct ctfp_history *history, struct stream_state *state)
{
    if (!state->may_restart) {
        history->run++;
        for (size_t i = 0; i < ctfp_history_stream_count(history); i++)
            CTFP_ITEMS(history->streams, struct stream_state)[i].may_restart = true;
    }
    state->run = history->run;
    state->count = 0;
}

enum ctfp_fault_kind ctfp_history_add(struct ctfp_history *history,
                                      const struct ctfp_arrival *arrival, enum ctfp_order order)
{
    struct stream_state *state = find_state(history, ctfp_key_of(arrival->header));
    if (!state) {
        size_t count = ctfp_history_stream_count(history);
        if (count == CTFP_MAX_STREAMS)
            return CTFP_FAULT_TOO_MANY_STREAMS;
        if (!ctfp_buffer_append(&history->streams, &(struct stream_state){.run = history->run},
                                sizeof *state))
            return CTFP_FAULT_MEMORY;
        state = &CTFP_ITEMS(history->streams, struct stream_state)[count];
    }
    if (order == CTFP_ORDER_RESET)
        restart(history, state);
    state->may_restart = false;
    if (order == CTFP_ORDER_REPEAT)
        return CTFP_FAULT_NONE;
    if (state->count == 0) {
        state->first_fingerprint = arrival->fingerprint;
        state->first_number = number_of(arrival->header);
        state->missing = 0;
    } else if (order == CTFP_ORDER_LATE) {
        state->missing &= ~missing_bit(state, arrival->header);
    } else {
        unsigned gap = (unsigned)CTFP_MIN(gap_before(state, arrival->header), 64);
        state->missing = gap < 63 ? state->missing << (gap + 1) | ctfp_mask(gap) : ctfp_mask(gap);
    }
    if (order != CTFP_ORDER_LATE) {
        state->last = *arrival->header;
        state->excused = 0;
    }
    state->fingerprints[state->count++ % CTFP_REMEMBERED] = arrival->fingerprint;
    return CTFP_FAULT_NONE;
}

void ctfp_history_pass(struct ctfp_history *history, const struct ctfp_packet_range *range)
{
    struct stream_state *state = find_state(history, ctfp_key_of(&range->last));
    uint64_t count = range->count;
    for (uint64_t i = count - CTFP_MIN(count, (uint64_t)CTFP_REMEMBERED); i < count; i++)
        state->fingerprints[(state->count + i) % CTFP_REMEMBERED] =
            range->fingerprints[i % CTFP_REMEMBERED];
    state->count += count;
    state->missing = count < 64 ? state->missing << count : 0;
    state->last = range->last;
    state->excused = 0;
}
