/* The writer's packets with every mix of schemes read back exactly, and no flipped bit passes. */
#include <ctfprobe/writer.h>
#include <stdio.h>
#include <stdlib.h>

#include "reading.h"
#include "scheme/stored.h"

enum {
    EVENTS = 120,
    PATH_SIZE = 600,
};

struct mix {
    enum ctfp_compression compression;
    bool is_encrypted;
    enum ctfp_checksum checksum;
};

/* The second has its own fields, at odd places, and ends within a byte. Both fill up quickly. */
static const char *const contexts[] = {
    "u13 content_size; u13 packet_size; u13 packet_seq_num;",
    "u13 content_size; u3 checksum_scheme; u13 packet_size; u3 compression_scheme; "
    "integer { size = 45; } checksum; u13 packet_seq_num; u3 encryption_scheme;",
};

static const char *path_of(char path[PATH_SIZE], const char *folder, const char *name)
{
    snprintf(path, PATH_SIZE, "%s/%s", folder, name);
    return path;
}

static struct blob metadata_for(const char *context, bool big_endian)
{
    struct blob text = {0};
    blob_print(&text,
               "typealias integer { size = 3; } := u3; typealias integer { size = 13; } := u13;\n"
               "trace { byte_order = %s;\n"
               "        packet.header := struct { integer { size = 32; } magic; }; };\n"
               "stream { packet.context := struct { %s }; };\n"
               "event { name = e; fields := struct {\n"
               "    u13 n; integer { size = 64; align = 64; } wide; string text; u3 last; }; };\n",
               big_endian ? "be" : "le", context);
    return text;
}

/* Gives the events as they must read. */
static struct blob write_trace(const char *folder, const struct blob *metadata, struct mix mix,
                               unsigned events)
{
    char path[PATH_SIZE];
    blob_save(&(struct blob){(char *)"00112233445566778899aabbccddeeff", 32}, folder, "key");
    ctfp_writer *writer = ctfp_writer_new();
    ctfp_writer_open(writer, path_of(path, folder, "trace"), CTFP_WRITE_CTF);
    ctfp_writer_set_schemes(writer, mix.compression,
                            mix.is_encrypted ? path_of(path, folder, "key") : NULL, mix.checksum);
    ctfp_writer_set_metadata(writer, metadata->data, metadata->size);
    struct blob expected = {0};
    uint64_t random = 1;
    for (unsigned n = 0; n < events; n++) {
        uint64_t wide = random_below(&random, 1000);
        ctfp_writer_unsigned(writer, "n", n);
        ctfp_writer_unsigned(writer, "wide", wide);
        ctfp_writer_text(writer, "text", "in the clear");
        ctfp_writer_unsigned(writer, "last", n % 8);
        ctfp_writer_event(writer, "e", 0);
        blob_print(&expected, "%u %u in the clear %u\n", n, (unsigned)wide, n % 8);
    }
    if (!ctfp_writer_finish(writer))
        fail_msg("%s", ctfp_message_cause(ctfp_writer_error(writer)));
    ctfp_writer_free(writer);
    return expected;
}

struct outcome {
    struct blob events;
    size_t troubles; /* losses and errors */
    struct ctfp_totals totals;
};

static struct outcome read_back(const char *folder, bool has_key)
{
    char path[PATH_SIZE];
    struct outcome outcome = {0};
    ctfp_reader *reader = ctfp_reader_new();
    if (has_key)
        ctfp_reader_set_key(reader, path_of(path, folder, "key"));
    ctfp_reader_add_input(reader, path_of(path, folder, "trace"));
    for (enum ctfp_item item; (item = ctfp_reader_next(reader)) > CTFP_END;) {
        outcome.troubles += item == CTFP_LOSS;
        if (item == CTFP_LOSS)
            continue;
        ctfp_value fields = ctfp_event_scope(ctfp_reader_event(reader), CTFP_SCOPE_PAYLOAD);
        size_t length;
        const char *text = ctfp_value_text(ctfp_value_child(fields, 2), &length);
        blob_print(&outcome.events, "%u %u %.*s %u\n",
                   (unsigned)ctfp_value_unsigned(ctfp_value_child(fields, 0)),
                   (unsigned)ctfp_value_unsigned(ctfp_value_child(fields, 1)), (int)length, text,
                   (unsigned)ctfp_value_unsigned(ctfp_value_child(fields, 3)));
    }
    outcome.troubles += ctfp_reader_error(reader) != NULL;
    outcome.totals = *ctfp_reader_totals(reader);
    ctfp_reader_free(reader);
    return outcome;
}

static bool shows_text(const struct blob *stream)
{
    for (size_t at = 0; at + 12 <= stream->size; at++)
        if (memcmp(stream->data + at, "in the clear", 12) == 0)
            return true;
    return false;
}

static void check_round_trip(const struct blob *metadata, struct mix mix)
{
    char path[PATH_SIZE];
    const char *folder = fresh_folder();
    struct blob expected = write_trace(folder, metadata, mix, EVENTS);
    struct outcome outcome = read_back(folder, mix.is_encrypted);
    assert_same_lines(blob_text(&outcome.events), blob_text(&expected));
    assert_int_equal(outcome.troubles, 0);
    assert_true(outcome.totals.packets > 2);
    assert_int_equal(outcome.totals.sealed_packets,
                     mix.is_encrypted || mix.checksum ? outcome.totals.packets : 0);

    struct blob stream = blob_load(path_of(path, folder, "trace/stream_0"));
    assert_false(mix.is_encrypted && shows_text(&stream));
    assert_int_equal(stream.size < EVENTS * 20, mix.compression != CTFP_COMPRESSION_NONE);
    blob_free(&stream);
    blob_free(&expected);
    blob_free(&outcome.events);
}

static void need_all_libraries(void)
{
    if (!ctfp_has_cipher() || !ctfp_has_compression(CTFP_COMPRESSION_BZIP2) ||
        !ctfp_has_compression(CTFP_COMPRESSION_XZ))
        exit(77);
}

static void every_mix_reads_back(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 4 * 2 * 4 * 2; i++) {
        struct mix mix = {(enum ctfp_compression)(i % 4), i / 4 % 2,
                          (enum ctfp_checksum)(i / 8 % 4)};
        struct blob metadata = metadata_for(contexts[i / 32], (i + i / 4 + i / 8) % 2);
        check_round_trip(&metadata, mix);
        blob_free(&metadata);
    }
}

/* Every line of `some` is in `all`. */
static void assert_among(const char *some, const char *all)
{
    for (size_t length; *some; some += length) {
        length = strcspn(some, "\n") + 1;
        while (*all && strncmp(all, some, length) != 0)
            all += strcspn(all, "\n") + 1;
        if (!*all)
            fail_msg("a wrong event: %.*s", (int)length, some);
    }
}

static void no_flipped_bit_passes(void **state)
{
    (void)state;
    static const struct mix mixes[] = {
        {CTFP_COMPRESSION_NONE, true, CTFP_CHECKSUM_NONE},
        {CTFP_COMPRESSION_GZIP, false, CTFP_CHECKSUM_CRC32},
    };
    for (size_t i = 0; i < COUNT(mixes); i++) {
        char path[PATH_SIZE];
        const char *folder = fresh_folder();
        struct blob metadata = metadata_for(contexts[1], i);
        struct blob expected = write_trace(folder, &metadata, mixes[i], i ? 8 : 2);
        struct blob stream = blob_load(path_of(path, folder, "trace/stream_0"));
        for (size_t bit = 0; bit < stream.size * 8; bit++) {
            ((uint8_t *)stream.data)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            blob_save(&stream, folder, "trace/stream_0");
            struct outcome outcome = read_back(folder, true);
            assert_among(blob_text(&outcome.events), blob_text(&expected));
            if (!outcome.troubles)
                assert_same_lines(blob_text(&outcome.events), blob_text(&expected));
            ((uint8_t *)stream.data)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            blob_free(&outcome.events);
        }
        blob_free(&stream);
        blob_free(&expected);
        blob_free(&metadata);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mix_reads_back),
        cmocka_unit_test(no_flipped_bit_passes),
    };
    need_all_libraries();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
