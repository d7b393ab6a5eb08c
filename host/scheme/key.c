/* A key file holds 16, 24 or 32 bytes, as they are or in hexadecimal. */
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "scheme/scheme.h"

enum {
    LONGEST_FILE = 256
};

static void wipe(void *secret, size_t size)
{
    for (volatile uint8_t *byte = secret; size; size--)
        *byte++ = 0;
}

static bool is_space(uint8_t c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_text(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!is_space(bytes[i]) && (bytes[i] < ' ' || bytes[i] > '~'))
            return false;
    return true;
}

/* In place. Gives 0 for other text: a password is no key, even if it is of the right length. */
static size_t read_hex(uint8_t *bytes, size_t size)
{
    size_t digits = 0;
    for (size_t i = 0; i < size; i++) {
        int digit = ctfp_hex_digit(bytes[i]);
        if (is_space(bytes[i]))
            continue;
        if (digit < 0)
            return 0;
        uint8_t *byte = &bytes[digits / 2];
        *byte = (uint8_t)(digits++ % 2 ? *byte | digit : digit << 4);
    }
    return digits % 2 ? 0 : digits / 2;
}

static bool read_secret(const char *path, uint8_t secret[LONGEST_FILE], size_t *size,
                        struct ctfp_message *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return ctfp_fail_errno(error, path);
    setbuf(file, NULL); /* so that no copy is left behind */
    *size = fread(secret, 1, LONGEST_FILE, file);
    bool good = !ferror(file) || ctfp_fail_errno(error, path);
    fclose(file);
    if (*size < LONGEST_FILE && is_text(secret, *size))
        *size = read_hex(secret, *size);
    if (!good || *size == 16 || *size == 24 || *size == 32)
        return good;
    ctfp_fail(error, path, "a key is 16, 24 or 32 bytes, as they are or in hexadecimal");
    return ctfp_hint(error, "'openssl rand -hex 32 > FILE' makes one");
}

struct ctfp_key *ctfp_key_load(const char *path, struct ctfp_message *error)
{
    if (!ctfp_has_cipher()) {
        ctfp_fail_unbuilt(error, path, ctfp_scheme_name(CTFP_ROLE_ENCRYPTION, 1));
        return NULL;
    }
    uint8_t secret[LONGEST_FILE];
    size_t size = 0;
    struct ctfp_key *key = calloc(1, sizeof *key);
    bool good = read_secret(path, secret, &size, error) &&
                ((key && ctfp_key_derive(key, (struct ctfp_bytes){secret, size})) ||
                 ctfp_fail_memory(error));
    wipe(secret, sizeof secret);
    if (good)
        return key;
    ctfp_key_free(key);
    return NULL;
}

void ctfp_key_free(struct ctfp_key *key)
{
    if (key)
        wipe(key, sizeof *key);
    free(key);
}
