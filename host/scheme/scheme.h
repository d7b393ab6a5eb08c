/*
 * The three steps by which CTF may store a packet's body: compression, then encryption, then a
 * checksum. Nothing here knows where a packet keeps its fields.
 *
 * The specification leaves the bytes open, so this layout is ctfprobe's own.
 *
 *   | header | context | body | padding |
 *   |------ head ------|
 *   |------ content_size -----|
 *
 * - The head stays plain. The body is the events, aligned as in the plain packet. If the head ends
 *   within a byte, the stored body starts at the next, and the plain body with a copy of that byte.
 * - Sizes count stored bits, so a reader can pass over packets with no key. If the plain content
 *   leaves N bits of its last byte unused, content_size is N less than the stored bytes come to.
 * - A compressed body is a whole file of its format, as gzip, bzip2 or xz writes it.
 * - The checksum covers the context, with `checksum` as 0, and the stored body. A sum of the body
 *   alone is accepted too, but does not count as verified. An integer holds the digest's leading
 *   bits, and an array its leading bytes. CRC-32 is that of gzip.
 * - A metadata packet's head is its 37-byte header, and its checksum covers only the body.
 * - If there is no packet_seq_num, stream_packet_count numbers the packets, in as many low bits as
 *   stream_packet_count_bits says; 0 means all.
 *
 * An encrypted body is AES in counter mode, with HMAC-SHA-256:
 *
 *   8 bytes   the key's id: the start of HMAC(key, "ctf id")
 *   16        the first counter block, random for each packet
 *   any       the cipher text, under the start of HMAC(key, "ctf cipher"), as long as the key
 *   16        the start of HMAC(HMAC(key, "ctf tag"), head + counter block + cipher text), with
 *             `checksum` as 0
 */
#ifndef CTFP_SCHEME_SCHEME_H
#define CTFP_SCHEME_SCHEME_H

#include <ctfprobe/writer.h>

#include "base/buffer.h"
#include "decode/fault.h"

struct ctfp_bytes {
    const uint8_t *data;
    size_t size;
};

/* compression.c. These add to `out`. */
bool ctfp_has_compression(enum ctfp_compression scheme);

/* False if memory is short. */
bool ctfp_compress(enum ctfp_compression scheme, struct ctfp_bytes plain, struct ctfp_buffer *out);

/* The most that so many compressed bytes may turn into. */
size_t ctfp_expansion_limit(size_t compressed);

/* After a fault, `out` has what came before it. */
struct ctfp_fault ctfp_expand(enum ctfp_compression scheme, struct ctfp_bytes compressed,
                              struct ctfp_buffer *out);

/* digest.c */
struct ctfp_digest {
    uint8_t bytes[20]; /* in the order in which they are printed */
    size_t size;       /* 0 if the library failed */
};

unsigned ctfp_digest_bytes(enum ctfp_checksum scheme);
bool ctfp_has_checksum(enum ctfp_checksum scheme);
struct ctfp_digest ctfp_digest(enum ctfp_checksum scheme, struct ctfp_bytes first,
                               struct ctfp_bytes second);

/* cipher.c. An encrypted body is the key's id, a counter, the cipher text and a tag. */
enum {
    CTFP_KEY_ID_BYTES = 8,
    CTFP_COUNTER_BYTES = 16,
    CTFP_TAG_BYTES = 16,
    CTFP_CIPHER_OVERHEAD = CTFP_KEY_ID_BYTES + CTFP_COUNTER_BYTES + CTFP_TAG_BYTES,
    CTFP_LONGEST_KEY = 32,
};

/* What is derived from the user's key. */
struct ctfp_key {
    uint8_t id[CTFP_LONGEST_KEY];
    uint8_t for_cipher[CTFP_LONGEST_KEY];
    uint8_t for_tag[CTFP_LONGEST_KEY];
    size_t size; /* of the user's, and so of the cipher's */
};

bool ctfp_has_cipher(void);
bool ctfp_key_derive(struct ctfp_key *key, struct ctfp_bytes secret);
bool ctfp_is_of_key(const struct ctfp_key *key, struct ctfp_bytes body);

/* The tag covers `head` too. `key` may be NULL. */
struct ctfp_fault ctfp_authenticate(const struct ctfp_key *key, struct ctfp_bytes head,
                                    struct ctfp_bytes body);

/* These add to `out`, and are false if memory is short. `body` is without its tag. */
bool ctfp_encrypt(const struct ctfp_key *key, struct ctfp_bytes head, struct ctfp_bytes plain,
                  struct ctfp_buffer *out);
bool ctfp_decrypt(const struct ctfp_key *key, struct ctfp_bytes body, struct ctfp_buffer *out);

/* key.c. NULL sets `error`. */
struct ctfp_key *ctfp_key_load(const char *path, struct ctfp_message *error);
void ctfp_key_free(struct ctfp_key *key);

#endif
