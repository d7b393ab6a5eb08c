/* The handle behind <ctfprobe/writer.h>. */
#ifndef CTFP_WRITER_WRITER_H
#define CTFP_WRITER_WRITER_H

#include <ctfprobe/writer.h>

#include "base/page.h"
#include "encode/bind.h"
#include "encode/emitter.h"
#include "encode/seal.h"
#include "encode/spool.h"
#include "writer/json_printer.h"

struct ctfp_trace_files;

/* One metadata, as it came and as it is written. Both models have the same classes and values. */
struct ctfp_output_metadata {
    struct ctfp_output_metadata *next;
    const struct ctfp_model *source;
    const struct ctfp_model *model; /* NULL once only its text is needed */
    struct ctfp_model *translation; /* `model`, if that is not `source` */
    struct ctfp_plan *plan;         /* of `model`, for JSON */
    bool is_widened;     /* its timestamps have 64 bits, to span events that are left out */
    bool is_same_layout; /* bit for bit */
    const char *text;
    struct ctfp_buffer packets; /* the text as it is stored, if it has schemes */
};

/* What stays of a stream of the output once it is complete. */
struct ctfp_stream_file {
    struct ctfp_stream_file *next; /* in its directory */
    const char *name;
    uint64_t id, instance;
    struct ctfp_spool spool; /* its packets, in binary or as JSON */
};

/* A folder of the output, which has a metadata file: a trace, or a later run of one. */
struct ctfp_output_directory {
    struct ctfp_output_directory *next;
    const struct ctfp_output_metadata *metadata;
    const char *trace; /* within the output: "", or ending in a slash */
    unsigned run;
    struct ctfp_stream_file *files;
    struct ctfp_page unrecorded; /* a line for each loss that its streams cannot show */
};

/* Missing packets of a stream that is copied, in case they come late. */
struct ctfp_gap {
    uint64_t next_number, missing;
    uint64_t offset;                        /* in the spool */
    uint64_t number_shift, discarded_shift; /* from the input's counters to the output's */
};

enum {
    CTFP_REMEMBERED_GAPS = 64
};

/* A stream of the output, while it is being written. */
struct ctfp_output_stream {
    struct ctfp_output_stream *next;
    ctfp_writer *writer;
    struct ctfp_output_directory *directory;
    const struct ctfp_stream_class *source;
    struct ctfp_stream_file *file;
    struct ctfp_emitter emitter;
    struct ctfp_sealer sealer;
    struct ctfp_json_printer json;

    /* If it is made from values. */
    struct ctfp_binder binder;
    struct ctfp_buffer head;

    /* If it is copied. */
    const struct ctfp_stream *stream;
    struct ctfp_cursor cursor;
    bool is_within_packet, is_whole;
    bool shows_reset; /* its run would be unknown if it had no packet */
    uint64_t last_number;
    struct ctfp_gap gaps[CTFP_REMEMBERED_GAPS]; /* the latest */
    size_t gap_count;
};

struct ctfp_writer {
    struct ctfp_arena arena;
    struct ctfp_listener listener;
    enum ctfp_write_form form;
    struct ctfp_schemes schemes;
    struct ctfp_key *key; /* theirs */
    const char *path;     /* NULL until it is open */
    const char *place;    /* the same with links followed, and no slash at its end */
    const char *folder;   /* that holds it */

    struct ctfp_output_metadata *metadata_list;
    struct ctfp_output_directory *directories;
    struct ctfp_map directory_index;    /* by trace and run */
    struct ctfp_output_stream *outputs; /* the latest first */
    struct ctfp_archive archive;
    struct ctfp_out *out;       /* for JSON */
    struct ctfp_spool document; /* likewise */

    ctfp_reader *reader;
    const char **homes; /* of each of its traces, within the output */
    bool leaves_events_out, has_copied_events;
    bool has_warned_of_loss, has_warned_of_trust;

    struct ctfp_model *own_model;
    struct ctfp_tree tree;
    struct ctfp_map classes; /* by stream class and name */
    const struct ctfp_stream_class *stream;
    uint64_t instance;
    struct ctfp_output_stream *current; /* of those two; NULL until it is needed */
    enum ctfp_scope scope;

    bool is_finished, has_failed;
    struct ctfp_message error;
};

/*
 * writer.c. Runs a step that may use the arena, unless the writer has failed or is not open. The
 * step returns false with `error` set, as do all the functions below.
 */
bool ctfp_writer_do(ctfp_writer *writer, bool (*step)(ctfp_writer *writer, const void *argument),
                    const void *argument);

static inline bool ctfp_writes_json(const ctfp_writer *writer)
{
    return writer->form == CTFP_WRITE_JSON || writer->form == CTFP_WRITE_JSON_EXTERNAL;
}

/* events.c. Fails unless ctfp_writer_set_metadata() has been called. */
bool ctfp_writer_has_metadata(ctfp_writer *writer);

/* metadata.c. Finds it, or makes it. */
const struct ctfp_output_metadata *ctfp_output_metadata_of(ctfp_writer *writer,
                                                           const struct ctfp_model *source);

/* Whether a copy has no use for the packets of this class. */
bool ctfp_leaves_stream_out(const ctfp_writer *writer, const struct ctfp_stream_class *stream);

/* No output stream uses it any more. That of a single run then keeps only its text. */
void ctfp_output_metadata_leave(ctfp_writer *writer, const struct ctfp_output_metadata *metadata);

/* schemes.c. The first takes out only what the second once added. */
bool ctfp_remove_scheme_fields(ctfp_writer *writer, struct ctfp_output_metadata *metadata);
bool ctfp_add_scheme_fields(ctfp_writer *writer, struct ctfp_output_metadata *metadata);
bool ctfp_wrap_metadata(ctfp_writer *writer, struct ctfp_output_metadata *metadata);
void ctfp_set_stream_schemes(struct ctfp_output_stream *output);

/* streams.c. Finds it, or makes it. Fails with no metadata, or if the folder has another. */
struct ctfp_output_directory *ctfp_directory_at(ctfp_writer *writer,
                                                const struct ctfp_output_metadata *metadata,
                                                const char *trace, unsigned run);

/* NULL if there is none. */
struct ctfp_output_directory *ctfp_find_directory(ctfp_writer *writer, const char *trace,
                                                  unsigned run);

/* `stream` is of the metadata's source. With no `name`, it is named after its ids. */
struct ctfp_output_stream *ctfp_output_stream_new(ctfp_writer *writer,
                                                  struct ctfp_output_directory *directory,
                                                  const struct ctfp_stream_class *stream,
                                                  uint64_t instance, const char *name);

/* Completes its file, and frees it. */
bool ctfp_output_stream_close(struct ctfp_output_stream *output);
void ctfp_output_stream_free(struct ctfp_output_stream *output);

/* The class of the output stream's own model that stands for one of the source's. */
static inline const struct ctfp_event_class *
ctfp_output_stream_class(const struct ctfp_output_stream *output,
                         const struct ctfp_event_class *class)
{
    return &output->emitter.packer.stream->events[class - class->stream->events];
}

/* copy.c. */
void ctfp_stop_copying(ctfp_writer *writer);
bool ctfp_copy_segment(struct ctfp_output_stream *output, const struct ctfp_segment *segment);

/* losses.c. The last writes those that no later packet will show. */
bool ctfp_copy_loss(ctfp_writer *writer, const struct ctfp_stream *stream,
                    const struct ctfp_loss *loss);
void ctfp_note_unrecorded(struct ctfp_output_stream *output, const char *cause);
bool ctfp_inherit_losses(ctfp_writer *writer, struct ctfp_output_directory *directory,
                         const struct ctfp_trace_files *trace);
bool ctfp_finish_losses(struct ctfp_output_stream *output);

/* late.c. The first comes just after the packet that follows a gap has been opened. */
void ctfp_note_gap(struct ctfp_output_stream *output, uint64_t missing);
bool ctfp_copy_late_packet(struct ctfp_output_stream *output, const struct ctfp_segment *segment);

/* sources.c. The first call of a copy, the last, and those between. */
bool ctfp_prepare_traces(ctfp_writer *writer);
bool ctfp_complete_traces(ctfp_writer *writer);
struct ctfp_output_stream *ctfp_output_stream_for(ctfp_writer *writer,
                                                  const struct ctfp_stream *stream, unsigned run);
bool ctfp_leave_stream(ctfp_writer *writer, const struct ctfp_stream *stream);

/* place.c. Sets `place` and `folder`, if the path is free. */
bool ctfp_reserve_place(ctfp_writer *writer);

/* A file of the output. */
struct ctfp_part {
    const char *name;
    struct ctfp_spool *spool; /* or else */
    const char *text;
    size_t size; /* of that; 0 if it ends at a NUL */
};

/* The parts become the folder at `place`; or, of JSON, files in `folder`, in their order. */
bool ctfp_publish(ctfp_writer *writer, const struct ctfp_part *parts, size_t count);

/* The name of the file beside JSON that has its metadata. */
const char *ctfp_external_name(ctfp_writer *writer);

/* folder.c and document.c. They lay out the finished streams, and publish them. */
bool ctfp_finish_folder(ctfp_writer *writer);
bool ctfp_finish_document(ctfp_writer *writer);

/* document.c. Adds a segment to an output stream's spool as JSON. */
bool ctfp_spool_json(struct ctfp_output_stream *output, const struct ctfp_segment *segment);

#endif
