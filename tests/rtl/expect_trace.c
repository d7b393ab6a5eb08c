/*
 * Usage: expect-trace STREAM LOG
 *
 * Checks every packet of a stream, and prints the lines of the bench's log that the trace must
 * hold: all but those in the gaps that the packets declare. A gap must hold exactly as many events
 * as were counted for it. Lines `begin CYCLE`, `end CYCLE` and `lost COUNT` describe the packets.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "packet_reader.h"

struct log {
    FILE *file;
    char line[4096];
    bool has_line;
    uint64_t cycle; /* of the line */
};

static void log_advance(struct log *log)
{
    log->has_line = fgets(log->line, sizeof log->line, log->file);
    log->cycle = strtoull(log->line, NULL, 10);
}

static void print_before(struct log *log, uint64_t cycle)
{
    for (; log->has_line && log->cycle < cycle; log_advance(log))
        fputs(log->line, stdout);
}

static uint64_t skip_before(struct log *log, uint64_t cycle)
{
    uint64_t skipped = 0;
    for (; log->has_line && log->cycle < cycle; log_advance(log))
        skipped++;
    return skipped;
}

static const char *expect_packet(struct log *log, const struct packet *previous,
                                 const struct packet *packet)
{
    uint64_t lost = packet->discarded - previous->discarded;
    if (lost > 0) {
        print_before(log, previous->end);
        if (!log->has_line || log->cycle != previous->end)
            return "the packet before a gap does not end at the first lost event";
        if (skip_before(log, packet->begin) != lost)
            return "events_discarded is not the number of events in the gap";
        printf("lost %" PRIu64 "\n", lost);
    }
    printf("begin %" PRIu64 "\nend %" PRIu64 "\n", packet->begin, packet->end);
    return NULL;
}

static const char *expect_stream(struct packet_reader *reader, FILE *stream, struct log *log)
{
    log_advance(log);
    for (int byte; (byte = getc(stream)) != EOF;) {
        struct packet previous = reader->latest;
        const char *fault = packet_reader_take(reader, (uint8_t)byte);
        if (!fault && reader->length == 0)
            fault = expect_packet(log, &previous, &reader->latest);
        if (fault)
            return fault;
    }
    print_before(log, UINT64_MAX);
    if (reader->length != 0)
        return "the stream ends inside a packet";
    return reader->packets == 0 ? "the stream is empty" : NULL;
}

int main(int argc, char **argv)
{
    static struct packet_reader reader;
    static struct log log;
    FILE *stream = argc == 3 ? fopen(argv[1], "rb") : NULL;
    log.file = stream ? fopen(argv[2], "r") : NULL;
    if (!log.file) {
        fputs("Usage: expect-trace STREAM LOG, two files that exist\n", stderr);
        return 2;
    }

    const char *fault = expect_stream(&reader, stream, &log);
    if (fault)
        fprintf(stderr, "%s, at packet %" PRIu64 ": %s\n", argv[1], reader.packets, fault);
    fclose(stream);
    fclose(log.file);
    return fault ? EXIT_FAILURE : EXIT_SUCCESS;
}
