/*
 * Serves the timeline of a trace to a browser on this machine, from the trace itself, and follows
 * the trace while it grows. docs/timeline.md describes the page.
 */
#ifndef CTFPROBE_VIEW_H
#define CTFPROBE_VIEW_H

#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ctfp_view ctfp_view;

/* All that they point to must outlast the view. Any thread may call the handlers, several at once.
 */
struct ctfp_view_options {
    /* The files and folders that `open` adds. They are watched for changes. */
    const char *const *inputs;
    size_t input_count;

    /* Gives a new reader its options, metadata and inputs; again whenever those have changed. */
    void (*open)(void *context, ctfp_reader *reader);

    /* Gives a cursor its filters, which may not count events; and its pairs, if asked. Or NULL. */
    void (*select)(void *context, ctfp_reader *cursor, bool with_pairs);

    ctfp_message_handler *on_message; /* may be NULL */
    void *context;
    uint16_t port; /* 0 for any that is free */
    uint64_t reserved[4];
};

/* Opens the trace, and starts to serve it on threads of its own. NULL if memory is short. */
ctfp_view *ctfp_view_new(const struct ctfp_view_options *options);

/* Stops serving. */
void ctfp_view_free(ctfp_view *view);

/* NULL unless it could not start. */
const ctfp_message *ctfp_view_error(const ctfp_view *view);

/* As "http://127.0.0.1:PORT/TOKEN/". Whoever has it can read the trace. */
const char *ctfp_view_address(const ctfp_view *view);

#ifdef __cplusplus
}
#endif

#endif
