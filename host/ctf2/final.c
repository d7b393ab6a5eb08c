/* The fragments of final CTF 2 (section 5 of CTF2-SPEC-2.0). */
#include "ctf2/reader.h"

static void read_preamble(struct ctf2_reader *r, struct json *fragment)
{
    struct json *version = ctfp_ctf2_require(r, fragment, "version");
    if (ctfp_ctf2_unsigned(r, version, 0, UINT64_MAX, 0) != 2)
        ctfp_ctf2_fail(r, version->place, NULL, "this is CTF %s, which is not known",
                       version->text);
    struct json *uuid = ctfp_ctf2_expect(r, ctfp_ctf2_take(r, fragment, "uuid"), JSON_ARRAY);
    if (uuid && uuid->count != CTFP_UUID_BYTES)
        ctfp_ctf2_fail(r, uuid->place, NULL, "a UUID is 16 bytes");
    r->model->has_uuid = uuid;
    for (size_t i = 0; uuid && i < CTFP_UUID_BYTES; i++)
        r->model->uuid[i] = (uint8_t)ctfp_ctf2_unsigned(r, uuid->items[i], 0, UINT8_MAX, 0);
}

static void read_alias(struct ctf2_reader *r, struct json *fragment)
{
    struct json *name = ctfp_ctf2_require(r, fragment, "name");
    ctfp_ctf2_declare_alias(r, name, ctfp_ctf2_require(r, fragment, "field-class"));
}

/* Gives the name. The rest is checked, but has no bearing on what is read. */
static struct json *take_identity(struct ctf2_reader *r, struct json *object)
{
    ctfp_ctf2_string(r, ctfp_ctf2_take(r, object, "namespace"));
    ctfp_ctf2_string(r, ctfp_ctf2_take(r, object, "uid"));
    return ctfp_ctf2_expect(r, ctfp_ctf2_take(r, object, "name"), JSON_STRING);
}

static void read_scope(struct ctf2_reader *r, struct json *fragment, const char *name,
                       enum ctf2_scope scope)
{
    const struct ctfp_field *root =
        ctfp_ctf2_build_scope(r, scope, ctfp_ctf2_take(r, fragment, name));
    if (root && root->kind != CTFP_STRUCT)
        ctfp_ctf2_fail(r, root->place, NULL, "'%s' must be a structure", name);
}

static void read_trace(struct ctf2_reader *r, struct json *fragment)
{
    ctfp_ctf2_add_trace(r, fragment);
    take_identity(r, fragment);
    ctfp_ctf2_set_env(r, ctfp_ctf2_take(r, fragment, "environment"));
    read_scope(r, fragment, "packet-header-field-class", CTF2_PACKET_HEADER);
    ctfp_ctf2_close_trace(r);
}

/* Returns whether it is the Unix epoch. */
static bool read_origin(struct ctf2_reader *r, struct json *origin)
{
    static const char *const known[] = {"unix-epoch"};
    if (!origin || origin->kind != JSON_OBJECT)
        return CTF2_CHOOSE(r, origin, known, 1) == 0;
    ctfp_ctf2_require(r, origin, "name");
    ctfp_ctf2_require(r, origin, "uid");
    take_identity(r, origin);
    ctfp_ctf2_finish(r, origin);
    return false;
}

static void read_clock(struct ctf2_reader *r, struct json *fragment)
{
    struct ctfp_clock *clock = ctfp_ctf2_add_clock(r, ctfp_ctf2_require(r, fragment, "id"));
    uint64_t frequency =
        ctfp_ctf2_unsigned(r, ctfp_ctf2_require(r, fragment, "frequency"), 1, UINT64_MAX, 0);
    struct json *offset =
        ctfp_ctf2_expect(r, ctfp_ctf2_take(r, fragment, "offset-from-origin"), JSON_OBJECT);
    int64_t seconds = ctfp_ctf2_signed(r, ctfp_ctf2_take(r, offset, "seconds"));
    uint64_t cycles =
        ctfp_ctf2_unsigned(r, ctfp_ctf2_take(r, offset, "cycles"), 0, frequency - 1, 0);
    if (offset)
        ctfp_ctf2_finish(r, offset);
    ctfp_clock_init(clock, frequency, seconds, cycles, false);
    clock->is_absolute = read_origin(r, ctfp_ctf2_take(r, fragment, "origin"));

    take_identity(r, fragment);
    ctfp_ctf2_unsigned(r, ctfp_ctf2_take(r, fragment, "precision"), 0, UINT64_MAX, 0);
    ctfp_ctf2_unsigned(r, ctfp_ctf2_take(r, fragment, "accuracy"), 0, UINT64_MAX, 0);
    ctfp_ctf2_string(r, ctfp_ctf2_take(r, fragment, "description"));
}

/* An only class whose id no field holds must have 0 in CTF 2. It may have had another before. */
static void restore_id(struct ctf2_reader *r, struct json *fragment,
                       const struct ctfp_field *holder, size_t count, uint64_t *id)
{
    if (!holder && count == 1)
        *id = ctfp_ctf2_unsigned(r, ctf2_own_attribute(r, fragment, "id"), 0, UINT64_MAX, *id);
}

static void read_stream(struct ctf2_reader *r, struct json *fragment)
{
    struct ctfp_stream_class *stream = ctfp_ctf2_add_stream(r, fragment);
    take_identity(r, fragment);
    stream->clock = ctfp_ctf2_find_clock(r, ctfp_ctf2_take(r, fragment, "default-clock-class-id"));
    read_scope(r, fragment, "packet-context-field-class", CTF2_PACKET_CONTEXT);
    read_scope(r, fragment, "event-record-header-field-class", CTF2_EVENT_HEADER);
    read_scope(r, fragment, "event-record-common-context-field-class", CTF2_STREAM_CONTEXT);
    ctfp_ctf2_close_stream(r);
    restore_id(r, fragment, stream->roles[CTFP_ROLE_STREAM_ID], r->stream_count, &stream->id);
}

static void read_log_level(struct ctf2_reader *r, struct json *fragment,
                           struct ctfp_event_class *event)
{
    struct json *number = ctf2_own_attribute(r, fragment, "log-level");
    struct json *word = ctfp_ctf2_attribute(r, fragment, CTF2_BABELTRACE_NAMESPACE, "log-level");
    word = word ? word : ctfp_ctf2_attribute(r, fragment, "lttng.org,2009", "log-level");
    event->has_log_level = number;
    event->log_level = ctfp_ctf2_signed(r, number);
    for (size_t i = 0; word && word->text && i < CTFP_COUNT(ctf2_log_levels); i++) {
        if (strcmp(word->text, ctf2_log_levels[i]) == 0) {
            event->has_log_level = true;
            event->log_level = (int64_t)i;
        }
    }
}

static void read_event(struct ctf2_reader *r, struct json *fragment)
{
    struct json *name = take_identity(r, fragment);
    struct ctfp_event_class *event =
        ctfp_ctf2_add_event(r, fragment, ctfp_ctf2_take(r, fragment, "data-stream-class-id"), name);
    read_scope(r, fragment, "specific-context-field-class", CTF2_EVENT_CONTEXT);
    read_scope(r, fragment, "payload-field-class", CTF2_PAYLOAD);
    ctfp_ctf2_close_event(r, event);

    const struct ctfp_stream_class *stream = &r->stream->class;
    restore_id(r, fragment, stream->roles[CTFP_ROLE_EVENT_ID], stream->event_count, &event->id);
    read_log_level(r, fragment, event);
    event->callsite_file = ctfp_ctf2_string(r, ctf2_own_attribute(r, fragment, "file"));
    event->callsite_line =
        ctfp_ctf2_unsigned(r, ctf2_own_attribute(r, fragment, "line"), 0, UINT64_MAX, 0);
}

void ctfp_ctf2_read_final(struct ctf2_reader *r, const struct json *fragments)
{
    static const char *const types[] = {"preamble",    "field-class-alias", "trace-class",
                                        "clock-class", "data-stream-class", "event-record-class"};
    static void (*const readers[])(struct ctf2_reader *, struct json *) = {
        read_preamble, read_alias, read_trace, read_clock, read_stream, read_event};
    for (size_t i = 0; i < fragments->count; i++) {
        struct json *fragment = fragments->items[i];
        struct json *type = ctfp_ctf2_require(r, fragment, "type");
        size_t index = CTF2_CHOOSE(r, type, types, 0);
        if ((index == 0) != (i == 0))
            ctfp_ctf2_fail(r, type->place, NULL,
                           i ? "there are two preambles"
                             : "the first fragment must be the preamble");
        readers[index](r, fragment);
        ctfp_ctf2_finish(r, fragment);
    }
}
