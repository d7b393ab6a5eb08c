/* The quick ways to print, held to the careful ones. */
#include "output/template.h"
#include "output/text_time.h"
#include "reading.h"

static void a_text_is_plain_only_if_no_format_escapes_any_of_it(void **state)
{
    (void)state;
    for (size_t length = 1; length < 36; length++) {
        for (size_t place = 0; place <= length; place++) {
            for (int c = 0; c < 256; c++) {
                char text[64];
                char line[CTFP_OUT_ROOM];
                memset(text, 'a', sizeof text);
                text[place] = (char)c;
                bool is_plain = place == length || (c >= ' ' && c <= '~' && !strchr("\"\\'?", c));
                char *end = ctfp_put_plain_text(line, (struct ctfp_text){text, length});
                assert_ptr_equal(end, is_plain ? line + length + 2 : NULL);
                assert_true(!end ||
                            (line[0] == '"' && end[-1] == '"' && !memcmp(line + 1, text, length)));
            }
        }
    }
}

/* Time mostly creeps on, but it also leaps and goes back, and the clock and the run change. */
static void times_from_a_pattern_with_every_option(void **state)
{
    (void)state;
    struct ctfp_clock clocks[2];
    ctfp_clock_init(&clocks[0], 48000000, -2, 5, false);
    ctfp_clock_init(&clocks[1], 50000000, -2, 0, false);
    for (unsigned flags = 0; flags < 2 * CTFP_PRINT_COLOR; flags++) {
        struct ctfp_text_time quick = {0};
        struct ctfp_text_time careful = {0};
        uint64_t random = flags;
        uint64_t cycles = 0;
        for (unsigned i = 0; i < 300; i++) {
            cycles +=
                i % 31 == 30 ? -UINT64_C(9) : random_below(&random, i % 23 ? 1000000 : 90000000);
            const struct ctfp_clock *clock = &clocks[i % 37 == 0];
            char lines[2][CTFP_OUT_ROOM];
            ctfp_text_time_enter(&quick, clock, 1 + i / 200);
            *ctfp_put_text_time(lines[0], &quick, flags, clock, cycles, 1 + i / 200) = '\0';
            *ctfp_put_any_text_time(lines[1], &careful, flags, clock, cycles, 1 + i / 200) = '\0';
            assert_string_equal(lines[0], lines[1]);
        }
        assert_int_equal(quick.pattern.length == 0, flags & CTFP_PRINT_CLOCK_CYCLES);
    }
}

/* Steps of every size cross the places where a ninth digit changes, or a number gains one. */
static void cycles_and_ns_from_a_pattern(void **state)
{
    (void)state;
    static const uint64_t frequencies[] = {3, 48000000, 100000000, 3000000001, UINT64_MAX};
    for (size_t i = 0; i < 3 * CTFP_COUNT(frequencies); i++) {
        struct ctfp_clock clock;
        ctfp_clock_init(&clock, frequencies[i / 3], (int64_t[]){-1, 0, 1700000000}[i % 3], 2,
                        false);
        struct ctfp_time_pattern pattern = {0};
        uint64_t random = i, cycles = 0;
        for (unsigned k = 0; k < 4000; k++) {
            bool nears_end = k % 50 == 0 && pattern.cycle_count > 2;
            cycles = nears_end ? pattern.first_cycle + pattern.cycle_count - 2
                               : cycles + random_below(&random, k % 50 < 9 ? 2 : 100000);
            char quick[CTFP_OUT_ROOM], careful[CTFP_OUT_ROOM];
            *ctfp_put_cycles_and_ns(quick, &pattern, &clock, cycles, ",", "") = '\0';
            char *at = CTFP_PUT(ctfp_put_unsigned(careful, cycles), ",");
            *ctfp_put_nanoseconds(at, ctfp_clock_time(&clock, cycles)) = '\0';
            assert_string_equal(quick, careful);
        }
        assert_int_equal(pattern.length != 0, clock.frequency != UINT64_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_text_is_plain_only_if_no_format_escapes_any_of_it),
        cmocka_unit_test(times_from_a_pattern_with_every_option),
        cmocka_unit_test(cycles_and_ns_from_a_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
