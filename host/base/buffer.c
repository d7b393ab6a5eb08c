#include "base/buffer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/compiler.h"

static bool set_capacity(struct ctfp_buffer *buffer, size_t capacity)
{
    uint8_t *data = realloc(buffer->data, capacity + CTFP_BITS_SLACK);
    if (!data)
        return false;
    memset(data + capacity, 0, CTFP_BITS_SLACK);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool ctfp_buffer_grow(struct ctfp_buffer *buffer, size_t more)
{
    return more <= SIZE_MAX / 4 && buffer->size <= SIZE_MAX / 4 &&
           set_capacity(buffer,
                        CTFP_MAX(buffer->size + more, buffer->capacity + buffer->capacity / 2));
}

void ctfp_buffer_shrink(struct ctfp_buffer *buffer)
{
    set_capacity(buffer, buffer->size);
}

bool ctfp_buffer_append(struct ctfp_buffer *buffer, const void *bytes, size_t size)
{
    if (!ctfp_buffer_reserve(buffer, size))
        return false;
    if (size)
        memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    return true;
}

bool ctfp_write_to_buffer(void *buffer, const char *bytes, size_t size)
{
    errno = ENOMEM;
    return ctfp_buffer_append(buffer, bytes, size);
}

void ctfp_buffer_drop_front(struct ctfp_buffer *buffer, size_t size)
{
    if (size == 0)
        return;
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size);
}

void ctfp_buffer_free(struct ctfp_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct ctfp_buffer){0};
}
