/* From the paths that a user names to traces, and to the specs for reading their files. */
#ifndef CTFP_INPUT_INPUTS_H
#define CTFP_INPUT_INPUTS_H

#include "base/map.h"
#include "encode/spool.h"
#include "framing/names.h"
#include "framing/scanner.h"

/* Whether the metadata lets one file hold several streams. */
static inline bool ctfp_may_interleave(const struct ctfp_model *model)
{
    const struct ctfp_field *const *roles = model->streams[0].roles;
    bool has_sizes = roles[CTFP_ROLE_PACKET_SIZE] || roles[CTFP_ROLE_CONTENT_SIZE];
    return model->stream_count > 1 || (has_sizes && roles[CTFP_ROLE_STREAM_INSTANCE]);
}

/* What is to be read, and how. It lives in the reader's arena. */
struct ctfp_demux_spec {
    const struct ctfp_plan *plan;
    const struct ctfp_input_file *files;
    size_t file_count;
    const char *name; /* for losses, in place of the files' own; may be NULL */
    size_t trace;     /* among the reader's */
    size_t recording; /* likewise */
    unsigned copy;    /* how many recordings in its folder come before that one */
    unsigned first_run;
    bool is_captured; /* so its packets are numbered from where the capture began */
    bool is_pipe; /* so it has not been summarized, and fails if nothing in it fits the metadata */
    bool is_rejects;              /* so all that can be read of it is salvage */
    bool follows_reset;           /* which only its folder shows, and it has yet to report */
    uint64_t discarded_elsewhere; /* of those that its first packet counts, another demux reports */

    /*
     * A file of several streams has one of these for each. Each takes keys[share]; the first also
     * takes any stream that is not listed. Those that share a pass get one demux between them, and
     * any other gets its own, so that none waits for a stream that lies far off.
     */
    const struct ctfp_stream_key *keys; /* NULL if none is known */
    size_t key_count, share;
    bool shares_pass;
};

struct ctfp_inputs {
    struct ctfp_arena arena; /* paths and specs */
    const struct ctfp_settings *settings;
    struct ctfp_message *error;

    /* The words with which a command would read the same, each with its NUL. */
    struct ctfp_buffer arguments;

    struct ctfp_key *key;          /* may be NULL */
    struct ctfp_buffer plans;      /* pointers; each owns its model */
    const struct ctfp_plan *given; /* the metadata for all inputs, or NULL */
    struct ctfp_buffer classes;    /* pointers to every event class, by index */
    struct ctfp_buffer identities; /* of every file and folder in use, in order */
    struct ctfp_map folders;       /* for discovery.c, by their full paths */
    struct ctfp_json_stream *json_streams;
    struct ctfp_archive json_archive;
    struct ctfp_buffer json_losses; /* of the latest document */

    /* The metadata that was loaded last, which the next run is likely to have too. */
    struct {
        const char *home;
        struct ctfp_buffer text;
        const struct ctfp_plan *plan;
        const struct ctfp_plan *base; /* the latest that is no twin */
    } latest;

    struct ctfp_trace_files *traces;
    size_t trace_count;
    struct ctfp_file_summary *summaries;
    size_t summary_count;
    struct ctfp_index **indexes; /* which own memory of their own */
    size_t index_count;

    bool is_arranged;              /* which gives the rest */
    struct ctfp_demux_spec *specs; /* by recording, and then by run */
    size_t spec_count;
    struct ctfp_loss *listed_losses; /* in the manifests of captures, by run */
    size_t listed_loss_count;
};

void ctfp_inputs_free(struct ctfp_inputs *inputs);

/* inputs.c. These set `error` when they fail. */
bool ctfp_inputs_set_key(struct ctfp_inputs *inputs, const char *path);
bool ctfp_inputs_set_metadata(struct ctfp_inputs *inputs, const char *const *paths, size_t count);
bool ctfp_inputs_has_file(const struct ctfp_inputs *inputs, const char *path);
const struct ctfp_plan *ctfp_inputs_load(struct ctfp_inputs *inputs, const char *const *paths,
                                         size_t count);

/* For a run of the trace in `home`. Runs share a plan, or as much of one as they can. */
const struct ctfp_plan *ctfp_inputs_load_run(struct ctfp_inputs *inputs, const char *path,
                                             const char *home);

/* Takes a model over, or passes NULL on. */
const struct ctfp_plan *ctfp_inputs_adopt(struct ctfp_inputs *inputs, struct ctfp_model *model);

/* False if it was in use already, under this name or another. */
bool ctfp_inputs_claim(struct ctfp_inputs *inputs, const char *path);

/* The files that are read with one metadata. */
struct ctfp_trace_files {
    const struct ctfp_plan *plan;
    const char **files;
    size_t file_count;
    const struct ctfp_input *input; /* if its one file is only a name; else NULL */
    unsigned run;
    const char *folder;    /* where they were found; NULL if they were named */
    const char *home;      /* in full: the folder of the first run, or else the pipe or document */
    bool has_own_metadata; /* beside them, so that they are known to be of one trace */
    bool is_pipe, is_json;
    const char *loss_file;   /* if their folder has one, and no earlier trace has it */
    const char *loss_text;   /* likewise, of a document */
    const char *stream_name; /* of a stream of JSON CTF; else NULL */
};

typedef bool ctfp_trace_visitor(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace,
                                void *context);

/* discovery.c. Visits each trace at or below `path`. Visitors may use the arena. */
bool ctfp_discover(struct ctfp_inputs *inputs, const char *path, ctfp_trace_visitor *visit,
                   void *context);

/* Likewise, for a dump that callbacks give. */
bool ctfp_discover_input(struct ctfp_inputs *inputs, const char *name,
                         const struct ctfp_input *input, ctfp_trace_visitor *visit);

/* json.c. If the file is JSON CTF, visits each of its streams. `has_metadata`: as a dump, it would.
 */
bool ctfp_take_json(struct ctfp_inputs *inputs, const char *path, bool has_metadata, bool *is_json,
                    ctfp_trace_visitor *visit, void *context);

/* byte_order.c. Where the metadata leaves the order open, takes it from the files. */
bool ctfp_settle_byte_order(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace);

/* files.c. A visitor that looks into the files, and adds a summary for each. */
ctfp_trace_visitor ctfp_add_files;

/* recordings.c. After the last input, turns the summaries into specs. Later calls do nothing. */
bool ctfp_arrange_inputs(struct ctfp_inputs *inputs);

/* Standard input counts as one. */
bool ctfp_is_pipe(const char *file);

/* One of a trace's files, as it is to be opened. */
struct ctfp_input_file ctfp_file_of(const struct ctfp_inputs *inputs,
                                    const struct ctfp_trace_files *trace, size_t index);

/* 0 for a pipe. */
uint64_t ctfp_file_size(const char *file);

#endif
