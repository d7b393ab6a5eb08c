// The probe under a simulator that has X. After one cycle of reset no output may be X, though
// every payload is X unless its source fires. It writes trace/stream_0 and log, for the metadata
// in icarus_bench.tsdl.
//
// It also reaches where the C bench cannot: it moves the probe's own time base to just short of a
// carry into each of its words. A NETLIST has no such names, and runs without that.
`default_nettype none

`define INTAKE wrapper.probe.checked.core.pipeline.intake

module icarus_bench;
    reg clk = 1'b0, rst = 1'b1, flush = 1'b0, tx_ready = 1'b0;
    reg [1:0] fire;
    reg [4:0] number;
    reg [23:0] text;
    wire [8*`TX_BYTES-1:0] tx_data;
    wire [`TX_BYTES-1:0] tx_last;
    wire tx_valid;

    icarus_probe wrapper (
        .clk(clk), .rst(rst), .fire(fire), .number(number), .text(text), .flush(flush),
        .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
    );

    integer stream, log, lane, seed = 1;
    reg [63:0] now;

    function chance(input integer percent);
        chance = {$random(seed)} % 100 < percent;
    endfunction

    function [7:0] letter(input [7:0] first);
        letter = first + {$random(seed)} % 26;
    endfunction

    task run(input integer cycles, input integer fire_percent, input integer link_percent);
        repeat (cycles) begin
            fire     = {chance(fire_percent), chance(fire_percent)};
            number   = fire[0] ? $random(seed) : 5'bx;
            text     = fire[1] ? {letter("a"), letter("a"), letter("A")} : 24'bx;
            tx_ready = chance(link_percent);
            if (fire[0]) $fdisplay(log, "%0d number value=%0d", now, $signed(number));
            if (fire[1])
                $fdisplay(log, "%0d text value=%c%c%c", now, text[7:0], text[15:8], text[23:16]);

            #1;
            if (tx_valid !== 1'b0 && ^{tx_valid, tx_last, tx_data} === 1'bx)
                $fatal(1, "an output is X in cycle %0d", now);
            for (lane = 0; lane < `TX_BYTES && tx_valid && tx_ready; lane = lane + 1)
                if (tx_last == 0 || tx_last >> lane != 0) $fwrite(stream, "%c", tx_data[8*lane+:8]);
            clk = 1'b1;
            #1 clk = 1'b0;
            now = now + 1;
        end
    endtask

    // The high bits of the time are counted twice: for the events, and for the packets.
    task set_time(input [63:0] later);
        begin
`ifndef NETLIST
            run(400, 0, 100);
            while (now[11:0] != 12'h880 || wrapper.probe.checked.core.pipeline.descriptors.busy)
                run(1, 0, 100);
            now = {later[63:12], now[11:0]};
            `INTAKE.time_base.counted.high = now >> `INTAKE.AGE_BITS;
            wrapper.probe.checked.core.pipeline.descriptors.totals.loop[175:124] = now[63:12];
`endif
        end
    endtask

    integer bits;

    initial begin
        stream = $fopen("trace/stream_0", "wb");
        log    = $fopen("log", "w");
        #1 clk = 1'b1;
        #1 clk = 1'b0;
        rst = 1'b0;
        now = 0;

        run(300, 5, 100);
        run(300, 50, 0);
        run(1000, 5, 70);
        for (bits = 20; bits <= 52; bits = bits + 16) begin
            flush = 1'b1;
            run(1, 0, 100);
            flush = 1'b0;
            set_time((64'd1 << bits) - 128);
            run(1800, 0, 100);
            run(500, 5, 100);
        end
        flush = 1'b1;
        run(1000, 0, 100);
        $fclose(stream);
        $fclose(log);
        $finish;
    end
endmodule

`default_nettype wire
