#include "metadata/metadata.h"

#include "tsdl/text.h"

struct detection {
    struct ctfp_arena arena;
    const struct ctfp_tsdl_file *file;
    struct ctfp_message *error;
    bool is_json;
};

/* CTF 2 starts with a record separator, and its proposal with an array. TSDL can do neither. */
static void detect(void *context)
{
    struct detection *d = context;
    struct ctfp_tsdl_text text;
    if (!ctfp_tsdl_extract(&d->arena, d->file, &text, d->error))
        return;
    char first = text.text[strspn(text.text, " \t\n")];
    d->is_json = first == '\x1e' || first == '[' || first == '{';
}

struct ctfp_model *ctfp_metadata_parse(const struct ctfp_tsdl_file *files, size_t count,
                                       const struct ctfp_listener *listener,
                                       struct ctfp_message *error)
{
    struct detection detection = {.file = files, .error = error};
    ctfp_arena_try(&detection.arena, detect, &detection);
    ctfp_arena_free(&detection.arena);
    if (!detection.is_json)
        return ctfp_tsdl_parse(files, count, listener, error);
    ctfp_fail(error, files->name, "this is CTF 2 metadata; only CTF 1.8 can be read");
    return NULL;
}
