#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "overwrite.h"

enum {
    HELD_BYTES = 1 << 20
};

static int open_file(struct destination *destination, const char *path, ctfp_reader *reader)
{
    struct stat status;
    bool has_contents = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size;
    const char *objection = why_not_overwrite(path, ctfp_reader_reads_file(reader, path));
    if (objection)
        return fail("%s: %s", path, objection);
    destination->name = path;
    destination->descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (destination->descriptor < 0)
        return fail("%s: %s", path, strerror(errno));
    destination->held = has_contents ? malloc(HELD_BYTES) : NULL;
    return has_contents && !destination->held ? fail("out of memory") : GO_ON;
}

int open_destination(struct destination *destination, const char *path, ctfp_reader *reader)
{
    *destination = (struct destination){.name = "standard output", .descriptor = STDOUT_FILENO};
    int code = path && strcmp(path, "-") != 0 ? open_file(destination, path, reader) : GO_ON;
    struct stat status;
    destination->is_terminal = isatty(destination->descriptor);
    destination->is_pipe = fstat(destination->descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
    return code;
}

bool commit_destination(struct destination *destination)
{
    if (!destination->held)
        return true;
    if (ftruncate(destination->descriptor, 0) != 0 ||
        lseek(destination->descriptor, 0, SEEK_SET) != 0 ||
        !ctfp_write_all(destination->descriptor, destination->held, destination->held_size))
        return false;
    free(destination->held);
    destination->held = NULL;
    return true;
}

bool write_destination(void *context, const char *bytes, size_t size)
{
    struct destination *destination = context;
    if (destination->held && size <= HELD_BYTES - destination->held_size) {
        memcpy(destination->held + destination->held_size, bytes, size);
        destination->held_size += size;
        return true;
    }
    if (destination->is_terminal || destination->is_pipe)
        clear_progress();
    return commit_destination(destination) && ctfp_write_all(destination->descriptor, bytes, size);
}

bool close_destination(struct destination *destination)
{
    free(destination->held);
    return destination->descriptor < 0 || destination->descriptor == STDOUT_FILENO ||
           close(destination->descriptor) == 0;
}
