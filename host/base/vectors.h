/*
 * Code with wide vectors: compiled for x86-64 with AVX2, and chosen at run time. Each such function
 * has a twin for any processor.
 */
#ifndef CTFP_BASE_VECTORS_H
#define CTFP_BASE_VECTORS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/compiler.h"

#ifdef __x86_64__
#define CTFP_WIDELY __attribute__((target("avx2,bmi,bmi2")))
#else
#define CTFP_WIDELY
#endif

static inline bool ctfp_has_wide_vectors(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

/* A few whole vectors, which memcpy() would move by halves. `size` is a multiple of 32. */
CTFP_INLINE char *ctfp_copy_vectors(char *to, const char *from, size_t size)
{
    typedef char vector __attribute__((vector_size(32), aligned(1), may_alias));
    for (size_t done = 0; done < size; done += sizeof(vector))
        *(vector *)(to + done) = *(const vector *)(from + done);
    return to;
}

/* Heads the body of a static function that returns nothing, and is compiled both ways. */
#define CTFP_MULTIVERSION(name, parameters, arguments)                                             \
    CTFP_INLINE void name##_body parameters;                                                       \
    CTFP_WIDELY static void name##_widely parameters                                               \
    {                                                                                              \
        name##_body arguments;                                                                     \
    }                                                                                              \
    static void name parameters                                                                    \
    {                                                                                              \
        if (ctfp_has_wide_vectors())                                                               \
            name##_widely arguments;                                                               \
        else                                                                                       \
            name##_body arguments;                                                                 \
    }                                                                                              \
    CTFP_INLINE void name##_body parameters

#endif
