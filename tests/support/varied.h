/*
 * Writes a trace laid out as LTTng does it: a stream for each processor, and events with strings,
 * sequences, variants and floats among plain ones. It shares no code with the library.
 */
#ifndef TESTS_VARIED_H
#define TESTS_VARIED_H

#include "blob.h"

enum {
    VARIED_STREAMS = 4,
    VARIED_HEADER_BYTES = 68,
};

struct blob varied_metadata(void);

/* Streams with one seed cover the same stretch of time, and their events often coincide. */
struct blob varied_stream(uint64_t seed, unsigned instance, size_t events, size_t packet_bytes);

#endif
