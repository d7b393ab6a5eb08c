// Ends in the ways that test-sink.sh chooses with +ending=NAME. A second probe sees only `tick`.
module sink_bench;
    `include "bench.vh"

    reg tick = 1'b0, say = 1'b0, ready = 1'b1;
    reg [16:0] count = 0;
    reg [39:0] word;
    reg [8*8-1:0] ending;

    tracer first (
        .clk(clk), .rst(rst), .tick_fire(tick), .tick_count(count), .say_fire(say), .say_word(word),
        .ctfp_tx_data(), .ctfp_tx_valid(), .ctfp_tx_ready(ready)
    );

`ifdef SECOND_ID
    tracer #(.INSTANCE_ID(`SECOND_ID)) second (
        .clk(clk), .rst(rst), .tick_fire(tick), .tick_count(count), .say_fire(1'b0), .say_word(word),
        .ctfp_tx_data(), .ctfp_tx_valid(), .ctfp_tx_ready(1'b1)
    );
`endif

    task ticks(input integer how_many, input integer pause);
        repeat (how_many) begin
            tick = 1'b1;
            $fdisplay(log, "%0d tick {count: %0d}", cycle, count);
            @(negedge clk) {tick, count} = {1'b0, count + 1'b1};
            repeat (pause) @(negedge clk);
        end
    endtask

    task speak(input [39:0] text, input [39:0] shown);
        begin
            {say, word} = {1'b1, text};
            if (shown == 0) $fdisplay(log, "%0d say {word: }", cycle);
            else $fdisplay(log, "%0d say {word: %0s}", cycle, shown);
            @(negedge clk) say = 1'b0;
        end
    endtask

    initial begin
        if (!$value$plusargs("ending=%s", ending)) $stop;
        if (ending == "no_reset") begin
            rst = 1'b0;
            #100 $finish;
        end
        start;
        case (ending)
            "at_once": begin
                speak("", 0);
                ticks(1, 0);
                speak("hi", "hi");
                speak("hello", "hello");
            end
            "busy": ticks(400, 9);
            "stalled": begin
                ready = 1'b0;
                ticks(70000, 0);
            end
            "reset": begin
                ticks(200, 9);
                rst = 1'b1;
                repeat (2) @(negedge clk);
                rst = 1'b0;
                ticks(3, 9);
            end
            "unknown": begin
                ticks(2, 0);
                count = 17'bx;
                ticks(1, 0);
            end
            "never": begin
                ticks(3, 5000);
                ready = 1'b0;
                ticks(1, 1);
                $fclose(log);
                forever @(negedge clk);
            end
        endcase
        $finish;
    end
endmodule
