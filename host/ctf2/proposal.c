/* The fragments and field tags of the CTF 2 proposal (layers 2 and 3 of CTF2-PROP-1.0). */
#include "ctf2/reader.h"

static void read_alias(struct ctf2_reader *r, struct json *fragment)
{
    struct json *name = ctfp_ctf2_require(r, fragment, "name");
    ctfp_ctf2_declare_alias(r, name, ctfp_ctf2_require(r, fragment, "field-type"));
}

static bool take_uuid(struct ctf2_reader *r, struct json *fragment, uint8_t *uuid)
{
    struct json *value = ctfp_ctf2_take(r, fragment, "uuid");
    if (value && !ctfp_uuid_parse(ctfp_ctf2_string(r, value), uuid))
        ctfp_ctf2_fail(r, value->place, "write it as \"01234567-89ab-cdef-0123-456789abcdef\"",
                       "this is not a UUID");
    return value;
}

/* An attribute of another kind is not the one that is meant, and has no bearing on decoding. */
static struct json *basic_attribute(struct ctf2_reader *r, struct json *fragment, const char *name,
                                    enum json_kind kind)
{
    struct json *value = ctfp_ctf2_attribute(r, fragment, CTF2_PROPOSAL_NAMESPACE, name);
    return value && value->kind == kind ? value : NULL;
}

/* Here a scope may be of any type. In the model it is a structure, if need be around "value". */
static void read_scope(struct ctf2_reader *r, struct json *fragment, const char *name,
                       enum ctf2_scope scope)
{
    struct ctfp_field *root = ctfp_ctf2_build_scope(r, scope, ctfp_ctf2_take(r, fragment, name));
    if (root && root->form == CTFP_FORM_NULL && root->align == 1)
        r->scopes[scope] = NULL;
    if (!root || root->kind == CTFP_STRUCT)
        return;
    struct ctfp_field *around = CTFP_NEW(&r->model->arena, struct ctfp_field);
    *around = (struct ctfp_field){.kind = CTFP_STRUCT,
                                  .place = root->place,
                                  .align = root->align,
                                  .children = root,
                                  .child_count = 1};
    root->name = "value";
    root->parent = r->scopes[scope] = around;
}

enum {
    IN_PACKET_HEADER = 1 << CTF2_PACKET_HEADER,
    IN_PACKET_CONTEXT = 1 << CTF2_PACKET_CONTEXT,
};

struct tag {
    const char *name;
    enum ctfp_role role;
    unsigned scopes;
};

static const struct tag *choose_tag(struct ctf2_reader *r, struct json *name)
{
    static const struct tag tags[] = {
        {"magic", CTFP_ROLE_MAGIC, IN_PACKET_HEADER},
        {"uuid", CTFP_ROLE_UUID, IN_PACKET_HEADER},
        {"data-stream-class-id", CTFP_ROLE_STREAM_ID, IN_PACKET_HEADER},
        {"data-stream-id", CTFP_ROLE_STREAM_INSTANCE, IN_PACKET_HEADER},
        {"packet-total-size", CTFP_ROLE_PACKET_SIZE, IN_PACKET_CONTEXT},
        {"packet-content-size", CTFP_ROLE_CONTENT_SIZE, IN_PACKET_CONTEXT},
        {"packet-sequence-number", CTFP_ROLE_SEQUENCE, IN_PACKET_CONTEXT},
        {"discarded-event-record-count", CTFP_ROLE_DISCARDED, IN_PACKET_HEADER | IN_PACKET_CONTEXT},
        {"event-record-class-id", CTFP_ROLE_EVENT_ID, 1 << CTF2_EVENT_HEADER},
        {"update-data-stream-clock-now", CTFP_ROLE_TIMESTAMP, ~0U},
        {"update-data-stream-clock-after-packet", CTFP_ROLE_PACKET_END, IN_PACKET_CONTEXT},
    };
    const char *names[CTFP_COUNT(tags)];
    for (size_t i = 0; i < CTFP_COUNT(tags); i++)
        names[i] = tags[i].name;
    return &tags[CTF2_CHOOSE(r, name, names, 0)];
}

/* The fragment declares the scopes from `first` to r->scope. */
static void read_tag(struct ctf2_reader *r, struct json *object, enum ctf2_scope first)
{
    static const char *const reasons[] = {"legacy"};
    struct json *name = ctfp_ctf2_require(r, object, "tag");
    struct json *path = ctfp_ctf2_require(r, object, "path");
    const struct tag *tag = choose_tag(r, name);
    enum ctf2_scope scope;
    struct ctf2_found found = ctfp_ctf2_follow_absolute(r, path, NULL, &scope);
    if (scope < first || !(tag->scopes >> scope & 1))
        ctfp_ctf2_fail(r, path->place, NULL, "here '%s' cannot tag a field of this scope",
                       tag->name);

    enum ctfp_role role = tag->role;
    const struct ctfp_clock *clock = NULL;
    if (role == CTFP_ROLE_TIMESTAMP || role == CTFP_ROLE_PACKET_END)
        clock =
            ctfp_ctf2_find_clock(r, ctfp_ctf2_require(r, object, "data-stream-clock-class-name"));
    if (role == CTFP_ROLE_TIMESTAMP && scope <= CTF2_PACKET_CONTEXT)
        role = CTFP_ROLE_PACKET_BEGIN;
    if (role == CTFP_ROLE_DISCARDED)
        CTF2_CHOOSE(r, ctfp_ctf2_take(r, object, "reason"), reasons, 0);
    ctfp_ctf2_finish(r, object);

    for (size_t i = 0; i < found.count; i++) {
        struct ctfp_field *field = found.fields[i];
        if (field->is_signed)
            ctfp_ctf2_fail(r, name->place, NULL, "'%s' needs an unsigned field", tag->name);
        ctfp_ctf2_give_role(r, field, role, name);
        field->clock = field->clock ? field->clock : clock;
    }
}

static void read_tags(struct ctf2_reader *r, struct json *fragment, enum ctf2_scope first)
{
    struct json *tags = ctfp_ctf2_expect(r, ctfp_ctf2_take(r, fragment, "tags"), JSON_ARRAY);
    for (size_t i = 0; tags && i < tags->count; i++)
        read_tag(r, tags->items[i], first);
}

static void read_trace(struct ctf2_reader *r, struct json *fragment)
{
    static const char *const orders[] = {"le", "be"};
    ctfp_ctf2_add_trace(r, fragment);
    struct json *order = ctfp_ctf2_take(r, fragment, "default-byte-order");
    r->has_byte_order = order;
    r->model->big_endian = CTF2_CHOOSE(r, order, orders, 0);
    r->model->has_uuid = take_uuid(r, fragment, r->model->uuid);
    ctfp_ctf2_set_env(r, basic_attribute(r, fragment, "env", JSON_OBJECT));
    read_scope(r, fragment, "packet-header-field-type", CTF2_PACKET_HEADER);
    read_tags(r, fragment, CTF2_PACKET_HEADER);
    ctfp_ctf2_close_trace(r);
}

static void read_clock(struct ctf2_reader *r, struct json *fragment)
{
    struct ctfp_clock *clock = ctfp_ctf2_add_clock(r, ctfp_ctf2_require(r, fragment, "name"));
    uint64_t frequency =
        ctfp_ctf2_unsigned(r, ctfp_ctf2_require(r, fragment, "freq"), 1, UINT64_MAX, 0);
    int64_t seconds = ctfp_ctf2_signed(r, ctfp_ctf2_take(r, fragment, "offset-seconds"));
    int64_t cycles = ctfp_ctf2_signed(r, ctfp_ctf2_take(r, fragment, "offset-cycles"));
    ctfp_clock_init(clock, frequency, seconds, cycles < 0 ? -(uint64_t)cycles : (uint64_t)cycles,
                    cycles < 0);
    clock->is_absolute = ctfp_ctf2_boolean(r, ctfp_ctf2_take(r, fragment, "is-absolute"));

    /* These are checked, but have no bearing on what is read. */
    uint8_t uuid[CTFP_UUID_BYTES];
    take_uuid(r, fragment, uuid);
    ctfp_ctf2_unsigned(r, ctfp_ctf2_take(r, fragment, "error-cycles"), 0, UINT64_MAX, 0);
}

/* As in CTF 1.8, a stream's clock is the first that it mentions. The others' fields are plain. */
static void keep_one_clock(struct ctfp_stream_class *stream, struct ctfp_field *field)
{
    if (!field)
        return;
    if (!stream->clock)
        stream->clock = field->clock;
    if (field->clock && field->clock != stream->clock) {
        uint32_t others = ctfp_field_roles(field) & ~(uint32_t)CTF2_TIME_ROLES;
        field->role = others ? (enum ctfp_role)__builtin_ctz(others) : CTFP_ROLE_NONE;
        field->other_roles = others & (others - 1);
        field->clock = NULL;
    }
    for (size_t i = 0; i < field->child_count; i++)
        keep_one_clock(stream, &field->children[i]);
}

static void read_stream(struct ctf2_reader *r, struct json *fragment)
{
    if (!r->has_trace_class)
        ctfp_ctf2_fail(r, fragment->place, NULL, "a trace class must come before this");
    struct ctfp_stream_class *stream = ctfp_ctf2_add_stream(r, fragment);
    read_scope(r, fragment, "packet-context-field-type", CTF2_PACKET_CONTEXT);
    read_scope(r, fragment, "event-record-header-field-type", CTF2_EVENT_HEADER);
    read_scope(r, fragment, "event-record-context-field-type", CTF2_STREAM_CONTEXT);
    read_tags(r, fragment, CTF2_PACKET_CONTEXT);

    const struct ctfp_field *begin = r->model->roles[CTFP_ROLE_PACKET_BEGIN];
    stream->clock = begin ? begin->clock : NULL;
    keep_one_clock(stream, r->scopes[CTF2_EVENT_HEADER]);
    keep_one_clock(stream, r->scopes[CTF2_PACKET_CONTEXT]);
    keep_one_clock(stream, r->scopes[CTF2_STREAM_CONTEXT]);
    ctfp_ctf2_close_stream(r);
}

static void read_event(struct ctf2_reader *r, struct json *fragment)
{
    struct json *name = basic_attribute(r, fragment, "name", JSON_STRING);
    struct json *level = basic_attribute(r, fragment, "log-level", JSON_NUMBER);
    struct ctfp_event_class *event = ctfp_ctf2_add_event(
        r, fragment, ctfp_ctf2_take(r, fragment, "parent-data-stream-class-id"), name);
    event->has_log_level = level;
    event->log_level = ctfp_ctf2_signed(r, level);
    read_scope(r, fragment, "context-field-type", CTF2_EVENT_CONTEXT);
    read_scope(r, fragment, "payload-field-type", CTF2_PAYLOAD);
    read_tags(r, fragment, CTF2_EVENT_CONTEXT);
    keep_one_clock(&r->stream->class, r->scopes[CTF2_EVENT_CONTEXT]);
    keep_one_clock(&r->stream->class, r->scopes[CTF2_PAYLOAD]);
    ctfp_ctf2_close_event(r, event);
}

void ctfp_ctf2_read_proposal(struct ctf2_reader *r, const struct json *fragments)
{
    static const char *const kinds[] = {"field-type-alias", "trace-class",
                                        "data-stream-clock-class", "data-stream-class",
                                        "event-record-class"};
    static void (*const readers[])(struct ctf2_reader *, struct json *) = {
        read_alias, read_trace, read_clock, read_stream, read_event};
    struct json *version = fragments->items[0];
    if (version->kind != JSON_STRING || strcmp(version->text, "CTF 2") != 0)
        ctfp_ctf2_fail(r, version->place,
                       ctfp_ctf2_take(r, version, "type")
                           ? "final CTF 2 has no array, but the byte 0x1E before each fragment"
                           : NULL,
                       "an array of fragments starts with \"CTF 2\"");
    for (size_t i = 1; i < fragments->count; i++) {
        struct json *fragment = fragments->items[i];
        readers[CTF2_CHOOSE(r, ctfp_ctf2_require(r, fragment, "fragment"), kinds, 0)](r, fragment);
        ctfp_ctf2_finish(r, fragment);
    }
}
