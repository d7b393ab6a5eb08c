/*
 * Random bytes seldom leave JSON whole. So half the time this copies the value of one property over
 * that of another with a name that ends alike, which gives new types, paths and roles.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

enum {
    ENDING = 6 /* of a name, with its quote and colon */
};

struct span {
    size_t start, size;
};

static struct span value_at(const uint8_t *data, size_t size, size_t start)
{
    size_t at = start;
    for (int depth = 0; at < size && (depth || !strchr(",]}", data[at])); at++)
        depth += (data[at] == '[' || data[at] == '{') - (data[at] == ']' || data[at] == '}');
    return (struct span){start, at - start};
}

/* The first value from a random place on that follows `ending`; empty if there is none. */
static struct span find_value(const uint8_t *data, size_t size, const void *ending, size_t length,
                              unsigned *seed)
{
    size_t from = (size_t)rand_r(seed);
    for (size_t i = 0; i < size; i++) {
        size_t at = (from + i) % size;
        if (at >= ENDING && memcmp(data + at - length, ending, length) == 0)
            return value_at(data, size, at);
    }
    return (struct span){0};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    struct span old =
        rand_r(&seed) % 2 ? find_value(data, size, "\":", 2, &seed) : (struct span){0};
    if (!old.size)
        return LLVMFuzzerMutate(data, size, capacity);
    struct span new = find_value(data, size, data + old.start - ENDING, ENDING, &seed);
    uint8_t *copy = size - old.size + new.size <= capacity ? malloc(new.size + 1) : NULL;
    if (!copy)
        return size;
    memcpy(copy, data + new.start, new.size);
    memmove(data + old.start + new.size, data + old.start + old.size, size - old.start - old.size);
    memcpy(data + old.start, copy, new.size);
    free(copy);
    return size - old.size + new.size;
}
