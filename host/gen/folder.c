/*
 * Writes the outputs into a folder that may hold the user's files too.
 *
 * The record, a hidden file, has a line "DIGEST NAME" for each file of the last run. A file is
 * gen's to replace or remove only while it has that digest.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/folders.h"
#include "base/limits.h"
#include "gen/design.h"

static const char record_name[] = ".ctfprobe-gen";
static const char record_title[] = "The files that `ctfprobe gen` wrote here, and may replace:\n";

struct folder {
    struct ctfp_design *design;
    const char *path;
    const char *input;
    const char *record; /* of the last run */
};

_Noreturn static void fail_errno(struct ctfp_design *design, const char *path)
{
    ctfp_fail_errno(design->error, path);
    ctfp_arena_escape(&design->arena);
}

static const char *path_of(const struct folder *folder, const char *name)
{
    bool has_slash = folder->path[strlen(folder->path) - 1] == '/';
    return ctfp_arena_join(&folder->design->arena, folder->path, has_slash ? "" : "/", name);
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool is_input(const struct folder *folder, const struct stat *status)
{
    const struct ctfp_events *events = &folder->design->events;
    for (size_t i = 0; i < events->count; i++) {
        const struct ctfp_monitor *monitor = events->items[i].monitor;
        if (monitor && monitor->verilog.bytes && ctfp_is_input_file(monitor->verilog.name, status))
            return true;
    }
    return ctfp_is_input_file(folder->input, status);
}

/* `bytes` is NULL unless it is a regular file that can be read, and is not an input. */
static struct ctfp_tsdl_file load(const struct folder *folder, const char *name)
{
    struct ctfp_tsdl_file file = {.name = name};
    const char *path = path_of(folder, name);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > CTFP_MAX_METADATA_BYTES || is_input(folder, &status))
        return file;

    uint8_t *bytes = ctfp_arena_alloc(&folder->design->arena, (size_t)status.st_size + 1, 1);
    FILE *stream = fopen(path, "rb");
    if (stream) {
        file.size = fread(bytes, 1, (size_t)status.st_size, stream);
        file.bytes = bytes;
        fclose(stream);
    }
    return file;
}

static const char *record_line(struct ctfp_design *design, const struct ctfp_tsdl_file *file)
{
    uint8_t digest[CTFP_UUID_BYTES];
    ctfp_gen_digest(file->bytes, file->size, digest);
    return ctfp_format(&design->arena, "%s %s\n", ctfp_uuid_format(digest).text, file->name);
}

static bool is_listed(const struct folder *folder, const char *record, const char *name)
{
    struct ctfp_tsdl_file file = load(folder, name);
    return file.bytes && strstr(record, record_line(folder->design, &file));
}

_Noreturn static void refuse(const struct folder *folder, const char *name)
{
    ctfp_gen_fail(folder->design, ctfp_whole_file(path_of(folder, name)),
                  "move it away, or choose another folder",
                  "this is in the way: gen did not write it, or it has been changed since, or it "
                  "is the input");
}

static const char *read_record(const struct folder *folder)
{
    const char *text = (const char *)load(folder, record_name).bytes;
    if (text && strncmp(text, record_title, strlen(record_title)) == 0)
        return text;
    if (exists(path_of(folder, record_name)))
        refuse(folder, record_name);
    return record_title;
}

/* By way of another name, so that a full disk leaves no half of a file. */
static void store(const struct folder *folder, const struct ctfp_tsdl_file *file)
{
    struct ctfp_design *design = folder->design;
    const char *path = path_of(folder, file->name);
    const char *draft =
        path_of(folder, ctfp_format(&design->arena, "%s.%ld", record_name, (long)getpid()));
    FILE *stream = fopen(draft, "wbx");
    if (!stream)
        fail_errno(design, path);
    bool is_whole = fwrite(file->bytes, 1, file->size, stream) == file->size;
    if (fclose(stream) != 0 || !is_whole || rename(draft, path) != 0) {
        int cause = errno;
        unlink(draft);
        errno = cause;
        fail_errno(design, path);
    }
}

static void store_record(const struct folder *folder, const char *text)
{
    store(folder, &(struct ctfp_tsdl_file){record_name, (const uint8_t *)text, strlen(text)});
}

/* Such as a module that has been renamed, whose metadata has just been replaced. */
static void remove_leftovers(const struct folder *folder, const char *record)
{
    struct ctfp_design *design = folder->design;
    const char *first = NULL;
    size_t more = 0;
    for (const char *at = folder->record + strlen(record_title); (at = strchr(at, ' '));) {
        const char *name = ctfp_arena_text(&design->arena, at + 1, strcspn(at + 1, "\n"));
        at += 1 + strlen(name);
        if (strchr(name, '/') || is_listed(folder, record, name) ||
            !is_listed(folder, folder->record, name))
            continue;
        if (unlink(path_of(folder, name)) != 0)
            fail_errno(design, path_of(folder, name));
        if (first)
            more++;
        else
            first = path_of(folder, name);
    }
    if (more)
        ctfp_tell(&design->listener, CTFP_NOTE, ctfp_whole_file(first), NULL,
                  "removed with %zu more file%s, as they were left from an earlier run", more,
                  CTFP_PLURAL(more));
    else if (first)
        ctfp_tell(&design->listener, CTFP_NOTE, ctfp_whole_file(first), NULL,
                  "removed, as it was left from an earlier run");
}

void ctfp_gen_write_folder(struct ctfp_design *design, const char *path, const char *input)
{
    struct folder folder = {design, path, input, record_title};
    if (!*path)
        ctfp_gen_fail(design, ctfp_whole_file(NULL), NULL, "the folder's name is empty");
    folder.record = read_record(&folder);

    struct ctfp_page record = {.arena = &design->arena};
    ctfp_print(&record, "%s", record_title);
    for (size_t i = 0; i < design->output_count; i++)
        ctfp_print(&record, "%s", record_line(design, &design->outputs[i]));
    const char *both =
        ctfp_arena_join(&design->arena, folder.record, record.text + strlen(record_title), "");
    for (size_t i = 0; i < design->output_count; i++) {
        const char *name = design->outputs[i].name;
        if (exists(path_of(&folder, name)) && !is_listed(&folder, both, name))
            refuse(&folder, name);
    }

    if (!ctfp_make_folders(path, strlen(path)))
        fail_errno(design, path);
    /* If this run is cut short, the next must know the files of both. */
    store_record(&folder, both);
    for (size_t i = 0; i < design->output_count; i++)
        store(&folder, &design->outputs[i]);
    remove_leftovers(&folder, record.text);
    store_record(&folder, record.text);
}
