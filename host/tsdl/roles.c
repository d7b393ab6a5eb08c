/* In CTF 1.8 a field's meaning lies in its name and scope. This turns those into roles. */
#include "base/ascii.h"
#include "base/spelling.h"
#include "tsdl/parser.h"

struct named_role {
    const char *name;
    enum ctfp_role role;
};

static const struct named_role header_roles[] = {
    {"magic", CTFP_ROLE_MAGIC},
    {"uuid", CTFP_ROLE_UUID},
    {"stream_id", CTFP_ROLE_STREAM_ID},
    {"stream_instance_id", CTFP_ROLE_STREAM_INSTANCE},
    {0},
};

static const struct named_role context_roles[] = {
    {"packet_size", CTFP_ROLE_PACKET_SIZE},         {"content_size", CTFP_ROLE_CONTENT_SIZE},
    {"timestamp_begin", CTFP_ROLE_PACKET_BEGIN},    {"timestamp_end", CTFP_ROLE_PACKET_END},
    {"packet_seq_num", CTFP_ROLE_SEQUENCE},         {"events_discarded", CTFP_ROLE_DISCARDED},
    {"compression_scheme", CTFP_ROLE_COMPRESSION},  {"encryption_scheme", CTFP_ROLE_ENCRYPTION},
    {"checksum_scheme", CTFP_ROLE_CHECKSUM_SCHEME}, {0},
};

static const struct named_role event_roles[] = {
    {"id", CTFP_ROLE_EVENT_ID},
    {"timestamp", CTFP_ROLE_TIMESTAMP},
    {0},
};

static enum ctfp_role role_by_name(struct tsdl_parser *p, const struct ctfp_field *field,
                                   const struct named_role *table)
{
    if (!field->name)
        return field->role;
    struct ctfp_spelling spelling = {.typed = field->name};
    for (const struct named_role *entry = table; entry->name; entry++) {
        if (strcmp(entry->name, field->name) == 0)
            return entry->role;
        ctfp_spelling_offer(&spelling, entry->name);
    }
    if (table == context_roles && field->clock && ctfp_ends_with(field->name, "_begin"))
        return CTFP_ROLE_PACKET_BEGIN;
    if (table == context_roles && field->clock && ctfp_ends_with(field->name, "_end"))
        return CTFP_ROLE_PACKET_END;
    if (spelling.best && spelling.distance <= 2 && !field->clock && strlen(spelling.best) > 2)
        ctfp_tell(p->listener, CTFP_WARNING, field->place,
                  ctfp_tsdl_suggest(p, spelling.best, NULL), "'%s' means nothing to a reader",
                  field->name);
    return CTFP_ROLE_NONE;
}

static void check_shape(struct tsdl_parser *p, struct ctfp_field *field)
{
    if (field->role == CTFP_ROLE_UUID) {
        const struct ctfp_field *byte = field->children;
        bool is_array = field->kind == CTFP_ARRAY || field->kind == CTFP_TEXT;
        if (!is_array || field->key || field->length != CTFP_UUID_BYTES ||
            byte->kind != CTFP_INTEGER || byte->bits != 8)
            ctfp_tsdl_fail(p, field->place, "write 'uint8_t uuid[16];'", "a UUID is 16 bytes");
        field->kind = CTFP_ARRAY;
    } else if (field->kind != CTFP_INTEGER || field->bits > 64) {
        ctfp_tsdl_fail(p, field->place, NULL, "'%s' must be an integer of up to 64 bits",
                       field->name);
    } else if (field->role == CTFP_ROLE_MAGIC && field->bits != 32) {
        ctfp_tsdl_fail(p, field->place, "write 'uint32_t magic;'", "the magic number has 32 bits");
    }
}

static void record_role(const struct ctfp_field **roles, const struct ctfp_field *field)
{
    if (!roles[field->role] || field->bits < roles[field->role]->bits)
        roles[field->role] = field;
}

static bool is_time(enum ctfp_role role)
{
    return role == CTFP_ROLE_TIMESTAMP || role == CTFP_ROLE_PACKET_BEGIN ||
           role == CTFP_ROLE_PACKET_END;
}

static void assign(struct tsdl_parser *p, struct ctfp_field *compound,
                   const struct named_role *table, const struct ctfp_field **roles)
{
    for (size_t i = 0; compound && i < compound->child_count; i++) {
        struct ctfp_field *field = &compound->children[i];
        /* Only an event header keeps its fields in nested structures and variants. */
        if (table == event_roles && (field->kind == CTFP_STRUCT || field->kind == CTFP_VARIANT)) {
            assign(p, field, table, roles);
            continue;
        }
        field->role = role_by_name(p, field, table);
        if (field->role == CTFP_ROLE_NONE || field->role == CTFP_ROLE_PADDING)
            continue;
        check_shape(p, field);
        if (is_time(field->role) && !field->clock)
            field->clock = ctfp_tsdl_implied_clock(p, field);
        if (field->role == CTFP_ROLE_TIMESTAMP)
            field->role = CTFP_ROLE_NONE; /* ctfp_tsdl_clock_roles() goes by the clock */
        else
            record_role(roles, field);
    }
}

void ctfp_tsdl_header_roles(struct tsdl_parser *p, struct ctfp_field *header)
{
    assign(p, header, header_roles, p->model->roles);
    const struct ctfp_field *magic = p->model->roles[CTFP_ROLE_MAGIC];
    if (magic && magic != header->children)
        ctfp_tsdl_fail(p, magic->place, "move it to the top of the packet header",
                       "the magic number must come first");
}

/* A stream's clock is the first that it mentions. Every field mapped to it moves it on. */
void ctfp_tsdl_clock_roles(struct ctfp_stream_class *stream, struct ctfp_field *field)
{
    if (!field)
        return;
    if (!stream->clock)
        stream->clock = field->clock;
    if (field->clock && field->clock == stream->clock && field->role == CTFP_ROLE_NONE) {
        field->role = CTFP_ROLE_TIMESTAMP;
        record_role(stream->roles, field);
    }
    for (size_t i = 0; i < field->child_count; i++)
        ctfp_tsdl_clock_roles(stream, &field->children[i]);
}

static void check_one_clock(struct tsdl_parser *p, const struct ctfp_stream_class *stream,
                            const struct ctfp_field *stamp)
{
    if (stamp && stamp->clock != stream->clock)
        ctfp_tsdl_fail(p, stamp->place,
                       ctfp_tsdl_format(p, "write 'map = clock.%s.value;'", stream->clock->name),
                       "'%s' is on another clock than the stream's events", stamp->name);
}

static struct ctfp_field *member_named(struct ctfp_field *structure, const char *name)
{
    for (size_t i = 0; structure && i < structure->child_count; i++)
        if (structure->children[i].name && strcmp(structure->children[i].name, name) == 0)
            return &structure->children[i];
    return NULL;
}

static void give_role(struct ctfp_stream_class *stream, struct ctfp_field *field,
                      enum ctfp_role role)
{
    field->role = role;
    stream->roles[role] = field;
}

static bool is_counter(const struct ctfp_field *field)
{
    return field && field->kind == CTFP_INTEGER && field->bits <= 64 && !field->clock;
}

/* The specification's own name for the number gives way to the one that producers came to use. */
static void assign_packet_count(struct ctfp_stream_class *stream, struct ctfp_field *context)
{
    struct ctfp_field *count = member_named(context, "stream_packet_count");
    struct ctfp_field *bits = member_named(context, "stream_packet_count_bits");
    if (stream->roles[CTFP_ROLE_SEQUENCE] || !is_counter(count))
        return;
    give_role(stream, count, CTFP_ROLE_SEQUENCE);
    if (is_counter(bits))
        give_role(stream, bits, CTFP_ROLE_SEQUENCE_BITS);
}

static bool can_hold_checksum(const struct ctfp_field *field)
{
    if (field->kind == CTFP_INTEGER)
        return field->bits <= CTFP_MAX_CHECKSUM_BITS && !field->clock;
    const struct ctfp_field *byte = field->children;
    return field->kind == CTFP_ARRAY && !field->key && field->length &&
           field->length <= CTFP_MAX_CHECKSUM_BITS / 8 && byte->kind == CTFP_INTEGER &&
           byte->bits == 8 && byte->align <= 8;
}

static void assign_checksum(struct tsdl_parser *p, struct ctfp_stream_class *stream,
                            struct ctfp_field *context)
{
    if (!stream->roles[CTFP_ROLE_CHECKSUM_SCHEME])
        return;

    struct ctfp_field *sum = member_named(context, "checksum");
    bool has_size = stream->roles[CTFP_ROLE_CONTENT_SIZE] || stream->roles[CTFP_ROLE_PACKET_SIZE];
    if (sum && can_hold_checksum(sum) && has_size) {
        give_role(stream, sum, CTFP_ROLE_CHECKSUM);
        return;
    }
    struct ctfp_field *scheme =
        member_named(context, stream->roles[CTFP_ROLE_CHECKSUM_SCHEME]->name);
    ctfp_tell(p->listener, CTFP_WARNING, scheme->place,
              has_size ? "add 'checksum', as an integer or a fixed array of bytes"
                       : "add 'content_size'",
              "no checksum of this stream can be checked");
    scheme->role = CTFP_ROLE_NONE;
    stream->roles[CTFP_ROLE_CHECKSUM_SCHEME] = NULL;
}

/* babeltrace2 knows none of these names, and so prints their fields. */
static void show_as_others_do(const struct tsdl_parser *p, struct ctfp_field *context)
{
    for (size_t i = 0; context && i < context->child_count; i++) {
        struct ctfp_field *field = &context->children[i];
        if (ctfp_is_scheme_role(field->role))
            field->is_shown = !p->hides_schemes;
        else if (field->role != CTFP_ROLE_NONE && field->name)
            field->is_shown =
                !p->is_draft &&
                ctfp_tsdl_among(field->name, "stream_packet_count stream_packet_count_bits");
    }
}

void ctfp_tsdl_stream_roles(struct tsdl_parser *p, struct ctfp_stream_class *stream,
                            struct ctfp_field **roots)
{
    memcpy(stream->roles, p->model->roles, sizeof stream->roles);
    assign(p, roots[ROOT_PACKET_CONTEXT], context_roles, stream->roles);
    assign_packet_count(stream, roots[ROOT_PACKET_CONTEXT]);
    assign_checksum(p, stream, roots[ROOT_PACKET_CONTEXT]);
    show_as_others_do(p, roots[ROOT_PACKET_CONTEXT]);
    assign(p, roots[ROOT_EVENT_HEADER], event_roles, stream->roles);
    ctfp_tsdl_clock_roles(stream, roots[ROOT_EVENT_HEADER]);
    ctfp_tsdl_clock_roles(stream, roots[ROOT_PACKET_CONTEXT]);
    ctfp_tsdl_clock_roles(stream, roots[ROOT_STREAM_CONTEXT]);
    check_one_clock(p, stream, stream->roles[CTFP_ROLE_PACKET_BEGIN]);
    check_one_clock(p, stream, stream->roles[CTFP_ROLE_PACKET_END]);

    if (p->model->has_crc_trailer &&
        !(stream->roles[CTFP_ROLE_PACKET_SIZE] && stream->roles[CTFP_ROLE_CONTENT_SIZE]))
        ctfp_tsdl_fail(p, stream->place, "give its packet context 'content_size' and 'packet_size'",
                       "this stream's packets have no room for the trailer that env announces");
}
