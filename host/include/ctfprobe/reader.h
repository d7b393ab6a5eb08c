/*
 * Reads traces and gives their events, and their losses, in order of time.
 *
 *     ctfp_reader *reader = ctfp_reader_new();
 *     if (ctfp_reader_add_input(reader, "trace"))
 *         while ((item = ctfp_reader_next(reader)) > CTFP_END)
 *             if (item == CTFP_EVENT)
 *                 puts(ctfp_event_name(ctfp_reader_event(reader)));
 *     ctfp_reader_free(reader);
 *
 * Set options first, then add metadata, then add inputs, then any filters (query.h), then read. A
 * call out of turn fails, even one that returns nothing. A call that fails leaves its reason in
 * ctfp_reader_error(), and all later calls fail too. Files are opened again as they are read, so
 * they and the current folder must stay as they are.
 */
#ifndef CTFPROBE_READER_H
#define CTFPROBE_READER_H

#include <ctfprobe/event.h>
#include <ctfprobe/input.h>
#include <ctfprobe/loss.h>
#include <ctfprobe/message.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ctfp_reader ctfp_reader;

/* NULL if memory is short. */
ctfp_reader *ctfp_reader_new(void);
void ctfp_reader_free(ctfp_reader *reader);

/*
 * Another reader of the same inputs, from their start, which costs almost nothing. It has the same
 * options but no filters, and a failure of its own leaves `reader` good. So open a trace once, and
 * put each question to a cursor. It takes no more inputs, and has failed if one is a pipe.
 *
 * Free it before `reader`. The two count as one handle: one thread at a time may use them. NULL if
 * memory is short.
 */
ctfp_reader *ctfp_reader_cursor(ctfp_reader *reader);

/* Receives warnings, notes and advice. Without a handler they are dropped. */
void ctfp_reader_on_message(ctfp_reader *reader, ctfp_message_handler *handler, void *context);

/* Called before the reader waits for a pipe: the moment to flush output, a printer's too. */
typedef void ctfp_wait_handler(void *context);
void ctfp_reader_on_wait(ctfp_reader *reader, ctfp_wait_handler *handler, void *context);

/*
 * Called about once a mebibyte, with the bytes read so far and in all; `total` is 0 for a pipe.
 * Adding a large dump as an input may itself run from 0 to its size.
 */
typedef void ctfp_progress_handler(void *context, uint64_t done, uint64_t total);
void ctfp_reader_on_progress(ctfp_reader *reader, ctfp_progress_handler *handler, void *context);

/* For a handler, such as that of progress: makes the reader fail, with this cause. */
void ctfp_reader_cancel(ctfp_reader *reader, const char *cause);

/*
 * Works on up to this many threads, the caller's among them; the default is 1. What is read is the
 * same for any number, and every handler is called on the caller's thread. It must come before
 * reading.
 */
void ctfp_reader_set_threads(ctfp_reader *reader, unsigned count);

/* Also gives what can be read of damaged packets, marked CTFP_SALVAGED. */
void ctfp_reader_set_salvage(ctfp_reader *reader, bool salvage);

/*
 * Gives only this run, counted from 1; reading fails if there is none such. 0, the default, gives
 * all, one after another.
 */
void ctfp_reader_set_run(ctfp_reader *reader, unsigned run);

/* How the bytes of a stream were saved. Compression is found without being named. */
enum ctfp_saved_as {
    CTFP_SAVED_AUTO,   /* bytes or hexadecimal text, told apart by looking */
    CTFP_SAVED_RAW,    /* bytes, even if they look like text or a compressed file */
    CTFP_SAVED_HEX_LE, /* hexadecimal words whose last two digits are the first byte */
    CTFP_SAVED_HEX_BE, /* hexadecimal words whose first two digits are the first byte */
    CTFP_SAVED_SWAP16, /* the bytes of each word are reversed */
    CTFP_SAVED_SWAP32,
    CTFP_SAVED_SWAP64,
    CTFP_SAVED_FTDI, /* each 512 bytes start with two status bytes */
};

void ctfp_reader_set_saved_as(ctfp_reader *reader, enum ctfp_saved_as form);

/*
 * Names the file with the AES key for encrypted packets: 16, 24 or 32 bytes, as they are or in
 * hexadecimal. Fails if it is not that. Without the right key, adding or reading such packets
 * fails.
 */
bool ctfp_reader_set_key(ctfp_reader *reader, const char *path);

/*
 * Names the metadata for all inputs, in place of their own. Several files are read as one text.
 * Fails if one cannot be read or is wrong.
 */
bool ctfp_reader_set_metadata(ctfp_reader *reader, const char *const *paths, size_t count);

/*
 * Adds every trace in and below a folder, or a raw dump, or JSON CTF, or standard input ("-"). A
 * dump uses the metadata that was set, or else the file `metadata` beside it. Fails if there is no
 * trace, if its metadata is wrong, or if it has data and no packet of it fits the metadata. Of a
 * pipe that shows only when it is read. Inputs may come in any order: the files and runs of one
 * trace are put together however they are named.
 */
bool ctfp_reader_add_input(ctfp_reader *reader, const char *path);

/*
 * Adds a dump that callbacks give, under a name for messages. The metadata must have been set. With
 * only `read` it is like a pipe.
 */
bool ctfp_reader_add_callbacks(ctfp_reader *reader, const char *name,
                               const struct ctfp_input *input);

/* Whether `path` is another name for a file that is being read, and so must not be written. */
bool ctfp_reader_reads_file(const ctfp_reader *reader, const char *path);

enum ctfp_item {
    CTFP_FAILED = -1, /* what came before is still good */
    CTFP_END,
    CTFP_EVENT,
    CTFP_LOSS,
};

/* Damage is a CTFP_LOSS, and reading goes on after it. Blocks while a pipe is empty. */
enum ctfp_item ctfp_reader_next(ctfp_reader *reader);

/*
 * Decodes all that is left, and adds the events of each class to `counts`, at its index. There must
 * be ctfp_reader_class_count() of them, and they are up to date only when it returns. `on_loss` may
 * be NULL. False if the reader fails.
 */
typedef void ctfp_loss_handler(void *context, const struct ctfp_loss *loss);
bool ctfp_reader_count_all(ctfp_reader *reader, uint64_t *counts, ctfp_loss_handler *on_loss,
                           void *context);

/* What ctfp_reader_next() has just announced. Do not use the other. */
const ctfp_event *ctfp_reader_event(const ctfp_reader *reader);
const struct ctfp_loss *ctfp_reader_loss(const ctfp_reader *reader);

/* NULL while nothing has failed. */
const ctfp_message *ctfp_reader_error(const ctfp_reader *reader);

/*
 * The event classes of all the metadata so far. Each trace or run that has its own metadata has its
 * own classes, so names may repeat. Beyond the last, the name is NULL.
 */
size_t ctfp_reader_class_count(const ctfp_reader *reader);
const char *ctfp_reader_class_name(const ctfp_reader *reader, size_t index);

/* What has been read so far. Packets that a range of time passes by may not count. */
struct ctfp_totals {
    uint64_t streams;
    uint64_t packets;
    uint64_t bytes;          /* of those packets */
    uint64_t crc_packets;    /* verified by the probe's CRC */
    uint64_t sealed_packets; /* verified by a checksum field, or by the key */
    unsigned runs;
};

const struct ctfp_totals *ctfp_reader_totals(const ctfp_reader *reader);

#ifdef __cplusplus
}
#endif

#endif
