/* Several streams, files and runs. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "scene.h"

static uint64_t number_after(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found && found < strchr(line, '\n') ? strtoull(found + strlen(key), NULL, 10) : 0;
}

static int by_time_and_stream(const void *left, const void *right)
{
    static const char *const keys[] = {"\"cycles\": ", "\"instance\": "};
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    for (size_t i = 0; i < COUNT(keys); i++)
        if (number_after(a, keys[i]) != number_after(b, keys[i]))
            return number_after(a, keys[i]) < number_after(b, keys[i]) ? -1 : 1;
    return a < b ? -1 : 1;
}

static void assert_merged(struct result *result, const struct producer *p)
{
    struct blob log = producer_log(p, 0);
    struct blob sorted = {0};
    const char *lines[1024];
    size_t count = 0;
    for (const char *line = log.data; *line; line = strchr(line, '\n') + 1)
        lines[count++] = line;
    qsort(lines, count, sizeof *lines, by_time_and_stream);
    for (size_t i = 0; i < count; i++)
        blob_add(&sorted, lines[i], strcspn(lines[i], "\n") + 1);
    assert_same_lines(blob_text(&result->events), blob_text(&sorted));
    assert_string_equal(blob_text(&result->causes), "");
    free_result(result);
    blob_free(&sorted);
    blob_free(&log);
}

/* Each stream has its own time, so their packets overlap, and many events tie. */
static struct producer three_streams(bool one_after_another)
{
    struct producer p = start_producer(usual_layout(3), 3);
    uint64_t clocks[3] = {0};
    p.longest_gap = 4;
    for (unsigned i = 0; i < 30; i++) {
        p.instance = one_after_another ? 2 - i / 10 : (unsigned)random_below(&p.random, 3);
        p.clock = clocks[p.instance];
        produce_packet(&p, (unsigned)random_below(&p.random, 20));
        clocks[p.instance] = p.clock;
    }
    return p;
}

static void streams_in_one_dump_from_a_file_or_a_pipe(void **state)
{
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        struct producer p = three_streams(kind % 2);
        struct result result = read_produced(&p, (struct how){.trickle = kind < 2 ? 0 : 60000});
        assert_merged(&result, &p);
        free_producer(&p);
    }
}

static void damage_in_a_shared_dump_is_told_once(void **state)
{
    (void)state;
    struct producer p = three_streams(false);
    blob_splice(&p.bytes, start_of(&p, 11), 0, "noise", 5);
    blob_add(&p.bytes, "tail", 4);
    struct result result = read_produced(&p, (struct how){0});
    assert_int_equal(result.loss_count, 2);
    blob_free(&result.causes);
    assert_merged(&result, &p);
    free_producer(&p);
}

static const char *save_metadata(const struct producer *p, const char *folder)
{
    struct blob metadata = producer_metadata(p);
    blob_save(&metadata, folder, "metadata");
    blob_free(&metadata);
    return folder;
}

struct counted_file {
    const struct blob *bytes;
    size_t read;
};

static int64_t read_and_count(void *context, void *bytes, size_t size, uint64_t offset)
{
    struct counted_file *file = context;
    offset = offset < file->bytes->size ? offset : file->bytes->size;
    size = size < file->bytes->size - offset ? size : file->bytes->size - (size_t)offset;
    memcpy(bytes, file->bytes->data + offset, size);
    file->read += size;
    return (int64_t)size;
}

/* One pass finds the streams, one is for the eleven busy ones, and one for the one that is quiet.
 */
static void many_streams_in_one_dump_share_a_pass(void **state)
{
    (void)state;
    enum {
        BUSY = 11,
        PACKETS = 3000,
        EVENTS = 3
    };
    struct producer p = start_producer(usual_layout(3), 3);
    uint64_t clocks[BUSY + 1] = {0}, numbers[BUSY + 1] = {0};
    p.is_quiet = true;
    p.padding = 4000;
    p.longest_gap = 100000;
    for (unsigned i = 0; i < PACKETS; i++) {
        unsigned stream =
            i == 0 || i == PACKETS - 1 ? BUSY : (unsigned)random_below(&p.random, BUSY);
        size_t start = p.bytes.size;
        uint64_t now = stream == BUSY ? 0 : i * p.longest_gap * EVENTS / 4;
        p.clock = clocks[stream] > now ? clocks[stream] : now;
        produce_packet(&p, EVENTS);
        clocks[stream] = p.clock;
        p.packets[0].start = start;
        p.packets[0].size = p.bytes.size - start;
        patch_packet(&p, 0, AT_STREAM_ID + 1, stream, 1);
        patch_packet(&p, 0, AT_SEQUENCE, numbers[stream]++, 4);
    }
    char path[600];
    snprintf(path, sizeof path, "%s/metadata", save_metadata(&p, fresh_folder()));
    struct counted_file file = {&p.bytes, 0};
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_set_metadata(reader, &(const char *){path}, 1);
    assert_true(ctfp_reader_add_callbacks(
        reader, "dump", &(struct ctfp_input){&file, .read_at = read_and_count, p.bytes.size}));
    size_t count = 0;
    for (uint64_t last = 0, cycles = 0; ctfp_reader_next(reader) == CTFP_EVENT;
         last = cycles, count++)
        assert_true(ctfp_event_cycles(ctfp_reader_event(reader), &cycles) && cycles >= last);
    assert_int_equal(count, PACKETS * EVENTS);
    assert_in_range(file.read, 2 * p.bytes.size, 4 * p.bytes.size);
    ctfp_reader_free(reader);
    free_producer(&p);
}

static void rotated_files_whatever_their_names_and_strays_beside_them(void **state)
{
    (void)state;
    struct producer p = three_streams(false);
    const char *folder = save_metadata(&p, fresh_folder());
    for (size_t i = 0; i < p.packet_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "part%zu", 100 - i);
        blob_save(&(struct blob){p.bytes.data + start_of(&p, i), p.packets[i].size}, folder, name);
    }
    blob_save(&(struct blob){"Taken on the bench.\n", 20}, folder, "README");
    blob_save(&(struct blob){"\xc1\x1f\xfc\xc1", 4}, folder, ".hidden");
    struct result result = read_folder(folder, (struct how){0});
    assert_string_equal(blob_text(&result.messages),
                        "0:0: passed over: there is no magic number in it; \n");
    assert_merged(&result, &p);
    free_producer(&p);
}

static void with_no_magic_number_a_stray_text_is_refused(void **state)
{
    (void)state;
    struct producer p = start_producer(usual_layout(3), 3);
    p.layout.lacks_packets = true;
    produce_packet(&p, 10);
    const char *folder = save_metadata(&p, fresh_folder());
    blob_save(&p.bytes, folder, "stream");
    blob_save(&(struct blob){"Taken on the bench.\n", 20}, folder, "README");
    struct result result = read_folder(folder, (struct how){0});
    assert_contains(blob_text(&result.error), "--saved-as raw");
    free_result(&result);
    free_producer(&p);
}

static struct producer two_runs(bool has_crc, bool lacks_sequence, bool is_the_same_again)
{
    struct producer p = start_producer(usual_layout(3), 3);
    p.layout.has_crc = has_crc;
    p.layout.lacks_sequence = lacks_sequence;
    produce_packets(&p, 3, 10);
    reset_producer(&p);
    p.random = is_the_same_again ? 3 : 4;
    produce_packets(&p, 4, 10);
    return p;
}

static void a_reset_starts_a_run_even_if_all_repeats(void **state)
{
    (void)state;
    for (int kind = 0; kind < 8; kind++) {
        struct producer p = two_runs(kind & 1, kind & 2, kind & 4);
        for (unsigned run = 1; run <= 3; run++) {
            struct result result = read_produced(&p, (struct how){.run = run});
            if (run < 3)
                assert_all_but(&result, &p, run == 1 ? ~UINT64_C(7) : 7);
            else
                assert_contains(blob_text(&result.error), "no run 3");
            assert_int_equal(result.loss_count, 0);
            free_result(&result);
        }
        assert_false(assert_one_loss(&p, 0, CTFP_LOSS_RESET, "run 2").is_damage);
    }
}

static void a_reset_in_the_middle_of_a_packet(void **state)
{
    (void)state;
    for (int has_crc = 0; has_crc < 2; has_crc++) {
        for (size_t kept = 1; kept < 150; kept += 5) {
            struct producer p = two_runs(has_crc, false, false);
            blob_splice(&p.bytes, start_of(&p, 2) + kept, p.packets[2].size - kept, NULL, 0);
            struct result result = read_produced(&p, (struct how){0});
            assert_all_but(&result, &p, PACKET(2));
            assert_int_equal(result.loss_count, 2);
            assert_int_equal(result.losses[1].kind, CTFP_LOSS_RESET);
            free_result(&result);
            free_producer(&p);
        }
    }
}

static void a_run_whose_first_packet_is_damaged_owns_the_loss(void **state)
{
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        struct producer p = two_runs(true, false, kind & 1);
        p.bytes.data[start_of(&p, 3) + (kind & 2 ? 0 : 70)] ^= 1;
        struct result result = read_produced(&p, (struct how){.run = 2});
        assert_all_but(&result, &p, 15);
        assert_int_equal(result.loss_count, 1);
        assert_int_equal(result.losses[0].packets, 1);
        free_result(&result);
        free_producer(&p);
    }
}

static void a_lost_packet_is_charged_once_and_to_its_own_stream(void **state)
{
    (void)state;
    for (size_t spoiled = 2; spoiled < 8; spoiled++) {
        struct producer p = start_producer(usual_layout(3), 3);
        p.layout.has_crc = true;
        for (unsigned i = 0; i < 8; i++) {
            p.instance = i % 2;
            produce_packet(&p, 10);
        }
        p.bytes.data[start_of(&p, spoiled) + 70] ^= 1;
        struct ctfp_loss loss =
            assert_one_loss(&p, PACKET(spoiled), CTFP_LOSS_BYTES_SKIPPED, "CRC");
        assert_int_equal(loss.stream_instance, spoiled % 2);
        assert_int_equal(loss.packets, 1);
    }
}

static void rotation_goes_by_name_if_time_starts_again(void **state)
{
    (void)state;
    for (size_t part = 1; part <= 4; part++) {
        struct producer p = two_runs(true, false, true);
        const char *folder = save_metadata(&p, fresh_folder());
        for (size_t i = 0; i < p.packet_count; i += part) {
            char name[32];
            size_t end = i + part < p.packet_count ? start_of(&p, i + part) : p.bytes.size;
            snprintf(name, sizeof name, "part%zu", 7 + i);
            blob_save(&(struct blob){p.bytes.data + start_of(&p, i), end - start_of(&p, i)}, folder,
                      name);
        }
        struct result result = read_folder(folder, (struct how){0});
        assert_all_but(&result, &p, 0);
        free_result(&result);
        free_producer(&p);
    }
}

static void a_stream_that_lost_its_magic_number_is_no_stray(void **state)
{
    (void)state;
    struct producer p = eight_packets(true);
    const char *folder = save_metadata(&p, fresh_folder());
    blob_save(&(struct blob){p.bytes.data, start_of(&p, 7)}, folder, "first");
    blob_save(&(struct blob){p.bytes.data + start_of(&p, 7) + 1, p.packets[7].size - 1}, folder,
              "second");
    struct result result = read_folder(folder, (struct how){0});
    assert_int_equal(result.damage_count, 1);
    free_result(&result);
    free_producer(&p);
}

static void runs_in_folders_follow_each_other(void **state)
{
    (void)state;
    struct producer p = two_runs(true, false, false);
    reset_producer(&p); /* so that the folder run-2 has the third run */
    produce_packets(&p, 2, 10);
    const char *folder = save_metadata(&p, fresh_folder());
    char second[600];
    snprintf(second, sizeof second, "%s/run-2", folder);
    assert_int_equal(mkdir(second, 0700), 0);
    size_t split = start_of(&p, 7);
    blob_save(&(struct blob){p.bytes.data, split}, folder, "stream");
    blob_save(&(struct blob){p.bytes.data + split, p.bytes.size - split}, save_metadata(&p, second),
              "stream");
    struct result result = read_folder(folder, (struct how){0});
    assert_all_but(&result, &p, 0);
    free_result(&result);
    free_producer(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_in_one_dump_from_a_file_or_a_pipe),
        cmocka_unit_test(damage_in_a_shared_dump_is_told_once),
        cmocka_unit_test(many_streams_in_one_dump_share_a_pass),
        cmocka_unit_test(rotated_files_whatever_their_names_and_strays_beside_them),
        cmocka_unit_test(with_no_magic_number_a_stray_text_is_refused),
        cmocka_unit_test(a_reset_starts_a_run_even_if_all_repeats),
        cmocka_unit_test(a_reset_in_the_middle_of_a_packet),
        cmocka_unit_test(a_run_whose_first_packet_is_damaged_owns_the_loss),
        cmocka_unit_test(a_lost_packet_is_charged_once_and_to_its_own_stream),
        cmocka_unit_test(rotation_goes_by_name_if_time_starts_again),
        cmocka_unit_test(a_stream_that_lost_its_magic_number_is_no_stray),
        cmocka_unit_test(runs_in_folders_follow_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
