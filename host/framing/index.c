#include "framing/index.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/search.h"

enum {
    LEAST_SPACING = 256 << 10,
    SPACINGS_IN_FILE = 4096, /* so far: the index grows with the logarithm of a large file */
    LARGEST_STORED = 16 << 20,
};

/*
 * The file is words of 64 bits in its writer's byte order: this number, the stream's size, the
 * CRC-32 of the checkpoints, and then those.
 */
#define VERSION_MAGIC UINT64_C(0x3178646970667463) /* "ctfpidx1" */

struct preamble {
    uint64_t magic, size, crc;
};

static const char ending[] = ".index";

size_t ctfp_index_find(const struct ctfp_index *index, uint64_t offset)
{
    return CTFP_COUNT_BELOW(index->checkpoints.data, ctfp_checkpoint_count(index),
                            struct ctfp_checkpoint, offset, offset);
}

/* Checkpoints are so many packets apart that the framer forgets all before the last but one. */
void ctfp_index_add(struct ctfp_index *index, struct ctfp_indexed_packet packet)
{
    size_t count = ctfp_checkpoint_count(index);
    if (count && packet.offset < index->end)
        return;
    const struct ctfp_checkpoint *last = count ? ctfp_checkpoint_at(index, count - 1) : NULL;
    bool goes_on = last && packet.goes_straight_on && packet.offset == index->end;
    index->latest = (struct ctfp_checkpoint){packet.offset, goes_on ? index->latest.packets + 1 : 0,
                                             packet.begin, index->latest.losses + packet.has_loss};
    index->end = packet.offset + packet.size;
    if (goes_on &&
        (index->latest.packets - last->packets <= CTFP_REMEMBERED ||
         packet.offset - last->offset < CTFP_MAX(packet.offset / SPACINGS_IN_FILE, LEAST_SPACING)))
        return;
    if (!goes_on && last && last->packets == 0)
        index->checkpoints.size -= sizeof *last;
    if (!ctfp_buffer_append(&index->checkpoints, &index->latest, sizeof index->latest))
        index->checkpoints.size = 0;
}

bool ctfp_is_index_name(const char *name)
{
    return name[0] == '.' && ctfp_ends_with(name, ending);
}

/* False if the stream is too small to have one. */
static bool locate(const char *stream_path, char path[PATH_MAX], struct stat *stream)
{
    const char *name = ctfp_last_name(stream_path);
    return stat(stream_path, stream) == 0 && stream->st_size >= CTFP_WORTH_STORED_INDEX &&
           snprintf(path, PATH_MAX, "%.*s.%s%s", (int)(name - stream_path), stream_path, name,
                    ending) < PATH_MAX;
}

static struct preamble preamble_of(const struct ctfp_buffer *checkpoints, const struct stat *stream)
{
    return (struct preamble){VERSION_MAGIC, (uint64_t)stream->st_size,
                             libdeflate_crc32(0, checkpoints->data, checkpoints->size)};
}

void ctfp_index_store(const struct ctfp_index *index, const char *stream_path)
{
    char path[PATH_MAX];
    struct stat stream;
    const struct ctfp_buffer *checkpoints = &index->checkpoints;
    FILE *file =
        checkpoints->size && locate(stream_path, path, &stream) ? fopen(path, "wxe") : NULL;
    if (!file)
        return;
    struct preamble preamble = preamble_of(checkpoints, &stream);
    bool good = fwrite(&preamble, sizeof preamble, 1, file) &&
                fwrite(checkpoints->data, checkpoints->size, 1, file) && fflush(file) == 0 &&
                futimens(fileno(file), (struct timespec[]){stream.st_mtim, stream.st_mtim}) == 0;
    if (fclose(file) != 0 || !good)
        unlink(path);
}

static bool is_in_order(const struct ctfp_index *index)
{
    for (size_t i = 1; i < ctfp_checkpoint_count(index); i++)
        if (ctfp_checkpoint_at(index, i)->offset <= ctfp_checkpoint_at(index, i - 1)->offset)
            return false;
    return true;
}

void ctfp_index_load(struct ctfp_index *index, const char *stream_path)
{
    char path[PATH_MAX];
    struct stat stream, own;
    if (!locate(stream_path, path, &stream) || stat(path, &own) != 0 || !S_ISREG(own.st_mode) ||
        own.st_size > LARGEST_STORED || own.st_mtim.tv_sec != stream.st_mtim.tv_sec ||
        own.st_mtim.tv_nsec != stream.st_mtim.tv_nsec)
        return;
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    struct ctfp_buffer *checkpoints = &index->checkpoints;
    struct preamble found;
    if (fread(&found, sizeof found, 1, file) &&
        ctfp_buffer_reserve(checkpoints, (size_t)own.st_size)) {
        checkpoints->size = fread(checkpoints->data, 1, (size_t)own.st_size, file);
        struct preamble right = preamble_of(checkpoints, &stream);
        index->is_complete = memcmp(&found, &right, sizeof found) == 0 && is_in_order(index);
    }
    checkpoints->size = index->is_complete ? checkpoints->size : 0;
    fclose(file);
}
