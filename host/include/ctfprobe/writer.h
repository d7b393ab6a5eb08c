/*
 * Writes traces. It works out packets, sizes, times, header forms and checksums.
 *
 *     ctfp_writer *writer = ctfp_writer_new();
 *     ctfp_writer_open(writer, "trace", CTFP_WRITE_CTF);
 *     ctfp_writer_set_metadata(writer, tsdl, strlen(tsdl));
 *     ctfp_writer_unsigned(writer, "addr", 0x40);
 *     ctfp_writer_text(writer, "master", "dma");
 *     ctfp_writer_event(writer, "bus_write", 1200);
 *     if (!ctfp_writer_finish(writer))
 *         puts(ctfp_message_cause(ctfp_writer_error(writer)));
 *     ctfp_writer_free(writer);
 *
 * Open it; then either set metadata and write events, or copy a reader; then finish. A call that
 * fails leaves its reason in ctfp_writer_error(), and all later calls fail too, so it is enough to
 * check the last. Memory does not grow with the trace.
 *
 * Each event gets the shortest header from which a reader finds its id and time. A packet ends at
 * 64 KiB, at what its size fields can say, at a loss, or where no header can reach the next time.
 * Whatever would not read back the same is an error, such as a value that does not fit or time that
 * goes back.
 */
#ifndef CTFPROBE_WRITER_H
#define CTFPROBE_WRITER_H

#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ctfp_writer ctfp_writer;

/* NULL if memory is short. */
ctfp_writer *ctfp_writer_new(void);

/* Unless it has been finished, nothing of the trace is left. */
void ctfp_writer_free(ctfp_writer *writer);

/* Receives warnings, notes and advice. Without a handler they are dropped. */
void ctfp_writer_on_message(ctfp_writer *writer, ctfp_message_handler *handler, void *context);

enum ctfp_write_form {
    CTFP_WRITE_CTF,           /* a folder, in CTF 1.8 */
    CTFP_WRITE_CTF2,          /* a folder, in CTF 2 */
    CTFP_WRITE_JSON,          /* one file of JSON CTF; "-" is standard output */
    CTFP_WRITE_JSON_EXTERNAL, /* the same, with the metadata of NAME.json in NAME.tsdl */
};

/*
 * Makes the folders that lead to `path`. Fails if anything is there but an empty folder, or for
 * JSON an empty file.
 */
bool ctfp_writer_open(ctfp_writer *writer, const char *path, enum ctfp_write_form form);

/* The ways in which CTF 1.8 lets a packet be stored. The numbers are those in the packet. */
enum ctfp_compression {
    CTFP_COMPRESSION_NONE,
    CTFP_COMPRESSION_BZIP2,
    CTFP_COMPRESSION_GZIP,
    CTFP_COMPRESSION_XZ,
};

enum ctfp_checksum {
    CTFP_CHECKSUM_NONE,
    CTFP_CHECKSUM_MD5,
    CTFP_CHECKSUM_SHA1,
    CTFP_CHECKSUM_CRC32,
};

/*
 * Compresses, encrypts and checksums each packet, and gives the metadata the fields for that. Call
 * it next after opening, for CTFP_WRITE_CTF only. `key_path` is as for ctfp_reader_set_key(), or
 * NULL. Without this, packets are plain, but for a checksum that the metadata itself declares.
 * Fails if the key is bad, or if the library was built without what a scheme needs.
 */
bool ctfp_writer_set_schemes(ctfp_writer *writer, enum ctfp_compression compression,
                             const char *key_path, enum ctfp_checksum checksum);

/*
 * From now on, writes what the reader reads as you call ctfp_reader_next(): its metadata, packets,
 * runs and losses. Call it after the reader's inputs and filters, and before it has read. It may
 * choose by run, time, name and expression, but not by count or context, and may not salvage. Until
 * the writer is finished or freed, the reader may not be changed or made to seek; and free the
 * writer before the reader.
 */
bool ctfp_writer_copy(ctfp_writer *writer, ctfp_reader *reader);

/*
 * After that, reads to the end, which is quicker than a loop of ctfp_reader_next(). `has_events`
 * gets whether any was written, and it and `on_loss` may be NULL. False if the writer or the reader
 * has failed; ctfp_writer_finish() then says why.
 */
bool ctfp_writer_copy_all(ctfp_writer *writer, bool *has_events, ctfp_loss_handler *on_loss,
                          void *context);

/* What a metadata file would hold, in any dialect. Fails if it is wrong. */
bool ctfp_writer_set_metadata(ctfp_writer *writer, const char *bytes, size_t size);

/*
 * These give the next event's fields their values, in any order. A path is a name, or goes deeper,
 * as "lanes[2].data" does. A variant is set as the option that its tag chooses. Every field needs
 * a value, but for a sequence's length. A value that does not fit is an error of the event's.
 */
bool ctfp_writer_unsigned(ctfp_writer *writer, const char *path, uint64_t value);
bool ctfp_writer_signed(ctfp_writer *writer, const char *path, int64_t value);
bool ctfp_writer_double(ctfp_writer *writer, const char *path, double value);

/* A text, or the label of an enumeration. */
bool ctfp_writer_text(ctfp_writer *writer, const char *path, const char *text);

/* The bits of an integer or float of any width, lowest word first, as ctfp_value_words() has it. */
bool ctfp_writer_words(ctfp_writer *writer, const char *path, const uint64_t *words, size_t count);

/* An array of bytes, or a text. With a size of 0, an empty sequence of anything. */
bool ctfp_writer_bytes(ctfp_writer *writer, const char *path, const void *bytes, size_t size);

/*
 * Paths are in this scope until the next event, and then in the payload again. Values of the packet
 * context start a new packet, and hold for the stream until any are given again. Its fields that
 * are left out are 0, and those that the writer works out take no notice of a value.
 */
bool ctfp_writer_scope(ctfp_writer *writer, enum ctfp_scope scope);

/* What follows goes to this stream. At first it is instance 0 of the lowest id. */
bool ctfp_writer_stream(ctfp_writer *writer, uint64_t id, uint64_t instance);

/*
 * Writes an event with the values given since the last. A stream's time may not go back; if it has
 * no clock, `cycles` is ignored.
 */
bool ctfp_writer_event(ctfp_writer *writer, const char *name, uint64_t cycles);

/* Records a CTFP_LOSS_EVENTS_DISCARDED here. Fails if no field of the stream can count them. */
bool ctfp_writer_discarded(ctfp_writer *writer, uint64_t count);

/*
 * Puts the whole trace at its path, in one step. A reader that it copies is first read to its end,
 * and must not have failed. Call it once, last.
 */
bool ctfp_writer_finish(ctfp_writer *writer);

/* NULL while nothing has failed. */
const ctfp_message *ctfp_writer_error(const ctfp_writer *writer);

#ifdef __cplusplus
}
#endif

#endif
