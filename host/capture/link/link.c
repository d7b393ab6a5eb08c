#include "capture/link/link.h"

#include <string.h>
#include <sys/stat.h>

#include "wire/links.h"

static bool has_scheme(const char *device, const char *scheme)
{
    return strncmp(device, scheme, strlen(scheme)) == 0;
}

static ctfp_link_opener *opener_for(const char *device, struct ctfp_message *error)
{
    if (!device || has_scheme(device, "ftdi:") || has_scheme(device, "usb:"))
        return ctfp_ftdi_open;
    if (has_scheme(device, "tcp:") || has_scheme(device, "tcp-listen:") ||
        has_scheme(device, "udp:"))
        return ctfp_socket_open;
    if (strcmp(device, "-") == 0)
        return ctfp_pipe_open;

    struct stat status;
    if (stat(device, &status) == 0)
        return S_ISCHR(status.st_mode) ? ctfp_serial_open : ctfp_pipe_open;
    ctfp_fail_errno(error, device);
    ctfp_hint(error, "a device is a name from 'ctfprobe devices', a serial port, tcp:[HOST:]PORT, "
                     "udp:[ADDRESS:]PORT, a named pipe or -");
    return NULL;
}

struct ctfp_link *ctfp_device_open(const struct ctfp_capture_options *options,
                                   const struct ctfp_listener *listener, struct ctfp_message *error)
{
    ctfp_link_opener *open_link = opener_for(options->device, error);
    return open_link ? open_link(options, listener, error) : NULL;
}

/* The user's own transport ends in a socket or a pipe, which only they can name. */
static struct ctfp_link *ctfp_transport_open(const struct ctfp_capture_options *options,
                                             const struct ctfp_listener *listener,
                                             struct ctfp_message *error)
{
    ctfp_link_opener *open_link = opener_for(options->device, error);
    if (open_link != ctfp_ftdi_open)
        return open_link ? open_link(options, listener, error) : NULL;
    ctfp_fail(error, NULL, "an AXI4-Stream reaches the host through a transport of your own");
    ctfp_hint(error,
              "name its end with -d: tcp:[HOST:]PORT, udp:[ADDRESS:]PORT, a named pipe or -");
    return NULL;
}

/* The FT601's stream has padding, whether it comes from the chip or from a dump. */
static struct ctfp_link *ctfp_wide_open(const struct ctfp_capture_options *options,
                                        const struct ctfp_listener *listener,
                                        struct ctfp_message *error)
{
    struct ctfp_link *link = ctfp_device_open(options, listener, error);
    if (link)
        link->is_wide = true;
    return link;
}

#define ROW(kind, name, has_baud, link, back_end) [kind] = (back_end),
static ctfp_link_opener *const back_ends[] = {ctfp_device_open, CTFP_LINKS(ROW)};

struct ctfp_link *ctfp_link_open(const struct ctfp_capture_options *options,
                                 const struct ctfp_listener *listener, struct ctfp_message *error)
{
    return back_ends[options->link](options, listener, error);
}
