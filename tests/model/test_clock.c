#include "model/second.h"
#include "reading.h"

static void assert_time(struct ctfp_time time, int64_t seconds, uint32_t nanoseconds)
{
    assert_int_equal(time.seconds, seconds);
    assert_int_equal(time.nanoseconds, nanoseconds);
}

static void cycles_become_nanoseconds_exactly(void **state)
{
    (void)state;
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    uint64_t random = 2;
    for (int i = 0; i < 100000; i++) {
        uint64_t frequency = (random_next(&random) >> random_below(&random, 62)) + 4;
        uint64_t offset = random_next(&random) >> random_below(&random, 64);
        uint64_t cycles = random_next(&random) >> random_below(&random, 64);
        struct ctfp_clock clock;
        ctfp_clock_init(&clock, i % 4 ? frequency : (frequency = 125000000), 0, offset, false);
        wide ns = ((wide)offset + cycles) * 1000000000 / frequency;
        assert_time(ctfp_clock_time(&clock, cycles), (int64_t)(ns / 1000000000),
                    (uint32_t)(ns % 1000000000));
    }
#else
    skip(); /* the reference needs 128-bit integers */
#endif
}

static void times_past_64_bits_of_nanoseconds_or_before_the_origin(void **state)
{
    (void)state;
    struct ctfp_clock clock;
    ctfp_clock_init(&clock, 100000000, 0, 0, false);
    assert_time(ctfp_clock_time(&clock, UINT64_MAX), 184467440737, 95516150);
    ctfp_clock_init(&clock, 1000, 5, 6250, true);
    assert_time(ctfp_clock_time(&clock, 0), -2, 750000000);
    assert_time(ctfp_clock_time(&clock, 1250), 0, 0);
    ctfp_clock_init(&clock, 30000000000, 0, 0, false);
    assert_time(ctfp_clock_time(&clock, 29999999999), 0, 999999999);
    ctfp_clock_init(&clock, 1, 7, 0, false);
    assert_time(ctfp_clock_time(&clock, UINT64_MAX), INT64_MAX, 0);
}

static void a_stamp_carries_only_when_it_goes_down(void **state)
{
    (void)state;
    uint64_t period = 1 << 27;
    assert_int_equal(ctfp_clock_advance(3 * period + 5, 5, period - 1), 3 * period + 5);
    assert_int_equal(ctfp_clock_advance(3 * period + 5, 6, period - 1), 3 * period + 6);
    assert_int_equal(ctfp_clock_advance(3 * period + 5, 4, period - 1), 4 * period + 4);
    assert_int_equal(ctfp_clock_advance(3 * period + 5, 4, UINT64_MAX), 4);
}

static void a_remembered_second_gives_the_same_times(void **state)
{
    (void)state;
    struct ctfp_second second = {0};
    struct ctfp_clock clocks[2];
    for (uint64_t seed = 0, random = 9; seed < 2000; seed++) {
        uint64_t frequency = seed % 4 ? (random_next(&random) >> seed % 64) + 1 : 100000000;
        struct ctfp_clock *clock = &clocks[seed % 2];
        ctfp_clock_init(clock, frequency, (int64_t)(seed % 9) - 4,
                        random_next(&random) >> seed % 61, seed % 3);
        second.cycle_count = 0;
        uint64_t cycles = seed % 5 ? random_next(&random) >> seed % 59 : UINT64_MAX - frequency / 2;
        for (int i = 0; i < 30; i++) {
            cycles += i % 10 == 9 ? -(frequency / 7) : random_below(&random, frequency / 8 + 2);
            const struct ctfp_clock *used = seed && i == 15 ? &clocks[1 - seed % 2] : clock;
            struct ctfp_time right = ctfp_clock_time(used, cycles);
            assert_time(ctfp_second_time(&second, used, cycles), right.seconds, right.nanoseconds);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_become_nanoseconds_exactly),
        cmocka_unit_test(times_past_64_bits_of_nanoseconds_or_before_the_origin),
        cmocka_unit_test(a_remembered_second_gives_the_same_times),
        cmocka_unit_test(a_stamp_carries_only_when_it_goes_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
