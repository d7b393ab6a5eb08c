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
    output reg  [ 3:0] level,
    output wire        pop,
    output reg  [17:0] address,
    output wire [10:0] sample,
    output reg         finished,
    output reg  [14:0] sum
);
    `include "demo_registers.vh"

    // The oldest sample is lowest, and the others shift down to it: a UP5K has no time to pick one.
    reg  [87:0] fifo;
    wire [87:0] shifted = fifo >> 11;
    reg  [ 3:0] pushed, popped, wanted;

    assign push   = sensor_valid && pushed != wanted && !level[3];
    assign pop    = memory_ready && level != 0;
    assign sample = fifo[10:0];

    reg [3:0] i;
    always @(posedge clk)
        for (i = 0; i < 8; i = i + 1)
            if (pop || i >= level)
                fifo[11*i+:11] <= i + 1 < level ? shifted[11*i+:11] : sensor_sample;

    always @(posedge clk) begin
        if (push) pushed <= pushed + 1'b1;
        if (push != pop) level <= pop ? level - 1'b1 : level + 1'b1;
        if (pop) begin
            popped  <= popped + 1'b1;
            address <= address + 1'b1;
            sum     <= sum + {{4{sample[10]}}, sample};
        end
        finished <= pop && popped + 1'b1 == wanted;

        if (write && target == DMA_ADDRESS) address <= write_data;
        if (write && target == DMA_START) begin
            {pushed, popped, level, sum} <= 0;
            wanted                       <= write_data[3:0];
        end
        if (rst) {pushed, popped, level, wanted, finished} <= 0;
    end
endmodule

`default_nettype wire
