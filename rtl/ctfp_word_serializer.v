// As ctfp_serializer, but gives out the bytes of one word of the ring in each cycle. A long id can
// make an event's first word more than eight bytes, and that word then takes two cycles.
//
//   the word is fetched -> its source is looked up -> its bytes are counted -> they join a packet
//
// It reads ahead into the next packet, so that no cycle is lost between two. All moves in the cycles
// with `ready` high.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_word_serializer #(
    // As in ctfp_core
    parameter                  SOURCES     = 1,
    parameter [32*SOURCES-1:0] IDS         = 0,
    parameter [16*SOURCES-1:0] BYTES       = 5,
    parameter                  EVENT_WORDS = 1,
    parameter                  SOURCE_BITS = 1,
    parameter                  STAMP_BITS  = 27,
    parameter                  RING_BITS   = 8,
    parameter                  SIZE_BITS   = 10
) (
    input wire clk,
    input wire rst,
    input wire ready,

    // To ctfp_ring
    input  wire [RING_BITS-1:0] used,
    input  wire                 held,
    output wire                 fetch,
    input  wire [         63:0] fetched,

    // From ctfp_header_words
    input  wire                 has_packet,
    input  wire [SIZE_BITS-1:0] event_bytes,
    input  wire [         26:0] packet_begin,
    output wire                 packet_taken,

    output wire [63:0] data,  // the bytes above `bytes` mean nothing
    output wire [ 3:0] bytes,
    output wire        last,
    output wire        valid
);
    localparam LENGTH_BITS = $clog2(8 * EVENT_WORDS + 5);
    localparam [31:0] STORED = {{27 - STAMP_BITS{1'b0}}, {STAMP_BITS{1'b1}}, 5'd0};

    reg is_fetched, is_looked_up, is_counted;
    wire counts, looks_up;  // that stage takes a word in this cycle

    // `used` is a cycle old, so it still counts a word that was just fetched. It counts none that a
    // flight recorder has freed, since `held` outlasts the last `skip` by a cycle.
    reg just_fetched;

    assign fetch = looks_up && !held && (used >> 1 != 0 || used[0] && !just_fetched);

    always @(posedge clk) begin
        just_fetched <= fetch;
        if (looks_up) {is_looked_up, is_fetched} <= {is_fetched, fetch};
        if (rst) {is_looked_up, is_fetched} <= 0;
    end

    // Every word is looked up as if it were an event's first.
    reg [SOURCE_BITS-1:0] source;
    wire [LENGTH_BITS-1:0] source_length;
    wire [31:0] source_id;
    wire [4:0] source_tag;
    wire source_in_byte, source_in_word;
    integer b;

    always @* for (b = 0; b < SOURCE_BITS; b = b + 1) source[b] = fetched[b<5?b : 36-b];

    ctfp_table #(.ROWS(SOURCES), .VALUES(BYTES), .ROW_BITS(SOURCE_BITS), .WIDTH(LENGTH_BITS))
        length_of (.row(source), .value(source_length));
    ctfp_event_id #(.SOURCES(SOURCES), .IDS(IDS), .SOURCE_BITS(SOURCE_BITS)) id_of (
        .source(source), .tag(source_tag), .id(source_id),
        .in_byte(source_in_byte), .in_word(source_in_word)
    );

    reg [63:0] word;
    reg [LENGTH_BITS-1:0] length;
    reg [31:0] id;
    reg [4:0] tag;
    reg id_in_byte, id_in_word;

    always @(posedge clk)
        if (looks_up)
            {word, length, id, tag, id_in_byte, id_in_word} <=
                {fetched, source_length, source_id, source_tag, source_in_byte, source_in_word};

    // Counting. `is_rest` marks a first word's second cycle, for the bytes that the id pushed out.
    reg [LENGTH_BITS-1:0] left;
    reg [63:0] counted;
    reg [3:0] counted_bytes;
    reg is_first, is_rest, has_header;

    wire [LENGTH_BITS-1:0] to_go = is_first ? length : left;
    wire [LENGTH_BITS-1:0] most = !is_rest ? 8 : id_in_word ? 4 : 1;
    wire goes_on = to_go > most;
    wire has_rest = is_looked_up && is_first && goes_on && (id_in_byte || id_in_word);

    assign looks_up = counts && !has_rest;

    always @(posedge clk) begin
        if (counts) begin
            counted <= word;
            if (is_first) counted[31:0] <= word[31:0] & STORED | {27'd0, tag};
            if (is_first && id_in_byte) counted[63:32] <= {word[55:32], id[7:0]};
            if (is_first && id_in_word) counted[63:32] <= id;
            if (is_rest) counted[31:0] <= {word[63:40], id_in_word ? word[39:32] : word[63:56]};

            counted_bytes <= goes_on ? most[3:0] : to_go[3:0];
            {is_counted, has_header, is_rest} <= {is_looked_up, is_first, has_rest};
            if (is_looked_up) {left, is_first} <= {to_go - most, !goes_on};
        end
        if (rst) {is_counted, is_rest, is_first} <= 1;
    end

    // The bytes join a packet until it has `event_bytes` of them. With no packet, all stages wait.
    reg [SIZE_BITS-1:0] packet_left;
    reg [26:0] begin_time;
    reg has_events;

    wire [SIZE_BITS-1:0] taken = {{SIZE_BITS - 4{1'b0}}, counted_bytes};
    wire is_between = !has_events || is_counted && packet_left == taken;

    assign counts       = ready && has_events;
    assign packet_taken = ready && is_between && has_packet;

    always @(posedge clk) begin
        if (ready) begin
            if (is_counted) packet_left <= packet_left - taken;
            if (is_between)
                {packet_left, begin_time, has_events} <= {event_bytes, packet_begin, has_packet};
        end
        if (rst) has_events <= 1'b0;
    end

    assign data  = counted | {32'd0, has_header ? {begin_time, 5'd0} & ~STORED : 32'd0};
    assign bytes = counted_bytes;
    assign last  = is_between;
    assign valid = has_events && is_counted;
endmodule

`default_nettype wire
