/* Time, the board's and the wall's, is counted in cycles of the demo's clock. */
#ifndef CTFP_BOARD_TICKS_H
#define CTFP_BOARD_TICKS_H

#include <stdint.h>
#include <time.h>

#define NS_PER_TICK  UINT64_C(10)
#define TICKS_PER_US (1000 / NS_PER_TICK)
#define TICKS_PER_MS (1000 * TICKS_PER_US)
#define TICKS_PER_S  (1000 * TICKS_PER_MS)
#define NEVER        UINT64_MAX

/* The board runs in slices, and USB carries a packet in each: 510 bytes in 12 us is 42.5 MB/s. */
#define SLICE_TICKS (12 * TICKS_PER_US)

static inline uint64_t wall_ticks(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * TICKS_PER_S + (uint64_t)now.tv_nsec / NS_PER_TICK;
}

#endif
