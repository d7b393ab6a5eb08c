// `late` is what `early` was CYCLES cycles ago, and 0 for that long after a reset.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_delay #(
    parameter WIDTH  = 1,  // bits
    parameter CYCLES = 1   // 0 is a wire
) (
    input  wire             clk,
    input  wire             rst,
    input  wire [WIDTH-1:0] early,
    output wire [WIDTH-1:0] late
);
    generate
        if (CYCLES == 0) begin : direct
            assign late = early;
            wire unused_clock = clk || rst;
        end else begin : delayed
            reg  [      WIDTH*CYCLES-1:0] stages;
            wire [WIDTH*(CYCLES + 1)-1:0] line = {stages, early};

            always @(posedge clk) stages <= rst ? 0 : line[WIDTH*CYCLES-1:0];
            assign late = line[WIDTH*CYCLES+:WIDTH];
        end
    endgenerate
endmodule

`default_nettype wire
