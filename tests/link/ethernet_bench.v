// A PHY and a probe around ctfp_link_ethernet, for ethernet.py to drive through standard input:
//
//   r COUNT BYTE...   a frame arrives, after a preamble
//   p COUNT BYTE...   the probe has a packet to give
//   w COUNT           wait for so many bytes' time, and print `done`
//   x 0               a reset
//
// It prints `frame TIME HEX` for what the link sends, preamble and all, and `command HEX`.
`timescale 1ps / 1ps

module ethernet_bench #(
    parameter PHY_BITS = 8,
    parameter TX_BYTES = 1,
    parameter CLOCK_PS = 8000,
    parameter PAUSES   = 0   // the probe rests in one cycle of four
);
    localparam PHY_PS = PHY_BITS == 8 ? 8000 : PHY_BITS == 4 ? 40000 : 20000;
    localparam SYMBOLS = 8 / PHY_BITS, STDIN = 32'h8000_0000;

    reg clk = 0, rst = 0, tx_clk = 0, own_rx_clk = 0;
    wire rx_clk = PHY_BITS == 2 ? tx_clk : own_rx_clk;
    always #(CLOCK_PS / 2) clk = !clk;
    always #(PHY_PS / 2) tx_clk = !tx_clk;
    always #(PHY_PS / 2 - PHY_PS / 2000) own_rx_clk = !own_rx_clk;  // five times what is allowed

    reg [8*TX_BYTES-1:0] tx_data = 0;
    reg [TX_BYTES-1:0] tx_last = 0;
    reg [PHY_BITS-1:0] rxd = 0;
    reg tx_valid = 0, rx_dv = 0;
    wire [PHY_BITS-1:0] txd;
    wire [7:0] rx_data;
    wire tx_ready, rx_valid, tx_en;

`ifdef GENERATED  // a whole probe, with more events than the line carries
    reg [31:0] cycle = 0;
    always @(posedge clk) cycle <= rst ? 0 : cycle + 1;
    assign {tx_ready, rx_valid} = 0;

    tracer tracer (
        .clk(clk), .rst(rst), .tick_fire(1'b1), .tick_n(cycle), .ctfp_rx_clk(rx_clk), .ctfp_rxd(rxd),
        .ctfp_rx_dv(rx_dv), .ctfp_tx_clk(tx_clk), .ctfp_txd(txd), .ctfp_tx_en(tx_en)
    );
`else
    ctfp_link_ethernet #(
        .PHY_BITS(PHY_BITS), .TX_BYTES(TX_BYTES), .IP_ADDRESS(32'hC633_64FE), .UDP_PORT(16'hABCD),
        .MAC_ADDRESS(48'h0A_1B_2C_3D_4E_5F), .LEASE_BITS(12 + $clog2(SYMBOLS))
    ) link (
        .clk(clk), .rst(rst), .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid),
        .tx_ready(tx_ready), .rx_data(rx_data), .rx_valid(rx_valid),
        .phy_rx_clk(rx_clk), .phy_rxd(rxd), .phy_rx_dv(rx_dv),
        .phy_tx_clk(tx_clk), .phy_txd(txd), .phy_tx_en(tx_en)
    );
`endif

    reg [8:0] queue[0:65535];  // each byte, under whether it is a packet's last
    integer given = 0, queued = 0, lane;

    always @(posedge clk) begin
        if (rx_valid) $display("command %h", rx_data);
        if (!tx_valid || tx_ready || rst) begin
            {tx_data, tx_last, tx_valid} <= 0;
            if (rst) given = queued;
            if (given < queued && (!PAUSES || $random % 4 != 0)) begin
                tx_valid <= 1;
                for (lane = 0; lane < TX_BYTES; lane = queue[given-1][8] ? TX_BYTES : lane + 1) begin
                    {tx_last[lane], tx_data[8*lane+:8]} <= queue[given];
                    given = given + 1;
                end
            end
        end
    end

    reg [PHY_BITS-1:0] sent[0:8191];
    reg [7:0] octet;
    integer symbols = 0, at;

    always @(posedge tx_clk)
        if (tx_en !== 1'b0) begin
            sent[symbols] = txd;
            symbols = symbols + 1;
        end else if (txd !== 0 || symbols % SYMBOLS != 0) begin
            $display("breach of the PHY's rules");
        end else if (symbols) begin
            $write("frame %0d ", ($time / PHY_PS - symbols) / SYMBOLS);
            for (at = 0; at < symbols; at = at + 1) begin
                octet = {sent[at], octet} >> PHY_BITS;
                if (at % SYMBOLS == SYMBOLS - 1) $write("%h", octet);
            end
            $display;
            symbols = 0;
        end

    // With `fading`, an RMII PHY has lost the carrier but still has data.
    task receive(input [7:0] value, input valid, input fading);
        integer s;
        for (s = 0; s < SYMBOLS; s = s + 1)
            @(posedge rx_clk) begin
                rxd   <= value >> PHY_BITS * s;
                rx_dv <= valid && !(fading && PHY_BITS == 2 && s % 2 == 0);
            end
    endtask

    reg [7:0] order, value;
    integer count, i, found;

    initial begin
        while ($fscanf(STDIN, " %c %d", order, count) == 2)
            case (order)
                "r": begin
                    if (PHY_BITS == 2) receive(0, 1, 0);  // the carrier comes before the preamble
                    repeat (1 + {$random} % 7) receive(8'h55, 1, 0);
                    receive(8'hD5, 1, 0);
                    for (i = 1; i <= count; i = i + 1) begin
                        found = $fscanf(STDIN, "%h", value);
                        receive(value, 1, i > count - 2);
                    end
                    repeat (8) receive(0, 0, 0);
                end
                "p":
                    for (i = 1; i <= count; i = i + 1) begin
                        found = $fscanf(STDIN, "%h", value);
                        queue[queued] = {i == count, value};
                        queued = queued + 1;
                    end
                "w": begin
                    repeat (count * SYMBOLS) @(posedge tx_clk);
                    $display("done");
                    $fflush;
                end
                "x": begin
                    @(posedge clk) rst <= 1;
                    @(posedge clk) rst <= 0;
                    @(posedge clk);
                end
            endcase
        $finish;
    end
endmodule
