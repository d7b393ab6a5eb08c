/* `include "FILE";` and `for NAME in VALUES { ... };` in an events file. */
#include <inttypes.h>

#include "base/ascii.h"
#include "tsdl/parser.h"

enum {
    MOST_INCLUDE_DEPTH = 16,
    MOST_REPETITIONS = 4096, /* of all loops and includes together */
    LONGEST_STRING = 1 << 16,
};

struct tsdl_variable {
    const struct tsdl_variable *outer;
    const char *name, *value;
};

void ctfp_tsdl_go_back(struct tsdl_parser *p, const struct tsdl_parser *earlier)
{
    p->lexer = earlier->lexer;
    p->previous = earlier->previous;
    p->token = earlier->token;
    p->next = earlier->next;
}

static void count_repetition(struct tsdl_parser *p, struct ctfp_place place)
{
    if (++p->repetitions > MOST_REPETITIONS)
        ctfp_tsdl_fail(p, place, NULL, "loops and includes repeat more than %d times in all",
                       MOST_REPETITIONS);
}

void ctfp_tsdl_read_included(struct tsdl_parser *p, const struct ctfp_tsdl_file *file)
{
    if (!file->size)
        return;
    struct tsdl_parser outer = *p;
    p->files = file;
    ctfp_tsdl_open(p);
    ctfp_tsdl_close_scope(p); /* its types are for the file that includes it too */
    while (p->token.kind != TOKEN_END)
        ctfp_tsdl_read_statement(p);
    p->files = outer.files;
    ctfp_tsdl_go_back(p, &outer);
}

void ctfp_tsdl_include(struct tsdl_parser *p)
{
    if (p->token.kind != TOKEN_STRING)
        ctfp_tsdl_unexpected(p, "a file's name in double quotes");
    struct tsdl_value name = ctfp_tsdl_value(p);
    ctfp_tsdl_expect(p, ";");
    if (!p->events->load)
        ctfp_tsdl_fail(p, name.place, NULL, "no file can be included here");
    count_repetition(p, name.place);
    if (++p->include_depth > MOST_INCLUDE_DEPTH)
        ctfp_tsdl_fail(p, name.place, "does a file include itself?",
                       "includes are nested more than %d deep", MOST_INCLUDE_DEPTH);

    const char *including = name.place.file;
    size_t folder_length = *name.text == '/' ? 0 : (size_t)(ctfp_last_name(including) - including);
    const char *folder = ctfp_arena_text(&p->scratch, including, folder_length);
    /* The name "-" must not mean standard input. */
    const char *path = ctfp_arena_join(&p->model->arena, folder,
                                       !*folder && *name.text == '-' ? "./" : "", name.text);
    struct ctfp_tsdl_file file;
    struct ctfp_message fault;
    if (!p->events->load(path, &p->model->arena, &file, &fault))
        ctfp_tsdl_fail(p, name.place, NULL, "%s: %s", path, fault.cause);
    ctfp_tsdl_read_included(p, &file);
    p->include_depth--;
}

struct values {
    const char **items;
    size_t count;
};

static void add_value(struct tsdl_parser *p, struct values *values, const char *text)
{
    count_repetition(p, p->previous.place);
    *CTFP_PUSH(&p->scratch, values->items, values->count) = text;
}

static void read_values(struct tsdl_parser *p, struct values *values)
{
    struct tsdl_value first = ctfp_tsdl_value(p);
    if (first.text) {
        add_value(p, values, first.text);
        return;
    }
    if (ctfp_tsdl_is(&p->token, ".") || ctfp_tsdl_is(&p->token, ":") ||
        ctfp_tsdl_is(&p->token, "-"))
        ctfp_tsdl_fail(p, p->token.place, "write it as 0 ... 3", "a range takes three dots");
    struct tsdl_value last = ctfp_tsdl_accept(p, "...") ? ctfp_tsdl_value(p) : first;
    uint64_t least = ctfp_tsdl_unsigned(p, &first, "a loop's number", 0, INT32_MAX);
    uint64_t most = ctfp_tsdl_unsigned(p, &last, "a range's end", least, INT32_MAX);
    for (uint64_t number = least; number <= most; number++)
        add_value(p, values, ctfp_tsdl_format(p, "%" PRIu64, number));
}

void ctfp_tsdl_repeat(struct tsdl_parser *p)
{
    if (p->token.kind != TOKEN_WORD || !ctfp_tsdl_is(&p->next, "in"))
        ctfp_tsdl_fail(p, p->token.place, "write it as 'for i in 0 ... 3 { ... };'",
                       "expected a name and 'in' after 'for'");
    struct tsdl_variable variable = {p->variables, ctfp_tsdl_advance(p).text, NULL};
    ctfp_tsdl_advance(p);
    struct values values = {0};
    do
        read_values(p, &values);
    while (ctfp_tsdl_accept(p, ","));
    ctfp_tsdl_expect(p, "{");

    struct tsdl_parser start = *p;
    p->variables = &variable;
    for (size_t i = 0; i < values.count; i++) {
        variable.value = values.items[i];
        ctfp_tsdl_go_back(p, &start);
        ctfp_tsdl_open_scope(p, NULL);
        while (!ctfp_tsdl_accept(p, "}")) {
            if (p->token.kind == TOKEN_END)
                ctfp_tsdl_body_continues(p, start.previous.place); /* fails */
            ctfp_tsdl_read_statement(p);
        }
        ctfp_tsdl_close_scope(p);
    }
    p->variables = variable.outer;
    ctfp_tsdl_expect(p, ";");
}

/* `text` starts with "${". */
static const char *variable_at(struct tsdl_parser *p, const char *text, struct ctfp_place place)
{
    const char *innermost = p->variables->name;
    size_t length = strcspn(text + 2, "}");
    const char *name = ctfp_arena_text(&p->scratch, text + 2, length);
    for (const struct tsdl_variable *variable = p->variables; variable; variable = variable->outer)
        if (text[2 + length] && strcmp(variable->name, name) == 0)
            return variable->value;
    ctfp_tsdl_fail(p, place, ctfp_tsdl_format(p, "this loop has ${%s}", innermost),
                   "'%.40s' is no loop's variable", name);
}

/* Puts in each variable's value, and notes where in the line each character came from. */
struct tsdl_value ctfp_tsdl_interpolate(struct tsdl_parser *p, const struct tsdl_token *string)
{
    struct ctfp_arena *arena = &p->model->arena;
    struct ctfp_place place = string->place;
    uint32_t end = place.offset + string->length - 1;
    char *text = NULL;
    uint32_t *offsets = NULL;
    size_t length = 0;
    size_t count = 0;
    place.offset++;
    for (const char *at = string->text; *at;) {
        bool is_variable = p->variables && at[0] == '$' && at[1] == '{';
        const char *piece = is_variable ? variable_at(p, at, place) : at;
        size_t size = is_variable ? strlen(piece) : 1;
        if (is_variable && length + size > LONGEST_STRING)
            ctfp_tsdl_fail(p, place, NULL, "this string grows too long");
        for (size_t i = 0; i < size; i++) {
            *CTFP_PUSH(arena, text, length) = piece[i];
            *CTFP_PUSH(arena, offsets, count) = place.offset;
        }
        uint32_t used = is_variable ? (uint32_t)strcspn(at, "}") + 1 : 1;
        at += used;
        place.offset = CTFP_MIN(end, place.offset + used + (place.line_text[place.offset] == '\\'));
    }
    *CTFP_PUSH(arena, text, length) = '\0';
    *CTFP_PUSH(arena, offsets, count) = end;
    return (struct tsdl_value){.kind = VALUE_STRING, .text = text, .offsets = offsets};
}
