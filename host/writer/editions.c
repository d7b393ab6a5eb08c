/* The metadata of the output: the input's own text where the dialect stays, or else a new one. */
#include <stdlib.h>

#include "ctf2/ctf2.h"
#include "metadata/metadata.h"
#include "tsdl/print.h"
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

/* The new text is read back, so that what is written is what it says, whatever it could not keep.
 */
static bool translate(ctfp_writer *writer, struct ctfp_edition *edition, enum ctfp_dialect dialect)
{
    size_t size;
    const struct ctfp_model *model = edition->model;
    char *text = dialect == CTFP_DIALECT_2
                     ? ctfp_ctf2_write(model, &size, &writer->error)
                     : ctfp_tsdl_write(model, &writer->listener, &size, &writer->error);
    if (!text)
        return false;
    struct ctfp_tsdl_file file = {"the translated metadata", (const uint8_t *)text, size};
    ctfp_model_free(edition->translation);
    edition->model = edition->translation = ctfp_metadata_parse(&file, 1, NULL, &writer->error);
    free(text);
    return edition->model;
}

const struct ctfp_edition *ctfp_edition_of(ctfp_writer *writer, const struct ctfp_model *source)
{
    for (const struct ctfp_edition *known = writer->editions; known; known = known->next)
        if (known->source == source)
            return known;
    struct ctfp_edition *edition = CTFP_NEW(&writer->arena, struct ctfp_edition);
    *edition = (struct ctfp_edition){.next = writer->editions, .source = source, .model = source};
    writer->editions = edition;
    if (!ctfp_remove_scheme_fields(writer, edition))
        return NULL;

    /* JSON CTF takes CTF 2 as it is, to lose nothing. The draft leaves too much to its packets. */
    enum ctfp_dialect dialect = writer->form == CTFP_WRITE_CTF2 ? CTFP_DIALECT_2 : CTFP_DIALECT_1_8;
    bool stays = source->dialect == dialect ||
                 (ctfp_writes_json(writer) && source->dialect != CTFP_DIALECT_DRAFT);
    if (!stays && !translate(writer, edition, dialect))
        return NULL;
    if (ctfp_writes_json(writer) && !(edition->plan = ctfp_plan_new(edition->model))) {
        ctfp_fail_memory(&writer->error);
        return NULL;
    }
    edition->is_same_layout = !edition->translation || source->dialect == CTFP_DIALECT_1_8;
    if (!ctfp_add_scheme_fields(writer, edition))
        return NULL;
    edition->text = own_text(writer, edition->model);
    return ctfp_wrap_metadata(writer, edition) ? edition : NULL;
}
