#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <yajl/yajl_parse.h>

#include "base/ascii.h"
#include "base/bits.h"
#include "base/limits.h"

enum {
    MOST_DIGITS = CTFP_MAX_NUMBER_BITS / 3,
    WORD_DIGITS = 19, /* that always fit in 64 bits */
    MOST_HELD_BYTES = 1 << 30,
    FARTHEST_EXPONENT = 1000000000,
};

/* The library would quietly turn the first half of a surrogate pair, if alone, into '?'. */
static void watch_escapes(struct ctfp_json_escapes *e, const uint8_t *piece, size_t size)
{
    for (size_t at = 0; at < size && !e->has_lone_half; e->lone_end = ++at) {
        if (!e->is_escaped && !e->digits_left && !e->wants_low_half) {
            const uint8_t *backslash = memchr(piece + at, '\\', size - at);
            if (!backslash)
                return;
            at = (size_t)(backslash - piece);
        }
        bool starts_escape = piece[at] == '\\' && !e->is_escaped;
        if (e->digits_left) {
            e->code = e->code << 4 | (ctfp_hex_digit(piece[at]) & 0xf);
            if (--e->digits_left == 0) {
                e->has_lone_half = e->wants_low_half != (e->code >> 10 == 0xdc00 >> 10);
                e->wants_low_half = e->code >> 10 == 0xd800 >> 10;
            }
        } else if (e->is_escaped && piece[at] == 'u') {
            e->digits_left = 4;
            e->code = 0;
        } else {
            e->has_lone_half = e->wants_low_half && !starts_escape;
        }
        e->is_escaped = starts_escape;
    }
}

/* `at` is in the piece, and not before any that has been asked for. */
static struct ctfp_json_position position_of(struct ctfp_json_parser *p, size_t at)
{
    for (const uint8_t *newline;
         p->counted < at && (newline = memchr(p->piece + p->counted, '\n', at - p->counted));
         p->counted = (size_t)(newline + 1 - p->piece))
        p->here = (struct ctfp_json_position){p->here.line + 1, 1};
    uint32_t characters = 0;
    for (size_t i = p->counted; i < at; i++)
        characters += p->piece[i] >> 6 != 2;
    p->here.column += characters;
    p->counted = CTFP_MAX(p->counted, at);
    return p->here;
}

static size_t skip_separators(const struct ctfp_json_parser *p, size_t at, size_t end)
{
    while (at < end && (p->piece[at] <= ' ' || p->piece[at] == ',' || p->piece[at] == ':'))
        at++;
    return at;
}

static void place_nodes(void *context)
{
    struct ctfp_json_parser *p = context;
    uint32_t first = ctfp_node_count(p->tree);
    while (first && !ctfp_node_at(p->tree, first - 1)->line)
        first--;
    for (; first < ctfp_node_count(p->tree); first++) {
        struct ctfp_node *node = ctfp_node_at(p->tree, first);
        struct ctfp_json_position position =
            position_of(p, skip_separators(p, node->value_at, p->piece_size));
        node->line = position.line;
        node->column = position.column;
    }
}

static size_t consumed(const struct ctfp_json_parser *p)
{
    return p->is_completing ? p->piece_size : yajl_get_bytes_consumed(p->yajl);
}

/* At the token that is being read, if one starts before `end`; or else there. */
static bool refuse_before(struct ctfp_json_parser *p, size_t end, const char *cause)
{
    place_nodes(p);
    struct ctfp_json_position position =
        p->carried_bytes ? p->carried : position_of(p, skip_separators(p, p->after, end));
    ctfp_fail(p->error, p->tree->file, "%s", cause);
    p->error->line = position.line;
    p->error->column = position.column;
    return false;
}

static bool refuse(struct ctfp_json_parser *p, const char *cause)
{
    return refuse_before(p, p->piece_size, cause);
}

static bool end_token(struct ctfp_json_parser *p)
{
    size_t end = consumed(p);
    if (p->escapes.has_lone_half && end >= p->escapes.lone_end)
        return refuse(p, "this string has half of a surrogate pair") ||
               ctfp_hint(p->error, "give text that is not Unicode as an array of bytes");
    p->after = end;
    p->carried_bytes = 0;
    return true;
}

static struct ctfp_node *add_node(struct ctfp_json_parser *p, enum ctfp_node_kind kind,
                                  const void *data, size_t size)
{
    if (p->tree->nodes.size + p->tree->bytes.size > MOST_HELD_BYTES) {
        refuse(p, "there is too much here to hold in memory");
        ctfp_hint(p->error, "put \"metadata\" before \"packets\", and \"events\" last in a packet");
        return NULL;
    }
    struct ctfp_node *node =
        ctfp_tree_add(p->tree, p->open, (const char *)p->name.data, p->name.size, kind, data, size);
    p->name.size = 0;
    if (!node) {
        ctfp_fail_memory(p->error);
        return NULL;
    }
    node->name_at = (uint32_t)p->name_at;
    node->value_at = (uint32_t)p->after;
    if (p->carried_bytes) {
        node->line = p->carried.line;
        node->column = p->carried.column;
    }
    return end_token(p) ? node : NULL;
}

static int add_scalar(struct ctfp_json_parser *p, enum ctfp_node_kind kind, const void *data,
                      size_t size, bool is_negative)
{
    struct ctfp_node *node = add_node(p, kind, data, size);
    if (!node)
        return false;
    node->is_negative = is_negative;
    return p->handler(p->context, ctfp_node_count(p->tree) - 1, p->depth);
}

static int on_null(void *p)
{
    return add_scalar(p, CTFP_NODE_NULL, NULL, 0, false);
}

static int on_boolean(void *p, int truth)
{
    return add_scalar(p, CTFP_NODE_BOOLEAN, &(uint64_t){truth != 0}, sizeof(uint64_t), false);
}

static int on_string(void *p, const unsigned char *text, size_t size)
{
    return add_scalar(p, CTFP_NODE_TEXT, text, size, false);
}

/* Gives how many words it takes. There must be room for one more than a word for 19 digits. */
static size_t read_digits(const char *digits, size_t count, uint64_t *words)
{
    size_t used = 1, i = 0;
    uint64_t first = 0;
    for (; i < CTFP_MIN(count, (size_t)WORD_DIGITS); i++)
        first = first * 10 + (unsigned)(digits[i] - '0');
    for (words[0] = first; i < count; i++) {
        uint64_t carry = ctfp_words_append_digit(words, used, 10, (unsigned)(digits[i] - '0'));
        if (carry)
            words[used++] = carry;
    }
    return used;
}

/* Without its point, which strtod() would expect to be the locale's. */
static size_t spell_real(const char *text, size_t size, char *out, size_t room)
{
    size_t length = 0, at = 0;
    int64_t places = 0, exponent = 0;
    for (bool is_fraction = false; at < size && (text[at] | 0x20) != 'e'; at++) {
        places += is_fraction;
        is_fraction |= text[at] == '.';
        if (text[at] != '.')
            out[length++] = text[at];
    }
    bool is_negative = at + 1 < size && text[at + 1] == '-';
    for (; at < size; at++)
        if (ctfp_is_digit(text[at]))
            exponent = CTFP_MIN(exponent * 10 + (text[at] - '0'), FARTHEST_EXPONENT);
    return length + (size_t)snprintf(out + length, room - length, "e%" PRId64,
                                     (is_negative ? -exponent : exponent) - places);
}

static int on_number(void *context, const char *text, size_t size)
{
    struct ctfp_json_parser *p = context;
    size_t room = size + 32;
    if (size > MOST_DIGITS)
        return refuse(p, "this number is longer than any field");
    if (!ctfp_buffer_reserve(&p->number, room))
        return ctfp_fail_memory(p->error);
    bool is_negative = *text == '-';
    size_t digits = is_negative;
    while (digits < size && ctfp_is_digit(text[digits]))
        digits++;
    if (digits < size)
        return add_scalar(p, CTFP_NODE_REAL, p->number.data,
                          spell_real(text, size, (char *)p->number.data, room), is_negative);
    size_t count =
        read_digits(text + is_negative, size - is_negative, CTFP_ITEMS(p->number, uint64_t));
    return add_scalar(p, CTFP_NODE_INTEGER, p->number.data, count * sizeof(uint64_t), is_negative);
}

static int on_name(void *context, const unsigned char *text, size_t size)
{
    struct ctfp_json_parser *p = context;
    if (p->is_strict && memchr(text, 0, size))
        return refuse(p, "a name cannot hold a NUL");
    p->name_at = p->after;
    return end_token(p) && (ctfp_buffer_append(&p->name, text, size) || ctfp_fail_memory(p->error));
}

static int open_node(struct ctfp_json_parser *p, enum ctfp_node_kind kind)
{
    if (p->depth == p->deepest)
        return refuse(p, "this is nested deeper than any field");
    if (!add_node(p, kind, NULL, 0))
        return false;
    p->open = ctfp_node_count(p->tree) - 1;
    p->depth++;
    return true;
}

static int on_object(void *p)
{
    return open_node(p, CTFP_NODE_OBJECT);
}

static int on_array(void *p)
{
    return open_node(p, CTFP_NODE_ARRAY);
}

static int on_end(void *context)
{
    struct ctfp_json_parser *p = context;
    uint32_t node = p->open;
    p->open = ctfp_node_at(p->tree, node)->parent;
    return end_token(p) && p->handler(p->context, node, --p->depth);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_name,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

static bool explain(struct ctfp_json_parser *p, yajl_status status)
{
    if (status != yajl_status_error)
        return status == yajl_status_ok;
    p->has_syntax_error = true;
    if (!p->piece_size && p->depth) {
        p->carried_bytes = 0;
        return refuse(p, "the JSON is cut short");
    }
    char cause[CTFP_CAUSE_SIZE] = "this is not JSON";
    char *reason = (char *)yajl_get_error(p->yajl, 0, NULL, 0);
    const char *colon = reason ? strchr(reason, ':') : NULL;
    if (colon)
        ctfp_line_add(cause, "%.*s", (int)strcspn(colon, ".\n"), colon);
    yajl_free_error(p->yajl, (unsigned char *)reason);
    return refuse_before(p, CTFP_MIN(consumed(p), p->piece_size), cause);
}

/* Keeps what is still needed of the piece. */
static bool leave_piece(struct ctfp_json_parser *p)
{
    place_nodes(p);
    size_t start = p->carried_bytes ? 0 : skip_separators(p, p->after, p->piece_size);
    if (!p->carried_bytes)
        p->carried = position_of(p, start);
    p->carried_bytes += p->piece_size - start;
    position_of(p, p->piece_size);
    p->escapes.lone_end = 0;
    return p->carried_bytes <= CTFP_MAX_PACKET_BYTES ||
           refuse(p, "this string is longer than any packet");
}

bool ctfp_json_feed(struct ctfp_json_parser *p, const uint8_t *piece, size_t size, bool is_last)
{
    if (!p->yajl) {
        p->here = (struct ctfp_json_position){1, 1};
        p->tree->place_nodes = place_nodes;
        p->tree->placer = p;
        p->yajl = yajl_alloc(&callbacks, NULL, p);
    }
    if (!p->yajl)
        return ctfp_fail_memory(p->error);
    p->piece = piece;
    p->piece_size = size;
    p->after = p->counted = 0;
    if (p->is_strict)
        watch_escapes(&p->escapes, piece, size);
    if (!explain(p, yajl_parse(p->yajl, piece, size)))
        return false;
    p->is_completing = is_last;
    return is_last ? explain(p, yajl_complete_parse(p->yajl)) : leave_piece(p);
}

void ctfp_json_parser_free(struct ctfp_json_parser *p)
{
    if (p->yajl) {
        p->tree->place_nodes = NULL;
        yajl_free(p->yajl);
    }
    ctfp_buffer_free(&p->name);
    ctfp_buffer_free(&p->number);
}
