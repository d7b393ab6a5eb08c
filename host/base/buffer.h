/* Bytes on the heap that can grow. */
#ifndef CTFP_BASE_BUFFER_H
#define CTFP_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ctfp_buffer {
    uint8_t *data;
    size_t size, capacity;
};

/*
 * These return false, and change nothing, if memory is short. After any, CTFP_BITS_SLACK
 * bytes past the capacity may be read.
 */
bool ctfp_buffer_grow(struct ctfp_buffer *buffer, size_t more);
bool ctfp_buffer_append(struct ctfp_buffer *buffer, const void *bytes, size_t size);

static inline bool ctfp_buffer_reserve(struct ctfp_buffer *buffer, size_t more)
{
    return (buffer->data && more <= buffer->capacity - buffer->size) ||
           ctfp_buffer_grow(buffer, more);
}

/* Appends, as a ctfp_write_handler whose context is the buffer. */
bool ctfp_write_to_buffer(void *buffer, const char *bytes, size_t size);

void ctfp_buffer_drop_front(struct ctfp_buffer *buffer, size_t size);
void ctfp_buffer_shrink(struct ctfp_buffer *buffer); /* its capacity, to its size */
void ctfp_buffer_free(struct ctfp_buffer *buffer);

/* A buffer as an array. */
#define CTFP_ITEMS(buffer, type)      ((type *)(void *)(buffer).data)
#define CTFP_ITEM_COUNT(buffer, type) ((buffer).size / sizeof(type))

#endif
