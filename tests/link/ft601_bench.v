// Sends packets one way and numbered bytes the other between ctfp_link_ft601 and the model of its
// chip, through one hazard after another. It prints PASS if every word and byte came once and in
// order, flushes came only between packets and left nothing behind, and no rule was broken.
`timescale 1ps / 1ps
`default_nettype none

module ft601_bench #(
    parameter WIDTH    = 32,
    parameter CLOCK_HZ = 100_000_000,
    parameter CHIP_HZ  = 100_000_000,
    parameter RATE     = 0,    // the fewest bytes a second to a chip that is always ready
    parameter WORDS    = 768,  // for each hazard
    parameter SEED     = 1
);
    localparam LANES = WIDTH / 8, FLUSH_CYCLES = 300;

    integer seed = SEED;

    function integer below(input integer limit);
        below = $unsigned($random(seed)) % limit;
    endfunction

    function chance(input integer percent);
        chance = below(100) < percent;
    endfunction

    function [31:0] nth_word(input integer n);
        nth_word = (n + 1) * 32'h9e37_79b9;
    endfunction

    function [7:0] nth_byte(input integer n);
        nth_byte = n * 167 + 13;
    endfunction

    // The conditions; chances are in percent.
    reg [8*32-1:0] hazard = "CLK starts late";
    integer tx_chance = 100, packet_chance = 100, room_chance = 100, down_chance = 0;
    integer reset_chance = 0;
    reg awkward = 0, clkout_runs = 0, clkout_falters = 0;

    task fail(input [8*48-1:0] text);
        begin
            $display("FAILED in \"%0s\": %0s", hazard, text);
            $finish;
        end
    endtask

    reg clk = 0, clkout = 0;
    always #(5e11 / CLOCK_HZ) clk = !clk;
    initial #137 forever #(5e11 / CHIP_HZ) if (clkout_runs) clkout = !clkout;
    always @(posedge clk) if (clkout_falters && chance(3)) clkout_runs <= !clkout_runs;

    // The probe's side. As in the probe, the stream is unknown until the first reset.
    integer offered = 0, commands = 0, cycles = 0;
    reg rst = 1, tx_valid, may_skip = 0, in_packet = 0;
    reg [3:0] tx_last;
    reg may_flush_after[0:65535];
    wire [7:0] rx_data;
    wire tx_ready, rx_valid;

    always @(posedge clk) begin
        cycles <= cycles + 1;
        rst    <= chance(rst ? 5 * reset_chance : reset_chance);
        if (tx_valid && tx_ready) begin
            offered <= offered + 1;
            in_packet = tx_last == 0;
            may_flush_after[offered+1] = !in_packet;
        end
        if (rst) {in_packet, may_skip, may_flush_after[offered]} = 3'b011;
        if (tx_ready || !tx_valid || rst) begin
            tx_valid <= chance(in_packet ? tx_chance : packet_chance);
            tx_last  <= chance(2) << below(4);
        end
        if (^{tx_ready, rx_valid} === 1'bx) fail("a handshake is unknown");
        if (rst && (tx_ready || rx_valid)) fail("a word passes during reset");
        if (rx_valid) begin
            while (may_skip && commands < queued && rx_data !== nth_byte(commands))
                commands = commands + 1;
            if (rx_data !== nth_byte(commands) || commands >= queued) fail("a wrong command byte");
            commands = commands + 1;
            may_skip = 0;
        end
    end

    // The host's side. It counts bytes, and `seen` of them have been followed by a short packet.
    integer arrived = 0, seen = 0, flushes = 0, queued = 0, down_bytes = LANES;
    reg up_room = 0, down_valid = 0;
    wire [WIDTH-1:0] up_data;
    wire [LANES-1:0] up_be;
    wire [LANES-1:0] down_be = (1 << down_bytes) - 1;
    wire [31:0] expected = nth_word(arrived / 4) >> 8 * (arrived % 4);
    wire [31:0] down_data = {
        nth_byte(queued + 3), nth_byte(queued + 2), nth_byte(queued + 1), nth_byte(queued)
    };
    wire up_valid, down_ready, breached;

    always @(posedge clkout) begin
        if (chance(10)) up_room <= chance(room_chance);
        if (down_valid && down_ready) begin
            queued     <= queued + down_bytes;
            down_bytes <= chance(80) ? LANES : 1 + below(LANES);
        end
        if (down_ready || !down_valid) down_valid <= chance(down_chance);
        if (up_valid && &up_be) begin
            if (up_data !== expected[WIDTH-1:0] || arrived >= 4 * offered) fail("a wrong word");
            arrived <= arrived + LANES;
        end else if (up_valid) begin
            if (up_be !== 1 || up_data !== 0) fail("a flush is not one zero");
            if (arrived % 4 != 0 || !may_flush_after[arrived/4]) fail("a flush within a packet");
            if (arrived == seen) fail("a flush of nothing");
            if (flushes > cycles / FLUSH_CYCLES) fail("too many flushes");
            {seen, flushes} <= {arrived, flushes + 32'd1};
        end
        if (breached) fail("the model saw a breach");
    end

    wire txe_n, rxf_n, wr_n, rd_n, oe_n, fpga_drives;
    wire [WIDTH-1:0] chip_data, fpga_data;
    wire [LANES-1:0] chip_be, fpga_be;

    ctfp_link_ft601 #(.WIDTH(WIDTH), .FLUSH_CYCLES(FLUSH_CYCLES)) link (
        .clk(clk), .rst(rst), .tx_data(tx_valid ? nth_word(offered) : 32'bx), .tx_last(tx_last),
        .tx_valid(tx_valid), .tx_ready(tx_ready), .rx_data(rx_data), .rx_valid(rx_valid),
        .clkout(clkout), .txe_n(txe_n), .rxf_n(rxf_n), .wr_n(wr_n), .rd_n(rd_n), .oe_n(oe_n),
        .data_in(chip_data), .data_out(fpga_data), .be_in(chip_be), .be_out(fpga_be),
        .data_drive(fpga_drives)
    );

    ftdi_ft60x #(.WIDTH(WIDTH), .SEED(SEED)) chip (
        .clk(clkout), .awkward(awkward), .breached(breached),
        .up_data({up_be, up_data}), .up_valid(up_valid), .up_room(up_room),
        .down_data({down_be, down_data[WIDTH-1:0]}), .down_valid(down_valid),
        .down_ready(down_ready),
        .txe_n(txe_n), .rxf_n(rxf_n), .wr_n(wr_n), .rd_n(rd_n), .oe_n(oe_n),
        .chip_data(chip_data), .chip_be(chip_be), .fpga_data(fpga_data), .fpga_be(fpga_be),
        .fpga_drives(fpga_drives)
    );

    localparam real WORD_TIME = 4e12 / RATE;

    // Waits for so many more words and command bytes.
    task pass(input integer up, input integer down);
        integer up_goal, down_goal;
        time limit;
        begin
            {up_goal, down_goal} = {arrived + 32'd4 * up, commands + down};
            limit = $time + WORD_TIME * (30 * up + 300 * down + 3000);
            while (arrived < up_goal || commands < down_goal) begin
                @(posedge clk or posedge clkout);
                if ($time > limit)
                    fail(arrived < up_goal ? "words are stuck" : "commands are stuck");
            end
        end
    endtask

    // Lets the packet end, and waits until the host has seen all that the link took.
    task drain;
        time limit;
        begin
            packet_chance = 0;
            limit = $time + WORD_TIME * 10000;
            while (tx_valid || in_packet || seen != 4 * offered)
                @(negedge clk) if ($time > limit) fail("the last words are never flushed");
        end
    endtask

    time began;

    initial begin
        repeat (600) @(posedge clk);
        clkout_runs = 1;
        pass(768, 0);

        hazard = "full speed";
        began  = $time;
        pass(WORDS, 0);
        $display("%0.0f bytes a second", 4e12 * WORDS / ($time - began));
        if ($time - began > WORDS * WORD_TIME * 1.001) fail("too slow");

        hazard = "both ways saturated";
        down_chance = 100;
        began = $time;
        pass(WORDS, 0);
        if ($time - began > WORDS * WORD_TIME * 1.03) fail("commands slow the words down");
        pass(0, 16);

        hazard = "blocked";
        room_chance = 0;
        pass(0, 64);

        hazard = "awkward chip";
        {awkward, room_chance, down_chance} = {1'b1, 32'd80, 32'd2};
        pass(WORDS, 16);

        hazard = "pauses in and between packets";
        {tx_chance, packet_chance} = {32'd40, 32'd10};
        pass(WORDS, 16);
        awkward = 0;
        pass(WORDS, 16);

        hazard = "resets, and a clock stops";
        {reset_chance, tx_chance, clkout_falters} = {32'd2, 32'd70, 1'b1};
        pass(WORDS / 2, 16);
        {reset_chance, clkout_falters} = 0;
        @(negedge clk) clkout_runs = 1;
        pass(2, 16);

        hazard = "last words";
        {down_chance, room_chance, tx_chance} = {32'd0, 32'd100, 32'd100};
        repeat (3) begin
            drain;
            packet_chance = 100;
            repeat (3) @(posedge clk);
        end
        hazard = "a reset cuts the last packet short";
        wait (in_packet) @(negedge clk) {rst, packet_chance} = {1'b1, 32'd0};
        drain;
        while (commands < queued || down_valid) pass(0, 1);
        $display("PASS");
        $finish;
    end
endmodule

`default_nettype wire
