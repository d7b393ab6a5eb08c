// A clock that may stop, and random events on it. Each is logged as `PICOSECONDS NAME SERIAL DUE`.
`timescale 1ps / 1ps

module traffic #(
    parameter NAME0 = "",
    parameter NAME1 = "",
    parameter SEED  = 1
) (
    output reg        clk = 1'b0,
    output reg        rst = 1'b1,
    output reg [ 1:0] fire = 2'bxx,
    output reg [31:0] n0 = 0,
    output reg [31:0] n1 = 0
);
    // The bench sets these.
    integer period = 10000;
    integer bursts = 0;         // in 65,536 idle cycles
    integer longest = 1;        // cycles in a burst
    integer stops_in = -1;      // cycles with events, after the last of which the clock stops dead
    reg [1:0] sources = 2'b11;  // that may fire
    reg [1:0] always_on = 0;    // sources that fire in every cycle
    reg resetting = 1'b1;
    reg [8*5-1:0] due0 = "never", due1 = "never";  // must, may or never be in the trace's account

    integer seed, left = 0;

    initial begin
        if (!$value$plusargs("seed=%d", seed)) seed = 0;
        seed = seed * 7919 + SEED;
        #1;
        forever begin
            wait (stops_in != 0);
            #(period / 2) clk = 1'b0;
            #(period - period / 2) clk = 1'b1;
            if (fire != 0 && stops_in > 0) stops_in = stops_in - 1;
        end
    end

    always @(posedge clk) begin
        if (fire[0] && !rst) $fdisplay(bench.log, "%0d %0s %0d %0s", $time, NAME0, n0, due0);
        if (fire[1] && !rst) $fdisplay(bench.log, "%0d %0s %0d %0s", $time, NAME1, n1, due1);
        if (fire[0]) n0 <= n0 + 1;
        if (fire[1]) n1 <= n1 + 1;

        if (bursts == 0) left = 0;
        else if (left > 0) left = left - 1;
        else if ($dist_uniform(seed, 0, 65535) < bursts) left = $dist_uniform(seed, 1, longest);
        fire <= always_on | (left > 0 ? sources & $dist_uniform(seed, 1, 3) : 0);
        rst  <= resetting;
    end
endmodule
