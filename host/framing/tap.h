/* Shows a writer the packets themselves. It is called in the thread of ctfp_reader_next(). */
#ifndef CTFP_FRAMING_TAP_H
#define CTFP_FRAMING_TAP_H

#include <ctfprobe/loss.h>

#include "framing/names.h"

struct ctfp_stream;

struct ctfp_tap {
    /*
     * The stream's open packet has given all that lies from `start` to where its decoder is. That
     * is the whole of it, if `closes`; an endless packet comes in several such segments.
     */
    void (*segment)(void *context, const struct ctfp_stream *stream, bool closes);

    /* Comes before the segment of the packet after it, and after that of the packet it is in. */
    void (*loss)(void *context, const struct ctfp_stream *stream, const struct ctfp_loss *loss);

    /* The stream has given all that it has, and is about to be freed. */
    void (*end)(void *context, const struct ctfp_stream *stream);
    void *context;
    bool is_only_consumer; /* so the reader need not hand out every event */
};

#endif
