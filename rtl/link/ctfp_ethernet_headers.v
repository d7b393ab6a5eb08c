// Says where each of a frame's first 42 bytes comes from, a step after it is asked. The eight places
// before those, in which the preamble goes out, have the terms of the frame's one new checksum.
//
// An answer keeps the request's IP header, whose checksum is the same with the addresses swapped.
// UDP goes without a checksum, since each packet has a CRC.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_headers #(
    parameter [47:0] MAC_ADDRESS = 0,
    parameter [31:0] IP_ADDRESS  = 0,
    parameter [15:0] UDP_PORT    = 0
) (
    input wire clk,

    input wire       step,
    input wire [1:0] kind,
    input wire [5:0] place,  // the offset less 42, as ctfp_ethernet_frames counts

    // With none of these, the byte is `value`.
    output wire       is_copy,    // of the stored frame's byte at `value`
    output wire       is_length,  // value[1] is set for UDP's and not IP's, and value[0] for the low byte
    output wire       is_sum,
    output wire [7:0] value
);
    localparam LEASE = 0, PING = 1, ARP = 2, PACKET = 3;  // kinds
    localparam [10:0] COPY = 11'h400, LENGTH = 11'h200, SUM = 11'h100;

    // A packet's IP header. It may not be fragmented, and so needs no identification.
    localparam [15:0] VERSION = 16'h4500, FLAGS = 16'h4000, TTL_AND_UDP = 16'h4011;
    localparam [19:0] TERMS = {4'd0, VERSION} + {4'd0, FLAGS} + {4'd0, TTL_AND_UDP}
                            + {4'd0, IP_ADDRESS[31:16]} + {4'd0, IP_ADDRESS[15:0]};
    localparam [19:0] FOLDED = TERMS % 20'hFFFF;

    // verilator lint_off UNUSED
    function [10:0] copy(input integer offset);
        copy = COPY | {3'd0, offset[7:0] - 8'd42};
    endfunction
    // verilator lint_on UNUSED

    // Of a field that ends before `end_at`
    function [10:0] byte_of(input [47:0] field, input integer end_at, input integer at);
        byte_of = {3'd0, field[8*(end_at-1-at)+:8]};
    endfunction

    function [10:0] of_arp(input integer at);
        of_arp = at == 21 ? 11'd2  // a reply
               : at < 22 ? copy(at)
               : at < 28 ? byte_of(MAC_ADDRESS, 28, at)
               : at < 32 ? copy(at + 10) : copy(at - 10);
    endfunction

    function [10:0] of_ip(input integer at);
        of_ip = at >= 26 && at < 30 ? copy(at + 4) : at >= 30 && at < 34 ? copy(at - 4) : copy(at);
    endfunction

    // The type goes from 8 to 0, so the checksum rises by as much.
    function [10:0] of_ping(input integer at);
        case (at)
            -8:      of_ping = 8;
            -2, -1:  of_ping = copy(at + 38);
            34:      of_ping = 0;
            36, 37:  of_ping = SUM;
            default: of_ping = at < 0 ? 11'd0 : of_ip(at);
        endcase
    endfunction

    function [10:0] of_udp(input integer at);
        case (at)
            34, 35:  of_udp = byte_of({32'd0, UDP_PORT}, 36, at);
            36, 37:  of_udp = copy(at - 2);
            40, 41:  of_udp = 0;
            default: of_udp = of_ip(at);
        endcase
    endfunction

    function [10:0] of_packet(input integer at);
        case (at)
            -8, -7:         of_packet = byte_of({28'd0, FOLDED}, -6, at);
            -6, -5, -4, -3: of_packet = copy(at + 32);
            -2, -1, 16, 17: of_packet = LENGTH | {10'd0, at[0]};
            14, 15:         of_packet = byte_of({32'd0, VERSION}, 16, at);
            18, 19:         of_packet = 0;
            20, 21, 22, 23: of_packet = byte_of({16'd0, FLAGS, TTL_AND_UDP}, 24, at);
            24, 25:         of_packet = SUM;
            38, 39:         of_packet = LENGTH | {10'd1, at[0]};
            default:        of_packet = of_udp(at);
        endcase
    endfunction

    function [10:0] entry_for(input integer of_kind, input integer at);
        if (at < -8) entry_for = 0;
        else if (at >= 0 && at < 6) entry_for = copy(at + 6);
        else if (at >= 6 && at < 12) entry_for = byte_of(MAC_ADDRESS, 12, at);
        else
            case (of_kind)
                LEASE:  entry_for = of_udp(at);
                PING:   entry_for = of_ping(at);
                ARP:    entry_for = of_arp(at);
                PACKET: entry_for = of_packet(at);
            endcase
    endfunction

    reg [10:0] entries[0:255], entry;
    integer i;
    initial for (i = 0; i < 256; i = i + 1) entries[i] = entry_for(i / 64, i % 64 - 22);

    always @(posedge clk) if (step) entry <= entries[{kind, place}];

    assign {is_copy, is_length, is_sum, value} = entry;
endmodule

`default_nettype wire
