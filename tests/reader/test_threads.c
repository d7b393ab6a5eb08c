/* Whatever the number of threads, and however damaged the input, all that comes out is the same. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "producer.h"
#include "reader/reader.h"
#include "reading.h"
#include "varied.h"

struct task {
    const char *format; /* NULL only counts */
    unsigned flags;
    bool salvage;
    void (*select)(ctfp_reader *reader);
    size_t most_bytes; /* past which writing fails; 0 for no limit */
};

/* Output, losses and messages, in the order in which a terminal would show them. */
struct run {
    struct task task;
    ctfp_printer *printer;
    struct blob record;
    uint64_t losses;
    bool has_used_jobs;
};

static bool keep_output(void *context, const char *bytes, size_t size)
{
    struct run *run = context;
    size_t room = run->task.most_bytes ? run->task.most_bytes - run->record.size : size;
    blob_add(&run->record, bytes, size < room ? size : room);
    errno = ENOSPC;
    return size <= room;
}

static void keep_loss(void *context, const struct ctfp_loss *loss)
{
    struct run *run = context;
    if (run->losses++ % 8 == 0 || !run->printer) {
        assert_true(!run->printer || ctfp_printer_flush(run->printer));
        blob_print(&run->record, "%" PRIu64 ": %s\n", loss->offset, loss->cause);
    }
}

/* With no threads at all it takes one event at a time, by the careful path alone. */
static void print(ctfp_reader *reader, struct run *run, unsigned threads)
{
    ctfp_printer *printer = run->printer =
        ctfp_printer_new(reader, run->task.format, run->task.flags, keep_output, run);
    bool good = !threads || ctfp_printer_read_all(printer, keep_loss, run);
    for (enum ctfp_item item; !threads && good && (item = ctfp_reader_next(reader)) > CTFP_END;) {
        good = item == CTFP_EVENT ? ctfp_printer_event(printer, ctfp_reader_event(reader))
                                  : ctfp_printer_loss(printer, ctfp_reader_loss(reader));
        if (item == CTFP_LOSS)
            keep_loss(run, ctfp_reader_loss(reader));
    }
    assert_int_equal(good, run->task.most_bytes == 0);
    assert_true(good ? ctfp_printer_finish(printer) : errno == ENOSPC);
    ctfp_printer_free(printer);
}

static void count(ctfp_reader *reader, struct run *run, unsigned threads)
{
    uint64_t counts[MOST_CLASSES] = {0};
    assert_true(!threads || ctfp_reader_count_all(reader, counts, keep_loss, run));
    for (enum ctfp_item item; !threads && (item = ctfp_reader_next(reader)) > CTFP_END;)
        if (item == CTFP_EVENT)
            counts[ctfp_event_class_index(ctfp_reader_event(reader))]++;
        else
            keep_loss(run, ctfp_reader_loss(reader));
    for (size_t i = 0; i < MOST_CLASSES; i++)
        blob_print(&run->record, "%" PRIu64 "\n", counts[i]);
}

static struct run perform(const char *folder, struct task task, unsigned threads)
{
    struct run run = {.task = task};
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_set_threads(reader, threads);
    ctfp_reader_set_salvage(reader, task.salvage);
    reader->has_no_jobs = !threads;
    assert_true(ctfp_reader_add_input(reader, folder));
    if (task.select)
        task.select(reader);
    (task.format ? print : count)(reader, &run, threads);
    assert_null(ctfp_reader_error(reader));
    const struct ctfp_totals *totals = ctfp_reader_totals(reader);
    if (!task.most_bytes)
        blob_print(&run.record, "%" PRIu64 " %" PRIu64 " %u %" PRIu64 "\n", totals->packets,
                   totals->bytes, totals->runs, run.losses);
    run.has_used_jobs = reader->workers.committed_events;
    ctfp_reader_free(reader);
    return run;
}

/* Returns the run on most threads, without its record. */
static struct run assert_all_agree(const char *folder, struct task task)
{
    static const unsigned threads[] = {1, 2, 5};
    struct run plain = perform(folder, task, 0);
    assert_true(plain.record.size > 50);
    struct run run;
    for (size_t i = 0; i < COUNT(threads); i++) {
        run = perform(folder, task, threads[i]);
        if (strcmp(run.record.data, plain.record.data) != 0)
            assert_same_lines(run.record.data, plain.record.data);
        blob_free(&run.record);
    }
    blob_free(&plain.record);
    return run;
}

/* Flips bits, and drops and repeats stretches. */
static void spoil(struct blob *bytes, uint64_t seed, unsigned times)
{
    while (times--) {
        size_t at = 4096 + (size_t)random_below(&seed, bytes->size - 8192);
        size_t size = (size_t)random_below(&seed, 3000);
        struct blob copy = {0};
        blob_add(&copy, bytes->data + at, size);
        if (times % 4 == 0)
            blob_splice(bytes, at, size, NULL, 0);
        else if (times % 4 == 1)
            blob_splice(bytes, at, 0, copy.data, size);
        else
            bytes->data[at] ^= 0x1c;
        blob_free(&copy);
    }
}

static const char *save(struct producer *producer)
{
    const char *folder = fresh_folder();
    struct blob metadata = producer_metadata(producer);
    blob_save(&metadata, folder, "metadata");
    blob_save(&producer->bytes, folder, "stream");
    blob_free(&metadata);
    free_producer(producer);
    return folder;
}

static const char *save_varied(size_t events, size_t packet_bytes, unsigned damage)
{
    const char *folder = fresh_folder();
    struct blob metadata = varied_metadata();
    blob_save(&metadata, folder, "metadata");
    blob_free(&metadata);
    for (unsigned i = 0; i < VARIED_STREAMS; i++) {
        struct blob stream = varied_stream(1, i, events, packet_bytes);
        spoil(&stream, i, damage);
        blob_save(&stream, folder, (char[]){'s', (char)('0' + i), '\0'});
        blob_free(&stream);
    }
    return folder;
}

static void a_damaged_link_with_drops_and_resets(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct producer producer =
            start_producer(seed < 2 ? usual_layout(seed) : wild_layout(seed), seed);
        producer.layout.has_crc = seed % 2;
        producer.is_quiet = true;
        for (unsigned i = 0; producer.bytes.size < 300000; i++) {
            if (i % 100 == 99)
                reset_producer(&producer);
            producer.discarded += i % 17 == 0;
            producer.instance = seed == 3 ? i % 3 / 2 : 0;
            produce_packet(&producer, (unsigned)random_below(&producer.random, 200));
        }
        spoil(&producer.bytes, seed, 24);
        const char *folder = save(&producer);
        struct task task = {seed % 3 ? "text" : "jsonl", .salvage = seed >= 2};
        struct run run = assert_all_agree(folder, task);
        assert_true(run.losses > 10 && (run.has_used_jobs || producer.layout.time_bits < 64));
        assert_all_agree(folder,
                         (struct task){seed % 2 ? "stats-json" : NULL, .salvage = seed == 0});
    }
}

static void select_half(ctfp_reader *reader)
{
    assert_true(ctfp_reader_select_where(reader, "$cycles & 1"));
}

static void select_few(ctfp_reader *reader)
{
    assert_true(ctfp_reader_select_where(reader, "$cycles & 31 == 0"));
}

/* Jobs print columns, where the event loop prints rows. Each run names its tracks anew. */
static void every_format_with_all_events_or_some(void **state)
{
    (void)state;
    static const char *const formats[] = {"text", "jsonl", "csv", "vcd", "perfetto"};
    static void (*const filters[])(ctfp_reader *) = {NULL, select_half, select_few};
    for (uint64_t seed = 0; seed < COUNT(filters); seed++) {
        struct producer producer = start_producer(usual_layout(seed), seed);
        producer.is_quiet = true;
        produce_packets(&producer, 60, 100);
        reset_producer(&producer);
        produce_packets(&producer, 30, 100);
        const char *folder = save(&producer);
        for (size_t i = 0; i < COUNT(formats); i++)
            assert_true(assert_all_agree(folder, (struct task){formats[i], .select = filters[seed]})
                            .has_used_jobs);
    }
}

/* A begin of 48 bits that steps back a little has wrapped, which a job cannot guess. */
static void packet_times_that_hang_on_the_packets_before(void **state)
{
    (void)state;
    struct producer producer = start_producer(usual_layout(3), 3);
    producer.layout.time_bits = 48;
    producer.layout.has_crc = producer.is_quiet = true;
    produce_packets(&producer, 100, 100);
    producer.clock -= 50;
    produce_packets(&producer, 100, 100);
    struct task task = {"text", .flags = CTFP_PRINT_CLOCK_CYCLES};
    assert_true(assert_all_agree(save(&producer), task).has_used_jobs);
}

static void texts_of_merged_streams_in_packets_of_any_size(void **state)
{
    (void)state;
    assert_true(assert_all_agree(save_varied(3000, 4096, 4), (struct task){.format = "text"})
                    .has_used_jobs);
    const char *folder = save_varied(3000, 50000, 1);
    assert_all_agree(folder, (struct task){"jsonl", .salvage = true});
    assert_all_agree(folder, (struct task){.format = "stats-json"});
}

/* Each field is one bit and takes a word, so a packet is several batches. */
static void events_that_grow_far_beyond_their_packets(void **state)
{
    (void)state;
    const char *folder = fresh_folder();
    struct blob metadata = {0};
    struct blob stream = {0};
    blob_print(&metadata, "typealias integer { size = 32; } := u32; trace { byte_order = le; };"
                          "stream { packet.context := struct { u32 packet_size; string place; }; };"
                          "event { name = e; fields := struct {"
                          "    u32 n; string s; integer { size = 1; } bits[n]; }; };");
    for (unsigned packet = 0; packet < 24; packet++) {
        blob_add_hex(&stream, "10f80000");
        blob_print(&stream, "p%04u%c", packet, 0);
        for (unsigned bytes = packet % 8 == 7 ? 1974 : 0, left = 7928; left; left -= 8 + bytes) {
            blob_add(&stream, (uint8_t[]){(uint8_t)(bytes * 8), (uint8_t)(bytes / 32), 0, 0}, 4);
            blob_print(&stream, "%03u%c", left % 1000, 0);
            for (unsigned i = 0; i < bytes; i++)
                blob_add(&stream, &(uint8_t){(uint8_t)(i * left)}, 1);
        }
    }
    blob_save(&metadata, folder, "metadata");
    blob_save(&stream, folder, "stream");
    assert_int_equal(assert_all_agree(folder, (struct task){.format = "text"}).losses, 0);
    blob_free(&metadata);
    blob_free(&stream);
}

/* Only packets with a magic number go to jobs. One in `float_period` has floats. */
static const char *save_labels_and_floats(bool has_magic, unsigned float_period)
{
    const char *folder = fresh_folder();
    struct blob metadata = {0};
    struct blob stream = {0};
    blob_print(
        &metadata,
        "typealias integer { size = 64; } := u64; "
        "trace { byte_order = le; %s };"
        "stream { packet.context := struct { u64 packet_size; u64 timestamp_begin; };"
        "    event.header := struct { integer { size = 8; } id; }; };"
        "event { name = a; id = 0; fields := struct { integer { size = 56; signed = true; } n;"
        "    enum : integer { size = 8; } { x, y = 7 ... 99 } e; }; };"
        "event { name = b; id = 1; fields := struct { u64 n; }; };"
        "event { name = c; id = 2; fields := struct { integer { size = 32; } n;"
        "    floating_point { exp_dig = 8; mant_dig = 24; } f; }; };",
        has_magic ? "packet.header := struct { integer { size = 32; } magic; };" : "");
    for (uint64_t packet = 0, random = 1; packet < 300; packet++) {
        blob_add_hex(&stream, has_magic ? "c11ffcc1 c01c000000000000" : "a01c000000000000");
        blob_add(&stream, (uint8_t[8]){(uint8_t)packet, (uint8_t)(packet >> 8)}, 8);
        for (int i = 0; i < 100; i++) {
            blob_add(&stream,
                     &(uint8_t){(uint8_t)random_below(&random, packet % float_period ? 2 : 3)}, 1);
            blob_add(&stream, &(uint64_t){random_next(&random)}, 8);
        }
    }
    blob_save(&metadata, folder, "metadata");
    blob_save(&stream, folder, "stream");
    blob_free(&metadata);
    blob_free(&stream);
    return folder;
}

/* Jobs add up integers themselves, but floats must be added in order. */
static void statistics_of_labels_and_floats(void **state)
{
    (void)state;
    struct task task = {.format = "stats-json"};
    struct run run = assert_all_agree(save_labels_and_floats(false, 5), task);
    assert_int_equal(run.losses, 0);
    run = assert_all_agree(save_labels_and_floats(true, 70), task);
    assert_true(run.has_used_jobs && run.losses == 0);
}

static void by_name(ctfp_reader *reader)
{
    assert_true(ctfp_reader_select_events(reader, "e[14]"));
}

static void by_value_and_time(ctfp_reader *reader)
{
    struct ctfp_moment begin = {.in_cycles = true, .cycles = 10000000};
    struct ctfp_moment end = {.in_cycles = true, .cycles = 40000000};
    assert_true(ctfp_reader_select_range(reader, &begin, &end));
    assert_true(ctfp_reader_select_where(reader, "f0 > f1"));
}

static void with_context(ctfp_reader *reader)
{
    assert_true(ctfp_reader_select_events(reader, "e2"));
    ctfp_reader_select_context(reader, 1, 2);
    ctfp_reader_select_first(reader, 2000);
}

static void filters_and_stopping_early(void **state)
{
    (void)state;
    struct producer producer = start_producer(usual_layout(1), 1);
    producer.is_quiet = true;
    produce_packets(&producer, 300, 100);
    const char *folder = save(&producer);
    assert_all_agree(folder, (struct task){.select = by_name});
    assert_all_agree(folder, (struct task){"text", .select = by_value_and_time});
    assert_all_agree(folder, (struct task){"text", .select = with_context});
    assert_all_agree(folder, (struct task){"jsonl", .most_bytes = 700000});
}

static char expression[200];

static void by_expression(ctfp_reader *reader)
{
    assert_true(ctfp_reader_select_where(reader, expression));
}

static void with_neighbours(ctfp_reader *reader)
{
    by_expression(reader);
    ctfp_reader_select_context(reader, 3, 1);
    ctfp_reader_select_last(reader, 900);
}

static void with_pairs(ctfp_reader *reader)
{
    assert_true(ctfp_reader_select_where(reader, "f0 & 3"));
    assert_true(ctfp_reader_pair(reader, "e1,e2", CTFP_PAIR_OLDEST));
}

/* Few events pass these, so that they are tested where they lie. Some bounds are no field's. */
static void rare_matches_at_the_ends_of_a_range(void **state)
{
    (void)state;
    static const char *const expressions[] = {
        "f0 == 0",
        "f0 == -1",
        "f0 == 511",
        "f0 == 512",
        "f0 > 509",
        "f0 >= 510",
        "f0 > 511",
        "f0 < 2",
        "f0 <= 1",
        "f1 < -254",
        "f1 <= -255",
        "f1 < -256",
        "f1 == -257",
        "f1 == -1",
        "f1 >= 254",
        "f1 != 7 && f0 == 7",
        "f1 && f0 == 1",
        "f2 >= 0x1ff000000000000",
        "f0 == 0x10000000000000001",
    };
    struct layout layout = usual_layout(1);
    for (unsigned id = 0; id < layout.class_count; id++) {
        layout.classes[id].count = 3;
        for (unsigned i = 0; i < 3; i++) {
            layout.classes[id].bits[i] = i < 2 ? 9 : 57;
            layout.classes[id].is_signed[i] = i == 1;
        }
    }
    struct producer producer = start_producer(layout, 1);
    producer.is_quiet = true;
    produce_packets(&producer, 60, 200);
    const char *folder = save(&producer);
    for (size_t i = 0; i < COUNT(expressions); i++) {
        strcpy(expression, expressions[i]); /* NOLINT: it fits */
        assert_true(assert_all_agree(folder, (struct task){.select = by_expression}).has_used_jobs);
    }
}

/* Columns have 64 bits, and these reach past them in either direction. */
static void expressions_as_columns_and_as_rows(void **state)
{
    (void)state;
    static const char *const expressions[] = {
        "f0 < f1",
        "f0 - f1 >= 0",
        "f0 + f1 > f0",
        "-f0 <= ~f1",
        "f0 << 9 > f1",
        "f0 >> 3 != f1 >> 60",
        "!(f0 & ~0xf)",
        "(f0 ^ f1) < 0",
        "f0 & f1 | 1 == 1",
        "f0 > 0x7fffffffffffffff || f1 < -1",
        "!(f7 > 3 && f0 & 1)",
        "f0 > 2.5",
        "$cycles & 0x70 == 0 && $instance == 0",
        "(f0 > 0) + (f1 > 0) == 1",
    };
    for (uint64_t seed = 0; seed < 3; seed++) {
        struct layout layout = wild_layout(seed);
        layout.big_endian = layout.lacks_magic = false;
        layout.time_bits = 64;
        layout.classes[0].count = 8;
        for (unsigned i = 0; i < 8; i++)
            layout.classes[0].bits[i] = 64 - (unsigned)seed * (i % 2);
        struct producer producer = start_producer(layout, seed);
        producer.is_quiet = true;
        produce_packets(&producer, 40, 60);
        const char *folder = save(&producer);
        for (size_t i = 0; i < COUNT(expressions); i++) {
            strcpy(expression, expressions[i]); /* NOLINT: it fits */
            assert_true(
                assert_all_agree(folder, (struct task){.select = by_expression}).has_used_jobs);
        }
    }
}

static void context_and_pairs_of_filtered_events(void **state)
{
    (void)state;
    struct producer producer = start_producer(usual_layout(2), 2);
    producer.is_quiet = true;
    produce_packets(&producer, 300, 100);
    spoil(&producer.bytes, 2, 4);
    const char *folder = save(&producer);
    snprintf(expression, sizeof expression, "$cycles & 0x3f == 0");
    assert_all_agree(folder, (struct task){"csv", .select = with_neighbours});
    assert_all_agree(folder, (struct task){"stats-json", .select = by_expression});
    assert_all_agree(folder, (struct task){"stats-json", .select = with_pairs});
}

static void a_seek_while_jobs_are_out(void **state)
{
    (void)state;
    struct producer producer = start_producer(usual_layout(1), 1);
    producer.is_quiet = true;
    produce_packets(&producer, 400, 100);
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_set_threads(reader, 3);
    assert_true(ctfp_reader_add_input(reader, save(&producer)));
    for (int round = 0; round < 3; round++) {
        assert_int_equal(ctfp_reader_next(reader), CTFP_EVENT);
        assert_true(ctfp_reader_seek(reader, NULL));
    }
    uint64_t counts[6] = {0};
    assert_true(ctfp_reader_count_all(reader, counts, NULL, NULL));
    assert_int_equal(counts[0] + counts[1] + counts[2] + counts[3] + counts[4] + counts[5], 40000);
    ctfp_reader_free(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_link_with_drops_and_resets),
        cmocka_unit_test(every_format_with_all_events_or_some),
        cmocka_unit_test(packet_times_that_hang_on_the_packets_before),
        cmocka_unit_test(texts_of_merged_streams_in_packets_of_any_size),
        cmocka_unit_test(events_that_grow_far_beyond_their_packets),
        cmocka_unit_test(statistics_of_labels_and_floats),
        cmocka_unit_test(filters_and_stopping_early),
        cmocka_unit_test(rare_matches_at_the_ends_of_a_range),
        cmocka_unit_test(expressions_as_columns_and_as_rows),
        cmocka_unit_test(context_and_pairs_of_filtered_events),
        cmocka_unit_test(a_seek_while_jobs_are_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
