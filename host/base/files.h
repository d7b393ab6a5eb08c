/* Small calls on files. It is all inline, for the simulator does not link the library. */
#ifndef CTFP_BASE_FILES_H
#define CTFP_BASE_FILES_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static inline bool ctfp_is_same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether `path`, which may be NULL, leads to the file that has that status. */
static inline bool ctfp_is_file(const char *path, const struct stat *status)
{
    struct stat other;
    return path && stat(path, &other) == 0 && ctfp_is_same_inode(&other, status);
}

/* Likewise, of an input, for which "-" is standard input. */
static inline bool ctfp_is_input_file(const char *path, const struct stat *status)
{
    struct stat other;
    if (!path || strcmp(path, "-") != 0)
        return ctfp_is_file(path, status);
    return fstat(STDIN_FILENO, &other) == 0 && ctfp_is_same_inode(&other, status);
}

static inline bool ctfp_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* False sets errno. */
static inline bool ctfp_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

#endif
