/* Jobs give the same events, losses and totals as the framer and the decoder alone. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "producer.h"
#include "reader/reader.h"
#include "reading.h"

enum {
    PACKETS = 260,
    TRIALS = 36,
};

/* Of events, in any order. */
struct sum {
    uint64_t events, hash;
};

static bool start_sum(void *context, void **sum)
{
    (void)context;
    free(*sum);
    return (*sum = calloc(1, sizeof(struct sum)));
}

static size_t add_events(void *result, const struct ctfp_batch *batch)
{
    struct sum *sum = result;
    for (size_t i = 0; i < batch->count; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        uint64_t hash = event.cycles << 8 ^ event.class->id << 4 ^ event.bits;
        const uint64_t *end = ctfp_field_skip(event.class->payload, event.values);
        for (const uint64_t *value = event.values; value < end; value++)
            hash = random_next(&hash) ^ *value;
        sum->hash += hash;
    }
    sum->events += batch->count;
    return 0;
}

static bool merge_sums(void *total, void *result)
{
    ((struct sum *)total)->events += ((struct sum *)result)->events;
    ((struct sum *)total)->hash += ((struct sum *)result)->hash;
    return true;
}

static void print_loss(struct blob *story, const struct ctfp_loss *loss)
{
    blob_print(story,
               "%s at %" PRIu64 " of %" PRIu64 " in run %u, %" PRIu64 " to %" PRIu64 ": %s\n",
               ctfp_loss_name(loss->kind), loss->offset, loss->stream_instance, loss->run,
               loss->begin.cycles, loss->end.cycles, loss->cause);
}

struct outcome {
    struct blob story; /* the losses, the ends of each run, and the totals */
    uint64_t events, consumed, losses;
    struct sum rest;
    unsigned run;
    uint64_t last;
};

static bool take_batch(void *context, const struct ctfp_batch *batch)
{
    struct outcome *outcome = context;
    if (batch->origin.run != outcome->run)
        blob_print(&outcome->story, "%" PRIu64 ", then run %u from %" PRIu64 "\n", outcome->last,
                   outcome->run = batch->origin.run, batch->records->cycles);
    outcome->last = batch->records[batch->count - 1].cycles;
    if (!batch->is_consumed)
        add_events(&outcome->rest, batch);
    return true;
}

static bool take_loss(void *context, const struct ctfp_loss *loss)
{
    struct outcome *outcome = context;
    print_loss(&outcome->story, loss);
    outcome->losses++;
    return true;
}

/* With no threads at all, it has no jobs. */
static struct outcome read_all(const char *folder, unsigned threads, bool salvage)
{
    struct outcome outcome = {0};
    struct sum consumed = {0};
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_set_threads(reader, threads);
    ctfp_reader_set_salvage(reader, salvage);
    reader->has_no_jobs = !threads;
    assert_true(ctfp_reader_add_input(reader, folder));
    struct ctfp_consumer consumer = {.context = &consumed,
                                     .start = start_sum,
                                     .add = add_events,
                                     .commit = merge_sums,
                                     .release = free};
    assert_true(ctfp_reader_drain(reader, &(struct ctfp_taker){&outcome, take_batch, take_loss},
                                  &consumer));
    const struct ctfp_totals *totals = ctfp_reader_totals(reader);
    outcome.consumed = consumed.events;
    outcome.events = consumed.events + outcome.rest.events;
    blob_print(&outcome.story,
               "to %" PRIu64 ": %" PRIu64 " %" PRIx64 " %" PRIu64 " %" PRIu64 " %" PRIu64
               " %" PRIu64 "\n",
               outcome.last, outcome.events, consumed.hash + outcome.rest.hash, totals->packets,
               totals->crc_packets, totals->sealed_packets, totals->bytes);
    ctfp_reader_free(reader);
    return outcome;
}

/* Returns the figures on one thread. */
static struct outcome assert_jobs_are_unseen(const char *folder, bool salvage)
{
    struct outcome plain = read_all(folder, 0, salvage);
    struct outcome outcome;
    assert_int_equal(plain.consumed, 0);
    for (unsigned threads = 3; threads; threads /= 3) {
        outcome = read_all(folder, threads, salvage);
        assert_same_lines(outcome.story.data, plain.story.data);
        blob_free(&outcome.story);
    }
    blob_free(&plain.story);
    return outcome;
}

enum mishap {
    DROP_EVENTS,
    LOSE_PACKET,
    LOSE_BYTES,
    REPEAT_PACKET,
    REPEAT_DAMAGED,
    LATE_PACKET,
    RESET,
    FLIP_BIT,
    WRONG_EVENT, /* under a good CRC */
    WRONG_HEADER,
    SWALLOW_PACKET,
    EMPTY_PACKETS,
    PACKET_AS_PADDING,
    MISHAPS
};

struct link {
    struct producer producer;
    size_t starts[PACKETS + 1];
    size_t count;
    struct blob held; /* a packet that will come late */
};

/* Of the packet that is so many before the last. */
static struct blob copy_packet(const struct link *link, size_t back)
{
    struct blob copy = {0};
    size_t index = link->count - 1 - back;
    size_t end = back ? link->starts[index + 1] : link->producer.bytes.size;
    blob_add(&copy, link->producer.bytes.data + link->starts[index], end - link->starts[index]);
    return copy;
}

static void add_and_free(struct blob *bytes, struct blob *more)
{
    blob_add(bytes, more->data, more->size);
    blob_free(more);
}

/* To the last packet, or just after it. */
static void befall(struct link *link, enum mishap mishap)
{
    struct producer *producer = &link->producer;
    struct blob *bytes = &producer->bytes;
    size_t start = producer->packets[0].start = link->starts[link->count - 1];
    size_t size = producer->packets[0].size = bytes->size - start;
    size_t at = (size_t)random_below(&producer->random, size);
    struct blob copy =
        copy_packet(link, (size_t)random_below(&producer->random, CTFP_MIN(link->count, 40)));
    switch (mishap) {
    case DROP_EVENTS:
        producer->discarded += 3;
        break;
    case LATE_PACKET:
        if (!link->held.size)
            link->held = copy_packet(link, 0);
        /* fall through */
    case LOSE_PACKET:
        bytes->size = start;
        break;
    case LOSE_BYTES:
        bytes->size = start + at;
        break;
    case REPEAT_DAMAGED:
        if (copy.size > HEADER_BYTES)
            copy.data[copy.size - 1] ^= 8;
        /* fall through */
    case REPEAT_PACKET:
        add_and_free(bytes, &copy);
        break;
    case RESET:
        reset_producer(producer);
        break;
    case FLIP_BIT:
        bytes->data[start + at] ^= 8;
        break;
    case WRONG_EVENT:
        patch_packet(producer, 0, size - 24, UINT64_MAX / 3, 8);
        break;
    case WRONG_HEADER:
        patch_packet(producer, 0, at % HEADER_BYTES, 0x80, 1);
        break;
    case PACKET_AS_PADDING:
        add_and_free(bytes, &copy);
        /* fall through */
    case SWALLOW_PACKET:
        produce_packets(producer, mishap == SWALLOW_PACKET, 5);
        producer->sequence[producer->instance] -= mishap == SWALLOW_PACKET;
        producer->packets[0].size = bytes->size - start;
        patch_packet(producer, 0, AT_PACKET_SIZE, (bytes->size - start) * 8, 4);
        break;
    default:
        produce_packets(producer, 20, 0);
    }
    blob_free(&copy);
}

static void save_stream(const char *folder, struct layout layout, uint64_t seed, unsigned instance)
{
    struct link link = {start_producer(layout, seed * STREAMS + instance), .count = 0};
    struct producer *producer = &link.producer;
    producer->is_quiet = true;
    producer->instance = instance;
    producer->padding = seed % 5 ? 0 : 30;
    while (link.count < PACKETS) {
        link.starts[link.count++] = producer->bytes.size;
        produce_packet(producer, 5 + (unsigned)random_below(&producer->random, 40));
        if (random_below(&producer->random, 40) == 0)
            befall(&link, (enum mishap)random_below(&producer->random, MISHAPS));
        else if (link.held.size && random_below(&producer->random, 20) == 0)
            add_and_free(&producer->bytes, &link.held);
    }
    struct blob metadata = producer_metadata(producer);
    blob_save(&metadata, folder, "metadata");
    blob_save(&producer->bytes, folder, (char[]){'s', (char)('0' + instance), '\0'});
    blob_free(&metadata);
    blob_free(&link.held);
    free_producer(producer);
}

static void every_mishap_on_one_stream_or_two(void **state)
{
    (void)state;
    const char *more = getenv("CTFP_TEST_TRIALS");
    struct outcome all = {0};
    for (uint64_t seed = 0; seed < (more ? strtoull(more, NULL, 10) : TRIALS); seed++) {
        struct layout layout = seed % 7 ? usual_layout(seed) : wild_layout(seed);
        layout.has_crc = seed % 2;
        layout.lacks_sequence = seed % 11 == 10;
        layout.lacks_magic = seed % 13 == 12;
        layout.time_bits = seed % 5 == 4 ? 32 : seed % 10 == 3 ? 24 : layout.time_bits;
        const char *folder = fresh_folder();
        for (unsigned instance = 0; instance < (seed % 3 ? 1 : 2); instance++)
            save_stream(folder, layout, seed, instance);
        struct outcome outcome = assert_jobs_are_unseen(folder, seed % 4 >= 2);
        all.events += outcome.events;
        all.consumed += outcome.consumed;
        all.losses += outcome.losses;
    }
    assert_true(all.consumed > all.events / 2 && all.losses > TRIALS * 4);
}

/* Its events have a time of 64 bits, and then `size` bytes. */
static void add_packet(struct blob *stream, const uint8_t *times, size_t count, const void *payload,
                       uint8_t size)
{
    size_t bits = (14 + count * (9 + size)) * 8;
    blob_add_hex(stream, "c11ffcc1");
    blob_add(stream, (uint8_t[10]){(uint8_t)bits, (uint8_t)(bits >> 8), times[0]}, 10);
    for (size_t i = 0; i < count; i++) {
        blob_add(stream, (uint8_t[9]){times[i], [8] = size}, 9);
        blob_add(stream, payload, size);
    }
}

static const char *save_streams(struct blob *streams, size_t count)
{
    const char *folder = fresh_folder();
    struct blob metadata = {0};
    blob_print(
        &metadata,
        "typealias integer { size = 8; } := u8; clock { name = c; };"
        "typealias integer { size = 64; map = clock.c.value; } := time;"
        "trace { byte_order = le; packet.header := struct { integer { size = 32; } magic; }; };"
        "stream { event.header := struct { time timestamp; };"
        "    packet.context := struct { integer { size = 16; } packet_size; time timestamp_begin; "
        "}; };"
        "event { name = e; fields := struct { u8 n; u8 bytes[n]; }; };");
    blob_save(&metadata, folder, "metadata");
    blob_free(&metadata);
    for (size_t i = 0; i < count; i++) {
        blob_save(&streams[i], folder, (char[]){'s', (char)('0' + i), '\0'});
        blob_free(&streams[i]);
    }
    return folder;
}

/* Jobs start at the first thing in their chunk that looks like a packet. */
static void payloads_that_are_themselves_packets(void **state)
{
    (void)state;
    struct blob inner = {0}, stream = {0};
    for (int i = 0; i < 9; i++)
        add_packet(&inner, (uint8_t[]){7}, 1, "", 0);
    for (int i = 0; i < 300; i++)
        add_packet(&stream, (uint8_t[]){7, 7, 7}, 3, inner.data, (uint8_t)inner.size);
    blob_free(&inner);
    struct outcome outcome = assert_jobs_are_unseen(save_streams(&stream, 1), false);
    assert_true(outcome.events == 900 && outcome.consumed > 850 && outcome.losses == 0);
}

/* Two or three packets fill a chunk, so some of these resets are the first thing that a job sees.
 */
static void resets_at_the_edges_of_chunks(void **state)
{
    (void)state;
    static const uint8_t payload[250];
    struct blob stream = {0};
    for (int i = 0; i < 70; i++) {
        uint8_t times[30];
        memset(times, i % 7 + i / 7, sizeof times);
        add_packet(&stream, times, sizeof times, payload, sizeof payload);
    }
    struct outcome outcome = assert_jobs_are_unseen(save_streams(&stream, 1), false);
    assert_true(outcome.losses == 9 && outcome.consumed > 1000);
}

/* The event at 50 holds back the rest of its stream, so the other's last is not the last of all. */
static void a_time_that_goes_back_among_merged_streams(void **state)
{
    (void)state;
    static const uint8_t payload[200];
    struct blob streams[2] = {{0}};
    for (int i = 0; i < 40; i++)
        add_packet(&streams[0], (uint8_t[]){10, i == 20 ? 50 : 10, 10}, 3, payload, sizeof payload);
    add_packet(&streams[1], (uint8_t[]){45}, 1, "", 0);
    assert_true(assert_jobs_are_unseen(save_streams(streams, 2), false).consumed > 50);
}

/* A chunk ends between packets, where the end of the file would pass for the end of the trace. */
static void a_file_that_shrinks_behind_the_reader_is_cut_short(void **state)
{
    (void)state;
    static const uint8_t payload[200];
    struct blob stream = {0}, path = {0};
    for (int i = 0; i < 1000; i++)
        add_packet(&stream, (uint8_t[]){10}, 1, payload, sizeof payload);
    blob_print(&path, "%s/s0", save_streams(&stream, 1));
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_set_threads(reader, 1);
    assert_true(ctfp_reader_add_input(reader, path.data));
    for (int i = 0; i < 500; i++)
        assert_int_equal(ctfp_reader_next(reader), CTFP_EVENT);
    assert_int_equal(truncate(path.data, 1000), 0);
    enum ctfp_item item;
    while ((item = ctfp_reader_next(reader)) == CTFP_EVENT)
        continue;
    assert_int_equal(item, CTFP_LOSS);
    assert_int_equal(ctfp_reader_loss(reader)->kind, CTFP_LOSS_CUT_SHORT);
    assert_contains(ctfp_reader_loss(reader)->cause, "shrank");
    ctfp_reader_free(reader);
    blob_free(&path);
}

static void compressed_packets_with_a_checksum(void **state)
{
    (void)state;
    static const uint8_t payload[200] = {1, 2, 3};
    struct blob stream = {0}, copy = {0}, path = {0};
    for (int i = 0; i < 2000; i++)
        add_packet(&stream, (uint8_t[]){10, 10, 10}, 3, payload, (uint8_t)(i % 200));
    const char *folder = save_streams(&stream, 1);
    blob_print(&copy, "%s/copy", folder);
    blob_print(&path, "%s/s0", folder);
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_writer *writer = ctfp_writer_new();
    ctfp_reader_add_input(reader, path.data);
    ctfp_writer_open(writer, copy.data, CTFP_WRITE_CTF);
    ctfp_writer_set_schemes(writer, CTFP_COMPRESSION_GZIP, NULL, CTFP_CHECKSUM_CRC32);
    ctfp_writer_copy(writer, reader);
    if (!ctfp_writer_finish(writer))
        fail_msg("%s", ctfp_message_cause(ctfp_writer_error(writer)));
    ctfp_writer_free(writer);
    ctfp_reader_free(reader);

    path.size = 0;
    blob_print(&path, "%s/stream_0", copy.data);
    FILE *file = fopen(path.data, "r+b");
    assert_true(file && fseek(file, 50000, SEEK_SET) == 0 && fputs("!!", file) >= 0 &&
                fclose(file) == 0);
    struct outcome outcome = assert_jobs_are_unseen(copy.data, false);
    assert_true(outcome.events == 5997 && outcome.consumed > 5500 && outcome.losses == 1);
    blob_free(&path);
    blob_free(&copy);
}

static int64_t read_blob(void *context, void *bytes, size_t size, int milliseconds)
{
    (void)milliseconds;
    struct blob *rest = context;
    size = CTFP_MIN(size, rest->size);
    memcpy(bytes, rest->data, size);
    *rest = (struct blob){rest->data + size, rest->size - size};
    return (int64_t)size;
}

/* The second stream joins after 14 MB, with events as old as those 6 MB before it. */
static void a_pipe_with_a_stream_that_joins_late(void **state)
{
    (void)state;
    struct producer p = start_producer(usual_layout(1), 1);
    p.is_quiet = true;
    p.padding = 8000;
    uint64_t old = 0, events = 0;
    for (; p.bytes.size < 14000000; events += 3) {
        old = p.bytes.size < 8000000 ? p.clock : old;
        produce_packet(&p, 3);
    }
    p.instance = 1;
    p.clock = old;
    produce_packet(&p, 3);
    struct blob metadata = producer_metadata(&p), path = {0};
    blob_print(&path, "%s/metadata", fresh_folder());
    blob_save(&metadata, fresh_folder(), "metadata");

    for (unsigned threads = 1; threads <= 3; threads += 2) {
        struct blob rest = p.bytes;
        ctfp_reader *reader = ctfp_reader_new();
        ctfp_reader_set_threads(reader, threads);
        ctfp_reader_set_metadata(reader, &(const char *){path.data}, 1);
        assert_true(ctfp_reader_add_callbacks(reader, "pipe",
                                              &(struct ctfp_input){&rest, .read = read_blob}));
        uint64_t count = 0;
        for (uint64_t last = 0; ctfp_reader_next(reader) == CTFP_EVENT; count++) {
            assert_true(ctfp_reader_event(reader)->cycles >= last);
            last = ctfp_reader_event(reader)->cycles;
        }
        assert_int_equal(count, events + 3);
        assert_in_range(reader->workers.committed_events, events / 5, events / 2);
        ctfp_reader_free(reader);
    }
    blob_free(&path);
    blob_free(&metadata);
    free_producer(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mishap_on_one_stream_or_two),
        cmocka_unit_test(payloads_that_are_themselves_packets),
        cmocka_unit_test(resets_at_the_edges_of_chunks),
        cmocka_unit_test(a_time_that_goes_back_among_merged_streams),
        cmocka_unit_test(compressed_packets_with_a_checksum),
        cmocka_unit_test(a_pipe_with_a_stream_that_joins_late),
        cmocka_unit_test(a_file_that_shrinks_behind_the_reader_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
