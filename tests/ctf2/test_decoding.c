/* Bytes, and what the specifications say that they mean. */
#include "shorthand.h"

struct example {
    const char *metadata, *hex;
    const char *expected; /* in the events as jsonl, or after a ! in the cause of a loss */
};

static void check_examples(const char *prelude, const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        bool is_loss = *example->expected == '!';
        struct blob metadata = spell_out(prelude, example->metadata);
        struct blob expected = spell_out("", example->expected);
        struct blob stream = {0};
        blob_add_hex(&stream, example->hex);
        expected.data[expected.size - 1] = '\0';

        struct result result =
            read_trace(&metadata, &stream, (struct how){.saved_as = CTFP_SAVED_RAW});
        assert_string_equal(blob_text(&result.error), "");
        if (is_loss) {
            assert_contains(blob_text(&result.causes), example->expected + 1);
        } else {
            assert_string_equal(blob_text(&result.causes), "");
            assert_contains(blob_text(&result.events), expected.data);
        }
        free_result(&result);
        blob_free(&metadata);
        blob_free(&expected);
        blob_free(&stream);
    }
}

#define ONE(class) STREAM("") EVENT(MEMBER("x", class))

static void integers_of_variable_length(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {ONE("'vu'"), "b4 c7 72", "{'x': 1876916}"},
        {ONE("'vs'"), "b4 c7 72", "{'x': -220236}"},
        {ONE("'vs'"), "3f", "{'x': 63}"},
        {ONE("'vs'"), "40", "{'x': -64}"},
        {ONE("'vu'"), "ff ff ff ff ff ff ff ff ff 01", "{'x': 18446744073709551615}"},
        {ONE("'vs'"), "80 80 80 80 80 80 80 80 80 7f", "{'x': -9223372036854775808}"},
        {ONE("'vu'"), "85 80 80 80 80 80 80 80 80 80 80 00", "{'x': 5}"},
        {ONE("'vs'"), "fe ff ff ff ff ff ff ff ff ff ff 7f", "{'x': -2}"},
        {ONE("'vu'"), "80 80 80 80 80 80 80 80 80 02", "!limit of 64 bits"},
        {ONE("'vs'"), "80 80 80 80 80 80 80 80 80 01", "!limit of 64 bits"},
        {ONE("'vs'"), "80 80 80 80 80 80 80 80 80 ff 00", "!limit of 64 bits"},
        {ONE("'vu'"), "01 80 80", "!cut short"},
        {STREAM("") EVENT(MEMBER("a", UNSIGNED("'length':3")) "," MEMBER("x", "'vu'")), "fd 07",
         "{'a': 5, 'x': 7}"},
    };
    check_examples(FINAL_PRELUDE, examples, COUNT(examples));
}

#define WIDE(encoding) ONE("{'type':'null-terminated-string','encoding':'" encoding "'}")
#define SIZED(encoding, bytes)                                                                     \
    ONE("{'type':'static-length-string','encoding':'" encoding "','length':" bytes "}")

static void text_in_every_encoding(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {WIDE("utf-16le"), "4100 0001 3dd8 00de 0000", "{'x': 'A\xc4\x80\xf0\x9f\x98\x80'}"},
        {WIDE("utf-16be"), "0041 0100 d83d de00 0000", "{'x': 'A\xc4\x80\xf0\x9f\x98\x80'}"},
        {WIDE("utf-32le"), "41000000 00f60100 00000000", "{'x': 'A\xf0\x9f\x98\x80'}"},
        {WIDE("utf-32be"), "00000041 00110000 00000000", "{'x': 'A\xef\xbf\xbd'}"},
        {WIDE("utf-16le"), "0000", "{'x': ''}"},
        {WIDE("utf-16le"), "0000 4100 00", "!cut short"},
        {SIZED("utf-16be", "8"), "0041 0000 1234 5678", "{'x': 'A'}"},
        {SIZED("utf-16be", "4"), "0041 0042", "{'x': 'AB'}"},
        {SIZED("utf-16be", "5"), "0041 0000 ff", "{'x': 'A'}"},
        {SIZED("utf-16be", "5"), "0041 0042 00", "!within a character"},
    };
    check_examples(FINAL_PRELUDE, examples, COUNT(examples));
}

#define FLOAT(bits) ONE(FIXED("floating-point-number", "'length':" bits))

static void other_scalars(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {FLOAT("16"), "00 c1", "{'x': -2.5}"},
        {FLOAT("128"), "00000000 00000000 00000000 0080ff3f", "{'x': 1.5}"},
        {FLOAT("160"), "00000000 00000000 00000000 00000000 00c0ff3f", "{'x': 1.5}"},
        {FLOAT("32,'bit-order':'last-to-first'"), "fc 03 00 00", "{'x': 1.5}"},
        {ONE(FIXED("boolean", "'length':72")), "00000000 00000000 40", "{'x': true}"},
        {ONE(FIXED("boolean", "'length':72")), "00000000 00000000 00", "{'x': false}"},
        {ONE(UNSIGNED("'length':72,'mappings':{'one':[[1,1]]}")), "01000000 00000000 01",
         "'label': null"},
        {ONE(FIXED("signed-integer", "'length':72,'mappings':{'less':[[-1,-1]]}")),
         "ffffffff ffffffff ff", "{'value': -1, 'label': 'less'}"},
        {ONE(FIXED("bit-map", "'length':8,'flags':{'Mercury':[[7,7]],'Venus':[[6,6],[2,3]],"
                              "'Earth':[[5,7]],'Mars':[[0,1]]}")),
         "a2", "'flags': ['Earth', 'Mars', 'Mercury']"},
        {ONE(FIXED("bit-map", "'length':136,'flags':{'low':[[0,127]],'top':[[3,135]]}")),
         "00000000 00000000 00000000 00000000 80", "'flags': ['top']"},
    };
    check_examples(FINAL_PRELUDE, examples, COUNT(examples));
}

#define EITHER(first, second)                                                                      \
    MEMBER("s", "'u8'")                                                                            \
    "," MEMBER("v", VARIANT("['s']", OPTION("[[0,0]]", first) "," OPTION("[[1,9]]", second)))
#define MAYBE(selector, rest)                                                                      \
    MEMBER("s", selector)                                                                          \
    "," MEMBER("o", "{'type':'optional','selector-field-location':{'path':['s']}," rest "}")
#define WITH_N(class)      STRUCTURE(MEMBER("n", class))
#define AND_TEXT(location) "," MEMBER("t", TEXT_OF(location))

static void field_locations(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {STREAM("") EVENT(EITHER("'u8'", "'vu'") AND_TEXT("{'path':['v']}")),
         "00 01 41  01 8200 4243", "{'s': 1, 'v': {'option_1': 2}, 't': 'BC'}"},
        {STREAM("")
             EVENT(EITHER(WITH_N("'u8'"), STRUCTURE(MEMBER("n", "'vu'") AND_TEXT("{'path':['n']}")))
                       AND_TEXT("{'origin':'event-record-payload','path':['v','n']}")),
         "01 02 4142 4344  00 01 45", "{'s': 0, 'v': {'option_0': {'n': 1}}, 't': 'E'}"},
        {STREAM("") EVENT(EITHER("'u8'", "'string'") AND_TEXT("{'path':['v']}")),
         "00 01 41  01 00 42", "!which is absent"},
        {STREAM("") EVENT(MAYBE("'bool'", "'field-class':'u8'") AND_TEXT("{'path':['o']}")),
         "02 01 41  00 42", "!depends on 'o', which is absent"},
        {STREAM("") EVENT(MAYBE("'s8'", "'selector-field-ranges':[[-5,-2]],'field-class':'u8'")),
         "fb 07  ff", "{'s': -1, 'o': null}"},
        {STREAM("") EVENT(MAYBE("'s8'", "'selector-field-ranges':[[-5,-2]],'field-class':'u8'")),
         "fb 07  ff", "{'s': -5, 'o': 7}"},
        {STREAM("") EVENT(EITHER("'u8'", "'u8'")), "00 01  0a 01", "!no option for the tag 10"},
        {STREAM("") EVENT(MEMBER("n", "'u8'") "," MEMBER(
             "in", STRUCTURE(MEMBER("n", "'u8'") AND_TEXT("{'path':[null,'n']}")))),
         "01 02 41", "{'n': 2, 't': 'A'}"},
        {ONE("{'type':'static-length-array','length':2,'element-field-class':" STRUCTURE(MEMBER(
             "n", "'u8'") AND_TEXT("{'origin':'event-record-payload','path':['x','n']}")) "}"),
         "01 41 02 4243", "[{'n': 1, 't': 'A'}, {'n': 2, 't': 'BC'}]"},
        {ALIAS("t", TEXT_OF("{'path':['n']}")) STREAM("")
             EVENT(MEMBER("n", "'u8'") "," MEMBER("t", "'t'")),
         "01 41", "{'n': 1, 't': 'A'}"},
        {STREAM(",'packet-context-field-class':" WITH_N("'u8'"))
             EVENT(MEMBER("t", TEXT_OF("{'origin':'packet-context','path':['n']}"))),
         "02 4142 4344", "{'t': 'CD'}"},
    };
    check_examples(FINAL_PRELUDE, examples, COUNT(examples));
}

#define CLOCKED(rest)                                                                              \
    "|{'type':'clock-class','id':'c','frequency':1000}" STREAM(                                    \
        ",'default-clock-class-id':'c'" rest) EVENT(MEMBER("x", "'u8'"))
#define STAMP(bits) UNSIGNED("'length':" bits ",'roles':['default-clock-timestamp']")

static void roles(void **state)
{
    (void)state;
    static const struct example examples[] = {
        /* 0x3fff, and then a stamp of seven bits that has wrapped. */
        {CLOCKED(",'event-record-header-field-class':" WITH_N(
             "{'type':'variable-length-unsigned-integer','roles':['default-clock-timestamp']}")),
         "ff7f 00  02 00", "'cycles': 16386"},
        {CLOCKED(",'packet-context-field-class':" STRUCTURE(
             MEMBER("a", STAMP("16")) "," MEMBER("b", STAMP("8")))),
         "f001 05  00", "'cycles': 517"},
        {STREAM(",'packet-context-field-class':" STRUCTURE(MEMBER(
             "in", WITH_N(UNSIGNED(
                       "'length':8,'roles':['packet-total-length','packet-content-length']")))))
             EVENT(MEMBER("x", "'u8'")),
         "10 01  10 02", "'stream': 0, 'fields': {'x': 2}"},
    };
    check_examples(FINAL_PRELUDE, examples, COUNT(examples));
}

#define UNION(fields) "{'field-type':'union','fields':[" fields "]}"
#define STRING_OR_16                                                                               \
    UNION(FIELD("s", "{'field-type':'string'}") "," FIELD("n", "{'field-type':'int','size':16}"))
#define NIBBLE "{'field-type':'int','size':4}"

static void the_proposal(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {PROPOSED_EVENT(STRING_OR_16), "4100", "{'s': 'A', 'n': 65}"},
        {PROPOSED_EVENT(STRING_OR_16), "4100 414200", "!does not end where the first member"},
        {PROPOSED_EVENT(
             UNION(FIELD("new", "{'field-type':'fixed-point'}") "," FIELD("old", "'u8'"))),
         "07", "{'old': 7}"},
        {PROPOSED_EVENT("'u8'"), "07", "{'value': 7}"},
        {PROPOSED_EVENT(STRUCT(FIELD("a", NIBBLE) "," FIELD(
             "t", "{'field-type':'textarray','length':2}") "," FIELD("b", NIBBLE))),
         "13 24 54", "{'a': 3, 't': 'AB', 'b': 5}"},
        /* An empty array has only its own alignment, not its element's. */
        {PROPOSED_EVENT(STRUCT(
             FIELD("a", NIBBLE) "," FIELD("e", "{'field-type':'array','length':0,"
                                               "'element-field-type':{'field-type':'int','size':8,'"
                                               "alignment':32}}") "," FIELD("b", NIBBLE))),
         "21", "{'a': 1, 'e': [], 'b': 2}"},
        {PROPOSED_EVENT(STRUCT(FIELD("a", NIBBLE) "," FIELD(
             "z", "{'field-type':'null','alignment':16}") "," FIELD("b", "'u8'"))),
         "01 ff 02", "{'a': 1, 'z': null, 'b': 2}"},
        {PROPOSED_EVENT(STRUCT(FIELD("b", STRUCT(FIELD("f", "'u8'"))) "," FIELD(
             "i", STRUCT(FIELD("k", "{'field-type':'textsequence','length':['b','f']}"))))),
         "02 4142", "{'k': 'AB'}"},
        {"{'fragment':'data-stream-class','packet-context-field-type':'u8'},{'fragment':'event-"
         "record-class',"
         "'payload-field-type':{'field-type':'textsequence','length':{'scope':'data-stream-packet-"
         "context','path':[]}}}]",
         "02 4142", "{'value': 'AB'}"},
        {PROPOSED_EVENT("{'field-type':'varenum','signed':true,'members':{'far':[{'base':2,'value':"
                        "'-111101110110011011'}]}}"),
         "e5 c4 70", "{'value': -253339, 'label': 'far'}"},
    };
    check_examples(PROPOSAL_PRELUDE, examples, COUNT(examples));
}

/* Section 6.4.3, a bit at a time, into hexadecimal digits. */
static void add_by_the_book(struct blob *line, const uint8_t *data, unsigned start, unsigned length,
                            bool big_endian, bool last_to_first)
{
    uint8_t digits[64] = {0};
    for (unsigned i = 0; i < length; i++) {
        unsigned x = start + i;
        unsigned index = last_to_first ? length - i - 1 : i;
        digits[index / 4] |=
            (uint8_t)((data[x / 8] >> (big_endian ? 7 - x % 8 : x % 8) & 1) << index % 4);
    }
    unsigned count = (length + 3) / 4;
    while (count > 1 && !digits[count - 1])
        count--;
    blob_print(line, "0x");
    while (count--)
        blob_print(line, "%X", digits[count]);
}

static void any_width_in_any_byte_and_bit_order(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t random = seed;
        uint8_t data[256];
        for (size_t i = 0; i < sizeof data; i++)
            data[i] = (uint8_t)random_next(&random);

        struct blob members = {0};
        struct blob expected = {0};
        bool big_endian = seed % 2;
        unsigned position = 0;
        for (unsigned i = 0; i < 8; i++) {
            unsigned length = 1 + (unsigned)random_below(&random, i % 2 ? 200 : 64);
            bool last_to_first = random_below(&random, 2);
            blob_print(&members,
                       "%s{'name':'f%u','field-class':{'type':'fixed-length-bit-array','length':%u,"
                       "'byte-order':'%s-endian','bit-order':'%s'}}",
                       i ? "," : "", i, length, big_endian ? "big" : "little",
                       last_to_first ? "last-to-first" : "first-to-last");
            blob_print(&expected, "%sf%u = ", i ? ", " : "event_0: { ", i);
            add_by_the_book(&expected, data, position, length, big_endian, last_to_first);
            position += length;
        }
        blob_print(&expected, " }\n");

        struct blob text = {0};
        struct blob stream = {0};
        blob_print(&text, STREAM("") EVENT("%s"), members.data);
        blob_add(&stream, data, (position + 7) / 8);
        struct blob metadata = spell_out(FINAL_PRELUDE, text.data);
        struct result result = read_trace(
            &metadata, &stream, (struct how){.format = "text", .saved_as = CTFP_SAVED_RAW});
        assert_same_lines(blob_text(&result.events), expected.data);
        free_result(&result);
        struct blob *blobs[] = {&members, &expected, &text, &stream, &metadata};
        for (size_t i = 0; i < COUNT(blobs); i++)
            blob_free(blobs[i]);
    }
}

static void the_library_shows_each_kind(void **state)
{
    (void)state;
    struct blob metadata = spell_out(
        FINAL_PRELUDE,
        STREAM("") EVENT(
            MAYBE("'bool'",
                  "'field-class':{'type':'null-terminated-string','encoding'"
                  ":'utf-16le'}") "," MEMBER("m", FIXED("bit-map", "'length':8,'flags':{'a':[[0,0]]"
                                                                   ",'b':[[1,1]],'c':[[2,2]]}"))));
    struct blob stream = {0};
    blob_add_hex(&stream, "80 e9000000 05  00 00");
    const char *folder = fresh_folder();
    blob_save(&metadata, folder, "metadata");
    blob_save(&stream, folder, "stream");
    ctfp_reader *reader = ctfp_reader_new();
    assert_true(ctfp_reader_add_input(reader, folder));

    size_t length;
    assert_int_equal(ctfp_reader_next(reader), CTFP_EVENT);
    ctfp_value payload = ctfp_event_scope(ctfp_reader_event(reader), CTFP_SCOPE_PAYLOAD);
    assert_int_equal(ctfp_value_kind(ctfp_value_member(payload, "s")), CTFP_VALUE_BOOLEAN);
    assert_int_equal(ctfp_value_unsigned(ctfp_value_member(payload, "s")), 1);
    assert_string_equal(ctfp_value_name(ctfp_value_child(payload, 1)), "o");
    assert_memory_equal(ctfp_value_text(ctfp_value_member(payload, "o"), &length), "\xc3\xa9", 2);
    assert_int_equal(length, 2);
    ctfp_value map = ctfp_value_member(payload, "m");
    assert_true(ctfp_value_has_label(map, "a") && ctfp_value_has_label(map, "c"));
    assert_false(ctfp_value_has_label(map, "b") || ctfp_value_has_label(map, "d"));

    assert_int_equal(ctfp_reader_next(reader), CTFP_EVENT);
    payload = ctfp_event_scope(ctfp_reader_event(reader), CTFP_SCOPE_PAYLOAD);
    assert_int_equal(ctfp_value_kind(ctfp_value_member(payload, "o")), CTFP_VALUE_NULL);
    assert_null(ctfp_value_label(ctfp_value_member(payload, "m")));
    ctfp_reader_free(reader);
    blob_free(&metadata);
    blob_free(&stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_of_variable_length),
        cmocka_unit_test(text_in_every_encoding),
        cmocka_unit_test(other_scalars),
        cmocka_unit_test(field_locations),
        cmocka_unit_test(roles),
        cmocka_unit_test(the_proposal),
        cmocka_unit_test(any_width_in_any_byte_and_bit_order),
        cmocka_unit_test(the_library_shows_each_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
