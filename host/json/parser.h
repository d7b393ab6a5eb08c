/* JSON text to a tree, a piece at a time, so that the caller can prune what it is done with. */
#ifndef CTFP_JSON_PARSER_H
#define CTFP_JSON_PARSER_H

#include "encode/tree.h"
#include "source/source.h"

/* Called when a value is complete; the root's depth is 0. False stops, and must set the error. */
typedef bool ctfp_json_handler(void *context, uint32_t node, unsigned depth);

/* Reads the source to its end. False sets `error`, with a line and a column. */
bool ctfp_json_parse(struct ctfp_source *source, struct ctfp_tree *tree, ctfp_json_handler *handler,
                     void *context, struct ctfp_message *error);

#endif
