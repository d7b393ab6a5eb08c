// The probe behind ports of one size, so that one C bench drives every parameter set. The
// parameters come back out on ports, and the bench learns them there.
`default_nettype none

module probe_bench #(
    parameter                  SOURCES       = 1,
    parameter [16*SOURCES-1:0] WIDTHS        = 0,
    parameter [32*SOURCES-1:0] IDS           = in_order(),
    parameter                  DEPTH         = 1,
    parameter [16*SOURCES-1:0] DEPTHS        = 0,
    parameter                  PACKET_BYTES  = 1024,
    parameter                  PACKETS       = 2,
    parameter                  FLUSH_TICKS   = 1 << 20,
    parameter                  EXTERNAL_TIME = 0,
    parameter                  STREAM_ID     = 0,
    parameter                  INSTANCE_ID   = 0,
    parameter                  TX_BYTES      = 1
) (
    input wire          clk,
    input wire          rst,
    input wire [  63:0] fire,
    input wire [1023:0] payload,
    input wire [  63:0] time_in,
    input wire          flush,

    output wire [63:0] tx_data,
    output wire [ 7:0] tx_last,
    output wire        tx_valid,
    input  wire        tx_ready,

    output wire [31:0] widths[SOURCES],
    output wire [31:0] ids[SOURCES],
    output wire [31:0] depths[SOURCES],
    output wire [31:0] pause, tx_bytes,
    output wire [31:0] sources, depth, packet_bytes, packets, flush_ticks, stream_id, instance_id,
    output wire        external_time
);
    function automatic [32*SOURCES-1:0] in_order();
        for (int s = 0; s < SOURCES; s++) in_order[32*s+:32] = s;
    endfunction

    function automatic int payload_bits();
        int bits = 0;
        for (int s = 0; s < SOURCES; s++) bits += int'(WIDTHS[16*s+:16]);
        return bits > 0 ? bits : 1;
    endfunction

    wire [8*TX_BYTES-1:0] data;
    wire [  TX_BYTES-1:0] last;

    assign {tx_data, tx_last, tx_bytes} = {64'(data), 8'(last), 32'(TX_BYTES)};

    ctfp_probe #(
        .SOURCES(SOURCES), .WIDTHS(WIDTHS), .IDS(IDS), .DEPTH(DEPTH), .DEPTHS(DEPTHS),
        .PACKET_BYTES(PACKET_BYTES), .PACKETS(PACKETS), .FLUSH_TICKS(FLUSH_TICKS),
        .EXTERNAL_TIME(EXTERNAL_TIME), .STREAM_ID(STREAM_ID), .INSTANCE_ID(INSTANCE_ID),
        .UUID(128'h00112233_4455_6677_8899_aabbccddeeff), .TX_BYTES(TX_BYTES)
    ) probe (
        .fire(fire[SOURCES-1:0]), .payload(payload[payload_bits()-1:0]),
        .tx_data(data), .tx_last(last),
        .domain_clk(1'b0), .trigger(1'b0), .rx_data(8'd0), .rx_valid(1'b0), .*
    );

    for (genvar s = 0; s < SOURCES; s++) begin : source
        assign widths[s] = 32'(WIDTHS[16*s+:16]);
        assign ids[s]    = IDS[32*s+:32];
        assign depths[s] = 32'(DEPTHS[16*s+:16]) > DEPTH ? 32'(DEPTHS[16*s+:16]) : DEPTH;
    end

    assign pause         = probe.checked.core.PAUSE;
    assign sources       = SOURCES;
    assign depth         = DEPTH;
    assign packet_bytes  = PACKET_BYTES;
    assign packets       = PACKETS;
    assign flush_ticks   = FLUSH_TICKS < 64 ? 64 : FLUSH_TICKS;
    assign stream_id     = STREAM_ID;
    assign instance_id   = INSTANCE_ID;
    assign external_time = EXTERNAL_TIME != 0;
endmodule

`default_nettype wire
