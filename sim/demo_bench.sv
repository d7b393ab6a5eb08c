// Logs what the demo does, a line an event, from the design's own signals. It takes nothing from
// the probe or the metadata, so the tests can hold a decoded trace to it.
`default_nettype none

module demo_bench #(
    parameter TX_BYTES = 1,
    parameter FULL     = 0  // as on the virtual board: a metadata ROM, and a buffer of 8 packets
) (
    input  wire        clk,
    input  wire        rst,
    input  wire [31:0] seed,
    input  wire        run,
    output wire        idle,

    input  wire [63:0] now,
    input  wire [ 7:0] rx_data,
    input  wire        rx_valid,
    input  wire        trigger,

    output wire [8*TX_BYTES-1:0] tx_data,
    output wire [  TX_BYTES-1:0] tx_last,
    output wire                  tx_valid,
    input  wire                  tx_ready
);
    `include "demo_registers.vh"

    import "DPI-C" context function void demo_log(input longint unsigned cycle, input string text);

    demo_top #(
        .WITH_ROM(FULL), .RANDOM_RESTS(FULL), .PACKETS(FULL != 0 ? 8 : 2), .TX_BYTES(TX_BYTES)
    ) demo (.*);

    function automatic string register_name(input [9:0] target);
        case (target)
            DMA_ADDRESS: return "DMA_ADDRESS";
            DMA_START:   return "DMA_START";
            DMA_SUM:     return "DMA_SUM";
            IRQ_PENDING: return "IRQ_PENDING";
            default:     return "unknown";
        endcase
    endfunction

    // Version 5.052 of Verilator prints a narrow signed slice with its neighbours, unless it is cast.
    always @(posedge clk)
        if (!rst) begin
            if (demo.done)
                demo_log(now, $sformatf("bus_access op=%0s target=%s data=%0d wait_cycles=%0d",
                                        demo.write ? "WRITE" : "READ", register_name(demo.target),
                                        demo.data, demo.waited));
            if (demo.push)
                demo_log(now, $sformatf("fifo_push sample=%0d level=%0d",
                                        int'($signed(demo.sensor_sample)), demo.level));
            if (demo.pop)
                demo_log(now, $sformatf("dma_write address=%0d sample=%0d",
                                        demo.address, int'($signed(demo.sample))));
            if (demo.finished)
                demo_log(now, $sformatf("dma_done sum=%0d", int'($signed(demo.sum))));
            if (demo.irq.raise[LINE_TIMER]) demo_log(now, "irq_raise line=TIMER");
            if (demo.irq.raise[LINE_DMA]) demo_log(now, "irq_raise line=DMA");
            if (demo.falls_asleep) demo_log(now, "cpu_sleep");
            if (demo.gives_up) demo_log(now, $sformatf("job_timeout job=%0d", demo.job));
        end
endmodule

`default_nettype wire
