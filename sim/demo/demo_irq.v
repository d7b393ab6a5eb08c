// An interrupt controller. A pulse on a bit of `raise` is to stay in `pending` until the CPU
// writes that bit to IRQ_PENDING. The demo's planted bug is here: see docs/tutorial.md.
`default_nettype none

module demo_irq (
    input wire clk,
    input wire rst,

    input wire       write,
    input wire [9:0] target,
    input wire [1:0] write_data,

    input  wire [1:0] raise,
    output reg  [1:0] pending
);
    `include "demo_registers.vh"

    always @(posedge clk)
        if (rst) pending <= 0;
        else if (write && target == IRQ_PENDING) pending <= pending & ~write_data;
        else pending <= pending | raise;
endmodule

`default_nettype wire
