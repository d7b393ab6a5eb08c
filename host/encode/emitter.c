#include "encode/emitter.h"

#include <inttypes.h>

enum {
    MOST_FILLERS = 1 << 20 /* empty packets, to carry a narrow time over one gap */
};

bool ctfp_emitter_init(struct ctfp_emitter *emitter, const struct ctfp_stream_class *stream,
                       uint64_t instance, struct ctfp_segment_handler handler,
                       struct ctfp_message *error)
{
    *emitter = (struct ctfp_emitter){0};
    ctfp_set_role(&emitter->roles, CTFP_ROLE_MAGIC, CTFP_PACKET_MAGIC);
    ctfp_set_role(&emitter->roles, CTFP_ROLE_STREAM_ID, stream->id);
    ctfp_set_role(&emitter->roles, CTFP_ROLE_STREAM_INSTANCE, instance);
    ctfp_set_role(&emitter->roles, CTFP_ROLE_SEQUENCE, 0);
    ctfp_set_role(&emitter->roles, CTFP_ROLE_DISCARDED, 0);
    return ctfp_packer_init(&emitter->packer, stream, handler, error);
}

void ctfp_emitter_free(struct ctfp_emitter *emitter)
{
    ctfp_packer_free(&emitter->packer);
}

static uint64_t clock_of(const struct ctfp_emitter *emitter)
{
    return emitter->packer.encoder.clock;
}

static bool refuse_time(struct ctfp_emitter *emitter, uint64_t cycles)
{
    struct ctfp_message *error = emitter->packer.encoder.error;
    ctfp_fail(error, NULL,
              "the timestamps of stream %" PRIu64 " are too narrow to get from cycle %" PRIu64
              " to cycle %" PRIu64,
              emitter->packer.stream->id, clock_of(emitter), cycles);
    return ctfp_hint(error, "a gap so long takes a wider timestamp, or packets with a "
                            "'timestamp_begin'");
}

static bool open_next(struct ctfp_emitter *emitter, uint64_t begin)
{
    ctfp_set_role(&emitter->roles, CTFP_ROLE_PACKET_BEGIN, begin);
    emitter->has_started = true;
    bool good = ctfp_packer_open(&emitter->packer, emitter->head, &emitter->roles);
    emitter->roles.values[CTFP_ROLE_SEQUENCE]++;
    return good;
}

/* A reader sees a narrow time wrap only if some packet begins in each of its periods. */
static bool approach(struct ctfp_emitter *emitter, uint64_t begin)
{
    const struct ctfp_stream_class *stream = emitter->packer.stream;
    uint64_t mask = ctfp_role_mask(stream, CTFP_ROLE_PACKET_BEGIN);
    if (!mask || begin - clock_of(emitter) <= mask)
        return true;
    if (!ctfp_has_sizes(stream) || begin < clock_of(emitter) ||
        (begin - clock_of(emitter)) / mask > MOST_FILLERS)
        return refuse_time(emitter, begin);
    while (begin - clock_of(emitter) > mask)
        if (!open_next(emitter, clock_of(emitter) + mask) || !ctfp_emitter_close(emitter))
            return false;
    return true;
}

bool ctfp_emitter_marks_loss(const struct ctfp_emitter *emitter)
{
    struct ctfp_loss_edge edge = emitter->loss_begin;
    if (!ctfp_emitter_has_loss(emitter) || !ctfp_has_sizes(emitter->packer.stream))
        return false;
    return emitter->has_started ? edge.known && edge.cycles > clock_of(emitter)
                                : edge.known || emitter->lost_packets;
}

static bool mark_start_of_loss(struct ctfp_emitter *emitter, uint64_t next_begin)
{
    struct ctfp_loss_edge edge = emitter->loss_begin;
    uint64_t time = edge.known ? CTFP_MIN(edge.cycles, next_begin) : 0;
    return approach(emitter, time) && open_next(emitter, time) && ctfp_emitter_close(emitter);
}

bool ctfp_emitter_open(struct ctfp_emitter *emitter, uint64_t begin)
{
    if ((ctfp_emitter_marks_loss(emitter) && !mark_start_of_loss(emitter, begin)) ||
        !approach(emitter, begin))
        return false;
    emitter->roles.values[CTFP_ROLE_SEQUENCE] += emitter->lost_packets;
    emitter->roles.values[CTFP_ROLE_DISCARDED] += emitter->lost_events;
    emitter->lost_packets = emitter->lost_events = 0;
    if (!open_next(emitter, begin))
        return false;
    if (emitter->lost_at_least)
        ctfp_packer_set_at_least(&emitter->packer);
    emitter->lost_at_least = false;
    return true;
}

bool ctfp_emitter_close(struct ctfp_emitter *emitter)
{
    struct ctfp_packer *packer = &emitter->packer;
    return !packer->is_open ||
           ctfp_packer_close(packer, CTFP_MAX(clock_of(emitter), packer->begin), 0);
}

bool ctfp_emitter_add(struct ctfp_emitter *emitter, const struct ctfp_entry *entry)
{
    struct ctfp_packer *packer = &emitter->packer;
    if (!packer->is_open && !ctfp_emitter_open(emitter, entry->cycles))
        return false;
    enum ctfp_outcome outcome = ctfp_packer_add(packer, entry);
    bool another_would_help =
        outcome == CTFP_PACKET_FULL
            ? !packer->is_empty
            : outcome == CTFP_OUT_OF_REACH && packer->stream->roles[CTFP_ROLE_PACKET_BEGIN];
    if (another_would_help && ctfp_has_sizes(packer->stream)) {
        if (!ctfp_emitter_close(emitter) || !ctfp_emitter_open(emitter, entry->cycles))
            return false;
        outcome = ctfp_packer_add(packer, entry);
    }
    if (outcome == CTFP_PACKET_FULL)
        return ctfp_fail(packer->encoder.error, NULL,
                         "this '%s' is too large for a packet, which holds %" PRIu64 " bits",
                         entry->class->name, packer->most_bits);
    return outcome == CTFP_OUT_OF_REACH ? refuse_time(emitter, entry->cycles)
                                        : outcome == CTFP_WRITTEN;
}

bool ctfp_emitter_lose(struct ctfp_emitter *emitter, uint64_t packets, uint64_t events,
                       struct ctfp_loss_edge begin, struct ctfp_loss_edge end)
{
    const struct ctfp_stream_class *stream = emitter->packer.stream;
    uint64_t steps = ctfp_packer_number_mask(&emitter->packer);
    bool can_show = ctfp_has_sizes(stream) || !emitter->has_started;
    if (!can_show || (packets && packets >= steps - emitter->lost_packets) ||
        events > ctfp_role_mask(stream, CTFP_ROLE_DISCARDED) - emitter->lost_events)
        return false;
    if (!ctfp_emitter_has_loss(emitter))
        emitter->loss_begin = begin;
    emitter->loss_end = end;
    emitter->lost_packets += packets;
    emitter->lost_events += events;
    return true;
}

bool ctfp_emitter_finish(struct ctfp_emitter *emitter)
{
    if (!ctfp_emitter_close(emitter))
        return false;
    if (!ctfp_emitter_has_loss(emitter))
        return true;
    uint64_t time = CTFP_MAX(emitter->loss_begin.cycles, emitter->loss_end.cycles);
    return ctfp_emitter_open(emitter, CTFP_MAX(time, clock_of(emitter))) &&
           ctfp_emitter_close(emitter);
}
