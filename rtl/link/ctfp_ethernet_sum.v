// The Internet checksum's sum, in ones' complement, a byte a step. Its two bytes take turns in
// `turn`, which is the one that `data` is added to. Three steps of zeros settle the last carry.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_sum (
    input wire clk,

    input  wire       step,
    input  wire       clear,  // at a step
    input  wire [7:0] data,
    output reg  [7:0] turn
);
    reg [7:0] other;
    reg carry;
    initial {carry, other, turn} = 0;

    always @(posedge clk)
        if (step) {carry, other, turn} <= clear ? 17'd0 : {{1'b0, turn} + data + {8'd0, carry}, other};
endmodule

`default_nettype wire
