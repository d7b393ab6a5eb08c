#include "base/bits.h"
#include "base/map.h"
#include "base/spelling.h"
#include "base/utf8.h"
#include "reading.h"

static uint64_t read_one_by_one(const uint8_t *data, unsigned position, unsigned bits,
                                bool big_endian)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < bits; i++, position++) {
        uint64_t bit = data[position / 8] >> (big_endian ? 7 - position % 8 : position % 8) & 1;
        value |= bit << (big_endian ? bits - 1 - i : i);
    }
    return value;
}

static void every_width_at_every_offset_in_both_orders(void **state)
{
    (void)state;
    uint64_t random = 1;
    uint8_t data[32];
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (uint8_t)random_next(&random);
    for (unsigned position = 0; position < 72; position++)
        for (unsigned bits = 1; bits <= 64; bits++)
            for (int big = 0; big < 2; big++)
                assert_int_equal(ctfp_read_bits(data, position, bits, big),
                                 read_one_by_one(data, position, bits, big));
}

static void controls_and_bad_utf8_are_escaped(void **state)
{
    (void)state;
    static const char text[] = "a\033[2J \xc3\xa9 \xc2\x9b \xc0\xaf \xed\xa0\x80 \xe2\x82";
    char safe[128];
    ctfp_copy_printable(safe, sizeof safe, text, strlen(text));
    assert_string_equal(safe,
                        "a\\x1b[2J \xc3\xa9 \\xc2\\x9b \\xc0\\xaf \\xed\\xa0\\x80 \\xe2\\x82");
    ctfp_copy_printable(safe, 5, text, strlen(text));
    assert_string_equal(safe, "a");
}

static void a_slip_finds_its_word_and_a_stranger_does_not(void **state)
{
    (void)state;
    static const char *const words[] = {"size", "signed", "align"};
    static const char *const pairs[][2] = {{"singed", "signed"}, {"Size", "size"}, {"base", NULL}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        struct ctfp_spelling spelling = {.typed = pairs[i][0]};
        for (size_t w = 0; w < COUNT(words); w++)
            ctfp_spelling_offer(&spelling, words[w]);
        assert_string_equal(spelling.best ? spelling.best : "", pairs[i][1] ? pairs[i][1] : "");
    }
}

static void fill_and_check_map(void *arena)
{
    static int owners[500];
    struct ctfp_map map = {0};
    for (size_t i = 0; i < COUNT(owners); i++)
        assert_null(ctfp_map_add(&map, arena, &owners[i], "x", &owners[i]));
    for (size_t i = 0; i < COUNT(owners); i++) {
        assert_ptr_equal(ctfp_map_add(&map, arena, &owners[i], "x", &map), &owners[i]);
        assert_null(ctfp_map_get(&map, &owners[i], "y"));
    }
    ctfp_arena_alloc(arena, SIZE_MAX / 2, 4);
    fail_msg("an impossible request came back");
}

static void a_map_keeps_owners_apart_and_an_arena_escapes(void **state)
{
    (void)state;
    struct ctfp_arena arena = {0};
    assert_false(ctfp_arena_try(&arena, fill_and_check_map, &arena));
    ctfp_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_at_every_offset_in_both_orders),
        cmocka_unit_test(controls_and_bad_utf8_are_escaped),
        cmocka_unit_test(a_slip_finds_its_word_and_a_stranger_does_not),
        cmocka_unit_test(a_map_keeps_owners_apart_and_an_arena_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
