// Offered = delivered + dropped + queued, in every cycle, over the intake, the drop counter, the
// queue and the sequencer. An event is delivered when its writer is started. The solver chooses
// how long each job takes, and when a packet is full or the buffer has no room.
`default_nettype none
`include "plain_counter.vh"

module accounting_proof #(
    parameter SOURCES      = 2,
    parameter ADDRESS_BITS = 2,
    parameter LOST_BITS    = 2
) (
    input wire clk, rst, clash, gap, flush, holding, full, room, ending,

    input wire [   SOURCES-1:0] fire,
    input wire [LOST_WIDTH-1:0] lost,
    input wire [          63:0] now
);
    localparam LOST_WIDTH = LOST_BITS > 0 ? LOST_BITS : 1;
    localparam LOW_BITS = LOST_BITS > 0 ? LOST_BITS + 1 : $clog2(SOURCES + 1);
    localparam ROWS = 1 << ADDRESS_BITS;
    localparam WIDTH = SOURCES + 1;

    wire empty, last_place, push, row_cut, owes_row, head_cut, head_valid, retire;
    wire start_open, start_close, busy;
    wire [SOURCES-1:0] row_fired, head_fired, start_event;
    wire [63:0] discarded;

    ctfp_intake #(.SOURCES(SOURCES), .LOST_BITS(LOST_BITS)) intake (
        .clk(clk), .rst(rst), .fire(fire), .payload(1'b0), .clash(clash), .now(now), .flush(flush),
        .holding(holding), .gap(gap), .lost(lost), .empty(empty), .last_place(last_place),
        .push(push), .row_cut(row_cut), .row_fired(row_fired), .discarded(discarded),
        .owes_row(owes_row)
    );

    ctfp_queue #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS)) queue (
        .clk(clk), .rst(rst), .push(push), .row({row_fired, row_cut}), .empty(empty),
        .last_place(last_place), .head({head_fired, head_cut}), .head_valid(head_valid),
        .retire(retire)
    );

    ctfp_sequencer #(.SOURCES(SOURCES)) sequencer (
        .clk(clk), .rst(rst), .head_valid(head_valid), .head_cut(head_cut), .head_fired(head_fired),
        .retire(retire), .full(full), .room(room), .start_open(start_open),
        .start_close(start_close), .start_event(start_event), .busy(busy), .ending(ending)
    );

    // An event offered is dropped unless a row takes it, and is then queued until it is delivered.
    // So the sum holds here by construction, and the contract ties the probe to each of its terms.
    reg was_reset = 1'b0;
    reg [63:0] dropped, published, published_1, published_2;
    reg [7:0] queued;
    reg [SOURCES-1:0] fired;
    reg [LOST_WIDTH-1:0] were_lost;
    reg is_open, leaves, last_cycle, spent, clashed;
    reg [1:0] unreported;  // cycles for which a loss could have been reported

    wire [7:0] offered = $countones(fired) + were_lost;
    wire [7:0] accepted = push ? $countones(row_fired) : 0;
    wire [7:0] refused = offered - accepted;
    wire in_loss = dropped != published;

    always @(posedge clk) begin
        {fired, were_lost, clashed} <= {fire, lost, clash || gap};
        dropped <= dropped + refused;
        queued  <= queued + accepted - (start_event != 0);
        if (push && empty) published <= dropped;
        {published_2, published_1} <= {published_1, published};

        is_open    <= start_open || is_open && !start_close;
        leaves     <= retire;
        last_cycle <= ending;
        spent      <= spent && !empty || push && last_place;
        unreported <= in_loss && empty && !clashed && !push ? unreported + 1 : 0;
        if (rst) begin
            was_reset <= 1'b1;
            {fired, were_lost, clashed, dropped, queued, published, published_1, published_2} <= 0;
            {is_open, leaves, last_cycle, spent, unreported} <= 0;
        end
    end

    always @* begin
        assume (!clash || fire != 0);
        assume (lost == 0 || gap && LOST_BITS > 0);
        if (was_reset) assume (!ending || busy && !last_cycle);
    end

    always @* if (was_reset) begin
        rows_hold_what_fired: assert (!push || (row_fired & ~fired) == 0);
        delivers_one_queued_event: assert (start_event == 0 || $onehot(start_event) && queued != 0);
        delivers_into_a_packet: assert (start_event == 0 || is_open);
        leaves_none_queued: assert (!empty || queued == 0);

        counts_every_drop: assert (discarded == published_2 || published_1 != published_2);
        reports_between_packets: assert (!(push && empty && in_loss) || !is_open && !busy);
        keeps_packets_whole: assert (accepted == 0 || !in_loss || empty);
        reports_without_more_events: assert (unreported < 2);
        owes_nothing_at_rest: assert (owes_row || !in_loss);

        // What the other proofs assume
        keeps_to_the_last_place: assert (!push || !spent || empty);
        retires_only_a_head: assert (!retire || head_valid && !leaves);
        has_a_job_for_every_row:
            assert (!head_valid || busy || !is_open || start_close || start_event != 0);

        reports_an_overflow: cover (discarded == 3 && start_event != 0);
    end

`ifdef CONTRACT_ONLY
    // Examples are found sooner among fewer choices.
    always @* begin
        assume ({now, flush, holding, full} == 0 && room);
        assume (ending == (was_reset && busy && !last_cycle));
    end
`else
    `include "accounting.vh"
`endif
endmodule
