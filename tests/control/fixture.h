/* What the tests of commands and of triggers share. */
#ifndef CTFP_TESTS_FIXTURE_H
#define CTFP_TESTS_FIXTURE_H

#include <stdlib.h>

#include "rig.h"
#include "with_cmocka.h"

#define TEST(name) cmocka_unit_test_setup_teardown(name, create_rig, destroy_rig)

static inline int create_rig(void **state)
{
    static uint64_t seed;
    struct rig *rig = *state = calloc(1, sizeof *rig);
    if (!rig)
        return -1;
    rig->model = control_model_new();
    rig->rng.state = ++seed;
    rig->fire_per_mille = 10;
    rig->link_percent = rig->host_percent = 100;
    rig_reset(rig);
    return 0;
}

static inline int destroy_rig(void **state)
{
    control_model_free(((struct rig *)*state)->model);
    free(*state);
    return 0;
}

/* The index of the first event at or after `time`. */
static inline size_t first_from(const struct events *events, uint64_t time)
{
    size_t index = 0;
    while (index < events->count && events->items[index].time < time)
        index++;
    return index;
}

/* What was delivered is exactly the events driven from index `first` up to `end`. */
static inline void assert_delivered(const struct rig *rig, size_t first, size_t end)
{
    assert_true(end > first);
    assert_int_equal(rig->delivered.count, end - first);
    assert_memory_equal(rig->delivered.items, rig->driven.items + first,
                        (end - first) * sizeof(struct event));
    assert_int_equal(rig->discarded, rig->first_discarded);
}

#endif
