/* Triggers and the flight recorder, held to the cycle against what the rig drove. */
#include "fixture.h"

struct trigger {
    uint32_t id, count;
    uint64_t value, mask;
};

static const uint32_t pin = UINT32_MAX;

static void set_trigger(struct rig *rig, unsigned which, const struct trigger *trigger)
{
    rig_command(rig, which, trigger->id);
    rig_command(rig, which + COUNT, trigger->count - 1);
    for (unsigned word = 0; word < 2; word++) {
        rig_command(rig, which + VALUE + word, (uint32_t)(trigger->value >> 32 * word));
        rig_command(rig, which + MASK + word, (uint32_t)(trigger->mask >> 32 * word));
    }
}

/* Starts while nothing fires, so that all that is driven afterwards is seen. */
static void arm(struct rig *rig, uint32_t flags, unsigned fire_per_mille)
{
    rig->fire_per_mille = 0;
    rig_command(rig, START, flags);
    rig_forget(rig);
    rig->fire_per_mille = fire_per_mille;
}

/* The event at which it should fire, if it is armed from the event `from` on. */
static size_t firing_event(const struct rig *rig, const struct trigger *trigger, size_t from)
{
    for (uint32_t left = trigger->count;; from++) {
        assert_true(from < rig->driven.count);
        const struct event *event = &rig->driven.items[from];
        if (event->id == trigger->id && !((event->low ^ trigger->value) & trigger->mask) && !--left)
            return from;
    }
}

static uint64_t firing_time(const struct rig *rig, const struct trigger *trigger, uint64_t from)
{
    return rig->driven.items[firing_event(rig, trigger, first_from(&rig->driven, from))].time;
}

static void wait_until_done(struct rig *rig)
{
    while ((rig_command(rig, IDENTIFY, 0) & (PHASE | QUIET | HOLDING)) != (DONE | QUIET))
        assert_true(rig->driven.count < MOST_EVENTS / 2);
}

static struct trigger random_trigger(struct rig *rig, uint32_t most)
{
    static const struct {
        uint32_t id, bits;
    } kinds[] = {{0, 64}, {1, 12}, {2, 0}, {40, 8}};
    size_t kind = rng_below(&rig->rng, 4);
    struct trigger trigger = {kinds[kind].id, 1 + (uint32_t)rng_below(&rig->rng, most),
                              rng_next(&rig->rng), 0};
    for (int i = 0; i < 2 && kinds[kind].bits; i++)
        trigger.mask |= UINT64_C(1) << rng_below(&rig->rng, kinds[kind].bits);
    return trigger;
}

static void recording_runs_from_one_trigger_to_the_other(void **state)
{
    struct rig *rig = *state;
    for (int round = 0; round < 150; round++) {
        /* In odd rounds the arbiter is nearly always busy, and the link cannot keep up. */
        bool dense = round % 2;
        struct trigger start = random_trigger(rig, dense ? 70 : 5);
        struct trigger stop = random_trigger(rig, 3);
        rig_stop(rig);
        set_trigger(rig, START_TRIGGER, &start);
        set_trigger(rig, STOP_TRIGGER, &stop);
        arm(rig, WAIT_FOR_START | END_AT_STOP, dense ? 120 : 8);
        wait_until_done(rig);

        size_t from = firing_event(rig, &start, 0);
        uint64_t first = rig->driven.items[from].time;
        uint64_t last = firing_time(rig, &stop, first + 1);
        size_t to = first_from(&rig->driven, last + 1);
        assert_int_equal(rig_reply(rig, 48, 8), last);
        if (last - first < 30 || !dense)
            assert_delivered(rig, from, to);
        assert_int_equal(rig->delivered.count + rig->discarded - rig->first_discarded, to - from);
    }
}

static void long_counts_are_exact(void **state)
{
    static const uint32_t counts[] = {1, 2, 15, 16, 17, 18, 32, 33, 34, 256, 257, 4097, 65538};
    struct rig *rig = *state;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        rig_stop(rig);
        set_trigger(rig, START_TRIGGER, &(struct trigger){.id = 2, .count = counts[i]});
        arm(rig, WAIT_FOR_START, 0);
        for (uint32_t k = 0; k < counts[i] + 3; k++) {
            rig->force_fire = 4;
            rig_run(rig, 1);
        }
        assert_int_equal(rig_command(rig, IDENTIFY, 0) & PHASE, RECORDING);
        rig_stop(rig);
        assert_delivered(rig, counts[i] - 1, counts[i] + 3);
    }
}

static void disabled_event_still_triggers(void **state)
{
    struct rig *rig = *state;
    struct trigger stop = {.id = 40, .count = 2};
    rig_stop(rig);
    rig_command(rig, DISABLE, 40);
    set_trigger(rig, STOP_TRIGGER, &stop);
    arm(rig, END_AT_STOP, 5);
    wait_until_done(rig);
    assert_int_equal(rig_reply(rig, 48, 8), firing_time(rig, &stop, 0));
    for (size_t i = 0; i < rig->delivered.count; i++)
        assert_int_not_equal(rig->delivered.items[i].id, 40);

    /* A start that the host repeats, having missed its reply, does not begin again. */
    assert_int_equal(rig_command(rig, START, 0) & PHASE, DONE);
}

static void spoilt_payload_does_not_trigger(void **state)
{
    struct rig *rig = *state;
    rig_stop(rig);
    set_trigger(rig, START_TRIGGER, &(struct trigger){.id = 40, .count = 1});
    arm(rig, WAIT_FOR_START, 0);
    rig->force_fire = 4 | 16;
    assert_int_equal(rig_command(rig, IDENTIFY, 0) & PHASE, WAITING);

    /* What the trigger could not see is counted as dropped, so that the miss is not silent. */
    rig->force_fire = 16;
    rig_stop(rig);
    assert_int_equal(rig->delivered.count, 1);
    assert_memory_equal(rig->delivered.items, rig->driven.items + 2, sizeof(struct event));
    assert_int_equal(rig->discarded - rig->first_discarded, 2);
}

static void pin_triggers_as_it_rises(void **state)
{
    struct rig *rig = *state;
    rig->inputs.trigger = true;
    rig_stop(rig);
    set_trigger(rig, STOP_TRIGGER, &(struct trigger){.id = pin, .count = 3});
    arm(rig, END_AT_STOP, 10);
    uint64_t rose = 0;
    for (int edge = 0; edge < 6; edge++) {
        assert_int_equal(rig_command(rig, IDENTIFY, 0) & PHASE, RECORDING);
        rig->inputs.trigger = edge % 2;
        rose = rig->now;
    }
    wait_until_done(rig);
    assert_int_equal(rig_reply(rig, 48, 8), rose + 2); /* the synchroniser's cycles */
    assert_delivered(rig, 0, first_from(&rig->driven, rose + 3));
}

static unsigned phase_after(struct rig *rig, uint8_t fire)
{
    rig->force_fire = fire;
    return rig_command(rig, IDENTIFY, 0) & (PHASE | AWAITS_STOP);
}

static void only_what_start_asks_for_is_armed(void **state)
{
    struct rig *rig = *state;
    rig_stop(rig);
    set_trigger(rig, START_TRIGGER, &(struct trigger){.id = 0, .count = 1});
    set_trigger(rig, STOP_TRIGGER, &(struct trigger){.id = 2, .count = 1});
    for (uint32_t flags = WAIT_FOR_START; flags <= END_AT_STOP; flags++) {
        arm(rig, flags, 0);
        rig_stop(rig);
        assert_int_equal(phase_after(rig, 1 | 4), STOPPED);
    }

    arm(rig, WAIT_FOR_START, 0);
    assert_int_equal(phase_after(rig, 1), RECORDING);
    assert_int_equal(rig_reply(rig, 48, 8), rig->driven.items[0].time);
    assert_int_equal(phase_after(rig, 4), RECORDING);
    rig_stop(rig);

    rig_command(rig, HISTORY, 2 << 16);
    arm(rig, END_AT_STOP, 0);
    assert_int_equal(phase_after(rig, 1), RECORDING | AWAITS_STOP);
    assert_int_equal(phase_after(rig, 4), ENDING);
}

static void every_bit_of_a_count_matters(void **state)
{
    struct rig *rig = *state;
    for (unsigned bit = 0; bit < 32; bit++) {
        rig_stop(rig);
        set_trigger(rig, START_TRIGGER, &(struct trigger){.id = 2, .count = (1U << bit) + 1});
        arm(rig, WAIT_FOR_START, 0);
        assert_int_equal(phase_after(rig, 4), WAITING);
    }
    for (unsigned bit = 0; bit < 16; bit++) {
        rig_stop(rig);
        set_trigger(rig, STOP_TRIGGER, &(struct trigger){.id = 2, .count = 1});
        rig_command(rig, HISTORY, 1U << (16 + bit));
        arm(rig, END_AT_STOP | HOLD, 0);
        rig_run(rig, 1024 - rig->now % 1024 + 10); /* so that no timeout ends a packet */
        assert_int_equal(phase_after(rig, 4), ENDING);
        assert_int_equal(rig_command(rig, STOP, 0) & PHASE, STOPPED);
    }
}

static void only_all_ones_names_the_pin(void **state)
{
    struct rig *rig = *state;
    for (unsigned bit = 0; bit < 32; bit++) {
        rig->inputs.trigger = false;
        rig_stop(rig);
        rig_command(rig, START_TRIGGER, ~(1U << bit));
        arm(rig, WAIT_FOR_START, 0);
        rig->inputs.trigger = true;
        assert_int_equal(phase_after(rig, 0), WAITING);
    }
}

/* The probe has two words of value and of mask. */
static void unknown_settings_change_no_trigger(void **state)
{
    struct rig *rig = *state;
    struct trigger start = {.id = 0, .count = 3, .value = 0x100000001, .mask = 0x300000003};
    rig_stop(rig);
    set_trigger(rig, START_TRIGGER, &start);
    for (unsigned setting = ANY_EVENT + 1; setting < 64; setting++)
        if (setting < JOINS || setting % 16 >= 2)
            rig_command(rig, START_TRIGGER + setting, 0x16);
    arm(rig, WAIT_FOR_START, 20);
    rig_run(rig, 20000);
    rig_stop(rig);
    assert_int_equal(rig_reply(rig, 48, 8), firing_time(rig, &start, 0));
}

/* The count borrows and the trigger fires in the cycles that follow the event. */
static void reset_overtakes_a_trigger_that_fires(void **state)
{
    struct rig *rig = *state;
    rig->fire_per_mille = 0;
    for (unsigned moment = 0; moment < 8; moment++) {
        rig_stop(rig);
        assert_int_equal(rig_reply(rig, 48, 8), 0);
        rig_command(rig, START_TRIGGER, 2);
        arm(rig, WAIT_FOR_START, 0);
        assert_int_equal(phase_after(rig, 4), RECORDING);

        rig_stop(rig);
        rig_command(rig, START_TRIGGER + 1, 0);
        arm(rig, WAIT_FOR_START, 0);
        rig->force_fire = 4;
        rig_run(rig, 1 + moment);
        rig_reset(rig);
    }
}

static void reset_overtakes_a_setting(void **state)
{
    struct rig *rig = *state;
    uint8_t command[COMMAND_BYTES];
    rig_encode(command, START_TRIGGER, 1, 2);
    for (unsigned moment = 0; moment < 8; moment++) {
        rig_send(rig, command, sizeof command);
        rig_run(rig, moment);
        rig_reset(rig);
        rig_stop(rig);
        arm(rig, WAIT_FOR_START, 0);
        assert_int_equal(phase_after(rig, 4), WAITING);
    }
}

static void reset_clears_the_triggers(void **state)
{
    struct rig *rig = *state;
    rig->fire_per_mille = 0;
    for (int round = 0; round < 2; round++) {
        rig_stop(rig);
        set_trigger(rig, START_TRIGGER, &(struct trigger){0, 1000, 0, UINT64_MAX});
        set_trigger(rig, STOP_TRIGGER, &(struct trigger){.id = 2, .count = 1});
        rig_reset(rig);
        rig_stop(rig);
        assert_int_equal(rig_reply(rig, 48, 8), 0);
        rig_command(rig, START_TRIGGER, 0);
        arm(rig, WAIT_FOR_START | END_AT_STOP, 0);
        assert_int_equal(phase_after(rig, 1), RECORDING | AWAITS_STOP);
        assert_int_equal(phase_after(rig, 4), RECORDING | AWAITS_STOP);
    }
}

/* Fields that lie side by side in a payload, each with the values that it may have. */
struct ranges {
    unsigned count, widths[16];
    uint64_t lowest[16], spans[16];
};

/* Most fields may have any value, so that some events match. The top one's range may wrap. */
static struct ranges random_ranges(struct rig *rig, unsigned bits)
{
    struct ranges ranges = {0};
    for (unsigned n = 0; bits; n = ++ranges.count) {
        unsigned width = n == 15 ? bits : 1 + (unsigned)rng_below(&rig->rng, bits);
        uint64_t most = UINT64_MAX >> (64 - width);
        uint64_t a = rng_next(&rig->rng) & most, b = rng_next(&rig->rng) & most;
        bool is_free = rng_chance(&rig->rng, 50), is_in_order = a <= b || width == bits;
        ranges.widths[n] = width;
        ranges.lowest[n] = is_free ? 0 : is_in_order ? a : b;
        ranges.spans[n] = is_free ? most : (is_in_order ? b - a : a - b) & most;
        bits -= width;
    }
    return ranges;
}

static bool is_within(const struct ranges *ranges, uint64_t payload)
{
    for (unsigned n = 0, at = 0; n < ranges->count; at += ranges->widths[n++]) {
        uint64_t most = UINT64_MAX >> (64 - ranges->widths[n]);
        if ((((payload >> at) - ranges->lowest[n]) & most) > ranges->spans[n])
            return false;
    }
    return true;
}

static void set_ranges(struct rig *rig, unsigned which, const struct ranges *ranges)
{
    uint64_t value = 0, mask = 0, joins = 0;
    for (unsigned n = 0, at = 0; n < ranges->count; at += ranges->widths[n++]) {
        uint64_t most = UINT64_MAX >> (64 - ranges->widths[n]);
        value |= ranges->lowest[n] << at;
        mask |= (~ranges->spans[n] & most) << at;
        joins |= most >> 1 << at;
    }
    for (unsigned word = 0; word < 2; word++) {
        rig_command(rig, which + MASK + word, (uint32_t)(mask >> 32 * word));
        rig_command(rig, which + VALUE + word, (uint32_t)(value >> 32 * word));
        rig_command(rig, which + JOINS + word, (uint32_t)(joins >> 32 * word));
    }
}

static void filters_pass_exactly_what_is_in_range(void **state)
{
    struct rig *rig = *state;
    size_t rejected = 0;
    for (int round = 0; round < 200; round++) {
        struct ranges wide = random_ranges(rig, 64), narrow = random_ranges(rig, 8);
        rig_stop(rig);
        rig_command(rig, ENABLE_ALL, 1);
        set_ranges(rig, START_TRIGGER, &wide);
        set_ranges(rig, STOP_TRIGGER, &narrow);
        bool filters_wide = round % 4 != 3;
        if (filters_wide)
            rig_command(rig, START_TRIGGER + FILTER, 0);
        rig_command(rig, STOP_TRIGGER + FILTER, 1);
        rig_command(rig, STOP_TRIGGER + FILTER, 40);
        arm(rig, 0, 130);
        rig->force_fire = 4;
        rig_run(rig, 300);
        rig->fire_per_mille = 0;
        rig_stop(rig);

        size_t kept = 0;
        for (size_t i = 0; i < rig->driven.count; i++) {
            const struct event *event = &rig->driven.items[i];
            if (event->id == 0 ? !filters_wide || is_within(&wide, event->low)
                               : event->id == 2 || is_within(&narrow, event->low))
                rig->driven.items[kept++] = *event;
        }
        rejected += rig->driven.count - kept;
        assert_delivered(rig, 0, kept);
    }
    assert_true(rejected > 5000);
}

/* With the link stalled, only events that pass the filter are counted as dropped. */
static void what_is_filtered_out_is_no_loss(void **state)
{
    struct rig *rig = *state;
    struct ranges ranges = {1, {12}, {1000}, {1999}};
    rig_stop(rig);
    set_ranges(rig, STOP_TRIGGER, &ranges);
    rig_command(rig, STOP_TRIGGER + FILTER, 1);
    arm(rig, 0, 100);
    rig->link_percent = 0;
    rig_run(rig, 20000);
    rig->fire_per_mille = 0;
    rig->link_percent = 100;
    rig_stop(rig);

    size_t offered = 0;
    for (size_t i = 0; i < rig->driven.count; i++)
        offered += rig->driven.items[i].id != 1 || is_within(&ranges, rig->driven.items[i].low);
    assert_true(rig->discarded > rig->first_discarded);
    assert_int_equal(rig->delivered.count + rig->discarded - rig->first_discarded, offered);
}

static void event_that_finds_no_room_triggers(void **state)
{
    struct rig *rig = *state;
    struct trigger stop = {.id = 40, .count = 500};
    rig_stop(rig);
    set_trigger(rig, STOP_TRIGGER, &stop);
    arm(rig, END_AT_STOP, 100);
    rig->link_percent = 0;
    rig_run(rig, 10000);
    rig->link_percent = 100;
    wait_until_done(rig);

    uint64_t moment = firing_time(rig, &stop, 0);
    assert_int_equal(rig_reply(rig, 48, 8), moment);
    assert_true(rig->delivered.items[rig->delivered.count - 1].time < moment);
    assert_int_equal(rig->delivered.count + rig->discarded - rig->first_discarded,
                     first_from(&rig->driven, moment + 1));
}

static void trigger_takes_a_range_or_no_condition(void **state)
{
    struct rig *rig = *state;
    struct ranges ranges = {2, {1, 40}, {1, UINT64_C(0x12FFFFFF00)}, {0, UINT64_C(0x0400000200)}};
    for (unsigned setting = 0; setting <= ANY_EVENT; setting += ANY_EVENT) {
        rig_stop(rig);
        set_ranges(rig, STOP_TRIGGER, &ranges);
        rig_command(rig, STOP_TRIGGER + setting, 0);
        rig_command(rig, STOP_TRIGGER + COUNT, 0);
        arm(rig, END_AT_STOP, 20);
        wait_until_done(rig);

        const struct event *event = rig->driven.items;
        while (event->id != 0 || (setting != ANY_EVENT && !is_within(&ranges, event->low)))
            assert_true(++event < rig->driven.items + rig->driven.count);
        assert_int_equal(rig_reply(rig, 48, 8), event->time);
    }
}

/* A reply that is already due leaves before the last packet, at whatever stage that is. */
static void quiet_waits_for_the_last_packet(void **state)
{
    struct rig *rig = *state;
    uint8_t identify[COMMAND_BYTES];
    rig_encode(identify, IDENTIFY, 1, 0);
    for (uint64_t moment = 0; moment < 100; moment++) {
        rig_stop(rig);
        set_trigger(rig, STOP_TRIGGER, &(struct trigger){.id = 0, .count = 1});
        arm(rig, END_AT_STOP, 0);
        rig->link_percent = 0;
        rig_send(rig, identify, sizeof identify);
        for (uint64_t cycle = 0; cycle < 300; cycle++) {
            rig->link_percent = cycle < 70 ? 0 : 100;
            rig->force_fire = cycle == moment;
            rig_run(rig, 1);
        }
        assert_int_equal(rig->reply[27], 1);
        assert_false(rig->reply[28] & QUIET);
        assert_delivered(rig, 0, 1);
    }
}

/* What was delivered is one unbroken stretch of what was driven. Gives its first index. */
static size_t assert_unbroken(const struct rig *rig)
{
    assert_true(rig->delivered.count > 0);
    size_t end = first_from(&rig->driven, rig->delivered.items[rig->delivered.count - 1].time + 1);
    assert_true(end >= rig->delivered.count);
    assert_delivered(rig, end - rig->delivered.count, end);
    return end - rig->delivered.count;
}

/* A host need not wait for replies, and a wide output makes them before it has read the events of
 * earlier packets. So the recorder may start at any stage of that, and must keep the two apart. */
static void recorder_waits_for_what_a_stalled_link_has_not_taken(void **state)
{
    struct rig *rig = *state;
    uint8_t stop[COMMAND_BYTES], hold[COMMAND_BYTES];
    rig_encode(stop, STOP, 1, 0);
    rig_encode(hold, START, 2, HOLD);
    rig_stop(rig);
    rig_command(rig, HISTORY, 1);
    for (unsigned events = 20; events < 70; events++) {
        arm(rig, 0, 0);
        rig->link_percent = 0;
        for (unsigned i = 0; i < events; i++) {
            rig->force_fire = 1;
            rig_run(rig, 2);
        }
        rig_send(rig, stop, sizeof stop);
        rig_run(rig, 400);
        rig_send(rig, hold, sizeof hold);
        rig->fire_per_mille = 50;
        rig_run(rig, 100);
        rig->link_percent = 100;
        rig_run(rig, 1500);
        rig_command(rig, START, HOLD); /* the first is ignored if the stop's reply was still due */
        rig_run(rig, 600);
        assert_delivered(rig, 0, events);

        rig->delivered.count = rig->packets = rig->fire_per_mille = 0;
        rig_stop(rig);
        assert_unbroken(rig);
    }
}

/* The link is far too slow, and replies hold it up as well. */
static void snapshot_is_unbroken_around_its_trigger(void **state)
{
    struct rig *rig = *state;
    for (int round = 0; round < 40; round++) {
        uint32_t after = (uint32_t)rng_below(&rig->rng, 7);
        uint32_t keep = after ? 8 - after : 7;
        struct trigger stop = {.id = 0, .count = 100 + (uint32_t)rng_below(&rig->rng, 50)};
        rig->link_percent = 100;
        rig_stop(rig);
        set_trigger(rig, STOP_TRIGGER, &stop);
        rig_command(rig, HISTORY, keep | after << 16);
        arm(rig, END_AT_STOP | HOLD, 20);
        rig->link_percent = 3;
        assert_int_equal(rig_command(rig, IDENTIFY, 0) & (PHASE | HOLDING | AWAITS_STOP),
                         RECORDING | HOLDING | AWAITS_STOP);
        assert_int_equal(rig->packets, 0);
        while ((rig_command(rig, IDENTIFY, 0) & PHASE) != DONE)
            assert_true(rig->driven.count < MOST_EVENTS / 2);
        rig->link_percent = 100;
        wait_until_done(rig);

        uint64_t moment = firing_time(rig, &stop, 0);
        assert_int_equal(rig_reply(rig, 48, 8), moment);
        assert_true(assert_unbroken(rig) > 0);
        /* A packet holds at least 13 events. */
        size_t before = first_from(&rig->delivered, moment);
        assert_true(before >= 13 * (size_t)keep);
        assert_true(rig->delivered.count - before >= (after > 2 ? 13 * (size_t)(after - 2) : 1));
        assert_in_range(rig->packets, keep + after, keep + after + 2);
    }
}

/* Events are rare, so the history is long only if the timeout does not cut packets. */
static void recorder_from_reset_is_dumped_after_a_hang(void **state)
{
    struct rig *rig = *state;
    rig->inputs.lean = true;
    rig_reset(rig);
    for (int burst = 0; burst < 3000; burst++) {
        rig_run(rig, 20);
        rig->now += 20000;
    }
    assert_true(rig->now < 1 << 27);
    rig->fire_per_mille = 0;
    rig_run(rig, 5000);
    assert_int_equal(rig_command(rig, IDENTIFY, 0), RECORDING | HOLDING | UNTOUCHED);
    assert_int_equal(rig_reply(rig, 30, 2) | rig->reply[62], 0);
    assert_int_equal(rig->packets, 0);

    rig_stop(rig);
    assert_int_equal(assert_unbroken(rig) + rig->delivered.count, rig->driven.count);
    assert_int_equal(rig->packets, 8);
    assert_true(rig->delivered.count > (size_t)7 * 13);
}

static void flush_turns_a_recorder_into_a_stream(void **state)
{
    struct rig *rig = *state;
    rig->inputs.lean = true;
    rig_reset(rig);
    rig_run(rig, 20000);
    size_t earlier = rig->driven.count;
    assert_int_equal(rig_command(rig, FLUSH, 0), RECORDING | UNTOUCHED);
    rig_run(rig, 20000);
    rig->fire_per_mille = 0;
    rig_stop(rig);
    assert_in_range(assert_unbroken(rig), 1, earlier - (size_t)7 * 13);
    assert_true(rig->delivered.count > rig->driven.count - earlier);
}

static void held_packets_keep_time_past_the_timestamp_period(void **state)
{
    struct rig *rig = *state;
    rig->inputs.lean = true;
    rig_reset(rig);
    for (int burst = 0; burst < 100; burst++) {
        rig_run(rig, 100);
        rig->now += rng_below(&rig->rng, 1 << 27);
    }
    rig->fire_per_mille = 0;
    rig_stop(rig);
    assert_int_equal(assert_unbroken(rig) + rig->delivered.count, rig->driven.count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(recording_runs_from_one_trigger_to_the_other),
        TEST(long_counts_are_exact),
        TEST(disabled_event_still_triggers),
        TEST(spoilt_payload_does_not_trigger),
        TEST(pin_triggers_as_it_rises),
        TEST(only_what_start_asks_for_is_armed),
        TEST(every_bit_of_a_count_matters),
        TEST(only_all_ones_names_the_pin),
        TEST(unknown_settings_change_no_trigger),
        TEST(reset_overtakes_a_trigger_that_fires),
        TEST(reset_overtakes_a_setting),
        TEST(reset_clears_the_triggers),
        TEST(filters_pass_exactly_what_is_in_range),
        TEST(what_is_filtered_out_is_no_loss),
        TEST(event_that_finds_no_room_triggers),
        TEST(trigger_takes_a_range_or_no_condition),
        TEST(quiet_waits_for_the_last_packet),
        TEST(recorder_waits_for_what_a_stalled_link_has_not_taken),
        TEST(snapshot_is_unbroken_around_its_trigger),
        TEST(recorder_from_reset_is_dumped_after_a_hang),
        TEST(flush_turns_a_recorder_into_a_stream),
        TEST(held_packets_keep_time_past_the_timestamp_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
