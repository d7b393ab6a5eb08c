/*
 * Usage: test-probe SET [SEED]
 *
 * Puts the probe, built with one of the parameter sets, through each hazard. What can be seen on
 * the link is checked here. Each test also leaves a trace and its log in the current directory,
 * and hold-to-log.sh then checks every event.
 */
#include <stdlib.h>

#include "bench.h"
#include "with_cmocka.h"

#define TIMESTAMP_PERIOD (UINT64_C(1) << 27)

/* Cycles from a timeout or a flush to its packet's first byte, in a probe that is otherwise idle */
#define CLOSE_LATENCY 40

static const char *set;
static struct rng seeds = {1};

static int create_bench(void **state)
{
    struct bench *bench = calloc(1, sizeof *bench);
    assert_non_null(bench);
    bench->model = probe_model_new(set, &bench->parameters);
    bench->rng.state = rng_next(&seeds);
    *state = bench;
    assert_non_null(bench->model);
    return 0;
}

static int destroy_bench(void **state)
{
    struct bench *bench = *state;
    bench_stop(bench);
    probe_model_free(bench->model);
    free(bench);
    return 0;
}

static struct bench *start(void **state, const char *name)
{
    bench_start(*state, name);
    return *state;
}

static void skip_unless(bool condition, const char *need)
{
    if (!condition) {
        print_message("needs %s\n", need);
        skip();
    }
}

static struct bench *start_with_leaps(void **state, const char *name)
{
    const struct bench *bench = *state;
    skip_unless(bench->parameters.external_time, "an external time base");
    return start(state, name);
}

static uint64_t discarded(const struct bench *bench)
{
    return bench->reader.latest.discarded;
}

static uint64_t next_multiple(uint64_t value, uint64_t step)
{
    return (value / step + 1) * step;
}

/* At most so many, since padding varies. */
static unsigned event_bits(const struct bench *bench, uint64_t fire)
{
    const struct probe_parameters *parameters = &bench->parameters;
    unsigned bits = 0;
    for (unsigned s = 0; s < parameters->sources; s++)
        if (fire >> s & 1)
            bits += (parameters->ids[s] > 30 ? 101U : 32U) + parameters->widths[s] +
                    (parameters->byte_aligned >> s & 1 ? 7U : 0U);
    return bits;
}

static uint64_t largest_source(const struct bench *bench)
{
    uint64_t largest = 1;
    for (unsigned s = 1; s < bench->parameters.sources; s++)
        if (event_bits(bench, UINT64_C(1) << s) > event_bits(bench, largest))
            largest = UINT64_C(1) << s;
    return largest;
}

static void burst(struct bench *bench, unsigned cycles)
{
    while (cycles--)
        bench_cycle(bench, bench_all_sources(bench));
}

/* Stalls the link, and takes every slot in the buffer with a packet of one event. */
static void block_buffer(struct bench *bench)
{
    bench->link_percent = 0;
    for (unsigned slot = 0; slot < bench->parameters.packets; slot++) {
        bench_idle(bench, 100);
        bench->flush = true;
        bench_cycle(bench, 1);
    }
}

/* A burst that the queue cannot hold, even rounded up. */
static void overflow(struct bench *bench)
{
    block_buffer(bench);
    bench_idle(bench, 100);
    burst(bench, 2 * bench->parameters.depth + 10);
}

static void expect_output_within(struct bench *bench, unsigned cycles)
{
    while (!bench->outputs.tx_valid) {
        assert_true(cycles-- > 0);
        bench_cycle(bench, 0);
    }
}

static void play_random_phase(struct bench *bench)
{
    static const unsigned link_percents[] = {0, 5, 50, 95, 100, 100};
    bench->link_percent = link_percents[rng_below(&bench->rng, 6)];
    uint64_t spacing = UINT64_C(1) << rng_below(&bench->rng, 9);
    uint64_t cycles = spacing * rng_below(&bench->rng, 400 / bench->parameters.sources + 10);

    while (cycles--) {
        bench->flush = rng_below(&bench->rng, 1000) == 0;
        if (bench->parameters.external_time && rng_below(&bench->rng, 500) == 0)
            bench->now += rng_next(&bench->rng) >> (30 + rng_below(&bench->rng, 30));
        bench_cycle(bench, rng_below(&bench->rng, spacing) ? 0 : bench_some_sources(bench));
    }
}

static void random_traffic(void **state)
{
    struct bench *bench = start(state, __func__);
    for (int phase = 0; phase < 80 || discarded(bench) == 0; phase++) {
        assert_true(phase < 1000);
        play_random_phase(bench);
    }
    bench_drain(bench);
}

static void burst_of_depth_is_absorbed(void **state)
{
    struct bench *bench = start(state, __func__);

    /* At the shorter delays, the marker of the last flush is still in the queue. */
    for (unsigned delay = 24; delay < 64; delay += 13) {
        block_buffer(bench);
        bench_idle(bench, delay + event_bits(bench, 1) / 16);
        burst(bench, bench->parameters.depth);
        bench_idle(bench, 100);
        bench_drain(bench);
    }
    assert_int_equal(discarded(bench), 0);
}

static void events_meet_the_end_of_a_packet(void **state)
{
    struct bench *bench = start(state, __func__);
    unsigned rows = bench->parameters.depth < 8 ? bench->parameters.depth : 8;
    uint64_t packets = 10 + 60000 / bench->parameters.packet_bytes;

    /* The worst case is the largest event twice running, from any position. */
    while (bench->reader.packets < packets) {
        unsigned bits = 0;
        for (unsigned row = 0; row < rows; row++) {
            bool largest = rng_chance(&bench->rng, 60);
            uint64_t fire = largest ? largest_source(bench) : bench_some_sources(bench);
            bits += event_bits(bench, fire);
            bench_cycle(bench, fire);
        }
        bench_idle(bench, bits / 2 + 150);
        assert_true(bench->now < 10000000);
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void backlog_leaves_at_a_byte_a_clock(void **state)
{
    const struct probe_parameters *parameters = &((struct bench *)*state)->parameters;
    skip_unless(parameters->flush_ticks > 50000 && parameters->depth > 100,
                "a long timeout and a deep queue");
    struct bench *bench = start(state, __func__);

    /* Fill the buffer with the first source's events, then replace each packet as it leaves. */
    unsigned bits = event_bits(bench, 1);
    bench->link_percent = 0;
    for (unsigned sent = 0; sent < 8 * parameters->packets * parameters->packet_bytes;
         sent += bits) {
        bench_cycle(bench, 1);
        bench_idle(bench, bits / 8);
    }
    bench->link_percent = 100;
    size_t owed_bits = 0;
    for (int cycle = 0; cycle < 30000; cycle++) {
        bool fire = owed_bits >= bits;
        owed_bits -= fire ? bits : 0;
        bench_cycle(bench, fire);
        assert_true(bench->outputs.tx_valid);
        if (bench->outputs.tx_last)
            owed_bits += bench->reader.latest.content_bits - 8 * PACKET_HEADER_BYTES;
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void last_event_leaves_on_timeout(void **state)
{
    struct bench *bench = start(state, __func__);
    unsigned ticks = bench->parameters.flush_ticks;

    bench_cycle(bench, 1);
    bench_idle(bench, event_bits(bench, 1) / 16 + 10);
    if (bench->now < ticks) {
        bench_skip_to(bench, ticks);
        assert_false(bench->outputs.tx_valid || bench->reader.packets > 0);
    }
    expect_output_within(bench, CLOSE_LATENCY);
    bench_settle(bench);
    assert_int_equal(bench->reader.packets, 1);
}

static void flush_covers_its_own_cycle(void **state)
{
    struct bench *bench = start(state, __func__);

    bench_drain(bench);
    assert_int_equal(bench->reader.packets, 0);
    bench->flush = true;
    bench_cycle(bench, 1);
    expect_output_within(bench, CLOSE_LATENCY + event_bits(bench, 1) / 16 + 10);
    bench_settle(bench);
    assert_int_equal(bench->reader.packets, 1);
}

static void count_arrives_with_no_further_event(void **state)
{
    struct bench *bench = start(state, __func__);

    overflow(bench);
    bench_settle(bench);
    bench_skip_to(bench, next_multiple(bench->now, bench->parameters.flush_ticks));
    bench_settle(bench);
    assert_true(discarded(bench) > 0);
}

static void gaps_around_the_timestamp_period(void **state)
{
    struct bench *bench = start_with_leaps(state, __func__);
    const uint64_t phases[] = {0, 1, 12345, TIMESTAMP_PERIOD - 1};
    const uint64_t gaps[] = {TIMESTAMP_PERIOD - 1, TIMESTAMP_PERIOD, TIMESTAMP_PERIOD + 1};

    for (size_t phase = 0; phase < 4; phase++) {
        for (size_t gap = 0; gap < 3; gap++) {
            uint64_t first = next_multiple(bench->now, TIMESTAMP_PERIOD) + phases[phase];
            bench_skip_to(bench, first);
            bench_cycle(bench, bench_some_sources(bench));
            bench_skip_to(bench, first + gaps[gap]);
            bench_cycle(bench, bench_some_sources(bench));
            bench_settle(bench);
        }
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

/* Up to bit 62, since readers hold a time in signed 64-bit nanoseconds. */
static void leaps_that_change_one_high_bit(void **state)
{
    struct bench *bench = start_with_leaps(state, __func__);

    for (unsigned bit = 27; bit <= 62; bit++) {
        bench_cycle(bench, bench_some_sources(bench));
        bench_skip_to(bench, bench->now + (UINT64_C(1) << bit) - 1);
        bench_cycle(bench, bench_some_sources(bench));
        bench_settle(bench);
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void stall_outlasts_the_timestamp_period(void **state)
{
    struct bench *bench = start_with_leaps(state, __func__);

    block_buffer(bench);
    bench_idle(bench, 100);
    for (unsigned row = 0; row < 2 * bench->parameters.depth + 10; row++) {
        bench_cycle(bench, bench_some_sources(bench));
        if (row % 2 == 0)
            bench_skip_to(bench, bench->now + TIMESTAMP_PERIOD + rng_below(&bench->rng, 3) - 2);
        bench_idle(bench, rng_below(&bench->rng, 5));
    }
    bench_drain(bench);
    assert_true(discarded(bench) > 0);
}

static void reset_forgets_everything(void **state)
{
    struct bench *bench = start(state, __func__);

    for (int run = 0; run < 30; run++) {
        overflow(bench);
        bench->link_percent = 100;
        for (uint64_t cycles = rng_below(&bench->rng, 400); cycles > 0; cycles--)
            bench_cycle(bench, bench_some_sources(bench));

        bench_start(bench, __func__);
        bench_idle(bench, rng_below(&bench->rng, 2));
        bench->flush = true;
        bench_cycle(bench, 1);
        bench_settle(bench);
        assert_int_equal(bench->reader.packets, 1);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create_bench, destroy_bench)

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3) {
        fputs("Usage: test-probe SET [SEED]\n", stderr);
        return 2;
    }
    set = argv[1];
    if (argc == 3)
        seeds.state = strtoull(argv[2], NULL, 10);

    const struct CMUnitTest tests[] = {
        TEST(random_traffic),
        TEST(burst_of_depth_is_absorbed),
        TEST(events_meet_the_end_of_a_packet),
        TEST(backlog_leaves_at_a_byte_a_clock),
        TEST(last_event_leaves_on_timeout),
        TEST(flush_covers_its_own_cycle),
        TEST(count_arrives_with_no_further_event),
        TEST(gaps_around_the_timestamp_period),
        TEST(leaps_that_change_one_high_bit),
        TEST(stall_outlasts_the_timestamp_period),
        TEST(reset_forgets_everything),
    };
    return cmocka_run_group_tests_name(set, tests, NULL, NULL);
}
