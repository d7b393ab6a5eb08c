// Tells which of three things a frame is, if any: an ARP request for this address, a ping, or a
// request to ctfp_ethernet_lease. IP options, fragments and VLAN tags make it none of them.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_parser #(
    parameter [47:0] MAC_ADDRESS = 0,
    parameter [31:0] IP_ADDRESS  = 0,
    parameter [15:0] UDP_PORT    = 0
) (
    input wire clk,

    // From ctfp_ethernet_rx
    input wire [7:0] data,
    input wire       valid,
    input wire       ended,
    input wire       intact,

    output reg [7:0] offset,  // of `data` in its frame; it stops at 255

    // As far as the frame had come three cycles ago
    output wire is_arp,
    output reg  is_ping,
    output reg  is_request,

    output reg accepted  // it has ended intact, with 64 to 254 bytes
);
    localparam [7:0] IP_AT = 14, IP_SOURCE_AT = 26, IP_END = 34;

    // No answer goes to a group.
    localparam [47:0] GROUP_BIT = 48'h01_00_00_00_00_00;

    reg restart;
    wire is_ip, is_echo, is_udp;

    ctfp_ethernet_match #(
        .BYTES(42),
        //        to     from       type      Ethernet, IPv4, request     sender  target
        .PATTERN({48'd0, 48'd0,     16'h0806, 64'h0001_0800_0604_0001,    80'd0,  48'd0, IP_ADDRESS}),
        .MASK   ({48'd0, GROUP_BIT, 16'hFFFF, 64'hFFFF_FFFF_FFFF_FFFF,    80'd0,  48'd0, ~32'd0})
    ) arp (.clk(clk), .restart(restart), .data(data), .offset(offset), .valid(valid), .fits(is_arp));

    ctfp_ethernet_match #(
        .BYTES(34),
        //        to           from       type      version       fragment         to
        .PATTERN({MAC_ADDRESS, 48'd0,     16'h0800, 8'h45, 40'd0, 16'h0000, 64'd0, IP_ADDRESS}),
        .MASK   ({~48'd0,      GROUP_BIT, 16'hFFFF, 8'hFF, 40'd0, 16'h3FFF, 64'd0, ~32'd0})
    ) ip (.clk(clk), .restart(restart), .data(data), .offset(offset), .valid(valid), .fits(is_ip));

    ctfp_ethernet_match #(
        .BYTES(36),
        //                ICMP          echo request
        .PATTERN({184'd0, 8'd1,  80'd0, 16'h0800}),
        .MASK   ({184'd0, 8'hFF, 80'd0, 16'hFFFF})
    ) echo (.clk(clk), .restart(restart), .data(data), .offset(offset), .valid(valid), .fits(is_echo));

    ctfp_ethernet_match #(
        .BYTES(46),
        //                UDP           to        length    checksum  magic       type
        .PATTERN({184'd0, 8'd17, 96'd0, UDP_PORT, 16'h0000, 16'd0,    24'h637466, 8'h00}),
        .MASK   ({184'd0, 8'hFF, 96'd0, 16'hFFFF, 16'hFF00, 16'd0,    24'hFFFFFF, 8'hFC})
    ) udp (.clk(clk), .restart(restart), .data(data), .offset(offset), .valid(valid), .fits(is_udp));

    // The sum of a good IP header is all ones. A carry may be left over, so each byte is looked at
    // two steps after the header.
    reg in_header, at_source, at_sum, is_unsound, is_long;
    reg [7:0] summand;
    reg adds;
    wire [7:0] sum;
    initial {offset, restart, accepted, in_header, is_unsound, is_long, adds} = 0;

    ctfp_ethernet_sum checksum (
        .clk(clk), .step(adds), .clear(restart), .data(summand), .turn(sum)
    );

    always @(posedge clk) begin
        accepted <= ended && intact && offset[7:6] != 0 && !is_long;
        restart  <= ended;

        if (valid) begin
            offset    <= offset + {7'd0, !is_long};
            is_long   <= is_long || offset == 254;
            in_header <= in_header ? offset != IP_END - 1 : offset == IP_AT - 1;
        end
        summand   <= in_header ? data : 8'd0;
        adds      <= valid || ended;
        at_source <= valid && offset == IP_SOURCE_AT;
        at_sum    <= valid && offset[7:1] == IP_END[7:1] + 7'd1;

        // Addresses from 224.0.0.0 up are groups.
        if (at_sum && !(&sum) || at_source && &summand[7:5]) is_unsound <= 1'b1;
        if (restart) {offset, in_header, is_unsound, is_long} <= 0;

        is_ping    <= is_ip && !is_unsound && is_echo;
        is_request <= is_ip && !is_unsound && is_udp;
    end
endmodule

`default_nettype wire
