// For simulation only: makes the packets of docs/wire-format.md with no clock and no limit, and
// writes them to a ctfp_file. It exists only if CTFP_SINK is defined. Its callers are the module
// that `ctfprobe gen` writes, and ctfp_relay.
//
// While a packet is open, the file ends in its magic number. So if the simulator is killed, a reader
// reports that the trace was cut short.
//
// Much here is for the speed of Icarus, which is slow to call a function, copies all of a vector to
// change a part, and reaches a word of an array sooner than a register. So the generated module
// itself puts each event in `recent`, as `add` does:
//
//   if (at >= limit) make_room;  recent[at +: bits] = event;  at += whole bytes;  pad = the excess
//
// Icarus lets `final` call no task, so each step is a function.
`ifdef CTFP_SINK
`begin_keywords "1800-2005"
`default_nettype none
// verilator lint_off TIMESCALEMOD
// verilator lint_off BLKSEQ
// verilator lint_off WIDTH
// verilator lint_off MULTIDRIVEN
// verilator lint_off UNUSED

module ctfp_sink #(
    // As in ctfp_probe
    parameter                  SOURCES     = 1,
    parameter [16*SOURCES-1:0] WIDTHS      = 8,
    parameter [32*SOURCES-1:0] IDS         = 0,
    parameter                  FLUSH_TICKS = 1 << 20,
    parameter [         127:0] UUID        = 0,
    parameter                  INSTANCE_ID = 0,

    parameter NAME   = "trace",
    parameter STRIDE = 64  // the most bits that are added after one `make_room`
);
    localparam STDERR = 32'h8000_0002;
    localparam [31:0] MAGIC = 32'hC1FC1FC1;
    localparam [143:0] IDENTITY = identity(INSTANCE_ID);

    // The UUID, the stream and the instance, as a packet has them
    function [143:0] identity(input [7:0] number);
        integer i;
        begin
            identity = {number, 136'd0};
            for (i = 0; i < 16; i = i + 1) identity[8*i+:8] = UUID[8*(15-i)+:8];
        end
    endfunction

    // Places and sizes in a packet leave out its magic number and its CRC.
    localparam EVENTS_AT = 8 * 52, MOST = 8 * (4096 - 8);
`ifdef VERILATOR
    localparam CHUNK = 8 * 4096;
`else
    localparam CHUNK = 2048;
`endif

    ctfp_file #(.NAME(NAME), .INSTANCE_ID(INSTANCE_ID)) file ();

    // The open packet is `filled` chunks, and then `at` bits of `recent`.
    reg [CHUNK+STRIDE-1:0] recent[0:0];
    reg [31:0] at[0:0], limit[0:0], pad[0:0], filled, checked_size;
    reg [63:0] now[0:0], begun, ended, packets, discarded;
    reg [EVENTS_AT-1:0] header /* verilator public_flat_rd */;  // or it is cleared in every cycle
    reg is_open, has_magic, was_reset, has_warned, unused;

    initial {at[0], limit[0], now[0], ended, packets, discarded} = 0;
    initial {is_open, has_magic, was_reset, has_warned} = 0;

    // A packet's bytes and CRC

`ifdef VERILATOR
    function spill(input unused_input);
        spill = 1'b0;
    endfunction

    function write_packet(input even_if_spoilt);
        begin
            recent[0][EVENTS_AT-1:0] = header;
            $c("ctfp_guarded_file::put_with_crc(", file.handle, ", &", recent[0], "[0], ", at[0] / 8, ");");
            write_packet = 1'b1;
        end
    endfunction
`else
    reg [CHUNK-1:0] chunks[0:MOST/CHUNK];

    reg [31:0] crc_table[0:255];

    initial begin : tabulate
        integer i;
        for (i = 0; i < 256; i = i + 1) begin
            crc_table[i] = i;
            repeat (8) crc_table[i] = crc_table[i] >> 1 ^ {32{crc_table[i][0]}} & 32'hEDB88320;
        end
    end

    ctfp_fold #(16) coarse ();
    ctfp_fold #(4) middle ();
    ctfp_fold #(1) fine ();

    function spill(input unused_input);
        begin
            spill = 1'b0;
            while (at[0] >= CHUNK) begin
                chunks[filled] = recent[0];
                recent[0] = recent[0] >> CHUNK;
                at[0] = at[0] - CHUNK;
                filled = filled + 1;
            end
        end
    endfunction

    function [31:0] crc32(input unused_input);
        reg [303:0] bytes;
        integer i;
        begin
            coarse.message = 0;
            coarse.message[4768+:32] = ~MAGIC;
            for (i = 0; i <= filled; i = i + 1)
                unused = coarse.take(chunks[i], i < filled ? CHUNK : at[0]);
            middle.message = coarse.message;
            for (i = 1200; i < 4800; i = i + 512)
                unused = middle.take(coarse.message[i+:512], i + 512 > 4800 ? 4800 - i : 512);
            fine.message = middle.message;
            for (i = 300; i < 1200; i = i + 128)
                unused = fine.take(middle.message[i+:128], i + 128 > 1200 ? 1200 - i : 128);
            crc32 = 0;
            bytes = {fine.message, 4'd0};
            for (i = 0; i < 304; i = i + 8)
                crc32 = crc_table[crc32[7:0]^bytes[i+:8]] ^ crc32[31:8];
            crc32 = ~crc32;
        end
    endfunction

    // Puts zeros for the bits that are x or z.
    function clear_unknown(input unused_input);
        reg [31:0] word;
        integer i, k;
        begin
            clear_unknown = 1'b0;
            for (i = 0; i < CHUNK * filled + at[0]; i = i + 32) begin
                word = chunks[i/CHUNK][i%CHUNK+:32];
                if (^word === 1'bx) begin
                    for (k = 0; k < 32; k = k + 1) word[k] = word[k] === 1'b1;
                    chunks[i/CHUNK][i%CHUNK+:32] = word;
                end
            end
        end
    endfunction

    // A bit that is x or z spoils the CRC. Such a packet gets an inverted one, which tells why.
    function write_packet(input even_if_spoilt);
        reg [31:0] crc;
        integer i;
        begin
            chunks[filled] = recent[0];
            chunks[0][EVENTS_AT-1:0] = header;
            crc = crc32(0);
            write_packet = even_if_spoilt || ^crc !== 1'bx;
            if (write_packet) begin
                if (^crc === 1'bx) begin
                    unused = clear_unknown(0);
                    crc = ~crc32(0);
                end
                for (i = 0; i < filled; i = i + 1) $fwrite(file.handle, "%u", chunks[i]);
                for (i = 0; i + 256 <= at[0]; i = i + 256)
                    $fwrite(file.handle, "%u", chunks[filled][i+:256]);
                for (i = i; i + 32 <= at[0]; i = i + 32)
                    $fwrite(file.handle, "%u", chunks[filled][i+:32]);
                unused = file.put(chunks[filled][i+:32], (at[0] - i) / 8);
                $fwrite(file.handle, "%u", crc);
            end
        end
    endfunction
`endif

    // Events, from the first 64 bits of each

    function [31:0] id_of(input [63:0] head);
        id_of = head[4:0] == 31 ? head[63:32] : head[4:0] == 30 ? head[39:32] : head[4:0];
    endfunction

    function integer source_of(input [63:0] head);
        integer s;
        begin
            source_of = 0;
            for (s = 1; s < SOURCES; s = s + 1) if (IDS[32*s+:32] == id_of(head)) source_of = s;
        end
    endfunction

    function integer bits_of(input [63:0] head);
        bits_of = (head[4:0] == 31 ? 64 : head[4:0] == 30 ? 40 : 32) + WIDTHS[16*source_of(head)+:16];
    endfunction

    function warn(input [63:0] cycle, input [31:0] id, input is_strobe);
        begin
            if (!has_warned && is_strobe)
                $fdisplay(STDERR, "%m: in cycle %0d, `fire` of the event with id %0d is x or z", cycle, id);
            if (!has_warned && !is_strobe)
                $fdisplay(STDERR, "%m: in cycle %0d, a field of the event with id %0d is x or z: %0s",
                          cycle, id, "expect damaged packets");
            {has_warned, warn} = 2'b10;
        end
    endfunction

    function check_strobes(input [63:0] cycle, input [SOURCES-1:0] fire);
        integer s;
        begin
            check_strobes = 1'b0;
            for (s = 0; s < SOURCES; s = s + 1)
                if (fire[s] !== 1'b0 && fire[s] !== 1'b1) check_strobes = warn(cycle, IDS[32*s+:32], 1);
        end
    endfunction

    // Packets

    function show_magic(input is_wanted);
        begin
            if (is_wanted && !has_magic) begin
                unused = file.put(MAGIC, 4);
                has_magic = 1'b1;
            end
            show_magic = file.flush(0);
        end
    endfunction

    function begin_packet(input [63:0] cycle);
        begin
            begin_packet = show_magic(1);
            {is_open, begun} = {1'b1, cycle};
            recent[0] = 0;
            at[0] = EVENTS_AT;
            {pad[0], filled, checked_size} = 0;
        end
    endfunction

    // Takes the event from the low end of `bits`, and gives the bits that it fills.
    function integer add(input [STRIDE-1:0] bits);
        integer count;
        begin
            unused = spill(0);
            count = bits_of(bits);
            add = (count + 7) / 8 * 8;
            recent[0][at[0]+:STRIDE] = bits & ~({STRIDE{1'b1}} << count);
            at[0] = at[0] + add;
            pad[0] = add - count;
        end
    endfunction

    function seal(input [63:0] cycle, input even_if_spoilt);
        reg [15:0] size, content_size;
        begin
            unused = spill(0);
            size = 64 + CHUNK * filled + at[0];
            content_size = size - 32 - pad[0];
            header = {begun, cycle, discarded, packets[47:0], content_size, size, IDENTITY};
            seal = write_packet(even_if_spoilt);
            if (seal) begin
                {is_open, has_magic, limit[0]} = 0;
                {ended, packets} = {cycle, packets + 64'd1};
            end
        end
    endfunction

`ifndef VERILATOR
    // Gives the events with unknown bits packets of their own, so that the others can be read.
    function split(input [63:0] cycle);
        reg [MOST+CHUNK+STRIDE-1:0] whole;
        reg [STRIDE-1:0] bits;
        reg [63:0] fired;
        reg is_spoilt, was_spoilt;
        integer i, size;
        begin
            for (i = 0; i <= filled; i = i + 1) whole[CHUNK*i+:CHUNK] = chunks[i];
            size = CHUNK * filled + at[0];
            split = begin_packet(begun);
            for (i = EVENTS_AT; i < size; i = i + add(bits)) begin
                bits = whole[i+:STRIDE] & ~({STRIDE{1'b1}} << bits_of(whole[i+:64]));
                fired = {begun[63:27], bits[31:5]};
                is_spoilt = ^bits === 1'bx;
                if (is_spoilt) split = warn(fired, id_of(bits), 0);
                if (i != EVENTS_AT && is_spoilt != was_spoilt) begin
                    split = seal(fired, 1);
                    split = begin_packet(fired);
                end
                was_spoilt = is_spoilt;
            end
            split = seal(cycle, 1);
        end
    endfunction
`endif

    // It leaves the file to be flushed, since the next packet may start at once.
    function end_packet(input [63:0] cycle);
        begin
            end_packet = 1'b0;
`ifdef VERILATOR
            if (is_open) end_packet = seal(cycle, 1);
`else
            if (is_open) end_packet = seal(cycle, 0);
            if (is_open) end_packet = split(cycle);
`endif
        end
    endfunction

    function send(input [63:0] cycle);
        begin
            send = end_packet(cycle);
            send = show_magic(0);
        end
    endfunction

    function make_room(input [63:0] cycle);
        begin
            make_room = spill(0);
            if (CHUNK * filled + at[0] + STRIDE > MOST || (cycle ^ begun) >= FLUSH_TICKS)
                make_room = end_packet(cycle);
            if (!is_open) make_room = begin_packet(cycle);
            limit[0] = MOST - STRIDE - CHUNK * filled + 1;
            if (limit[0] > CHUNK) limit[0] = CHUNK;
        end
    endfunction

    // Now and then, and as each window of FLUSH_TICKS starts. It sends the packet if somebody reads
    // along, or if no event has come since the last time, as when the design hangs.
    function check_age(input [63:0] cycle);
        begin
            check_age = 1'b0;
            if (is_open && (file.is_pipe || (cycle ^ begun) >= FLUSH_TICKS
                            || checked_size == CHUNK * filled + at[0]))
                check_age = send(cycle);
            checked_size = CHUNK * filled + at[0];
        end
    endfunction

    // An empty packet with a byte of padding tells a reader that the reset has lost nothing.
    function end_run(input [63:0] cycle, input is_whole);
        begin
            end_run = end_packet(cycle);
            if (is_whole && packets != 0) begin
                end_run = begin_packet(cycle);
                at[0] = EVENTS_AT + 8;
                pad[0] = 8;
            end
            end_run = send(cycle);
            {ended, packets, discarded} = 0;
        end
    endfunction

    // The caller then counts this cycle, which makes the next one time 0.
    function reset(input is_relayed);
        begin
            reset = 1'b0;
            if (!is_relayed) reset = end_run(now[0], 1);
            now[0] = ~64'd0;
            was_reset = 1'b1;
        end
    endfunction

`ifdef CTFP_SINK_COCOTB
    // A cocotb test flips `asked` through VPI, and can read all events once `answered` has followed.
    // It has a macro of its own, since it costs Verilator 100 instructions a cycle.
    reg asked = 1'b0, answered = 1'b0;

    always @(posedge asked or negedge asked) begin
        if (was_reset) unused = send(now[0]);
        answered <= asked;
    end
`endif

    final unused = send(now[0]);
    final if (file.is_open && !was_reset)
        $fdisplay(STDERR, "%m: nothing was recorded, as rst was never high");
endmodule

// verilator lint_on UNUSED
// verilator lint_on MULTIDRIVEN
// verilator lint_on WIDTH
// verilator lint_on BLKSEQ
`default_nettype wire
`end_keywords
`endif
