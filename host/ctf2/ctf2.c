#include "ctf2/reader.h"

struct job {
    struct ctf2_reader reader;
    const struct ctfp_ctf2_text *texts;
    size_t count;
};

static void read_texts(void *context)
{
    struct job *job = context;
    struct ctf2_reader *r = &job->reader;
    const struct ctfp_ctf2_text *first = job->texts;
    r->scratch.escape = r->model->arena.escape;
    bool is_array = first->text[strspn(first->text, " \t\n")] == '[';
    r->model->dialect = is_array ? CTFP_DIALECT_2_PROPOSAL : CTFP_DIALECT_2;
    r->build = is_array ? ctfp_ctf2_build_proposal : ctfp_ctf2_build_final;

    struct json fragments = {.kind = JSON_ARRAY};
    for (size_t i = 0; i < job->count; i++)
        (is_array ? ctfp_ctf2_parse_array : ctfp_ctf2_parse_sequence)(r, &first[i], &fragments);
    if (fragments.count == 0)
        ctfp_ctf2_fail(r, ctfp_whole_file(first->file), NULL, "the metadata is empty");
    (is_array ? ctfp_ctf2_read_proposal : ctfp_ctf2_read_final)(r, &fragments);
    ctfp_ctf2_close_model(r, fragments.items[0]->place);
}

bool ctfp_ctf2_read(struct ctfp_model *model, const struct ctfp_ctf2_text *texts, size_t count,
                    const struct ctfp_listener *listener, struct ctfp_message *error)
{
    struct job job = {{.model = model, .listener = listener, .error = error}, texts, count};
    /* An arena that runs out says nothing, so this stands unless a real mistake replaces it. */
    ctfp_fail_memory(error);
    bool good = ctfp_arena_try(&model->arena, read_texts, &job) &&
                ctfp_model_check_byte_orders(model, error);
    ctfp_json_parser_free(&job.reader.parser);
    ctfp_tree_free(&job.reader.tree);
    ctfp_arena_free(&job.reader.scratch);
    return good;
}
