// The probe's stages, wired together.
//
//                      control: triggers, filters
//                     /                          \
//   events -> intake -------> words ----------------> ring ---------> serializer --+
//                     \                                                            +-> framer -> skid
//                      rows -> packetizer -> cuts -> descriptors -> headers -------+
//
// For an output of more than a byte, ctfp_wide_output takes the place of the serializer and the skid.
//
// The words and rows wait LATENCY cycles for the triggers. A cycle after its last word has reached
// the ring an event is kept, dropped, or not wanted, and the packetizer's cuts come at that stage.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_pipeline #(
    // As in ctfp_probe
    parameter                  SOURCES         = 1,
    parameter [16*SOURCES-1:0] WIDTHS          = 1,
    parameter [32*SOURCES-1:0] IDS             = 0,
    parameter [16*SOURCES-1:0] GROUPS          = 0,
    parameter                  PACKETS         = 2,
    parameter [         127:0] UUID            = 0,
    parameter [           7:0] STREAM_ID       = 0,
    parameter [           7:0] INSTANCE_ID     = 0,
    parameter                  TX_BYTES        = 1,
    parameter                  CONTROL         = 0,
    parameter                  TRIGGER_BITS    = 0,
    parameter                  COMPARATORS     = 2,
    parameter [         511:0] FIELD_STARTS    = ~0,
    parameter                  TRIGGER_PIN     = 0,
    parameter                  FLIGHT_RECORDER = 0,
    parameter                  METADATA_BYTES  = 0,
    parameter [8*(METADATA_BYTES > 0 ? METADATA_BYTES : 1)-1:0] METADATA = 0,

    // From ctfp_core, which explains them
    parameter [32*SOURCES-1:0] OFFSETS = 0,
    parameter [16*SOURCES-1:0] WORDS = 1, BYTES = 5, GROUP_WIDTHS = 1, GROUP_DEPTHS = 1,
    parameter [   SOURCES-1:0] IN_RAM = 0,
    parameter [          63:0] USED_BITS = ~0,
    parameter PAYLOAD_BITS = 1, EVENT_WORDS = 1, SOURCE_BITS = 1, COMPARED_BITS = 0,
    parameter ROWS = 1, ROWS_IN_RAM = 0, ROWS_SUFFICE = 1, PAUSE = 0,
    parameter AGE_BITS = 4, REQUEST_BITS = 8, WINDOW_BITS = 20, STAMP_BITS = 20,
    parameter RING_BITS = 8, SPARE_WORDS = 7, FULL_WORDS = 122, MOST_WORDS = 124, SIZE_BITS = 10,
    parameter SLOT_BITS = 4, SPARE_SLOTS = 7,
    parameter LOST_BITS = 1, CYCLE_BITS = 1, MISSED_BITS = 4, TALLY_BITS = 10
) (
    input wire clk,
    input wire rst,

    input wire [     SOURCES-1:0] fire,
    input wire [PAYLOAD_BITS-1:0] payload,
    input wire [    AGE_BITS-1:0] now,
    input wire                    flush,

    // With ctfp_domains
    input  wire                 gap,
    input  wire [LOST_BITS-1:0] lost,
    input  wire                 lost_more,
    output wire [  SOURCES-1:0] watched,
    output wire [  SOURCES-1:0] taken,

    input wire [7:0] rx_data,
    input wire       rx_valid,

    output wire [8*TX_BYTES-1:0] tx_data,
    output wire [  TX_BYTES-1:0] tx_last,
    output wire                  tx_valid,
    input  wire                  tx_ready
);
    localparam LATENCY = COMPARED_BITS != 0 ? 2 : 0;

    // From the intake, and as they reach the ring
    wire [63:0] early_word, word;
    wire [SOURCE_BITS-1:0] early_source, source;
    wire [REQUEST_BITS-1:0] early_stamp, stamp;
    wire early_valid, early_first, early_last, valid, first, last;
    wire [3:0] early_row;
    wire busy_row, idle_row, lossy_row, due, refused, host_flush, holding;

    ctfp_intake #(
        .SOURCES(SOURCES), .WIDTHS(WIDTHS), .GROUPS(GROUPS), .OFFSETS(OFFSETS),
        .PAYLOAD_BITS(PAYLOAD_BITS), .GROUP_WIDTHS(GROUP_WIDTHS), .GROUP_DEPTHS(GROUP_DEPTHS),
        .IN_RAM(IN_RAM), .WORDS(WORDS), .EVENT_WORDS(EVENT_WORDS), .PAUSE(PAUSE),
        .ROWS(ROWS), .ROWS_IN_RAM(ROWS_IN_RAM), .ROWS_SUFFICE(ROWS_SUFFICE),
        .AGE_BITS(AGE_BITS), .REQUEST_BITS(REQUEST_BITS), .WINDOW_BITS(WINDOW_BITS),
        .STAMP_BITS(STAMP_BITS), .SOURCE_BITS(SOURCE_BITS)
    ) intake (
        .clk(clk), .rst(rst), .fire(fire), .payload(payload), .now(now),
        .flush(flush || host_flush), .gap(gap), .holding(holding), .refused(refused),
        .stamp(early_stamp), .busy_row(early_row[3]), .idle_row(early_row[2]),
        .lossy_row(early_row[1]), .due(early_row[0]),
        .word(early_word), .source(early_source),
        .valid(early_valid), .first(early_first), .last(early_last)
    );

    ctfp_delay #(.WIDTH(64 + SOURCE_BITS + REQUEST_BITS + 7), .CYCLES(LATENCY)) for_triggers (
        .clk(clk), .rst(rst),
        .early({early_word, early_source, early_stamp, early_valid, early_first, early_last,
                early_row}),
        .late({word, source, stamp, valid, first, last, busy_row, idle_row, lossy_row, due})
    );

    wire new_row = busy_row || idle_row || lossy_row;
    wire full, room, idle, free, crowded, cut, even_if_empty, in_gap, closed;

    ctfp_packetizer packetizer (
        .clk(clk), .rst(rst),
        .busy_row(busy_row), .idle_row(idle_row), .lossy_row(lossy_row), .due(due), .first(first),
        .full(full), .room(room), .free(free),
        .crowded(crowded), .cut(cut), .even_if_empty(even_if_empty), .in_gap(in_gap), .closed(closed)
    );

    // A cycle later, the fate of each event
    reg [REQUEST_BITS-1:0] request_stamp;
    reg ended, was_wanted, was_lossy;
    wire wanted, passing, counting, hit;

    // A row's first word has its time. Unless that is too short, `stamp` need not be built.
    wire [127:0] wide_word = {64'd0, word};
    wire unused_word = &wide_word;

    always @(posedge clk) begin
        if (new_row) request_stamp <= REQUEST_BITS > STAMP_BITS ? stamp : wide_word[5+:REQUEST_BITS];
        {ended, was_wanted, was_lossy} <= {last, last && wanted, lossy_row};
        if (rst) {request_stamp, ended, was_wanted, was_lossy} <= 0;
    end

    wire keep = was_wanted && passing && !in_gap;
    wire drop = was_wanted && passing && in_gap;

    wire [TALLY_BITS-1:0] tally;
    wire tally_is_short, published, commit;

    ctfp_drop_counter #(
        .SOURCES(SOURCES), .LOST_BITS(LOST_BITS), .CYCLE_BITS(CYCLE_BITS),
        .MISSED_BITS(MISSED_BITS), .TALLY_BITS(TALLY_BITS), .LATENCY(LATENCY)
    ) drop_counter (
        .clk(clk), .rst(rst), .fire(fire), .lost(lost), .lost_more(lost_more), .refused(refused),
        .drop(drop), .lossy(was_lossy), .counting(counting),
        .tally(tally), .tally_is_short(tally_is_short), .published(published)
    );

    wire [SIZE_BITS-1:0] bytes;
    wire [2:0] last_bits;

    ctfp_packet_size #(
        .SOURCES(SOURCES), .WIDTHS(WIDTHS), .BYTES(BYTES), .WORDS(WORDS), .SOURCE_BITS(SOURCE_BITS),
        .SIZE_BITS(SIZE_BITS), .FULL_WORDS(FULL_WORDS), .MOST_WORDS(MOST_WORDS)
    ) packet_size (
        .clk(clk), .rst(rst), .source(source), .keep(keep), .cut(cut), .even_if_empty(even_if_empty),
        .bytes(bytes), .last_bits(last_bits), .full(full), .commit(commit)
    );

    wire [63:0] fetched;
    wire [RING_BITS-1:0] kept_until, used, skip_until;
    wire fetch, skip;

    ctfp_ring #(.RING_BITS(RING_BITS), .USED_BITS(USED_BITS)) ring (
        .clk(clk), .rst(rst), .word(word), .valid(valid), .keep(keep), .discard(ended && !keep),
        .kept_until(kept_until), .used(used),
        .fetch(fetch), .fetched(fetched), .skip(skip), .skip_until(skip_until)
    );

    wire [SLOT_BITS-1:0] written_slot, write_slot, slot;
    wire [3:0] write_place;
    wire [15:0] write_word;
    wire wants_sample, sample, write, write_reply;

    ctfp_descriptors #(
        .SLOT_BITS(SLOT_BITS), .SIZE_BITS(SIZE_BITS), .REQUEST_BITS(REQUEST_BITS),
        .TALLY_BITS(TALLY_BITS), .TRIGGERS(COMPARED_BITS)
    ) descriptors (
        .clk(clk), .rst(rst), .stamp(request_stamp), .cut(cut), .commit(commit), .hit(hit),
        .wants_sample(wants_sample), .sample(sample), .idle(idle), .free(free), .crowded(crowded),
        .bytes(bytes), .last_bits(last_bits), .tally(tally), .tally_is_short(tally_is_short),
        .in_gap(in_gap), .published(published), .written_slot(written_slot),
        .write(write), .write_reply(write_reply), .write_slot(write_slot),
        .write_place(write_place), .write_word(write_word)
    );

    // The link's side

    wire [26:0] packet_begin;
    wire [15:0] header_word, rom_page;
    wire [7:0] tag, probe_state, event_data, out_data;
    wire [5:0] header_position;
    wire none_stored, held, available, reply_due, replying, done;
    wire wants_event, out_last, out_valid, ready, none_unread;

    ctfp_outlet #(
        .RING_BITS(RING_BITS), .SLOT_BITS(SLOT_BITS),
        .SPARE_WORDS(SPARE_WORDS), .SPARE_SLOTS(SPARE_SLOTS)
    ) outlet (
        .clk(clk), .rst(rst), .used(used), .commit(commit), .written_slot(written_slot),
        .room(room), .empty(none_stored), .held(held), .available(available),
        .slot(slot), .free(skip || done && !replying)
    );

    ctfp_headers #(
        .UUID(UUID), .STREAM_ID(STREAM_ID), .INSTANCE_ID(INSTANCE_ID), .PACKETS(PACKETS),
        .CONTROL(CONTROL), .TRIGGER_BITS(TRIGGER_BITS), .COMPARATORS(COMPARATORS),
        .METADATA_BYTES(METADATA_BYTES), .METADATA(METADATA), .SLOT_BITS(SLOT_BITS)
    ) headers (
        .clk(clk),
        .write(write), .write_reply(write_reply), .write_slot(write_slot),
        .write_place(write_place), .write_word(write_word),
        .read(ready), .position(header_position), .slot(slot), .replying(replying),
        .rom_page(rom_page), .word(header_word)
    );

    ctfp_framer #(.SIZE_BITS(SIZE_BITS), .HEADERS_ONLY(TX_BYTES > 1 ? 1 : 0)) framer (
        .clk(clk), .rst(rst),
        .available(available), .reply_due(reply_due), .replying(replying), .done(done),
        .tag(tag), .probe_state(probe_state),
        .header_position(header_position), .header_word(header_word),
        .wants_event(wants_event), .packet_begin(packet_begin), .event_data(event_data),
        .out_data(out_data), .out_last(out_last), .out_valid(out_valid), .ready(ready)
    );

    generate
        if (TX_BYTES == 1) begin : narrow
            ctfp_serializer #(
                .SOURCES(SOURCES), .IDS(IDS), .BYTES(BYTES), .EVENT_WORDS(EVENT_WORDS),
                .SOURCE_BITS(SOURCE_BITS), .STAMP_BITS(STAMP_BITS)
            ) serializer (
                .clk(clk), .rst(rst), .ready(ready),
                .wanted(wants_event), .packet_begin(packet_begin), .data(event_data),
                .fetch(fetch), .fetched(fetched)
            );

            ctfp_skid #(.WIDTH(9)) skid (
                .clk(clk), .rst(rst),
                .in_data({out_last, out_data}), .in_valid(out_valid), .in_ready(ready),
                .out_data({tx_last, tx_data}), .out_valid(tx_valid), .out_ready(tx_ready)
            );

            assign none_unread = 1'b1;  // a packet is stored until its events have been read
        end else begin : wide
            ctfp_wide_output #(
                .TX_BYTES(TX_BYTES), .SOURCES(SOURCES), .IDS(IDS), .BYTES(BYTES),
                .EVENT_WORDS(EVENT_WORDS), .SOURCE_BITS(SOURCE_BITS), .STAMP_BITS(STAMP_BITS),
                .RING_BITS(RING_BITS), .SIZE_BITS(SIZE_BITS)
            ) wide_output (
                .clk(clk), .rst(rst),
                .header_data(out_data), .header_last(out_last), .header_valid(out_valid),
                .header_ready(ready), .replying(replying), .framed_begin(packet_begin),
                .used(used), .held(held), .fetch(fetch), .fetched(fetched),
                .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
            );

            // A packet's slot is free once its header is made, while its events may still be in
            // the ring. A flight recorder that started then would hold them back.
            assign none_unread = used == 0;
            assign event_data  = 8'd0;
            wire unused_request = wants_event;
        end

        if (CONTROL != 0) begin : controlled
            wire [$clog2(PACKETS)-1:0] history;

            ctfp_control #(
                .SOURCES(SOURCES), .IDS(IDS), .PACKETS(PACKETS), .TRIGGER_PIN(TRIGGER_PIN),
                .FLIGHT_RECORDER(FLIGHT_RECORDER), .SOURCE_BITS(SOURCE_BITS),
                .COMPARATORS(COMPARATORS), .FIELD_STARTS(FIELD_STARTS),
                .COMPARED_BITS(COMPARED_BITS), .LATENCY(LATENCY)
            ) control (
                .clk(clk), .rst(rst), .rx_data(rx_data), .rx_valid(rx_valid),
                .watched(watched), .taken(taken), .flush(host_flush),
                .word(early_word), .valid(early_valid), .first(early_first),
                .source(source), .last(last),
                .new_row(new_row), .idle_row(idle_row),
                .wanted(wanted), .passing(passing), .counting(counting), .hit(hit), .commit(commit),
                .all_sent(closed && idle && none_stored && none_unread),
                .holding(holding), .keep(history),
                .wants_sample(wants_sample), .sample(sample), .written(idle),
                .reply_due(reply_due), .replied(done && replying),
                .tag(tag), .probe_state(probe_state), .page(rom_page)
            );

            ctfp_recorder #(.PACKETS(PACKETS), .RING_BITS(RING_BITS)) recorder (
                .clk(clk), .rst(rst), .holding(holding), .keep(history),
                .commit(commit), .kept_until(kept_until), .written(idle),
                .held(held), .skip(skip), .skip_until(skip_until)
            );
        end else begin : free_running
            assign {watched, taken, wanted, passing, counting} = {2 * SOURCES + 3{1'b1}};
            assign {host_flush, hit, holding, held, skip, skip_until} = 0;
            assign {wants_sample, reply_due, tag, probe_state, rom_page} = 0;

            wire unused_control =
                &{rx_data, rx_valid, closed, idle, none_stored, none_unread, sample, kept_until};
        end
    endgenerate
endmodule

`default_nettype wire
