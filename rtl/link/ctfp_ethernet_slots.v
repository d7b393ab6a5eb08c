// Two slots of 1,024 bytes between the probe's clock and the PHY's. A packet fills one while the
// other is sent, since a frame begins with its length and cannot pause. A longer packet goes on in
// the next slot, so no frame is longer than a network takes.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_slots #(
    parameter TX_BYTES = 1
) (
    input  wire                  in_clk,
    input  wire                  in_rst,
    input  wire [8*TX_BYTES-1:0] in_data,
    input  wire [  TX_BYTES-1:0] in_last,
    input  wire                  in_valid,
    output wire                  in_ready,

    input  wire       clk,
    output wire       full,
    output wire [9:0] last,  // the address of its last byte, from a cycle after `full`
    input  wire       sent,

    input  wire       step,
    input  wire [9:0] address,
    output reg  [7:0] data      // two steps later
);
    localparam LANE_BITS = $clog2(TX_BYTES), WORD_BITS = 10 - LANE_BITS;
    localparam integer LAST_LANE = TX_BYTES - 1;

    reg [WORD_BITS-1:0] in_word;
    reg in_at_end;
    initial {in_word, in_at_end} = 0;

    reg [9:0] in_last_byte;
    integer i;

    always @* begin
        in_last_byte = LAST_LANE[9:0];
        for (i = 0; i < TX_BYTES; i = i + 1) if (in_last[i]) in_last_byte = i[9:0];
        in_last_byte[9:LANE_BITS] = in_word;
    end

    wire in_room, in_slot, slot;
    wire [1:0] in_gray, gray;
    wire in_push = in_valid && in_ready;
    wire in_ends = |in_last || in_at_end;

    assign in_ready = in_room && !in_rst;

    always @(posedge in_clk) begin
        if (in_push) {in_word, in_at_end} <= {in_word + 1'b1, &{in_word[WORD_BITS-1:1], !in_word[0]}};
        if (in_push && in_ends || in_rst) {in_word, in_at_end} <= 0;
    end

    ctfp_cross_pointer #(.ADDRESS_BITS(1), .WRITER(1)) writer (
        .clk(in_clk), .step(in_push && in_ends), .may_step(in_room), .address(in_slot),
        .gray(in_gray), .other_gray(gray)
    );

    ctfp_cross_pointer #(.ADDRESS_BITS(1), .WRITER(0)) reader (
        .clk(clk), .step(sent), .may_step(full), .address(slot), .gray(gray), .other_gray(in_gray)
    );

    // What is written while no word passes is written over by the next that does.
    ctfp_ethernet_memory #(.WIDTH(10), .ADDRESS_BITS(1)) ends (
        .in_clk(in_clk), .write(in_room), .in_address(in_slot), .in_data(in_last_byte),
        .out_clk(clk), .read(1'b1), .out_address(slot), .out_data(last)
    );

    wire [8*TX_BYTES-1:0] word;
    reg [2:0] lane;

    ctfp_ethernet_memory #(.WIDTH(8 * TX_BYTES), .ADDRESS_BITS(1 + WORD_BITS)) words (
        .in_clk(in_clk), .write(in_room), .in_address({in_slot, in_word}), .in_data(in_data),
        .out_clk(clk), .read(step), .out_address({slot, address[9:LANE_BITS]}), .out_data(word)
    );

    always @(posedge clk) if (step) {lane, data} <= {address[2:0] & LAST_LANE[2:0], word[8*lane+:8]};
endmodule

`default_nettype wire
