/*
 * AES in counter mode, and then HMAC-SHA-256 over the packet's head and the cipher text. Without
 * the tag, a wrong key or a flipped bit would give events that look as good as any.
 */
#ifdef CTFP_HAVE_OPENSSL
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#endif

#include "scheme/scheme.h"

enum {
    HMAC_BYTES = 32,
    TEXT_AT = CTFP_KEY_ID_BYTES + CTFP_COUNTER_BYTES,
};

#ifdef CTFP_HAVE_OPENSSL
bool ctfp_has_cipher(void)
{
    return true;
}

static bool hmac(struct ctfp_bytes key, struct ctfp_bytes first, struct ctfp_bytes second,
                 uint8_t out[HMAC_BYTES])
{
    char hash[] = "SHA256";
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, hash, 0),
        OSSL_PARAM_construct_end(),
    };
    EVP_MAC *kind = EVP_MAC_fetch(NULL, "HMAC", NULL);
    EVP_MAC_CTX *state = kind ? EVP_MAC_CTX_new(kind) : NULL;
    size_t size;
    bool good = state && EVP_MAC_init(state, key.data, key.size, parameters) &&
                EVP_MAC_update(state, first.data, first.size) &&
                EVP_MAC_update(state, second.data, second.size) &&
                EVP_MAC_final(state, out, &size, HMAC_BYTES);
    EVP_MAC_CTX_free(state);
    EVP_MAC_free(kind);
    return good;
}

/* Undoes itself. */
static bool apply_counter_mode(const struct ctfp_key *key, const uint8_t *counter,
                               struct ctfp_bytes in, uint8_t *out)
{
    const EVP_CIPHER *cipher = key->size == 16   ? EVP_aes_128_ctr()
                               : key->size == 24 ? EVP_aes_192_ctr()
                                                 : EVP_aes_256_ctr();
    EVP_CIPHER_CTX *state = EVP_CIPHER_CTX_new();
    int size;
    bool good = state && EVP_EncryptInit(state, cipher, key->for_cipher, counter) &&
                EVP_EncryptUpdate(state, out, &size, in.data, (int)in.size);
    EVP_CIPHER_CTX_free(state);
    return good;
}

static bool choose_counter(uint8_t *counter)
{
    return RAND_bytes(counter, CTFP_COUNTER_BYTES) == 1;
}

static bool is_same_tag(const uint8_t *a, const uint8_t *b)
{
    return CRYPTO_memcmp(a, b, CTFP_TAG_BYTES) == 0;
}

static struct ctfp_bytes label(const char *text)
{
    return (struct ctfp_bytes){(const uint8_t *)text, strlen(text)};
}

bool ctfp_key_derive(struct ctfp_key *key, struct ctfp_bytes secret)
{
    key->size = secret.size;
    return hmac(secret, label("ctf "), label("id"), key->id) &&
           hmac(secret, label("ctf "), label("cipher"), key->for_cipher) &&
           hmac(secret, label("ctf "), label("tag"), key->for_tag);
}

static bool make_tag(const struct ctfp_key *key, struct ctfp_bytes head, struct ctfp_bytes body,
                     uint8_t tag[HMAC_BYTES])
{
    /* The id is left out, so that a damaged one can be told from that of another key. */
    struct ctfp_bytes covered = {body.data + CTFP_KEY_ID_BYTES,
                                 body.size - CTFP_KEY_ID_BYTES - CTFP_TAG_BYTES};
    return hmac((struct ctfp_bytes){key->for_tag, HMAC_BYTES}, head, covered, tag);
}

static enum ctfp_fault_kind judge_tag(const struct ctfp_key *key, struct ctfp_bytes head,
                                      struct ctfp_bytes body)
{
    uint8_t tag[HMAC_BYTES];
    if (body.size < CTFP_CIPHER_OVERHEAD)
        return CTFP_FAULT_TAG;
    if (!key)
        return CTFP_FAULT_NO_KEY;
    if (!make_tag(key, head, body, tag))
        return CTFP_FAULT_MEMORY;
    bool is_right = is_same_tag(tag, body.data + body.size - CTFP_TAG_BYTES);
    if (ctfp_is_of_key(key, body))
        return is_right ? CTFP_FAULT_NONE : CTFP_FAULT_TAG;
    return is_right ? CTFP_FAULT_TAG : CTFP_FAULT_WRONG_KEY;
}

struct ctfp_fault ctfp_authenticate(const struct ctfp_key *key, struct ctfp_bytes head,
                                    struct ctfp_bytes body)
{
    return (struct ctfp_fault){.kind = judge_tag(key, head, body)};
}

bool ctfp_encrypt(const struct ctfp_key *key, struct ctfp_bytes head, struct ctfp_bytes plain,
                  struct ctfp_buffer *out)
{
    size_t size = plain.size + CTFP_CIPHER_OVERHEAD;
    if (!ctfp_buffer_reserve(out, size))
        return false;
    uint8_t *body = out->data + out->size;
    uint8_t tag[HMAC_BYTES];
    memcpy(body, key->id, CTFP_KEY_ID_BYTES);
    if (!choose_counter(body + CTFP_KEY_ID_BYTES) ||
        !apply_counter_mode(key, body + CTFP_KEY_ID_BYTES, plain, body + TEXT_AT) ||
        !make_tag(key, head, (struct ctfp_bytes){body, size}, tag))
        return false;
    memcpy(body + size - CTFP_TAG_BYTES, tag, CTFP_TAG_BYTES);
    out->size += size;
    return true;
}

bool ctfp_decrypt(const struct ctfp_key *key, struct ctfp_bytes body, struct ctfp_buffer *out)
{
    if (body.size <= TEXT_AT)
        return true;
    struct ctfp_bytes text = {body.data + TEXT_AT, body.size - TEXT_AT};
    if (!ctfp_buffer_reserve(out, text.size) ||
        !apply_counter_mode(key, body.data + CTFP_KEY_ID_BYTES, text, out->data + out->size))
        return false;
    out->size += text.size;
    return true;
}

#else /* No key can be loaded, so nothing that takes one is reached. */

bool ctfp_has_cipher(void)
{
    return false;
}

struct ctfp_fault ctfp_authenticate(const struct ctfp_key *key, struct ctfp_bytes head,
                                    struct ctfp_bytes body)
{
    (void)key, (void)head, (void)body;
    return (struct ctfp_fault){.kind = CTFP_FAULT_NO_LIBRARY,
                               .scheme = ctfp_scheme_name(CTFP_ROLE_ENCRYPTION, 1)};
}

bool ctfp_key_derive(struct ctfp_key *key, struct ctfp_bytes secret)
{
    (void)key, (void)secret;
    return false;
}

bool ctfp_encrypt(const struct ctfp_key *key, struct ctfp_bytes head, struct ctfp_bytes plain,
                  struct ctfp_buffer *out)
{
    (void)key, (void)head, (void)plain, (void)out;
    return false;
}

bool ctfp_decrypt(const struct ctfp_key *key, struct ctfp_bytes body, struct ctfp_buffer *out)
{
    (void)key, (void)body, (void)out;
    return false;
}
#endif

bool ctfp_is_of_key(const struct ctfp_key *key, struct ctfp_bytes body)
{
    return key && body.size >= CTFP_KEY_ID_BYTES &&
           memcmp(body.data, key->id, CTFP_KEY_ID_BYTES) == 0;
}
