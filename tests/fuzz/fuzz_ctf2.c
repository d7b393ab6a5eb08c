/*
 * Any bytes as metadata of any dialect. What is accepted is planned and written as CTF 2, which
 * must be accepted too, and must then be written the same again.
 */
#include <stdio.h>
#include <stdlib.h>

#include "ctf2/ctf2.h"
#include "decode/plan.h"
#include "fuzz.h"
#include "metadata/metadata.h"

static struct ctfp_model *parse(const void *bytes, size_t size, struct ctfp_message *error)
{
    return ctfp_metadata_parse(&(struct ctfp_tsdl_file){"metadata", bytes, size}, 1, NULL, error);
}

/* As docs/dialects.md lists them. */
static bool is_beyond_ctf2(const struct ctfp_message *error)
{
    static const char *const causes[] = {"other byte order", "length must be unsigned",
                                         "no value chooses", "expands to more", "limit of"};
    for (size_t i = 0; i < CTFP_COUNT(causes); i++)
        if (strstr(error->cause, causes[i]))
            return true;
    return false;
}

static void check_written(const struct ctfp_model *model)
{
    struct ctfp_message error;
    size_t size;
    char *text = ctfp_ctf2_write(model, &size, &error);
    struct ctfp_model *back = text ? parse(text, size, &error) : NULL;
    char *again = back ? ctfp_ctf2_write(back, &size, &error) : NULL;
    bool keeps_layout = model->dialect == CTFP_DIALECT_2;
    if (again ? keeps_layout && strcmp(text, again) != 0 : !is_beyond_ctf2(&error)) {
        fprintf(stderr, "%s\n%u: %s\n", text ? text : "", error.line, again ? again : error.cause);
        abort();
    }
    free(again);
    ctfp_model_free(back);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ctfp_message error;
    struct ctfp_model *model = parse(data, size, &error);
    if (model) {
        ctfp_plan_free(ctfp_plan_new(model));
        check_written(model);
    } else if (!*error.cause || strstr(error.cause, "out of memory") == error.cause) {
        abort();
    }
    ctfp_model_free(model);
    return 0;
}
