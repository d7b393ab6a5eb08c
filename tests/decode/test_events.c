/* Random layouts and times, held to the producer's log. */
#include "producer.h"
#include "reading.h"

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
        cmocka_unit_test(a_length_cannot_make_it_loop_or_allocate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
