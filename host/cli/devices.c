/* ctfprobe devices: lists FTDI devices and their channels. */
#include "options.h"

static const char usage[] =
    "Usage: ctfprobe devices\n"
    "Lists each channel of each FTDI device, under the name that selects it. No device is\n"
    "disturbed, even one that is in use.\n"
    "\n"
    "  ctfprobe devices\n"
    "  ctfprobe capture -d ftdi:FT6Z1QKD:B -o trace\n";

static const char notes[] =
    "\n"
    "A device with no serial number of its own is named by its USB port, as in usb:1-2.3:A.\n"
    "Without the last two characters, a name leaves it to capture to find the channel.";

static void put_row(const char *name, const char *chip, const char *mode, const char *rest)
{
    printf("%-24s %-8s %-13s %s\n", name, chip, mode, rest);
}

static void list(void *context, const struct ctfp_device *device)
{
    size_t *count = context;
    if ((*count)++ == 0)
        put_row("DEVICE", "CHIP", "EEPROM MODE", "PRODUCT");
    put_row(device->name, device->chip, *device->mode ? device->mode : "-",
            *device->problem ? device->problem : device->product);
}

static void tell(void *context, const ctfp_message *message)
{
    (void)context;
    fflush(stdout);
    show_message(message);
}

int command_devices(int argc, char **argv)
{
    add_help_text(usage);
    add_help_option();
    add_help_text(notes);
    int code = parse_options(argc, argv);
    if (code != GO_ON)
        return code;
    if (optind < argc)
        return fail_usage("devices", "devices takes no arguments");

    size_t count = 0;
    if (!ctfp_list_devices(list, tell, &count))
        return EXIT_FAILED;
    if (count == 0)
        warn("no FTDI device was found; 'ctfprobe sim --board' has a virtual one");
    return finish_stdout(EXIT_DONE);
}
