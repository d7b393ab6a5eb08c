// The Ethernet link with each kind of PHY. Only the chosen one gets its clocks.
`default_nettype none

module ethernet_wiring (
    input wire [3:0] phy_bits,

    input  wire       clk,
    input  wire       rst,
    input  wire [7:0] tx_data,
    input  wire       tx_last,
    input  wire       tx_valid,
    output wire       tx_ready,
    output wire [7:0] rx_data,
    output wire       rx_valid,

    input  wire       phy_clk,
    input  wire [7:0] rxd,
    input  wire       rx_dv,
    output wire [7:0] txd,
    output wire       tx_en,

    // For the board, from inside the link
    input  wire [27:0] skipped,  // cycles of `phy_clk` that the lease is to age by, as that falls
    output wire        leased,
    output wire        holds_packet
);
    wire [20:0] outputs_of[3];

    for (genvar i = 0; i < 3; i++) begin : phy
        localparam BITS = 2 << i;
        wire chosen = phy_bits == BITS, own_clk = phy_clk && chosen;
        wire [BITS-1:0] own_txd;
        wire [7:0] own_rx_data;
        wire own_tx_en, own_tx_ready, own_rx_valid;

        ctfp_link_ethernet #(.PHY_BITS(BITS)) link (
            .clk(clk && chosen), .rst, .tx_data, .tx_last, .tx_valid, .tx_ready(own_tx_ready),
            .rx_data(own_rx_data), .rx_valid(own_rx_valid),
            .phy_rx_clk(own_clk), .phy_rxd(rxd[BITS-1:0]), .phy_rx_dv(rx_dv),
            .phy_tx_clk(own_clk), .phy_txd(own_txd), .phy_tx_en(own_tx_en)
        );

        localparam LAST = BITS == 8 ? 27 : BITS == 4 ? 25 : 26;
        wire [28:0] age = 29'(link.lease.age) + 29'(skipped);

        always @(negedge own_clk) link.lease.age <= age >> LAST != 0 ? 1 << LAST : age[LAST:0];

        assign outputs_of[i] = {own_tx_ready, own_rx_data, own_rx_valid, 8'(own_txd), own_tx_en,
                                link.leased, link.slot_full};
    end

    assign {tx_ready, rx_data, rx_valid, txd, tx_en, leased, holds_packet} = outputs_of[phy_bits[3:2]];
endmodule

`default_nettype wire
