// A DMA engine. A write to DMA_START takes that many samples from the sensor, through a FIFO, to
// memory from DMA_ADDRESS on. `finished` pulses after the last.
`default_nettype none

module demo_dma (
    input wire clk,
    input wire rst,

    input wire        write,
    input wire [ 9:0] target,
    input wire [17:0] write_data,

    input wire        sensor_valid,
    input wire [10:0] sensor_sample,
    input wire        memory_ready,

    output wire        push,
    output wire [ 3:0] level,
    output wire        pop,
    output reg  [17:0] address,
    output wire [10:0] sample,
    output reg         finished,
    output reg  [14:0] sum
);
    `include "demo_registers.vh"

    reg [10:0] fifo[0:7];
    reg [3:0] pushed, popped, wanted;

    assign level  = pushed - popped;
    assign push   = sensor_valid && pushed != wanted && level != 8;
    assign pop    = memory_ready && level != 0;
    assign sample = fifo[popped[2:0]];

    always @(posedge clk) begin
        if (push) begin
            fifo[pushed[2:0]] <= sensor_sample;
            pushed            <= pushed + 1'b1;
        end
        if (pop) begin
            popped  <= popped + 1'b1;
            address <= address + 1'b1;
            sum     <= sum + {{4{sample[10]}}, sample};
        end
        finished <= pop && popped + 1'b1 == wanted;

        if (write && target == DMA_ADDRESS) address <= write_data;
        if (write && target == DMA_START) begin
            {pushed, popped, sum} <= 0;
            wanted                <= write_data[3:0];
        end
        if (rst) {pushed, popped, wanted, finished} <= 0;
    end
endmodule

`default_nettype wire
