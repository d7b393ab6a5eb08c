// A board from its pins, with the model of its chip and a host that stops the probe and, if told
// to, reads a page of the ROM. It writes what the host gets to link.hex, and prints PASS if
// all went well. With LOG_DEMO it logs the demo's events.
//
// The macros are DESIGN, and one of SYNC_FIFO, ASYNC_FIFO, UART, JTAG and FT60X, which is the
// width of its bus.
`timescale 1ps / 1ps
`default_nettype none

module board_bench #(
    parameter RAM_WAKES_AT_NS = 0,
    parameter STOP_AT_NS      = 0,
    parameter CLK_MHZ         = 100,
    parameter ROM_PAGE        = 0,
    parameter BAUD            = 12_000_000,
    parameter GIVE_UP_AT_NS   = 1_000_000,

    // With JTAG, the instruction that selects the link
    parameter INSTRUCTION_BITS = 4,
    parameter INSTRUCTION      = 2
);
    reg clk_12mhz = 0, clk = 0, clkout = 0, sampler = 0;
    wire led_locked, led_clkout, txe_n, rxf_n, wr_n, rd_n, txd, rxd, cts_n, rts_n;
    wire tms, tdi, tdo, wifi_gpio0;
    wire tck = sampler;
    wire button_n = 1, button = 0, bus_is_spi = 0;
    tri1 oe_n, siwu_n;
`ifdef FT60X
    localparam LANES = `FT60X / 8;
    wire [LANES-1:0] be, up_be;
`else
    localparam LANES = 1;
    wire [0:0] up_be = 1;
`endif
    wire [8*LANES-1:0] data;

    always #41667 clk_12mhz = !clk_12mhz;
    always #(500_000 / CLK_MHZ) clk = !clk;

    `DESIGN top (.*);

    reg [7:0] down_data;
    reg down_valid = 0;
    wire [8*LANES-1:0] up_data, chip_data;
    wire up_valid, down_ready, breached;
    wire up_room = 1;

`ifdef UART
    wire chip_clk = sampler;
    always #10400 sampler = !sampler;

    ftdi_uart #(.CLOCK_HZ(48_076_923)) chip (
        .clk(chip_clk), .baud(BAUD), .flow_control(1'b1), .strict(1'b1), .awkward(1'b0),
        .up_framing_error(), .rxd(txd), .txd(rxd), .rts_n(cts_n), .*
    );
`elsif JTAG
    // TCK is far faster than a real one, so that few cycles of the design need be simulated.
    wire chip_clk = sampler;
    always #(50_000 / CLK_MHZ + 7) sampler = !sampler;

    jtag_cable #(.INSTRUCTION_BITS(INSTRUCTION_BITS), .INSTRUCTION(INSTRUCTION), .FRAMES(12)) cable (
        .clk(tck), .awkward(1'b0), .*
    );
`ifdef TAP_ON_PINS
    assign breached = 0;
`else
    jtag_device device (
        .id(32'd1), .instruction_bits(INSTRUCTION_BITS[3:0]), .user(INSTRUCTION[11:0]),
        .other_user(12'd0), .user_tdo(top.tap.port.TDO), .*
    );
`endif
`elsif FT60X
    wire chip_clk = clkout;
    always #5001 clkout = !clkout;

    wire [LANES-1:0] chip_be;
    wire fpga_drives = be !== (oe_n ? {LANES{1'bz}} : chip_be);
    assign {be, data} = oe_n ? {9 * LANES{1'bz}} : {chip_be, chip_data};

    ftdi_ft60x #(.WIDTH(`FT60X)) chip (
        .clk(clkout), .awkward(1'b1), .fpga_data(data), .fpga_be(be), .up_data({up_be, up_data}),
        .down_data({LANES'(1), `FT60X'(down_data)}), .*
    );
`else
    wire chip_drives = !rd_n || !oe_n;
    wire fpga_drives = data !== (chip_drives ? chip_data : 8'hzz);
    assign data = chip_drives ? chip_data : 8'hzz;
`ifdef SYNC_FIFO
    wire chip_clk = clkout;
    initial #3000000 forever #8333 clkout = !clkout;  // it starts late
    ftdi_sync_fifo chip (.clk(clkout), .awkward(1'b1), .fpga_data(data), .*);
`else
    wire chip_clk = sampler;
    always #2500 sampler = !sampler;
    ftdi_async_fifo #(.CLOCK_HZ(200_000_000)) chip (
        .clk(chip_clk), .awkward(1'b0), .fpga_data(data), .*
    );
`endif
`endif

    // The host. A reply has 255 in its byte 20, its state in byte 28, and 100 bytes in all.
    integer link, log, replies = 0, since_magic = 0;
    reg [31:0] last_four = 0;
    reg is_reply = 0, quiet = 0;

    always @(posedge chip_clk)
        for (integer lane = 0; lane < LANES; lane++)
            if (up_valid && up_be[lane]) receive(up_data[8*lane+:8]);

    task receive(input [7:0] value);
        begin
            $fdisplay(link, "%h", value);
            last_four   = {value, last_four[31:8]};
            since_magic = last_four == 32'hc1fc1fc1 ? 3 : since_magic + 1;
            if (since_magic == 20) is_reply = value == 255;
            if (is_reply && since_magic == 28) quiet = value[3];
            if (is_reply && since_magic == 99) replies = replies + 1;
        end
    endtask

    function [31:0] crc32(input [63:0] bits);
        integer i;
        begin
            crc32 = ~0;
            for (i = 0; i < 64; i = i + 1) crc32 = crc32 >> 1 ^ (crc32[0] ^ bits[i]) * 32'hedb88320;
            crc32 = ~crc32;
        end
    endfunction

    task command(input [7:0] operation, input [31:0] argument);
        reg [95:0] frame;
        integer i, earlier;
        begin
            earlier      = replies;
            frame        = {argument, 8'd1, operation, 16'h7ac5};
            frame[95:64] = crc32(frame[63:0]);
            for (i = 0; i < 12; i = i + 1) begin
                {down_valid, down_data} <= {1'b1, frame[8*i+:8]};
                @(posedge chip_clk) while (!down_ready) @(posedge chip_clk);
            end
            down_valid <= 0;
            wait (replies > earlier);
        end
    endtask

    localparam IDENTIFY = 0, STOP = 1;

    initial begin
        link = $fopen("link.hex");
        #(1000 * STOP_AT_NS) @(posedge chip_clk);
        while (!quiet) command(STOP, 0);
        if (ROM_PAGE != 0) command(IDENTIFY, ROM_PAGE);
        if (!breached) $display("PASS");
        $finish;
    end

    always @(posedge breached) $finish;

    initial begin
        #(1000 * GIVE_UP_AT_NS) $display("the probe does not answer");
        $finish;
    end

`ifdef LOG_DEMO
    `define DEMO top.board.demo
    integer cycle = 0;

    initial log = $fopen("log");

    always @(posedge `DEMO.clk)
        if (!`DEMO.rst) begin
            if ($time < 1000 * RAM_WAKES_AT_NS) $fatal(1, "the probe runs before block RAM works");
            if (`DEMO.done) $fdisplay(log, "%0d bus_access", cycle);
            if (`DEMO.push) $fdisplay(log, "%0d fifo_push", cycle);
            if (`DEMO.pop) $fdisplay(log, "%0d dma_write", cycle);
            if (`DEMO.finished) $fdisplay(log, "%0d dma_done", cycle);
            if (`DEMO.tick) $fdisplay(log, "%0d irq_raise", cycle);
            if (`DEMO.finished) $fdisplay(log, "%0d irq_raise", cycle);
            if (`DEMO.falls_asleep) $fdisplay(log, "%0d cpu_sleep", cycle);
            if (`DEMO.gives_up) $fdisplay(log, "%0d job_timeout", cycle);
            cycle = cycle + 1;
        end

    // The metadata must have the frequency that the clock really has.
    time began;

    initial begin
        wait (cycle == 1) began = $time;
        wait (cycle == 101) $display("%0.0f MHz", 100e6 / ($time - began));
    end
`endif
endmodule
