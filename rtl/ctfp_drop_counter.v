// Counts dropped events in 64 bits. In each cycle with `drop` high, every bit set in `fired` is
// one more, and `lost` that many more. A pulse on `publish` copies the count of all earlier cycles
// to `discarded`, which has settled three cycles later and holds until the next pulse.
//
// The sum is a pipeline: how many, then the low bits, then the high bits. The pulse travels
// beside it, so both halves are copied as of the same cycle.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_drop_counter #(
    parameter SOURCES   = 1,  // strobes
    parameter LOST_BITS = 0   // enough for SOURCES too; or 0, if `lost` is always 0
) (
    input wire clk,
    input wire rst,

    input wire [                        SOURCES-1:0] fired,
    input wire [(LOST_BITS > 0 ? LOST_BITS : 1)-1:0] lost,
    input wire                                       drop,

    input  wire        publish,
    output reg  [63:0] discarded
);
    localparam LOW_BITS = LOST_BITS > 0 ? LOST_BITS + 1 : $clog2(SOURCES + 1);

    function [LOW_BITS-1:0] ones(input [SOURCES-1:0] bits);
        integer i;
        begin
            ones = 0;
            for (i = 0; i < SOURCES; i = i + 1) ones = ones + {{LOW_BITS - 1{1'b0}}, bits[i]};
        end
    endfunction

    wire [LOW_BITS-1:0] also = {{LOST_BITS > 0 ? 1 : LOW_BITS - 1{1'b0}}, lost};
    reg  [LOW_BITS-1:0] dropped, low;
    reg                 carry;
    wire [ 63:LOW_BITS] high;
    reg                 publish_low, publish_high;

    ctfp_counter #(.WIDTH(64 - LOW_BITS)) high_counter (
        .clk(clk), .rst(rst), .step(carry), .count(high)
    );

    always @(posedge clk) begin
        dropped      <= drop ? ones(fired) + also : 0;
        {carry, low} <= {1'b0, low} + {1'b0, dropped};
        publish_low  <= publish;
        publish_high <= publish_low;
        if (publish_low) discarded[LOW_BITS-1:0] <= low;
        if (publish_high) discarded[63:LOW_BITS] <= high;
        if (rst) {dropped, carry, low, publish_low, publish_high, discarded} <= 0;
    end
endmodule

`default_nettype wire
