/*
 * JSON text to a tree in which each value has its place, which yajl's own tree lacks. The text may
 * come a piece at a time, and the caller can prune what it is done with.
 */
#ifndef CTFP_BASE_JSON_H
#define CTFP_BASE_JSON_H

#include "base/tree.h"

/* Called when a value is complete; the root's depth is 0. False stops, and must set the error. */
typedef bool ctfp_json_handler(void *context, uint32_t node, unsigned depth);

struct ctfp_json_position {
    uint32_t line, column;
};

/* Set the members down to `is_strict`, and zero the rest. */
struct ctfp_json_parser {
    struct ctfp_tree *tree;
    ctfp_json_handler *handler;
    void *context;
    struct ctfp_message *error;
    unsigned deepest;
    bool is_strict; /* refuses a NUL in a name, and half of a surrogate pair */

    bool has_syntax_error;
    uint32_t open; /* the innermost object or array */
    unsigned depth;
    size_t after;         /* where in the piece the latest token ends */
    size_t carried_bytes; /* of a token that began in earlier pieces */

    struct yajl_handle_t *yajl;
    struct ctfp_buffer name, number;
    size_t name_at;
    const uint8_t *piece;
    size_t piece_size;
    bool is_completing;

    /* yajl counts only bytes. Lines are counted when a piece ends, or a message needs them. */
    size_t counted;
    struct ctfp_json_position here, carried;

    struct ctfp_json_escapes {
        uint32_t code;
        unsigned digits_left;
        bool is_escaped, wants_low_half, has_lone_half;
        size_t lone_end; /* in the piece */
    } escapes;
};

/* False sets `error`, with a line and a column. */
bool ctfp_json_feed(struct ctfp_json_parser *parser, const uint8_t *piece, size_t size,
                    bool is_last);
void ctfp_json_parser_free(struct ctfp_json_parser *parser);

#endif
