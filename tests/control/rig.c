#include "rig.h"

#include <string.h>
#include <zlib.h>

#include "with_cmocka.h"

enum {
    SOURCES = 5,
    PATIENCE = 1000000
};

static const struct source {
    uint32_t id;
    unsigned offset, width;
} sources[SOURCES] = {{0, 0, 70}, {1, 70, 12}, {2, 82, 0}, {1, 82, 12}, {40, 94, 8}};

static uint64_t bits_at(const uint8_t *bytes, size_t at, size_t count)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value |= (uint64_t)(bytes[(at + i) / 8] >> (at + i) % 8 & 1) << i;
    return value;
}

static uint64_t field(const uint8_t *bytes, size_t byte, size_t count)
{
    return bits_at(bytes, 8 * byte, 8 * count);
}

static void add_event(struct events *events, uint64_t time, const struct source *source,
                      const uint8_t *bytes, size_t at)
{
    size_t low = source->width < 64 ? source->width : 64;
    assert_true(events->count < MOST_EVENTS);
    events->items[events->count++] =
        (struct event){time, bits_at(bytes, at, low), source->id,
                       (uint32_t)bits_at(bytes, at + low, source->width - low)};
}

/* Gives the place of the next. */
static size_t take_event(struct rig *rig, size_t at)
{
    at = (at + 7) / 8 * 8;
    uint64_t id = bits_at(rig->bytes, at, 5);
    uint64_t time = field(rig->bytes, 48, 8) >> 27 << 27 | bits_at(rig->bytes, at + 5, 27);
    size_t id_bits = id == 31 ? 32 : id == 30 ? 8 : 0;
    id = id_bits ? bits_at(rig->bytes, at + 32, id_bits) : id;
    at += 32 + id_bits;

    size_t s = 0;
    while (s + 1 < SOURCES && sources[s].id != id)
        s++;
    assert_int_equal(sources[s].id, id);
    add_event(&rig->delivered, time, &sources[s], rig->bytes, at);
    return at + sources[s].width;
}

static void take_packet(struct rig *rig)
{
    assert_int_equal(field(rig->bytes, 0, 4), 0xC1FC1FC1);
    assert_int_equal(field(rig->bytes, rig->length - 4, 4),
                     crc32(0, rig->bytes, (uInt)rig->length - 4));
    if (rig->bytes[20] == 255) {
        assert_int_equal(rig->length, REPLY_BYTES);
        memcpy(rig->reply, rig->bytes, REPLY_BYTES);
        rig->replies++;
        return;
    }
    rig->discarded = field(rig->bytes, 32, 8);
    if (rig->packets++ == 0) {
        rig->first_sequence = rig->next_sequence = field(rig->bytes, 26, 6);
        rig->first_discarded = rig->discarded;
    }
    assert_int_equal(field(rig->bytes, 26, 6), rig->next_sequence++);
    size_t at = 448;
    while (at < field(rig->bytes, 24, 2))
        at = take_event(rig, at);
    assert_int_equal(at, field(rig->bytes, 24, 2));
}

static void take_byte(struct rig *rig, uint8_t byte)
{
    assert_true(rig->length < sizeof rig->bytes);
    rig->bytes[rig->length++] = byte;
    if (rig->length > 24 && 8 * rig->length == field(rig->bytes, 22, 2)) {
        take_packet(rig);
        rig->length = 0;
    }
}

static void drive_design(struct rig *rig)
{
    uint8_t payload[16];
    for (size_t i = 0; i < sizeof payload; i++)
        payload[i] = (uint8_t)rng_next(&rig->rng);
    for (size_t i = 0; i < 4; i++)
        rig->inputs.payload[i] = (uint32_t)bits_at(payload, 32 * i, i < 3 ? 32 : 6);

    unsigned fire = 0;
    for (size_t s = 0; s < SOURCES; s++)
        fire |= (unsigned)(rng_below(&rig->rng, 1000) < rig->fire_per_mille) << s;
    fire &= fire & 4 ? ~16U : ~0U; /* those two share their bits */
    rig->inputs.fire = rig->force_fire ? rig->force_fire : (uint8_t)fire;
    rig->force_fire = 0;

    for (size_t s = 0; s < SOURCES; s++)
        if (rig->inputs.fire >> s & 1)
            add_event(&rig->driven, rig->now, &sources[s], payload, sources[s].offset);
}

static void cycle(struct rig *rig)
{
    drive_design(rig);
    rig->inputs.time_in = rig->now++;
    rig->inputs.tx_ready = rng_chance(&rig->rng, rig->link_percent);
    int offered = control_model_cycle(rig->model, &rig->inputs);
    rig->inputs.rx_valid = false;
    rig->inputs.rx_data = (uint8_t)rng_next(&rig->rng);

    if (rig->held >= 0)
        assert_int_equal(offered, rig->held);
    if (rig->length > 0 && !control_model_may_pause(rig->model))
        assert_true(offered >= 0);
    rig->held = rig->inputs.tx_ready ? -1 : offered;
    if (offered >= 0 && rig->inputs.tx_ready)
        take_byte(rig, (uint8_t)offered);
}

void rig_run(struct rig *rig, uint64_t cycles)
{
    while (cycles--)
        cycle(rig);
}

void rig_forget(struct rig *rig)
{
    rig->driven.count = rig->delivered.count = 0;
    rig->packets = 0;
}

void rig_reset(struct rig *rig)
{
    rig->inputs.rst = true;
    rig->inputs.fire = 31;
    control_model_cycle(rig->model, &rig->inputs);
    rig->inputs.rst = false;
    rig->now = rig->length = rig->replies = 0;
    rig->held = -1;
    rig_forget(rig);
}

void rig_send(struct rig *rig, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        while (!rng_chance(&rig->rng, rig->host_percent))
            cycle(rig);
        rig->inputs.rx_data = bytes[i];
        rig->inputs.rx_valid = true;
        cycle(rig);
    }
}

void rig_encode(uint8_t command[COMMAND_BYTES], unsigned operation, uint8_t tag, uint32_t argument)
{
    memcpy(command, (uint8_t[]){0xC5, 0x7A, (uint8_t)operation, tag}, 4);
    for (size_t i = 0; i < 4; i++)
        command[4 + i] = (uint8_t)(argument >> 8 * i);
    for (size_t i = 0; i < 4; i++)
        command[8 + i] = (uint8_t)(crc32(0, command, 8) >> 8 * i);
}

unsigned rig_command(struct rig *rig, unsigned operation, uint32_t argument)
{
    uint8_t bytes[2 * COMMAND_BYTES] = {0};
    unsigned replies = rig->replies;
    rig_encode(bytes + COMMAND_BYTES, operation, ++rig->tag, argument);
    rig_send(rig, bytes, sizeof bytes);
    for (unsigned waited = 0; rig->replies == replies; waited++) {
        assert_true(waited < PATIENCE);
        cycle(rig);
    }
    assert_int_equal(rig->reply[27], rig->tag);
    return rig->reply[28];
}

void rig_stop(struct rig *rig)
{
    for (unsigned tries = 0; !(rig_command(rig, STOP, 0) & QUIET); tries++)
        assert_true(tries < 1000);
}

uint64_t rig_reply(const struct rig *rig, size_t byte, size_t bytes)
{
    return field(rig->reply, byte, bytes);
}
