/* The blocks of the metadata. */
#include "tsdl/print.h"

#include <inttypes.h>
#include <stdlib.h>

const char *ctfp_tsdl_clock_name(const struct tsdl_printer *p, const struct ctfp_clock *clock)
{
    return ctfp_map_get(&p->spellings, clock, "");
}

static void print_scope(struct tsdl_printer *p, const char *name, const struct ctfp_field *scope)
{
    if (!scope)
        return;
    ctfp_print(&p->page, "    %s := ", name);
    ctfp_tsdl_print_type(p, scope, 1);
    ctfp_print(&p->page, ";\n");
}

static void print_trace(struct tsdl_printer *p)
{
    const struct ctfp_model *model = p->model;
    ctfp_print(&p->page, "\ntrace {\n    major = 1;\n    minor = 8;\n    byte_order = %s;\n",
               model->big_endian ? "be" : "le");
    if (model->has_uuid)
        ctfp_print(&p->page, "    uuid = \"%s\";\n", ctfp_uuid_format(model->uuid).text);
    print_scope(p, "packet.header", model->packet_header);
    ctfp_print(&p->page, "};\n");
}

static void print_env(struct tsdl_printer *p)
{
    const struct ctfp_model *model = p->model;
    for (size_t i = 0; i < model->env_count; i++) {
        const struct ctfp_env_entry *entry = &model->env[i];
        ctfp_print(&p->page, "%s    %s = ", i ? "" : "\nenv {\n",
                   ctfp_tsdl_new_name(p, &model->env, entry->name));
        if (entry->text)
            ctfp_tsdl_print_quoted(p, entry->text);
        else
            ctfp_print(&p->page, "%" PRId64, entry->number);
        ctfp_print(&p->page, i + 1 < model->env_count ? ";\n" : ";\n};\n");
    }
}

static void print_clock(struct tsdl_printer *p, const struct ctfp_clock *clock)
{
    if (!clock || ctfp_tsdl_clock_name(p, clock))
        return;
    const char *name = ctfp_tsdl_new_name(p, &p->model, clock->name ? clock->name : "default");
    ctfp_map_add(&p->spellings, &p->arena, clock, "", (void *)name);
    ctfp_print(&p->page,
               "\nclock {\n    name = %s;\n    freq = %" PRIu64 ";\n    offset_s = %" PRId64
               ";\n    offset = %" PRIu64 ";\n%s};\n",
               name, clock->frequency, clock->offset_seconds, clock->offset_cycles,
               clock->is_absolute ? "    absolute = true;\n" : "");
}

static void print_event(struct tsdl_printer *p, const struct ctfp_event_class *event)
{
    ctfp_print(&p->page, "\nevent {\n    name = ");
    ctfp_tsdl_print_quoted(p, event->name);
    ctfp_print(&p->page, ";\n    id = %" PRIu64 ";\n", event->id);
    if (p->model->roles[CTFP_ROLE_STREAM_ID])
        ctfp_print(&p->page, "    stream_id = %" PRIu64 ";\n", event->stream->id);
    if (event->has_log_level)
        ctfp_print(&p->page, "    loglevel = %" PRId64 ";\n", event->log_level);
    print_scope(p, "context", event->context);
    print_scope(p, "fields", event->payload);
    ctfp_print(&p->page, "};\n");
}

static void print_stream(struct tsdl_printer *p, const struct ctfp_stream_class *stream)
{
    ctfp_print(&p->page, "\nstream {\n");
    if (p->model->roles[CTFP_ROLE_STREAM_ID] || stream->id)
        ctfp_print(&p->page, "    id = %" PRIu64 ";\n", stream->id);
    print_scope(p, "packet.context", stream->packet_context);
    print_scope(p, "event.header", stream->event_header);
    print_scope(p, "event.context", stream->event_context);
    ctfp_print(&p->page, "};\n");
    for (size_t i = 0; i < stream->event_count; i++)
        print_event(p, &stream->events[i]);
}

static void spell_stream(struct tsdl_printer *p, const struct ctfp_stream_class *stream)
{
    ctfp_tsdl_spell_scope(p, stream->packet_context, PRINT_PACKET_CONTEXT);
    ctfp_tsdl_spell_scope(p, stream->event_header, PRINT_EVENT_HEADER);
    ctfp_tsdl_spell_scope(p, stream->event_context, PRINT_STREAM_CONTEXT);
    for (size_t i = 0; i < stream->event_count; i++) {
        ctfp_tsdl_spell_scope(p, stream->events[i].context, PRINT_EVENT_CONTEXT);
        ctfp_tsdl_spell_scope(p, stream->events[i].payload, PRINT_PAYLOAD);
    }
}

static void print_model(void *context)
{
    struct tsdl_printer *p = context;
    const struct ctfp_model *model = p->model;
    ctfp_tsdl_spell_scope(p, model->packet_header, PRINT_PACKET_HEADER);
    for (size_t i = 0; i < model->stream_count; i++)
        spell_stream(p, &model->streams[i]);

    ctfp_print(&p->page, "/* CTF 1.8 */\n");
    print_trace(p);
    print_env(p);
    for (size_t i = 0; i < model->stream_count; i++)
        print_clock(p, model->streams[i].clock);
    for (size_t i = 0; i < model->stream_count; i++)
        print_stream(p, &model->streams[i]);
}

char *ctfp_tsdl_write(const struct ctfp_model *model, bool widens_time,
                      const struct ctfp_listener *listener, size_t *size,
                      struct ctfp_message *error)
{
    struct tsdl_printer printer = {
        .model = model, .widens_time = widens_time, .listener = listener, .error = error};
    printer.page.arena = &printer.arena;
    ctfp_fail_memory(error); /* unless a refusal replaces it */
    char *text =
        ctfp_arena_try(&printer.arena, print_model, &printer) ? strdup(printer.page.text) : NULL;
    *size = printer.page.size;
    ctfp_arena_free(&printer.arena);
    return text;
}
