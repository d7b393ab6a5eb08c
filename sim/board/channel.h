/* One channel of an FTDI chip, as USB sees it: settings, two buffers and the latency timer. */
#ifndef CTFP_BOARD_CHANNEL_H
#define CTFP_BOARD_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cable.h"
#include "link.h"

#define USB_PACKET_BYTES 1024 /* at most */
#define STATUS_BYTES     2
#define PAYLOAD_BYTES    (512 - STATUS_BYTES)
#define LARGEST_BUFFER   8192

#define BIT_MODE_RESET     0x00
#define BIT_MODE_SYNC_FIFO 0x40
#define FLOW_RTS_CTS       0x01
#define DEFAULT_LATENCY_MS 16

/* Bits of the second status byte. */
#define LINE_OVERRUN       0x02
#define LINE_FRAMING_ERROR 0x08

struct buffer {
    uint8_t bytes[LARGEST_BUFFER];
    size_t capacity;
    size_t level;
};

struct channel {
    size_t packet_bytes;
    bool fifo_in_eeprom;
    bool can_be_synchronous;
    uint8_t bit_mode;
    uint8_t latency_ms;
    uint8_t least_latency_ms;
    uint8_t flow_control;
    bool rts; /* as the host has set it */
    uint32_t baud;

    struct buffer to_host;
    struct buffer from_host;
    uint8_t line_errors; /* since the last packet */
    uint64_t overruns;
    uint64_t last_packet; /* on the wall clock */
    unsigned head_start;  /* slices that the FPGA gets before a write counts as done */
    bool has_host;        /* a program has claimed it, or opened its serial port */
    bool host_reads;      /* and is ready for a packet */
    bool host_is_behind;  /* it has yet to reap a transfer */
    bool disturbed;       /* the host has done something that the pins may show */
    bool touched;         /* ever, by a claim, a request, or the loss of its buffers */
    struct cable cable;

    /* An FT60x has no status bytes and no latency timer. */
    bool is_ft60x;
    bool ignores_underrun; /* else a short packet ends the session */
    bool has_session;      /* the host has asked for the FPGA's words */
    bool ends_transfer;    /* a part of a word was the last into `to_host` */
};

void channel_init(struct channel *channel, size_t buffer_bytes, size_t packet_bytes,
                  bool fifo_in_eeprom, bool can_be_synchronous);

/* The bit mode, the latency timer and the baud rate stay as they are. */
void channel_reset(struct channel *channel);

enum mode channel_mode(const struct channel *channel);

static inline size_t channel_payload(const struct channel *channel)
{
    return channel->packet_bytes - (channel->is_ft60x ? 0 : STATUS_BYTES);
}

/* USB carries so many to the host in a slice. */
static inline unsigned channel_packets_a_slice(const struct channel *channel)
{
    return channel->packet_bytes == USB_PACKET_BYTES ? 4 : 1;
}

/* Whether a packet is ready that need not wait for the latency timer. */
static inline bool channel_has_packet(const struct channel *channel)
{
    return channel->to_host.level >= channel_payload(channel) || channel->ends_transfer;
}

/* Whether it takes so many more bytes from the FPGA. */
static inline bool channel_has_room(const struct channel *channel, size_t bytes)
{
    return channel->to_host.capacity - channel->to_host.level >= bytes &&
           (!channel->is_ft60x || (channel->has_session && !channel->ends_transfer));
}

static inline size_t buffer_room(const struct buffer *buffer)
{
    return buffer->capacity - buffer->level;
}

/* Each moves as many bytes as it can, and returns their number. */
size_t buffer_put(struct buffer *buffer, const uint8_t *bytes, size_t count);
size_t buffer_take(struct buffer *buffer, uint8_t *bytes, size_t count);

/* When, on the wall clock, the next packet is ready. */
uint64_t channel_packet_due(const struct channel *channel);

/* An error is reported once. */
void channel_status(struct channel *channel, uint8_t status[STATUS_BYTES]);

/* Makes a packet for the host, due or not, and returns its size. */
size_t channel_send(struct channel *channel, uint8_t packet[USB_PACKET_BYTES], uint64_t wall);

/* Takes a packet from the host. There must be room for it. */
void channel_receive(struct channel *channel, const uint8_t *packet, size_t size);

/* A slice of the board's time has passed. */
void channel_end_slice(struct channel *channel);

#endif
