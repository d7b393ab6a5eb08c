/* An FTDI chip as a link. Its ways are the channels, modes and baud rates that the probe may use.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "capture/ftdi/chips.h"
#include "capture/ftdi/ft60x.h"
#include "capture/ftdi/holder.h"
#include "capture/ftdi/ring.h"
#include "capture/ftdi/settings.h"
#include "wire/baud.h"

enum {
    MOST_WAYS = 64,
    READ_BYTES = 64 << 10,
    FIFO_READ_PACKETS = READ_BYTES / 512,
    UART_READ_MILLISECONDS = 16,
};

struct ftdi_link {
    struct ctfp_link link;
    const struct ctfp_capture_options *options;
    struct ctfp_chips chips;
    const struct ctfp_chip *chip;
    int named_channel;  /* -1 for any */
    int spared_channel; /* one that was left out as it may program the board, or -1 */
    struct ctfp_way ways[MOST_WAYS];

    int channel; /* that is open; -1 for none */
    struct ctfp_claim claim;
    struct ctfp_ring *ring;
};

static enum ctfp_channel_mode mode_for(enum ctfp_link_kind kind)
{
    return kind == CTFP_LINK_UART ? CTFP_MODE_UART : CTFP_MODE_FIFO;
}

static bool may_use(const struct ftdi_link *self, int channel, enum ctfp_link_kind kind)
{
    const struct ctfp_capture_options *options = self->options;
    enum ctfp_link_kind wanted = options->baud ? CTFP_LINK_UART : options->link;
    return (self->named_channel < 0 || channel == self->named_channel) &&
           (wanted == CTFP_LINK_ANY || kind == wanted) &&
           (kind == CTFP_LINK_UART || self->chip->model->fifos != CTFP_FIFOS_NONE) &&
           (kind != CTFP_LINK_SYNC_FIFO ||
            (channel == 0 && self->chip->model->fifos == CTFP_FIFOS_BOTH));
}

/* A chip that is all FIFOs has the synchronous one on A alone, so --link names that channel. */
static bool must_spare(const struct ftdi_link *self, int channel)
{
    const struct ctfp_chip *chip = self->chip;
    bool is_implied = self->options->link == CTFP_LINK_SYNC_FIFO && chip->model->channels > 1 &&
                      chip->modes[CTFP_CHANNEL_B] != CTFP_MODE_UART;
    return self->named_channel < 0 && !is_implied && ctfp_may_program(chip, channel);
}

static void add_ways(struct ftdi_link *self, int channel, enum ctfp_link_kind kind)
{
    size_t *count = &self->link.way_count;
    if (kind != CTFP_LINK_UART) {
        self->ways[(*count)++] = (struct ctfp_way){channel, kind, 0};
        return;
    }
    uint32_t baud, fastest = ctfp_fastest_baud(self->chip->model->release);
    for (size_t i = 0; (baud = ctfp_baud_to_try(self->options, i)); i++)
        if (ctfp_chip_makes(fastest, baud))
            self->ways[(*count)++] =
                (struct ctfp_way){channel, kind, ctfp_chip_baud(fastest, baud)};
}

/*
 * FIFOs come first, since an EEPROM is set to them on purpose; and the synchronous one second,
 * since it drives two more pins.
 */
static void list_ways(struct ftdi_link *self, bool trusts_eeprom)
{
    static const enum ctfp_link_kind kinds[] = {CTFP_LINK_ASYNC_FIFO, CTFP_LINK_SYNC_FIFO,
                                                CTFP_LINK_UART};
    for (size_t i = 0; i < CTFP_COUNT(kinds); i++) {
        for (int channel = (int)self->chip->model->channels; channel-- > 0;) {
            enum ctfp_channel_mode mode = self->chip->modes[channel];
            if (!may_use(self, channel, kinds[i]))
                continue;
            if (must_spare(self, channel))
                self->spared_channel = channel;
            else if (!trusts_eeprom || mode == CTFP_MODE_UNKNOWN || mode == mode_for(kinds[i]))
                add_ways(self, channel, kinds[i]);
        }
    }
}

static void close_channel(struct ftdi_link *self)
{
    ctfp_ring_stop(self->ring);
    self->ring = NULL;
    ctfp_release_channel(&self->claim);
    self->channel = -1;
}

static bool is_free(struct ftdi_link *self, int channel, struct ctfp_message *error)
{
    char interface[96];
    struct ctfp_holder holder;
    snprintf(interface, sizeof interface, "/sys/bus/usb/devices/%s:1.%d", self->chip->port,
             channel);
    if (!ctfp_find_holder(interface, "/dev", &holder))
        return true;
    self->link.is_partly_busy = true;
    ctfp_fail(error, self->link.name, "it is busy: process %ld has its serial port, %s, open",
              holder.process, holder.port);
    return ctfp_hint(error, "close that program, or name another channel");
}

static bool fail_claim(struct ftdi_link *self, int result, struct ctfp_message *error)
{
    self->link.is_partly_busy |= result == LIBUSB_ERROR_BUSY;
    return ctfp_fail_claim(self->chip, self->link.name, result, error);
}

static void name_link(struct ftdi_link *self, int channel)
{
    snprintf(self->link.name, sizeof self->link.name, "%s:%c", self->chip->name, 'A' + channel);
}

static bool open_channel(struct ftdi_link *self, int channel, struct ctfp_message *error)
{
    close_channel(self);
    name_link(self, channel);
    if (!is_free(self, channel, error))
        return false;
    int result = ctfp_claim_channel(&self->claim, channel);
    if (result != LIBUSB_SUCCESS)
        return fail_claim(self, result, error);
    self->channel = channel;
    return true;
}

/* Synchronous mode takes the buffers of both channels. */
static bool hold_channel_b(struct ftdi_link *self, struct ctfp_message *error)
{
    name_link(self, CTFP_CHANNEL_B);
    bool is_held = is_free(self, CTFP_CHANNEL_B, error);
    int result = is_held ? ctfp_hold_channel_b(&self->claim) : LIBUSB_SUCCESS;
    if (result != LIBUSB_SUCCESS)
        is_held = fail_claim(self, result, error);
    name_link(self, self->channel);
    return is_held || ctfp_hint(error, ". The synchronous FIFO needs both channels");
}

/*
 * The latency timer starts again with each packet. So while a steady stream fills every packet, a
 * read gives nothing until it is full. 64 KiB take over half a second at 1 Mbaud, and up to two
 * seconds in the small packets of a full-speed FIFO.
 */
static int read_bytes_for(int packet_bytes, uint32_t baud)
{
    int bytes =
        baud ? (int)(baud / 10 * UART_READ_MILLISECONDS / 1000) : FIFO_READ_PACKETS * packet_bytes;
    return CTFP_MAX(CTFP_MIN(bytes, READ_BYTES) / packet_bytes, 1) * packet_bytes;
}

/* libftdi names endpoints from the chip's side. */
static struct ctfp_pipes pipes_of(const struct ftdi_context *ftdi, uint32_t baud)
{
    int packet_bytes = (int)ftdi->max_packet_size;
    return (struct ctfp_pipes){.usb = ftdi->usb_ctx,
                               .handle = ftdi->usb_dev,
                               .read_endpoint = (uint8_t)ftdi->out_ep,
                               .write_endpoint = (uint8_t)ftdi->in_ep,
                               .packet_bytes = packet_bytes,
                               .read_bytes = read_bytes_for(packet_bytes, baud),
                               .has_status = true};
}

static bool tune(struct ctfp_link *link, size_t index, struct ctfp_message *error)
{
    struct ftdi_link *self = (struct ftdi_link *)link;
    const struct ctfp_way *way = &self->ways[index];
    ctfp_ring_stop(self->ring);
    self->ring = NULL;
    if (way->channel != self->channel && !open_channel(self, way->channel, error))
        return false;
    if (way->kind == CTFP_LINK_SYNC_FIFO && self->chip->model->channels > 1 &&
        !hold_channel_b(self, error))
        return false;
    if (!ctfp_set_up_channel(&self->claim, way, self->options, link->name, error))
        return false;

    link->baud = way->baud;
    if (way->kind == CTFP_LINK_UART)
        snprintf(link->way, sizeof link->way, "uart, %" PRIu32 " baud", way->baud);
    else
        snprintf(link->way, sizeof link->way, "%ssync-fifo",
                 way->kind == CTFP_LINK_SYNC_FIFO ? "" : "a");
    struct ctfp_pipes pipes = pipes_of(self->claim.ftdi, way->baud);
    self->ring = ctfp_ring_start(&pipes);
    return self->ring || ctfp_fail_memory(error);
}

static enum ctfp_flow read_channel(struct ctfp_link *link, struct ctfp_buffer *into,
                                   int milliseconds, struct ctfp_message *error)
{
    return ctfp_ring_read(((struct ftdi_link *)link)->ring, link, into, milliseconds, error);
}

static void write_channel(struct ctfp_link *link, const uint8_t *bytes, size_t size)
{
    ctfp_ring_write(((struct ftdi_link *)link)->ring, bytes, size);
}

static bool has_tried(const struct ftdi_link *self, enum ctfp_channel_mode mode)
{
    for (size_t i = 0; i < self->link.way_count; i++)
        if (mode_for(self->ways[i].kind) == mode)
            return true;
    return false;
}

static void explain_silence(const struct ftdi_link *self, struct ctfp_message *error)
{
    ctfp_hint(error, "check that the FPGA is configured, has a clock and is out of reset");
    if (self->named_channel >= 0 && self->chip->model->channels > 1)
        ctfp_hint(error, ". The channel may be wrong: '-d %s' searches", self->chip->name);
    if (self->options->link || self->options->baud)
        ctfp_hint(error, ". The link may be another: leave out %s to try each",
                  self->options->link ? "--link" : "--baud");
    else if (!has_tried(self, CTFP_MODE_FIFO))
        ctfp_hint(error, ". The EEPROM says UART, and a FIFO link needs it set to 245 FIFO");
    if (has_tried(self, CTFP_MODE_FIFO))
        ctfp_hint(error, ". --self-test finds a faulty data line");
}

static void explain_spared(const struct ftdi_link *self, struct ctfp_message *error)
{
    char letter = (char)('A' + self->spared_channel);
    ctfp_hint(error,
              ". Channel %c was left alone, as it may program the board: if the probe is there, "
              "give '-d %s:%c'",
              letter, self->chip->name, letter);
}

static void explain(const struct ctfp_link *link, bool is_noisy, struct ctfp_message *error)
{
    const struct ftdi_link *self = (const struct ftdi_link *)link;
    const struct ctfp_way *first = self->ways;
    enum ctfp_channel_mode mode = self->chip->modes[first->channel];
    /* A programmer is a FIFO on purpose: as a UART it would drive the lines of the flash. */
    bool is_programmer = mode == CTFP_MODE_FIFO && ctfp_may_program(self->chip, first->channel);
    if (mode != CTFP_MODE_UNKNOWN && mode != mode_for(first->kind) && !is_programmer)
        ctfp_hint(error,
                  "the EEPROM sets channel %c to %s, and this link needs %s: change that with "
                  "ftdi_eeprom, and plug the board in again",
                  'A' + first->channel, ctfp_mode_name(mode),
                  ctfp_mode_name(mode_for(first->kind)));
    else if (!is_noisy)
        explain_silence(self, error);
    else if (link->baud)
        ctfp_explain_baud(self->options, error);
    else
        ctfp_hint(error, "a data line may be stuck, or two swapped: --self-test names them");
    if (self->spared_channel >= 0)
        explain_spared(self, error);
}

static void close_link(struct ctfp_link *link)
{
    struct ftdi_link *self = (struct ftdi_link *)link;
    close_channel(self);
    ctfp_chips_free(&self->chips);
    ftdi_free(self->claim.ftdi);
    free(self);
}

static bool refuse_to_search(const struct ftdi_link *self, struct ctfp_message *error)
{
    const struct ctfp_chip *chip = self->chip;
    ctfp_fail(error, chip->name, "it was left alone, as it may program the board");
    return ctfp_hint(error, "name the probe's channel, as in '-d %s:%c'", chip->name,
                     'A' + self->spared_channel);
}

/* Leaves `chip` NULL if there is none. */
static void find_chip(struct ftdi_link *self, struct ctfp_message *error)
{
    self->claim.ftdi = ftdi_new();
    if (!self->claim.ftdi)
        ctfp_fail_usb(error);
    else if (ctfp_chips_scan(&self->chips, self->claim.ftdi->usb_ctx, error))
        self->chip = ctfp_chips_select(&self->chips, self->options, &self->named_channel, error);
}

static bool choose_ways(struct ftdi_link *self, struct ctfp_message *error)
{
    const struct ctfp_chip *chip = self->claim.chip = self->chip;
    snprintf(self->link.name, sizeof self->link.name, "%s",
             self->named_channel < 0 ? chip->name : self->options->device);
    list_ways(self, true);
    if (!self->link.way_count)
        list_ways(self, false);
    if (self->link.way_count)
        return true;
    uint32_t baud = self->options->baud, fastest = ctfp_fastest_baud(chip->model->release);
    if (baud && !ctfp_chip_makes(fastest, baud))
        return ctfp_fail_baud(chip->name, baud, ctfp_chip_baud(fastest, baud), error);
    if (self->spared_channel >= 0)
        return refuse_to_search(self, error);
    if (chip->model->fifos == CTFP_FIFOS_NONE)
        return ctfp_fail(error, chip->name, "an %s has no FIFO mode", chip->model->name);
    return ctfp_fail(error, self->link.name,
                     "only an FT232H, and channel A of an FT2232H, have a synchronous FIFO");
}

struct ctfp_link *ctfp_ftdi_open(const struct ctfp_capture_options *options,
                                 const struct ctfp_listener *listener, struct ctfp_message *error)
{
    static const struct ctfp_link_type type = {.tune = tune,
                                               .read = read_channel,
                                               .write = write_channel,
                                               .explain = explain,
                                               .close = close_link};
    struct ftdi_link *self = malloc(sizeof *self);
    if (!self) {
        ctfp_fail_memory(error);
        return NULL;
    }
    *self = (struct ftdi_link){
        .link.type = &type, .options = options, .spared_channel = -1, .channel = -1};
    find_chip(self, error);
    bool is_ft60x = self->chip && self->chip->model->is_ft60x;
    if (self->chip && !is_ft60x && choose_ways(self, error))
        return &self->link;
    close_link(&self->link);
    return is_ft60x ? ctfp_ft60x_open(options, listener, error) : NULL;
}
