// An FT601 or an FT600 in 245 FIFO mode, cycle by cycle. Its flags and the turns of its bus are
// those of ftdi_sync_fifo; it adds byte enables, and the rules for USB packets. `clk` is its CLK.
//
// The USB side is that of ftdi_model.vh, in words that have their byte enables above them. A part
// of a word ends a transfer, and no other word comes before `up_room` has had time to fall.
`default_nettype none

module ftdi_ft60x #(
    parameter        WIDTH = 32,  // 16 for an FT600
    parameter [31:0] SEED  = 1
) (
    input  wire clk,
    input  wire awkward,
    output reg  breached,

    output wire [WIDTH/8+WIDTH-1:0] up_data,
    output wire                     up_valid,
    input  wire                     up_room,
    input  wire [WIDTH/8+WIDTH-1:0] down_data,
    input  wire                     down_valid,
    output wire                     down_ready,

    output wire               txe_n,
    output wire               rxf_n,
    input  wire               wr_n,
    input  wire               rd_n,
    input  wire               oe_n,
    output wire [  WIDTH-1:0] chip_data,
    output wire [WIDTH/8-1:0] chip_be,
    input  wire [  WIDTH-1:0] fpga_data,
    input  wire [WIDTH/8-1:0] fpga_be,
    input  wire               fpga_drives
);
    `include "ftdi_model.vh"

    localparam LANES = WIDTH / 8;

    wire written = !wr_n && !txe_n;
    wire ends_transfer = written && !(&fpga_be);

    reg [$clog2(1024/LANES)-1:0] words;  // in the USB packet so far
    reg [3:0] ended;                     // a transfer, in each of the last cycles
    reg was_written;
    initial {words, ended, was_written, breached} = 0;

    // A lane that is not enabled may carry anything.
    wire [WIDTH-1:0] enabled_data;

    genvar lane;
    generate
        for (lane = 0; lane < LANES; lane = lane + 1) begin : lanes
            assign enabled_data[8*lane+:8] = fpga_be[lane] ? fpga_data[8*lane+:8] : 8'd0;
        end
    endgenerate

    wire bus_breached;

    ftdi_sync_fifo #(.WIDTH(LANES + WIDTH), .SEED(SEED)) bus (
        .clk(clk), .awkward(awkward), .breached(bus_breached),
        .up_data(up_data), .up_valid(up_valid), .up_room(up_room && !ends_transfer && ended == 0),
        .down_data(down_data), .down_valid(down_valid), .down_ready(down_ready),
        .txe_n(txe_n), .rxf_n(rxf_n), .wr_n(wr_n), .rd_n(rd_n), .oe_n(oe_n), .siwu_n(1'b1),
        .chip_data({chip_be, chip_data}), .fpga_data({fpga_be, enabled_data}),
        .fpga_drives(fpga_drives)
    );

    always @(posedge clk) begin
        if (written) words <= ends_transfer ? 0 : words + 1'b1;
        {ended, was_written} <= {ended[2:0], ends_transfer, written};

        // verilator lint_off BLKSEQ
        if (bus_breached) breached = 1;
        // verilator lint_on BLKSEQ
        rule(!written || fpga_be[0] && (fpga_be & fpga_be + 1'b1) == 0,
             "the enabled bytes are not the lowest");
        rule(wr_n || !ended[0], "WR# stays low after a part of a word");
        rule(!(was_written && wr_n && !txe_n) || words == 0,
             "WR# rises within a USB packet, after a whole word");
    end
endmodule

`default_nettype wire
