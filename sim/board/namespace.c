#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for unshare() */
#include "namespace.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "say.h"

#define TAP_NAME "board0"
#define TUN_PATH "/dev/net/tun"

static bool write_setting(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool well = (file >= 0 && write(file, text, strlen(text)) > 0) || say_errno("write", path);
    if (file >= 0)
        close(file);
    return well;
}

/* A user namespace gives the power to make the other. The command is still the same user. */
static bool enter_as_user(void)
{
    g_autofree char *users = g_strdup_printf("%u %u 1", geteuid(), geteuid());
    g_autofree char *groups = g_strdup_printf("%u %u 1", getegid(), getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0)
        return say_errno("make", "a network namespace, which takes root or user namespaces");
    return write_setting("/proc/self/uid_map", users) &&
           write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/gid_map", groups);
}

bool namespace_enter(void)
{
    return unshare(CLONE_NEWNET) == 0 || enter_as_user();
}

static bool bring_up(int control, const char *name)
{
    struct ifreq request = {.ifr_flags = IFF_UP | IFF_BROADCAST | IFF_MULTICAST};
    g_strlcpy(request.ifr_name, name, sizeof request.ifr_name);
    return ioctl(control, SIOCSIFFLAGS, &request) == 0;
}

/* The mask follows from the address's class. */
static bool configure(int tap, const char *address)
{
    struct ifreq device = {.ifr_name = TAP_NAME, .ifr_flags = IFF_TAP | IFF_NO_PI};
    struct ifreq naming = {.ifr_name = TAP_NAME};
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr = {inet_addr(address)}};
    memcpy(&naming.ifr_addr, &own, sizeof own);

    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool well = (control >= 0 && ioctl(tap, TUNSETIFF, &device) == 0 &&
                 ioctl(control, SIOCSIFADDR, &naming) == 0 && bring_up(control, TAP_NAME) &&
                 bring_up(control, "lo")) ||
                say_errno("set up", "a TAP device");
    if (control >= 0)
        close(control);
    return well;
}

int namespace_open_tap(const char *address)
{
    int tap = open(TUN_PATH, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (tap < 0)
        say_errno("open", TUN_PATH);
    if (tap < 0 || configure(tap, address))
        return tap;
    close(tap);
    return -1;
}
