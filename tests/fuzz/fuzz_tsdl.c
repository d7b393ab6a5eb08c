/* Any bytes as metadata: its packets' schemes, the parser, and then the plan. */
#include <stdlib.h>

#include "decode/plan.h"
#include "fuzz.h"
#include "scheme/metadata.h"
#include "tsdl/tsdl.h"

static void check_message(void *context, const ctfp_message *message)
{
    (void)context;
    unsigned caret;
    const char *texts[] = {ctfp_message_cause(message), ctfp_message_hint(message),
                           ctfp_message_excerpt(message, &caret)};
    for (size_t i = 0; i < CTFP_COUNT(texts); i++)
        for (const char *at = texts[i]; *at; at++)
            if ((unsigned char)*at < ' ')
                abort();
    if (!*texts[0])
        abort();
}

static void add_and_remove(void *context)
{
    struct ctfp_model *model = context;
    struct ctfp_message error;
    const char *text = ctfp_tsdl_with_additions(&model->arena, model->text,
                                                (struct ctfp_tsdl_needs){true, true, 16}, &error);
    if (!text || !ctfp_tsdl_has_additions(text))
        abort();
    ctfp_tsdl_without_additions(&model->arena, text);
}

/* Any sound text can be given the fields for packet schemes. */
static void try_additions(struct ctfp_model *model, const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    model->text = text;
    if (text && strlen(text) == size && model->dialect == CTFP_DIALECT_1_8)
        ctfp_arena_try(&model->arena, add_and_remove, model);
    free(text);
}

static void parse(const uint8_t *data, size_t size)
{
    struct ctfp_message error;
    struct ctfp_model *model =
        ctfp_tsdl_parse(&(struct ctfp_tsdl_file){"metadata", data, size}, 1,
                        &(struct ctfp_listener){check_message, NULL}, &error);
    if (model)
        ctfp_plan_free(ctfp_plan_new(model));
    else
        check_message(NULL, &error);
    if (model)
        try_additions(model, data, size);
    ctfp_model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ctfp_key key;
    bool has_key = ctfp_key_derive(&key, (struct ctfp_bytes){fuzz_key, sizeof fuzz_key});
    struct ctfp_message error;
    struct ctfp_buffer plain = {0};
    if (ctfp_metadata_unwrap("metadata", (struct ctfp_bytes){data, size}, has_key ? &key : NULL,
                             1 << 20, &plain, &error))
        parse(plain.data ? plain.data : data, plain.data ? plain.size : size);
    else
        check_message(NULL, &error);
    ctfp_buffer_free(&plain);
    return 0;
}
