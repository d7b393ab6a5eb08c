/* Metadata as people save it gives the same events, and the same line numbers. */
#include "producer.h"
#include "reading.h"

struct form {
    const char *start, *line_end, *end; /* in hexadecimal */
    size_t unit;
    bool big_endian;
};

static const struct form forms[] = {
    {"", "0d0a", "", 1, false},
    {"", "0d", "", 1, false},
    {"", "0d0d0a", "1a", 1, false},
    {"efbbbf", "0a", "00000000", 1, false},
    {"2f2a20 e9fc93 2a2f", "0a", "ffffffff", 1, false}, /* a Latin-1 comment, and no version */
    {"", "c2a0 0a", "", 1, false},
    {"fffe", "0d000a00", "0000", 2, false},
    {"feff", "000a", "", 2, true},
    {"", "0a00", "ffff", 2, false},
    {"fffe0000", "0a000000", "", 4, false},
};

static struct blob save_as(const struct blob *text, const struct form *form)
{
    struct blob saved = {0};
    blob_add_hex(&saved, form->start);
    for (const char *at = text->data; *at; at++) {
        char unit[4] = "";
        unit[form->big_endian ? form->unit - 1 : 0] = *at;
        if (*at == '\n')
            blob_add_hex(&saved, form->line_end);
        else
            blob_add(&saved, unit, form->unit);
    }
    blob_add_hex(&saved, form->end);
    return saved;
}

static void assert_reads_as_logged(const struct producer *producer, struct blob *metadata)
{
    struct blob log = producer_log(producer, 0);
    struct result result = read_trace(metadata, &producer->bytes, (struct how){0});
    assert_string_equal(blob_text(&result.error), "");
    assert_same_lines(blob_text(&result.events), log.data);
    free_result(&result);
    blob_free(&log);
    blob_free(metadata);
}

static void any_encoding_line_end_or_padding(void **state)
{
    (void)state;
    struct producer producer = start_producer(usual_layout(1), 1);
    produce_packets(&producer, 2, 5);
    struct blob text = producer_metadata(&producer);
    struct blob wrong = {0};
    blob_print(&wrong, "// one\n\n/* three\n*/  ?\n");
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct blob saved = save_as(&text, &forms[i]);
        assert_reads_as_logged(&producer, &saved);

        saved = save_as(&wrong, &forms[i]);
        struct result result = read_trace(&saved, &producer.bytes, (struct how){0});
        assert_contains(blob_text(&result.error), "4:5: ");
        free_result(&result);
        blob_free(&saved);
    }
    blob_free(&wrong);
    blob_free(&text);
    free_producer(&producer);
}

static void add_word(struct blob *blob, uint32_t word, bool big_endian)
{
    for (unsigned i = 0; i < 4; i++)
        blob_add(blob, &(uint8_t){(uint8_t)(word >> 8 * (big_endian ? 3 - i : i))}, 1);
}

/* Packets of 50 characters, so that they part the text in the middle of words. */
static struct blob in_packets(const struct blob *text, bool big_endian)
{
    struct blob packets = {0};
    for (size_t at = 0; at < text->size; at += 50) {
        uint32_t size = (uint32_t)(text->size - at < 50 ? text->size - at : 50);
        add_word(&packets, 0x75D11D57, big_endian);
        blob_add_hex(&packets, "000102030405060708090a0b0c0d0e0f 00000000");
        add_word(&packets, (37 + size) * 8, big_endian);
        add_word(&packets, (37 + size + 3) * 8, big_endian);
        blob_add_hex(&packets, "000000 0108");
        blob_add(&packets, text->data + at, size);
        blob_add(&packets, "???", 3);
    }
    return packets;
}

static void packets_of_either_order(void **state)
{
    (void)state;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        struct producer producer = start_producer(usual_layout(1), 1);
        producer.layout.big_endian = big_endian;
        produce_packets(&producer, 2, 5);
        struct blob text = producer_metadata(&producer);
        struct blob packets = in_packets(&text, big_endian);
        assert_reads_as_logged(&producer, &packets);

        packets = in_packets(&text, big_endian);
        packets.size = 150;
        struct result result = read_trace(&packets, &producer.bytes, (struct how){0});
        assert_contains(blob_text(&result.error), "at byte 90 is cut short");
        free_result(&result);
        blob_free(&packets);
        blob_free(&text);
        free_producer(&producer);
    }
}

static void what_is_not_tsdl_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "empty"},
        {" \r\n", "empty"},
        {"/* CTF 1.9 */", "CTF 1.9"},
        {"\xc1\x1f\xfc\xc1", "not metadata"},
        {"env { a = 1; };", "no trace block"},
        {"trace { major = 1; };", "'byte_order'"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct blob text = {0};
        blob_print(&text, "%s", cases[i][0]);
        struct result result = read_trace(&text, &(struct blob){0}, (struct how){0});
        assert_contains(blob_text(&result.error), cases[i][1]);
        free_result(&result);
        blob_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_encoding_line_end_or_padding),
        cmocka_unit_test(packets_of_either_order),
        cmocka_unit_test(what_is_not_tsdl_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
