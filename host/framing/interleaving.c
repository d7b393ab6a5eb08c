#include "framing/interleaving.h"

#include "framing/packet.h"

/* Two windows, each of which one packet may overfill, fit in CTFP_INTERLEAVED_BYTES. */
enum {
    WINDOW_BYTES = CTFP_INTERLEAVED_BYTES / 4,
    LARGEST_PACKET = CTFP_INTERLEAVED_BYTES / 8,
};

static size_t find(const struct ctfp_interleaving *interleaving, struct ctfp_stream_key key)
{
    size_t at = 0;
    while (at < interleaving->count && !ctfp_same_key(interleaving->streams[at].key, key))
        at++;
    return at;
}

/* Whether all that came before the last whole window is over when the stream's latest packet
 * begins. */
static bool keeps_up(const struct ctfp_interleaving *interleaving,
                     const struct ctfp_interleaved_stream *stream)
{
    uint64_t slack = CTFP_MIN(stream->begin / 2, ctfp_time_slack(stream->key.stream)) * 2;
    return !stream->is_apart &&
           (interleaving->windows < 2 || stream->begin - slack > interleaving->window_ends[1]);
}

void ctfp_interleaving_add(struct ctfp_interleaving *interleaving, const struct ctfp_header *header)
{
    size_t at = find(interleaving, ctfp_key_of(header));
    interleaving->is_unknown |=
        at == CTFP_MOST_INTERLEAVED || header->packet_bytes > LARGEST_PACKET ||
        !ctfp_has_full_time(header->stream, CTFP_ROLE_PACKET_BEGIN) ||
        !ctfp_has_full_time(header->stream, CTFP_ROLE_PACKET_END) ||
        !header->roles[CTFP_ROLE_PACKET_END] ||
        (at && header->stream->clock != interleaving->streams->key.stream->clock);
    if (interleaving->is_unknown)
        return;
    struct ctfp_interleaved_stream *stream = &interleaving->streams[at];
    interleaving->count += at == interleaving->count;
    stream->key = ctfp_key_of(header);
    stream->begin = CTFP_MIN(stream->begin, header->roles[CTFP_ROLE_PACKET_BEGIN]);
    stream->is_apart = !keeps_up(interleaving, stream);
    stream->begin = header->roles[CTFP_ROLE_PACKET_BEGIN];

    interleaving->latest_end =
        CTFP_MAX(interleaving->latest_end, header->roles[CTFP_ROLE_PACKET_END]);
    interleaving->window_bytes += sizeof(struct ctfp_packet) + header->packet_bytes;
    if (interleaving->window_bytes >= WINDOW_BYTES) {
        interleaving->window_ends[1] = interleaving->window_ends[0];
        interleaving->window_ends[0] = interleaving->latest_end;
        interleaving->window_bytes = 0;
        interleaving->windows++;
    }
}

bool ctfp_is_closely_interleaved(const struct ctfp_interleaving *interleaving,
                                 struct ctfp_stream_key key)
{
    size_t at = find(interleaving, key);
    return !interleaving->is_unknown && at < interleaving->count &&
           keeps_up(interleaving, &interleaving->streams[at]);
}
