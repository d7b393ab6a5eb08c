// Fires three sources that share their bits, often together, beside one that does not. The pace,
// the link and `flush` change at random, so that a clash meets the intake in each of its states.
module clash_bench;
    reg clk = 0, rst = 1, flush = 0, tx_ready = 1;
    reg [3:0] fire = 0;
    reg [26:0] payload;
    wire [7:0] tx_data;
    wire tx_valid;

    ctfp_probe #(
        .SOURCES(4), .WIDTHS({16'd0, 16'd17, 16'd7, 16'd3}), .GROUPS({16'd3, 16'd3, 16'd0, 16'd3}),
        .DEPTH(2), .PACKET_BYTES(128), .FLUSH_TICKS(64)
    ) probe (
        .clk(clk), .rst(rst), .fire(fire), .payload(payload), .time_in(64'd0), .flush(flush),
        .domain_clk(1'b0), .trigger(1'b0), .rx_data(8'd0), .rx_valid(1'b0),
        .tx_data(tx_data), .tx_last(), .tx_valid(tx_valid), .tx_ready(tx_ready)
    );

    integer seed = 1, cycle, odds, log, stream;

    function chance(input integer one_in);
        chance = {$random(seed)} % one_in == 0;
    endfunction

    always #5 clk = !clk;
    always @(posedge clk) if (!rst && tx_valid && tx_ready) $fwrite(stream, "%c", tx_data);

    initial begin
        log    = $fopen("log", "w");
        stream = $fopen("trace/stream_0", "wb");
        #10 rst = 0;
        for (cycle = 0; cycle < 60000; cycle = cycle + 1) begin
            if (cycle % 250 == 0) odds = 1 << {$random(seed)} % 9;
            fire = cycle == 0 ? 4'b0101 : !chance(odds) ? 0 : chance(3) ? $random(seed)
                 : 1 << {$random(seed)} % 4;
            {payload, flush, tx_ready} = {$random(seed), chance(100), !chance(8)};
            if (fire[0]) $fdisplay(log, "%0d narrow x=%0d", cycle, payload[2:0]);
            if (fire[1]) $fdisplay(log, "%0d apart x=%0d", cycle, payload[9:3]);
            if (fire[2]) $fdisplay(log, "%0d wide x=%0d", cycle, payload[26:10]);
            if (fire[3]) $fdisplay(log, "%0d bare", cycle);
            #10;
        end
        {fire, tx_ready} = 1;
        #10000 $finish;
    end
endmodule
