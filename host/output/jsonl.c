/* The jsonl format: one JSON object a line. */
#include "output/format.h"
#include "output/json.h"
#include "output/times.h"

struct line {
    struct ctfp_body body;
    const struct ctfp_step *heading;
};

static void *prepare(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    struct ctfp_builder builder = ctfp_template_start(&print->arena, 0);
    ctfp_add_text(&builder, "{\"name\": ");
    ctfp_add_json_string(&builder, class->name);
    ctfp_add_text(&builder, ", \"cycles\": ");

    struct line *line = CTFP_NEW(&print->arena, struct line);
    line->heading = ctfp_template_finish(&builder);
    line->body = ctfp_json_event_of(&print->arena, class, "}\n");
    return line;
}

CTFP_INLINE void print_lines(struct ctfp_print *print, const struct ctfp_batch batch,
                             const char *bodies)
{
    const struct ctfp_stream_class *stream = batch.records->event->stream;
    const struct ctfp_clock *clock = stream->clock;
    struct ctfp_time_pattern *times = print->state;
    ctfp_time_pattern_enter(times, clock);
    char origin[CTFP_JSON_ORIGIN_BYTES];
    size_t origin_size = (size_t)(ctfp_put_json_origin(origin, stream->id, &batch.origin) - origin);

    struct ctfp_out *out = &print->out;
    char *at = out->at;
    for (const struct ctfp_record *record = batch.records; record < batch.records + batch.count;
         record++) {
        const struct line *line = ctfp_prepared(print, record->event);
        if (CTFP_UNLIKELY(!line))
            break;
        at = ctfp_put_text_steps(out, at, line->heading);
        at = ctfp_put_cycles_and_ns(at, times, clock, record->cycles,
                                    ", \"ns\": ", "null, \"ns\": null");
        ctfp_copy_vectors(at, origin, CTFP_PIECE);
        if (CTFP_UNLIKELY(origin_size > CTFP_PIECE))
            memcpy(at, origin, sizeof origin);
        at += origin_size;
        at = bodies ? ctfp_copy_body(out, at, ctfp_record_body(bodies, record))
                    : ctfp_put_body(out, at, &line->body, batch.values + record->first_value,
                                    &batch.origin);
    }
    out->at = at;
}

CTFP_PRINT_BATCH(print_batch, print_lines)

static void print_loss(struct ctfp_print *print, const struct ctfp_loss *loss)
{
    ctfp_out_json_loss(&print->out, loss);
    ctfp_out_text(&print->out, "\n");
}

const struct ctfp_format ctfp_jsonl_format = {
    .name = "jsonl",
    .state_size = sizeof(struct ctfp_time_pattern),
    .has_bodies = true,
    .prepare = prepare,
    .print = print_batch,
    .loss = print_loss,
};
