#include "capture/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/folders.h"
#include "capture/provenance.h"

enum errand {
    WANT_NOTHING,
    WANT_CAPTURE,
    REMOVE
};

struct walk {
    const struct ctfp_capture_options *options;
    enum errand errand;
    struct ctfp_message *error;
};

static bool is_input(const struct ctfp_capture_options *options, const struct stat *file)
{
    bool is_found = ctfp_is_input_file(options->device, file);
    for (size_t i = 0; i < options->metadata_count; i++)
        is_found |= ctfp_is_input_file(options->metadata[i], file);
    return is_found;
}

static bool walk_folder(const struct walk *walk, const char *folder, bool is_top);

static bool visit(const struct walk *walk, struct ctfp_provenance *provenance, const char *name,
                  bool is_top)
{
    struct ctfp_message *error = walk->error;
    if (walk->errand == WANT_NOTHING) {
        ctfp_fail(error, provenance->folder, "this folder is not empty");
        return ctfp_hint(error, "choose another, or add --force to replace a capture");
    }
    char path[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, "%s/%s", provenance->folder, name);
    if (lstat(path, &status) != 0)
        return ctfp_fail_errno(error, path);
    if (is_top && S_ISDIR(status.st_mode) && ctfp_is_run_folder(name))
        return walk_folder(walk, path, false) &&
               (walk->errand != REMOVE || rmdir(path) == 0 || ctfp_fail_errno(error, path));
    if (walk->errand == REMOVE)
        return unlink(path) == 0 || ctfp_fail_errno(error, path);
    if (is_input(walk->options, &status))
        ctfp_fail(error, path, "this is one of the inputs, so --force does not remove it");
    else if (!S_ISREG(status.st_mode) || !ctfp_is_captured(provenance, name))
        ctfp_fail(error, path, "this is no part of a capture, so --force does not remove it");
    else
        return true;
    return ctfp_hint(error, "move it away, or choose another folder");
}

/* What tells the rest for a capture's goes last, in case the removal is broken off. */
static int rank(const struct dirent *entry)
{
    return (strcmp(entry->d_name, CTFP_METADATA_FILE) == 0) +
           2 * (strcmp(entry->d_name, CTFP_MANIFEST_FILE) == 0);
}

static int by_rank(const struct dirent **one, const struct dirent **other)
{
    int order = rank(*one) - rank(*other);
    return order ? order : alphasort(one, other);
}

static int is_content(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool walk_folder(const struct walk *walk, const char *folder, bool is_top)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_content, by_rank);
    if (count < 0)
        return errno == ENOENT || ctfp_fail_errno(walk->error, folder);
    struct ctfp_provenance provenance = {.folder = folder, .is_of_runs = !is_top};
    for (int i = 0; i < count; i++)
        provenance.is_of_runs |= ctfp_is_run_folder(entries[i]->d_name);
    if (walk->errand == WANT_CAPTURE)
        ctfp_provenance_load(&provenance);
    bool good = true;
    for (int i = 0; i < count; i++) {
        good = good && visit(walk, &provenance, entries[i]->d_name, is_top);
        free(entries[i]);
    }
    free((void *)entries);
    ctfp_description_free(&provenance.description);
    return good;
}

bool ctfp_folder_check(const struct ctfp_capture_options *options, struct ctfp_message *error)
{
    if (strlen(options->folder) > PATH_MAX - 2 * NAME_MAX - 3)
        return ctfp_fail(error, options->folder, "the name is too long");
    struct walk walk = {options, options->force ? WANT_CAPTURE : WANT_NOTHING, error};
    return walk_folder(&walk, options->folder, true);
}

int ctfp_folder_open(const struct ctfp_capture_options *options, struct ctfp_message *error)
{
    const char *path = options->folder;
    bool is_there = ctfp_make_folders(path, strlen(path));
    int folder = is_there ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder < 0) {
        ctfp_fail_errno(error, path);
        return -1;
    }
    if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        ctfp_fail(error, path, "another capture is writing to this folder");
    else if (ctfp_folder_check(options, error) &&
             (!options->force || walk_folder(&(struct walk){options, REMOVE, error}, path, true)))
        return folder;
    close(folder);
    return -1;
}
