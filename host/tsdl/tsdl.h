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

bool ctfp_tsdl_is_keyword(const char *word);

/* `list` is words separated by spaces. */
bool ctfp_tsdl_among(const char *word, const char *list);

#endif
