// Works out every size from the probe's parameters. The stages rely on them to be enough, since no
// stage can make an earlier one wait. Instantiate ctfp_probe, which checks the parameters.
//
// host/gen/sizes.c follows these sums, to tell the user what a probe costs and absorbs. Tools are
// slow at constant functions, so none here compares each source with all the others.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_core #(
    // As in ctfp_probe
    parameter                  SOURCES         = 1,
    parameter [16*SOURCES-1:0] WIDTHS          = 1,
    parameter [32*SOURCES-1:0] IDS             = 0,
    parameter [16*SOURCES-1:0] GROUPS          = 0,
    parameter                  DEPTH           = 1,
    parameter [16*SOURCES-1:0] DEPTHS          = 0,
    parameter                  PACKET_BYTES    = 1024,
    parameter                  PACKETS         = 2,
    parameter                  FLUSH_TICKS     = 64,
    parameter                  EXTERNAL_TIME   = 0,
    parameter [         127:0] UUID            = 0,
    parameter [           7:0] STREAM_ID       = 0,
    parameter [           7:0] INSTANCE_ID     = 0,
    parameter                  TX_BYTES        = 1,
    parameter                  DOMAINS         = 0,
    parameter [ 8*SOURCES-1:0] SOURCE_DOMAINS  = 0,
    parameter                  CONTROL         = 0,
    parameter                  TRIGGER_BITS    = 0,
    parameter                  COMPARATORS     = 2,
    parameter [         511:0] FIELD_STARTS    = ~0,
    parameter                  TRIGGER_PIN     = 0,
    parameter                  FLIGHT_RECORDER = 0,
    parameter                  METADATA_BYTES  = 0,
    parameter [8*(METADATA_BYTES > 0 ? METADATA_BYTES : 1)-1:0] METADATA = 0,
    parameter [16*(DOMAINS > 0 ? DOMAINS : 1)-1:0] CROSSING_DEPTHS = 16,

    parameter PAYLOAD_BITS = 1  // all payloads side by side
) (
    input wire clk,
    input wire rst,

    input wire [(DOMAINS > 0 ? DOMAINS : 1)-1:0] domain_clk,

    input wire [     SOURCES-1:0] fire,
    input wire [PAYLOAD_BITS-1:0] payload,
    input wire [            63:0] time_in,
    input wire                    flush,

    input wire [7:0] rx_data,
    input wire       rx_valid,

    output wire [8*TX_BYTES-1:0] tx_data,
    output wire [  TX_BYTES-1:0] tx_last,
    output wire                  tx_valid,
    input  wire                  tx_ready
);
    function integer min(input integer a, input integer b);
        min = a < b ? a : b;
    endfunction

    function integer max(input integer a, input integer b);
        max = a > b ? a : b;
    endfunction

    function integer item(input [16*SOURCES-1:0] list, input integer index);
        item = {16'd0, list[16*index+:16]};
    endfunction

    function integer largest(input [16*SOURCES-1:0] list);
        integer s;
        begin
            largest = 0;
            for (s = 0; s < SOURCES; s = s + 1) largest = max(largest, item(list, s));
        end
    endfunction

    // Each source: where its payload lies, and its event's words in the ring and bytes on the wire

    function [32*SOURCES-1:0] offsets(input integer sources);
        integer s;
        begin
            offsets = 0;
            for (s = 1; s < sources; s = s + 1)
                offsets[32*s+:32] = offsets[32*(s-1)+:32] + item(WIDTHS, s - 1);
        end
    endfunction

    function [16*SOURCES-1:0] words(input integer sources);
        integer s;
        for (s = 0; s < sources; s = s + 1) words[16*s+:16] = (WIDTHS[16*s+:16] + 16'd95) / 16'd64;
    endfunction

    function [16*SOURCES-1:0] bytes(input integer sources);
        integer s;
        for (s = 0; s < sources; s = s + 1)
            bytes[16*s+:16] = (WIDTHS[16*s+:16] + 16'd7) / 16'd8
                + (IDS[32*s+:32] > 255 ? 16'd8 : IDS[32*s+:32] > 29 ? 16'd5 : 16'd4);
    endfunction

    localparam [32*SOURCES-1:0] OFFSETS = offsets(SOURCES);
    localparam [16*SOURCES-1:0] WORDS = words(SOURCES), BYTES = bytes(SOURCES);
    localparam EVENT_WORDS = largest(WORDS);
    localparam SOURCE_BITS = max($clog2(SOURCES), 1);

    // Each group: the most that any member needs. A number that is no group's has 0.

    function [16*SOURCES-1:0] by_group(input [16*SOURCES-1:0] list, input [15:0] least);
        integer s, g;
        begin
            by_group = 0;
            for (s = 0; s < SOURCES; s = s + 1) begin
                g = item(GROUPS, s);
                if (by_group[16*g+:16] < least) by_group[16*g+:16] = least;
                if (by_group[16*g+:16] < list[16*s+:16]) by_group[16*g+:16] = list[16*s+:16];
            end
        end
    endfunction

    localparam integer LEAST_DEPTH = DEPTH;
    localparam [16*SOURCES-1:0] GROUP_WIDTHS = by_group(WIDTHS, 0);
    localparam [16*SOURCES-1:0] GROUP_WORDS = by_group(WORDS, 0);
    localparam [16*SOURCES-1:0] GROUP_DEPTHS = by_group(DEPTHS, LEAST_DEPTH[15:0]);
    localparam DEEPEST = largest(GROUP_DEPTHS);

    // A queue in block RAM needs about 40 logic cells of its own.
    function needs_ram(input integer depth, input integer width);
        needs_ram = depth > 4 && depth * (width + 1) > 64;
    endfunction

    function [SOURCES-1:0] in_ram(input integer sources);
        integer s;
        for (s = 0; s < sources; s = s + 1)
            in_ram[s] = needs_ram(item(GROUP_DEPTHS, item(GROUPS, s)),
                                  item(GROUP_WIDTHS, item(GROUPS, s)));
    endfunction

    // Over all groups: `each` and `each_word` for an event, times the group's depth if `deep`.
    function integer total(input integer each, input integer each_word, input deep);
        integer g;
        begin
            total = 0;
            for (g = 0; g < SOURCES; g = g + 1)
                if (item(GROUP_DEPTHS, g) != 0)
                    total = total + (deep ? item(GROUP_DEPTHS, g) : 1)
                        * (each + each_word * item(GROUP_WORDS, g));
        end
    endfunction

    localparam GROUP_COUNT = total(1, 0, 1'b0);
    localparam ROW_WORDS = total(0, 1, 1'b0);  // if all fire together
    localparam BURST_WORDS = total(0, 1, 1'b1);  // if they do so until every queue is full

    // The ring. A gap starts while it still has SPARE_WORDS: for a row, for the events that `room`
    // has yet to count, and for one that is written only to be dropped. It takes the longest burst
    // on top of an open packet. A flight recorder's packets must all fit beside the spare words.

    function integer packet_words(input integer sources);
        integer s;
        begin
            packet_words = PACKET_BYTES;
            for (s = 0; s < sources; s = s + 1)
                packet_words =
                    min(packet_words, (PACKET_BYTES - 60) * item(WORDS, s) / item(BYTES, s));
        end
    endfunction

    localparam SPARE_WORDS = ROW_WORDS + 2 * EVENT_WORDS + 4;
    localparam SET_ASIDE = SPARE_WORDS + (CONTROL != 0 ? 8 : 0);
    localparam RING_BITS = $clog2(max(
        max(PACKETS * (PACKET_BYTES / 8), PACKET_BYTES / 8 + BURST_WORDS - ROW_WORDS + SPARE_WORDS),
        max(2 * SPARE_WORDS, SET_ASIDE + PACKETS * EVENT_WORDS)
    ));
    localparam MOST_WORDS =
        max(min(packet_words(SOURCES), ((1 << RING_BITS) - SET_ASIDE) / PACKETS), EVENT_WORDS);

    // Packets. `full` comes late, so a packet may get two of the longest events and a word beyond
    // FULL_WORDS. It must also take as long to fill as ctfp_descriptors takes over it. If it is too
    // small for both, the arbiter makes a pause before each event, which mends both.

    localparam ROUND_CYCLES = TRIGGER_BITS != 0 ? 22 : 18;
    localparam PACKET_CYCLES = ROUND_CYCLES + 4;
    localparam IS_SMALL = MOST_WORDS - 2 * EVENT_WORDS < PACKET_CYCLES;
    localparam FULL_WORDS = IS_SMALL ? MOST_WORDS - EVENT_WORDS + 1 : MOST_WORDS - 2 * EVENT_WORDS;
    localparam FEWEST_EVENTS = (FULL_WORDS + EVENT_WORDS - 1) / EVENT_WORDS;
    localparam PAUSE = IS_SMALL ? max((PACKET_CYCLES - 1) / FEWEST_EVENTS, 2) : 0;

    // Time. The source's number and the stamp share 32 bits of the ring, and a packet's events
    // agree in all the higher bits of their time.

    localparam MOST_STAMP_BITS = 32 - max(SOURCE_BITS, 5);
    localparam WINDOW_BITS = min(max($clog2(FLUSH_TICKS), 6), MOST_STAMP_BITS);
    localparam STAMP_BITS = CONTROL != 0 ? MOST_STAMP_BITS : WINDOW_BITS;

    // The bits of a word that any event uses, as ctfp_intake lays it out
    function [63:0] ones(input integer count);
        ones = ~(~64'd0 << max(count, 0));
    endfunction

    localparam [63:0] USED_BITS = ones(min($clog2(SOURCES), 5)) | ones(STAMP_BITS) << 5
        | ones(SOURCE_BITS - 5) << 37 - SOURCE_BITS
        | ones(largest(WIDTHS)) << 32 | ones(largest(WIDTHS) - 32);

    // Descriptors. Spare slots are for the constants, the open packet, three cuts that `room` has
    // yet to count, those within a row, one that ends the packet and one that starts the gap.

    localparam SPARE_SLOTS = 7 + (ROW_WORDS - 1) / FULL_WORDS + 1;
    localparam SLOT_BITS = $clog2(SPARE_SLOTS + 4
        + max(PACKETS, (1 << RING_BITS) / FULL_WORDS + (DEEPEST >> WINDOW_BITS)));

    // Rows. With registers alone there is at most one for each group. Queues could hold more than
    // are worth a place, so running out of rows is an overrun too.

    localparam ROWS_SUFFICE = DEEPEST == 1;
    localparam ROWS_IN_RAM = needs_ram(GROUP_COUNT + DEEPEST - 1, SOURCES + 6);
    localparam ROWS = GROUP_COUNT + (ROWS_SUFFICE ? 0 : DEEPEST) + (ROWS_IN_RAM ? 1 : 0);

    // A row waits at most for all that the queues can hold, which in block RAM may be twice their
    // depth, and two cycles for its own way through block RAM. A spoilt row may then have any events.
    localparam LONGEST_WAIT = total(PAUSE, 1, 1'b1) * (DEEPEST > 4 ? 2 : 1) + 2
        + (GROUP_COUNT == SOURCES ? total(PAUSE, 1, 1'b0) : (PAUSE + EVENT_WORDS) * SOURCES);
    localparam REQUEST_WAIT = ROUND_CYCLES * (TRIGGER_BITS != 0 ? 7 : 5);
    localparam WAIT_BITS = $clog2(LONGEST_WAIT + 1);
    localparam AGE_BITS = EXTERNAL_TIME != 0 ? 64 : WAIT_BITS + 1;
    localparam REQUEST_BITS = EXTERNAL_TIME != 0 ? 64 : $clog2(LONGEST_WAIT + REQUEST_WAIT) + 1;

    // Losses. A crossing of N rows drains in about N cycles, each with fewer than N of its own.

    function [15:0] deepest_crossing(input integer domains);
        integer d;
        begin
            deepest_crossing = 1;
            for (d = 0; d < domains; d = d + 1)
                if (CROSSING_DEPTHS[16*d+:16] > deepest_crossing)
                    deepest_crossing = CROSSING_DEPTHS[16*d+:16];
        end
    endfunction

    localparam TALLIED_BITS = 2 * $clog2(deepest_crossing(DOMAINS)) + 2;
    localparam LOST_BITS = DOMAINS > 0 ? TALLIED_BITS + SOURCE_BITS : 1;
    localparam CYCLE_BITS = DOMAINS > 0 ? LOST_BITS + 1 : $clog2(SOURCES + 1);

    // To count the losses of so many cycles
    function integer bits_for(input integer cycles);
        bits_for = DOMAINS == 0 && cycles < 1 << 20 && SOURCES < 1 << 10 ? $clog2(SOURCES * cycles + 1)
            : CYCLE_BITS + $clog2(cycles);
    endfunction

    // In a gap the tally waits for four cuts, a carry of the time, a reply's sample and two hits.
    localparam TALLY_ROUNDS = 5 + (CONTROL != 0 ? 1 : 0) + (TRIGGER_BITS != 0 ? 2 : 0);
    localparam TALLY_WAIT = ROUND_CYCLES * (TALLY_ROUNDS + 1);
    localparam MISSED_BITS = min(bits_for(LONGEST_WAIT + 1), 50);
    localparam TALLY_BITS = min(bits_for(LONGEST_WAIT + TALLY_WAIT) + 1, 60);

    wire [SOURCES-1:0] local_fire, watched, taken;
    wire [PAYLOAD_BITS-1:0] local_payload;
    wire [LOST_BITS-1:0] lost;
    wire [AGE_BITS-1:0] now;
    wire gap, lost_more;

    generate
        if (DOMAINS > 0) begin : several_clocks
            ctfp_domains #(
                .SOURCES(SOURCES), .WIDTHS(WIDTHS), .DOMAINS(DOMAINS),
                .SOURCE_DOMAINS(SOURCE_DOMAINS), .CROSSING_DEPTHS(CROSSING_DEPTHS),
                .OFFSETS(OFFSETS), .PAYLOAD_BITS(PAYLOAD_BITS),
                .MISSED_BITS(TALLIED_BITS), .LOST_BITS(LOST_BITS)
            ) domains (
                .domain_clk(domain_clk), .domain_fire(fire), .domain_payload(payload),
                .clk(clk), .rst(rst), .fire(local_fire), .payload(local_payload),
                .gap(gap), .lost(lost), .lost_more(lost_more), .watched(watched), .taken(taken)
            );
        end else begin : one_clock
            assign {local_fire, local_payload, gap, lost, lost_more} = {fire, payload, 3'd0};
            wire unused_clocks = &{domain_clk, watched};
        end

        if (EXTERNAL_TIME != 0) begin : external
            assign now = time_in;
        end else begin : own
            reg [AGE_BITS-1:0] cycles;
            always @(posedge clk) cycles <= rst ? 0 : cycles + 1'b1;
            assign now = cycles;
            wire unused_time = &time_in;
        end
    endgenerate

    ctfp_pipeline #(
        .SOURCES(SOURCES), .WIDTHS(WIDTHS), .IDS(IDS), .GROUPS(GROUPS), .PACKETS(PACKETS),
        .UUID(UUID), .STREAM_ID(STREAM_ID), .INSTANCE_ID(INSTANCE_ID), .TX_BYTES(TX_BYTES),
        .CONTROL(CONTROL), .TRIGGER_BITS(TRIGGER_BITS), .TRIGGER_PIN(TRIGGER_PIN),
        .COMPARATORS(COMPARATORS), .FIELD_STARTS(FIELD_STARTS), .USED_BITS(USED_BITS),
        .FLIGHT_RECORDER(FLIGHT_RECORDER), .METADATA_BYTES(METADATA_BYTES), .METADATA(METADATA),
        .OFFSETS(OFFSETS), .PAYLOAD_BITS(PAYLOAD_BITS), .WORDS(WORDS), .BYTES(BYTES),
        .EVENT_WORDS(EVENT_WORDS), .SOURCE_BITS(SOURCE_BITS),
        .GROUP_WIDTHS(GROUP_WIDTHS), .GROUP_DEPTHS(GROUP_DEPTHS), .IN_RAM(in_ram(SOURCES)),
        .ROWS(ROWS), .ROWS_IN_RAM(ROWS_IN_RAM ? 1 : 0), .ROWS_SUFFICE(ROWS_SUFFICE ? 1 : 0),
        .PAUSE(PAUSE), .AGE_BITS(AGE_BITS), .REQUEST_BITS(REQUEST_BITS),
        .WINDOW_BITS(WINDOW_BITS), .STAMP_BITS(STAMP_BITS),
        .RING_BITS(RING_BITS), .SPARE_WORDS(SPARE_WORDS),
        .FULL_WORDS(FULL_WORDS), .MOST_WORDS(MOST_WORDS), .SIZE_BITS($clog2(PACKET_BYTES)),
        .SLOT_BITS(SLOT_BITS), .SPARE_SLOTS(SPARE_SLOTS),
        .LOST_BITS(LOST_BITS), .CYCLE_BITS(CYCLE_BITS), .MISSED_BITS(MISSED_BITS),
        .TALLY_BITS(TALLY_BITS), .COMPARED_BITS(min(TRIGGER_BITS, max(largest(WIDTHS), 1)))
    ) pipeline (
        .clk(clk), .rst(rst),
        .fire(local_fire & taken), .payload(local_payload), .now(now), .flush(flush),
        .gap(gap), .lost(lost), .lost_more(lost_more), .watched(watched), .taken(taken),
        .rx_data(rx_data), .rx_valid(rx_valid),
        .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
    );
endmodule

`default_nettype wire
