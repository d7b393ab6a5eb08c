// Sends packets as words of 32 or 64 bits. It takes a word of the ring in every cycle, with no
// pause between packets, so it keeps up with the intake whenever the bytes fit through `tx_data`.
//
//   ctfp_framer -> header_words -------------------> queue --+
//                       | size, time, CRC so far             +-> joiner -> skid
//   ring -> word_serializer -> gearbox -> word_crc -> queue --+
//
// A header is still made a byte at a time, but while the events of the packet before it go out. The
// queue of events lets the ring be read while headers and replies go out. The ring is read no faster
// than it is written, so at an event a clock any pause would add up until events were dropped.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_wide_output #(
    // As in ctfp_core
    parameter                  TX_BYTES    = 8,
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

    // From ctfp_framer, with HEADERS_ONLY
    input  wire [ 7:0] header_data,
    input  wire        header_last,
    input  wire        header_valid,
    output wire        header_ready,
    input  wire        replying,
    input  wire [26:0] framed_begin,

    // To ctfp_ring
    input  wire [RING_BITS-1:0] used,
    input  wire                 held,  // by a flight recorder
    output wire                 fetch,
    input  wire [         63:0] fetched,

    output wire [8*TX_BYTES-1:0] tx_data,
    output wire [  TX_BYTES-1:0] tx_last,
    output wire                  tx_valid,
    input  wire                  tx_ready
);
    wire [63:0] new_header, header;
    wire [SIZE_BITS-1:0] event_bytes;
    wire [31:0] header_crc;
    wire [26:0] packet_begin;
    wire [1:0] new_marks, marks;
    wire push_header, has_header, pop_header, header_room;
    wire has_packet, packet_taken, crc_taken;
    wire [1:0] unused_empty, unused_last_place;

    ctfp_header_words #(.SIZE_BITS(SIZE_BITS)) header_words (
        .clk(clk), .rst(rst),
        .data(header_data), .last(header_last), .valid(header_valid), .ready(header_ready),
        .replying(replying), .framed_begin(framed_begin),
        .room(header_room), .push(push_header), .word(new_header),
        .events_follow(new_marks[0]), .is_trailer(new_marks[1]),
        .has_packet(has_packet), .event_bytes(event_bytes), .packet_begin(packet_begin),
        .packet_taken(packet_taken), .crc(header_crc), .crc_taken(crc_taken)
    );

    ctfp_queue #(.WIDTH(66), .DEPTH(32), .IN_RAM(1)) headers (
        .clk(clk), .clear(rst), .push(push_header), .in({new_marks, new_header}),
        .room(header_room), .last_place(unused_last_place[0]), .empty(unused_empty[0]),
        .head_valid(has_header), .head({marks, header}), .pop(pop_header)
    );

    wire [63:0] part, new_events, events;
    wire [3:0] part_bytes, new_last_bytes, last_bytes;
    wire [31:0] crc;
    wire ready, part_last, part_valid, new_events_end, new_events_valid;
    wire room, events_end, has_events, pop_events, has_crc, pop_crc;

    ctfp_word_serializer #(
        .SOURCES(SOURCES), .IDS(IDS), .BYTES(BYTES), .EVENT_WORDS(EVENT_WORDS),
        .SOURCE_BITS(SOURCE_BITS), .STAMP_BITS(STAMP_BITS), .RING_BITS(RING_BITS),
        .SIZE_BITS(SIZE_BITS)
    ) serializer (
        .clk(clk), .rst(rst), .ready(ready),
        .used(used), .held(held), .fetch(fetch), .fetched(fetched),
        .has_packet(has_packet), .event_bytes(event_bytes), .packet_begin(packet_begin),
        .packet_taken(packet_taken),
        .data(part), .bytes(part_bytes), .last(part_last), .valid(part_valid)
    );

    ctfp_gearbox gearbox (
        .clk(clk), .rst(rst), .ready(ready),
        .in_data(part), .in_bytes(part_bytes), .in_last(part_last), .in_valid(part_valid),
        .out_data(new_events), .out_bytes(new_last_bytes), .out_last(new_events_end),
        .out_valid(new_events_valid)
    );

    ctfp_word_crc word_crc (
        .clk(clk), .rst(rst), .header_crc(header_crc), .header_crc_taken(crc_taken),
        .data(new_events), .bytes(new_last_bytes), .last(new_events_end), .valid(new_events_valid),
        .room(room), .ready(ready),
        .has_crc(has_crc), .crc(crc), .last_bytes(last_bytes), .pop(pop_crc)
    );

    ctfp_queue #(.WIDTH(65), .DEPTH(64), .IN_RAM(1)) packed_events (
        .clk(clk), .clear(rst), .push(new_events_valid && ready), .in({new_events_end, new_events}),
        .room(room), .last_place(unused_last_place[1]), .empty(unused_empty[1]),
        .head_valid(has_events), .head({events_end, events}), .pop(pop_events)
    );

    wire [8*TX_BYTES-1:0] word;
    wire [TX_BYTES-1:0] last;
    wire valid, word_ready;

    ctfp_joiner #(.TX_BYTES(TX_BYTES)) joiner (
        .clk(clk), .rst(rst),
        .header(header), .events_follow(marks[0]), .is_trailer(marks[1]),
        .has_header(has_header), .pop_header(pop_header),
        .events(events), .events_end(events_end), .has_events(has_events), .pop_events(pop_events),
        .crc(crc), .last_bytes(last_bytes), .has_crc(has_crc), .pop_crc(pop_crc),
        .data(word), .last(last), .valid(valid), .ready(word_ready)
    );

    ctfp_skid #(.WIDTH(9 * TX_BYTES)) skid (
        .clk(clk), .rst(rst), .in_data({last, word}), .in_valid(valid), .in_ready(word_ready),
        .out_data({tx_last, tx_data}), .out_valid(tx_valid), .out_ready(tx_ready)
    );
endmodule

`default_nettype wire
