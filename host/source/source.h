/*
 * Where bytes come from: a table of callbacks, under any number of transforms that undo how it was
 * saved.
 *
 * A source shows the bytes that it has, and the caller takes what it is done with.
 */
#ifndef CTFP_SOURCE_SOURCE_H
#define CTFP_SOURCE_SOURCE_H

#include <ctfprobe/reader.h>

#include "base/buffer.h"
#include "base/message.h"

enum {
    CTFP_SOURCE_CHUNK = 64 * 1024, /* what one step tries to add */
    CTFP_WAIT_FOREVER = -1,
};

struct ctfp_source;

struct ctfp_transform {
    /*
     * Takes bytes from `source->inner`, and adds up to about a chunk to `source->buffer`, which
     * has room for that. It may do neither if it needs more input. False sets `error`.
     */
    bool (*convert)(struct ctfp_source *source, struct ctfp_message *error);
    void (*release)(void *state); /* may be NULL; the state itself is freed afterwards */
    bool has_messages; /* whose place among the losses must not depend on reading ahead */
};

struct ctfp_source {
    const char *name;
    struct ctfp_buffer buffer;
    size_t taken;    /* of the buffer */
    uint64_t offset; /* of the first byte not taken */
    bool ended;      /* no more will be added */
    bool is_pipe;    /* it can be read only once, and may keep us waiting */
    const struct ctfp_listener *listener;
    const char *damage; /* why it ended early, or NULL */

    struct ctfp_input input;   /* of the innermost; its size is what it is known to have had */
    int descriptor;            /* behind that, if it is a file or a pipe; else -1 */
    int failure;               /* the errno of a read of that, which later ones give again */
    struct ctfp_source *inner; /* of the others */
    const struct ctfp_transform *transform;
    void *state;
};

/* "-" is standard input. Keeps `path`. NULL sets `error`. */
struct ctfp_source *ctfp_source_open(const char *path, struct ctfp_message *error);

/* With no `input`, likewise. With one, `name` is only for messages. */
struct ctfp_source *ctfp_source_open_input(const char *name, const struct ctfp_input *input,
                                           struct ctfp_message *error);

/* Opens a file of metadata, and gathers it as it is. NULL sets `error`: it may be too large. */
struct ctfp_source *ctfp_source_read_metadata(const char *path, struct ctfp_message *error);

/* Closes those within it too. */
void ctfp_source_close(struct ctfp_source *source);

/* Puts a transform, with `state_size` zeroed bytes of state, over `*source`. False sets `error`. */
bool ctfp_source_wrap(struct ctfp_source **source, const struct ctfp_transform *transform,
                      size_t state_size, struct ctfp_message *error);

enum ctfp_fill {
    CTFP_FILL_FAILED,
    CTFP_FILL_IDLE, /* nothing came in time */
    CTFP_FILL_DONE, /* there are more bytes, or `ended` is set */
};

/* May move the bytes. */
enum ctfp_fill ctfp_source_fill(struct ctfp_source *source, int milliseconds,
                                struct ctfp_message *error);

static inline const uint8_t *ctfp_source_bytes(const struct ctfp_source *source)
{
    return source->buffer.data + source->taken;
}

static inline size_t ctfp_source_size(const struct ctfp_source *source)
{
    return source->buffer.size - source->taken;
}

static inline void ctfp_source_take(struct ctfp_source *source, size_t size)
{
    source->taken += size;
    source->offset += size;
}

/* A plain file can be read out of turn. */
static inline bool ctfp_source_is_seekable(const struct ctfp_source *source)
{
    return !source->inner && !source->is_pipe;
}

/* Of a seekable source: reads what there is of `size` bytes. A failure counts as none. */
size_t ctfp_source_peek(const struct ctfp_source *source, uint64_t offset, uint8_t *bytes,
                        size_t size);

/* Of a seekable source: takes all up to `offset`, whether it has been read or not. */
void ctfp_source_jump(struct ctfp_source *source, uint64_t offset);

/* The file had so many bytes once. If it ends before them, that is damage. */
void ctfp_source_expect(struct ctfp_source *source, uint64_t size);

/* How far the file itself has been read. */
uint64_t ctfp_source_file_offset(const struct ctfp_source *source);

/*
 * Tries to have `size` bytes, and waits no longer than `milliseconds` in all. A failure is left for
 * the next fill to meet. Gives whether it has them, or has ended.
 */
bool ctfp_source_read_ahead(struct ctfp_source *source, size_t size, int milliseconds);

/* Gives back the memory of what has been taken, if that is much. May move the bytes. */
void ctfp_source_shrink(struct ctfp_source *source);

/* On a clock that only goes forward, and is never 0. */
int64_t ctfp_milliseconds(void);

/* Waits until it has `size` bytes, or has ended. */
bool ctfp_source_gather(struct ctfp_source *source, size_t size, struct ctfp_message *error);

#endif
