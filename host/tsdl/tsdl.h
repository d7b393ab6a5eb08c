/* The front end for TSDL, the metadata language of CTF 1.8. */
#ifndef CTFP_TSDL_TSDL_H
#define CTFP_TSDL_TSDL_H

#include "model/model.h"

/* A metadata file as it was saved: text in any usual encoding, or packets. */
struct ctfp_tsdl_file {
    const char *name;
    const uint8_t *bytes;
    size_t size;
};

/* Reads the files as one text. NULL, with `error` set, if it is wrong. `listener` may be NULL. */
struct ctfp_model *ctfp_tsdl_parse(const struct ctfp_tsdl_file *files, size_t count,
                                   const struct ctfp_listener *listener,
                                   struct ctfp_message *error);

/* additions.c. The fields that packet schemes need, in the packet contexts of a sound 1.8 text. */
struct ctfp_tsdl_needs {
    bool compression, encryption;
    unsigned checksum_bytes; /* 0 for no checksum */
};

/* NULL sets `error`. */
const char *ctfp_tsdl_with_additions(struct ctfp_arena *arena, const char *text,
                                     struct ctfp_tsdl_needs needs, struct ctfp_message *error);
const char *ctfp_tsdl_without_additions(struct ctfp_arena *arena, const char *text);
bool ctfp_tsdl_has_additions(const char *text);

bool ctfp_tsdl_is_keyword(const char *word);

/* `list` is words separated by spaces. */
bool ctfp_tsdl_among(const char *word, const char *list);

#endif
