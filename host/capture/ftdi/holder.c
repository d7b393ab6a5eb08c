#include "capture/ftdi/holder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool find_port(const char *interface, const char *nodes, struct ctfp_holder *holder)
{
    DIR *listing = opendir(interface);
    if (!listing)
        return false;
    const struct dirent *entry;
    while ((entry = readdir(listing)) && strncmp(entry->d_name, "ttyUSB", strlen("ttyUSB")) != 0) {
    }
    if (entry)
        snprintf(holder->port, sizeof holder->port, "%s/%s", nodes, entry->d_name);
    bool is_found = entry;
    closedir(listing);
    return is_found;
}

/* By name, since to look at each open file itself could hang on a network's. */
static bool has_open(long process, const char *port)
{
    char folder[48];
    snprintf(folder, sizeof folder, "/proc/%ld/fd", process);
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool is_open = false;
    for (const struct dirent *entry; !is_open && (entry = readdir(listing));) {
        char target[sizeof((struct ctfp_holder *)0)->port] = "";
        is_open = readlinkat(dirfd(listing), entry->d_name, target, sizeof target - 1) > 0 &&
                  strcmp(target, port) == 0;
    }
    closedir(listing);
    return is_open;
}

bool ctfp_find_holder(const char *interface, const char *nodes, struct ctfp_holder *holder)
{
    DIR *listing = find_port(interface, nodes, holder) ? opendir("/proc") : NULL;
    if (!listing)
        return false;
    bool is_held = false;
    for (const struct dirent *entry; !is_held && (entry = readdir(listing));) {
        holder->process = strtol(entry->d_name, NULL, 10);
        is_held = holder->process > 0 && has_open(holder->process, holder->port);
    }
    closedir(listing);
    return is_held;
}
