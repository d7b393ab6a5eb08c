// What the benches share: a clock, a reset, a cycle count and the file `log`. They change their
// signals on the falling edge, and log what they expect as `CYCLE NAME {FIELD: VALUE, ...}`.
reg clk = 1'b0, rst = 1'b1;
reg [63:0] cycle = 0;
integer log;

always #5 clk = !clk;
always @(posedge clk) cycle <= rst ? 0 : cycle + 1;

task start;
    begin
        log = $fopen("log", "w");
        @(posedge clk);
        @(negedge clk) rst = 1'b0;
    end
endtask
