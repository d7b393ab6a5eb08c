// Fires 1,000 ticks, as axis_transport.cpp does, and finishes at once.
module axis_sink_bench;
    reg clk = 0, rst = 1;
    integer now = 0, spacing;

    initial if (!$value$plusargs("spacing=%d", spacing)) $fatal(1, "give +spacing");

    always #1 clk = !clk;
    always @(posedge clk) {rst, now} <= {1'b0, rst ? 32'd0 : now + 32'd1};
    always @(negedge clk) if (now == 1000 * spacing) $finish;

    tracer probe (.clk(clk), .rst(rst), .tick_fire(now % spacing == 0), .tick_n(24'd7 * now[23:0]));
endmodule
