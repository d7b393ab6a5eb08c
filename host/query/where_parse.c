#include <locale.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "query/where.h"

enum {
    DEEPEST = 1000
};

struct parser {
    struct ctfp_arena *arena;
    const char *option, *text, *at;
    unsigned depth;
    struct ctfp_message *error;
};

/* Longer symbols come first. Unlike in C, masks bind more tightly than comparisons. */
static const struct infix {
    const char *symbol;
    enum ctfp_term_kind kind;
    int level;
} infixes[] = {
    {"||", CTFP_TERM_OR, 1},         {"&&", CTFP_TERM_AND, 2},
    {"==", CTFP_TERM_EQUAL, 3},      {"!=", CTFP_TERM_UNEQUAL, 3},
    {"<=", CTFP_TERM_AT_MOST, 3},    {">=", CTFP_TERM_AT_LEAST, 3},
    {"<<", CTFP_TERM_SHIFT_LEFT, 7}, {">>", CTFP_TERM_SHIFT_RIGHT, 7},
    {"<", CTFP_TERM_LESS, 3},        {">", CTFP_TERM_MORE, 3},
    {"|", CTFP_TERM_BIT_OR, 4},      {"^", CTFP_TERM_BIT_XOR, 5},
    {"&", CTFP_TERM_BIT_AND, 6},     {"+", CTFP_TERM_ADD, 8},
    {"-", CTFP_TERM_SUBTRACT, 8},
};

static struct ctfp_term *read_expression(struct parser *p, int level);

static struct ctfp_place here(const struct parser *p)
{
    return (struct ctfp_place){p->option, p->text, 1, (uint32_t)(p->at - p->text)};
}

static struct ctfp_term *refuse(struct parser *p, struct ctfp_place place, const char *cause,
                                const char *hint)
{
    ctfp_fail_at(p->error, place, "%s", cause);
    ctfp_hint(p->error, "%s", hint);
    return NULL;
}

static struct ctfp_term *new_term(struct parser *p, enum ctfp_term_kind kind,
                                  struct ctfp_place place)
{
    struct ctfp_term *term = CTFP_NEW(p->arena, struct ctfp_term);
    *term = (struct ctfp_term){.kind = kind, .place = place};
    return term;
}

static void skip_spaces(struct parser *p)
{
    p->at += strspn(p->at, " \t\r\n");
}

static bool is_name_character(char c)
{
    return ctfp_is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c & 0x80;
}

/* With a point, whatever the program's locale has. */
static double read_real(struct parser *p)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    locale_t before = uselocale(plain);
    char *end;
    double real = strtod(p->at, &end);
    p->at = end;
    uselocale(before);
    if (plain)
        freelocale(plain);
    return real;
}

static struct ctfp_term *read_number(struct parser *p)
{
    struct ctfp_term *term = new_term(p, CTFP_TERM_INTEGER, here(p));
    char after_digits = p->at[strspn(p->at, "0123456789")];
    if (after_digits == '\'')
        return refuse(p, term->place, "this is a Verilog number",
                      "write it as 255, 0xff or 0b1010");
    if (after_digits == '.' || (after_digits | 0x20) == 'e') {
        term->kind = CTFP_TERM_REAL;
        term->real = read_real(p);
    } else {
        int prefix = p->at[0] == '0' ? p->at[1] | 0x20 : 0;
        unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 10;
        p->at += base != 10 && (unsigned)ctfp_hex_digit(p->at[2]) < base ? 2 : 0;
        size_t count =
            CTFP_MIN(strspn(p->at, "0123456789abcdefABCDEF_"), (size_t)CTFP_MAX_NUMBER_BITS) / 16 +
            1;
        uint64_t *words = ctfp_arena_alloc(p->arena, count, sizeof *words);
        for (size_t digits = 0;
             digits < count * 16 && (*p->at == '_' || (unsigned)ctfp_hex_digit(*p->at) < base);
             p->at++, digits++)
            if (*p->at != '_')
                ctfp_words_append_digit(words, count, base, (unsigned)ctfp_hex_digit(*p->at));
        term->words = words;
        term->word_count = count;
    }
    if (is_name_character(*p->at))
        return refuse(p, term->place, "this is not a number",
                      "write it as 255, 0xff, 0b1010 or 1.5");
    return term;
}

static struct ctfp_term *read_text(struct parser *p)
{
    struct ctfp_term *term = new_term(p, CTFP_TERM_TEXT, here(p));
    char *text = ctfp_arena_alloc(p->arena, strlen(p->at), 1);
    char quote = *p->at++;
    for (; *p->at != quote; p->at++) {
        bool is_escaped = *p->at == '\\';
        p->at += is_escaped;
        if (*p->at == '\0')
            return refuse(p, term->place, "this quote is never closed", "");
        char c = *p->at;
        text[term->text.length++] = (char)(is_escaped && c == 'n'   ? '\n'
                                           : is_escaped && c == 't' ? '\t'
                                                                    : c);
    }
    p->at++;
    term->name = term->text.bytes = text;
    return term;
}

/* In CTF 2 a name may hold any character. */
static struct ctfp_term *read_quoted_name(struct parser *p)
{
    struct ctfp_term *term = read_text(p);
    if (term)
        term->kind = CTFP_TERM_NAME;
    return term;
}

static struct ctfp_term *read_name(struct parser *p)
{
    static const char *const builtins[] = {"$cycles", "$instance", "$stream", "$name"};
    struct ctfp_term *term = new_term(p, CTFP_TERM_NAME, here(p));
    const char *start = p->at++;
    while (is_name_character(*p->at) || (*p->at && strchr(".[]", *p->at)))
        p->at++;
    term->name = ctfp_arena_text(p->arena, start, (size_t)(p->at - start));
    if (*p->at == ':' && strchr(term->name, '['))
        return refuse(p, term->place, "bits cannot be sliced",
                      "shift and mask, as in 'x >> 4 & 0xf'");
    for (size_t i = 0; i < CTFP_COUNT(builtins); i++)
        if (strcmp(term->name, builtins[i]) == 0)
            term->kind = (enum ctfp_term_kind)(CTFP_TERM_CYCLES + i);
    if (*start == '$' && term->kind == CTFP_TERM_NAME)
        return refuse(p, term->place, "there is no such variable",
                      "there are $name, $cycles, $stream and $instance");
    return term;
}

static struct ctfp_term *combine(struct parser *p, struct ctfp_term *term, struct ctfp_term *left,
                                 struct ctfp_term *right)
{
    term->left = left;
    term->right = right;
    term->depth = CTFP_MAX(left->depth, right ? right->depth : 0) + 1;
    return term->depth < DEEPEST ? term : refuse(p, term->place, "the expression is too long", "");
}

static struct ctfp_term *read_nested(struct parser *p)
{
    static const char prefixes[] = "!-~";
    struct ctfp_place place = here(p);
    char opener = *p->at++;
    if (opener != '(') {
        enum ctfp_term_kind kind =
            (enum ctfp_term_kind)(CTFP_TERM_NOT + (strchr(prefixes, opener) - prefixes));
        struct ctfp_term *operand = read_expression(p, INT16_MAX);
        return operand ? combine(p, new_term(p, kind, place), operand, NULL) : NULL;
    }
    struct ctfp_term *inner = read_expression(p, 0);
    if (!inner || *p->at != ')')
        return inner && !*p->at ? refuse(p, place, "this '(' is never closed", "") : inner;
    p->at++;
    inner->is_bracketed = true;
    return inner;
}

static struct ctfp_term *read_operand(struct parser *p)
{
    skip_spaces(p);
    char c = *p->at;
    if (ctfp_is_digit(c))
        return read_number(p);
    if (c == '"' || c == '\'')
        return read_text(p);
    if (c == '`')
        return read_quoted_name(p);
    if (c == '$' || is_name_character(c))
        return read_name(p);
    if (!c || !strchr("(!-~", c))
        return refuse(p, here(p), "expected a field, a number or a label",
                      c == '=' ? "the shell may have emptied a '$name': use single quotes" : "");
    if (++p->depth > CTFP_MAX_NESTING)
        return refuse(p, here(p), "this is nested too deep", "");
    struct ctfp_term *term = read_nested(p);
    p->depth--;
    return term;
}

static const struct infix *peek_infix(struct parser *p)
{
    skip_spaces(p);
    for (size_t i = 0; i < CTFP_COUNT(infixes); i++)
        if (strncmp(p->at, infixes[i].symbol, strlen(infixes[i].symbol)) == 0)
            return &infixes[i];
    return NULL;
}

/* Takes the operators above `level`. */
static struct ctfp_term *read_expression(struct parser *p, int level)
{
    struct ctfp_term *left = read_operand(p);
    for (const struct infix *infix; left && (infix = peek_infix(p)) && infix->level > level;) {
        struct ctfp_term *term = new_term(p, infix->kind, here(p));
        if (ctfp_term_compares(term) && ctfp_term_compares(left) && !left->is_bracketed)
            return refuse(p, term->place, "comparisons do not chain", "join them with '&&'");
        p->at += strlen(infix->symbol);
        struct ctfp_term *right = read_expression(p, infix->level);
        left = right ? combine(p, term, left, right) : NULL;
    }
    return left;
}

struct ctfp_term *ctfp_where_parse_part(struct ctfp_arena *arena, const char *option,
                                        const char *text, size_t *at, const char *stops,
                                        struct ctfp_message *error)
{
    struct parser p = {
        .arena = arena, .option = option, .text = text, .at = text + *at, .error = error};
    struct ctfp_term *term = read_expression(&p, 0);
    *at = (size_t)(p.at - text);
    if (!term || strchr(stops, *p.at))
        return term;
    const char *hint = *p.at == '=' ? "compare with '=='"
                       : *p.at == ')'
                           ? "it closes nothing"
                           : "the operators are == != < <= > >= && || ! & | ^ ~ << >> + -";
    return refuse(&p, here(&p), "expected an operator", hint);
}

struct ctfp_term *ctfp_where_parse(struct ctfp_arena *arena, const char *text,
                                   struct ctfp_message *error)
{
    return ctfp_where_parse_part(arena, "--where", text, &(size_t){0}, "", error);
}
