/* CTF 2 metadata: the front end for the final specification and its proposal, and the back end. */
#ifndef CTFP_CTF2_CTF2_H
#define CTFP_CTF2_CTF2_H

#include "model/model.h"

/* Both strings are terminated, and last as long as the model. */
struct ctfp_ctf2_text {
    const char *file;
    const char *text;
    size_t size;
};

/* Fills an empty model from the texts, in order. False sets `error`. `listener` may be NULL. */
bool ctfp_ctf2_read(struct ctfp_model *model, const struct ctfp_ctf2_text *texts, size_t count,
                    const struct ctfp_listener *listener, struct ctfp_message *error);

/*
 * Final CTF 2 metadata, which the caller frees; or NULL with `error` set.
 *
 * Read back, it gives the same classes in the same order, and their values lie in the same way.
 * The bits lie in the same way too, unless the model came from the proposal.
 */
char *ctfp_ctf2_write(const struct ctfp_model *model, size_t *size, struct ctfp_message *error);

#endif
