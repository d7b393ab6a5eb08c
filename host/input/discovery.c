/* Finds the traces in and below a folder, and the metadata for a dump. */
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/ascii.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/page.h"
#include "input/inputs.h"

struct search {
    struct ctfp_inputs *inputs;
    const char *path;
    const struct ctfp_input *input; /* in place of that */
    ctfp_trace_visitor *visit;
    void *context;
    DIR *open_folder; /* to close if the arena runs out */
    size_t traces;
    bool good;
};

struct listing {
    const char **files, **folders;
    size_t file_count, folder_count;
};

/* What holds for a folder's files, whether it is the folder or the files that are named. */
struct folder {
    const char *full_path;
    struct folder *home; /* that of the first run, which may be itself */
    unsigned run;
    const char *metadata;                 /* its own, or else its home's; NULL if there is none */
    const struct ctfp_plan *plan;         /* once it is needed */
    const struct ctfp_model *first_model; /* of a home: the first that any of its runs loaded */
};

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_paths(const char **paths, size_t count)
{
    if (count)
        qsort(paths, count, sizeof *paths, by_name);
}

static const char *join(struct ctfp_arena *arena, const char *folder, const char *name)
{
    size_t length = strlen(folder);
    return ctfp_arena_join(arena, folder, length && folder[length - 1] != '/' ? "/" : "", name);
}

static bool list_folder(struct search *search, const char *folder, struct listing *listing)
{
    struct ctfp_arena *arena = &search->inputs->arena;
    *listing = (struct listing){0};
    search->open_folder = opendir(folder);
    if (!search->open_folder)
        return ctfp_fail_errno(search->inputs->error, folder);
    for (const struct dirent *entry; (entry = readdir(search->open_folder));) {
        if (entry->d_name[0] == '.')
            continue;
        const char *path = join(arena, folder, entry->d_name);
        struct stat status;
        bool is_broken = stat(path, &status) != 0; /* opening it will say why */
        if (!is_broken && S_ISDIR(status.st_mode))
            *CTFP_PUSH(arena, listing->folders, listing->folder_count) = path;
        else if (strcmp(entry->d_name, CTFP_METADATA_FILE) != 0 &&
                 (is_broken || (S_ISREG(status.st_mode) && status.st_size)))
            *CTFP_PUSH(arena, listing->files, listing->file_count) = path;
    }
    closedir(search->open_folder);
    search->open_folder = NULL;
    sort_paths(listing->files, listing->file_count);
    sort_paths(listing->folders, listing->folder_count);
    return true;
}

/* N for a capture's subfolder run-N; else 0. */
static unsigned run_number(const char *folder)
{
    const char *name = ctfp_last_name(folder);
    size_t length = strlen(CTFP_RUN_PREFIX);
    if (strncmp(name, CTFP_RUN_PREFIX, length) != 0 || name[length] < '1' || name[length] > '9')
        return 0;
    char *end;
    unsigned long number = strtoul(name + length, &end, 10);
    return *end == '\0' && number < 1000000000 ? (unsigned)number : 0;
}

/* NULL if the folder has no such file. A link that is broken counts, so that opening says why. */
static const char *file_in(struct ctfp_arena *arena, const char *folder, const char *name)
{
    const char *path = join(arena, folder, name);
    struct stat status;
    return !ctfp_is_folder(path) && lstat(path, &status) == 0 ? path : NULL;
}

/* With its slash; "" for the current folder. */
static char *folder_of(struct ctfp_arena *arena, const char *path)
{
    return ctfp_arena_text(arena, path, (size_t)(ctfp_last_name(path) - path));
}

/* A run that is a link to elsewhere is still a run of the folder that holds the link. */
static const char *full_path_of(struct ctfp_arena *arena, const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    path = length ? ctfp_arena_text(arena, path, length) : ".";
    if (run_number(path))
        return join(arena, full_path_of(arena, folder_of(arena, path)), ctfp_last_name(path));
    char real[PATH_MAX];
    return realpath(path, real) ? ctfp_arena_text(arena, real, strlen(real)) : path;
}

static bool has_runs(struct search *search, const struct folder *outer, const struct folder *inner)
{
    struct listing listing;
    return outer->metadata || outer->plan ||
           (search->inputs->given &&
            (!inner->metadata ||
             (list_folder(search, outer->full_path, &listing) && listing.file_count)));
}

static struct folder *folder_at(struct search *search, const char *path)
{
    struct ctfp_arena *arena = &search->inputs->arena;
    const char *full_path = full_path_of(arena, path);
    struct folder *folder = ctfp_map_get(&search->inputs->folders, NULL, full_path);
    if (folder)
        return folder;
    folder = CTFP_NEW(arena, struct folder);
    *folder = (struct folder){.full_path = full_path,
                              .home = folder,
                              .run = 1,
                              .metadata = file_in(arena, path, CTFP_METADATA_FILE)};
    ctfp_map_add(&search->inputs->folders, arena, NULL, full_path, folder);
    struct folder *outer =
        run_number(full_path) ? folder_at(search, folder_of(arena, full_path)) : NULL;
    if (outer && has_runs(search, outer, folder)) {
        folder->home = outer;
        folder->run = run_number(full_path);
        folder->metadata = folder->metadata ? folder->metadata : outer->metadata;
    }
    return folder;
}

/* The folder has metadata, or some has been given. */
static bool load_plan(struct ctfp_inputs *inputs, struct folder *folder)
{
    if (folder->plan)
        return true;
    if (folder->metadata)
        ctfp_inputs_claim(inputs, folder->metadata);
    struct folder *home = folder->home;
    folder->plan = inputs->given ? inputs->given
                                 : ctfp_inputs_load_run(inputs, folder->metadata, home->full_path);
    if (!folder->plan)
        return false;
    struct ctfp_model *model = (struct ctfp_model *)folder->plan->model; /* `inputs` owns it */
    if (!home->first_model)
        home->first_model = model;
    if (model != home->first_model)
        model->first_run = home->first_model;
    return true;
}

/* Leaves out those that are in use already, such as metadata that was named with -m. */
static bool visit_files(struct search *search, struct ctfp_trace_files trace)
{
    size_t kept = 0;
    for (size_t i = 0; i < trace.file_count; i++)
        if (trace.input || ctfp_inputs_claim(search->inputs, trace.files[i]))
            trace.files[kept++] = trace.files[i];
    trace.file_count = kept;
    search->traces++;
    struct ctfp_inputs *inputs = search->inputs;
    *CTFP_PUSH(&inputs->arena, inputs->traces, inputs->trace_count) = trace;
    return ctfp_settle_byte_order(inputs, &trace) && search->visit(inputs, &trace, search->context);
}

/* Fills in what `trace` has from its folder, which is at `path`. */
static bool visit_in_folder(struct search *search, const char *path, struct ctfp_trace_files trace)
{
    struct ctfp_inputs *inputs = search->inputs;
    struct folder *folder = folder_at(search, path);
    if (!load_plan(inputs, folder))
        return false;
    trace.plan = folder->plan;
    trace.run = trace.is_pipe ? 1 : folder->run;
    trace.home = trace.is_pipe ? trace.files[0] : folder->home->full_path;
    trace.has_own_metadata = folder->metadata;
    const char *losses = file_in(&inputs->arena, path, CTFP_LOSS_FILE);
    if (losses && !trace.is_pipe && ctfp_inputs_claim(inputs, losses)) {
        trace.loss_file = losses;
        ctfp_tell(&inputs->settings->listener, CTFP_WARNING, ctfp_whole_file(*path ? path : "."),
                  NULL, "this trace has losses that only its file '" CTFP_LOSS_FILE "' records");
    }
    return visit_files(search, trace);
}

static bool search_folder(struct search *search, const char *path, unsigned depth)
{
    struct ctfp_inputs *inputs = search->inputs;
    struct listing listing;
    if (!ctfp_inputs_claim(inputs, path)) {
        search->traces++;
        return true;
    }
    if (depth > CTFP_MAX_FOLDER_DEPTH)
        return ctfp_fail(inputs->error, path, "folders nest more than %d deep",
                         CTFP_MAX_FOLDER_DEPTH);
    if (!list_folder(search, path, &listing))
        return false;

    const struct folder *folder = folder_at(search, path);
    bool is_trace = folder->metadata || folder->home != folder ||
                    (inputs->given && depth == 0 && listing.file_count);
    struct ctfp_trace_files trace = {
        .files = listing.files, .file_count = listing.file_count, .folder = path};
    if (is_trace && !visit_in_folder(search, path, trace))
        return false;

    for (size_t i = 0; i < listing.folder_count; i++)
        if (!search_folder(search, listing.folders[i], depth + 1))
            return false;
    return true;
}

static bool visit_json(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace,
                       void *search)
{
    (void)inputs;
    return visit_files(search, *trace);
}

static bool take_dump(struct search *search, const char *path)
{
    struct ctfp_inputs *inputs = search->inputs;
    const char *name = ctfp_last_name(path);
    if (strcmp(name, CTFP_METADATA_FILE) == 0 || ctfp_ends_with(name, ".tsdl")) {
        ctfp_fail(inputs->error, path, "this is metadata, not a trace");
        return ctfp_hint(inputs->error, "name the trace's folder, or give metadata after -m");
    }
    bool is_stdin = strcmp(path, "-") == 0;
    const char *folder = folder_of(&inputs->arena, path);
    bool has_metadata = inputs->given || (!is_stdin && folder_at(search, folder)->metadata);
    bool is_json;
    bool good = ctfp_take_json(inputs, path, has_metadata, &is_json, visit_json, search);
    if (is_json)
        return good;
    if (!has_metadata) {
        ctfp_fail(inputs->error, is_stdin ? "standard input" : path,
                  "a dump cannot be read without its metadata");
        return ctfp_hint(
            inputs->error,
            "name it with -m FILE; for a probe from 'ctfprobe gen -o DIR', that is DIR/metadata");
    }
    const char **files = CTFP_NEW(&inputs->arena, const char *);
    *files = path;
    return visit_in_folder(
        search, folder,
        (struct ctfp_trace_files){.files = files, .file_count = 1, .is_pipe = ctfp_is_pipe(path)});
}

static bool take_input(struct search *search, const char *name)
{
    struct ctfp_arena *arena = &search->inputs->arena;
    const char **files = CTFP_NEW(arena, const char *);
    struct ctfp_input *input = CTFP_NEW(arena, struct ctfp_input);
    *files = name;
    *input = *search->input;
    /* Two of one name are still two traces. */
    const char *home = ctfp_format(arena, "%s %zu", name, search->inputs->trace_count);
    return visit_files(search, (struct ctfp_trace_files){.plan = search->inputs->given,
                                                         .files = files,
                                                         .file_count = 1,
                                                         .input = input,
                                                         .run = 1,
                                                         .home = home,
                                                         .is_pipe = !input->read_at});
}

static void run_search(void *context)
{
    struct search *search = context;
    struct ctfp_message *error = search->inputs->error;
    const char *path = ctfp_arena_text(&search->inputs->arena, search->path, strlen(search->path));
    struct stat status = {0};
    if (search->input) {
        search->good = take_input(search, path);
    } else if (strcmp(path, "-") != 0 && stat(path, &status) != 0) {
        ctfp_fail_errno(error, path);
    } else if (!S_ISDIR(status.st_mode)) {
        search->good = take_dump(search, path);
    } else if (search_folder(search, path, 0)) {
        search->good = search->traces;
        if (!search->good) {
            ctfp_fail(error, path, "there is no file named 'metadata' in or below this folder");
            ctfp_hint(error, "if the metadata has another name or place, give it with -m FILE");
        }
    }
}

static bool discover(struct search search)
{
    if (ctfp_arena_try(&search.inputs->arena, run_search, &search))
        return search.good;
    if (search.open_folder)
        closedir(search.open_folder);
    return ctfp_fail_memory(search.inputs->error);
}

bool ctfp_discover(struct ctfp_inputs *inputs, const char *path, ctfp_trace_visitor *visit,
                   void *context)
{
    return discover(
        (struct search){.inputs = inputs, .path = path, .visit = visit, .context = context});
}

bool ctfp_discover_input(struct ctfp_inputs *inputs, const char *name,
                         const struct ctfp_input *input, ctfp_trace_visitor *visit)
{
    return discover(
        (struct search){.inputs = inputs, .path = name, .input = input, .visit = visit});
}
