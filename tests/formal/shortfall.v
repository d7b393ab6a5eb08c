// ctfp_shortfall hands the intake each loss of an enabled source once, if the probe is recording as
// it passes the gate, and keeps the gap open from that cycle until it has done so.
`default_nettype none

module shortfall_proof #(
    parameter SOURCES     = 5,
    parameter GATE_CYCLES = 0,
    parameter LAG         = 3   // of `lost`, behind the gate
) (
    input wire clk, rst, passing,

    input wire [MISSED_BITS*SOURCES-1:0] missed,
    input wire [            SOURCES-1:0] enabled
);
    localparam MISSED_BITS = 2;
    localparam LOST_BITS = MISSED_BITS + $clog2(SOURCES);

    wire gap;
    wire [LOST_BITS-1:0] lost;
    reg [SOURCES-1:0] missing;
    reg [7:0] sum;
    integer s;

    ctfp_shortfall #(
        .SOURCES(SOURCES), .MISSED_BITS(MISSED_BITS), .LOST_BITS(LOST_BITS),
        .GATE_CYCLES(GATE_CYCLES)
    ) dut (
        .clk(clk), .rst(rst), .missed(missed), .missing(missing), .enabled(enabled),
        .passing(passing), .gap(gap), .lost(lost)
    );

    always @* begin
        sum = 0;
        for (s = 0; s < SOURCES; s = s + 1) begin
            missing[s] = missed[MISSED_BITS*s+:MISSED_BITS] != 0;
            if (enabled[s]) sum = sum + missed[MISSED_BITS*s+:MISSED_BITS];
        end
    end

    // A byte for each cycle, the newest lowest: before the gate, and after it.
    reg was_reset = 1'b0;
    reg [8*GATE_CYCLES+7:0] earlier;
    reg [8*LAG-1:0] later;

    wire [8*GATE_CYCLES+7:0] waiting = {earlier, sum};
    wire [8*LAG+7:0] due = {later, passing ? waiting[8*GATE_CYCLES+:8] : 8'd0};

    always @(posedge clk) begin
        earlier <= waiting;
        later   <= due;
        if (rst) {was_reset, earlier, later} <= {1'b1, {8 * (GATE_CYCLES + 1 + LAG){1'b0}}};
    end

    always @* if (was_reset) begin
        hands_over_the_sum: assert (lost == due[8*LAG+:8]);
        holds_the_gap_open: assert (gap == (due != 0));

        adds_every_source: cover (lost == 3 * SOURCES);
    end
endmodule
