/* The jsonl format: one JSON object a line. */
#include "output/format.h"
#include "output/json.h"
#include "output/times.h"

struct line {
    const struct ctfp_step *heading;
    struct ctfp_json_event rest;
};

static void *prepare(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    struct ctfp_builder builder = ctfp_template_start(&print->arena, 0);
    ctfp_add_text(&builder, "{\"name\": ");
    ctfp_add_json_string(&builder, class->name);
    ctfp_add_text(&builder, ", \"cycles\": ");

    struct line *line = CTFP_NEW(&print->arena, struct line);
    line->heading = ctfp_template_finish(&builder);
    line->rest = ctfp_json_event_of(&print->arena, class, "}\n");
    return line;
}

static void print_event(struct ctfp_print *print, void *prepared, const struct ctfp_event *event)
{
    const struct line *line = prepared;
    const struct ctfp_stream_class *stream = event->class->stream;
    struct ctfp_out *out = &print->out;
    ctfp_template_print(out, line->heading, NULL);

    char *at = ctfp_out_room(out);
    if (stream->clock) {
        at = CTFP_PUT(ctfp_put_unsigned(at, event->cycles), ", \"ns\": ");
        at = ctfp_put_nanoseconds(at, ctfp_clock_time(stream->clock, event->cycles));
    } else {
        at = CTFP_PUT(at, "null, \"ns\": null");
    }
    out->at = ctfp_put_json_origin(at, stream->id, event->origin);
    ctfp_out_json_event(out, &line->rest, event);
}

static void print_loss(struct ctfp_print *print, const struct ctfp_loss *loss)
{
    ctfp_out_json_loss(&print->out, loss);
    ctfp_out_text(&print->out, "\n");
}

const struct ctfp_format ctfp_jsonl_format = {
    .name = "jsonl",
    .prepare = prepare,
    .event = print_event,
    .loss = print_loss,
};
