/* The end of a public options structure, which later versions take their members from. */
#ifndef CTFP_BASE_RESERVED_H
#define CTFP_BASE_RESERVED_H

#include <stddef.h>
#include <stdint.h>

/* NULL if it is all 0; else what is wrong. */
static inline const char *ctfp_check_reserved(const uint64_t *reserved, size_t count)
{
    while (count)
        if (reserved[--count])
            return "the options were not started from zero, or need a later version of the library";
    return NULL;
}

#endif
