/*
 * repeat-trace TRACE FOLDER TIMES: makes a long trace of a short one, without its metadata.
 *
 * Each stream's packets are written again and again. Only their full timestamps, counters and
 * CRCs change. The trace must be little-endian, and lack no packet.
 */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "reader/reader.h"

/* Time leaps by multiples of this between rounds, so that narrower stamps need not change. */
#define LEAP (UINT64_C(1) << 32)

/* A number to be raised in each round; or, with no leaf, the end of a packet. */
struct patch {
    const struct ctfp_leaf *leaf;
    uint64_t position, value;
};

struct stream {
    struct ctfp_buffer bytes, patches;
    uint64_t packets, discarded, earliest, latest;
    bool has_crc;
};

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "repeat-trace: %s\n", what);
        exit(1);
    }
}

static void add_patch(struct stream *stream, struct patch patch)
{
    require(ctfp_buffer_append(&stream->patches, &patch, sizeof patch), "out of memory");
}

static void see_number(void *context, const struct ctfp_leaf *leaf, uint64_t position,
                       uint64_t value)
{
    struct stream *stream = context;
    enum ctfp_role role = leaf->field->role;
    bool is_time = role == CTFP_ROLE_TIMESTAMP || role == CTFP_ROLE_PACKET_BEGIN ||
                   role == CTFP_ROLE_PACKET_END;
    if (is_time ? leaf->bits <= 32 : role != CTFP_ROLE_SEQUENCE && role != CTFP_ROLE_DISCARDED)
        return;
    require(!leaf->big_endian, "the trace is big-endian");
    add_patch(stream, (struct patch){leaf, stream->bytes.size * 8 + position, value});
    stream->earliest = is_time ? CTFP_MIN(stream->earliest, value) : stream->earliest;
    stream->latest = is_time ? CTFP_MAX(stream->latest, value) : stream->latest;
}

static void see_text(void *context, const struct ctfp_field *field, uint64_t position,
                     uint64_t bits)
{
    (void)context, (void)field, (void)position, (void)bits;
}

static void add_packet(struct stream *stream, const struct ctfp_plan *plan, const uint8_t *bytes,
                       size_t size)
{
    struct ctfp_decoder decoder;
    struct ctfp_header head;
    require(ctfp_decoder_init(&decoder, plan), "out of memory");
    decoder.careful = true;
    decoder.observer = &(struct ctfp_observer){see_number, see_text, stream};
    require(ctfp_decode_header(&decoder, bytes, size, &head), "a packet is damaged");
    ctfp_decode_begin(&decoder, &head, size, CTFP_NO_TIME_BEFORE, false);
    ctfp_decode_ahead(&decoder);
    require(decoder.fault.kind == CTFP_FAULT_NONE, "an event is damaged");
    ctfp_decoder_free(&decoder);
    require(ctfp_buffer_append(&stream->bytes, bytes, size), "out of memory");
    add_patch(stream, (struct patch){.position = stream->bytes.size * 8});
    stream->packets++;
    stream->discarded = head.roles[CTFP_ROLE_DISCARDED];
}

static struct stream load_stream(const ctfp_reader *reader, const struct ctfp_demux_spec *spec)
{
    struct stream stream = {.earliest = UINT64_MAX, .has_crc = spec->plan->model->has_crc_trailer};
    struct ctfp_scanner scanner;
    struct ctfp_message error;
    require(ctfp_scanner_init(&scanner, spec->plan, &reader->settings, &error), error.cause);
    for (size_t i = 0; i < spec->file_count; i++) {
        require(ctfp_scanner_open(&scanner, &spec->files[i], &error), error.cause);
        struct ctfp_frame frame;
        const uint8_t *bytes;
        while (ctfp_scanner_next(&scanner, CTFP_NO_DEADLINE, &frame, &bytes, &error) ==
                   CTFP_FILL_DONE &&
               frame.kind == CTFP_FRAME_GOOD)
            add_packet(&stream, spec->plan, bytes, frame.size);
    }
    ctfp_scanner_free(&scanner);
    return stream;
}

static void put_bits(uint8_t *bytes, uint64_t position, unsigned bits, uint64_t value)
{
    for (unsigned piece; bits; bits -= piece, position += piece, value >>= piece) {
        unsigned skip = position % 8;
        piece = CTFP_MIN(bits, 8 - skip);
        uint64_t mask = ctfp_mask(piece) << skip;
        bytes[position / 8] = (uint8_t)((bytes[position / 8] & ~mask) | (value << skip & mask));
    }
}

static void write_round(struct stream *stream, uint64_t round, uint64_t period, FILE *file)
{
    uint8_t *bytes = stream->bytes.data;
    size_t start = 0;
    for (size_t i = 0; i < CTFP_ITEM_COUNT(stream->patches, struct patch); i++) {
        struct patch patch = CTFP_ITEMS(stream->patches, struct patch)[i];
        if (patch.leaf) {
            enum ctfp_role role = patch.leaf->field->role;
            uint64_t step = role == CTFP_ROLE_SEQUENCE    ? stream->packets
                            : role == CTFP_ROLE_DISCARDED ? stream->discarded
                                                          : period;
            put_bits(bytes, patch.position, patch.leaf->bits, patch.value + round * step);
        } else if (stream->has_crc) {
            size_t end = (size_t)patch.position / 8;
            put_bits(bytes, patch.position - 32, 32,
                     crc32(0, bytes + start, (uInt)(end - start - 4)));
            start = end;
        }
    }
    require(fwrite(bytes, 1, stream->bytes.size, file) == stream->bytes.size, "cannot write");
}

int main(int argc, char **argv)
{
    require(argc == 4, "give TRACE FOLDER TIMES");
    ctfp_reader *reader = ctfp_reader_new();
    require(reader && ctfp_reader_add_input(reader, argv[1]), "cannot read the trace");
    ctfp_reader_seal(reader);
    size_t count = reader->inputs.spec_count;
    struct stream *streams = calloc(count, sizeof *streams);
    require(streams, "out of memory");
    uint64_t earliest = UINT64_MAX;
    uint64_t latest = 0;
    for (size_t i = 0; i < count; i++) {
        streams[i] = load_stream(reader, &reader->inputs.specs[i]);
        earliest = CTFP_MIN(earliest, streams[i].earliest);
        latest = CTFP_MAX(latest, streams[i].latest);
    }

    for (size_t i = 0; i < count; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/stream_%zu", argv[2], i);
        FILE *file = fopen(path, "wb");
        require(file, "cannot create a file in the folder");
        for (uint64_t round = 0; round < strtoull(argv[3], NULL, 10); round++)
            write_round(&streams[i], round, ctfp_align_up(latest - earliest + 1, LEAP), file);
        require(fclose(file) == 0, "cannot write");
        ctfp_buffer_free(&streams[i].bytes);
        ctfp_buffer_free(&streams[i].patches);
    }
    free(streams);
    ctfp_reader_free(reader);
    return 0;
}
