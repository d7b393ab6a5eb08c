/* A summary keeps its budget, and however coarse it gets, each slice is true of the events. */
#include "reading.h"
#include "view/summary.h"

enum {
    EVENTS = 300000,
    SECTION = 2,
    BUDGET = 200 << 10,
};

struct point {
    uint64_t tick, value;
};

static struct point points[EVENTS];

/* Bursts with long pauses between them, and several events in some ticks. */
static void make_points(uint64_t seed)
{
    uint64_t tick = 5;
    for (size_t i = 0; i < EVENTS; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        tick += (seed >> 40) % 5000 ? (seed >> 33) % 4 : seed >> 44;
        points[i] = (struct point){tick, (seed >> 20) % 1000};
    }
}

static void add(struct ctfp_summary *summary, size_t index)
{
    struct ctfp_slice slice =
        ctfp_slice_of(CTFP_MEASURE_VALUES, points[index].tick, points[index].value);
    assert_true(ctfp_summary_add(summary, SECTION, &slice));
    assert_true(summary->bytes <= BUDGET);
}

static void assert_true_of_points(const struct ctfp_summary *summary)
{
    const struct ctfp_series *series = ctfp_summary_series(summary, SECTION, CTFP_MEASURE_VALUES);
    const struct point *at = points;
    assert_int_equal(series->count, EVENTS);
    assert_true(ctfp_series_length(series) > 100);
    for (size_t i = 0; i < ctfp_series_length(series); i++) {
        const struct ctfp_slice *slice = ctfp_series_at(series, i);
        const struct point *first = at, *low = at, *high = at;
        for (; at < points + EVENTS && at->tick <= slice->last; at++) {
            low = at->value < low->value ? at : low;
            high = at->value > high->value ? at : high;
        }
        assert_int_equal(slice->count, at - first);
        assert_true(slice->first == first->tick && slice->last == at[-1].tick);
        assert_true(slice->low == low->value && slice->low_at == low->tick);
        assert_true(slice->high == high->value && slice->high_at == high->tick);
    }
    assert_ptr_equal(at, points + EVENTS);
}

static void test_late_events_find_their_slices(void **state)
{
    (void)state;
    struct ctfp_snapshot snapshot = {.users = 1};
    struct ctfp_summary summary;
    make_points(1);
    ctfp_summary_start(&summary, &snapshot, BUDGET);
    for (int is_late = 0; is_late < 2; is_late++)
        for (size_t i = 0; i < EVENTS; i++)
            if ((i / 7 % 100 == 0) == is_late)
                add(&summary, i);
    assert_true_of_points(&summary);
    ctfp_summary_free(&summary);
}

static void test_a_tail_replaces_all_from_the_fence_on(void **state)
{
    (void)state;
    make_points(2);
    struct ctfp_snapshot earlier = {.users = 1, .settled = points[EVENTS / 2].tick};
    struct ctfp_snapshot later = {.users = 1};
    struct ctfp_summary summary, tail;
    ctfp_summary_start(&summary, &earlier, BUDGET);
    ctfp_summary_start(&tail, &later, BUDGET);
    for (size_t i = 0; i < EVENTS; i++) {
        if (i < (size_t)EVENTS / 4 * 3)
            add(&summary, i);
        if (points[i].tick >= earlier.settled)
            add(&tail, i);
    }
    assert_true(
        ctfp_summary_splice(&summary, (struct ctfp_position){SECTION, earlier.settled}, &tail));
    assert_true_of_points(&summary);
    ctfp_summary_free(&summary);
    ctfp_summary_free(&tail);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_late_events_find_their_slices),
        cmocka_unit_test(test_a_tail_replaces_all_from_the_fence_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
