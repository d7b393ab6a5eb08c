// Turns the rows at the head of the queue into chunks of up to 16 bits for ctfp_packer, which
// never refuses one. The sequencer starts one writer at a time; the others give zeros, and the
// chunk is the OR of them all.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_encoder #(
    // As in ctfp_probe
    parameter                  SOURCES      = 1,
    parameter [16*SOURCES-1:0] WIDTHS       = 1,
    parameter [32*SOURCES-1:0] IDS          = 0,
    parameter [   SOURCES-1:0] BYTE_ALIGNED = 0,
    parameter [           7:0] STREAM_ID    = 0,
    parameter [           7:0] INSTANCE_ID  = 0,

    parameter [         159:0] SIGNATURE    = 0,  // as in ctfp_header_writer
    parameter [32*SOURCES-1:0] OFFSETS      = 0,  // where each source's bits lie in head_payload
    parameter                  PAYLOAD_BITS = 1   // the width of head_payload
) (
    input wire clk,
    input wire rst,

    // From the queue and the intake
    input  wire                    head_valid,
    input  wire                    head_cut,
    input  wire [     SOURCES-1:0] head_fired,
    input  wire [            63:0] head_time,
    input  wire [PAYLOAD_BITS-1:0] head_payload,
    output wire                    retire,
    input  wire [            63:0] discarded,

    // To the packer
    output reg         chunk_valid,
    output reg  [15:0] chunk,
    output reg  [ 4:0] chunk_bits,
    output reg         chunk_align,
    output reg         chunk_rewind,
    input  wire        full,
    input  wire [15:0] content_size,

    // To the buffer
    input  wire room,
    output wire commit,

    // To the control
    output wire        closing,
    output wire [47:0] packet_seq_num
);
    function [SOURCES-1:0] need_extended_header(input integer sources);
        integer t;
        for (t = 0; t < sources; t = t + 1) need_extended_header[t] = IDS[32*t+:32] > 30;
    endfunction

    localparam [SOURCES-1:0] EXTENDED = need_extended_header(SOURCES);

    wire start_open, start_close, busy, header_ending, rewind;
    wire [SOURCES-1:0] start_event, event_ending, event_align;

    ctfp_sequencer #(.SOURCES(SOURCES)) sequencer (
        .clk(clk), .rst(rst),
        .head_valid(head_valid), .head_cut(head_cut), .head_fired(head_fired), .retire(retire),
        .full(full), .room(room && !closing),
        .start_open(start_open), .start_close(start_close), .start_event(start_event),
        .busy(busy), .ending(header_ending || |event_ending)
    );

    wire [15:0] header_word;

    ctfp_header_writer #(
        .SIGNATURE(SIGNATURE), .STREAM_ID(STREAM_ID), .INSTANCE_ID(INSTANCE_ID)
    ) header_writer (
        .clk(clk), .rst(rst), .start_open(start_open), .start_close(start_close),
        .head_time(head_time), .discarded(discarded), .content_size(content_size),
        .word(header_word), .rewind(rewind), .ending(header_ending),
        .closing(closing), .commit(commit), .packet_seq_num(packet_seq_num)
    );

    wire [16*SOURCES-1:0] event_words;
    wire [ 5*SOURCES-1:0] event_spares;

    genvar s;
    generate
        for (s = 0; s < SOURCES; s = s + 1) begin : source
            localparam integer WIDTH = {16'd0, WIDTHS[16*s+:16]};
            localparam integer OFFSET = WIDTH > 0 ? OFFSETS[32*s+:32] : 0;

            ctfp_event_writer #(
                .ID(IDS[32*s+:32]), .EXTENDED(EXTENDED[s]), .WIDTH(WIDTH),
                .BYTE_ALIGNED(BYTE_ALIGNED[s])
            ) writer (
                .clk(clk), .rst(rst), .start(start_event[s]),
                .payload(head_payload[OFFSET+:(WIDTH > 0 ? WIDTH : 1)]),
                .word(event_words[16*s+:16]), .spare(event_spares[5*s+:5]),
                .align(event_align[s]), .ending(event_ending[s])
            );
        end
    endgenerate

    // An event's timestamp comes from one of these, which runs in step with its writer.
    wire [15:0] compact_word, extended_word;
    wire [1:0] unused_compact_step;
    wire [6:0] unused_extended_step;

    ctfp_slicer #(.WORDS(2)) compact_stamp (
        .clk(clk), .rst(rst), .start(|(start_event & ~EXTENDED)), .value({head_time[26:0], 5'd0}),
        .step(unused_compact_step), .word(compact_word)
    );

    ctfp_slicer #(.WORDS(7)) extended_stamp (
        .clk(clk), .rst(rst), .start(|(start_event & EXTENDED)), .value({11'd0, head_time, 37'd0}),
        .step(unused_extended_step), .word(extended_word)
    );

    reg [15:0] word;
    reg [ 4:0] spare;
    integer i;

    always @* begin
        word  = header_word | compact_word | extended_word;
        spare = rewind ? 5'd16 : 5'd0;
        for (i = 0; i < SOURCES; i = i + 1) begin
            word  = word | event_words[16*i+:16];
            spare = spare | event_spares[5*i+:5];
        end
    end

    reg word_valid;

    always @(posedge clk) begin
        word_valid   <= busy;
        chunk_valid  <= word_valid;
        chunk        <= word;
        chunk_bits   <= word_valid ? 5'd16 - spare : 5'd0;
        chunk_align  <= |event_align;
        chunk_rewind <= rewind;
        if (rst) {word_valid, chunk_valid, chunk_bits, chunk_align, chunk_rewind} <= 0;
    end
endmodule

`default_nettype wire
