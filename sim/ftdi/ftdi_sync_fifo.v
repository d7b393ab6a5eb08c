// An FT232H in synchronous 245 FIFO mode, cycle by cycle. `clk` is CLKOUT: the bench makes it,
// and may stop it. ftdi_model.vh describes the USB side.
//
// Its rules: WR# falls only after TXE#, OE# falls a cycle before RD#, and each turn of the bus has a
// free cycle.
//
// With `awkward` it also raises its flags with no need: for one cycle or several, and most often
// just as WR# or OE# falls, or just after TXE# has.
`default_nettype none

module ftdi_sync_fifo #(
    parameter        WIDTH = 8,  // more within ftdi_ft60x
    parameter [31:0] SEED  = 1
) (
    input  wire clk,
    input  wire awkward,
    output reg  breached,

    output reg  [WIDTH-1:0] up_data,
    output reg              up_valid,
    input  wire             up_room,
    input  wire [WIDTH-1:0] down_data,
    input  wire             down_valid,
    output wire             down_ready,

    output reg              txe_n,
    output reg              rxf_n,
    input  wire             wr_n,
    input  wire             rd_n,
    input  wire             oe_n,
    input  wire             siwu_n,
    output wire [WIDTH-1:0] chip_data,   // noise unless RXF# is low and OE# has been for a cycle
    input  wire [WIDTH-1:0] fpga_data,
    input  wire             fpga_drives
);
    `include "ftdi_model.vh"

    localparam SIWU_CYCLES = 15;  // 250 ns

    reg [31:0] random;
    reg [ 3:0] siwu_cycles;
    reg [WIDTH-1:0] waiting;
    reg has_byte, was_wr_n, was_oe_n, was_txe_n, fpga_drove;
    initial random = SEED;
    initial {siwu_cycles, has_byte, fpga_drove, breached, up_valid} = 0;
    initial {was_wr_n, was_oe_n, was_txe_n, txe_n, rxf_n} = ~0;

    wire written = !wr_n && !txe_n;
    wire read = !rd_n && !rxf_n;
    wire tender = wr_n != was_wr_n || txe_n || was_txe_n;

    // verilator lint_off UNUSEDSIGNAL
    wire [63:0] noise = {2{random}};
    // verilator lint_on UNUSEDSIGNAL

    assign down_ready = !has_byte || read;
    assign chip_data  = !oe_n && !was_oe_n && !rxf_n ? waiting : noise[63-:WIDTH];

    always @(posedge clk) begin
        random <= xorshift(random);
        {was_wr_n, was_oe_n, was_txe_n, fpga_drove} <= {wr_n, oe_n, txe_n, fpga_drives};

        {up_valid, up_data} <= {written, fpga_data};
        txe_n <= !up_room || awkward && (tender ? random[2:0] < 3 : random[2:0] == 0);

        if (down_ready) {has_byte, waiting} <= {down_valid, down_data};
        rxf_n <= !(down_ready ? down_valid : has_byte) || awkward && random[9:8] == 0;

        if (siwu_n) siwu_cycles <= 0;
        else if (siwu_cycles != SIWU_CYCLES) siwu_cycles <= siwu_cycles + 1'b1;
    end

    // The chip takes and frees the bus up to 9 ns after OE#, so each change needs a free cycle.
    always @(posedge clk) begin
        rule(^{wr_n, rd_n, oe_n, siwu_n, fpga_drives} !== 1'bx, "a control pin is unknown");
        rule(rd_n || !oe_n && !was_oe_n, "OE# must fall a cycle before RD#");
        rule(wr_n || !was_wr_n || !was_txe_n, "WR# falls before TXE# has");
        rule(wr_n || oe_n, "WR# and OE# are both low");
        rule(oe_n || !fpga_drives && !fpga_drove, "OE# is low before the FPGA has freed the bus");
        rule(!fpga_drives || was_oe_n, "the FPGA drives before the chip has freed the bus");
        rule(!written || fpga_drives && ^fpga_data !== 1'bx, "a write has no data");
        rule(!siwu_n || siwu_cycles == 0 || siwu_cycles == SIWU_CYCLES, "SIWU# is under 250 ns");
    end
endmodule

`default_nettype wire
