#include "view/request.h"

#include <errno.h>
#include <stdlib.h>

#include "base/ascii.h"

static const struct ctfp_question questions[] = {
    {"state", .answer = ctfp_answer_state},
    {"check", .answer = ctfp_answer_check},
    {"dismiss", .answer = ctfp_answer_dismiss, .has_effect = true},
    {"picture", .answer = ctfp_answer_picture},
    {"lines", .answer = ctfp_answer_lines},
    {"line", .answer = ctfp_answer_line},
    {"seek", .answer = ctfp_answer_seek},
    {"losses", .answer = ctfp_answer_losses},
    {"statistics", .answer = ctfp_answer_statistics, .is_long = true},
    {"save", .answer = ctfp_answer_save, .is_long = true, .has_effect = true},
};

const struct ctfp_question *ctfp_find_question(const char *name)
{
    for (size_t i = 0; i < CTFP_COUNT(questions); i++)
        if (strcmp(name, questions[i].name) == 0)
            return &questions[i];
    return NULL;
}

void ctfp_request_fail(struct ctfp_request *request, const char *cause)
{
    ctfp_fail(&request->error, NULL, "%s", cause);
    ctfp_arena_escape(&request->arena);
}

const char *ctfp_request_text(struct ctfp_request *request, const char *name)
{
    const char *text = request->argument(request->connection, name);
    if (!text)
        ctfp_request_fail(request,
                          ctfp_arena_join(&request->arena, "the request has no '", name, "'"));
    return text;
}

uint64_t ctfp_request_number(struct ctfp_request *request, const char *name, uint64_t most)
{
    const char *text = ctfp_request_text(request, name);
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!ctfp_is_digit(*text) || *end || errno || number > most)
        ctfp_request_fail(request,
                          ctfp_arena_join(&request->arena, "the request's '", name, "' is wrong"));
    return number;
}

void ctfp_out_json_word(struct ctfp_out *out, const char *prefix, uint64_t word)
{
    ctfp_out_text(out, prefix);
    ctfp_out_json_count(out, "\"", word, true);
    ctfp_out_text(out, "\"");
}

void ctfp_out_json_message(struct ctfp_out *out, const struct ctfp_message *message)
{
    char text[sizeof *message + sizeof message->excerpt];
    bool has_file = !message->line && *message->file;
    int size = snprintf(text, sizeof text, "%s%s%s", has_file ? message->file : "",
                        has_file ? ": " : "", message->cause);
    if (message->column && *message->excerpt)
        size += snprintf(text + size, sizeof text - (size_t)size, "\n%s\n%*s^", message->excerpt,
                         (int)message->caret, "");
    if (*message->hint)
        snprintf(text + size, sizeof text - (size_t)size, "\nhint: %s", message->hint);
    ctfp_out_json_text(out, text);
}

static bool write_hex(void *context, const char *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    struct ctfp_out *out = context;
    for (size_t i = 0; i < size; i++) {
        char *at = ctfp_out_room(out);
        at[0] = digits[(uint8_t)bytes[i] >> 4];
        at[1] = digits[bytes[i] & 15];
        out->at = at + 2;
    }
    return true;
}

struct ctfp_out *ctfp_hex_out(struct ctfp_arena *arena, struct ctfp_out *to)
{
    struct ctfp_out *out = CTFP_NEW(arena, struct ctfp_out);
    ctfp_out_start(out, 0, write_hex, to);
    return out;
}

struct asking {
    const struct ctfp_question *question;
    struct ctfp_request *request;
};

/* A class's index, or a section, may mean something else in another lineage. */
static void ask(void *context)
{
    const struct asking *asking = context;
    struct ctfp_request *request = asking->request;
    if (asking->question->answer != ctfp_answer_state && ctfp_request_has(request, "lineage") &&
        ctfp_request_number(request, "lineage", UINT64_MAX) != request->snapshot->lineage)
        ctfp_request_fail(request, "the trace has been replaced");
    asking->question->answer(request);
    ctfp_out_flush(request->out);
    ctfp_request_check(request, !request->out->error || ctfp_fail_memory(&request->error));
}

void ctfp_answer(const struct ctfp_question *question, struct ctfp_request *request,
                 struct ctfp_buffer *body)
{
    ctfp_view *view = request->view;
    struct ctfp_out *out = request->out = malloc(sizeof *out);
    if (!out)
        return;
    ctfp_out_start(out, 0, ctfp_write_to_buffer, body);
    ctfp_fail_memory(&request->error); /* unless the answerer says better */

    pthread_rwlock_rdlock(&view->lock);
    request->snapshot = ctfp_snapshot_keep(view->lanes->summary.snapshot);
    request->lanes = question->is_long ? NULL : &view->lanes->summary;
    if (question->is_long)
        pthread_rwlock_unlock(&view->lock);
    bool good = ctfp_arena_try(&request->arena, ask, &(struct asking){question, request});
    if (!question->is_long)
        pthread_rwlock_unlock(&view->lock);

    if (!good) {
        body->size = 0;
        ctfp_out_start(out, 0, ctfp_write_to_buffer, body);
        ctfp_out_text(out, "{\"refusal\":");
        ctfp_out_json_message(out, &request->error);
        ctfp_out_text(out, "}");
        ctfp_out_flush(out);
    }
    ctfp_snapshot_release(request->snapshot);
    ctfp_buffer_free(&request->listed);
    ctfp_buffer_free(&request->texts);
    ctfp_arena_free(&request->arena);
    free(out);
}
