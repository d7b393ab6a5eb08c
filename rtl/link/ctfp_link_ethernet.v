// The probe's link over Ethernet, at full duplex: a packet a UDP datagram, to the one host that
// holds its lease. It also answers ARP and ping, and sends nothing unasked.
//
//   PHY -> rx -> parser -> lease -> commands -> probe
//                            v                    v
//                          frames               slots
//                            v                    v
//   PHY <- tx <----------- builder <--------------+
//
// All but the ends of this run on `phy_tx_clk`. `rst` only shuts the probe's side: datagrams that
// are complete still go out, the one being filled does not, and commands are dropped.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_link_ethernet #(
    // The PHY's data lines each way: 2 for RMII, 4 for MII and 8 for GMII.
    parameter integer PHY_BITS = 2,
    // 192.168.1.50 is {8'd192, 8'd168, 8'd1, 8'd50}. There is no default that suits every network.
    parameter [31:0] IP_ADDRESS = {8'd192, 8'd0, 8'd2, 8'd2},
    parameter [47:0] MAC_ADDRESS = {16'h0200, IP_ADDRESS},
    parameter [15:0] UDP_PORT = 49660,
    // As the probe's: 1, 4 or 8.
    parameter integer TX_BYTES = 1,
    // A lease lasts 2 to this power cycles of `phy_tx_clk`. The default is just over a second.
    parameter integer LEASE_BITS = PHY_BITS == 8 ? 27 : PHY_BITS == 4 ? 25 : 26
) (
    input wire clk,
    input wire rst,

    input  wire [8*TX_BYTES-1:0] tx_data,
    input  wire [  TX_BYTES-1:0] tx_last,
    input  wire                  tx_valid,
    output wire                  tx_ready,
    output wire [           7:0] rx_data,
    output wire                  rx_valid,

    // With RMII, both clocks are REF_CLK, and `phy_rx_dv` is CRS_DV.
    input  wire                phy_rx_clk,
    input  wire [PHY_BITS-1:0] phy_rxd,
    input  wire                phy_rx_dv,
    input  wire                phy_tx_clk,
    output wire [PHY_BITS-1:0] phy_txd,
    output wire                phy_tx_en
);
    generate
        case (1'b1)
            PHY_BITS != 2 && PHY_BITS != 4 && PHY_BITS != 8: begin : refused
                ctfp_error_PHY_BITS_must_be_2_4_or_8 error (); end
            TX_BYTES != 1 && TX_BYTES != 4 && TX_BYTES != 8: begin : refused
                ctfp_error_TX_BYTES_must_be_1_4_or_8 error (); end
            MAC_ADDRESS[40]: begin : refused
                ctfp_error_MAC_ADDRESS_must_not_be_a_group error (); end
            default: begin : checked end
        endcase
    endgenerate

    wire [7:0] in_data, in_offset;
    wire in_valid, in_ended, in_intact;
    wire is_arp, is_ping, is_request, accepted;

    ctfp_ethernet_rx #(.PHY_BITS(PHY_BITS)) rx (
        .rx_clk(phy_rx_clk), .rxd(phy_rxd), .rx_dv(phy_rx_dv),
        .clk(phy_tx_clk), .data(in_data), .valid(in_valid), .ended(in_ended), .intact(in_intact)
    );

    ctfp_ethernet_parser #(
        .MAC_ADDRESS(MAC_ADDRESS), .IP_ADDRESS(IP_ADDRESS), .UDP_PORT(UDP_PORT)
    ) parser (
        .clk(phy_tx_clk), .data(in_data), .valid(in_valid), .ended(in_ended), .intact(in_intact),
        .offset(in_offset), .is_arp(is_arp), .is_ping(is_ping), .is_request(is_request),
        .accepted(accepted)
    );

    wire [7:0] edited, command;
    wire storing, wants_answer, new_host, leased, command_valid, command_stored, unused_room;

    ctfp_ethernet_lease #(.LEASE_BITS(LEASE_BITS)) lease (
        .clk(phy_tx_clk), .data(in_data), .valid(in_valid), .offset(in_offset),
        .is_request(is_request), .accepted(accepted),
        .storing(storing), .edited(edited), .wants_answer(wants_answer), .new_host(new_host),
        .leased(leased), .command(command), .command_valid(command_valid)
    );

    // The PHY cannot wait, so this holds the most that a host sends at once: the knock of
    // docs/wire-format.md.
    ctfp_cross_fifo #(.WIDTH(8), .ADDRESS_BITS(7)) commands (
        .in_clk(phy_tx_clk), .in_data(command), .in_valid(command_valid), .in_ready(unused_room),
        .out_clk(clk), .out_data(rx_data), .out_valid(command_stored), .out_ready(1'b1)
    );

    assign rx_valid = command_stored && !rst;

    wire [7:0] answer_last, frame_address, frame_data, slot_data, out_data;
    wire [9:0] slot_last, slot_address;
    wire [1:0] answer_kind;
    wire step, answer_due, answering, answered, slot_full, slot_sent, out_valid, out_preamble;

    ctfp_ethernet_frames frames (
        .clk(phy_tx_clk), .valid(in_valid), .offset(in_offset), .edited(edited),
        .accepted(accepted), .is_arp(is_arp), .is_ping(is_ping), .wants_answer(wants_answer),
        .new_host(new_host), .storing(storing),
        .answer_due(answer_due), .answer_kind(answer_kind), .answer_last(answer_last),
        .answering(answering), .answered(answered),
        .step(step), .address(frame_address), .data(frame_data)
    );

    ctfp_ethernet_slots #(.TX_BYTES(TX_BYTES)) slots (
        .in_clk(clk), .in_rst(rst), .in_data(tx_data), .in_last(tx_last), .in_valid(tx_valid),
        .in_ready(tx_ready),
        .clk(phy_tx_clk), .full(slot_full), .last(slot_last), .sent(slot_sent),
        .step(step), .address(slot_address), .data(slot_data)
    );

    ctfp_ethernet_builder #(
        .MAC_ADDRESS(MAC_ADDRESS), .IP_ADDRESS(IP_ADDRESS), .UDP_PORT(UDP_PORT)
    ) builder (
        .clk(phy_tx_clk), .step(step),
        .answer_due(answer_due), .answer_kind(answer_kind), .answer_last(answer_last),
        .answering(answering), .answered(answered),
        .frame_address(frame_address), .frame_data(frame_data),
        .slot_due(slot_full && leased), .slot_last(slot_last), .slot_sent(slot_sent),
        .slot_address(slot_address), .slot_data(slot_data),
        .data(out_data), .valid(out_valid), .preamble(out_preamble)
    );

    ctfp_ethernet_tx #(.PHY_BITS(PHY_BITS)) tx (
        .clk(phy_tx_clk), .step(step), .data(out_data), .valid(out_valid), .preamble(out_preamble),
        .txd(phy_txd), .tx_en(phy_tx_en)
    );
endmodule

`default_nettype wire
