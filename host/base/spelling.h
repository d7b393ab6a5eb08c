/* Picks the word that a mistyped one was most likely meant to be. */
#ifndef CTFP_BASE_SPELLING_H
#define CTFP_BASE_SPELLING_H

#include <stddef.h>

struct ctfp_spelling {
    const char *typed;
    const char *best; /* NULL until a word comes close enough */
    size_t distance;
};

/* The result does not depend on the order of the offers. */
void ctfp_spelling_offer(struct ctfp_spelling *spelling, const char *word);

#endif
