/* A packet as it is stored, whether of events or of metadata: a plain head, and then a body. */
#ifndef CTFP_SCHEME_STORED_H
#define CTFP_SCHEME_STORED_H

#include "scheme/scheme.h"

/* Where in the head a field lies. */
struct ctfp_slot {
    uint64_t position;
    uint32_t bits; /* 0 if there is no such field */
    bool big_endian;
    bool is_array; /* of bytes */
};

struct ctfp_schemes {
    enum ctfp_compression compression;
    bool is_encrypted;
    enum ctfp_checksum checksum;
    const struct ctfp_key *key; /* may be NULL */
};

struct ctfp_stored {
    struct ctfp_schemes schemes;
    struct ctfp_bytes head, body;
    struct ctfp_slot checksum;
    size_t summed_from; /* the first byte of the head that the checksum covers */
};

enum ctfp_proof {
    CTFP_DISPROVED,
    CTFP_UNPROVED, /* nothing speaks against it, but nothing vouches for its context */
    CTFP_PROVED,
};

void ctfp_slot_put(uint8_t *head, struct ctfp_slot slot, uint64_t value);

/* What this build lacks for them, as a fault; NONE if nothing. */
struct ctfp_fault ctfp_schemes_lack(struct ctfp_schemes schemes);

/* Checks the checksum and the tag, and that the body can be opened at all. */
enum ctfp_proof ctfp_stored_check(const struct ctfp_stored *stored, struct ctfp_fault *fault);

/*
 * Adds the plain body to `out`; after a fault, as much of it as came out. It trusts the tag to have
 * been checked. If `is_cut`, the end of the body is missing.
 */
struct ctfp_fault ctfp_stored_open(const struct ctfp_stored *stored, bool is_cut,
                                   struct ctfp_buffer *out);

/*
 * Writing takes two steps, since the head must say what the first comes to. The first gives the
 * body to store, which may lie in `scratch`, or NULL data if memory is short. It takes compression
 * out of `schemes` if that would not help.
 */
struct ctfp_bytes ctfp_stored_shrink(struct ctfp_schemes *schemes, struct ctfp_bytes plain,
                                     struct ctfp_buffer *scratch);

static inline size_t ctfp_stored_overhead(struct ctfp_schemes schemes)
{
    return schemes.is_encrypted ? CTFP_CIPHER_OVERHEAD : 0;
}

/* Adds the packet to `out`. The checksum in its head must be 0. False if memory is short. */
bool ctfp_stored_write(const struct ctfp_stored *stored, struct ctfp_buffer *out);

#endif
