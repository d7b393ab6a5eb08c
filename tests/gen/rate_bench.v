// Prints the bytes that an event takes on the link, in a long burst.
module rate_bench;
    `include "bench.vh"

    localparam EVENTS = 1000;

    wire valid;
    integer bytes = 0;

    tracer tracer (
        .clk(clk), .rst(rst), .a_fire(cycle < EVENTS), .a_x(cycle[44:0]),
        .ctfp_tx_data(), .ctfp_tx_valid(valid), .ctfp_tx_ready(1'b1)
    );

    always @(posedge clk) if (valid === 1'b1) bytes <= bytes + 1;

    initial begin
        start;
        repeat (20 * EVENTS) @(negedge clk);
        $display("%f", 1.0 * bytes / EVENTS);
        $finish;
    end
endmodule
