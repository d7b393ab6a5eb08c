// Plays steps.txt on the pins of a model, and prints PASS unless the model sees a breach. A step
// is some letters and a number of cycles:
//
//     W R O S   WR#, RD#, OE# or SIWU# is low          L   RXD is low
//     A B       the FPGA drives one byte or another    X   WR# and RXD are unknown
//     F         the chip's buffer is full              -   none of these
//     P G       an FT601 gets one byte, or two with a gap
//
// A cycle is 1 ns for the asynchronous FIFO, and a tenth of a bit for the UART.
`default_nettype none

module rules_bench #(
    parameter LINK = "sync-fifo"
);
    reg [63:0] letters = "-";
    reg clk = 0;

    function has(input [63:0] word, input [7:0] letter);
        integer i;
        begin
            has = 0;
            for (i = 0; i < 8; i = i + 1) has = has || word[8*i+:8] == letter;
        end
    endfunction

    wire unknown = has(letters, "X") ? 1'bx : 1'b0;
    wire breached;

`define HOST_SIDE .clk(clk), .awkward(1'b0), .breached(breached), .up_data(), .up_valid(), \
    .up_room(!has(letters, "F")), .down_valid(1'b1), .down_ready()
`define PINS .txe_n(), .rxf_n(), .wr_n(!has(letters, "W") ^ unknown), .rd_n(!has(letters, "R")), \
    .chip_data(), .fpga_drives(has(letters, "A") || has(letters, "B"))
`define BYTE_WIDE .down_data(8'd0), .siwu_n(!has(letters, "S")), .fpga_data({8{has(letters, "A")}})

    generate
        if (LINK == "sync-fifo") begin : sync_fifo
            ftdi_sync_fifo chip (`HOST_SIDE, `PINS, `BYTE_WIDE, .oe_n(!has(letters, "O")));
        end else if (LINK == "async-fifo") begin : async_fifo
            ftdi_async_fifo #(.CLOCK_HZ(1_000_000_000)) chip (`HOST_SIDE, `PINS, `BYTE_WIDE);
        end else if (LINK == "ft60x") begin : ft60x
            ftdi_ft60x chip (
                `HOST_SIDE, `PINS, .oe_n(!has(letters, "O")), .down_data(36'd0), .chip_be(),
                .fpga_data(32'd0), .fpga_be(has(letters, "P") ? 4'h1 : has(letters, "G") ? 4'h5 : 4'hf)
            );
        end else begin : uart
            ftdi_uart #(.CLOCK_HZ(1000)) chip (
                `HOST_SIDE, .baud(100), .flow_control(1'b1), .strict(1'b1), .up_framing_error(),
                .down_data(8'd0), .rxd(!has(letters, "L") ^ unknown), .txd(), .rts_n()
            );
        end
    endgenerate

    integer steps, cycles;

    initial begin
        steps = $fopen("steps.txt", "r");
        while ($fscanf(steps, "%s %d", letters, cycles) == 2) repeat (2 * cycles) #1 clk = !clk;
        if (!breached) $display("PASS");
        $finish;
    end
endmodule

`default_nettype wire
