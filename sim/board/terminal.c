#include "terminal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "say.h"

#define FLAGS (O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)

bool terminal_make(struct terminal *terminal, const char *node_path, bool locked)
{
    terminal->master = posix_openpt(FLAGS);
    bool made = terminal->master >= 0 && unlockpt(terminal->master) == 0;
    const char *name = made ? ptsname(terminal->master) : NULL;
    terminal->slave = name ? open(name, FLAGS) : -1;
    if (terminal->slave < 0 || (locked && fchmod(terminal->slave, 0) != 0))
        return say_errno("make", "a pseudo-terminal");
    unlink(node_path);
    return symlink(name, node_path) == 0 || say_errno("create", node_path);
}
