/*
 * A file's packets, sent at the rate of the line while a host holds the lease, whether it keeps up
 * or not. The link's Verilog grants that lease, but is too slow to carry them.
 */
#include "capture/packet.h"
#include "ethernet.h"
#include "say.h"
#include "source.h"
#include "ticks.h"

#define LONGEST_DATAGRAM 1024

struct canned {
    struct source source;
    struct ethernet *ethernet;
    GMappedFile *file;
    size_t at, packet_end;
    uint64_t due_ns; /* of the next frame */
};

static bool can_send(const struct canned *canned)
{
    return canned->ethernet->outputs.leased && !canned->ethernet->network.cable.stalled &&
           canned->at < g_mapped_file_get_length(canned->file);
}

static uint64_t canned_due(const struct source *source)
{
    const struct canned *canned = (const struct canned *)source;
    return can_send(canned) ? canned->due_ns / NS_PER_TICK : NEVER;
}

static void send_next(struct canned *canned)
{
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(canned->file) + canned->at;
    size_t left = g_mapped_file_get_length(canned->file) - canned->at;
    if (canned->at == canned->packet_end) {
        size_t packet = left >= CTFP_SIZES_END ? ctfp_packet_size(bytes) : 0;
        canned->packet_end += MIN(packet ? packet : LONGEST_DATAGRAM, left);
    }
    size_t size = MIN(canned->packet_end - canned->at, LONGEST_DATAGRAM);
    network_send_datagram(&canned->ethernet->network, bytes, size);
    canned->at += size;

    const struct phy_type *phy = canned->ethernet->phy.type;
    uint64_t ns_a_byte = 8 * TICKS_PER_S * NS_PER_TICK / (phy->hz * phy->bits);
    canned->due_ns += (PREAMBLE_BYTES + DATAGRAM_AT + size + FCS_BYTES + GAP_BYTES) * ns_a_byte;
}

static void canned_run(struct source *source, uint64_t until)
{
    struct canned *canned = (struct canned *)source;
    canned->due_ns = MAX(canned->due_ns, source->now * NS_PER_TICK);
    while (canned_due(source) < until)
        send_next(canned);
    source->now = until;
}

static bool canned_close(struct source *source)
{
    g_mapped_file_unref(((struct canned *)source)->file);
    g_free(source);
    return true;
}

struct source *ethernet_open_canned(struct adapter *adapter)
{
    struct ethernet *ethernet = (struct ethernet *)adapter;
    g_autoptr(GError) error = NULL;
    GMappedFile *file = g_mapped_file_new(ethernet->options->canned_path, false, &error);
    if (!file) {
        say("%s", error->message);
        return NULL;
    }
    struct canned *canned = g_new0(struct canned, 1);
    canned->source = (struct source){
        .due = canned_due, .run = canned_run, .act = canned_act, .close = canned_close};
    canned->ethernet = ethernet;
    canned->file = file;
    return &canned->source;
}
