/* Each construct of TSDL, held to bytes and values that were worked out by hand. */
#include "reading.h"

struct example {
    const char *declarations, *fields, *bytes, *expected;
};

static const char prelude[] = "typealias integer { size = 8; } := u8;\n"
                              "typealias integer { size = 16; align = 16; } := u16;\n"
                              "typealias integer { size = 8; encoding = UTF8; } := char;\n"
                              "trace { major = 1; minor = 8; byte_order = le; };\n";

static void check_examples(const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        struct blob metadata = {0};
        struct blob stream = {0};
        struct blob expected = {0};
        blob_print(&metadata, "%s%s\nevent { name = e; fields := struct { %s }; };", prelude,
                   example->declarations, example->fields);
        blob_add_hex(&stream, example->bytes);
        blob_print(&expected,
                   "{\"name\": \"e\", \"cycles\": null, \"ns\": null, \"stream\": 0, "
                   "\"fields\": {%s}}\n",
                   example->expected);
        for (char *quote; (quote = strchr(expected.data, '\''));)
            *quote = '"';

        struct result result =
            read_trace(&metadata, &stream, (struct how){.saved_as = CTFP_SAVED_RAW});
        assert_string_equal(blob_text(&result.error), "");
        assert_string_equal(blob_text(&result.causes), "");
        assert_same_lines(blob_text(&result.events), expected.data);
        free_result(&result);
        blob_free(&metadata);
        blob_free(&stream);
        blob_free(&expected);
    }
}

static void integers(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"", "integer { size = 3; } a; integer { size = 13; signed = true; } b;", "fd ff",
         "'a': 5, 'b': -1"},
        {"",
         "integer { size = 3; byte_order = be; } a; integer { size = 13; byte_order = network; } "
         "b;",
         "a1 02", "'a': 5, 'b': 258"},
        {"", "u8 a; integer { size = 8; align = 32; } b;", "01 ff ff ff 02", "'a': 1, 'b': 2"},
        {"", "integer { size = 1; } a; integer { size = 64; align = 1; signed = 1; } b;",
         "00 00 00 00 00 00 00 00 01", "'a': 0, 'b': -9223372036854775808"},
        {"", "integer { size = 4; } a; integer { size = 100; } b;",
         "f0 ff ff ff ff ff ff ff ff ff ff ff ff", "'a': 0, 'b': 1267650600228229401496703205375"},
        {"", "integer { size = 72; signed = true; byte_order = be; } a;",
         "80 00 00 00 00 00 00 00 01", "'a': -2361183241434822606847"},
        {"",
         "struct { integer { size = 64; } bits_63_0; integer { size = 8; signed = true; } "
         "bits_71_64; } a;",
         "00 00 00 00 00 00 00 00 ff", "'a': -18446744073709551616"},
        {"", "integer { size = 0x8u; align = (010); base = +16; } a; integer { size = '\\b'; } b;",
         "07 09", "'a': 7, 'b': 9"},
    };
    check_examples(examples, COUNT(examples));
}

static void bit_fields_follow_c(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"", "u16 a:12; u16 b:5; u16 c:11;", "bc fa 35 00", "'a': 2748, 'b': 21, 'c': 1"},
        {"", "u8 a; u16 b:4, c:4;", "01 32", "'a': 1, 'b': 2, 'c': 3"},
        {"", "u8 a:2; u8 :3; u8 b:1; u8 :0; u8 c:8;", "ff 09", "'a': 3, 'b': 1, 'c': 9"},
        {"", "string s; u16 a:16;", "41 42 00 ff 05 00", "'s': 'AB', 'a': 5"},
    };
    check_examples(examples, COUNT(examples));
}

static void floats(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"", "floating_point { exp_dig = 8; mant_dig = 24; } a[3];", "0000c0bf 0000807f 0100c07f",
         "'a': [-1.5, 'Infinity', 'NaN']"},
        {"", "floating_point { exp_dig = 11; mant_dig = 53; byte_order = be; } a;",
         "3fb999999999999a", "'a': 0.1"},
        {"", "floating_point { exp_dig = 5; mant_dig = 11; } a, b;", "ff 7b 01 00",
         "'a': 65504, 'b': 5.9604644775390625e-08"},
        {"", "integer { size = 2; } n; floating_point { exp_dig = 3; mant_dig = 3; } a;", "48",
         "'n': 0, 'a': 3"},
        {"", "floating_point { exp_dig = 15; mant_dig = 113; byte_order = be; } a, b;",
         "3ffd5555555555555555555555555555 7ffeffffffffffffffffffffffffffff",
         "'a': 0.333333333333333333333333333333333317, 'b': "
         "1.18973149535723176508575932662800702e+4932"},
    };
    check_examples(examples, COUNT(examples));
}

static void enumerations_and_variants(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"enum state : u8 { A, B = 5 ... 7, \"c d\", A = 9, };", "enum state a, b, c, d;",
         "06 08 09 0a",
         "'a': {'value': 6, 'label': 'B'}, 'b': {'value': 8, 'label': 'c d'}, "
         "'c': {'value': 9, 'label': 'A'}, 'd': {'value': 10, 'label': null}"},
        {"typealias integer { size = 8; signed = true; } := int;",
         "enum { LOW = -9 ... 3, ZERO = 0 } a, b;", "00 fe",
         "'a': {'value': 0, 'label': 'LOW', 'labels': ['LOW', 'ZERO']}, 'b': {'value': -2, "
         "'label': 'LOW'}"},
        {"variant v { u8 a; u16 b; };", "enum : u8 { a, b } t; variant v <t> x[2];",
         "01 ff 01 00 02 00", "'t': {'value': 1, 'label': 'b'}, 'x': [{'b': 1}, {'b': 2}]"},
        {"", "enum : u8 { _int } t; variant <event.fields.t> { u16 other; u8 _int; } x;", "00 07",
         "'t': {'value': 0, 'label': '_int'}, 'x': {'int': 7}"},
    };
    check_examples(examples, COUNT(examples));
}

static void arrays_sequences_and_text(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"", "u8 a[2][3];", "01 02 03 04 05 06", "'a': [[1, 2, 3], [4, 5, 6]]"},
        {"", "u8 n; u16 a[n]; u8 z;", "00 ff 09", "'n': 0, 'a': [], 'z': 9"},
        {"", "u8 _n; struct { u8 m; char s[m]; } a[n];", "02 01 41 03 42 00 43",
         "'n': 2, 'a': [{'m': 1, 's': 'A'}, {'m': 3, 's': 'B'}]"},
        {"", "struct { u8 n; } h; u8 a[h.n], b[event.fields.h.n];", "01 02 03",
         "'h': {'n': 1}, 'a': [2], 'b': [3]"},
        {"env { lanes = 2; };", "u8 a[env.lanes];", "01 02", "'a': [1, 2]"},
        {"struct body { u8 a[n]; };", "u8 n; struct body b;", "01 02", "'n': 1, 'b': {'a': [2]}"},
        {"", "u8 n; typedef u8 row[n]; struct { u8 n; row r; } s;", "01 03 07",
         "'n': 1, 's': {'n': 3, 'r': [7]}"},
        {"stream { event.header := struct { u8 n; }; };", "u8 a[stream.event.header.n], b[n];",
         "01 02 03", "'a': [2], 'b': [3]"},
        {"", "string { encoding = ASCII; } s;", "22 5c 0a 1b c3 a9 ff 00",
         "'s': '\\'\\\\\\n\\u001b\xc3\xa9\\ufffd'"},
        {"", "integer { size = 1; } a[18];", "01 00 02",
         "'a': [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]"},
    };
    check_examples(examples, COUNT(examples));
}

static void names_and_scopes(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"typealias u16 := unsigned long; typealias u8 := struct page *; typealias u8 := const "
         "void *;",
         "const unsigned long a; struct page *b; const void *c;", "01 00 02 03",
         "'a': 1, 'b': 2, 'c': 3"},
        {"typedef u8 pair[2], one; u8 typedef other;", "pair a; one (b)[1]; other c;",
         "01 02 03 04", "'a': [1, 2], 'b': [3], 'c': 4"},
        {"", "struct { typealias u16 := u8; u8 a; } s; u8 b;", "01 01 02",
         "'s': {'a': 257}, 'b': 2"},
        {"struct s { u8 a; } struct t { u8 b; } align(16);",
         "struct s x; struct t y; struct s align(32) z;", "01 ff 02 ff 03",
         "'x': {'a': 1}, 'y': {'b': 2}, 'z': {'a': 3}"},
        {"", "u8 _a; u8 b; u8 _b; u8 __c; u8 \\u00e9;", "01 02 03 04 05",
         "'a': 1, 'b': 2, '_b': 3, '_c': 4, '\xc3\xa9': 5"},
        {"// a comment\n/* and /* another */ callsite { name = \"e\"; line = 3; };",
         "struct { } a; u8 b;", "01", "'a': {}, 'b': 1"},
    };
    check_examples(examples, COUNT(examples));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers),
        cmocka_unit_test(bit_fields_follow_c),
        cmocka_unit_test(floats),
        cmocka_unit_test(enumerations_and_variants),
        cmocka_unit_test(arrays_sequences_and_text),
        cmocka_unit_test(names_and_scopes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
