// The probe: events in, CTF packets out as a byte stream. docs/probe.md explains it.
//
// To record an event, raise a bit of `fire` for a cycle with that source's bits of `payload`
// valid. Any sources may fire together, in every cycle: the probe never stalls the design, and
// counts what it has to drop. Payloads lie side by side with source 0 lowest, and within one the
// metadata's first field is lowest. Lists of parameters also have source 0 lowest.
//
// This module checks the parameters, and adds the trigger pin as one more source. The logic starts
// in ctfp_core.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_probe #(
    // How many strobes. The events of one cycle are recorded in the order of their sources.
    parameter integer SOURCES = 1,
    // Each source's payload bits, 16 bits a source. A width may be 0.
    parameter [16*SOURCES-1:0] WIDTHS = 8,
    // Each source's event id, 32 bits a source; by default its number. An id from 30 to 255 adds a
    // byte to the event, and a higher one four.
    parameter [32*SOURCES-1:0] IDS = source_numbers(SOURCES),
    // This has no effect, since every payload starts on a byte.
    parameter [SOURCES-1:0] BYTE_ALIGNED = 0,
    // Each source's group, 16 bits a source and below SOURCES; by default its number. Sources of
    // one group share a register or a queue. If two fire together, that starts a counted loss.
    parameter [16*SOURCES-1:0] GROUPS = own_groups(SOURCES),
    // The longest burst, in cycles with events, that an idle probe is sure to absorb however many
    // fire in each. With 1 each source has a register, and with more a queue.
    parameter integer DEPTH = 1,
    // A deeper queue for some sources, 16 bits a source.
    parameter [16*SOURCES-1:0] DEPTHS = 0,
    // The largest packet: a power of two from 128 to 4096.
    parameter integer PACKET_BYTES = 1024,
    // How many packets the ring holds: a power of two, at least 2.
    parameter integer PACKETS = 2,
    // A part-filled packet leaves when the time passes a multiple of this: a power of two from 2
    // to 2^27, of which those below 64 act as 64. The default is 10 ms at 100 MHz.
    parameter integer FLUSH_TICKS = 1 << 20,
    // 0: the time is the cycles since reset. 1: it is `time_in`, which must never go down.
    parameter integer EXTERNAL_TIME = 0,
    // The trace's UUID, with its digits in the order in which the metadata writes them.
    parameter [127:0] UUID = 0,
    // The stream class in the metadata, and which of its probes this is: 0 to 255 each.
    parameter integer STREAM_ID = 0,
    parameter integer INSTANCE_ID = 0,
    // The bytes of `tx_data`: 1, 4 or 8. A packet starts in the lowest, and ends with zeros above it.
    parameter integer TX_BYTES = 1,
    // How many clocks other than `clk` have sources: 0 to 255. See docs/clocks.md.
    parameter integer DOMAINS = 0,
    // Each source's clock, 8 bits a source: 0 is `clk`, and N is domain_clk[N - 1].
    parameter [8*SOURCES-1:0] SOURCE_DOMAINS = 0,
    // The rows of each domain's crossing, 16 bits a domain: a power of two from 16 to 4096, and at
    // least 1.5 times the cycles that its clock has in one of `clk`.
    parameter [16*(DOMAINS > 0 ? DOMAINS : 1)-1:0] CROSSING_DEPTHS =
        {DOMAINS > 0 ? DOMAINS : 1{16'd16}},
    // 1: take the commands of docs/wire-format.md. All the parameters below need this.
    parameter integer CONTROL = 0,
    // The low bits of a payload that a trigger can match: a multiple of 8 from 32 to 512. With 0
    // there are no triggers.
    parameter integer TRIGGER_BITS = 0,
    // 2: each trigger has a comparator, which a filter can use instead. 1: all share one.
    parameter integer COMPARATORS = 2,
    // Bit N: a field of some payload starts at its bit N, or ends just below it. Each 0 saves a
    // register of a comparator.
    parameter [511:0] FIELD_STARTS = {512{1'b1}},
    // 1: a trigger can also wait for `trigger` to rise.
    parameter integer TRIGGER_PIN = 0,
    // 1: from reset until the host stops it, keep the newest packets and send none.
    parameter integer FLIGHT_RECORDER = 0,
    // The metadata for the host to read, as `ctfprobe rom` writes it: up to 65535 bytes.
    parameter integer METADATA_BYTES = 0,
    parameter [8*(METADATA_BYTES > 0 ? METADATA_BYTES : 1)-1:0] METADATA = 0
) (
    input wire clk,
    input wire rst,  // synchronous; one cycle is enough

    input wire [(DOMAINS > 0 ? DOMAINS : 1)-1:0] domain_clk,

    // From the design
    input wire [              SOURCES-1:0] fire,
    input wire [payload_bits(SOURCES)-1:0] payload,
    input wire [                     63:0] time_in,
    input wire                             flush,  // send all up to this cycle without waiting
    input wire                             trigger,  // from a register of any clock, or a pin

    // From the link
    input wire [7:0] rx_data,
    input wire       rx_valid,

    // To the link
    output wire [8*TX_BYTES-1:0] tx_data,
    output wire [  TX_BYTES-1:0] tx_last,  // a bit a byte: the last of a packet
    output wire                  tx_valid,
    input  wire                  tx_ready
);
    function [32*SOURCES-1:0] source_numbers(input integer sources);
        integer s;
        for (s = 0; s < sources; s = s + 1) source_numbers[32*s+:32] = s;
    endfunction

    function [16*SOURCES-1:0] own_groups(input integer sources);
        integer s;
        for (s = 0; s < sources; s = s + 1) own_groups[16*s+:16] = s[15:0];
    endfunction

    function integer width(input integer source);
        width = {16'd0, WIDTHS[16*source+:16]};
    endfunction

    // A port cannot be empty, so a probe without payloads has one bit that it ignores.
    function integer payload_bits(input integer sources);
        integer s;
        begin
            payload_bits = WIDTHS == 0 ? 1 : 0;
            for (s = 0; s < sources; s = s + 1) payload_bits = payload_bits + width(s);
        end
    endfunction

    function integer largest_event_bits(input integer sources);
        integer s, bits;
        begin
            largest_event_bits = 0;
            for (s = 0; s < sources; s = s + 1) begin
                bits = (IDS[32*s+:32] > 255 ? 64 : IDS[32*s+:32] > 29 ? 40 : 32) + width(s);
                if (bits > largest_event_bits) largest_event_bits = bits;
            end
        end
    endfunction

    // Sources may share an id, as two instances of one block do, if they are laid out alike.
    function ids_clash(input integer sources);
        integer a, b;
        reg [31:0] highest;  // spares the tools a search for each id of a rising list
        begin
            ids_clash = 1'b0;
            highest = 0;
            for (a = 0; a < sources; a = a + 1)
                if (IDS[32*a+:32] > highest) highest = IDS[32*a+:32];
                else
                    for (b = 0; b < a; b = b + 1)
                        if (IDS[32*a+:32] == IDS[32*b+:32] && width(a) != width(b))
                            ids_clash = 1'b1;
        end
    endfunction

    function in_range(input integer n, input integer least, input integer most);
        in_range = n >= least && n <= most;
    endfunction

    function power_of_two(input integer n, input integer least, input integer most);
        power_of_two = in_range(n, least, most) && (n & (n - 1)) == 0;
    endfunction

    function groups_fit(input integer sources);
        integer s;
        begin
            groups_fit = 1'b1;
            for (s = 0; s < sources; s = s + 1)
                if ({16'd0, GROUPS[16*s+:16]} >= sources) groups_fit = 1'b0;
        end
    endfunction

    function domains_fit(input integer sources);
        integer s;
        begin
            domains_fit = 1'b1;
            for (s = 0; s < sources; s = s + 1)
                if ({24'd0, SOURCE_DOMAINS[8*s+:8]} > DOMAINS) domains_fit = 1'b0;
        end
    endfunction

    function crossings_fit(input integer domains);
        integer d;
        begin
            crossings_fit = 1'b1;
            for (d = 0; d < domains; d = d + 1)
                if (!power_of_two({16'd0, CROSSING_DEPTHS[16*d+:16]}, 16, 4096))
                    crossings_fit = 1'b0;
        end
    endfunction

    localparam NEEDS_CONTROL = TRIGGER_BITS != 0 || FLIGHT_RECORDER != 0 || METADATA_BYTES != 0;
    localparam EVENT_BYTES = PACKET_BYTES - 56 - 4;  // beside the header and the CRC

    wire pin_high;
    reg pin_was_high;

    always @(posedge clk) pin_was_high <= pin_high;

    generate
        if (TRIGGER_PIN != 0) begin : with_pin
            ctfp_synchronizer pin_crossing (.clk(clk), .in(trigger), .out(pin_high));
        end else begin : without_pin
            assign pin_high = 1'b0;
        end
    endgenerate

    // Verilog-2005 has no $error, but every tool names a module that it cannot find. A chain
    // of `else if` would give `checked` another path in each tool.
    generate
        case (1'b1)
            SOURCES < 1: begin : refused
                ctfp_error_SOURCES_must_be_at_least_1 error (); end
            ids_clash(SOURCES): begin : refused
                ctfp_error_IDS_repeats_an_id_with_another_width error (); end
            !groups_fit(SOURCES): begin : refused
                ctfp_error_GROUPS_must_be_numbers_below_SOURCES error (); end
            !in_range(DEPTH, 1, 65534): begin : refused
                ctfp_error_DEPTH_must_be_from_1_to_65534 error (); end
            !power_of_two(PACKET_BYTES, 128, 4096): begin : refused
                ctfp_error_PACKET_BYTES_must_be_a_power_of_two_from_128_to_4096 error (); end
            largest_event_bits(SOURCES) > 8 * EVENT_BYTES: begin : refused
                ctfp_error_WIDTHS_has_an_event_too_large_for_PACKET_BYTES error (); end
            !power_of_two(PACKETS, 2, 65536): begin : refused
                ctfp_error_PACKETS_must_be_a_power_of_two_from_2_to_65536 error (); end
            !power_of_two(FLUSH_TICKS, 2, 1 << 27): begin : refused
                ctfp_error_FLUSH_TICKS_must_be_a_power_of_two_from_2_to_134217728 error (); end
            !in_range(EXTERNAL_TIME, 0, 1): begin : refused
                ctfp_error_EXTERNAL_TIME_must_be_0_or_1 error (); end
            !in_range(STREAM_ID, 0, 255): begin : refused
                ctfp_error_STREAM_ID_must_be_from_0_to_255 error (); end
            !in_range(INSTANCE_ID, 0, 255): begin : refused
                ctfp_error_INSTANCE_ID_must_be_from_0_to_255 error (); end
            TX_BYTES != 1 && TX_BYTES != 4 && TX_BYTES != 8: begin : refused
                ctfp_error_TX_BYTES_must_be_1_4_or_8 error (); end
            !in_range(DOMAINS, 0, 255): begin : refused
                ctfp_error_DOMAINS_must_be_from_0_to_255 error (); end
            !domains_fit(SOURCES): begin : refused
                ctfp_error_SOURCE_DOMAINS_has_a_number_above_DOMAINS error (); end
            !crossings_fit(DOMAINS): begin : refused
                ctfp_error_CROSSING_DEPTHS_must_be_powers_of_two_from_16_to_4096 error (); end
            !in_range(CONTROL, 0, 1): begin : refused
                ctfp_error_CONTROL_must_be_0_or_1 error (); end
            CONTROL == 0 && NEEDS_CONTROL: begin : refused
                ctfp_error_CONTROL_is_needed_by_triggers_a_flight_recorder_or_metadata error (); end
            CONTROL != 0 && STREAM_ID == 255: begin : refused
                ctfp_error_STREAM_ID_255_is_taken_by_replies error (); end
            TRIGGER_BITS != 0 && !in_range(TRIGGER_BITS, 32, 512) || TRIGGER_BITS % 8 != 0: begin : refused
                ctfp_error_TRIGGER_BITS_must_be_a_multiple_of_8_from_32_to_512 error (); end
            !in_range(COMPARATORS, 1, 2): begin : refused
                ctfp_error_COMPARATORS_must_be_1_or_2 error (); end
            TRIGGER_PIN != 0 && TRIGGER_BITS == 0: begin : refused
                ctfp_error_TRIGGER_PIN_needs_TRIGGER_BITS error (); end
            !in_range(METADATA_BYTES, 0, 65535): begin : refused
                ctfp_error_METADATA_BYTES_must_be_from_0_to_65535 error (); end
            default: begin : checked
                // The lists with the pin on top, which has no payload and is never recorded. The
                // ORs give a parameter its full width in a concatenation, for Verilator.
                localparam ALL = SOURCES + (TRIGGER_PIN != 0 ? 1 : 0);
                localparam integer PIN = SOURCES;
                localparam [16*SOURCES+15:0] ALL_WIDTHS = {16'd0, WIDTHS | {SOURCES{16'd0}}};
                localparam [16*SOURCES+15:0] ALL_DEPTHS = {16'd0, DEPTHS | {SOURCES{16'd0}}};
                localparam [16*SOURCES+15:0] ALL_GROUPS = {PIN[15:0], GROUPS | {SOURCES{16'd0}}};
                localparam [32*SOURCES+31:0] ALL_IDS = {32'd0, IDS | {SOURCES{32'd0}}};
                localparam [8*SOURCES+7:0] ALL_DOMAINS = {8'd0, SOURCE_DOMAINS | {SOURCES{8'd0}}};

                wire [SOURCES:0] all_fire = {pin_high && !pin_was_high, fire};
                wire unused_inputs = &{all_fire, trigger, BYTE_ALIGNED | {SOURCES{1'b0}}};

                ctfp_core #(
                    .SOURCES(ALL), .WIDTHS(ALL_WIDTHS[16*ALL-1:0]), .IDS(ALL_IDS[32*ALL-1:0]),
                    .GROUPS(ALL_GROUPS[16*ALL-1:0]), .DEPTH(DEPTH), .DEPTHS(ALL_DEPTHS[16*ALL-1:0]),
                    .PACKET_BYTES(PACKET_BYTES), .PACKETS(PACKETS),
                    .FLUSH_TICKS(FLUSH_TICKS), .EXTERNAL_TIME(EXTERNAL_TIME),
                    .UUID(UUID), .STREAM_ID(STREAM_ID[7:0]), .INSTANCE_ID(INSTANCE_ID[7:0]),
                    .DOMAINS(DOMAINS), .SOURCE_DOMAINS(ALL_DOMAINS[8*ALL-1:0]),
                    .CROSSING_DEPTHS(CROSSING_DEPTHS), .TX_BYTES(TX_BYTES),
                    .CONTROL(CONTROL), .TRIGGER_BITS(TRIGGER_BITS), .TRIGGER_PIN(TRIGGER_PIN),
                    .COMPARATORS(COMPARATORS), .FIELD_STARTS(FIELD_STARTS),
                    .FLIGHT_RECORDER(FLIGHT_RECORDER),
                    .METADATA_BYTES(METADATA_BYTES), .METADATA(METADATA),
                    .PAYLOAD_BITS(payload_bits(SOURCES))
                ) core (
                    .clk(clk), .rst(rst), .domain_clk(domain_clk),
                    .fire(all_fire[ALL-1:0]), .payload(payload), .time_in(time_in), .flush(flush),
                    .rx_data(rx_data), .rx_valid(rx_valid),
                    .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
                );
            end
        endcase
    endgenerate
endmodule

`default_nettype wire
