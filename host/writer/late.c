/*
 * Puts a packet that came late into the gap that it left, since other readers refuse a stream whose
 * time goes back. A reader knows it for late only within 64 packets, so little has to move.
 */
#include "reader/stream.h"
#include "writer/writer.h"

static uint64_t role_of(const struct ctfp_output_stream *output, enum ctfp_role role)
{
    return output->cursor.head.roles[role];
}

static uint64_t spool_size(const struct ctfp_output_stream *output)
{
    FILE *file = output->file->spool.file;
    return file ? (uint64_t)ftello(file) : 0;
}

void ctfp_note_gap(struct ctfp_output_stream *output, uint64_t missing)
{
    const uint64_t *written = output->emitter.roles.values;
    uint64_t number = role_of(output, CTFP_ROLE_SEQUENCE);
    output->gaps[output->gap_count++ % CTFP_REMEMBERED_GAPS] = (struct ctfp_gap){
        .next_number = number,
        .missing = missing,
        .offset = spool_size(output),
        .number_shift = written[CTFP_ROLE_SEQUENCE] - 1 - number,
        .discarded_shift = written[CTFP_ROLE_DISCARDED] - role_of(output, CTFP_ROLE_DISCARDED),
    };
}

/* How many packets the cursor's comes before the end of the gap. */
static uint64_t distance_to(const struct ctfp_output_stream *output, const struct ctfp_gap *gap)
{
    return (gap->next_number - role_of(output, CTFP_ROLE_SEQUENCE)) &
           ctfp_packer_number_mask(&output->emitter.packer);
}

/* With narrow times, a late packet's events have been given times that depend on its lateness. */
static struct ctfp_gap *find_gap(struct ctfp_output_stream *output)
{
    const struct ctfp_stream_class *stream_class = output->source;
    if (stream_class->clock && !ctfp_has_full_time(stream_class, CTFP_ROLE_PACKET_BEGIN))
        return NULL;
    for (size_t age = 1; age <= CTFP_MIN(output->gap_count, (size_t)CTFP_REMEMBERED_GAPS); age++) {
        struct ctfp_gap *gap = &output->gaps[(output->gap_count - age) % CTFP_REMEMBERED_GAPS];
        if (distance_to(output, gap) - 1 < gap->missing)
            return gap;
    }
    return NULL;
}

/* At the end of the spool, as if its turn had come. */
static bool write_packet(struct ctfp_output_stream *output, const struct ctfp_gap *gap,
                         const struct ctfp_segment *segment)
{
    struct ctfp_emitter *emitter = &output->emitter;
    struct ctfp_emitter before = *emitter;
    uint64_t *roles = emitter->roles.values;
    uint64_t begin = output->stream->decoder.packet_begin;
    roles[CTFP_ROLE_SEQUENCE] = role_of(output, CTFP_ROLE_SEQUENCE) + gap->number_shift;
    roles[CTFP_ROLE_DISCARDED] = role_of(output, CTFP_ROLE_DISCARDED) + gap->discarded_shift;
    emitter->lost_packets = emitter->lost_events = 0;
    emitter->packer.encoder.clock = begin;
    bool good = ctfp_emitter_open(emitter, begin) && ctfp_copy_segment(output, segment);
    emitter->roles = before.roles;
    emitter->lost_packets = before.lost_packets;
    emitter->lost_events = before.lost_events;
    emitter->packer.encoder.clock = before.packer.encoder.clock;
    return good;
}

bool ctfp_copy_late_packet(struct ctfp_output_stream *output, const struct ctfp_segment *segment)
{
    ctfp_writer *writer = output->writer;
    struct ctfp_gap *gap = find_gap(output);
    if (!gap) {
        ctfp_note_unrecorded(output, "a packet that came late has no place, and is left out");
        return true;
    }
    uint64_t start = spool_size(output);
    if (!write_packet(output, gap, segment))
        return false;
    uint64_t size = spool_size(output) - start;
    if (!ctfp_spool_move_back(&output->file->spool, start, gap->offset, &writer->error))
        return false;

    struct ctfp_gap earlier = *gap;
    earlier.next_number = role_of(output, CTFP_ROLE_SEQUENCE);
    earlier.missing -= distance_to(output, gap);
    gap->missing = distance_to(output, gap) - 1;
    for (size_t i = 0; i < CTFP_REMEMBERED_GAPS; i++)
        output->gaps[i].offset += output->gaps[i].offset >= earlier.offset ? size : 0;
    if (earlier.missing)
        output->gaps[output->gap_count++ % CTFP_REMEMBERED_GAPS] = earlier;
    return true;
}
