// Finds the commands of docs/wire-format.md among the host's bytes, which may come in every cycle.
// `execute` pulses for each whose CRC is right. `argument` has been steady for four cycles by
// then, and the command stays until `busy` has fallen again. No command starts while it is high.
//
// A knock comes out as a command of all zeros: identify, with tag 0 and page 0.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_receiver (
    input wire clk,
    input wire rst,

    input wire [7:0] rx_data,
    input wire       rx_valid,

    input  wire        busy,  // must rise in the cycle after `execute`
    output reg         execute,
    output reg  [ 7:0] operation,
    output reg  [ 7:0] tag,
    output wire [31:0] argument
);
    localparam [15:0] MAGIC = 16'h7AC5;
    localparam [31:0] CRC_AFTER_MAGIC = 32'hB87B5629;
    localparam [31:0] CRC_OF_GOOD_COMMAND = 32'hDEBB20E3;  // of any bytes with their own CRC

    reg [7:0] data;
    reg valid, repeated;

    always @(posedge clk) begin
        valid    <= rx_valid && !rst;
        repeated <= rx_data == data;
        if (rx_valid) data <= rx_data;
        if (rst) data <= 0;
    end

    // The knock: 32 runs of exactly three equal bytes.
    reg [1:0] repeats;
    reg [4:0] runs;
    reg       knocked;

    wire run_ends = valid && !repeated;

    always @(posedge clk) begin
        if (valid) repeats <= !repeated ? 2'd0 : &repeats ? repeats : repeats + 1'b1;
        if (run_ends) runs <= repeats == 2 ? runs + 1'b1 : 5'd0;
        knocked <= run_ends && repeats == 2 && &runs;
        if (rst) {repeats, runs, knocked} <= 0;
    end

    // Which of a command's bytes is expected, from its second on: one bit each.
    reg  [11:1] expected;
    reg         in_body, complete, good;
    reg  [31:0] crc;
    wire [31:0] next_crc;

    ctfp_crc32 step (.crc(crc), .data(data), .next_crc(next_crc));

    wire taken = busy || execute || good;

    always @(posedge clk) begin
        if (valid) begin
            expected[1]    <= data == MAGIC[7:0] && !in_body;
            expected[2]    <= data == MAGIC[15:8] && expected[1];
            expected[11:3] <= expected[10:2];
            in_body        <= in_body ? !expected[11] : data == MAGIC[15:8] && expected[1];
            crc            <= in_body ? next_crc : CRC_AFTER_MAGIC;
        end
        complete <= valid && expected[11];
        good     <= complete && crc == CRC_OF_GOOD_COMMAND;
        execute  <= good || knocked && !taken;
        if (rst || taken) {expected, in_body, complete, good} <= 0;
        if (rst) execute <= 1'b0;
    end

    reg [31:0] not_argument;  // inverted, as the triggers store it
    assign argument = ~not_argument;

    always @(posedge clk) begin
        if (valid && expected[2]) operation <= data;
        if (valid && expected[3]) tag <= data;
        if (valid && |expected[7:4]) not_argument <= {~data, not_argument[31:8]};
        if (knocked && !taken) {operation, tag, not_argument} <= {16'd0, ~32'd0};
    end
endmodule

`default_nettype wire
