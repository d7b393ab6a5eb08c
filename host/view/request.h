/*
 * A question from the page, and its answer in JSON. Ticks and values are strings there.
 * An answerer runs within ctfp_arena_try(), and escapes from that if it fails.
 */
#ifndef CTFP_VIEW_REQUEST_H
#define CTFP_VIEW_REQUEST_H

#include "output/json.h"
#include "view/view.h"

struct ctfp_request {
    ctfp_view *view;
    void *connection;
    const char *(*argument)(void *connection, const char *name); /* NULL if there is none such */
    bool (*is_abandoned)(void *connection);

    struct ctfp_snapshot *snapshot;   /* that the lanes are of */
    const struct ctfp_summary *lanes; /* NULL if it runs without the lock */
    struct ctfp_arena arena;
    struct ctfp_buffer listed, texts; /* for listing.c */
    struct ctfp_out *out;
    struct ctfp_message error;
};

typedef void ctfp_answerer(struct ctfp_request *request);

struct ctfp_question {
    const char *name;
    ctfp_answerer *answer;
    bool is_long;    /* so it runs without the lock */
    bool has_effect; /* so it must be a POST */
};

/* NULL if there is none such. */
const struct ctfp_question *ctfp_find_question(const char *name);

/* Sets `body` to the answer, or else to {"refusal": MESSAGE}. */
void ctfp_answer(const struct ctfp_question *question, struct ctfp_request *request,
                 struct ctfp_buffer *body);

/* In state.c, picture.c, table.c and range.c. */
ctfp_answerer ctfp_answer_state, ctfp_answer_check, ctfp_answer_dismiss;
ctfp_answerer ctfp_answer_picture;
ctfp_answerer ctfp_answer_lines, ctfp_answer_line, ctfp_answer_seek, ctfp_answer_losses;
ctfp_answerer ctfp_answer_statistics, ctfp_answer_save;

/* If `good` is false, the request fails with its `error`. */
static inline void ctfp_request_check(const struct ctfp_request *request, bool good)
{
    if (!good)
        ctfp_arena_escape(&request->arena);
}

_Noreturn void ctfp_request_fail(struct ctfp_request *request, const char *cause);

/* These fail if the argument is missing or wrong. */
const char *ctfp_request_text(struct ctfp_request *request, const char *name);
uint64_t ctfp_request_number(struct ctfp_request *request, const char *name, uint64_t most);

static inline bool ctfp_request_has(const struct ctfp_request *request, const char *name)
{
    return request->argument(request->connection, name);
}

/* `prefix` as it is, and then the number as a string. */
void ctfp_out_json_word(struct ctfp_out *out, const char *prefix, uint64_t word);

/* As a string, in the lines that the command line has. */
void ctfp_out_json_message(struct ctfp_out *out, const struct ctfp_message *message);

/* What is written to it goes to `to` as hexadecimal, once it is flushed. */
struct ctfp_out *ctfp_hex_out(struct ctfp_arena *arena, struct ctfp_out *to);

#endif
