// Reads a wide value out in 16-bit words, lowest first. After a pulse on `start`, each bit of
// `step` is high in turn while that word is read, and `word` has it a cycle later. At other times
// `word` is zero, so slicers combine with an OR.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_slicer #(
    parameter WORDS = 2  // in the value; at least 2
) (
    input  wire                clk,
    input  wire                rst,
    input  wire                start,
    input  wire [16*WORDS-1:0] value,
    output reg  [   WORDS-1:0] step,
    output reg  [        15:0] word
);
    reg [15:0] selected;
    integer k;

    always @* begin
        selected = 0;
        for (k = 0; k < WORDS; k = k + 1) selected = selected | value[16*k+:16] & {16{step[k]}};
    end

    always @(posedge clk) begin
        step <= rst ? 0 : {step[WORDS-2:0], start};
        word <= selected;
    end
endmodule

`default_nettype wire
