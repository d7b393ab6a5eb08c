/* Ethernet: the PHY's interface, and the link's addresses. */
#include <arpa/inet.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "gen/link/link.h"
#include "wire/ethernet.h"

enum {
    SLOT_BYTES = 1024,
    FRAME_OVERHEAD_BYTES = 8 + 42 + 4 + 12, /* preamble, headers, FCS and gap */
    WIDE_BYTES = 4,
    MAC_BYTES = 6,
};

/* The first is the default. */
static const struct phy {
    const char *name;
    unsigned bits;
    uint64_t bytes_a_second;
    const char *rx_clock, *tx_clock, *valid;
    const char *tx_clock_remark;
    unsigned more_cells;
} phys[] = {
    {"rmii", 2, 12500000, "ctfp_ref_clk", "ctfp_ref_clk", "ctfp_crs_dv",
     "50 MHz, shared with the PHY. The others go to its pins.", 0},
    {"mii", 4, 12500000, "ctfp_rx_clk", "ctfp_tx_clk", "ctfp_rx_dv",
     "To the PHY's pins of these names. Tie its TX_ER low.", 65},
    {"gmii", 8, 125000000, "ctfp_rx_clk", "ctfp_tx_clk", "ctfp_rx_dv",
     "125 MHz, which the PHY also needs, as GTX_CLK. The others go to its pins.", 43},
};

static const struct phy *phy_of(const struct ctfp_gen_options *options)
{
    for (size_t i = 0; i < CTFP_COUNT(phys); i++)
        if (!options->phy || strcmp(options->phy, phys[i].name) == 0)
            return &phys[i];
    return NULL;
}

/* 0 unless it is one that a device can have. */
static uint32_t ip_of(const struct ctfp_gen_options *options)
{
    struct in_addr address;
    if (inet_pton(AF_INET, options->ip_address, &address) != 1)
        return 0;
    uint32_t number = ntohl(address.s_addr), first = number >> 24;
    return first == 0 || first == IN_LOOPBACKNET || first >= 224 ? 0 : number;
}

/* Likewise. The default is locally administered, and as unique as the IP address is. */
static uint64_t mac_of(const struct ctfp_gen_options *options)
{
    const char *text = options->mac_address;
    if (!text)
        return UINT64_C(0x0200) << 32 | ip_of(options);
    uint64_t number = 0;
    for (int i = 1; i <= MAC_BYTES; i++, text += 3) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]) ||
            (i < MAC_BYTES ? text[2] != ':' && text[2] != '-' : text[2] != '\0'))
            return 0;
        number = number << 8 | strtoul(text, NULL, 16);
    }
    return number >> 40 & 1 ? 0 : number;
}

static const char *check(const struct ctfp_gen_options *options)
{
    if (options->link != CTFP_LINK_ETHERNET)
        return options->phy || options->ip_address || options->mac_address || options->udp_port
                   ? "an option of Ethernet is set, but the link is not Ethernet"
                   : NULL;
    if (!phy_of(options))
        return "the PHY's interface must be rmii, mii or gmii";
    if (options->width && options->width != 8 && options->width != 8 * WIDE_BYTES)
        return "the probe's output to Ethernet must be 8 or 32 bits wide";
    if (options->ip_address && !ip_of(options))
        return "the IP address must be one device's, such as 192.168.1.50";
    if (options->mac_address && !mac_of(options))
        return "the MAC address must be one device's, such as 02:00:00:12:34:56";
    return options->udp_port > UINT16_MAX ? "the UDP port must be from 1 to 65535" : NULL;
}

/* Only a module needs one. Advice on a trace does not, and neither does a table of rates. */
static void require_address(struct ctfp_design *design)
{
    if (!design->options.ip_address)
        ctfp_gen_fail(design, ctfp_whole_file(NULL),
                      "give --ip one that is free on the board's network",
                      "the Ethernet link needs an IP address");
}

static void add_ports(struct ctfp_design *design, struct ctfp_fixed_ports *ports)
{
    require_address(design);
    const struct phy *phy = phy_of(&design->options);
    const struct ctfp_fixed_port sending[] = {
        {phy->tx_clock, "input", 1, "", phy->tx_clock_remark},
        {"ctfp_txd", "output", phy->bits, "", NULL},
        {"ctfp_tx_en", "output", 1, "", NULL},
        {0},
    };
    const struct ctfp_fixed_port receiving[] = {
        {phy->rx_clock, "input", 1, "", NULL},
        {"ctfp_rxd", "input", phy->bits, "", NULL},
        {phy->valid, "input", 1, "", NULL},
        {0},
    };
    ctfp_gen_add_ports(design, ports, sending);
    ctfp_gen_add_ports(design, ports, receiving + (strcmp(phy->rx_clock, phy->tx_clock) == 0));
}

static unsigned stream_bytes(const struct ctfp_gen_options *options)
{
    if (options->width)
        return (unsigned)options->width / 8;
    return options->clock_hz < phy_of(options)->bytes_a_second ? WIDE_BYTES : 1;
}

static void print_instance(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    const struct phy *phy = phy_of(options);
    uint64_t port = options->udp_port ? options->udp_port : CTFP_ETHERNET_PORT;
    ctfp_print(page,
               "    ctfp_link_ethernet #(\n"
               "        .IP_ADDRESS(32'h%08" PRIx32 "), .UDP_PORT(16'd%" PRIu64 "),  // %s\n"
               "        .MAC_ADDRESS(48'h%012" PRIx64 "), .PHY_BITS(%u), .TX_BYTES(%u)\n"
               "    ) %s",
               ip_of(options), port, options->ip_address, mac_of(options), phy->bits,
               stream_bytes(options), ctfp_gen_probe_side);
    ctfp_print(page,
               "        .tx_last(ctfp_tx_last),\n"
               "        .phy_rx_clk(%s), .phy_rxd(ctfp_rxd), .phy_rx_dv(%s),\n"
               "        .phy_tx_clk(%s), .phy_txd(ctfp_txd), .phy_tx_en(ctfp_tx_en)\n"
               "    );\n\n",
               phy->rx_clock, phy->valid, phy->tx_clock);
}

static double rate(const struct ctfp_gen_options *options)
{
    return (double)CTFP_MIN(options->clock_hz * stream_bytes(options),
                            phy_of(options)->bytes_a_second);
}

static unsigned frame_bytes(const struct ctfp_gen_options *options)
{
    return FRAME_OVERHEAD_BYTES * (unsigned)CTFP_MAX(options->packet_bytes / SLOT_BYTES, 1);
}

static unsigned phy_cells(const struct ctfp_gen_options *options)
{
    return phy_of(options)->more_cells;
}

static void print_phy(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    ctfp_print(page, " %s", phy_of(options)->name);
}

static void print_capture_options(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    ctfp_print(page, " -d %s", options->ip_address);
    if (options->udp_port)
        ctfp_print(page, ":%" PRIu64, options->udp_port);
}

const struct ctfp_gen_link ctfp_gen_ethernet = {
    .logic_cells = 973,
    .block_rams = 8,
    .crosses_clocks = true,
    .has_width = true,
    .add_ports = add_ports,
    .print_instance = print_instance,
    .bytes_a_second = rate,
    .stream_bytes = stream_bytes,
    .frame_bytes = frame_bytes,
    .more_cells = phy_cells,
    .check = check,
    .print_setting = print_phy,
    .print_capture_options = print_capture_options,
};
