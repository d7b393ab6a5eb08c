/* CTF 1.8 metadata, written as CTF 2, reads the same bytes as the same events. */
#include <stdlib.h>

#include "ctf2/ctf2.h"
#include "metadata/metadata.h"
#include "producer.h"
#include "reading.h"

static struct blob translate(const struct blob *metadata)
{
    struct ctfp_message error;
    struct ctfp_model *model = ctfp_metadata_parse(
        &(struct ctfp_tsdl_file){"metadata", (uint8_t *)metadata->data, metadata->size}, 1, NULL,
        &error);
    struct blob written = {0};
    if (model)
        written.data = ctfp_ctf2_write(model, &written.size, &error);
    ctfp_model_free(model);
    if (!written.data)
        fail_msg("%u: %s", error.line, error.cause);
    return written;
}

/* Returns the CTF 2, which must also come through unchanged if it is translated again. */
static struct blob assert_same_events(const struct blob *metadata, const struct blob *stream)
{
    static const char *const formats[] = {"text", "jsonl", "csv"};
    struct blob written = translate(metadata);
    for (size_t i = 0; i < COUNT(formats); i++) {
        struct how how = {.format = formats[i], .saved_as = CTFP_SAVED_RAW};
        struct result before = read_trace(metadata, stream, how);
        struct result after = read_trace(&written, stream, how);
        assert_string_equal(blob_text(&after.error), "");
        assert_true(before.event_count > 0);
        assert_int_equal(before.damage_count, 0);
        assert_same_lines(blob_text(&after.events), blob_text(&before.events));
        free_result(&before);
        free_result(&after);
    }
    struct blob again = translate(&written);
    assert_same_lines(again.data, written.data);
    blob_free(&again);
    return written;
}

static void random_layouts(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct producer producer = start_producer(wild_layout(seed), seed);
        producer.longest_gap = (UINT64_C(1) << seed) - 1;
        produce_packets(&producer, 2, 12);
        struct blob metadata = producer_metadata(&producer);
        struct blob written = assert_same_events(&metadata, &producer.bytes);
        blob_free(&written);
        blob_free(&metadata);
        free_producer(&producer);
    }
}

#define TRACE(order) "trace { major = 1; minor = 8; byte_order = " order "; };"
#define FIELDS(text) "event { name = e; fields := struct { " text " }; };"

static void what_ctf2_has_no_words_for(void **state)
{
    (void)state;
    static const struct {
        const char *tsdl, *hex, *written;
    } cases[] = {
        {TRACE("le") FIELDS("floating_point { exp_dig = 8; mant_dig = 8; } f;"), "c03f",
         "\"exponent-bits\": 8"},
        {TRACE("be") FIELDS("u8 a : 3; u8 : 2; u8 b : 7; u8 : 0; u8 c;"), "a5 c3 07",
         "[\"padding\"]"},
        {TRACE("le") FIELDS("struct { integer { size = 64; } bits_63_0; u8 bits_71_64; } w;"),
         "0100000000000000 02", "bits_71_64"},
        {TRACE("le") FIELDS("enum : u8 { a = 3 ... 5, b = 0 ... 9, c = 4 } t;"
                            "variant <t> { u8 a; string b; u8 c; u8 d; } v;"),
         "04 01  07 4100", "[[0, 2], [6, 9]]"},
        {TRACE("le")
             FIELDS("enum : integer { size = 8; signed = true; } { a = -3 ... 2, b = -9 } t;"
                    "variant <t> { u8 unused; u8 a; string b; } v;"),
         "fe 01  f7 4100", "[[256, 256]]"},
        {TRACE("le") "stream { id = 4; }; event { name = e; id = 9; stream_id = 4; loglevel = 99;"
                     "fields := struct { u8 a; }; }; callsite { name = e; file = \"a\\\"\\n.c\"; "
                     "line = 3; };",
         "01", "\"id\": 9, \"file\": \"a\\\"\\u000a.c\", \"line\": 3, \"log-level\": 99"},
        {TRACE("le") "clock { name = c; freq = 1000; offset = -1; }; clock { name = d; };"
                     "typealias integer { size = 8; map = clock.c.value; } := t;"
                     "stream { event.header := struct { integer { size = 8; signed = true; } id; t "
                     "timestamp; }; };" FIELDS(
                         "t later; integer { size = 8; map = clock.d.value; } other;"),
         "00 05 02 09  00 04 04 09", "{\"seconds\": -1, \"cycles\": 999}"},
        {"trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u8 uuid[16]; u8 "
         "n; }; };" FIELDS("u8 a[trace.packet.header.n];"),
         "00000000 00000000 00000000 00000000 02 0102", "[\"uuid\"]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct blob metadata = {0};
        struct blob stream = {0};
        blob_print(&metadata, "typealias integer { size = 8; } := u8; %s", cases[i].tsdl);
        blob_add_hex(&stream, cases[i].hex);
        struct blob written = assert_same_events(&metadata, &stream);
        assert_contains(written.data, cases[i].written);
        blob_free(&written);
        blob_free(&metadata);
        blob_free(&stream);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_layouts),
        cmocka_unit_test(what_ctf2_has_no_words_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
