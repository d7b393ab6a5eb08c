// Times the bits of one UART frame, at any ratio of clock to baud rate. With edge 0 as the last at
// which `run` is low, `tick` is high at the edges nearest to the end of each bit; or, for a
// receiver, nearest to its middle, given that the frame began half a cycle before edge 0.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_bit_timer #(
    parameter CLOCK_HZ = 48_000_000,
    parameter BAUD     = 12_000_000,
    parameter RECEIVER = 0
) (
    input  wire clk,
    input  wire run,
    output reg  tick  // means nothing while `run` is low
);
    // A bit is 2^BITS of phase, so that rounding the step changes the rate by 0.2% at most.
    localparam BITS = $clog2(CLOCK_HZ) - $clog2(BAUD) + 9;
    localparam [63:0] BIT = 64'd1 << BITS;
    // verilator lint_off WIDTH
    localparam [63:0] STEP = (BIT * BAUD + CLOCK_HZ / 2) / CLOCK_HZ;
    // verilator lint_on WIDTH
    localparam [63:0] START = RECEIVER != 0 ? BIT / 2 + 2 * STEP : STEP + STEP / 2;

    reg [BITS-1:0] phase;

    always @(posedge clk) {tick, phase} <= run ? {1'b0, phase} + STEP[BITS:0] : START[BITS:0];
endmodule

`default_nettype wire
