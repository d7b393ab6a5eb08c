// Gathers the probe's words into bursts for ctfp_link_ft601, and takes them to the chip's clock.
// A burst is announced only when all of its words are stored, so that it can go out with no pause.
//
// A full burst is 1,024 bytes, a USB packet. The host sees those only when its read is full, or is
// ended by a short packet. So a flush ends a burst early, with a word of which only one byte, a
// zero, is to be sent: that leaves a short packet whatever came before it.
//
// A flush comes between two packets, as soon as the probe has no more to send. But each costs the
// host one of its reads, so the next comes no sooner than FLUSH_CYCLES later.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ft601_bursts #(
    parameter integer FLUSH_CYCLES = 50_000
) (
    input wire clk,
    input wire rst,

    input  wire [31:0] tx_data,
    input  wire        tx_last,
    input  wire        tx_valid,
    output wire        tx_ready,

    input  wire        clkout,
    output wire [31:0] word,
    output wire        word_is_last,    // of its burst
    output wire        word_valid,
    input  wire        word_ready,
    output wire        burst_is_short,  // its last word is a flush's
    output wire        burst_valid,
    input  wire        burst_ready
);
    localparam BURST_BITS = 8;  // 256 words
    localparam TIMER_BITS = $clog2(FLUSH_CYCLES);
    localparam [31:0] TIMER_START = FLUSH_CYCLES - 2;

    reg [BURST_BITS-1:0] count;
    reg [  TIMER_BITS:0] timer;  // counts down to -1
    reg unflushed, in_packet;
    initial {count, unflushed, in_packet} = 0;
    initial timer = ~0;

    wire word_room, burst_room;
    wire room = word_room && burst_room;

    assign tx_ready = room && !rst;

    wire take = tx_valid && tx_ready;
    wire flush = room && unflushed && !in_packet && timer[TIMER_BITS] && (rst || !tx_valid);
    wire ends = flush || take && &count;

    always @(posedge clk) begin
        if (take || flush) {count, unflushed} <= {flush ? {BURST_BITS{1'b0}} : count + 1'b1, take};
        if (take || rst) in_packet <= take && !tx_last;
        if (flush) timer <= TIMER_START[TIMER_BITS:0];
        else if (!timer[TIMER_BITS]) timer <= timer - 1'b1;
    end

    // Room for two bursts: one fills while the other goes out.
    ctfp_cross_fifo #(.WIDTH(33), .ADDRESS_BITS(BURST_BITS + 1)) words (
        .in_clk(clk), .in_data({ends, tx_data[31:8], flush ? 8'd0 : tx_data[7:0]}),
        .in_valid(take || flush), .in_ready(word_room),
        .out_clk(clkout), .out_data({word_is_last, word}), .out_valid(word_valid),
        .out_ready(word_ready)
    );

    ctfp_cross_fifo #(.WIDTH(1), .ADDRESS_BITS(1)) bursts (
        .in_clk(clk), .in_data(flush), .in_valid(ends), .in_ready(burst_room),
        .out_clk(clkout), .out_data(burst_is_short), .out_valid(burst_valid),
        .out_ready(burst_ready)
    );
endmodule

`default_nettype wire
