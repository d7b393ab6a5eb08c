/* Small calls on files. It is all inline, for the simulator does not link the library. */
#ifndef CTFP_BASE_FILES_H
#define CTFP_BASE_FILES_H

#include <errno.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whether `path`, which may be NULL, leads to the file that has that status. */
static inline bool ctfp_is_file(const char *path, const struct stat *status)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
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
