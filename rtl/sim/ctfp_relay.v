// For simulation only: passes the real probe's packets to the ctfp_sink beside it, which must be
// named ctfp_to_file. It exists only if CTFP_SINK is defined.
//
// With PACED it does so from the start. No clock runs after $finish, so the probe cannot send its
// last packets then. The relay therefore remembers what the probe has kept and dropped, and when a
// run ends it has the sink make those packets.
//
// Without PACED it waits until a host speaks, whose commands then decide what is recorded. The sink
// has the events up to then already, so the relay takes those out of the probe's packets.
`ifdef CTFP_SINK
`begin_keywords "1800-2005"
`default_nettype none
// verilator lint_off TIMESCALEMOD
// verilator lint_off BLKSEQ
// verilator lint_off WIDTH
// verilator lint_off UNUSED

module ctfp_relay #(
    // As in ctfp_probe and ctfp_sink
    parameter                  SOURCES      = 1,
    parameter [16*SOURCES-1:0] WIDTHS       = 8,
    parameter [32*SOURCES-1:0] IDS          = 0,
    parameter                  PAYLOAD_BITS = 8,
    parameter                  PACKET_BYTES = 1024,
    parameter                  TX_BYTES     = 1,
    parameter                  STRIDE       = 64,

    parameter PACED       = 0,
    parameter HISTORY     = PACED ? 65536 : 1,  // events; if more are owed, they count as dropped
    parameter IDLE_CYCLES = 4096  // of silence before `flush` asks for a packet, without PACED
) (
    input wire clk,
    input wire rst,

    // Events as they reach the probe's intake, and from ctfp_transit what the crossings do
    input wire [     SOURCES-1:0] fire,
    input wire [PAYLOAD_BITS-1:0] payload,
    input wire [            31:0] lost,
    input wire [            31:0] held,
    input wire [     SOURCES-1:0] holding,

    // Their fates, in order. `keep` comes a cycle earlier than `dropped` would.
    input wire        keep,
    input wire [63:0] dropped,

    input wire [8*TX_BYTES-1:0] tx_data,
    input wire [  TX_BYTES-1:0] tx_last,
    input wire                  tx_passes,
    input wire                  tx_valid,
    input wire                  rx_valid,

    output reg flush,
    output reg has_host
);
    localparam STDERR = 32'h8000_0002;
    localparam STREAM_AT = 8 * 20, CONTENT_SIZE_AT = 8 * 24, SEQUENCE_AT = 8 * 26;
    localparam DISCARDED_AT = 8 * 32, END_AT = 8 * 40, BEGIN_AT = 8 * 48, EVENTS_AT = 8 * 56;

    // Counts since reset. Offered events are judged, and those that are kept are then delivered.
    reg [63:0] now, offered, judged, kept, delivered, next_number;
    reg was_reset, was_kept, is_in_gap, has_forgotten, has_skipped, unused;
    integer received, idle;

    // Events that the sink had before the host spoke: how many have yet to show in a packet, how many
    // never will, and the cycle from which each source has no more of them.
    reg [63:0] copies, excused, handed_over, settled;
    reg [63:0] fresh_from[0:SOURCES-1];
    reg had_host, is_renumbered;

    function clear(input unused_input);
        begin
            {now, offered, judged, kept, delivered, next_number, copies, excused} = 0;
            {was_kept, has_forgotten, has_skipped, had_host, is_renumbered, received} = 0;
            {is_in_gap, clear} = 0;
        end
    endfunction

    initial {was_reset, has_host, flush, idle} = 0;
    initial unused = clear(0);

    // What the probe has taken in. Event number n is at n % HISTORY.

    reg [63:0] waiting_times[0:HISTORY-1], kept_times[0:HISTORY-1];
    reg [STRIDE-1:0] waiting_bits[0:HISTORY-1], kept_bits[0:HISTORY-1];
    reg waiting_is_lost[0:HISTORY-1];
    reg [63:0] drops_before[0:HISTORY-1], gaps_before[0:HISTORY-1];
    reg [63:0] gap_begin, gap_latest;

    function offer(input [STRIDE-1:0] bits, input is_lost);
        begin
            waiting_times[offered%HISTORY] = now;
            waiting_bits[offered%HISTORY] = bits;
            waiting_is_lost[offered%HISTORY] = is_lost;
            offered = offered + 1;
            if (offered > judged + HISTORY) has_forgotten = 1'b1;
            offer = 1'b0;
        end
    endfunction

    task offer_fired(input [SOURCES-1:0] fired);
        integer s, offset;
        reg [STRIDE-1:0] value;
        reg [31:0] id;
        begin
            offset = 0;
            if (^fired === 1'bx) unused = ctfp_to_file.check_strobes(now, fired);
            for (s = 0; s < SOURCES; s = s + 1) begin
                if (fired[s]) begin
                    id = IDS[32*s+:32];
                    value = payload >> offset & ~({STRIDE{1'b1}} << WIDTHS[16*s+:16]);
                    if (^value === 1'bx) unused = ctfp_to_file.warn(now, id, 0);
                    unused = offer(id > 255 ? {value, id, now[26:0], 5'd31}
                                   : id > 29 ? {value, id[7:0], now[26:0], 5'd30}
                                   : {value, now[26:0], id[4:0]}, 0);
                end
                offset = offset + WIDTHS[16*s+:16];
            end
        end
    endtask

    function judge_kept(input unused_input);
        begin
            kept_times[kept%HISTORY] = waiting_times[judged%HISTORY];
            kept_bits[kept%HISTORY] = waiting_bits[judged%HISTORY];
            drops_before[kept%HISTORY] = judged - kept;
            gaps_before[kept%HISTORY] = gap_begin;
            {judged, kept} = {judged + 64'd1, kept + 64'd1};
            {is_in_gap, judge_kept} = 0;
        end
    endfunction

    function judge_dropped(input [63:0] events);
        begin
            if (!is_in_gap) gap_begin = waiting_times[judged%HISTORY];
            judged = judged + events;
            gap_latest = waiting_times[(judged-1)%HISTORY];
            {is_in_gap, judge_dropped} = 2'b10;
        end
    endfunction

    // What the probe has sent

    reg [8*PACKET_BYTES+STRIDE-1:0] packet;

    // All that the file must count as dropped if nothing more comes. Nobody knows how many events a
    // flight recorder has overwritten.
    function [63:0] shortfall(input unused_input);
        reg [63:0] due;
        begin
            due = has_host ? judged : offered;
            shortfall = has_skipped || due < delivered + copies ? 0 : due - delivered - copies;
        end
    endfunction

    task copy_packet;
        integer at;
        begin
            unused = ctfp_to_file.show_magic(1);
            for (at = 4; at < received; at = at + 1) unused = ctfp_to_file.file.put(packet[8*at+:8], 1);
            ctfp_to_file.has_magic = 1'b0;
        end
    endtask

    task pass_events;
        reg [63:0] first, last, count, fired;
        reg is_fresh;
        integer at;
        begin
            {first, last} = {packet[BEGIN_AT+:64], packet[END_AT+:64]};
            count = packet[DISCARDED_AT+:64];
            is_fresh = is_renumbered && last >= handed_over;
            if (packet[SEQUENCE_AT+:48] != next_number) has_skipped = 1'b1;
            ctfp_to_file.packets = ctfp_to_file.packets + packet[SEQUENCE_AT+:48] - next_number;
            next_number = packet[SEQUENCE_AT+:48] + 1;

            if (is_fresh) unused = ctfp_to_file.begin_packet(first > handed_over ? first : handed_over);
            for (
                at = EVENTS_AT;
                at < packet[CONTENT_SIZE_AT+:16];
                at = at + (ctfp_to_file.bits_of(packet[at+:64]) + 7) / 8 * 8
            ) begin
                delivered = delivered + 1;
                fired = {first[63:27], packet[at+5+:27]};
                if (is_renumbered) begin
                    if (fired < fresh_from[ctfp_to_file.source_of(packet[at+:64])]) copies = copies - 1;
                    else unused = ctfp_to_file.add(packet[at+:STRIDE]);
                end
            end

            if (is_renumbered && ctfp_to_file.ended <= settled)
                excused = count[62:0] < copies ? count[62:0] : copies;
            ctfp_to_file.discarded = {count[63] && count[62:0] != excused, count[62:0] - excused[62:0]};
            if (is_fresh) unused = ctfp_to_file.end_packet(last);
            if (!is_renumbered) begin
                copy_packet;
                {ctfp_to_file.packets, ctfp_to_file.ended} = {next_number, last};
            end
            ctfp_to_file.discarded[63] = 1'b0;
        end
    endtask

    task pass_packet;
        begin
            if (packet[STREAM_AT+:8] == 255) copy_packet;
            else pass_events;
            unused = ctfp_to_file.show_magic(shortfall(0) > ctfp_to_file.discarded);
        end
    endtask

    // Until the host speaks, the packets are only counted.
    task skim;
        integer at;
        begin
            next_number = next_number + 1;
            for (
                at = EVENTS_AT;
                at < packet[CONTENT_SIZE_AT+:16];
                at = at + (ctfp_to_file.bits_of(packet[at+:64]) + 7) / 8 * 8
            )
                delivered = delivered + 1;
        end
    endtask

    task receive;
        begin
            packet[8*received+:8*TX_BYTES] = tx_data;
            received = received + (tx_last == 0 ? TX_BYTES : $clog2(tx_last) + 1);
            if (tx_last != 0 && (PACED || has_host)) pass_packet;
            else if (tx_last != 0) skim;
            if (tx_last != 0) received = 0;
        end
    endtask

    task hand_over;
        integer s;
        begin
            if (!had_host) begin
                unused = ctfp_to_file.send(now);
                copies = offered + held - delivered;
                is_renumbered = ctfp_to_file.packets != 0 || copies != 0;
                {handed_over, settled} = {2{now}};
                for (s = 0; s < SOURCES; s = s + 1) fresh_from[s] = now;
            end
            for (s = 0; s < SOURCES; s = s + 1) if (holding[s]) {fresh_from[s], settled} = {2{now + 64'd1}};
            had_host = 1'b1;
        end
    endtask

    // What the probe has not sent when a run ends

    function make_gap(input [63:0] from, input [63:0] count);
        begin
            make_gap = 1'b0;
            if (!ctfp_to_file.is_open && (ctfp_to_file.packets == 0 || ctfp_to_file.ended < from))
                make_gap = ctfp_to_file.begin_packet(from);
            make_gap = ctfp_to_file.end_packet(from);
            ctfp_to_file.discarded = count;
        end
    endfunction

    function add_kept(input unused_input);
        integer k;
        begin
            add_kept = 1'b0;
            while (judged < offered) begin
                k = judged % HISTORY;
                // No `else`: version 5.006 of Verilator would fold the two, and make both calls.
                add_kept = waiting_is_lost[k] || is_in_gap && waiting_times[k] == gap_latest;
                if (add_kept) unused = judge_dropped(1);
                if (!add_kept) unused = judge_kept(0);
            end
            while (delivered < kept && kept - delivered <= HISTORY) begin
                k = delivered % HISTORY;
                if (drops_before[k] > ctfp_to_file.discarded)
                    unused = make_gap(gaps_before[k], drops_before[k]);
                unused = ctfp_to_file.make_room(kept_times[k]);
                unused = ctfp_to_file.add(kept_bits[k]);
                delivered = delivered + 1;
            end
        end
    endfunction

    function complete(input unused_input);
        reg knows_gap;
        begin
            complete = 1'b0;
            if (now != 0 && (PACED || has_host)) begin
                if (!PACED && !had_host) copies = offered - delivered;
                if (!has_host) repeat (held) unused = offer(0, 1);
                if (!has_host && !has_forgotten) unused = add_kept(0);
                knows_gap = !has_host && !has_forgotten && delivered == kept;
                if (shortfall(0) > ctfp_to_file.discarded) begin
                    unused = make_gap(knows_gap ? gap_begin : ctfp_to_file.ended, shortfall(0));
                    unused = ctfp_to_file.begin_packet(now);
                end
                if (ctfp_to_file.has_magic && !ctfp_to_file.is_open)
                    unused = ctfp_to_file.begin_packet(now);
                unused = ctfp_to_file.send(now);
                complete = !has_host;
            end
        end
    endfunction

    function finish(input unused_input);
        begin
            finish = complete(0);
            now = 0;
        end
    endfunction

    // For a simulation that dies, perhaps at an edge that only the sink has counted.
    task rescue;
        begin
            if (was_reset && !rst && now + 1 == ctfp_to_file.now[0]) begin
                offer_fired(fire & ~holding);
                now = now + 1;
            end
            unused = finish(0);
        end
    endtask

    function explain(input unused_input);
        begin
            if (PACED && now != 0 && held != 0 && !has_host)
                $fdisplay(STDERR, "%m: %0s %0d, which the trace counts as dropped",
                          "events still crossing from other clocks as the run ended:", held);
            explain = 1'b0;
        end
    endfunction

    always @(posedge clk) begin
        if (rst) begin
            unused = explain(0);
            if (PACED || has_host) unused = ctfp_to_file.end_run(now, complete(0));
            unused = clear(0);
            was_reset = 1'b1;
            has_host <= 1'b0;
        end else if (was_reset) begin
            if (rx_valid === 1'b1) has_host <= 1'b1;
            if (!PACED && has_host && (!had_host || holding != 0)) hand_over;
            repeat (lost) unused = offer(0, 1);
            if (fire !== 0) offer_fired(fire);
            if (was_kept) unused = judge_kept(0);
            if (dropped != 0) unused = judge_dropped(dropped);
            was_kept = keep;
            if (tx_passes) receive;
            if ((PACED || has_host) && !ctfp_to_file.has_magic && shortfall(0) > ctfp_to_file.discarded)
                unused = ctfp_to_file.show_magic(1);
            now = now + 1;
        end
        idle = rst || tx_valid !== 1'b0 || flush ? 0 : idle + 1;
        flush <= !PACED && idle == IDLE_CYCLES;
    end

    final begin
        unused = explain(0);
        unused = finish(0);
    end
endmodule

// verilator lint_on UNUSED
// verilator lint_on WIDTH
// verilator lint_on BLKSEQ
`default_nettype wire
`end_keywords
`endif
