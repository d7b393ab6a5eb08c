#include "channel.h"

#include <glib.h>
#include <string.h>

#include "ticks.h"

/* CTS, DSR and "high speed"; and "the transmitter is empty". */
#define MODEM_STATUS 0x32
#define LINE_IDLE    0x60

/*
 * A real host's next request comes a microframe (125 us) after a write at the soonest, and the FPGA
 * has read the bytes by then. The simulation is so slow that a purge could overtake them.
 */
#define HEAD_START_SLICES 10

void channel_init(struct channel *channel, size_t buffer_bytes, size_t packet_bytes,
                  bool fifo_in_eeprom, bool can_be_synchronous)
{
    *channel = (struct channel){
        .packet_bytes = packet_bytes,
        .fifo_in_eeprom = fifo_in_eeprom,
        .can_be_synchronous = can_be_synchronous,
        .latency_ms = DEFAULT_LATENCY_MS,
        .least_latency_ms = DEFAULT_LATENCY_MS,
        .baud = 9600,
        .to_host.capacity = buffer_bytes,
        .from_host.capacity = buffer_bytes,
        .cable.limit = NEVER,
    };
}

void channel_reset(struct channel *channel)
{
    channel->to_host.level = channel->from_host.level = 0;
    channel->flow_control = 0;
    channel->rts = false;
    channel->line_errors = 0;
}

enum mode channel_mode(const struct channel *channel)
{
    if (channel->is_ft60x)
        return channel->fifo_in_eeprom ? MODE_FT60X : MODE_NONE;
    if (channel->bit_mode == BIT_MODE_RESET)
        return channel->fifo_in_eeprom ? MODE_ASYNC_FIFO : MODE_UART;
    bool synchronous = channel->bit_mode == BIT_MODE_SYNC_FIFO && channel->fifo_in_eeprom &&
                       channel->can_be_synchronous;
    return synchronous ? MODE_SYNC_FIFO : MODE_NONE;
}

size_t buffer_put(struct buffer *buffer, const uint8_t *bytes, size_t count)
{
    count = MIN(count, buffer_room(buffer));
    memcpy(buffer->bytes + buffer->level, bytes, count);
    buffer->level += count;
    return count;
}

size_t buffer_take(struct buffer *buffer, uint8_t *bytes, size_t count)
{
    count = MIN(count, buffer->level);
    memcpy(bytes, buffer->bytes, count);
    buffer->level -= count;
    memmove(buffer->bytes, buffer->bytes + count, buffer->level);
    return count;
}

uint64_t channel_packet_due(const struct channel *channel)
{
    if (channel->cable.stalled)
        return NEVER;
    if (channel_has_packet(channel))
        return 0;
    if (channel->is_ft60x)
        return NEVER;
    /* Short packets would come faster than a host that shares the CPU with Verilator takes them. */
    if (channel->host_is_behind)
        return NEVER;
    return channel->last_packet + channel->latency_ms * TICKS_PER_MS;
}

void channel_status(struct channel *channel, uint8_t status[STATUS_BYTES])
{
    status[0] = MODEM_STATUS;
    status[1] = LINE_IDLE | channel->line_errors;
    channel->line_errors = 0;
}

size_t channel_send(struct channel *channel, uint8_t packet[USB_PACKET_BYTES], uint64_t wall)
{
    struct cable *cable = &channel->cable;
    size_t most = channel_payload(channel), status_bytes = channel->packet_bytes - most;
    uint8_t *payload = packet + status_bytes;
    if (cable->to_lose > 0)
        cable->to_lose -= buffer_take(&channel->to_host, payload, MIN(most, cable->to_lose));
    size_t room = cable->to_lose > 0 ? 0 : MIN(most, cable->limit - cable->bytes_to_host);
    size_t size = buffer_take(&channel->to_host, payload, room);
    cable_carry_up(cable, payload, size);

    if (status_bytes > 0)
        channel_status(channel, packet);
    if (channel->ends_transfer && size < most && channel->to_host.level == 0) {
        channel->ends_transfer = false;
        channel->has_session &= channel->ignores_underrun;
    }
    channel->last_packet = wall;
    channel->disturbed |= size > 0 || cable->to_lose > 0;
    return status_bytes + size;
}

void channel_receive(struct channel *channel, const uint8_t *packet, size_t size)
{
    buffer_put(&channel->from_host, packet, size);
    channel->head_start = HEAD_START_SLICES;
    channel->disturbed = true;
    cable_carry_down(&channel->cable, packet, size);
}

void channel_end_slice(struct channel *channel)
{
    if (channel->from_host.level == 0)
        channel->head_start = 0;
    else if (channel->head_start > 0)
        channel->head_start--;
}
