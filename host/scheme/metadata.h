/* The schemes of metadata packets (CTF 1.8, section 7.1). */
#ifndef CTFP_SCHEME_METADATA_H
#define CTFP_SCHEME_METADATA_H

#include "scheme/stored.h"

/*
 * If `file` is packets of which any has a scheme, checks them and puts plain ones, of at most
 * `limit` bytes, in `plain`. Else `plain` stays empty. What is not a sound packet is passed on as
 * it is, for the front end to describe. False sets `error`.
 */
bool ctfp_metadata_unwrap(const char *name, struct ctfp_bytes file, const struct ctfp_key *key,
                          size_t limit, struct ctfp_buffer *plain, struct ctfp_message *error);

/* Adds the text of 1.8 metadata to `out` as packets. False if memory is short. */
bool ctfp_metadata_wrap(const struct ctfp_model *model, const char *text,
                        struct ctfp_schemes schemes, struct ctfp_buffer *out);

#endif
