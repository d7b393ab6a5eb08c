/*
 * Pictures of bits, for people who write their own emitter: where the metadata puts each field, and
 * where a packet parts from that. False leaves the reason in ctfp_reader_error().
 */
#ifndef CTFPROBE_EXPLAIN_H
#define CTFPROBE_EXPLAIN_H

#include <ctfprobe/printer.h>
#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Draws the packets and events of all the reader's metadata. False if it could not be written. */
bool ctfp_reader_layout(ctfp_reader *reader, ctfp_write_handler *write, void *context);

enum ctfp_packet_choice {
    CTFP_PACKET_BY_INDEX,  /* counted from 0, good or bad */
    CTFP_PACKET_BY_OFFSET, /* the one that holds this byte, or else the next */
};

/*
 * Writes a table, for people, of one packet of a dump or of a folder's first stream. It reads as
 * far as it can, and says what stopped it. Call it in place of ctfp_reader_add_input(). False if
 * there is no such packet or it could not be written; `*is_good` says whether it came out right.
 */
bool ctfp_reader_explain(ctfp_reader *reader, const char *path, enum ctfp_packet_choice choice,
                         uint64_t number, ctfp_write_handler *write, void *context, bool *is_good);

#ifdef __cplusplus
}
#endif

#endif
