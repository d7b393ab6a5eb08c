#include "report.h"

#include <inttypes.h>

#include "ft60x.h"
#include "say.h"

static const char *driver_or_none(enum driver driver)
{
    return driver == DRIVER_NONE ? "none" : driver_name(driver);
}

/* A sentence for each change. A chip that was unplugged has forgotten all but its EEPROM. */
static GPtrArray *list_changes(const struct device *device)
{
    GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
    if (device->chip.eeprom_written)
        g_ptr_array_add(changes, g_strdup("the EEPROM was written"));
    for (unsigned i = 0; device->plugged && i < device->chip.setup.type->channels; i++) {
        const struct channel *channel = &device->chip.channels[i];
        const struct interface *interface = &device->interfaces[i];
        int letter = 'A' + (int)i;
        if (channel->bit_mode != BIT_MODE_RESET)
            g_ptr_array_add(changes, g_strdup_printf("channel %c was left in bit mode 0x%02x",
                                                     letter, channel->bit_mode));
        if (channel->latency_ms != DEFAULT_LATENCY_MS)
            g_ptr_array_add(changes,
                            g_strdup_printf("channel %c was left with a latency timer of %u ms",
                                            letter, channel->latency_ms));
        if (channel->has_session)
            g_ptr_array_add(changes, g_strdup("the chip was left streaming"));
        if (interface->driver != interface->first_driver)
            g_ptr_array_add(changes, g_strdup_printf("channel %c was left without %s", letter,
                                                     driver_or_none(interface->first_driver)));
    }
    return changes;
}

static const char *flow_control_name(uint8_t flow_control)
{
    if (flow_control == FLOW_RTS_CTS)
        return "rts-cts";
    return flow_control ? "other" : "none";
}

static void write_channel(const struct device *device, unsigned index, GString *out)
{
    const struct channel *channel = &device->chip.channels[index];
    int letter = 'A' + (int)index;
    g_string_append_printf(out, "%c.driver=%s\n", letter,
                           driver_or_none(device->interfaces[index].driver));
    g_string_append_printf(out, "%c.touched=%s\n", letter, channel->touched ? "yes" : "no");
    g_string_append_printf(out, "%c.bit_mode=0x%02x\n", letter, channel->bit_mode);
    g_string_append_printf(out, "%c.latency_ms=%u\n", letter, channel->latency_ms);
    g_string_append_printf(out, "%c.least_latency_ms=%u\n", letter, channel->least_latency_ms);
    g_string_append_printf(out, "%c.baud=%" PRIu32 "\n", letter, channel->baud);
    g_string_append_printf(out, "%c.flow_control=%s\n", letter,
                           flow_control_name(channel->flow_control));
}

void report_write(const struct device *device, const struct channel *wired, GString *out)
{
    g_autoptr(GPtrArray) changes = list_changes(device);
    g_string_append_printf(out, "as_found=%s\n", changes->len == 0 ? "yes" : "no");
    g_string_append_printf(out, "plugged=%s\n", device->plugged ? "yes" : "no");
    g_string_append_printf(out, "overruns=%" PRIu64 "\n", wired->overruns);
    if (wired->is_ft60x) {
        g_string_append_printf(out, "driver=%s\n",
                               driver_or_none(device->interfaces[FT60X_DATA].driver));
        return;
    }
    for (unsigned i = 0; i < device->chip.setup.type->channels; i++)
        write_channel(device, i, out);
}

void report_warn(const struct device *device)
{
    g_autoptr(GPtrArray) changes = list_changes(device);
    for (guint i = 0; i < changes->len; i++)
        say("warning: %s", (const char *)changes->pdata[i]);
}
