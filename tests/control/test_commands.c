/* The probe's side of docs/wire-format.md, but for triggers. */
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "fixture.h"

/* From the moment that a command is taken until the first event that it affects */
enum {
    SLACK = 30 /* cycles from a command to the time in its reply */
};

static void reply_says_what_the_probe_is(void **state)
{
    struct rig *rig = *state;
    rig_run(rig, 70000);
    uint64_t sent = rig->now + 2ULL * COMMAND_BYTES;
    assert_int_equal(rig_command(rig, IDENTIFY, 0), RECORDING | UNTOUCHED | HAS_PIN);
    for (size_t i = 0; i < 16; i++)
        assert_int_equal(rig->reply[4 + i], 0x11 * i);
    assert_int_equal(rig->reply[21], 9);
    assert_int_equal(rig_reply(rig, 24, 2), 768);
    assert_int_equal(rig->reply[26], 1);
    assert_int_equal(rig->reply[29], 3);
    assert_int_equal(rig_reply(rig, 30, 2), 70);
    assert_in_range(rig_reply(rig, 40, 8), sent - SLACK, sent + SLACK);
    assert_int_equal(rig->reply[62], 2);
    assert_int_equal(rig->reply[63], 3);

    /* For test-commands.sh to show to babeltrace2. */
    rig_stop(rig);
    FILE *file = fopen("reply", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(rig->reply, REPLY_BYTES, 1, file), 1);
    assert_int_equal(fclose(file), 0);
    printf("packets: %llu\n", (unsigned long long)rig->packets);
}

static void pages_hold_the_metadata(void **state)
{
    struct rig *rig = *state;
    rig->host_percent = 30;
    for (uint32_t n = 0; n < 96; n++) {
        if (n % 32 == 0)
            rig_command(rig, IDENTIFY, 1 + n / 32);
        assert_int_equal(rig->reply[64 + n % 32], n < 70 ? (uint8_t)(7 * n + 1) : 0);
    }
}

/* Whatever the load, each event from start to stop is delivered or counted, and the replies agree.
 */
static void start_and_stop_account_for_everything(void **state)
{
    struct rig *rig = *state;
    for (int round = 0; round < 60; round++) {
        rig->fire_per_mille = 1 + (unsigned)rng_below(&rig->rng, round % 2 ? 20 : 400);
        rig->link_percent = 20 + (unsigned)rng_below(&rig->rng, 81);
        rig->host_percent = round % 3 ? 100 : 10;
        rig_stop(rig);
        uint64_t dropped = rig_reply(rig, 32, 8);
        uint64_t packets = rig_reply(rig, 56, 6);
        rig_forget(rig);
        rig_run(rig, 1500);
        assert_int_equal(rig->packets, 0);

        /* Nothing fires while a command is on its way, so that it is plain what was offered. */
        unsigned rate = rig->fire_per_mille;
        uint8_t stop[COMMAND_BYTES];
        rig_encode(stop, STOP, 1, 0);
        rig->fire_per_mille = 0;
        assert_int_equal(rig_command(rig, START, 0) & (PHASE | QUIET | UNTOUCHED), RECORDING);
        rig_forget(rig);
        rig->fire_per_mille = rate;
        rig->force_fire = 1;
        rig_run(rig, 1 + rng_below(&rig->rng, 3000));
        size_t offered = rig->driven.count;
        rig->fire_per_mille = 0;
        rig_send(rig, stop, sizeof stop);
        rig_run(rig, 6);
        rig->fire_per_mille = rate;
        for (unsigned replies = rig->replies; rig->replies == replies;)
            rig_run(rig, 1);
        rig_stop(rig);

        assert_int_equal(rig->first_sequence, packets);
        assert_int_equal(rig->first_discarded, dropped);
        assert_int_equal(rig_reply(rig, 56, 6), rig->next_sequence);
        assert_int_equal(rig_reply(rig, 32, 8), rig->discarded);
        assert_int_equal(rig->delivered.count + rig->discarded - dropped, offered);
    }
    assert_true(rig->discarded > 0);
}

static void record_a_while(struct rig *rig)
{
    unsigned rate = rig->fire_per_mille;
    rig->fire_per_mille = 0;
    rig_command(rig, START, 0);
    rig_forget(rig);
    rig->fire_per_mille = rate;
    rig_run(rig, 3000);
    rig->fire_per_mille = 0;
    rig_stop(rig);
    rig->fire_per_mille = rate;
}

static void events_are_enabled_one_by_one(void **state)
{
    static const uint32_t ids[] = {0, 1, 2, 40};
    struct rig *rig = *state;
    rig_stop(rig);
    for (unsigned wanted = 1; wanted < 16; wanted++) {
        bool from_all = wanted % 3 == 0;
        uint64_t id_bits = 0;
        rig_command(rig, ENABLE_ALL, from_all);
        for (size_t i = 0; i < 4; i++) {
            id_bits |= (uint64_t)(wanted >> i & 1) << ids[i];
            if ((wanted >> i & 1) != from_all)
                rig_command(rig, from_all ? DISABLE : ENABLE, ids[i]);
        }
        /* A command may be repeated, and these others name no event. */
        rig_command(rig, wanted & 1 ? ENABLE : DISABLE, 0);
        for (unsigned bit = 2; bit < 32; bit++)
            rig_command(rig, from_all ? DISABLE : ENABLE, 1 | 1U << bit);
        record_a_while(rig);

        size_t kept = 0;
        for (size_t i = 0; i < rig->driven.count; i++)
            if (id_bits >> rig->driven.items[i].id & 1)
                rig->driven.items[kept++] = rig->driven.items[i];
        assert_delivered(rig, 0, kept);
    }
}

static void clash_of_disabled_events_loses_nothing(void **state)
{
    struct rig *rig = *state;
    rig->fire_per_mille = 0;
    rig_command(rig, DISABLE, 2);
    rig_command(rig, DISABLE, 40);
    rig->force_fire = 4 | 16;
    rig_run(rig, 50);
    rig_stop(rig);
    assert_int_equal(rig->packets, 0);

    /* Nor does it shift the time of the next event. */
    rig_command(rig, START, 0);
    rig->force_fire = 4 | 16;
    rig_run(rig, 1);
    rig_forget(rig);
    rig->force_fire = 1;
    rig_stop(rig);
    assert_delivered(rig, 0, 1);

    /* Nor does a disabled event spoil one that is enabled. */
    rig_forget(rig);
    rig_command(rig, ENABLE, 40);
    rig_command(rig, START, 0);
    rig->force_fire = 4 | 16;
    rig_stop(rig);
    assert_delivered(rig, 1, 2);
    assert_int_equal(rig->discarded, 0);
}

static void flush_sends_the_open_packet(void **state)
{
    struct rig *rig = *state;
    rig->fire_per_mille = 0;
    rig->force_fire = 1;
    rig_run(rig, 300);
    assert_int_equal(rig->packets, 0);
    assert_int_equal(rig_command(rig, FLUSH, 0) & PHASE, RECORDING);
    rig_run(rig, 200);
    assert_true(rig->now < 1024);
    assert_delivered(rig, 0, 1);
}

static void design_can_flush_too(void **state)
{
    struct rig *rig = *state;
    rig->fire_per_mille = 0;
    rig->force_fire = 1;
    rig->inputs.flush = true;
    rig_run(rig, 1);
    rig->inputs.flush = false;
    rig_run(rig, 300);
    assert_delivered(rig, 0, 1);
}

static void clash_while_stopped_sends_nothing(void **state)
{
    struct rig *rig = *state;
    rig_stop(rig);
    rig_forget(rig);
    rig->force_fire = 4 | 16;
    rig_run(rig, 2000);
    assert_int_equal(rig->packets, 0);
}

/* A later version may give them a meaning. Nor does setting a trigger touch a recording. */
static void unknown_operations_only_get_a_reply(void **state)
{
    struct rig *rig = *state;
    for (unsigned operation = HISTORY + 1; operation < 256; operation++)
        assert_int_equal(rig_command(rig, operation, 0), RECORDING | UNTOUCHED | HAS_PIN);
    rig->fire_per_mille = 0;
    rig_stop(rig);
    assert_delivered(rig, 0, rig->driven.count);
}

static void noise_changes_nothing(void **state)
{
    static const uint8_t zeros[COMMAND_BYTES];
    struct rig *rig = *state;
    uint8_t stop[COMMAND_BYTES];
    rig_encode(stop, STOP, 1, 0);
    for (size_t bit = 0; bit < 8 * sizeof stop; bit++) {
        stop[bit / 8] ^= (uint8_t)(1 << bit % 8);
        rig_send(rig, stop, sizeof stop);
        stop[bit / 8] ^= (uint8_t)(1 << bit % 8);
        rig_send(rig, stop, bit % (sizeof stop - 1));
        rig_send(rig, zeros, sizeof zeros);
    }
    for (int i = 0; i < 100000; i++) {
        uint8_t noise = (uint8_t)rng_next(&rig->rng);
        rig_send(rig, rng_chance(&rig->rng, 5) ? stop : &noise, 1);
        rig_send(rig, stop + 1, rng_chance(&rig->rng, 10));
    }
    rig->fire_per_mille = 0;
    rig_run(rig, 2000);
    assert_int_equal(rig->replies, 0);
    assert_int_equal(rig_command(rig, IDENTIFY, 0), RECORDING | UNTOUCHED | HAS_PIN);
    assert_delivered(rig, 0, rig->driven.count);
}

/* Each of these errors leaves just one bit of the CRC's remainder wrong. */
static void every_bit_of_the_crc_counts(void **state)
{
    struct rig *rig = *state;
    for (unsigned bit = 0; bit < 32; bit++) {
        uint32_t error = 1U << bit;
        for (int step = 0; step < 32; step++)
            error = error >> 31 ? (error ^ 0xEDB88320) << 1 | 1 : error << 1;
        uint8_t stop[COMMAND_BYTES];
        rig_encode(stop, STOP, 1, 0);
        for (size_t i = 0; i < 4; i++)
            stop[8 + i] ^= (uint8_t)(error >> 8 * i);
        rig_send(rig, stop, sizeof stop);
    }
    rig_run(rig, 1000);
    assert_int_equal(rig->replies, 0);
}

static void short_command_is_none_even_with_its_crc(void **state)
{
    struct rig *rig = *state;
    for (uInt length = 2; length < 8; length++) {
        uint8_t bytes[2 * COMMAND_BYTES] = {0xC5, 0x7A, STOP};
        uLong crc = crc32(0, bytes, length);
        for (size_t i = 0; i < 4; i++)
            bytes[length + i] = (uint8_t)(crc >> 8 * i);
        rig_send(rig, bytes, sizeof bytes);
    }
    rig_run(rig, 1000);
    assert_int_equal(rig->replies, 0);
}

static void command_is_ignored_while_a_reply_is_due(void **state)
{
    struct rig *rig = *state;
    uint8_t two[2 * COMMAND_BYTES];
    rig_encode(two, IDENTIFY, 7, 1);
    rig_encode(two + COMMAND_BYTES, STOP, 8, 2);
    rig->link_percent = 0;
    rig_send(rig, two, sizeof two);
    rig_send(rig, two + COMMAND_BYTES, COMMAND_BYTES);
    rig->link_percent = 100;
    rig_run(rig, 1000);
    assert_int_equal(rig->replies, 1);
    assert_int_equal(rig->reply[27], 7);
    assert_int_equal(rig->reply[28] & PHASE, RECORDING);
    assert_int_equal(rig->reply[64], 1);
}

static void knock_needs_only_one_line(void **state)
{
    static const uint8_t start[] = {0, 255, 0, 0, 255, 255, 0, 0, 0, 255, 255, 255, 0, 255, 255, 0};
    struct rig *rig = *state;
    for (unsigned line = 0; line < 8; line++) {
        /* With the knock's argument of 0, this would disable every event. */
        rig_command(rig, ENABLE_ALL, 3);
        rig->host_percent = line % 2 ? 100 : 30;
        unsigned replies = rig->replies;
        uint8_t stuck = (uint8_t)(rng_next(&rig->rng) & ~(1U << line));
        for (unsigned i = 0; i < 120; i++)
            rig_send(rig, &(uint8_t){(uint8_t)(stuck | (i / 3 % 2) << line)}, 1);
        rig_run(rig, 1000);
        assert_int_equal(rig->replies, replies + 1);
        assert_int_equal(rig->reply[27], 0);
        assert_int_equal(rig->reply[28], RECORDING | UNTOUCHED | HAS_PIN);
        assert_memory_equal(rig->reply + 64, start, sizeof start);
        assert_int_equal(rig->reply[80 + line], 1 << line);
        assert_int_equal(rig->reply[88 + line], 255 - (1 << line));
    }
    rig->fire_per_mille = 0;
    rig_stop(rig);
    assert_delivered(rig, 0, rig->driven.count);
}

/* Runs of three equal bytes, of which the one numbered `odd` has `length` instead. */
static void knock(struct rig *rig, unsigned odd, unsigned length)
{
    for (unsigned run = 0; run < 32; run++)
        for (unsigned i = 0; i < (run == odd ? length : 3); i++)
            rig_send(rig, &(uint8_t){run % 2 ? 0 : 255}, 1);
    rig_send(rig, (uint8_t[]){1, 2}, 2);
}

static void knock_takes_32_runs_and_spoils_no_reply(void **state)
{
    struct rig *rig = *state;
    for (unsigned length = 0; length < 12; length++)
        for (unsigned odd = 0; odd < 32 && length != 3; odd++)
            knock(rig, odd, length);
    rig_run(rig, 500);
    assert_int_equal(rig->replies, 0);
    knock(rig, 0, 3);
    rig_run(rig, 500);
    assert_int_equal(rig->replies, 1);

    uint8_t identify[COMMAND_BYTES];
    rig_encode(identify, IDENTIFY, 7, 1);
    rig->link_percent = 0;
    rig_send(rig, identify, sizeof identify);
    uint64_t sent = rig->now;
    knock(rig, 0, 3);
    rig->link_percent = 100;
    rig_run(rig, 1000);
    assert_int_equal(rig->replies, 2);
    assert_in_range(rig_reply(rig, 40, 8), sent - SLACK, sent + SLACK);
    assert_int_equal(rig->reply[27], 7);
}

static void reset_undoes_every_command(void **state)
{
    struct rig *rig = *state;
    for (uint32_t flags = 0; flags < 8; flags++) {
        rig_stop(rig);
        rig_command(rig, ENABLE_ALL, 0);
        rig_command(rig, START, flags);
        rig_reset(rig);
        rig->force_fire = 1;
        rig_run(rig, 2000);
        rig->fire_per_mille = 0;
        assert_int_equal(rig_command(rig, IDENTIFY, 0), RECORDING | UNTOUCHED | HAS_PIN);
        rig_stop(rig);
        assert_delivered(rig, 0, rig->driven.count);
        assert_int_equal(rig->first_sequence, 0);
        rig->fire_per_mille = 10;
    }
}

/* A reset in any cycle before the bytes take effect leaves no sign of them. */
static void reset_during(struct rig *rig, const uint8_t *bytes, size_t count)
{
    for (size_t moment = 1; moment < count + SLACK; moment++) {
        size_t sent = moment < count ? moment : count;
        rig_send(rig, bytes, sent);
        rig_run(rig, moment - sent);
        rig_reset(rig);
        rig_send(rig, bytes + sent, count - sent);
        rig_run(rig, 200);
        assert_int_equal(rig->replies, 0);
        assert_int_equal(rig_command(rig, IDENTIFY, 0), RECORDING | UNTOUCHED | HAS_PIN);
    }
}

static void reset_cuts_a_command_or_a_knock_short(void **state)
{
    uint8_t bytes[3 * 32 + 1];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i / 3 % 2 ? 0 : 255;
    reset_during(*state, bytes, sizeof bytes);
    rig_encode(bytes, STOP, 1, 0);
    reset_during(*state, bytes, COMMAND_BYTES);
}

static void reply_has_all_of_the_time(void **state)
{
    struct rig *rig = *state;
    rig->inputs.lean = true;
    rig_reset(rig);
    rig->now = 0xFEDCBA9876543210;
    uint64_t sent = rig->now + 2ULL * COMMAND_BYTES;
    rig_command(rig, IDENTIFY, 0);
    assert_in_range(rig_reply(rig, 40, 8), sent - SLACK, sent + SLACK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reply_says_what_the_probe_is),
        TEST(pages_hold_the_metadata),
        TEST(start_and_stop_account_for_everything),
        TEST(events_are_enabled_one_by_one),
        TEST(clash_of_disabled_events_loses_nothing),
        TEST(flush_sends_the_open_packet),
        TEST(design_can_flush_too),
        TEST(clash_while_stopped_sends_nothing),
        TEST(unknown_operations_only_get_a_reply),
        TEST(noise_changes_nothing),
        TEST(every_bit_of_the_crc_counts),
        TEST(short_command_is_none_even_with_its_crc),
        TEST(command_is_ignored_while_a_reply_is_due),
        TEST(knock_needs_only_one_line),
        TEST(knock_takes_32_runs_and_spoils_no_reply),
        TEST(reset_undoes_every_command),
        TEST(reset_cuts_a_command_or_a_knock_short),
        TEST(reply_has_all_of_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
