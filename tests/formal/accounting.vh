// The invariants of accounting.v.
(* hierconn *) wire [ADDRESS_BITS-1:0] \queue.write_address , \queue.read_address ;
(* hierconn *) wire [ADDRESS_BITS:0] \queue.level ;
(* hierconn *) wire \queue.fetch , \queue.pop ;
wire [ROWS*WIDTH-1:0] \queue.rows ;

(* hierconn *) wire \sequencer.packet_open , \sequencer.fresh , \sequencer.events_left ;
(* hierconn *) wire \sequencer.last_cycle ;
(* hierconn *) wire [SOURCES-1:0] \sequencer.written ;

(* hierconn *) wire \intake.in_gap , \intake.packet_open , \intake.mark , \intake.mark_again ;
(* hierconn *) wire \intake.cut_due , \intake.any_fired , \intake.clashed ;
(* hierconn *) wire [SOURCES-1:0] \intake.fired ;
(* hierconn *) wire [LOST_WIDTH-1:0] \intake.were_lost ;

(* hierconn *) wire [LOW_BITS-1:0] \intake.drop_counter.dropped , \intake.drop_counter.low ;
(* hierconn *) wire [63:LOW_BITS] \intake.drop_counter.high ;
(* hierconn *) wire \intake.drop_counter.carry ;

wire [ADDRESS_BITS:0] rows = \queue.level ;
wire [ADDRESS_BITS-1:0] oldest = \queue.read_address - head_valid, next_free = oldest + rows;
wire head_is_done = busy && !\sequencer.events_left ;

// Walks the queue as the sequencer will.
reg [ADDRESS_BITS-1:0] place;
reg [SOURCES-1:0] events;
reg [7:0] stored;
reg cut, will_be_open, markers_cut;
integer row;

always @* begin
    {stored, will_be_open, markers_cut} = {8'd0, is_open, 1'b1};
    for (row = 0; row < ROWS; row = row + 1) begin
        place = oldest + row;
        {events, cut} = \queue.rows [WIDTH*place+:WIDTH];
        if (row == 0) events = events & ~\sequencer.written ;
        if (row < rows && !(row == 0 && head_is_done)) begin
            stored = stored + $countones(events);
            if (events == 0 && will_be_open && !cut) markers_cut = 1'b0;
            will_be_open = events != 0 || !will_be_open;
        end
    end
end

wire [63:0] counted = {\intake.drop_counter.high + \intake.drop_counter.carry ,
                       \intake.drop_counter.low } + \intake.drop_counter.dropped ;
wire [SOURCES-1:0] waiting = head_fired & ~\sequencer.written ;

always @* if (was_reset) begin
    assert (rows <= ROWS && \queue.write_address == next_free && \queue.pop == leaves);
    assert (head_valid ? rows != 0 : !busy && \sequencer.written == 0);
    assert (!empty || rows == 0);
    if (head_valid) assert ({head_fired, head_cut} == \queue.rows [WIDTH*oldest+:WIDTH]);
    if (\queue.fetch ) assert (head_valid ? leaves && rows > 1 : rows != 0);
    if (!spent) assert (rows < ROWS - 1 || last_place && rows < ROWS);

    assert (\sequencer.packet_open == is_open && \sequencer.last_cycle == last_cycle);
    assert (leaves == (last_cycle && !\sequencer.events_left ) && (busy || !last_cycle));
    if (busy) assert (\sequencer.events_left == (waiting != 0));
    if (head_valid && !busy && waiting == 0) assert (\sequencer.written == 0);
    if (is_open && !busy && !\sequencer.fresh ) assert (head_valid && waiting != 0);

    assert (queued == stored && markers_cut);
    assert (will_be_open == (\intake.packet_open || \intake.mark_again ));
    assert (\intake.fired == fired && \intake.were_lost == were_lost && \intake.clashed == clashed);
    assert (\intake.any_fired == (fired != 0 || clashed) && (were_lost == 0 || clashed));
    assert (\intake.in_gap ? !\intake.packet_open : !in_loss && !spent && !\intake.mark_again );
    if (\intake.mark ) assert (empty && !\intake.mark_again );
    if (\intake.mark && !\intake.in_gap ) assert (\intake.packet_open && \intake.cut_due );
    if (\intake.mark_again ) assert (rows <= 2 && !spent && !empty);
    if (!\intake.packet_open && !\intake.in_gap ) assert (rows <= 1 && !last_place);
    if (empty) assert (!last_place);

    assert (counted == dropped);
end
