// For simulation only: lets bytes pass no faster than a link would. The simulator's argument
// +NAME_pace=N gives the bytes a second in place of BYTES_A_SECOND. With 0 there is no limit.
`ifdef CTFP_SINK_PACED
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_pace #(
    parameter        NAME           = "trace",
    parameter [63:0] CLOCK_HZ       = 1,
    parameter [63:0] BYTES_A_SECOND = 0,
    parameter [63:0] TX_BYTES       = 1   // as in ctfp_probe
) (
    input  wire clk,
    input  wire passes,
    output wire is_ready
);
    localparam [63:0] WORD_COST = TX_BYTES * CLOCK_HZ;

    reg [63:0] rate, credit;

    initial begin
        if (!$value$plusargs({NAME, "_pace=%d"}, rate)) rate = BYTES_A_SECOND;
        if (rate == 0 || rate > WORD_COST) rate = WORD_COST;
        credit = WORD_COST;
    end

    assign is_ready = credit >= WORD_COST;

    always @(posedge clk)
        if (passes === 1'b1) credit <= credit + rate - WORD_COST;
        else if (!is_ready) credit <= credit + rate;
endmodule

`default_nettype wire
`endif
