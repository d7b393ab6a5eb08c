// Tells the intake of the events that crossings could not carry. They count as events do: if their
// source is enabled, and if the probe is recording GATE_CYCLES later.
//
// A tree adds the sources up, a level a cycle. `gap` rises in step with the events beside the loss,
// and stays high until the sum has been in `lost`.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_shortfall #(
    parameter SOURCES     = 1,
    parameter MISSED_BITS = 9,
    parameter LOST_BITS   = 9,  // enough for the sum
    parameter GATE_CYCLES = 0   // that events spend in ctfp_gate
) (
    input wire clk,
    input wire rst,

    // From the crossings and the control
    input wire [MISSED_BITS*SOURCES-1:0] missed,
    input wire [            SOURCES-1:0] missing,
    input wire [            SOURCES-1:0] enabled,
    input wire                           passing,

    // To the intake
    output wire                 gap,
    output wire [LOST_BITS-1:0] lost
);
    localparam LEVELS = $clog2(SOURCES);
    localparam LEAVES = 1 << LEVELS;
    localparam LAG = LEVELS > GATE_CYCLES ? LEVELS - GATE_CYCLES : 1;  // of `lost`, behind `gap`

    // Node n is the sum of nodes 2n and 2n + 1.
    wire [LOST_BITS*2*LEAVES-1:LOST_BITS] nodes;

    genvar n;
    generate
        for (n = 1; n < 2 * LEAVES; n = n + 1) begin : node
            if (n < LEAVES) begin : branch
                reg [LOST_BITS-1:0] sum;
                always @(posedge clk)
                    sum <= nodes[LOST_BITS*2*n+:LOST_BITS] + nodes[LOST_BITS*(2*n+1)+:LOST_BITS];
                assign nodes[LOST_BITS*n+:LOST_BITS] = sum;
            end else if (n - LEAVES < SOURCES) begin : leaf
                wire [MISSED_BITS-1:0] own = missed[MISSED_BITS*(n-LEAVES)+:MISSED_BITS];
                assign nodes[LOST_BITS*n+:LOST_BITS] =
                    enabled[n-LEAVES] ? {{LOST_BITS - MISSED_BITS{1'b0}}, own} : 0;
            end else begin : spare
                assign nodes[LOST_BITS*n+:LOST_BITS] = 0;
            end
        end
    endgenerate

    wire [LOST_BITS-1:0] total;
    wire any_missing;

    ctfp_delay #(.WIDTH(LOST_BITS), .CYCLES(GATE_CYCLES + LAG - LEVELS)) sum_delay (
        .clk(clk), .rst(1'b0), .early(nodes[LOST_BITS+:LOST_BITS]), .late(total)
    );

    ctfp_delay #(.CYCLES(GATE_CYCLES)) gate_delay (
        .clk(clk), .rst(rst), .early(|(missing & enabled)), .late(any_missing)
    );

    reg  [LAG:1] summing;
    wire [LAG:0] losses = {summing, any_missing && passing};

    always @(posedge clk) summing <= rst ? 0 : losses[LAG-1:0];

    assign gap  = |losses;
    assign lost = losses[LAG] ? total : 0;
endmodule

`default_nettype wire
