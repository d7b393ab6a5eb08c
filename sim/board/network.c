#include "network.h"

#include <netinet/in.h>
#include <unistd.h>

#include "say.h"
#include "wire/ethernet.h"

enum {
    TYPE_AT = 12,
    IP_AT = 14,
    IP_LENGTH_AT = 16,
    PROTOCOL_AT = 23,
    IP_CHECKSUM_AT = 24,
    UDP_AT = 34,
    UDP_LENGTH_AT = 38,
    TYPE_IP = 0x0800,
};

static size_t word_at(const struct frame *frame, size_t at)
{
    return (size_t)frame->bytes[at] << 8 | frame->bytes[at + 1];
}

static void set_word(struct frame *frame, size_t at, size_t word)
{
    frame->bytes[at] = (uint8_t)(word >> 8);
    frame->bytes[at + 1] = (uint8_t)word;
}

/* 0 unless the frame has a whole datagram of UDP. */
static size_t datagram_size(const struct frame *frame)
{
    if (frame->size < DATAGRAM_AT || word_at(frame, TYPE_AT) != TYPE_IP ||
        frame->bytes[PROTOCOL_AT] != IPPROTO_UDP)
        return 0;
    size_t end = UDP_AT + word_at(frame, UDP_LENGTH_AT);
    return end > DATAGRAM_AT && end <= frame->size ? end - DATAGRAM_AT : 0;
}

bool network_receive(struct network *network, struct frame *frame)
{
    ssize_t got = read(network->tap, frame->bytes, sizeof frame->bytes);
    if (got <= 0 || network->is_unplugged)
        return false;
    frame->size = MIN((size_t)got, sizeof frame->bytes);
    size_t size = datagram_size(frame), header = sizeof(struct ctfp_lease_message);
    if (size > header)
        cable_carry_down(&network->cable, frame->bytes + DATAGRAM_AT + header, size - header);
    return true;
}

/* It fails only if the command has taken the device down, which is as good as a pulled cable. */
static void deliver(struct network *network, const struct frame *frame)
{
    network->frames_to_host += write(network->tap, frame->bytes, frame->size) > 0;
}

static void deliver_in_turn(struct network *network, const struct frame *frame)
{
    if (network->delay && !network->delayed.size) {
        network->delayed = *frame;
        return;
    }
    deliver(network, frame);
    if (network->delay && --network->delay == 0) {
        deliver(network, &network->delayed);
        network->delayed.size = 0;
    }
}

/* Bits flip where no FCS shows it, as in a switch's memory. */
void network_send(struct network *network, struct frame *frame)
{
    struct cable *cable = &network->cable;
    uint8_t *datagram = frame->bytes + DATAGRAM_AT;
    size_t size = datagram_size(frame);
    bool is_answer = ctfp_is_lease_answer(datagram, size);
    uint8_t type = is_answer ? datagram[offsetof(struct ctfp_lease_message, type)] : 0;
    network->refusals += type == CTFP_LEASE_BUSY;
    if (type == CTFP_LEASE_OFFER)
        network->offer = *frame;
    if (network->is_unplugged)
        return;
    if (!size || is_answer) {
        deliver(network, frame);
    } else if (cable->to_lose) {
        cable->to_lose -= MIN(cable->to_lose, size);
    } else {
        cable_carry_up(cable, datagram, size);
        deliver_in_turn(network, frame);
    }
}

void network_send_datagram(struct network *network, const uint8_t *bytes, size_t size)
{
    struct frame frame;
    frame.size = DATAGRAM_AT + size;
    memcpy(frame.bytes, network->offer.bytes, DATAGRAM_AT);
    memcpy(frame.bytes + DATAGRAM_AT, bytes, size);
    set_word(&frame, IP_LENGTH_AT, frame.size - IP_AT);
    set_word(&frame, UDP_LENGTH_AT, frame.size - UDP_AT);
    size_t sum = 0;
    for (size_t at = IP_AT; at < UDP_AT; at += 2)
        sum += at == IP_CHECKSUM_AT ? 0 : word_at(&frame, at);
    set_word(&frame, IP_CHECKSUM_AT, ~(sum % 0xFFFF));
    network_send(network, &frame);
}
