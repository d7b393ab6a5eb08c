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
            *ctfp_put_text_time(lines[0], &quick, flags, clock, cycles, 1 + i / 200) = '\0';
            *ctfp_put_any_text_time(lines[1], &careful, flags, clock, cycles, 1 + i / 200) = '\0';
            assert_string_equal(lines[0], lines[1]);
        }
        assert_int_equal(quick.pattern_length == 0, flags & CTFP_PRINT_CLOCK_CYCLES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_text_is_plain_only_if_no_format_escapes_any_of_it),
        cmocka_unit_test(times_from_a_pattern_with_every_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
