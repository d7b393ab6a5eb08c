// Whatever the chip's flags do, the synchronous link keeps to the chip's rules, passes each byte
// once and in order both ways, writes in every cycle that it may, and starves neither direction.
// ctfp_sync_bus alone touches the pins; the rest of the link is two of ctfp_cross_fifo.
`default_nettype none

module sync_bus_proof (
    input wire       clk,
    input wire [7:0] tx_data,
    input wire       tx_valid,
    input wire       rx_room,
    input wire       txe_n,
    input wire       rxf_n,
    input wire [7:0] data_in
);
    wire tx_ready, rx_valid, wr_n, rd_n, oe_n, data_drive;
    wire [7:0] rx_data, data_out;

    ctfp_sync_bus dut (
        .clk(clk), .tx_data(tx_data), .tx_valid(tx_valid), .tx_ready(tx_ready), .rx_data(rx_data),
        .rx_valid(rx_valid), .rx_room(rx_room), .txe_n(txe_n), .rxf_n(rxf_n), .wr_n(wr_n),
        .rd_n(rd_n), .oe_n(oe_n), .data_in(data_in), .data_out(data_out), .data_drive(data_drive)
    );

    wire enters = tx_valid && tx_ready, written = !wr_n && !txe_n, read = !rd_n && !rxf_n;

    reg was_oe_n = 1, was_txe_n = 0, drove = 0, was_read = 0, was_written = 0, entered = 0;
    reg had_room = 0;
    reg [7:0] was_data_in;

    always @(posedge clk) begin
        {was_oe_n, was_txe_n, drove, was_data_in} <= {oe_n, txe_n, data_drive, data_in};
        {was_read, was_written, entered}          <= {read, written, enters};
        had_room                                  <= rx_room && !rx_valid;
    end

    // The bytes that are taken and not yet written, oldest first.
    reg [7:0] first, second;
    reg [1:0] bytes = 0;

    always @(posedge clk) begin
        if (written) first <= second;
        if (enters && bytes == written) first <= tx_data;
        else if (enters) second <= tx_data;
        bytes <= bytes + enters - written;
    end

    // For how many cycles each has gone on.
    reg [3:0] undisturbed = 0, write_waits = 0, read_waits = 0;

    always @(posedge clk) begin
        undisturbed <= !txe_n && rxf_n && tx_valid ? undisturbed + (undisturbed != 8) : 0;
        write_waits <= !txe_n && bytes != 0 && !written ? write_waits + 1'b1 : 0;
        read_waits  <= !rxf_n && rx_room && !read ? read_waits + 1'b1 : 0;
    end

    always @* begin
        if (had_room) assume (rx_room);

        oe_leads_rd: assert (rd_n || !oe_n && !was_oe_n);
        wr_follows_txe: assert (wr_n || !was_txe_n);
        one_direction_at_a_time: assert (wr_n || oe_n);
        frees_the_bus_a_cycle_early: assert (oe_n || !data_drive && !drove);
        takes_the_bus_a_cycle_late: assert (!data_drive || was_oe_n);
        drives_what_it_writes: assert (wr_n || data_drive);

        holds_two_at_most: assert (bytes <= 2);
        writes_the_oldest: assert (!written || bytes != 0 && data_out == first);
        hands_on_what_it_reads: assert (rx_valid == was_read);
        hands_it_on_unchanged: assert (!rx_valid || rx_data == was_data_in);
        reads_only_with_room: assert (!rx_valid || rx_room);

        writes_in_every_cycle: assert (undisturbed != 8 || !wr_n);
        writes_are_not_starved: assert (write_waits <= 8);
        reads_are_not_starved: assert (read_waits <= 8);

        streams: cover (undisturbed == 8);
        refused_with_two_inside: cover (!wr_n && txe_n && enters && was_written);
        writes_what_was_refused: cover (written && bytes == 2);
        read_comes_to_nothing: cover (!rd_n && rxf_n);
        reads_while_blocked: cover (read && txe_n && bytes == 2);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire [7:0] \dut.shown , \dut.judged ;
    (* hierconn *) wire \dut.next_full , \dut.again , \dut.shown_is_newer ;

    // A copy, since reaching the register itself would take away its power-up value.
    reg shown_full = 0;
    always @(posedge clk) shown_full <= \dut.next_full ;

    wire judged_is_first = \dut.again && (!shown_full || \dut.shown_is_newer );

    always @* begin
        assert (undisturbed <= 8);
        assert (bytes == {1'b0, shown_full} + \dut.again );
        if (bytes != 0) assert (first == (judged_is_first ? \dut.judged : \dut.shown ));
        if (bytes == 2) assert (second == (judged_is_first ? \dut.shown : \dut.judged ));
    end
`endif
endmodule
