/*
 * The draft from before CTF 1.7: how it is told from 1.8, and what it fixes that 1.8 leaves to the
 * metadata. It shares the parser, whose few branches for it all go by `is_draft`.
 *
 * Where the draft is unclear, sizes include the header and the context, and up to 7 bits at a
 * packet's end are padding if no event fits in them. A sequence that is an element or an option is
 * a structure of `length` and `elements`. Of two fields named `checksum`, the second is
 * `checksum_scheme`. `events_discarded` counts up to a packet's first event.
 */
#include <stdlib.h>

#include "tsdl/parser.h"

struct glance {
    struct tsdl_parser parser; /* first, so that it leads back here */
    bool is_later, is_earlier; /* something says so outright */
    bool has_own_block;        /* one that an events file would lack */
    bool has_order, has_old_context;
    bool has_version[2];
    uint64_t version[2];
};

static bool is_1_8_or_later(uint64_t major, uint64_t minor)
{
    return major > 1 || (major == 1 && minor >= 8);
}

static void glance_at_text(struct glance *glance, const struct ctfp_tsdl_text *text)
{
    static const char signature[] = "/* CTF ";
    if (strncmp(text->text, signature, strlen(signature)) == 0) {
        char *rest;
        uint64_t major = strtoull(text->text + strlen(signature), &rest, 10);
        glance->is_later |= is_1_8_or_later(major, *rest == '.' ? strtoull(rest + 1, NULL, 10) : 0);
    }
    glance->is_later |= text->in_packets && !text->is_draft;
    glance->is_earlier |= text->is_draft;
}

/* At the '=' of an attribute of the trace block. */
static void glance_at_trace(struct glance *glance)
{
    static const char *const parts[] = {"major", "minor"};
    const struct tsdl_parser *p = &glance->parser;
    glance->is_earlier |= ctfp_tsdl_is(&p->previous, "word_size");
    glance->has_order |= ctfp_tsdl_is(&p->previous, "byte_order");
    for (size_t i = 0; i < CTFP_COUNT(parts); i++) {
        if (ctfp_tsdl_is(&p->previous, parts[i]) && p->next.kind == TOKEN_NUMBER) {
            glance->has_version[i] = true;
            glance->version[i] = p->next.number;
        }
    }
}

static void glance_at_tokens(void *parser)
{
    struct glance *glance = parser;
    struct tsdl_parser *p = parser;
    const struct ctfp_tsdl_text *texts = ctfp_tsdl_open(p);
    for (size_t i = 0; i < p->file_count; i++)
        glance_at_text(glance, &texts[i]);

    bool is_in_trace = false;
    for (; p->token.kind != TOKEN_END && !glance->is_later; ctfp_tsdl_advance(p)) {
        if (ctfp_tsdl_is(&p->next, "{") || ctfp_tsdl_is(&p->token, "}"))
            is_in_trace = ctfp_tsdl_is(&p->token, "trace");
        glance->has_own_block |=
            is_in_trace || (ctfp_tsdl_is(&p->token, "stream") && ctfp_tsdl_is(&p->next, "{"));
        glance->is_later |= ctfp_tsdl_is(&p->token, ":=");
        glance->is_earlier |= ctfp_tsdl_is(&p->token, "enum") && ctfp_tsdl_is(&p->next, "<");
        glance->has_old_context |=
            ctfp_tsdl_is(&p->token, "context") && ctfp_tsdl_is(&p->next, "=");
        if (is_in_trace && ctfp_tsdl_is(&p->token, "="))
            glance_at_trace(glance);
    }
}

/* One sign of 1.8 outweighs all, so that a slip in a 1.8 text is still shown as that. */
bool ctfp_tsdl_is_draft(const struct ctfp_tsdl_file *files, size_t count)
{
    struct ctfp_message ignored; /* what precedes a mistake is enough to go by */
    struct glance glance = {
        .parser = {.files = files, .file_count = count, .error = &ignored, .is_draft = true}};
    ctfp_model_free(ctfp_tsdl_run(&glance.parser, glance_at_tokens));
    bool has_version = glance.has_version[0] && glance.has_version[1];
    if (glance.is_later || (has_version && is_1_8_or_later(glance.version[0], glance.version[1])))
        return false;
    bool has_sign =
        glance.is_earlier || (glance.has_old_context && (has_version || !glance.has_order));
    return has_sign && glance.has_own_block;
}

struct tsdl_type *ctfp_tsdl_native_integer(struct tsdl_parser *p, uint32_t bits,
                                           struct ctfp_place place)
{
    struct tsdl_type *type = ctfp_tsdl_plain_integer(p, bits, 10, place);
    type->shape.align = bits % 8 ? 1 : 8;
    type->native_order = true;
    return type;
}

/* Section 5.1, with the UUID under the name that 1.8 gives it. */
const struct tsdl_value *ctfp_tsdl_draft_header(struct tsdl_parser *p, struct ctfp_place place)
{
    struct tsdl_type *uuid = ctfp_tsdl_new_type(p, CTFP_ARRAY, place);
    uuid->element = ctfp_tsdl_native_integer(p, 8, place);
    uuid->shape.length = CTFP_UUID_BYTES;
    const struct tsdl_type *word = ctfp_tsdl_native_integer(p, 32, place);

    struct tsdl_type *header = ctfp_tsdl_new_type(p, CTFP_STRUCT, place);
    ctfp_tsdl_add_member(p, header, (struct tsdl_member){.name = "magic", place, word});
    ctfp_tsdl_add_member(p, header, (struct tsdl_member){.name = "uuid", place, uuid});
    ctfp_tsdl_add_member(p, header, (struct tsdl_member){.name = "stream_id", place, word});
    struct tsdl_value *value = CTFP_NEW(&p->scratch, struct tsdl_value);
    *value = (struct tsdl_value){.kind = VALUE_TYPE, .place = place, .type = header};
    return value;
}

/* Once the trace block has been read. Packets of metadata show the byte order by their magic. */
void ctfp_tsdl_draft_globals(struct tsdl_parser *p, struct ctfp_place trace, bool has_order)
{
    struct ctfp_model *model = p->model;
    model->dialect = CTFP_DIALECT_DRAFT;
    model->has_sizes_in_bytes = true;
    for (const struct ctfp_tsdl_text *text = p->texts; text < p->texts + p->file_count; text++) {
        if (!text->in_packets)
            continue;
        if (model->has_uuid && memcmp(text->uuid, model->uuid, CTFP_UUID_BYTES) != 0)
            ctfp_tsdl_fail(p, trace, NULL, "the metadata's own packets have another UUID, %s",
                           ctfp_uuid_format(text->uuid).text);
        memcpy(model->uuid, text->uuid, CTFP_UUID_BYTES);
        model->has_uuid = true;
        model->big_endian = has_order ? model->big_endian : text->big_endian;
        has_order = true;
    }
    model->is_order_open = !has_order;
}

void ctfp_tsdl_check_draft_stream(struct tsdl_parser *p, const struct ctfp_stream_class *stream)
{
    if (!stream->roles[CTFP_ROLE_CONTENT_SIZE] || !stream->roles[CTFP_ROLE_PACKET_SIZE])
        ctfp_tsdl_fail(p, stream->place,
                       "put them in the stream's 'packet.context = struct { ... };'",
                       "the draft requires 'content_size' and 'packet_size'");
}
