/* What packet schemes mean for a writer's metadata: more fields, and packets of its own. */
#include <inttypes.h>

#include "metadata/metadata.h"
#include "scheme/metadata.h"
#include "writer/writer.h"

enum {
    NEW_PACKET_BITS = 8 << 20 /* for a stream that had no packets */
};

struct request {
    struct ctfp_schemes schemes;
    const char *key_path;
};

static bool has_any(struct ctfp_schemes schemes)
{
    return schemes.compression || schemes.is_encrypted || schemes.checksum;
}

static bool take_request(ctfp_writer *writer, const void *argument)
{
    const struct request *request = argument;
    struct ctfp_schemes schemes = request->schemes;
    if (writer->metadata_list || writer->reader || has_any(writer->schemes))
        return ctfp_fail(&writer->error, NULL, "schemes are set once, before any metadata");
    if (ctfp_undefined_scheme(schemes.compression, 0, schemes.checksum).kind != CTFP_FAULT_NONE)
        return ctfp_fail(&writer->error, NULL, "this version knows no such scheme");
    if (has_any(schemes) && writer->form != CTFP_WRITE_CTF)
        return ctfp_fail(&writer->error, NULL, "only binary CTF 1.8 has packet schemes");
    struct ctfp_fault lack = ctfp_schemes_lack(schemes);
    if (lack.kind != CTFP_FAULT_NONE)
        return ctfp_fail_unbuilt(&writer->error, NULL, lack.scheme);
    if (request->key_path && !(writer->key = ctfp_key_load(request->key_path, &writer->error)))
        return false;
    writer->schemes = schemes;
    writer->schemes.key = writer->key;
    return true;
}

bool ctfp_writer_set_schemes(ctfp_writer *writer, enum ctfp_compression compression,
                             const char *key_path, enum ctfp_checksum checksum)
{
    struct request request = {{compression, key_path != NULL, checksum, NULL}, key_path};
    return ctfp_writer_do(writer, take_request, &request);
}

static bool has_same_values(const struct ctfp_field *a, const struct ctfp_field *b)
{
    if (!a || !b)
        return a == b;
    bool is_same = a->kind == b->kind && a->bits == b->bits && a->align == b->align &&
                   a->length == b->length && !a->key == !b->key && a->child_count == b->child_count;
    for (size_t i = 0; is_same && i < a->child_count; i++)
        is_same = has_same_values(&a->children[i], &b->children[i]);
    return is_same;
}

/* The writer makes up their values, so it does not matter which of them the input had. */
static bool is_worked_out(const struct ctfp_field *field)
{
    return field->role == CTFP_ROLE_CONTENT_SIZE || field->role == CTFP_ROLE_PACKET_SIZE ||
           ctfp_is_scheme_role(field->role);
}

static size_t field_count(const struct ctfp_field *context)
{
    return context ? context->child_count : 0;
}

static size_t own_field_count(const struct ctfp_field *context)
{
    size_t count = field_count(context);
    while (count && is_worked_out(&context->children[count - 1]))
        count--;
    return count;
}

static bool is_same_stream(const struct ctfp_stream_class *a, const struct ctfp_stream_class *b)
{
    size_t own = CTFP_MAX(own_field_count(a->packet_context), own_field_count(b->packet_context));
    bool is_same =
        own <= CTFP_MIN(field_count(a->packet_context), field_count(b->packet_context)) &&
        a->event_count == b->event_count && has_same_values(a->event_header, b->event_header) &&
        has_same_values(a->event_context, b->event_context);
    for (size_t i = 0; is_same && i < own; i++)
        is_same = has_same_values(&a->packet_context->children[i], &b->packet_context->children[i]);
    for (size_t i = 0; is_same && i < a->event_count; i++)
        is_same = has_same_values(a->events[i].context, b->events[i].context) &&
                  has_same_values(a->events[i].payload, b->events[i].payload);
    return is_same;
}

/* A context's structure may be used elsewhere too, and then more has changed than was meant. */
static bool differs_only_in_contexts(const struct ctfp_model *a, const struct ctfp_model *b)
{
    bool is_same =
        a->stream_count == b->stream_count && has_same_values(a->packet_header, b->packet_header);
    for (size_t i = 0; is_same && i < a->stream_count; i++)
        is_same = is_same_stream(&a->streams[i], &b->streams[i]);
    return is_same;
}

static bool check_sizes(ctfp_writer *writer, const struct ctfp_stream_class *stream)
{
    const struct ctfp_field *header = stream->model->packet_header;
    uint64_t head = ctfp_field_end(stream->packet_context, header ? ctfp_field_end(header, 0) : 0);
    uint64_t most = CTFP_MIN(ctfp_role_mask(stream, CTFP_ROLE_CONTENT_SIZE),
                             ctfp_role_mask(stream, CTFP_ROLE_PACKET_SIZE));
    if (head == CTFP_VARIABLE_SIZE || head + ctfp_seal_growth(writer->schemes) < most)
        return true;
    ctfp_fail(&writer->error, NULL,
              "the sizes of stream %" PRIu64 " count only to %" PRIu64
              " bits, too few for these schemes",
              stream->id, most);
    return ctfp_hint(&writer->error,
                     "convert it to JSON, and widen 'content_size' and 'packet_size' there");
}

/* A field that was there already may not be up to it. */
static bool check_room(ctfp_writer *writer, const struct ctfp_stream_class *stream)
{
    const char *field = NULL;
    if (writer->schemes.compression > ctfp_role_mask(stream, CTFP_ROLE_COMPRESSION))
        field = "compression_scheme";
    if (writer->schemes.checksum > ctfp_role_mask(stream, CTFP_ROLE_CHECKSUM_SCHEME))
        field = stream->roles[CTFP_ROLE_CHECKSUM] ? "checksum_scheme" : "checksum";
    return !field || ctfp_fail(&writer->error, NULL,
                               "the '%s' that stream %" PRIu64 " declares cannot hold this scheme",
                               field, stream->id);
}

static bool replace_text(ctfp_writer *writer, struct ctfp_output_metadata *metadata,
                         const char *text)
{
    struct ctfp_tsdl_file file = {"the new metadata", (const uint8_t *)text, strlen(text)};
    struct ctfp_model *model = ctfp_metadata_parse(&file, 1, NULL, &writer->error);
    if (!model)
        return false;
    bool is_sound = differs_only_in_contexts(metadata->model, model);
    ctfp_model_free(metadata->translation);
    metadata->model = metadata->translation = model;
    if (is_sound)
        return true;
    ctfp_fail(&writer->error, NULL,
              "the fields for packet schemes would change more than packet contexts");
    return ctfp_hint(&writer->error,
                     "give each 'packet.context' a structure that nothing else uses");
}

bool ctfp_remove_scheme_fields(ctfp_writer *writer, struct ctfp_output_metadata *metadata)
{
    const char *text = metadata->model->text;
    return metadata->model->dialect != CTFP_DIALECT_1_8 || !ctfp_tsdl_has_additions(text) ||
           replace_text(writer, metadata, ctfp_tsdl_without_additions(&writer->arena, text));
}

bool ctfp_add_scheme_fields(ctfp_writer *writer, struct ctfp_output_metadata *metadata)
{
    struct ctfp_schemes schemes = writer->schemes;
    if (!has_any(schemes))
        return true;
    struct ctfp_tsdl_needs needs = {schemes.compression, schemes.is_encrypted,
                                    ctfp_digest_bytes(schemes.checksum)};
    const char *text =
        ctfp_tsdl_with_additions(&writer->arena, metadata->model->text, needs, &writer->error);
    bool good = text && replace_text(writer, metadata, text);
    for (size_t i = 0; good && i < metadata->model->stream_count; i++)
        good = check_room(writer, &metadata->model->streams[i]) &&
               check_sizes(writer, &metadata->model->streams[i]);
    return good;
}

/* It stays text unless the events are hidden anyway, since other readers refuse these packets. */
bool ctfp_wrap_metadata(ctfp_writer *writer, struct ctfp_output_metadata *metadata)
{
    return !(writer->schemes.compression || writer->schemes.is_encrypted) ||
           ctfp_metadata_wrap(metadata->model, metadata->text, writer->schemes,
                              &metadata->packets) ||
           ctfp_fail_memory(&writer->error);
}

void ctfp_set_stream_schemes(struct ctfp_output_stream *output)
{
    struct ctfp_packer *packer = &output->emitter.packer;
    output->sealer.schemes = output->writer->schemes;
    packer->reserved_bits = ctfp_seal_growth(output->sealer.schemes);
    if (!ctfp_has_sizes(output->source) && ctfp_has_sizes(packer->stream))
        packer->preferred_bits = NEW_PACKET_BITS;
}
