#include "overwrite.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

/* Packets, or metadata in packets or as text. No format's output starts like these. */
static bool starts_like_trace(const char *start)
{
    static const char *const starts[] = {"\xc1\x1f\xfc\xc1", "\xc1\xfc\x1f\xc1", "\x57\x1d\xd1\x75",
                                         "\x75\xd1\x1d\x57", "/* CTF",           "\x1e"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(start, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Every output is text. */
static bool is_binary(const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)bytes[i] < ' ' && (!bytes[i] || !strchr("\t\n\r\x1b", bytes[i])))
            return true;
    return false;
}

/* A stream with no magic number, or a compressed one, shows only by the metadata beside it. */
static bool lies_in_trace(const char *path, bool may_be_stream)
{
    char metadata[PATH_MAX + sizeof "metadata"];
    if (!realpath(path, metadata))
        return false;
    memcpy(strrchr(metadata, '/') + 1, "metadata", sizeof "metadata");
    struct stat status;
    return stat(metadata, &status) == 0 && S_ISREG(status.st_mode) &&
           (may_be_stream || is_same_file(path, metadata));
}

static bool is_part_of_trace(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    char start[4096] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return starts_like_trace(start) || lies_in_trace(path, is_binary(start, size));
}

const char *why_not_overwrite(const char *path, bool is_input)
{
    if (is_input)
        return "this is one of the inputs, so it is not overwritten";
    return is_part_of_trace(path) ? "this is part of a trace, so it is not overwritten" : NULL;
}

bool is_same_file(const char *path, const char *other)
{
    struct stat status;
    return stat(path, &status) == 0 && ctfp_is_file(other, &status);
}
