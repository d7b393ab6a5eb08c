/* Metadata into a ROM and out again. */
#include <zlib.h>

#include "reading.h"
#include "wire/rom.h"

static void assert_comes_back_as(const char *metadata, const char *expected)
{
    struct ctfp_buffer rom = {0};
    struct ctfp_buffer text = {0};
    struct ctfp_message error;
    assert_true(ctfp_rom_pack(metadata, strlen(metadata), &rom, &error));
    assert_true(ctfp_rom_unpack(rom.data, rom.size, &text, &error));
    assert_true(ctfp_buffer_append(&text, "", 1));
    assert_memory_equal(text.data, "/* CTF 1.8 */\n", 14);
    assert_string_equal((const char *)text.data + 14, expected);
    ctfp_buffer_free(&rom);
    ctfp_buffer_free(&text);
}

static void only_comments_are_left_out(void **state)
{
    (void)state;
    assert_comes_back_as("", "");
    assert_comes_back_as("a/* x\n */b; // it's \"so\r\n\n\n\nc", "a b;\n\nc");
    assert_comes_back_as("\"/* \\\" // \" '\"' /**/ '\\'' x", "\"/* \\\" // \" '\"'   '\\'' x");
    assert_comes_back_as("a /* never closed", "a  ");
    assert_comes_back_as("\"never closed \\", "\"never closed \\");
}

static void damaged_rom_is_refused(void **state)
{
    (void)state;
    static const char metadata[] = "event { name = \"tick\"; id = 7; };\n";
    struct ctfp_buffer rom = {0};
    struct ctfp_message error;
    assert_true(ctfp_rom_pack(metadata, strlen(metadata), &rom, &error));
    for (size_t i = 0; i < rom.size; i++) {
        struct ctfp_buffer text = {0};
        assert_false(ctfp_rom_unpack(rom.data, i, &text, &error));
        rom.data[i] ^= 1;
        assert_false(ctfp_rom_unpack(rom.data, rom.size, &text, &error));
        assert_non_null(strstr(error.hint, "-m"));
        rom.data[i] ^= 1;
        ctfp_buffer_free(&text);
    }
    ctfp_buffer_free(&rom);
}

/* A ROM names its dictionary by this sum, so any other would shut out every probe that exists. */
static void dictionary_has_not_changed(void **state)
{
    (void)state;
    assert_int_equal(adler32(1, ctfp_rom_dictionary, (uInt)ctfp_rom_dictionary_size), 0xCE3298E9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_comments_are_left_out),
        cmocka_unit_test(damaged_rom_is_refused),
        cmocka_unit_test(dictionary_has_not_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
