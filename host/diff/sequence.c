/* Compares the records of two queues: a block at a time, and one by one where that fails. */
#include "diff/comparison.h"
#include "query/matcher.h"

static uint64_t magnitude(uint64_t number)
{
    return number >> 63 ? -number : number;
}

static uint64_t nanoseconds_in(struct ctfp_time time)
{
    return ctfp_nanoseconds_between((struct ctfp_time){0}, time);
}

/* The same clock, but that it starts at its origin. */
static struct ctfp_clock plain_clock(struct ctfp_record_place place)
{
    struct ctfp_clock clock = *place.block->records.clock;
    clock.offset_seconds = 0;
    clock.offset_cycles = 0;
    return clock;
}

uint64_t ctfp_record_time(const struct ctfp_comparison *c, struct ctfp_record_place place)
{
    uint64_t cycles = *ctfp_cycles_at(place), zero = place.block->zero;
    if (c->options->tolerance->in_cycles)
        return cycles - zero;
    struct ctfp_clock clock = plain_clock(place);
    struct ctfp_time time = ctfp_clock_time(&clock, cycles < zero ? zero - cycles : cycles - zero);
    uint64_t ns = (uint64_t)time.seconds * CTFP_NS_PER_SECOND + time.nanoseconds;
    return cycles < zero ? -ns : ns;
}

static bool is_on_time(const struct ctfp_comparison *c, struct ctfp_record_place a,
                       struct ctfp_record_place b)
{
    const struct ctfp_moment *tolerance = c->options->tolerance;
    return !tolerance ||
           magnitude(ctfp_record_time(c, a) - ctfp_record_time(c, b)) <=
               (tolerance->in_cycles ? tolerance->cycles : nanoseconds_in(tolerance->time));
}

/* True only if is_on_time() would hold for them all. */
static bool are_on_time(const struct ctfp_comparison *c, struct ctfp_record_place a,
                        struct ctfp_record_place b, size_t count)
{
    const struct ctfp_moment *tolerance = c->options->tolerance;
    if (!tolerance)
        return true;
    uint64_t widest = 0, shift = a.block->zero - b.block->zero;
    const uint64_t *left = ctfp_cycles_at(a), *right = ctfp_cycles_at(b);
    for (size_t i = 0; i < count; i++)
        widest = CTFP_MAX(widest, magnitude(left[i] - right[i] - shift));
    if (tolerance->in_cycles)
        return widest <= tolerance->cycles;
    struct ctfp_clock clock = plain_clock(a);
    int order = ctfp_time_compare(ctfp_clock_time(&clock, widest), tolerance->time);
    return clock.frequency == b.block->records.clock->frequency && (order < 0 || widest == 0);
}

static void pass(struct ctfp_comparison *c, struct ctfp_sequence *sequence, size_t words,
                 size_t count)
{
    for (size_t i = 0; i < CTFP_SIDES; i++)
        ctfp_records_pass(&sequence->queues[i], words, count,
                          c->options->by_event ? &c->spares : &c->sides[i].spares);
    sequence->agreed += count;
}

/* Up to the end of either block. False at a difference. */
static bool compare_blocks(struct ctfp_comparison *c, struct ctfp_sequence *sequence)
{
    const struct ctfp_record_place *a = &sequence->queues[0].head, *b = &sequence->queues[1].head;
    size_t words = CTFP_MIN(ctfp_words_left(*a), ctfp_words_left(*b));
    size_t count = CTFP_MIN(ctfp_records_left(*a), ctfp_records_left(*b));
    if (memcmp(ctfp_words_at(*a), ctfp_words_at(*b), words * sizeof(uint64_t)) == 0 &&
        are_on_time(c, *a, *b, count)) {
        pass(c, sequence, words, count);
        return true;
    }
    for (; count; count--) {
        const uint64_t *left = ctfp_words_at(*a), *right = ctfp_words_at(*b);
        size_t length = ctfp_record_length(ctfp_kind_of(&c->kinds, left), left);
        if (length > ctfp_words_left(*b) || memcmp(left, right, length * sizeof *left) != 0 ||
            !is_on_time(c, *a, *b))
            return false;
        pass(c, sequence, length, 1);
    }
    return true;
}

/* When at least one of the queues is empty. */
static enum ctfp_finding judge(const struct ctfp_comparison *c,
                               const struct ctfp_sequence *sequence)
{
    size_t ended = 0, waiting = 0;
    for (size_t i = 0; i < CTFP_SIDES; i++) {
        if (sequence->queues[i].head.block)
            waiting++;
        else if (sequence->is_cut[i])
            return CTFP_FOUND_TOO_FAR_APART;
        else if (c->sides[i].state == CTFP_SIDE_LOST)
            return CTFP_FOUND_LOSS;
        else
            ended += c->sides[i].state == CTFP_SIDE_ENDED;
    }
    return ended == CTFP_SIDES ? CTFP_FOUND_SAME
           : ended && waiting  ? CTFP_FOUND_DIFFERENCE
                               : CTFP_FOUND_NOTHING_YET;
}

void ctfp_compare_sequence(struct ctfp_comparison *c, struct ctfp_sequence *sequence)
{
    bool agrees = true;
    while (agrees && sequence->queues[0].head.block && sequence->queues[1].head.block)
        agrees = compare_blocks(c, sequence);
    sequence->finding = agrees ? judge(c, sequence) : CTFP_FOUND_DIFFERENCE;
    for (size_t i = 0; sequence->finding && i < CTFP_SIDES; i++)
        ctfp_records_cut(&sequence->queues[i]);
}
