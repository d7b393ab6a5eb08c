/* The stream, event and callsite blocks. */
#include <inttypes.h>
#include <stdlib.h>

#include "tsdl/parser.h"

/* A block, and what is needed to put it in order before it is built. */
struct entry {
    struct tsdl_block *block;
    const char *name;
    uint64_t stream_id, id;
    const struct tsdl_value *id_value;
    size_t position;
};

struct entries {
    struct entry *items;
    size_t count;
};

static int by_ids(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->stream_id != b->stream_id)
        return a->stream_id < b->stream_id ? -1 : 1;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static void sort_entries(struct entries *entries)
{
    if (entries->count)
        qsort(entries->items, entries->count, sizeof *entries->items, by_ids);
}

static struct entries collect(struct tsdl_parser *p, const char *kind)
{
    struct entries entries = {0};
    struct tsdl_block *block;
    for (size_t at = 0; (block = ctfp_tsdl_next_block(p, kind, &at));) {
        struct entry *entry = CTFP_PUSH(&p->scratch, entries.items, entries.count);
        *entry = (struct entry){.block = block, .position = at};
        entry->id_value = ctfp_tsdl_take(p, block, "id");
        if (entry->id_value)
            entry->id = ctfp_tsdl_unsigned(p, entry->id_value, "an id", 0, UINT64_MAX);
    }
    return entries;
}

static struct ctfp_place id_place(const struct entry *entry)
{
    return entry->id_value ? entry->id_value->place : entry->block->place;
}

static void declare_streams(struct tsdl_parser *p, const struct entries *streams)
{
    struct ctfp_model *model = p->model;
    model->stream_count = streams->count;
    model->streams = ctfp_arena_alloc(&model->arena, streams->count, sizeof *model->streams);
    for (size_t i = 0; i < streams->count; i++) {
        const struct entry *entry = &streams->items[i];
        if (streams->count > 1 && !entry->id_value)
            ctfp_tsdl_fail(p, entry->block->place, "add 'id = N;'",
                           "there are several streams, and this one has no id");
        if (i && entry->id == entry[-1].id)
            ctfp_tsdl_fail(p, id_place(entry), ctfp_tsdl_first_at(p, id_place(entry - 1)),
                           "two streams have id %" PRIu64, entry->id);
        if (i && !model->roles[CTFP_ROLE_STREAM_ID])
            ctfp_tsdl_fail(p, entry->block->place, "add 'stream_id' to the trace's packet.header",
                           "there are several streams, and a packet cannot say which it is of");
        model->streams[i] = (struct ctfp_stream_class){
            .id = entry->id, .place = entry->block->place, .model = model};
    }
}

static void place_event(struct tsdl_parser *p, struct entry *event)
{
    const struct ctfp_model *model = p->model;
    event->name = ctfp_tsdl_name(p, ctfp_tsdl_require(p, event->block, "name", "my_event"),
                                 "an event's name");
    const char *word = p->is_draft ? "stream" : "stream_id";
    const struct tsdl_value *value = ctfp_tsdl_take(p, event->block, word);
    if (!value && model->stream_count > 1)
        ctfp_tsdl_fail(p, event->block->place, ctfp_tsdl_format(p, "add '%s = N;'", word),
                       "there are several streams, and event '%s' names none", event->name);
    event->stream_id =
        value ? ctfp_tsdl_unsigned(p, value, ctfp_tsdl_format(p, "'%s'", word), 0, UINT64_MAX)
              : model->streams[0].id;
    if (value && !ctfp_model_stream(model, event->stream_id))
        ctfp_tsdl_fail(p, value->place, NULL, "no stream has id %" PRIu64, event->stream_id);
}

static void check_event_id(struct tsdl_parser *p, const struct ctfp_stream_class *stream,
                           const struct entry *events, size_t index)
{
    const struct entry *event = &events[index];
    if (stream->event_count > 1 && !event->id_value)
        ctfp_tsdl_fail(p, event->block->place, "add 'id = N;'",
                       "there are several events, and '%s' has no id", event->name);
    if (index && event->id == event[-1].id)
        ctfp_tsdl_fail(p, id_place(event),
                       ctfp_tsdl_format(p, "%s; %" PRIu64 " is free",
                                        ctfp_tsdl_first_at(p, id_place(event - 1)),
                                        events[stream->event_count - 1].id + 1),
                       "events '%s' and '%s' both have id %" PRIu64, event[-1].name, event->name,
                       event->id);
    if (index && !stream->roles[CTFP_ROLE_EVENT_ID])
        ctfp_tsdl_fail(p, event->block->place, "add an integer named 'id' to the event.header",
                       "there are several events, and a record cannot say which it is");
}

static void build_event(struct tsdl_parser *p, struct ctfp_stream_class *stream,
                        const struct entry *entry, struct ctfp_event_class *event,
                        struct ctfp_field **roots)
{
    struct tsdl_block *block = entry->block;
    *event = (struct ctfp_event_class){
        .name = entry->name, .id = entry->id, .place = block->place, .stream = stream};
    event->context =
        ctfp_tsdl_build_root(p, ctfp_tsdl_take(p, block, "context"), roots, ROOT_EVENT_CONTEXT);
    event->payload =
        ctfp_tsdl_build_root(p, ctfp_tsdl_take(p, block, "fields"), roots, ROOT_PAYLOAD);
    ctfp_tsdl_clock_roles(stream, roots[ROOT_EVENT_CONTEXT]);
    ctfp_tsdl_clock_roles(stream, roots[ROOT_PAYLOAD]);

    const struct tsdl_value *level = ctfp_tsdl_take(p, block, "loglevel");
    event->has_log_level = level;
    if (level)
        event->log_level = ctfp_tsdl_signed(p, level, "'loglevel'");
    ctfp_tsdl_take(p, block, "model.emf.uri");
    ctfp_tsdl_finish_block(p, block);

    const struct ctfp_event_class *namesake =
        ctfp_map_add(&p->names, &p->scratch, stream, event->name, event);
    if (namesake)
        ctfp_tell(p->listener, CTFP_ADVICE, event->place, ctfp_tsdl_first_at(p, namesake->place),
                  "two events are named '%s'", event->name);
}

static void build_stream(struct tsdl_parser *p, struct ctfp_stream_class *stream,
                         struct tsdl_block *block, struct ctfp_field *packet_header,
                         const struct entry *events)
{
    struct ctfp_field *roots[ROOT_COUNT] = {packet_header};
    stream->packet_context = ctfp_tsdl_build_root(p, ctfp_tsdl_take(p, block, "packet.context"),
                                                  roots, ROOT_PACKET_CONTEXT);
    stream->event_header =
        ctfp_tsdl_build_root(p, ctfp_tsdl_take(p, block, "event.header"), roots, ROOT_EVENT_HEADER);
    stream->event_context = ctfp_tsdl_build_root(p, ctfp_tsdl_take(p, block, "event.context"),
                                                 roots, ROOT_STREAM_CONTEXT);
    ctfp_tsdl_finish_block(p, block);
    ctfp_tsdl_stream_roles(p, stream, roots);
    if (p->is_draft)
        ctfp_tsdl_check_draft_stream(p, stream);

    stream->events =
        ctfp_arena_alloc(&p->model->arena, stream->event_count, sizeof *stream->events);
    for (size_t i = 0; events && i < stream->event_count; i++) {
        check_event_id(p, stream, events, i);
        build_event(p, stream, &events[i], &stream->events[i], roots);
    }
}

struct callsite {
    const char *file;
    uint64_t line;
};

/* An event that is emitted from several places keeps the first. */
static void build_callsites(struct tsdl_parser *p)
{
    struct tsdl_block *block;
    const void *owner = &p->blocks;
    for (size_t at = 0; (block = ctfp_tsdl_next_block(p, "callsite", &at));) {
        const struct tsdl_value *name = ctfp_tsdl_require(p, block, "name", "\"my_event\"");
        const struct tsdl_value *file = ctfp_tsdl_take(p, block, "file");
        const struct tsdl_value *line = ctfp_tsdl_take(p, block, "line");
        ctfp_tsdl_take(p, block, "func");
        ctfp_tsdl_take(p, block, "ip");
        ctfp_tsdl_finish_block(p, block);

        struct callsite *site = CTFP_NEW(&p->scratch, struct callsite);
        site->file = file ? ctfp_tsdl_name(p, file, "'file'") : "";
        site->line = line ? ctfp_tsdl_unsigned(p, line, "'line'", 0, UINT64_MAX) : 0;
        ctfp_map_add(&p->names, &p->scratch, owner, ctfp_tsdl_name(p, name, "'name'"), site);
    }
    for (size_t s = 0; s < p->model->stream_count; s++) {
        for (size_t e = 0; e < p->model->streams[s].event_count; e++) {
            struct ctfp_event_class *event = &p->model->streams[s].events[e];
            const struct callsite *site = ctfp_map_get(&p->names, owner, event->name);
            event->callsite_file = site ? site->file : NULL;
            event->callsite_line = site ? site->line : 0;
        }
    }
}

void ctfp_tsdl_build_classes(struct tsdl_parser *p, struct ctfp_field *packet_header,
                             struct ctfp_place start)
{
    struct entries streams = collect(p, "stream");
    struct tsdl_block implied = {.name = "stream", .place = start};
    if (streams.count == 0)
        CTFP_PUSH(&p->scratch, streams.items, streams.count)->block = &implied;
    sort_entries(&streams);
    declare_streams(p, &streams);

    struct entries events = collect(p, "event");
    for (size_t i = 0; i < events.count; i++)
        place_event(p, &events.items[i]);
    sort_entries(&events);

    size_t next = 0;
    for (size_t i = 0; i < streams.count; i++) {
        struct ctfp_stream_class *stream = &p->model->streams[i];
        const struct entry *first = next < events.count ? &events.items[next] : NULL;
        for (; next < events.count && events.items[next].stream_id == stream->id; next++)
            stream->event_count++;
        build_stream(p, stream, streams.items[i].block, packet_header, first);
    }
    build_callsites(p);
}
