/* Random layouts and times, held to the producer's log; and the two paths, held to each other. */
#include "decode/decoder.h"
#include "producer.h"
#include "reading.h"
#include "tsdl/tsdl.h"

static void assert_reads_as_logged(struct producer *producer, struct how how)
{
    struct blob metadata = producer_metadata(producer);
    struct blob log = producer_log(producer, 0);
    struct result result = read_trace(&metadata, &producer->bytes, how);
    assert_string_equal(blob_text(&result.error), "");
    assert_string_equal(blob_text(&result.causes), "");
    assert_same_lines(blob_text(&result.events), blob_text(&log));
    free_result(&result);
    blob_free(&log);
    blob_free(&metadata);
    free_producer(producer);
}

static void any_layout_and_any_gap(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        struct producer producer = start_producer(wild_layout(seed), seed);
        producer.longest_gap = (UINT64_C(1) << seed % 40) - 1;
        producer.padding = (size_t)(seed % 7);
        for (int i = 0; i < 4; i++)
            produce_packet(&producer, (unsigned)random_below(&producer.random, 40));
        assert_reads_as_logged(&producer, (struct how){0});
    }
}

static void a_packet_larger_than_a_batch(void **state)
{
    (void)state;
    struct producer producer = start_producer(wild_layout(5), 5);
    produce_packets(&producer, 2, 5000);
    assert_reads_as_logged(&producer, (struct how){0});
}

static void narrow_packet_times_wrap_within_and_between_packets(void **state)
{
    (void)state;
    struct producer producer = start_producer(usual_layout(2), 2);
    producer.layout.time_bits = 32;
    producer.longest_gap = 120000000;
    produce_packets(&producer, 6, 200);
    assert_true(producer.clock > UINT64_C(12) << 32);
    assert_reads_as_logged(&producer, (struct how){0});
}

static void records_with_no_packets_in_pieces_of_any_size(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        struct producer producer = start_producer(wild_layout(seed), seed);
        producer.layout.lacks_packets = true;
        producer.layout.has_crc = false;
        producer.longest_gap = 100000000;
        produce_packet(&producer, seed ? 60 : 9000);
        assert_reads_as_logged(&producer,
                               (struct how){.trickle = (size_t)seed, .saved_as = CTFP_SAVED_RAW});
    }
}

/* All that a decoder makes of a packet, as bytes. */
static struct blob transcript(const struct ctfp_plan *plan, const struct blob *packet, bool careful)
{
    struct blob out = {0};
    struct ctfp_decoder decoder;
    struct ctfp_head head;
    assert_true(ctfp_decoder_init(&decoder, plan));
    assert_true(ctfp_decode_head(&decoder, (uint8_t *)packet->data, packet->size, &head));
    ctfp_decode_begin(&decoder, &head, packet->size, (struct ctfp_time_before){0, UINT64_MAX},
                      true);
    decoder.careful = careful;
    while (!ctfp_decode_is_done(&decoder)) {
        struct ctfp_record records[16];
        for (size_t i = 0, count = ctfp_decode_events(&decoder, records, 16); i < count; i++) {
            const uint64_t *values = ctfp_decoder_values(&decoder) + records[i].first_value;
            blob_add(&out, &records[i].event->id, sizeof(uint64_t));
            blob_add(&out, &records[i].cycles, sizeof(uint64_t));
            blob_add(&out, values, records[i].event->payload->child_count * sizeof *values);
        }
    }
    blob_add(&out, &decoder.fault.kind, sizeof decoder.fault.kind);
    blob_add(&out, &decoder.position, sizeof decoder.position);
    ctfp_decoder_free(&decoder);
    return out;
}

static void shortcuts_agree_with_the_careful_path_on_good_and_bad_data(void **state)
{
    (void)state;
    size_t layouts_with_shortcuts = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct producer producer = start_producer(wild_layout(seed), seed);
        producer.longest_gap = UINT64_C(1) << seed % 29;
        produce_packet(&producer, 50);
        struct blob *packet = &producer.bytes;
        if (seed % 2)
            packet->data[HEADER_BYTES +
                         random_below(&producer.random, packet->size - HEADER_BYTES)] ^= 0x14;

        struct blob text = producer_metadata(&producer);
        struct ctfp_message error;
        struct ctfp_model *model = ctfp_tsdl_parse(
            &(struct ctfp_tsdl_file){"metadata", (uint8_t *)text.data, text.size}, 1, NULL, &error);
        struct ctfp_plan *plan = ctfp_plan_new(model);
        layouts_with_shortcuts += plan->streams->shortcuts.direct.by_id[0].event != NULL;
        struct blob quick = transcript(plan, packet, false);
        struct blob careful = transcript(plan, packet, true);
        assert_int_equal(quick.size, careful.size);
        assert_memory_equal(quick.data, careful.data, quick.size);

        blob_free(&quick);
        blob_free(&careful);
        ctfp_plan_free(plan);
        ctfp_model_free(model);
        blob_free(&text);
        free_producer(&producer);
    }
    assert_true(layouts_with_shortcuts > 100);
}

static void a_length_cannot_make_it_loop_or_allocate(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"u64 n; u64 a[n];", "runs past the end"},
        {"u64 n; struct { } a[n];", "runs past the end"},
        {"u64 n; struct { } a[4000][4000];", "limit of 4096 empty elements"},
        {"struct { } a;", "takes no bits"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct blob metadata = {0};
        struct blob stream = {0};
        blob_print(&metadata,
                   "typealias integer { size = 64; } := u64; trace { byte_order = le; };"
                   "event { name = e; fields := struct { %s }; };",
                   cases[i][0]);
        blob_add_hex(&stream, "00ffffffffffffff 00");
        struct result result = read_trace(&metadata, &stream, (struct how){0});
        assert_int_equal(result.event_count, 0);
        assert_contains(blob_text(&result.causes), cases[i][1]);
        free_result(&result);
        blob_free(&metadata);
        blob_free(&stream);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_and_any_gap),
        cmocka_unit_test(a_packet_larger_than_a_batch),
        cmocka_unit_test(narrow_packet_times_wrap_within_and_between_packets),
        cmocka_unit_test(records_with_no_packets_in_pieces_of_any_size),
        cmocka_unit_test(shortcuts_agree_with_the_careful_path_on_good_and_bad_data),
        cmocka_unit_test(a_length_cannot_make_it_loop_or_allocate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
