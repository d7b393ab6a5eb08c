// The probe's time, as it was LATENCY cycles ago: events take that long to pass the triggers.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_time_base #(
    parameter EXTERNAL = 0,  // 0: the cycles since reset. 1: `time_in`.
    parameter LATENCY  = 0
) (
    input  wire        clk,
    input  wire        rst,
    input  wire [63:0] time_in,
    output wire [63:0] now
);
    generate
        if (EXTERNAL != 0) begin : external
            ctfp_delay #(.WIDTH(64), .CYCLES(LATENCY)) delay (
                .clk(clk), .rst(rst), .early(time_in), .late(now)
            );
        end else begin : own
            wire started;
            wire [63:0] unused_time = time_in;

            ctfp_delay #(.CYCLES(LATENCY)) delay (
                .clk(clk), .rst(rst), .early(1'b1), .late(started)
            );

            ctfp_counter #(.WIDTH(64)) cycles (.clk(clk), .rst(rst), .step(started), .count(now));
        end
    endgenerate
endmodule

`default_nettype wire
