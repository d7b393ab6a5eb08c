// A bus master that behaves like a driver. While `run` is high it starts one DMA job after
// another, and serves interrupts until the job's own comes, or until it loses patience.
//
// An access stays on the bus, with `request` high, until `done`.
`default_nettype none

module demo_cpu (
    input  wire        clk,
    input  wire        rst,
    input  wire        run,
    output wire        idle,
    input  wire [16:0] random,
    input  wire        irq,

    output wire        request,
    output reg         write,
    output reg  [ 9:0] target,
    output reg  [17:0] write_data,
    input  wire        done,
    input  wire [ 1:0] read_lines,  // the low bits of the data read

    output wire        falls_asleep,
    output wire        gives_up,
    output reg  [12:0] job
);
    `include "demo_registers.vh"

    localparam [1:0] IDLE = 0, ACCESS = 1, SLEEP = 2;
    localparam [9:0] PATIENCE = 1000;  // cycles asleep

    reg [1:0] state;
    reg [9:0] slept;

    wire job_finished = target == IRQ_PENDING && write_data[{4'd0, LINE_DMA}];

    assign idle         = state == IDLE;
    assign request      = state == ACCESS;
    assign falls_asleep = done && write && target != DMA_ADDRESS && !job_finished;
    assign gives_up     = state == SLEEP && slept == PATIENCE;

    task prepare(input is_write, input [9:0] register, input [17:0] data);
        {write, target, write_data} <= {is_write, register, data};
    endtask

    // The next access is prepared whether or not it will be made, which keeps the logic shallow.
    always @(posedge clk) begin
        case (state)
            IDLE: begin
                prepare(1'b1, DMA_ADDRESS, {random[13:0], 4'd0});
                slept <= 0;
                if (run) {state, job} <= {ACCESS, job + 1'b1};
            end
            ACCESS:
            if (done) begin
                if (target == DMA_ADDRESS) prepare(1'b1, DMA_START, 2 + {15'd0, random[16:14]});
                else if (!write) prepare(1'b1, IRQ_PENDING, {16'd0, read_lines});
                else prepare(1'b0, DMA_SUM, 0);
                state <= falls_asleep ? SLEEP : target == DMA_SUM ? IDLE : ACCESS;
            end
            default: begin
                prepare(1'b0, IRQ_PENDING, 0);
                slept <= slept + 1'b1;
                if (gives_up) state <= IDLE;
                else if (irq) state <= ACCESS;
            end
        endcase
        if (rst) {state, job} <= 0;
    end
endmodule

`default_nettype wire
