/* What an output format provides. To add one, define it and list it in printer/printer.c. */
#ifndef CTFP_OUTPUT_FORMAT_H
#define CTFP_OUTPUT_FORMAT_H

#include <ctfprobe/loss.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/vectors.h"
#include "decode/batch.h"
#include "model/second.h"
#include "output/template.h"
#include "query/catalog.h"

struct ctfp_known_stream {
    const struct ctfp_stream_class *stream;
    uint64_t instance;
    size_t recording;
};

/* What a format works with. To fail, it sets `out.error` to an errno. */
struct ctfp_print {
    void *state;
    const char *bodies; /* while a batch is printed whose bodies a job has printed; else NULL */
    struct ctfp_second second; /* which each job has for itself */
    const struct ctfp_catalog *catalog;
    const struct ctfp_listener *listener; /* only for the caller's thread */
    /* Those that showed before reading, some more than once. A pipe's do not. */
    struct ctfp_known_stream *streams;
    size_t stream_count;
    const struct ctfp_buffer *arguments; /* as in struct ctfp_inputs */
    bool has_several_recordings;
    void *_Atomic *prepared; /* by class index */
    /* Fills that in. NULL sets `out.error`. */
    void *(*prepare)(struct ctfp_print *print, const struct ctfp_event_class *class);
    ctfp_printer *printer;
    struct ctfp_arena arena; /* only for `begin`, `prepare` and `finish` */
    struct ctfp_out out;
};

/* Any may be NULL but `print`. */
struct ctfp_format {
    const char *name;
    size_t state_size; /* zeroed at the start */
    bool has_bodies;   /* what `prepare` gives starts with a struct ctfp_body, so jobs can print */
    bool is_bulky;     /* none has steps, so one thread gains nothing by printing them ahead */
    void (*begin)(struct ctfp_print *print);
    /* Once for each class, when ctfp_prepared() is first asked for it. It may run in a job. */
    void *(*prepare)(struct ctfp_print *print, const struct ctfp_event_class *class);
    void (*print)(struct ctfp_print *print, const struct ctfp_batch *batch);
    /* Like `prepare`, it may read only the part of the state that stays as `begin` left it. */
    void (*print_body)(struct ctfp_print *print, const struct ctfp_body *body,
                       const struct ctfp_event *event);
    /* For a summary: the half that jobs use. `print` then gets the batches that they consumed too.
     */
    struct ctfp_consumer (*consumer)(struct ctfp_print *print);
    void (*loss)(struct ctfp_print *print, const struct ctfp_loss *loss);
    void (*finish)(struct ctfp_print *print);
    void (*release)(void *state); /* even if `begin` was never called */
};

/* What `prepare` gave for the class. NULL if the printer has failed. */
CTFP_INLINE void *ctfp_prepared(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    void *prepared = atomic_load_explicit(&print->prepared[class->index], memory_order_acquire);
    return CTFP_UNLIKELY(!prepared) ? print->prepare(print, class) : prepared;
}

enum {
    CTFP_BODY_PIECE = 128 /* always copied whole, so that many may be read after any body */
};

/* With `bodies`, a record has the offset and size of its body in place of its values and bits. */
CTFP_INLINE struct ctfp_record ctfp_record_of_body(const struct ctfp_event_class *class,
                                                   uint64_t cycles, size_t offset, size_t size)
{
    return (struct ctfp_record){class, cycles, (uint32_t)offset, (uint32_t)size};
}

CTFP_INLINE struct ctfp_text ctfp_record_body(const char *bodies, const struct ctfp_record *record)
{
    return (struct ctfp_text){bodies + record->first_value, record->bits};
}

/* There must be room for a piece. */
CTFP_INLINE char *ctfp_copy_body(struct ctfp_out *out, char *at, struct ctfp_text body)
{
    at = ctfp_copy_vectors(at, body.bytes, CTFP_BODY_PIECE);
    if (!CTFP_UNLIKELY(body.length > CTFP_BODY_PIECE))
        return at + body.length;
    out->at = at;
    ctfp_out_bytes(out, body.bytes, body.length);
    return out->at;
}

/* Defines a format's `print` from an inline function, which is compiled with bodies and without. */
#define CTFP_PRINT_BATCH(name, print_inline)                                                       \
    CTFP_MULTIVERSION(name, (struct ctfp_print * print, const struct ctfp_batch *batch),           \
                      (print, batch))                                                              \
    {                                                                                              \
        if (print->bodies)                                                                         \
            print_inline(print, *batch, print->bodies);                                            \
        else                                                                                       \
            print_inline(print, *batch, NULL);                                                     \
    }

/* For a format that takes one event at a time. */
CTFP_INLINE void ctfp_print_each(struct ctfp_print *print, const struct ctfp_batch *batch,
                                 void (*print_event)(struct ctfp_print *print, void *prepared,
                                                     const struct ctfp_event *event))
{
    for (size_t i = 0; i < batch->count && !print->out.error; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        void *prepared = ctfp_prepared(print, event.class);
        if (prepared)
            print_event(print, prepared, &event);
    }
}

extern const struct ctfp_format ctfp_text_format, ctfp_jsonl_format, ctfp_csv_format,
    ctfp_vcd_format, ctfp_perfetto_format, ctfp_html_format, ctfp_stats_format,
    ctfp_stats_json_format, ctfp_log_format;

#endif
