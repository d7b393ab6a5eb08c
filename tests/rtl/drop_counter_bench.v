// Holds ctfp_drop_counter to a plain 64-bit sum, across a carry into each of its segments. No run
// could drop that many events, so the bench puts the counter just short of each.
`default_nettype none

module drop_counter_bench;
    reg clk = 1'b0, rst = 1'b1, drop = 1'b0, publish = 1'b0;
    reg  [ 2:0] fired = 0;
    wire [63:0] discarded;

    ctfp_drop_counter #(.SOURCES(3)) counter (
        .clk(clk), .rst(rst), .fired(fired), .lost(1'b0), .drop(drop),
        .publish(publish), .discarded(discarded)
    );

    reg [63:0] sum = 0, published;
    integer seed = 1, bits, attempt;

    task cycle(input dropping, input publishing);
        begin
            {drop, publish} = {dropping, publishing};
            fired = $random(seed);
            if (publish) published = sum;
            if (drop) sum = sum + fired[0] + fired[1] + fired[2];
            #1 clk = 1'b1;
            #1 clk = 1'b0;
        end
    endtask

    task set_count(input [63:0] count);
        begin
            repeat (3) cycle(1'b0, 1'b0);
            sum[63:6]                             = count[63:6];
            counter.high_counter.segment[0].value = sum[21:6];
            counter.high_counter.segment[1].value = sum[37:22];
            counter.high_counter.segment[2].value = sum[53:38];
            counter.high_counter.segment[3].value = sum[63:54];
            repeat (3) cycle(1'b0, 1'b0);
        end
    endtask

    initial begin
        cycle(1'b0, 1'b0);
        rst = 1'b0;
        for (bits = 8; bits < 64; bits = bits + 1)
            for (attempt = 0; attempt < 4; attempt = attempt + 1) begin
                set_count((64'd1 << bits) - 64);
                repeat (30) begin
                    cycle(1'b1, 1'b1);
                    repeat (2) cycle(1'b1, 1'b0);
                    if (discarded !== published) $fatal(1, "%h is not %h", discarded, published);
                end
            end
        $finish;
    end
endmodule

`default_nettype wire
