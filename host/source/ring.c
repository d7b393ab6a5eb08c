#include "source/ring.h"

struct ring {
    struct ctfp_source *front; /* the same dump again, for what lies before `start` */
    uint64_t start;
};

static bool pass_on(struct ctfp_source *source, struct ctfp_source *from, uint64_t most)
{
    size_t size = CTFP_MIN(ctfp_source_size(from), (size_t)CTFP_SOURCE_CHUNK);
    size = (size_t)CTFP_MIN(size, most);
    ctfp_buffer_append(&source->buffer, ctfp_source_bytes(from), size);
    ctfp_source_take(from, size);
    return size;
}

static bool convert(struct ctfp_source *source, struct ctfp_message *error)
{
    const struct ring *ring = source->state;
    struct ctfp_source *back = source->inner;
    if (back->offset < ring->start)
        ctfp_source_take(back,
                         (size_t)CTFP_MIN(ctfp_source_size(back), ring->start - back->offset));
    if (pass_on(source, back, UINT64_MAX) || !back->ended)
        return true;
    if (!ctfp_source_gather(ring->front, 1, error))
        return false;
    pass_on(source, ring->front, ring->start - ring->front->offset);
    return true;
}

static void release(void *state)
{
    ctfp_source_close(((struct ring *)state)->front);
}

bool ctfp_undo_ring(struct ctfp_source **source, struct ctfp_source *again, uint64_t start,
                    struct ctfp_message *error)
{
    static const struct ctfp_transform transform = {convert, .release = release};
    if (!ctfp_source_wrap(source, &transform, sizeof(struct ring), error)) {
        ctfp_source_close(again);
        return false;
    }
    *(struct ring *)(*source)->state = (struct ring){again, start};
    return true;
}
