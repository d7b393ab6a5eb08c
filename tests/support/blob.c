#include "blob.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int condition, const char *what)
{
    if (condition)
        return;
    perror(what);
    abort();
}

static size_t capacity_for(size_t size)
{
    size_t capacity = 64;
    while (capacity <= size + 16) /* a terminator, and the slack that a decoder may read */
        capacity *= 2;
    return capacity;
}

void blob_splice(struct blob *blob, size_t at, size_t removed, const void *bytes, size_t size)
{
    size_t new_size = blob->size - removed + size;
    if (!blob->data || capacity_for(new_size) > capacity_for(blob->size)) {
        char *larger = realloc(blob->data, capacity_for(new_size));
        require(larger != NULL, "realloc");
        blob->data = larger;
    }
    memmove(blob->data + at + size, blob->data + at + removed, blob->size - at - removed);
    if (size)
        memcpy(blob->data + at, bytes, size);
    blob->size = new_size;
    blob->data[new_size] = '\0';
}

void blob_add(struct blob *blob, const void *bytes, size_t size)
{
    blob_splice(blob, blob->size, 0, bytes, size);
}

void blob_print(struct blob *blob, const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    require(length >= 0 && (size_t)length < sizeof text, "too long to print");
    blob_add(blob, text, (size_t)length);
}

void blob_add_hex(struct blob *blob, const char *hex)
{
    for (hex += strspn(hex, " "); *hex; hex += 2 + strspn(hex + 2, " ")) {
        char pair[] = {hex[0], hex[1], '\0'};
        blob_add(blob, &(uint8_t){(uint8_t)strtoul(pair, NULL, 16)}, 1);
    }
}

const char *blob_text(const struct blob *blob)
{
    return blob->data ? blob->data : "";
}

struct blob blob_load(const char *path)
{
    struct blob blob = {0};
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    char chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file));)
        blob_add(&blob, chunk, size);
    fclose(file);
    return blob;
}

void blob_save(const struct blob *blob, const char *folder, const char *name)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(blob_text(blob), 1, blob->size, file) == blob->size && !fclose(file),
            path);
}

void blob_free(struct blob *blob)
{
    free(blob->data);
    *blob = (struct blob){0};
}

uint64_t random_next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}
