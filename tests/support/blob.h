/* Bytes that grow, and stay terminated so that they can be used as text. Aborts if memory is short.
 */
#ifndef TESTS_BLOB_H
#define TESTS_BLOB_H

#include <stddef.h>
#include <stdint.h>

struct blob {
    char *data;
    size_t size;
};

void blob_add(struct blob *blob, const void *bytes, size_t size);
void blob_print(struct blob *blob, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Pairs of digits; spaces are passed over. */
void blob_add_hex(struct blob *blob, const char *hex);

/* Replaces `removed` bytes at `at` with `size` others. */
void blob_splice(struct blob *blob, size_t at, size_t removed, const void *bytes, size_t size);

const char *blob_text(const struct blob *blob);
struct blob blob_load(const char *path);
void blob_save(const struct blob *blob, const char *folder, const char *name);
void blob_free(struct blob *blob);

/* SplitMix64. */
uint64_t random_next(uint64_t *state);

static inline uint64_t random_below(uint64_t *state, uint64_t limit)
{
    return random_next(state) % limit;
}

#endif
