#include "varied.h"

#include <stdbool.h>
#include <string.h>

enum event_id {
    SWITCH,
    OPEN,
    RECEIVE,
    TICK,
    SAMPLE,
    CLASSES,
};

enum {
    EXTENDED = 65535,
    LONGEST_EVENT = 400,
    SCALE_BITS = 10
};

struct blob varied_metadata(void)
{
    struct blob text = {0};
    blob_print(
        &text, "%s",
        "/* CTF 1.8 */\n"
        "typealias integer { size = 8; align = 8; } := u8;\n"
        "typealias integer { size = 16; align = 8; } := u16;\n"
        "typealias integer { size = 32; align = 8; } := u32;\n"
        "typealias integer { size = 64; align = 8; } := u64;\n"
        "typealias integer { size = 32; align = 8; signed = true; } := s32;\n"
        "typealias integer { size = 8; align = 8; encoding = UTF8; } := letter;\n"
        "trace {\n"
        "    major = 1; minor = 8; byte_order = le;\n"
        "    packet.header := struct { u32 magic; u32 stream_id; u64 stream_instance_id; };\n"
        "};\n"
        "env { hostname = \"bench\"; };\n"
        "clock { name = monotonic; freq = 1000000000; offset_s = 1500000000; offset = 900000000; "
        "};\n"
        "typealias integer { size = 32; align = 8; map = clock.monotonic.value; } := time32;\n"
        "typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := time64;\n"
        "stream {\n"
        "    id = 0;\n"
        "    packet.context := struct {\n"
        "        time64 timestamp_begin; time64 timestamp_end; u64 content_size; u64 packet_size;\n"
        "        u64 packet_seq_num; u64 events_discarded; u32 cpu_id;\n"
        "    };\n"
        "    event.header := struct {\n"
        "        enum : u16 { compact = 0 ... 65534, extended = 65535 } id;\n"
        "        variant <id> {\n"
        "            struct { time32 timestamp; } compact;\n"
        "            struct { u32 id; time64 timestamp; } extended;\n"
        "        } v;\n"
        "    };\n"
        "    event.context := struct { s32 _vpid; };\n"
        "};\n"
        "event { name = sched_switch; id = 0; stream_id = 0; fields := struct {\n"
        "    letter _prev_comm[16]; s32 _prev_tid; letter _next_comm[16]; s32 _next_tid;\n"
        "}; };\n"
        "event { name = file_open; id = 1; stream_id = 0; fields := struct {\n"
        "    string _path; integer { size = 32; align = 8; base = 16; } _flags;\n"
        "    enum : u8 { \"read\", \"write\", \"both\", \"odd\" = 3 ... 200 } _mode;\n"
        "}; };\n"
        "event { name = net_receive; id = 2; stream_id = 0; fields := struct {\n"
        "    integer { size = 16; align = 8; byte_order = be; } _port;\n"
        "    u16 __data_length; u8 _data[__data_length];\n"
        "}; };\n"
        "event { name = timer_tick; id = 3; stream_id = 0; fields := struct {\n"
        "    integer { size = 64; align = 8; base = 16; } _timer; u64 _expires;\n"
        "}; };\n"
        "event { name = sample; id = 4; stream_id = 0; fields := struct {\n"
        "    enum : u8 { none, level, note } _kind;\n"
        "    variant <_kind> {\n"
        "        struct { } none;\n"
        "        floating_point { exp_dig = 11; mant_dig = 53; align = 8; } level;\n"
        "        string note;\n"
        "    } _value;\n"
        "}; };\n");
    return text;
}

struct pen {
    uint8_t bytes[LONGEST_EVENT];
    size_t size;
    uint64_t random;
};

static void put(struct pen *pen, uint64_t value, size_t bytes)
{
    for (; bytes; bytes--, value >>= 8)
        pen->bytes[pen->size++] = (uint8_t)value;
}

/* Of any number of digits. */
static void put_random(struct pen *pen, size_t bytes)
{
    uint64_t value = random_next(&pen->random) >> (64 - 8 * bytes);
    put(pen, value >> random_below(&pen->random, 8 * bytes), bytes);
}

/* In a field of `size` bytes, or if that is 0 with a NUL after it. */
static void put_text(struct pen *pen, size_t size)
{
    static const char *const texts[] = {
        "swapper/0",
        "kworker/u16:2",
        "/usr/share/zoneinfo/America/Argentina/Buenos_Aires",
        "X",
        "sshd",
        "/etc/ld.so.cache",
        "Xorg",
        "/proc/self/maps",
        "say \"what?\"\tand\\or caf\xc3\xa9",
    };
    const char *text = texts[random_below(&pen->random, sizeof texts / sizeof *texts)];
    size_t length = strlen(text);
    for (size_t i = 0; i < (size ? size : length + 1); i++)
        put(pen, i < length ? (uint8_t)text[i] : 0, 1);
}

static void put_sample(struct pen *pen)
{
    uint64_t kind = random_below(&pen->random, 3);
    double level = (double)random_below(&pen->random, 1000000) / (1 << SCALE_BITS);
    uint64_t bits;
    memcpy(&bits, &level, sizeof bits);
    put(pen, kind, 1);
    put(pen, bits, kind == 1 ? 8 : 0);
    if (kind == 2)
        put_text(pen, 0);
}

static void put_payload(struct pen *pen, enum event_id id)
{
    uint64_t length = random_below(&pen->random, 24);
    if (id == SWITCH) {
        for (int i = 0; i < 2; i++) {
            put_text(pen, 16);
            put_random(pen, 4);
        }
    } else if (id == OPEN) {
        put_text(pen, 0);
        put_random(pen, 4);
        put_random(pen, 1);
    } else if (id == RECEIVE) {
        put_random(pen, 2);
        for (put(pen, length, 2); length; length--)
            put_random(pen, 1);
    } else if (id == TICK) {
        put_random(pen, 8);
        put_random(pen, 8);
    } else {
        put_sample(pen);
    }
}

static void put_event(struct pen *pen, uint64_t clock)
{
    enum event_id id = (enum event_id)random_below(&pen->random, CLASSES);
    bool is_extended = random_below(&pen->random, 50) == 0;
    put(pen, EXTENDED, is_extended ? 2 : 0);
    put(pen, id, is_extended ? 4 : 2);
    put(pen, clock, is_extended ? 8 : 4);
    put(pen, random_below(&pen->random, 30000), 4);
    put_payload(pen, id);
}

struct blob varied_stream(uint64_t seed, unsigned instance, size_t events, size_t packet_bytes)
{
    struct blob stream = {0};
    struct pen pen = {.random = seed * VARIED_STREAMS + instance};
    for (uint64_t clock = 0, sequence = 0; events; sequence++) {
        struct blob packet = {0};
        uint64_t begin = clock;
        for (; events && VARIED_HEADER_BYTES + packet.size + LONGEST_EVENT <= packet_bytes;
             events--) {
            clock += random_below(&pen.random, 40) * 1000;
            pen.size = 0;
            put_event(&pen, clock);
            blob_add(&packet, pen.bytes, pen.size);
        }
        uint64_t content = VARIED_HEADER_BYTES + packet.size;
        uint64_t padding = -content % 64;
        const uint64_t numbers[] = {
            0xC1FC1FC1, instance, begin, clock, content * 8, (content + padding) * 8, sequence, 0};
        pen.size = 0;
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            put(&pen, numbers[i], 8);
        put(&pen, instance, 4);
        blob_add(&stream, pen.bytes, pen.size);
        blob_add(&stream, packet.data, packet.size);
        blob_add(&stream, (char[64]){0}, (size_t)padding);
        blob_free(&packet);
    }
    return stream;
}
