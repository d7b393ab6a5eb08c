#ifndef CTFP_WIRE_BAUD_H
#define CTFP_WIRE_BAUD_H

/* What a capture tries if it is given no rate, and so what gen chooses from. The fastest is first.
 */
#define CTFP_USUAL_BAUD_RATES                                                                      \
    12000000, 8000000, 6000000, 4000000, 3000000, 2000000, 1000000, 921600, 460800, 230400, 115200

#endif
