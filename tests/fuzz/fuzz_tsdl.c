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
