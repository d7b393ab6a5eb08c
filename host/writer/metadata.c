/* The metadata of the output: the input's own text where the dialect stays, or else a new one. */
#include <stdlib.h>

#include "ctf2/ctf2.h"
#include "decode/twin.h"
#include "metadata/metadata.h"
#include "tsdl/print.h"
#include "wire/protocol.h"
#include "writer/writer.h"

static const char signature[] = "/* CTF 1.8";

/* Other readers know TSDL only by its first comment. */
static const char *own_text(ctfp_writer *writer, const struct ctfp_model *model)
{
    bool lacks_signature = model->dialect == CTFP_DIALECT_1_8 &&
                           strncmp(model->text, signature, strlen(signature)) != 0;
    size_t length = strlen(model->text);
    return ctfp_arena_join(&writer->arena, lacks_signature ? "/* CTF 1.8 */\n" : "", model->text,
                           length && model->text[length - 1] == '\n' ? "" : "\n");
}

/* A probe's replies to commands hold no events, and a second stream class troubles some readers. */
bool ctfp_leaves_stream_out(const ctfp_writer *writer, const struct ctfp_stream_class *stream)
{
    const struct ctfp_model *model = stream->model;
    return writer->form == CTFP_WRITE_CTF2 && writer->reader && model->is_probe &&
           stream != model->streams && stream->id == CTFP_REPLY_STREAM && !stream->event_count;
}

/* The new text is read back, so that what is written is what it says, whatever it could not keep.
 */
static bool translate(ctfp_writer *writer, struct ctfp_output_metadata *metadata,
                      enum ctfp_dialect dialect)
{
    size_t size;
    const struct ctfp_model *model = metadata->model;
    struct ctfp_model needed = *model;
    needed.stream_count -= ctfp_leaves_stream_out(writer, &model->streams[model->stream_count - 1]);
    char *text = dialect == CTFP_DIALECT_2
                     ? ctfp_ctf2_write(&needed, &size, &writer->error)
                     : ctfp_tsdl_write(model, metadata->is_widened, &writer->listener, &size,
                                       &writer->error);
    if (!text)
        return false;
    struct ctfp_tsdl_file file = {"the translated metadata", (const uint8_t *)text, size};
    ctfp_model_free(metadata->translation);
    metadata->model = metadata->translation = ctfp_metadata_parse(&file, 1, NULL, &writer->error);
    free(text);
    return metadata->model;
}

static unsigned widest_stamp(const struct ctfp_field *field)
{
    unsigned bits = field->role == CTFP_ROLE_TIMESTAMP ? field->bits : 0;
    for (size_t i = 0; i < field->child_count; i++) {
        unsigned inner = widest_stamp(&field->children[i]);
        bits = CTFP_MAX(bits, inner);
    }
    return bits;
}

/* Whether some stream keeps time only because its events come often enough for each wrap to show.
 */
static bool counts_on_every_event(const struct ctfp_model *model)
{
    for (size_t i = 0; i < model->stream_count; i++) {
        const struct ctfp_stream_class *stream = &model->streams[i];
        unsigned bits = stream->event_header ? widest_stamp(stream->event_header) : 0;
        if (bits && bits < 64 && !(stream->roles[CTFP_ROLE_PACKET_BEGIN] && ctfp_has_sizes(stream)))
            return true;
    }
    return false;
}

/* A twin's fields know the wrong clock, so it cannot be translated as it is. */
static bool parse_twin(ctfp_writer *writer, struct ctfp_output_metadata *metadata)
{
    char *text = ctfp_twin_text(metadata->source);
    if (!text)
        return ctfp_fail_memory(&writer->error);
    struct ctfp_tsdl_file file = {"metadata", (const uint8_t *)text, strlen(text)};
    metadata->model = metadata->translation = ctfp_metadata_parse(&file, 1, NULL, &writer->error);
    free(text);
    return metadata->model;
}

void ctfp_output_metadata_leave(ctfp_writer *writer, const struct ctfp_output_metadata *metadata)
{
    struct ctfp_output_metadata *own = writer->metadata_list;
    while (own != metadata)
        own = own->next;
    if (!own->source->twin)
        return;
    ctfp_plan_free(own->plan);
    ctfp_model_free(own->translation);
    own->plan = NULL;
    own->model = own->translation = NULL;
}

const struct ctfp_output_metadata *ctfp_output_metadata_of(ctfp_writer *writer,
                                                           const struct ctfp_model *source)
{
    for (const struct ctfp_output_metadata *known = writer->metadata_list; known;
         known = known->next)
        if (known->source == source && known->model)
            return known;
    struct ctfp_output_metadata *metadata = CTFP_NEW(&writer->arena, struct ctfp_output_metadata);
    *metadata = (struct ctfp_output_metadata){
        .next = writer->metadata_list, .source = source, .model = source};
    writer->metadata_list = metadata;
    if ((source->twin && !parse_twin(writer, metadata)) ||
        !ctfp_remove_scheme_fields(writer, metadata))
        return NULL;

    /* Widening goes by way of TSDL, which would cost CTF 2 some of its kinds. */
    bool may_be_tsdl = writer->form == CTFP_WRITE_CTF || source->dialect <= CTFP_DIALECT_DRAFT;
    metadata->is_widened =
        writer->leaves_events_out && may_be_tsdl && counts_on_every_event(source);
    if (metadata->is_widened && !translate(writer, metadata, CTFP_DIALECT_1_8))
        return NULL;

    /* JSON CTF takes CTF 2 as it is, to lose nothing. The draft leaves too much to its packets. */
    enum ctfp_dialect dialect = writer->form == CTFP_WRITE_CTF2 ? CTFP_DIALECT_2 : CTFP_DIALECT_1_8;
    bool stays = metadata->model->dialect == dialect ||
                 (ctfp_writes_json(writer) && metadata->model->dialect != CTFP_DIALECT_DRAFT);
    if (!stays && !translate(writer, metadata, dialect))
        return NULL;
    if (ctfp_writes_json(writer) && !(metadata->plan = ctfp_plan_new(metadata->model))) {
        ctfp_fail_memory(&writer->error);
        return NULL;
    }
    metadata->is_same_layout =
        !metadata->is_widened &&
        (source->dialect == CTFP_DIALECT_1_8 || source->dialect == metadata->model->dialect);
    if (!ctfp_add_scheme_fields(writer, metadata))
        return NULL;
    metadata->text = own_text(writer, metadata->model);
    return ctfp_wrap_metadata(writer, metadata) ? metadata : NULL;
}
