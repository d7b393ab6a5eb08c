/* A pseudo-terminal that serves as a device's node. */
#ifndef CTFP_BOARD_TERMINAL_H
#define CTFP_BOARD_TERMINAL_H

#include <stdbool.h>

struct terminal {
    int master; /* does not block */
    int slave;
};

/*
 * Makes one, and puts a link to it at the path. If it is locked, nobody has permission to open it.
 * Returns false on failure, having said why.
 */
bool terminal_make(struct terminal *terminal, const char *node_path, bool locked);

#endif
