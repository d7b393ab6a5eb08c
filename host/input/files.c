/* Decides which of a trace's files are streams, and which only lie beside them. */
#include <dirent.h>
#include <sys/stat.h>

#include "base/ascii.h"
#include "input/manifest.h"
#include "input/summary.h"

enum {
    SHORTEST_NOTE = 9, /* bytes */
    LEAST_INDEXED = 1 << 20,
};

static void add_summary(struct ctfp_inputs *inputs, struct ctfp_file_summary summary)
{
    summary.trace = inputs->trace_count - 1;
    *CTFP_PUSH(&inputs->arena, inputs->summaries, inputs->summary_count) = summary;
}

static bool refuse_text(const struct ctfp_inputs *inputs, const char *file)
{
    ctfp_fail(inputs->error, file,
              "this looks like text, and with no magic number it would be read as events");
    return ctfp_hint(inputs->error, "move it out of the folder or name the streams themselves; if "
                                    "it is a stream, say '--saved-as raw'");
}

bool ctfp_is_pipe(const char *file)
{
    struct stat status;
    return strcmp(file, "-") == 0 || (stat(file, &status) == 0 && !S_ISREG(status.st_mode));
}

uint64_t ctfp_file_size(const char *file)
{
    struct stat status;
    return !ctfp_is_pipe(file) && stat(file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static struct ctfp_input_file input_file(const struct ctfp_inputs *inputs, const char *path)
{
    return (struct ctfp_input_file){path, .form = inputs->settings->saved_as,
                                    .size = ctfp_file_size(path)};
}

struct ctfp_input_file ctfp_file_of(const struct ctfp_inputs *inputs,
                                    const struct ctfp_trace_files *trace, size_t index)
{
    if (!trace->input)
        return input_file(inputs, trace->files[index]);
    return (struct ctfp_input_file){trace->files[index], trace->input,
                                    trace->is_json ? CTFP_SAVED_RAW : inputs->settings->saved_as,
                                    .size = trace->is_pipe ? 0 : trace->input->size};
}

/* It is stored, or else empty. */
static struct ctfp_index *new_index(struct ctfp_inputs *inputs, const struct ctfp_input_file *file)
{
    if (file->size < LEAST_INDEXED)
        return NULL;
    struct ctfp_index *index = CTFP_NEW(&inputs->arena, struct ctfp_index);
    *CTFP_PUSH(&inputs->arena, inputs->indexes, inputs->index_count) = index;
    if (!file->input)
        ctfp_index_load(index, file->path);
    return index;
}

/* Whether the trace has more than its metadata and one file, even if only that file is named. */
static bool has_other_files(const struct ctfp_trace_files *trace)
{
    size_t count = 0;
    DIR *folder = trace->has_own_metadata ? opendir(trace->home) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    if (folder)
        closedir(folder);
    return count > 2 || trace->file_count > 1 || trace->run > 1;
}

/* What is neither text nor blank is a stream if it is named as one that has packets is. */
static bool is_named_as_stream(const struct ctfp_inputs *inputs, size_t first, const char *path)
{
    for (size_t i = first; i < inputs->summary_count; i++)
        if (inputs->summaries[i].stream_count &&
            ctfp_are_named_alike(inputs->summaries[i].file.path, path))
            return true;
    return false;
}

struct stray {
    const char *path;
    bool is_text;
};

/* `first` is the index of the trace's first summary. */
static void settle_strays(struct ctfp_inputs *inputs, size_t first, const struct stray *strays,
                          size_t count)
{
    for (const struct stray *stray = strays; count--; stray++) {
        if (!stray->is_text && is_named_as_stream(inputs, first, stray->path))
            add_summary(inputs,
                        (struct ctfp_file_summary){.file = input_file(inputs, stray->path)});
        else
            ctfp_tell(&inputs->settings->listener, CTFP_NOTE, ctfp_whole_file(stray->path), NULL,
                      "passed over: there is no magic number in it");
    }
}

static void add_rejects(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace)
{
    const char *path = ctfp_arena_join(&inputs->arena, trace->folder, "/", CTFP_REJECTS_FILE);
    if (ctfp_file_size(path) && ctfp_inputs_claim(inputs, path))
        add_summary(inputs, (struct ctfp_file_summary){.file = input_file(inputs, path),
                                                       .is_rejects = true});
}

static bool is_capture_of_probe(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace)
{
    const char *manifest = ctfp_capture_file(&inputs->arena, trace, CTFP_MANIFEST_FILE);
    return trace->plan->model->is_probe && manifest && ctfp_file_size(manifest);
}

/* A file with no packet is fatal only if no other has any: else it is a stray, or damage. */
static bool add_each(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace)
{
    bool has_stream = trace->file_count == 0;
    bool fears_text = trace->folder && inputs->settings->saved_as == CTFP_SAVED_AUTO &&
                      !trace->plan->model->roles[CTFP_ROLE_MAGIC];
    struct ctfp_message why, best_why;
    enum ctfp_diagnosis best = CTFP_ONLY_DAMAGED;
    struct stray *strays = NULL;
    size_t stray_count = 0;
    size_t first = inputs->summary_count;
    bool is_capture = is_capture_of_probe(inputs, trace);

    for (size_t i = 0; i < trace->file_count; i++) {
        const char *name = ctfp_last_name(trace->files[i]);
        bool is_captured =
            is_capture && strncmp(name, CTFP_STREAM_PREFIX, strlen(CTFP_STREAM_PREFIX)) == 0;
        struct ctfp_file_summary summary = {.file = ctfp_file_of(inputs, trace, i)};
        summary.file.index = new_index(inputs, &summary.file);
        if (!ctfp_summarize_file(inputs, trace->plan, is_captured, &summary, &why))
            return false;
        /* A few bytes are letters by chance. Alone beside the metadata, they are its stream. */
        bool is_short = trace->file_count == 1 && ctfp_file_size(trace->files[i]) < SHORTEST_NOTE;
        if (fears_text && summary.is_text && !is_short)
            return refuse_text(inputs, trace->files[i]);
        /* A file with nothing like a packet may still be a stream that has lost them all. */
        if (summary.diagnosis == CTFP_NO_STREAM && summary.ends_blank && has_other_files(trace))
            summary.diagnosis = CTFP_ONLY_DAMAGED;
        if (summary.diagnosis == CTFP_NO_STREAM)
            *CTFP_PUSH(&inputs->arena, strays, stray_count) =
                (struct stray){trace->files[i], summary.is_text};
        else
            add_summary(inputs, summary);
        has_stream |= summary.diagnosis == CTFP_ONLY_DAMAGED;
        if (summary.diagnosis != CTFP_ONLY_DAMAGED &&
            (best == CTFP_ONLY_DAMAGED || summary.diagnosis < best)) {
            best = summary.diagnosis;
            best_why = why;
        }
    }
    if (has_stream)
        settle_strays(inputs, first, strays, stray_count);
    else
        *inputs->error = best_why;
    return has_stream;
}

bool ctfp_add_files(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace, void *context)
{
    (void)context;
    if (trace->is_pipe && trace->file_count) {
        add_summary(inputs, (struct ctfp_file_summary){.file = ctfp_file_of(inputs, trace, 0),
                                                       .is_pipe = true});
        return true;
    }
    if (!add_each(inputs, trace))
        return false;
    /* A later run with no stream still stands for a reset, so it gets an empty one. */
    if (trace->folder && trace->run > 1 && !trace->file_count)
        add_summary(inputs, (struct ctfp_file_summary){.file = input_file(inputs, "/dev/null"),
                                                       .is_stand_in = true});
    if (trace->folder && inputs->settings->salvage)
        add_rejects(inputs, trace);
    return true;
}
