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
#define CLOSE_LATENCY 60
/* and from that byte to a whole word, where the output is wide */
#define FIRST_WORD_LATENCY 10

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

/* On the wire */
static unsigned event_bytes(const struct bench *bench, uint64_t fire)
{
    const struct probe_parameters *parameters = &bench->parameters;
    unsigned bytes = 0;
    for (unsigned s = 0; s < parameters->sources; s++) {
        unsigned header = parameters->ids[s] < 30 ? 4 : parameters->ids[s] < 256 ? 5 : 8;
        bytes += fire >> s & 1 ? header + (parameters->widths[s] + 7) / 8 : 0;
    }
    return bytes;
}

/* That the arbiter takes over them, by docs/probe.md */
static unsigned event_cycles(const struct bench *bench, uint64_t fire)
{
    unsigned cycles = 0;
    for (unsigned s = 0; s < bench->parameters.sources; s++)
        if (fire >> s & 1)
            cycles += bench->parameters.pause + (bench->parameters.widths[s] + 95) / 64;
    return cycles;
}

/* After which any source may fire again, whatever the others do */
static unsigned safe_spacing(const struct bench *bench)
{
    return event_cycles(bench, bench_all_sources(bench)) + 2;
}

static uint64_t largest_source(const struct bench *bench)
{
    uint64_t largest = 1;
    for (unsigned s = 1; s < bench->parameters.sources; s++)
        if (event_bytes(bench, UINT64_C(1) << s) > event_bytes(bench, largest))
            largest = UINT64_C(1) << s;
    return largest;
}

static void burst(struct bench *bench, unsigned cycles)
{
    while (cycles--)
        bench_cycle(bench, bench_all_sources(bench));
}

/* Stalls the link, and fires until the ring must be full: first in bursts, and then gently. */
static void overflow(struct bench *bench)
{
    const struct probe_parameters *parameters = &bench->parameters;
    bench->link_percent = 0;
    burst(bench, 2 * parameters->depth + 10);
    for (unsigned rows = 4 * parameters->depth +
                         parameters->packets * parameters->packet_bytes / 4 / parameters->sources;
         rows; rows--) {
        bench_cycle(bench, bench_all_sources(bench));
        bench_idle(bench, safe_spacing(bench));
    }
}

static void expect_output_within(struct bench *bench, unsigned cycles)
{
    cycles += bench->parameters.tx_bytes > 1 ? FIRST_WORD_LATENCY : 0;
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

/* Each source fires for its own depth, into an open packet, with the link stalled. */
static void burst_of_depth_is_absorbed(void **state)
{
    struct bench *bench = start(state, __func__);
    const struct probe_parameters *parameters = &bench->parameters;

    for (unsigned trial = 0; trial < 20; trial++) {
        for (uint64_t earlier = rng_below(&bench->rng, 120); earlier; earlier--) {
            bench_cycle(bench, 1);
            bench_idle(bench, 4 * event_bytes(bench, 1) + 70);
        }
        bench_settle(bench);
        bench->link_percent = 0;
        uint64_t fire = bench_all_sources(bench);
        for (unsigned cycle = 1; fire; cycle++) {
            bench_cycle(bench, fire);
            for (unsigned s = 0; s < parameters->sources; s++)
                fire &= ~((uint64_t)(parameters->depths[s] == cycle) << s);
        }
        bench_idle(bench, 2 * parameters->depth * safe_spacing(bench));
        bench_settle(bench);
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

/* Where in its window and its packet a burst begins must make no difference. */
static void rest_until_near_a_window(struct bench *bench)
{
    unsigned ticks = bench->parameters.flush_ticks;
    bench_settle(bench);
    if (bench->parameters.external_time || ticks <= 4096)
        bench_skip_to(bench, next_multiple(bench->now + 200, ticks) - 150);
    bench_idle(bench, 50 + rng_below(&bench->rng, 110));
    bench->flush = rng_chance(&bench->rng, 50);
    bench_idle(bench, 1 + rng_below(&bench->rng, 4));
}

/* Of so many words each, that the ring surely holds them */
static unsigned events_to_absorb(const struct bench *bench, unsigned words)
{
    const struct probe_parameters *parameters = &bench->parameters;
    return 1 + parameters->packet_bytes / 16 / words;
}

static void lone_source_fires_as_fast_as_it_is_packed(void **state)
{
    struct bench *bench = start(state, __func__);

    for (unsigned trial = 0; trial < 300; trial++) {
        uint64_t fire = UINT64_C(1) << rng_below(&bench->rng, bench->parameters.sources);
        unsigned cycles = event_cycles(bench, fire);
        rest_until_near_a_window(bench);
        for (unsigned n = events_to_absorb(bench, cycles - bench->parameters.pause); n; n--) {
            bench_cycle(bench, fire);
            bench_idle(bench, cycles - 1);
        }
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void sources_that_keep_their_spacing_lose_nothing(void **state)
{
    struct bench *bench = start(state, __func__);
    unsigned sources = bench->parameters.sources, spacing = safe_spacing(bench);
    unsigned rounds = events_to_absorb(bench, spacing - 2 - sources * bench->parameters.pause);

    for (unsigned trial = 0; trial < 300; trial++) {
        uint64_t phases[MAX_SOURCES], spread = 1 + rng_below(&bench->rng, spacing);
        for (unsigned s = 0; s < sources; s++)
            phases[s] = rng_below(&bench->rng, spread);
        rest_until_near_a_window(bench);
        for (unsigned cycle = 0; cycle < rounds * spacing; cycle++) {
            uint64_t fire = 0;
            for (unsigned s = 0; s < sources; s++)
                fire |= (uint64_t)(cycle % spacing == phases[s]) << s;
            bench_cycle(bench, fire);
        }
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void events_meet_the_end_of_a_packet(void **state)
{
    struct bench *bench = start(state, __func__);
    uint64_t packets = 10 + 60000 / bench->parameters.packet_bytes;

    /* The worst case is the largest event twice running, from any position. */
    while (bench->reader.packets < packets) {
        uint64_t fire = largest_source(bench);
        bench_cycle(bench, fire | bench_some_sources(bench));
        bench_idle(bench, safe_spacing(bench));
        bench_cycle(bench, fire);
        bench_idle(bench, event_cycles(bench, fire) - 1);
        bench_cycle(bench, fire);
        bench_idle(bench, 8 * event_bytes(bench, bench_all_sources(bench)) + 250);
        assert_true(bench->now < 10000000);
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void backlog_leaves_at_a_word_a_clock(void **state)
{
    const struct probe_parameters *parameters = &((struct bench *)*state)->parameters;
    skip_unless(parameters->packet_bytes >= 1024, "packets that outlast a gap");
    struct bench *bench = start(state, __func__);
    unsigned spacing = event_cycles(bench, 1) + (parameters->tx_bytes == 1);
    assert_true(event_bytes(bench, 1) >= spacing * parameters->tx_bytes);

    for (unsigned cycle = 0; cycle < 40000; cycle++) {
        bench_cycle(bench, cycle % spacing == 0);
        assert_true(cycle < 10000 || bench->outputs.tx_valid);
    }
    bench_drain(bench);
}

/* Each source alone, and then all of them in random order. With its headers, a stream of events of
 * eight bytes is more than the output can carry. */
static void an_event_a_clock_is_sustained(void **state)
{
    const struct probe_parameters *parameters = &((struct bench *)*state)->parameters;
    skip_unless(parameters->tx_bytes == 8 && !parameters->pause, "an output of 64 bits");
    struct bench *bench = start(state, __func__);

    uint64_t fitting[MAX_SOURCES];
    unsigned count = 0;
    for (unsigned s = 0; s < parameters->sources; s++)
        if (event_bytes(bench, UINT64_C(1) << s) < 8)
            fitting[count++] = UINT64_C(1) << s;
    assert_true(count > 1);

    for (unsigned turn = 0; count && turn <= count; turn++)
        for (unsigned cycle = 0; cycle < 20000; cycle++)
            bench_cycle(bench, fitting[turn < count ? turn : rng_below(&bench->rng, count)]);
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void last_event_leaves_on_timeout(void **state)
{
    struct bench *bench = start(state, __func__);
    unsigned ticks = bench->parameters.flush_ticks;

    bench_cycle(bench, 1);
    bench_idle(bench, event_cycles(bench, 1) + 10);
    bench_skip_to(bench, bench->now < ticks ? ticks : bench->now);
    /* One event can fill a small packet. */
    bool has_left = bench->outputs.tx_valid || bench->reader.packets > 0;
    assert_true(!has_left || bench->parameters.pause > 0);
    if (!has_left)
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
    expect_output_within(bench, CLOSE_LATENCY + event_cycles(bench, 1) + 10);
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
            bench_idle(bench, safe_spacing(bench));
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
        uint64_t later = bench->now + (UINT64_C(1) << bit);
        bench_cycle(bench, bench_some_sources(bench));
        bench_idle(bench, safe_spacing(bench));
        bench_skip_to(bench, later);
        bench_cycle(bench, bench_some_sources(bench));
        bench_settle(bench);
    }
    bench_drain(bench);
    assert_int_equal(discarded(bench), 0);
}

static void stall_outlasts_the_timestamp_period(void **state)
{
    struct bench *bench = start_with_leaps(state, __func__);

    bench->link_percent = 0;
    for (unsigned row = 0; row < 600; row++) {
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
        TEST(lone_source_fires_as_fast_as_it_is_packed),
        TEST(sources_that_keep_their_spacing_lose_nothing),
        TEST(events_meet_the_end_of_a_packet),
        TEST(backlog_leaves_at_a_word_a_clock),
        TEST(an_event_a_clock_is_sustained),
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
