// Sends the receiver a good byte, a glitch, and a byte with no stop bit.
module bench;
    reg clk = 0, rst = 1, line = 1;

    receiver dut (.clk(clk), .rst(rst), .line(line), .data(), .valid());

    always #5 clk = !clk;

    task hold(input level, input integer cycles);
        begin
            line = level;
            repeat (cycles) @(negedge clk);
        end
    endtask

    task send(input [7:0] data, input stop_bit);
        integer i;
        begin
            hold(0, 16);
            for (i = 0; i < 8; i = i + 1) hold(data[i], 16);
            hold(stop_bit, 16);
            hold(1, 16);
        end
    endtask

    initial begin
        #20 rst = 0;
        #100 send("A", 1);
        hold(0, 3);
        hold(1, 20);
        send("B", 0);
        $finish;
    end
endmodule
