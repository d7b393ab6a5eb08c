#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for F_SETPIPE_SZ */
#include "source/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"

enum {
    PIPE_BYTES = 1 << 20 /* so that its writer can get several chunks ahead */
};

static struct ctfp_source *new_source(const char *name, struct ctfp_message *error)
{
    struct ctfp_source *source = calloc(1, sizeof *source);
    if (source && ctfp_buffer_reserve(&source->buffer, 0)) {
        source->name = name;
        source->descriptor = -1;
        return source;
    }
    free(source);
    ctfp_fail_memory(error);
    return NULL;
}

static int64_t read_pipe(void *descriptor, void *bytes, size_t size, int milliseconds)
{
    struct pollfd watch = {.fd = *(int *)descriptor, .events = POLLIN};
    return poll(&watch, 1, milliseconds) == 0 ? CTFP_READ_NOTHING_YET : read(watch.fd, bytes, size);
}

static int64_t read_file_at(void *descriptor, void *bytes, size_t size, uint64_t offset)
{
    return pread(*(int *)descriptor, bytes, size, (off_t)offset);
}

struct ctfp_source *ctfp_source_open(const char *path, struct ctfp_message *error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct ctfp_source *source = new_source(is_stdin ? "standard input" : path, error);
    if (!source)
        return NULL;
    source->descriptor = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0) {
        ctfp_fail_errno(error, source->name);
        ctfp_source_close(source);
        return NULL;
    }
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(status.st_mode))
        fcntl(source->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
#endif
    source->is_pipe = is_stdin || !S_ISREG(status.st_mode);
    source->input = (struct ctfp_input){&source->descriptor, read_pipe, .read_at = read_file_at};
    return source;
}

struct ctfp_source *ctfp_source_open_input(const char *name, const struct ctfp_input *input,
                                           struct ctfp_message *error)
{
    struct ctfp_source *source = input ? new_source(name, error) : ctfp_source_open(name, error);
    if (source && input) {
        source->input = *input;
        source->is_pipe = !input->read_at;
    }
    return source;
}

void ctfp_source_close(struct ctfp_source *source)
{
    while (source) {
        struct ctfp_source *inner = source->inner;
        if (source->descriptor >= 0)
            close(source->descriptor);
        if (source->transform && source->transform->release)
            source->transform->release(source->state);
        free(source->state);
        ctfp_buffer_free(&source->buffer);
        free(source);
        source = inner;
    }
}

bool ctfp_source_wrap(struct ctfp_source **source, const struct ctfp_transform *transform,
                      size_t state_size, struct ctfp_message *error)
{
    struct ctfp_source *outer = new_source((*source)->name, error);
    if (!outer)
        return false;
    outer->inner = *source;
    outer->is_pipe = (*source)->is_pipe;
    outer->listener = (*source)->listener;
    *source = outer;
    outer->state = calloc(1, state_size);
    outer->transform = outer->state ? transform : NULL;
    return outer->state || ctfp_fail_memory(error);
}

/* If the file now ends between two packets, nothing else would show that the rest is missing. */
static void notice_shrinking(struct ctfp_source *source)
{
    uint64_t end = CTFP_MAX(source->input.size, source->offset + ctfp_source_size(source));
    if (end && !source->is_pipe && ctfp_source_peek(source, end - 1, &(uint8_t){0}, 1) == 0)
        source->damage = "the file shrank while it was being read";
}

static enum ctfp_fill read_file(struct ctfp_source *source, int milliseconds,
                                struct ctfp_message *error)
{
    struct ctfp_buffer *buffer = &source->buffer;
    while (!source->failure) {
        const struct ctfp_input *input = &source->input;
        uint8_t *room = buffer->data + buffer->size;
        int64_t got = source->is_pipe
                          ? input->read(input->context, room, CTFP_SOURCE_CHUNK, milliseconds)
                          : input->read_at(input->context, room, CTFP_SOURCE_CHUNK,
                                           source->offset + ctfp_source_size(source));
        if (got == CTFP_READ_NOTHING_YET && milliseconds >= 0)
            return CTFP_FILL_IDLE;
        if (got >= 0) {
            buffer->size += (size_t)got;
            source->ended = got == 0;
            if (source->ended)
                notice_shrinking(source);
            return CTFP_FILL_DONE;
        }
        if (got != CTFP_READ_NOTHING_YET && errno != EINTR && errno != EAGAIN)
            source->failure = errno ? errno : EIO;
    }
    errno = source->failure;
    ctfp_fail_errno(error, source->name);
    return CTFP_FILL_FAILED;
}

static enum ctfp_fill run_transform(struct ctfp_source *source, int milliseconds,
                                    struct ctfp_message *error)
{
    struct ctfp_source *inner = source->inner;
    size_t had = source->buffer.size;
    for (;;) {
        uint64_t offset = inner->offset;
        if (!source->transform->convert(source, error))
            return CTFP_FILL_FAILED;
        bool has_more = source->buffer.size > had;
        source->ended |= !has_more && inner->offset == offset && inner->ended;
        if (source->ended && inner->damage)
            source->damage = inner->damage;
        if (has_more || source->ended)
            return CTFP_FILL_DONE;
        if (inner->offset > offset)
            continue;
        enum ctfp_fill result = ctfp_source_fill(inner, milliseconds, error);
        if (result != CTFP_FILL_DONE)
            return result;
    }
}

enum ctfp_fill ctfp_source_fill(struct ctfp_source *source, int milliseconds,
                                struct ctfp_message *error)
{
    if (source->ended)
        return CTFP_FILL_DONE;
    /* Moving at most twice what was taken keeps the cost linear, however much the caller holds on
     * to. */
    if (2 * source->taken >= ctfp_source_size(source)) {
        ctfp_buffer_drop_front(&source->buffer, source->taken);
        source->taken = 0;
    }
    if (!ctfp_buffer_reserve(&source->buffer, CTFP_SOURCE_CHUNK)) {
        ctfp_fail_memory(error);
        return CTFP_FILL_FAILED;
    }
    return source->inner ? run_transform(source, milliseconds, error)
                         : read_file(source, milliseconds, error);
}

bool ctfp_source_gather(struct ctfp_source *source, size_t size, struct ctfp_message *error)
{
    while (ctfp_source_size(source) < size && !source->ended)
        if (ctfp_source_fill(source, CTFP_WAIT_FOREVER, error) == CTFP_FILL_FAILED)
            return false;
    return true;
}

void ctfp_source_shrink(struct ctfp_source *source)
{
    if (source->taken < PIPE_BYTES)
        return;
    ctfp_buffer_drop_front(&source->buffer, source->taken);
    ctfp_buffer_shrink(&source->buffer);
    source->taken = 0;
}

int64_t ctfp_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1 + (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool ctfp_source_read_ahead(struct ctfp_source *source, size_t size, int milliseconds)
{
    bool goes_on = true;
    for (const struct ctfp_source *layer = source; layer->inner; layer = layer->inner)
        goes_on &= !layer->transform->has_messages;
    struct ctfp_message ignored;
    int64_t deadline = ctfp_milliseconds() + milliseconds;
    while (goes_on && ctfp_source_size(source) < size && !source->ended) {
        int64_t left = deadline - ctfp_milliseconds();
        goes_on = ctfp_source_fill(source, (int)CTFP_MAX(left, 0), &ignored) == CTFP_FILL_DONE;
    }
    return ctfp_source_size(source) >= size || source->ended;
}

size_t ctfp_source_peek(const struct ctfp_source *source, uint64_t offset, uint8_t *bytes,
                        size_t size)
{
    int64_t got = source->input.read_at(source->input.context, bytes, size, offset);
    return got > 0 ? (size_t)got : 0;
}

void ctfp_source_jump(struct ctfp_source *source, uint64_t offset)
{
    if (offset - source->offset <= ctfp_source_size(source)) {
        ctfp_source_take(source, (size_t)(offset - source->offset));
        return;
    }
    source->offset = offset;
    source->buffer.size = source->taken = 0;
    source->ended = false;
}

void ctfp_source_expect(struct ctfp_source *source, uint64_t size)
{
    while (source->inner)
        source = source->inner;
    source->input.size = size;
    if (source->ended)
        notice_shrinking(source);
}

uint64_t ctfp_source_file_offset(const struct ctfp_source *source)
{
    while (source->inner)
        source = source->inner;
    return source->offset;
}

struct ctfp_source *ctfp_source_read_metadata(const char *path, struct ctfp_message *error)
{
    struct ctfp_source *source = ctfp_source_open(path, error);
    if (source && ctfp_source_gather(source, CTFP_MAX_METADATA_BYTES + 1, error)) {
        if (ctfp_source_size(source) <= CTFP_MAX_METADATA_BYTES)
            return source;
        ctfp_fail(error, path, "this is larger than the limit of %d MiB",
                  CTFP_MAX_METADATA_BYTES >> 20);
    }
    ctfp_source_close(source);
    return NULL;
}
