#include <libdeflate.h>
#ifdef CTFP_HAVE_OPENSSL
#include <openssl/evp.h>
#endif

#include "scheme/scheme.h"

static struct ctfp_digest crc32_of(struct ctfp_bytes first, struct ctfp_bytes second)
{
    uint32_t crc = libdeflate_crc32(0, first.data, first.size);
    crc = libdeflate_crc32(crc, second.data, second.size);
    struct ctfp_digest digest = {.size = sizeof crc};
    for (size_t i = 0; i < sizeof crc; i++)
        digest.bytes[i] = (uint8_t)(crc >> (24 - 8 * i));
    return digest;
}

unsigned ctfp_digest_bytes(enum ctfp_checksum scheme)
{
    static const unsigned sizes[] = {
        [CTFP_CHECKSUM_MD5] = 16, [CTFP_CHECKSUM_SHA1] = 20, [CTFP_CHECKSUM_CRC32] = 4};
    return sizes[scheme];
}

bool ctfp_has_checksum(enum ctfp_checksum scheme)
{
    return scheme == CTFP_CHECKSUM_NONE || scheme == CTFP_CHECKSUM_CRC32 || ctfp_has_cipher();
}

struct ctfp_digest ctfp_digest(enum ctfp_checksum scheme, struct ctfp_bytes first,
                               struct ctfp_bytes second)
{
    if (scheme == CTFP_CHECKSUM_CRC32)
        return crc32_of(first, second);
    struct ctfp_digest digest = {0};
#ifdef CTFP_HAVE_OPENSSL
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    unsigned size;
    if (state && EVP_DigestInit(state, scheme == CTFP_CHECKSUM_MD5 ? EVP_md5() : EVP_sha1()) &&
        EVP_DigestUpdate(state, first.data, first.size) &&
        EVP_DigestUpdate(state, second.data, second.size) &&
        EVP_DigestFinal(state, digest.bytes, &size))
        digest.size = size;
    EVP_MD_CTX_free(state);
#endif
    return digest;
}
