#include "bench.h"

#include <inttypes.h>

#include "with_cmocka.h"

#define SETTLE_LIMIT 1000000

void bench_start(struct bench *bench, const char *name)
{
    bench_stop(bench);
    recording_open(&bench->recording, name, &bench->parameters);

    /* Nothing that happens during reset is recorded. */
    bench->inputs.rst = true;
    bench->inputs.fire = bench_all_sources(bench);
    probe_model_cycle(bench->model, &bench->inputs);
    bench->inputs.rst = false;

    bench->reader = (struct packet_reader){0};
    bench->outputs = (struct probe_outputs){0};
    bench->link_percent = 100;
    bench->now = 0;
}

void bench_stop(struct bench *bench)
{
    if (bench->recording.stream)
        recording_close(&bench->recording);
    bench->recording.stream = NULL;
}

static void take_byte(struct bench *bench, uint8_t byte, bool is_last)
{
    putc(byte, bench->recording.stream);
    const char *fault = packet_reader_take(&bench->reader, byte);
    if (fault)
        fail_msg("in cycle %" PRIu64 ", %s", bench->now, fault);

    assert_int_equal(is_last, bench->reader.length == 0);
    if (is_last) {
        const struct packet *packet = &bench->reader.latest;
        assert_true(packet->bytes <= bench->parameters.packet_bytes);
        assert_true(packet->end < bench->now);
        assert_int_equal(packet->stream_id, bench->parameters.stream_id);
        assert_int_equal(packet->instance_id, bench->parameters.instance_id);
    }
}

static void take_word(struct bench *bench)
{
    uint64_t data = bench->outputs.tx_data;
    unsigned last = bench->outputs.tx_last;
    bool has_ended = false;
    for (unsigned i = 0; i < bench->parameters.tx_bytes && !has_ended;
         i++, data >>= 8, last >>= 1) {
        has_ended = last & 1;
        take_byte(bench, (uint8_t)data, has_ended);
    }
    assert_int_equal(data | last, 0);
}

void bench_cycle(struct bench *bench, uint64_t fire)
{
    struct probe_inputs *inputs = &bench->inputs;
    struct probe_outputs before = bench->outputs;
    bool was_held = before.tx_valid && !inputs->tx_ready;

    /* The payloads change in the cycle after an event too, so that a late sample shows. */
    if (fire || inputs->fire)
        for (size_t i = 0; i < PAYLOAD_WORDS; i++)
            inputs->payload[i] = (uint32_t)rng_next(&bench->rng);
    inputs->fire = fire;
    inputs->flush = bench->flush;
    inputs->time_in = bench->parameters.external_time ? bench->now : ~bench->now;
    inputs->tx_ready = rng_chance(&bench->rng, bench->link_percent);
    if (fire)
        recording_log(&bench->recording, bench->now, inputs);
    bench->outputs = probe_model_cycle(bench->model, inputs);

    if (was_held || (bench->reader.length > 0 && bench->parameters.tx_bytes == 1))
        assert_true(bench->outputs.tx_valid);
    if (was_held) {
        assert_int_equal(bench->outputs.tx_data, before.tx_data);
        assert_int_equal(bench->outputs.tx_last, before.tx_last);
    }
    if (bench->outputs.tx_valid && inputs->tx_ready)
        take_word(bench);
    bench->flush = false;
    bench->now++;
}

void bench_idle(struct bench *bench, uint64_t cycles)
{
    while (cycles--)
        bench_cycle(bench, 0);
}

void bench_skip_to(struct bench *bench, uint64_t later)
{
    assert_true(later >= bench->now);
    if (bench->parameters.external_time)
        bench->now = later;
    else
        bench_idle(bench, later - bench->now);
}

void bench_settle(struct bench *bench)
{
    /* Filling a packet takes no longer than sending one. */
    unsigned long_enough = bench->parameters.packet_bytes + 100;
    uint64_t start = bench->now;

    bench->link_percent = 100;
    for (unsigned quiet = 0; quiet < long_enough;) {
        bench_cycle(bench, 0);
        quiet = bench->outputs.tx_valid ? 0 : quiet + 1;
        assert_true(bench->now - start < SETTLE_LIMIT);
    }
}

void bench_drain(struct bench *bench)
{
    bench->flush = true;
    bench_settle(bench);
}

uint64_t bench_all_sources(const struct bench *bench)
{
    return UINT64_MAX >> (64 - bench->parameters.sources);
}

uint64_t bench_some_sources(struct bench *bench)
{
    uint64_t one = UINT64_C(1) << rng_below(&bench->rng, bench->parameters.sources);
    uint64_t others = rng_next(&bench->rng) & bench_all_sources(bench);
    return rng_chance(&bench->rng, 50) ? one : one | others;
}
