// ctfp_buffer and ctfp_outlet neither lose, repeat nor reorder packets, except that a flight
// recorder drops its oldest, and never the one being sent. The solver picks one word to follow.
`default_nettype none

module buffer_proof #(
    parameter WORD_ADDRESS_BITS = 1,
    parameter SLOT_BITS         = 1
) (
    input wire clk, rst, write, commit, follow, holding, ask_reply, read, free,

    input wire [WORD_ADDRESS_BITS-1:0] write_address, read_address,
    input wire [        SLOT_BITS-1:0] keep,
    input wire [                 15:0] write_word
);
    localparam SLOTS = 1 << SLOT_BITS;
    localparam [15:0] REPLY = 16'hFFFF;

    wire room, free_stored, available, reply_due;
    wire [SLOT_BITS-1:0] write_slot;
    wire [SLOT_BITS:0] stored;
    wire [15:0] stored_word, read_word;

    ctfp_buffer #(.WORD_ADDRESS_BITS(WORD_ADDRESS_BITS), .SLOT_BITS(SLOT_BITS)) buffer (
        .clk(clk), .rst(rst), .room(room), .write_slot(write_slot), .write(write),
        .write_address({write_slot, write_address}), .write_word(write_word), .commit(commit),
        .packets(stored), .read(read), .read_address(read_address), .read_word(stored_word),
        .free(free_stored)
    );

    ctfp_outlet #(.SLOT_BITS(SLOT_BITS)) outlet (
        .clk(clk), .rst(rst), .holding(holding), .keep(keep),
        .ask_reply(ask_reply), .reply_due(reply_due), .reply_word(REPLY),
        .stored(stored), .stored_word(stored_word), .free_stored(free_stored),
        .available(available), .read(read), .read_word(read_word), .free(free)
    );

    (* hierconn *) wire \outlet.replying ;
    (* anyconst *) reg [WORD_ADDRESS_BITS-1:0] place;

    reg was_reset = 1'b0;
    reg [SLOT_BITS:0] packets, ahead;
    reg [15:0] followed;
    reg following, reads_it, reads_reply, was_offered, was_sending;
    reg [1:0] held;
    reg [SLOT_BITS-1:0] last_keep;

    wire sending = available && !\outlet.replying ;
    wire overwrites = free_stored && !(sending && free);
    wire writes_it = write && write_address == place;

    always @(posedge clk) begin
        packets <= packets + commit - free_stored;
        if (writes_it && (following ? ahead == packets : follow))
            {following, followed, ahead} <= {1'b1, write_word, packets - free_stored};
        else if (following && free_stored) {following, ahead} <= {ahead != 0, ahead - 1'b1};

        reads_it    <= read && sending && following && ahead == 0 && read_address == place;
        reads_reply <= read && !sending;
        was_offered <= available && !free;
        was_sending <= sending;
        held        <= {held[0], holding};
        last_keep   <= keep;
        if (rst) {packets, following, reads_it, reads_reply, was_offered, was_sending, held} <= 0;
        if (rst) was_reset <= 1'b1;
    end

    always @* if (was_reset) begin
        assume (room || !write && !commit);
        assume (available || !read);
        assume (read || !free);
    end

    always @* if (was_reset) begin
        counts_its_packets: assert (stored == packets && packets <= SLOTS);
        has_room_until_full: assert (room == (packets < SLOTS));
        frees_only_what_it_has: assert (!(free_stored || sending) || packets != 0);
        frees_what_it_has_sent: assert (!(sending && free) || free_stored);
        sends_the_oldest: assert (!reads_it || read_word == followed);
        sends_a_reply_whole: assert (!reads_reply || read_word == REPLY);
        finishes_what_it_offers: assert (!was_offered || available && sending == was_sending);

        overwrites_only_while_holding: assert (!overwrites || held != 0);
        overwrites_no_packet_in_flight: assert (!overwrites || !sending);
        keeps_its_history: assert (!overwrites || packets > last_keep);
        starts_none_while_holding: assert (!sending || was_sending || !held[0]);

        sends_history: cover (reads_it && packets == SLOTS);
        overwrites_during_a_reply: cover (overwrites && available);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire [SLOT_BITS-1:0] \buffer.read_slot ;
    wire [(16<<SLOT_BITS+WORD_ADDRESS_BITS)-1:0] \buffer.words ;

    wire [SLOT_BITS-1:0] next_free = \buffer.read_slot + packets, slot = \buffer.read_slot + ahead;

    always @* if (was_reset) begin
        assert (write_slot == next_free);
        if (following) assert (ahead <= packets && ahead < SLOTS);
        if (following) assert (\buffer.words [16*{slot, place}+:16] == followed);
    end
`endif
endmodule
