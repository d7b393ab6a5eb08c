#include "scheme/stored.h"

static void put_bit(uint8_t *head, struct ctfp_slot slot, uint32_t bit, bool value)
{
    uint64_t position = slot.position + (slot.big_endian ? slot.bits - 1 - bit : bit);
    unsigned mask = slot.big_endian ? 0x80U >> position % 8 : 1U << position % 8;
    uint8_t *byte = &head[position / 8];
    *byte = (uint8_t)(value ? *byte | mask : *byte & ~mask);
}

void ctfp_slot_put(uint8_t *head, struct ctfp_slot slot, uint64_t value)
{
    for (uint32_t bit = 0; bit < slot.bits; bit++)
        put_bit(head, slot, bit, bit < 64 && value >> bit & 1);
}

/* The slot, which holds 0, gets as many of the digest's leading bits as it has room for. */
static void put_digest(uint8_t *head, struct ctfp_slot slot, const struct ctfp_digest *digest)
{
    uint32_t kept = CTFP_MIN(slot.bits, (uint32_t)digest->size * 8);
    if (slot.is_array) {
        for (uint32_t at = 0; at < kept; at += 8)
            ctfp_slot_put(head, (struct ctfp_slot){slot.position + at, 8, slot.big_endian, false},
                          digest->bytes[at / 8]);
        return;
    }
    for (uint32_t at = 0; at < kept; at++)
        put_bit(head, slot, kept - 1 - at, digest->bytes[at / 8] << at % 8 & 0x80);
}

static struct ctfp_fault lack(enum ctfp_role role, unsigned number)
{
    return (struct ctfp_fault){.kind = CTFP_FAULT_NO_LIBRARY,
                               .scheme = ctfp_scheme_name(role, number)};
}

struct ctfp_fault ctfp_schemes_lack(struct ctfp_schemes schemes)
{
    if (!ctfp_has_checksum(schemes.checksum))
        return lack(CTFP_ROLE_CHECKSUM_SCHEME, schemes.checksum);
    if (schemes.is_encrypted && !ctfp_has_cipher())
        return lack(CTFP_ROLE_ENCRYPTION, 1);
    if (!ctfp_has_compression(schemes.compression))
        return lack(CTFP_ROLE_COMPRESSION, schemes.compression);
    return (struct ctfp_fault){0};
}

/* `blank` is a copy of the head whose checksum is 0, and is left so. */
static bool sum_matches(const struct ctfp_stored *stored, uint8_t *blank, size_t from)
{
    struct ctfp_bytes summed = {blank + from, stored->head.size - from};
    struct ctfp_digest digest = ctfp_digest(stored->schemes.checksum, summed, stored->body);
    put_digest(blank, stored->checksum, &digest);
    bool matches = digest.size && memcmp(blank, stored->head.data, stored->head.size) == 0;
    ctfp_slot_put(blank, stored->checksum, 0);
    return matches;
}

/* The text can be read to leave the context in or out, so a sum of either kind is taken. */
static enum ctfp_proof check_sum(const struct ctfp_stored *stored, uint8_t *blank)
{
    if (stored->schemes.checksum == CTFP_CHECKSUM_NONE)
        return CTFP_UNPROVED;
    if (sum_matches(stored, blank, stored->summed_from))
        return CTFP_PROVED;
    return sum_matches(stored, blank, stored->head.size) ? CTFP_UNPROVED : CTFP_DISPROVED;
}

static enum ctfp_proof check_with(const struct ctfp_stored *stored, uint8_t *blank,
                                  struct ctfp_fault *fault)
{
    const struct ctfp_schemes *schemes = &stored->schemes;
    enum ctfp_proof proof = check_sum(stored, blank);
    if (proof == CTFP_DISPROVED) {
        fault->kind = CTFP_FAULT_CHECKSUM;
        fault->scheme = ctfp_scheme_name(CTFP_ROLE_CHECKSUM_SCHEME, schemes->checksum);
    } else if (schemes->is_encrypted) {
        *fault = ctfp_authenticate(schemes->key, (struct ctfp_bytes){blank, stored->head.size},
                                   stored->body);
        proof = CTFP_PROVED;
    } else if (ctfp_is_of_key(schemes->key, stored->body)) {
        fault->kind = CTFP_FAULT_TAG; /* one flipped bit must not turn cipher text into events */
    }
    return fault->kind == CTFP_FAULT_NONE ? proof : CTFP_DISPROVED;
}

enum ctfp_proof ctfp_stored_check(const struct ctfp_stored *stored, struct ctfp_fault *fault)
{
    *fault = ctfp_schemes_lack(stored->schemes);
    if (fault->kind != CTFP_FAULT_NONE)
        return CTFP_DISPROVED;
    struct ctfp_buffer blank = {0};
    if (!ctfp_buffer_append(&blank, stored->head.data, stored->head.size)) {
        fault->kind = CTFP_FAULT_MEMORY;
        return CTFP_DISPROVED;
    }
    ctfp_slot_put(blank.data, stored->checksum, 0);
    enum ctfp_proof proof = check_with(stored, blank.data, fault);
    ctfp_buffer_free(&blank);
    return proof;
}

static struct ctfp_fault memory_fault_unless(bool good)
{
    return (struct ctfp_fault){.kind = good ? CTFP_FAULT_NONE : CTFP_FAULT_MEMORY};
}

struct ctfp_fault ctfp_stored_open(const struct ctfp_stored *stored, bool is_cut,
                                   struct ctfp_buffer *out)
{
    const struct ctfp_schemes *schemes = &stored->schemes;
    struct ctfp_bytes body = stored->body;
    if (!schemes->is_encrypted)
        return schemes->compression
                   ? ctfp_expand(schemes->compression, body, out)
                   : memory_fault_unless(ctfp_buffer_append(out, body.data, body.size));

    if (!ctfp_is_of_key(schemes->key, body))
        return (struct ctfp_fault){.kind = CTFP_FAULT_WRONG_KEY};
    body.size -= is_cut ? 0 : CTFP_MIN(body.size, (size_t)CTFP_TAG_BYTES);
    if (!schemes->compression)
        return memory_fault_unless(ctfp_decrypt(schemes->key, body, out));
    struct ctfp_buffer clear = {0};
    struct ctfp_fault fault =
        ctfp_decrypt(schemes->key, body, &clear)
            ? ctfp_expand(schemes->compression, (struct ctfp_bytes){clear.data, clear.size}, out)
            : memory_fault_unless(false);
    ctfp_buffer_free(&clear);
    return fault;
}

struct ctfp_bytes ctfp_stored_shrink(struct ctfp_schemes *schemes, struct ctfp_bytes plain,
                                     struct ctfp_buffer *scratch)
{
    scratch->size = 0;
    if (schemes->compression && !ctfp_compress(schemes->compression, plain, scratch))
        return (struct ctfp_bytes){0};
    if (scratch->size >= plain.size || plain.size > ctfp_expansion_limit(scratch->size))
        schemes->compression = CTFP_COMPRESSION_NONE;
    return schemes->compression ? (struct ctfp_bytes){scratch->data, scratch->size} : plain;
}

bool ctfp_stored_write(const struct ctfp_stored *stored, struct ctfp_buffer *out)
{
    const struct ctfp_schemes *schemes = &stored->schemes;
    size_t start = out->size;
    if (!ctfp_buffer_append(out, stored->head.data, stored->head.size) ||
        !(schemes->is_encrypted ? ctfp_encrypt(schemes->key, stored->head, stored->body, out)
                                : ctfp_buffer_append(out, stored->body.data, stored->body.size)))
        return false;
    if (schemes->checksum == CTFP_CHECKSUM_NONE)
        return true;
    uint8_t *packet = out->data + start;
    struct ctfp_bytes summed = {packet + stored->summed_from,
                                out->size - start - stored->summed_from};
    struct ctfp_digest digest =
        ctfp_digest(schemes->checksum, summed, (struct ctfp_bytes){packet, 0});
    put_digest(packet, stored->checksum, &digest);
    return digest.size;
}
