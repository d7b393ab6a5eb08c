/*
 * Usage: ftdi-client STEP...
 *
 * A user of plain libftdi, which knows nothing of the virtual board or of ctfprobe. It takes the
 * steps in order, and at the first that fails prints libftdi's code and message and exits with 1.
 * Bytes that it reads go to standard output, and other findings to standard error.
 */
#include <ftdi.h>
#include <libusb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PACKET_BYTES   512
#define STATUS_BYTES   2
#define TRANSFER_BYTES 65536
#define TIMEOUT_MS     60000

static int number(const char *text)
{
    return (int)strtol(text, NULL, 0);
}

static void describe(struct ftdi_context *ftdi, struct libusb_device *device)
{
    char product[64] = "";
    char serial[64] = "";
    int code =
        ftdi_usb_get_strings(ftdi, device, NULL, 0, product, sizeof product, serial, sizeof serial);
    fprintf(stderr, "device %d: %d '%s' '%s'\n", libusb_get_device_address(device), code, product,
            serial);
}

static int list(struct ftdi_context *ftdi, const char *value)
{
    (void)value;
    struct ftdi_device_list *devices = NULL;
    int count = ftdi_usb_find_all(ftdi, &devices, 0, 0);
    for (const struct ftdi_device_list *item = devices; item; item = item->next)
        describe(ftdi, item->dev);
    ftdi_list_free(&devices);
    fprintf(stderr, "%d devices\n", count);
    return count;
}

static int keep_driver_off(struct ftdi_context *ftdi, const char *value)
{
    (void)value;
    ftdi->module_detach_mode = AUTO_DETACH_SIO_MODULE;
    return 0;
}

static int open_channel(struct ftdi_context *ftdi, const char *letter)
{
    int code = ftdi_set_interface(ftdi, *letter == 'B' ? INTERFACE_B : INTERFACE_A);
    return code < 0 ? code : ftdi_usb_open_string(ftdi, "d:001/002");
}

static int set_mode(struct ftdi_context *ftdi, const char *mode)
{
    return ftdi_set_bitmode(ftdi, 0xFF, (unsigned char)number(mode));
}

static int set_baud(struct ftdi_context *ftdi, const char *baud)
{
    return ftdi_set_baudrate(ftdi, number(baud));
}

static int set_flow_control(struct ftdi_context *ftdi, const char *value)
{
    (void)value;
    return ftdi_setflowctrl(ftdi, SIO_RTS_CTS_HS);
}

static int set_latency(struct ftdi_context *ftdi, const char *milliseconds)
{
    unsigned char before = 0;
    int code = ftdi_get_latency_timer(ftdi, &before);
    fprintf(stderr, "latency was %d\n", before);
    return code < 0 ? code : ftdi_set_latency_timer(ftdi, (unsigned char)number(milliseconds));
}

static int purge(struct ftdi_context *ftdi, const char *way)
{
    return strcmp(way, "in") == 0 ? ftdi_tciflush(ftdi) : ftdi_tcoflush(ftdi);
}

static int read_eeprom(struct ftdi_context *ftdi, const char *value)
{
    (void)value;
    int code = ftdi_read_eeprom(ftdi);
    if (code < 0 || (code = ftdi_eeprom_decode(ftdi, 0)) < 0)
        return code;
    int product = 0;
    int a = 0;
    int b = 0;
    char serial[64] = "";
    ftdi_get_eeprom_value(ftdi, PRODUCT_ID, &product);
    ftdi_get_eeprom_value(ftdi, CHANNEL_A_TYPE, &a);
    ftdi_get_eeprom_value(ftdi, CHANNEL_B_TYPE, &b);
    code = ftdi_eeprom_get_strings(ftdi, NULL, 0, NULL, 0, serial, sizeof serial);
    fprintf(stderr, "eeprom %04x '%s' A=%s B=%s\n", (unsigned)product, serial,
            a == CHANNEL_IS_FIFO ? "fifo" : "uart", b == CHANNEL_IS_FIFO ? "fifo" : "uart");
    return code;
}

static int write_file(struct ftdi_context *ftdi, const char *path)
{
    unsigned char bytes[8192];
    FILE *file = fopen(path, "rb");
    if (!file)
        return -1;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return ftdi_write_data(ftdi, bytes, (int)size);
}

static int set_write_timeout(struct ftdi_context *ftdi, const char *milliseconds)
{
    ftdi->usb_write_timeout = number(milliseconds);
    return 0;
}

static int read_exactly(struct ftdi_context *ftdi, const char *count)
{
    static unsigned char bytes[TRANSFER_BYTES];
    for (int left = number(count); left > 0;) {
        int size = ftdi_read_data(ftdi, bytes, left < TRANSFER_BYTES ? left : TRANSFER_BYTES);
        if (size < 0)
            return size;
        left -= (int)fwrite(bytes, 1, (size_t)size, stdout);
    }
    return 0;
}

/* Returns how many bytes one transfer has brought, and names each error in its status bytes. */
static int read_transfer(struct ftdi_context *ftdi)
{
    static unsigned char bytes[TRANSFER_BYTES];
    int size = 0;
    int total = 0;
    int code = libusb_bulk_transfer(ftdi->usb_dev, (unsigned char)ftdi->out_ep, bytes, sizeof bytes,
                                    &size, (unsigned)ftdi->usb_read_timeout);
    for (int at = 0; at < size; at += PACKET_BYTES) {
        int length = (size - at < PACKET_BYTES ? size - at : PACKET_BYTES) - STATUS_BYTES;
        if (bytes[at + 1] != 0x60)
            fprintf(stderr, "line status %02x\n", bytes[at + 1]);
        total += (int)fwrite(bytes + at + STATUS_BYTES, 1, (size_t)length, stdout);
    }
    if (code < 0)
        ftdi->error_str = libusb_error_name(code);
    return code < 0 ? code : total;
}

static int read_at_least(struct ftdi_context *ftdi, const char *count)
{
    int size = 0;
    for (int left = number(count); left > 0 && size >= 0; left -= size)
        size = read_transfer(ftdi);
    return size;
}

static long milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Reads until so many transfers in a row have been empty. */
static int drain(struct ftdi_context *ftdi, const char *count)
{
    long began = milliseconds_now();
    int size = 0;
    for (int empty = 0; empty < number(count) && size >= 0; empty = size ? 0 : empty + 1)
        size = read_transfer(ftdi);
    fprintf(stderr, "drained in %ld ms\n", milliseconds_now() - began);
    return size;
}

static int set_read_timeout(struct ftdi_context *ftdi, const char *milliseconds)
{
    ftdi->usb_read_timeout = number(milliseconds);
    return 0;
}

static int run_shell(struct ftdi_context *ftdi, const char *command)
{
    fflush(stdout);
    ftdi->error_str = "the shell command failed";
    return system(command) == 0 ? 0 : -1;
}

static const struct {
    const char *name;
    int (*take)(struct ftdi_context *ftdi, const char *value);
} steps[] = {
    {"list", list},
    {"keep-driver-off", keep_driver_off},
    {"open", open_channel},
    {"mode", set_mode},
    {"baud", set_baud},
    {"flow-control", set_flow_control},
    {"latency", set_latency},
    {"purge", purge},
    {"eeprom", read_eeprom},
    {"write", write_file},
    {"write-timeout", set_write_timeout},
    {"read", read_exactly},
    {"stream", read_at_least},
    {"drain", drain},
    {"read-timeout", set_read_timeout},
    {"shell", run_shell},
};

/* A step is NAME or NAME=VALUE. */
static bool take_step(struct ftdi_context *ftdi, const char *step)
{
    size_t length = strcspn(step, "=");
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (strlen(steps[i].name) != length || strncmp(step, steps[i].name, length) != 0)
            continue;
        int code = steps[i].take(ftdi, step + length + (step[length] == '='));
        if (code < 0)
            fprintf(stderr, "%s: %d, %s\n", step, code, ftdi_get_error_string(ftdi));
        return code >= 0;
    }
    fprintf(stderr, "%s: no such step\n", step);
    return false;
}

int main(int argc, char **argv)
{
    struct ftdi_context *ftdi = ftdi_new();
    if (!ftdi)
        return EXIT_FAILURE;
    ftdi->module_detach_mode = AUTO_DETACH_REATACH_SIO_MODULE;
    ftdi->usb_read_timeout = ftdi->usb_write_timeout = TIMEOUT_MS;
    bool well = true;
    for (int i = 1; i < argc && well; i++)
        well = take_step(ftdi, argv[i]);
    ftdi_usb_close(ftdi);
    ftdi_free(ftdi);
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}
