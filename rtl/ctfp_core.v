// Works out where each source's bits lie, and brings all sources to the pipeline as one row, in one
// clock, with its time. Instantiate ctfp_probe, which checks the parameters.
//
//   design ---> domains ---> overlay ---> pipeline <--- time base
//
// Tools are slow at constant functions, so none here compares each source with all the others.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_core #(
    // As in ctfp_probe
    parameter                  SOURCES         = 1,
    parameter [16*SOURCES-1:0] WIDTHS          = 1,
    parameter [32*SOURCES-1:0] IDS             = 0,
    parameter [   SOURCES-1:0] BYTE_ALIGNED    = 0,
    parameter [16*SOURCES-1:0] GROUPS          = 0,
    parameter                  DEPTH           = 254,
    parameter                  PACKET_BYTES    = 1024,
    parameter                  PACKETS         = 2,
    parameter                  FLUSH_TICKS     = 2,
    parameter                  EXTERNAL_TIME   = 0,
    parameter [         127:0] UUID            = 0,
    parameter [           7:0] STREAM_ID       = 0,
    parameter [           7:0] INSTANCE_ID     = 0,
    parameter                  DOMAINS         = 0,
    parameter [ 8*SOURCES-1:0] SOURCE_DOMAINS  = 0,
    parameter                  CONTROL         = 0,
    parameter                  TRIGGER_BITS    = 0,
    parameter                  TRIGGER_PIN     = 0,
    parameter                  FLIGHT_RECORDER = 0,
    parameter                  METADATA_BYTES  = 0,
    parameter [8*(METADATA_BYTES > 0 ? METADATA_BYTES : 1)-1:0] METADATA = 0,
    parameter [16*(DOMAINS > 0 ? DOMAINS : 1)-1:0] CROSSING_DEPTHS = 16,

    parameter PAYLOAD_BITS = 1,   // all payloads side by side
    parameter FULL_WORDS   = 256  // as in ctfp_packer
) (
    input wire clk,
    input wire rst,

    input wire [(DOMAINS > 0 ? DOMAINS : 1)-1:0] domain_clk,

    input wire [     SOURCES-1:0] fire,
    input wire [PAYLOAD_BITS-1:0] payload,
    input wire [            63:0] time_in,
    input wire                    flush,
    input wire                    trigger,

    input wire [7:0] rx_data,
    input wire       rx_valid,

    output wire [7:0] tx_data,
    output wire       tx_last,
    output wire       tx_valid,
    input  wire       tx_ready
);
    // Where each starts if they lie side by side, and above them where the last ends.
    function [32*SOURCES+31:0] starts(input [16*SOURCES-1:0] widths);
        integer s;
        begin
            starts = 0;
            for (s = 0; s < SOURCES; s = s + 1)
                starts[32*(s+1)+:32] = starts[32*s+:32] + {16'd0, widths[16*s+:16]};
        end
    endfunction

    function integer group(input integer source);
        group = {16'd0, GROUPS[16*source+:16]};
    endfunction

    function [16*SOURCES-1:0] widest_of_each_group(input integer sources);
        integer s;
        begin
            widest_of_each_group = 0;
            for (s = 0; s < sources; s = s + 1)
                if (WIDTHS[16*s+:16] > widest_of_each_group[16*group(s)+:16])
                    widest_of_each_group[16*group(s)+:16] = WIDTHS[16*s+:16];
        end
    endfunction

    function [32*SOURCES-1:0] by_source(input [32*SOURCES-1:0] by_group);
        integer s;
        for (s = 0; s < SOURCES; s = s + 1) by_source[32*s+:32] = by_group[32*group(s)+:32];
    endfunction

    function [15:0] deepest_crossing(input integer domains);
        integer d;
        begin
            deepest_crossing = 1;
            for (d = 0; d < domains; d = d + 1)
                if (CROSSING_DEPTHS[16*d+:16] > deepest_crossing)
                    deepest_crossing = CROSSING_DEPTHS[16*d+:16];
        end
    endfunction

    function [127:0] first_byte_lowest(input [127:0] in_order);
        integer i;
        for (i = 0; i < 16; i = i + 1) first_byte_lowest[8*i+:8] = in_order[8*(15-i)+:8];
    endfunction

    localparam [32*SOURCES+31:0] SOURCE_STARTS = starts(WIDTHS);
    localparam [32*SOURCES-1:0] OFFSETS = SOURCE_STARTS[32*SOURCES-1:0];

    localparam [16*SOURCES-1:0] GROUP_WIDTHS = widest_of_each_group(SOURCES);
    localparam [32*SOURCES+31:0] GROUP_STARTS = starts(GROUP_WIDTHS);
    localparam [32*SOURCES-1:0] ROW_OFFSETS = by_source(GROUP_STARTS[32*SOURCES-1:0]);
    localparam integer ROW_BITS = WIDTHS == 0 ? 1 : GROUP_STARTS[32*SOURCES+:32];

    // A crossing of N rows drains in about N cycles, each with fewer than N of its own.
    localparam MISSED_BITS = 2 * $clog2(deepest_crossing(DOMAINS)) + 1;
    localparam LOST_BITS = DOMAINS > 0 ? MISSED_BITS + $clog2(SOURCES) : 0;

    localparam GATE_CYCLES = TRIGGER_BITS != 0 ? 3 : 0;  // that events spend in ctfp_gate
    localparam [31:0] MAGIC = 32'hC1FC1FC1;
    localparam [159:0] SIGNATURE = {first_byte_lowest(UUID), MAGIC};

    wire [63:0] now;
    wire [SOURCES-1:0] local_fire, enabled, awaited;
    wire [PAYLOAD_BITS-1:0] local_payload;
    wire [ROW_BITS-1:0] overlaid;
    wire [(DOMAINS > 0 ? LOST_BITS : 1)-1:0] lost;
    wire clash, passing, gap;

    generate
        if (DOMAINS > 0) begin : several_clocks
            ctfp_domains #(
                .SOURCES(SOURCES), .WIDTHS(WIDTHS), .DOMAINS(DOMAINS),
                .SOURCE_DOMAINS(SOURCE_DOMAINS), .CROSSING_DEPTHS(CROSSING_DEPTHS),
                .OFFSETS(OFFSETS), .PAYLOAD_BITS(PAYLOAD_BITS),
                .MISSED_BITS(MISSED_BITS), .LOST_BITS(LOST_BITS), .GATE_CYCLES(GATE_CYCLES)
            ) domains (
                .domain_clk(domain_clk), .domain_fire(fire), .domain_payload(payload),
                .clk(clk), .rst(rst), .fire(local_fire), .payload(local_payload),
                .gap(gap), .lost(lost), .enabled(enabled), .awaited(awaited), .passing(passing)
            );
        end else begin : one_clock
            assign {local_fire, local_payload, gap, lost} = {fire, payload, 2'b00};
            wire unused_domains = &{domain_clk, enabled, awaited, passing};
        end
    endgenerate

    ctfp_overlay #(
        .SOURCES(SOURCES), .WIDTHS(WIDTHS), .GROUPS(GROUPS), .GROUP_WIDTHS(GROUP_WIDTHS),
        .OFFSETS(OFFSETS), .ROW_OFFSETS(ROW_OFFSETS),
        .PAYLOAD_BITS(PAYLOAD_BITS), .ROW_BITS(ROW_BITS)
    ) overlay (
        .fire(local_fire), .payload(local_payload), .row(overlaid), .clash(clash)
    );

    ctfp_time_base #(.EXTERNAL(EXTERNAL_TIME), .LATENCY(GATE_CYCLES)) time_base (
        .clk(clk), .rst(rst), .time_in(time_in), .now(now)
    );

    ctfp_pipeline #(
        .SOURCES(SOURCES), .WIDTHS(WIDTHS), .IDS(IDS), .BYTE_ALIGNED(BYTE_ALIGNED),
        .SIGNATURE(SIGNATURE), .STREAM_ID(STREAM_ID), .INSTANCE_ID(INSTANCE_ID),
        .OFFSETS(ROW_OFFSETS), .PAYLOAD_BITS(ROW_BITS), .WINDOW_BITS($clog2(FLUSH_TICKS)),
        .ROW_ADDRESS_BITS($clog2(DEPTH + 2)), .WORD_ADDRESS_BITS($clog2(PACKET_BYTES / 2)),
        .SLOT_BITS($clog2(PACKETS)), .FULL_WORDS(FULL_WORDS), .LOST_BITS(LOST_BITS),
        .CONTROL(CONTROL), .TRIGGER_BITS(TRIGGER_BITS), .TRIGGER_PIN(TRIGGER_PIN),
        .FLIGHT_RECORDER(FLIGHT_RECORDER), .METADATA_BYTES(METADATA_BYTES), .METADATA(METADATA)
    ) pipeline (
        .clk(clk), .rst(rst),
        .fire(local_fire), .payload(overlaid), .clash(clash), .flush(flush),
        .enabled(enabled), .awaited(awaited), .passing(passing), .gap(gap), .lost(lost),
        .now(now), .trigger(trigger), .rx_data(rx_data), .rx_valid(rx_valid),
        .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
    );
endmodule

`default_nettype wire
