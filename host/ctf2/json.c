/* Parses each fragment, and indexes its values by place and by name. */
#include <inttypes.h>

#include "base/limits.h"
#include "ctf2/reader.h"

enum {
    RECORD_SEPARATOR = 0x1e,
    DEEPEST = 4 * CTFP_MAX_NESTING, /* a field takes three levels, and attributes some more */
};

struct text {
    struct ctf2_reader *reader;
    const char *start;       /* of the one value that is being parsed */
    struct ctfp_place place; /* the latest that was asked for */
};

static struct ctfp_place place_of(struct text *t, const char *at)
{
    struct ctfp_place *place = &t->place;
    for (const char *next = place->line_text + place->offset; next < at; next++) {
        if (*next == '\n') {
            place->line++;
            place->line_text = next + 1;
        }
    }
    place->offset = (uint32_t)(at - place->line_text);
    return *place;
}

static const char *token_after(const struct text *t, size_t offset)
{
    return t->start + offset + strspn(t->start + offset, " \t\n\v\f\r,:");
}

/* The model keeps terminated strings, so U+0000 becomes U+FFFD. */
static const char *keep_string(struct text *t, const char *text, size_t size)
{
    size_t nuls = 0;
    for (size_t i = 0; i < size; i++)
        nuls += !text[i];
    char *kept = ctfp_arena_alloc(&t->reader->model->arena, size + 2 * nuls + 1, 1);
    char *at = kept;
    for (size_t i = 0; i < size; i++) {
        if (text[i])
            *at++ = text[i];
        else
            at = stpcpy(at, "\xef\xbf\xbd");
    }
    return kept;
}

/* Any number that is too large for 64 bits stands for all of them. */
static const char *spell_integer(struct ctf2_reader *r, const struct ctfp_node *node)
{
    const uint64_t *words = ctfp_node_data(&r->tree, node);
    return ctfp_format(&r->scratch, "%s%" PRIu64 "%s", node->is_negative ? "-" : "",
                       node->size > sizeof *words ? UINT64_MAX : words[0],
                       node->size > sizeof *words ? "0" : "");
}

static struct json *new_value(struct text *t, enum json_kind kind, size_t offset)
{
    struct json *value = CTFP_NEW(&t->reader->scratch, struct json);
    *value = (struct json){.kind = kind, .place = place_of(t, token_after(t, offset))};
    return value;
}

static void add(struct text *t, struct json *parent, const struct ctfp_node *node)
{
    static const enum json_kind kinds[] = {
        [CTFP_NODE_NULL] = JSON_NULL,      [CTFP_NODE_BOOLEAN] = JSON_BOOLEAN,
        [CTFP_NODE_INTEGER] = JSON_NUMBER, [CTFP_NODE_REAL] = JSON_NUMBER,
        [CTFP_NODE_TEXT] = JSON_STRING,    [CTFP_NODE_OBJECT] = JSON_OBJECT,
        [CTFP_NODE_ARRAY] = JSON_ARRAY,
    };
    struct ctf2_reader *r = t->reader;
    const char *data = ctfp_node_data(&r->tree, node);
    struct json *name =
        parent->kind == JSON_OBJECT ? new_value(t, JSON_STRING, node->name_at) : NULL;
    struct json *value = new_value(t, kinds[node->kind], node->value_at);
    *CTFP_PUSH(&r->scratch, parent->items, parent->count) = value;
    value->name = name;
    value->is_true = node->kind == CTFP_NODE_BOOLEAN && *(const uint64_t *)(const void *)data;
    if (node->kind == CTFP_NODE_INTEGER)
        value->text = spell_integer(r, node);
    else if (node->kind == CTFP_NODE_TEXT || node->kind == CTFP_NODE_REAL)
        value->text = keep_string(t, data, node->size);
    if (name) {
        name->text = keep_string(t, ctfp_node_name(&r->tree, node), node->name_size);
        if (ctfp_map_add(&r->names, &r->scratch, parent, name->text, value))
            ctfp_ctf2_fail(r, name->place, NULL, "this object has '%.60s' twice", name->text);
    }
    for (uint32_t at = node->first; at; at = ctfp_node_at(&r->tree, at)->next)
        add(t, value, ctfp_node_at(&r->tree, at));
}

static bool count_value(void *context, uint32_t number, unsigned depth)
{
    struct text *t = context;
    struct ctf2_reader *r = t->reader;
    const struct ctfp_node *node = ctfp_node_at(&r->tree, number);
    r->value_count +=
        1U + (depth && ctfp_node_at(&r->tree, node->parent)->kind == CTFP_NODE_OBJECT);
    if (r->value_count > CTFP_MAX_JSON_VALUES)
        ctfp_ctf2_fail(r, place_of(t, token_after(t, node->value_at)), NULL,
                       "the metadata has more than %d values", CTFP_MAX_JSON_VALUES);
    return true;
}

/* The usual slips get words of their own. */
_Noreturn static void refuse(struct text *t, const char *end)
{
    struct ctf2_reader *r = t->reader;
    const struct ctfp_json_parser *parser = &r->parser;
    const char *after = t->start + parser->after, *token = token_after(t, parser->after);
    const char *comma = memchr(after, ',', (size_t)(token - after));
    bool is_syntax = parser->has_syntax_error;
    if (token >= end && parser->depth)
        ctfp_ctf2_fail(r,
                       place_of(t, token_after(t, ctfp_node_at(&r->tree, parser->open)->value_at)),
                       "the metadata may be cut short", "this is never closed");
    if (is_syntax && comma && (*token == ']' || *token == '}'))
        ctfp_ctf2_fail(r, place_of(t, comma), "remove it", "JSON has no comma before '%c'", *token);
    if (*token == '{' && parser->depth == 0 && !ctf2_is_proposal(r))
        ctfp_ctf2_fail(r, place_of(t, token), "put the byte 0x1E before each fragment",
                       "this fragment has no record separator");
    struct ctfp_message error = *r->error;
    ctfp_ctf2_fail(r, place_of(t, token), NULL, "%s", error.cause);
}

/* Adds the value between `start` and `end`, if there is one, to `values`. */
static void parse(struct text *t, const char *start, const char *end, struct json *values)
{
    struct ctf2_reader *r = t->reader;
    if (start + strspn(start, " \t\n") >= end)
        return;
    t->start = start;
    ctfp_json_parser_free(&r->parser);
    ctfp_tree_free(&r->tree);
    r->parser = (struct ctfp_json_parser){&r->tree, count_value, t, r->error, .deepest = DEEPEST};
    if (!ctfp_json_feed(&r->parser, (const uint8_t *)start, (size_t)(end - start), true)) {
        struct text before = *t; /* a name that stands twice in what came before is told first */
        if (ctfp_node_count(&r->tree))
            add(&before, values, ctfp_node_at(&r->tree, 0));
        refuse(t, end);
    }
    const char *rest = start + r->parser.after;
    rest += strspn(rest, " \t\n");
    if (rest < end) /* yajl lets a token that is cut short follow the value */
        ctfp_ctf2_fail(r, place_of(t, rest), NULL, "this is not JSON");
    add(t, values, ctfp_node_at(&r->tree, 0));
}

static struct text start_text(struct ctf2_reader *r, const struct ctfp_ctf2_text *text)
{
    return (struct text){.reader = r, .place = {text->file, text->text, 1, 0}};
}

/* RFC 7464. */
void ctfp_ctf2_parse_sequence(struct ctf2_reader *r, const struct ctfp_ctf2_text *text,
                              struct json *fragments)
{
    struct text t = start_text(r, text);
    const char *end = text->text + text->size;
    const char *at = text->text + strspn(text->text, " \t\n");
    if (at < end && *at != RECORD_SEPARATOR)
        ctfp_ctf2_fail(r, place_of(&t, at), "put the byte 0x1E before each fragment",
                       "CTF 2 metadata starts with a record separator");
    while (at < end) {
        const char *next = memchr(at + 1, RECORD_SEPARATOR, (size_t)(end - at - 1));
        parse(&t, at + 1, next ? next : end, fragments);
        at = next ? next : end;
    }
}

void ctfp_ctf2_parse_array(struct ctf2_reader *r, const struct ctfp_ctf2_text *text,
                           struct json *fragments)
{
    struct json whole = {.kind = JSON_ARRAY};
    struct text t = start_text(r, text);
    parse(&t, text->text, text->text + text->size, &whole);
    const struct json *array = whole.count ? ctfp_ctf2_expect(r, whole.items[0], JSON_ARRAY) : NULL;
    for (size_t i = 0; array && i < array->count; i++)
        *CTFP_PUSH(&r->scratch, fragments->items, fragments->count) = array->items[i];
}
