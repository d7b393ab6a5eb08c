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

    task access(input is_write, input [9:0] register, input [17:0] data);
        {state, write, target, write_data} <= {ACCESS, is_write, register, data};
    endtask

    always @(posedge clk) begin
        case (state)
            IDLE:
            if (run) begin
                access(1'b1, DMA_ADDRESS, {random[13:0], 4'd0});
                job   <= job + 1'b1;
                slept <= 0;
            end
            ACCESS:
            if (done) begin
                if (falls_asleep) state <= SLEEP;
                else if (target == DMA_ADDRESS) access(1'b1, DMA_START, 2 + {15'd0, random[16:14]});
                else if (target == DMA_SUM) state <= IDLE;
                else if (!write) access(1'b1, IRQ_PENDING, {16'd0, read_lines});
                else access(1'b0, DMA_SUM, 0);
            end
            default: begin
                slept <= slept + 1'b1;
                if (gives_up) state <= IDLE;
                else if (irq) access(1'b0, IRQ_PENDING, 0);
            end
        endcase
        if (rst) {state, job} <= 0;
    end
endmodule

`default_nettype wire
