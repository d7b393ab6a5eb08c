#include "link.h"

#include "adapter.h"
#include "namespace.h"
#include "say.h"
#include "ticks.h"
#include "words.h"

#define FTDI_OPTIONS "--baud --canned --channel --chip --manufacturer --neighbour --serial"

/* A shift makes about 250 bytes. */
const struct link links[] = {
    {"sync-fifo", MODE_SYNC_FIFO, 12 * TICKS_PER_US, FTDI_OPTIONS, ftdi_adapter_open, NULL},
    {"async-fifo", MODE_ASYNC_FIFO, 64 * TICKS_PER_US, FTDI_OPTIONS, ftdi_adapter_open, NULL},
    {"uart", MODE_UART, 420 * TICKS_PER_US, FTDI_OPTIONS, ftdi_adapter_open, NULL},
    {"ft601", MODE_FT60X, 4 * TICKS_PER_US, "--canned --chip --manufacturer --neighbour --serial",
     ftdi_adapter_open, NULL},
    {"jtag", MODE_NONE, 250 * TICKS_PER_US, "--fpga --neighbour --tck", jtag_adapter_open, NULL},
    {"ethernet", MODE_NONE, 40 * TICKS_PER_US, "--canned --phy", ethernet_adapter_open,
     namespace_enter},
    {0},
};

const struct link *link_find(const char *name)
{
    const char *names[G_N_ELEMENTS(links)];
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        names[i] = links[i].name;
    unsigned index = 0;
    return parse_choice("--board", name, names, &index) ? &links[index] : NULL;
}

static bool takes(const struct link *link, const char *option)
{
    g_auto(GStrv) options = g_strsplit(link->options, " ", 0);
    return g_strv_contains((const char *const *)options, option);
}

bool link_suits(const struct link *link, const char *name)
{
    g_autofree char *option = g_strconcat("--", name, NULL);
    for (const struct link *other = links; other->name; other++)
        if (takes(other, option) && !takes(link, option))
            return refuse("a board with the link %s has no %s", link->name, option);
    return true;
}
