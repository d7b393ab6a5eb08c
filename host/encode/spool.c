#define _GNU_SOURCE /* NOLINT: for O_TMPFILE */
#include "encode/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const char *ctfp_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* Only the first kind can be given a name later, and not every file system has it. */
static int open_nameless(const char *folder)
{
    int descriptor = -1;
#ifdef O_TMPFILE
    descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
#endif
    char path[PATH_MAX];
    if (descriptor < 0 &&
        snprintf(path, sizeof path, "%s/.ctfprobe-XXXXXX", folder) < (int)sizeof path &&
        (descriptor = mkostemp(path, O_CLOEXEC)) >= 0)
        unlink(path);
    return descriptor;
}

bool ctfp_spool_create(struct ctfp_spool *spool, const char *folder, const char *name,
                       struct ctfp_message *error)
{
    int descriptor = open_nameless(folder);
    *spool = (struct ctfp_spool){descriptor < 0 ? NULL : fdopen(descriptor, "w+b"), name};
    if (spool->file)
        return true;
    ctfp_fail_errno(error, folder);
    if (descriptor >= 0)
        close(descriptor);
    return false;
}

void ctfp_spool_close(struct ctfp_spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    spool->file = NULL;
}

bool ctfp_spool_write(struct ctfp_spool *spool, const void *bytes, size_t size,
                      struct ctfp_message *error)
{
    return fwrite(bytes, 1, size, spool->file) == size || ctfp_fail_errno(error, spool->name);
}

bool ctfp_spool_move_back(struct ctfp_spool *spool, uint64_t start, uint64_t place,
                          struct ctfp_message *error)
{
    FILE *file = spool->file;
    size_t size = (size_t)((uint64_t)ftello(file) - place);
    size_t passed = (size_t)(start - place);
    char *bytes = malloc(size + 1);
    if (!bytes)
        return ctfp_fail_memory(error);
    bool good = (fseeko(file, (off_t)place, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size &&
                 fseeko(file, (off_t)place, SEEK_SET) == 0) ||
                ctfp_fail_errno(error, spool->name);
    good = good && ctfp_spool_write(spool, bytes + passed, size - passed, error) &&
           ctfp_spool_write(spool, bytes, passed, error);
    free(bytes);
    return good;
}

bool ctfp_spool_rewind(struct ctfp_spool *spool, struct ctfp_message *error)
{
    return (fflush(spool->file) == 0 && fseeko(spool->file, 0, SEEK_SET) == 0) ||
           ctfp_fail_errno(error, spool->name);
}

static bool copy_to(struct ctfp_spool *spool, const char *path)
{
    FILE *copy = fopen(path, "wbxe");
    if (!copy)
        return false;
    char bytes[BUFSIZ];
    for (size_t size; !ferror(copy) && (size = fread(bytes, 1, sizeof bytes, spool->file));)
        fwrite(bytes, 1, size, copy);
    bool good =
        !ferror(spool->file) && !ferror(copy) && fflush(copy) == 0 && fsync(fileno(copy)) == 0;
    int cause = errno;
    fclose(copy);
    if (!good)
        unlink(path);
    errno = cause;
    return good;
}

bool ctfp_spool_keep(struct ctfp_spool *spool, const char *path, struct ctfp_message *error)
{
    if (!ctfp_spool_rewind(spool, error))
        return false;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(spool->file));
    bool good = linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0
                    ? fsync(fileno(spool->file)) == 0
                    : copy_to(spool, path);
    return good || ctfp_fail_errno(error, spool->name);
}
