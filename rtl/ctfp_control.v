// Carries out the commands of docs/wire-format.md, and asks for a reply to each.
//
//   host ---> receiver ---> phases, masks, triggers ---> a sample of the time ---> reply
//
// A start waits until the events from before the stop have been packed, and for a flight recorder
// until they have been sent. Its reply waits with it.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_control #(
    // As in ctfp_probe. With TRIGGER_PIN, the last source is the pin.
    parameter                  SOURCES         = 1,
    parameter [32*SOURCES-1:0] IDS             = 0,
    parameter                  PACKETS         = 2,
    parameter                  COMPARATORS     = 2,
    parameter [         511:0] FIELD_STARTS    = ~0,
    parameter                  TRIGGER_PIN     = 0,
    parameter                  FLIGHT_RECORDER = 0,

    // As in ctfp_core
    parameter SOURCE_BITS   = 1,
    parameter COMPARED_BITS = 0,
    parameter LATENCY       = 0
) (
    input wire clk,
    input wire rst,

    input wire [7:0] rx_data,
    input wire       rx_valid,

    // To the intake and the crossings
    output wire [SOURCES-1:0] watched,  // enabled, or awaited by a trigger
    output reg  [SOURCES-1:0] taken,    // watched, and the probe is not at rest
    output wire               flush,

    // From the intake
    input wire [63:0] word,
    input wire        valid,
    input wire        first,

    // From the ring's side, LATENCY cycles later
    input wire [SOURCE_BITS-1:0] source,
    input wire                   last,
    input wire                   new_row,
    input wire                   idle_row,
    output wire                  wanted,

    // A cycle later still
    output wire passing,
    output wire counting,  // what the intake refused may have been wanted
    output wire hit,
    input  wire commit,

    input  wire                       all_sent,
    output wire                       holding,
    output reg  [$clog2(PACKETS)-1:0] keep,

    // The reply
    output wire        wants_sample,
    input  wire        sample,
    input  wire        written,
    output wire        reply_due,
    input  wire        replied,
    output wire [ 7:0] tag,
    output reg  [ 7:0] probe_state,
    output wire [15:0] page
);
    localparam STOP = 1, START = 2, FLUSH = 3, ENABLE_ALL = 4, ENABLE = 5, DISABLE = 6, HISTORY = 7;
    localparam HOLD = 2;
    localparam [SOURCES-1:0] PIN = {TRIGGER_PIN != 0, {SOURCES - 1{1'b0}}};
    localparam LISTENING = 0, DECODING = 1, EXECUTING = 2, SAMPLING = 3, WRITING = 4, REPLYING = 5;

    reg [REPLYING:LISTENING] state;  // a bit each
    wire execute;
    wire [7:0] operation;
    wire [31:0] argument;

    ctfp_receiver receiver (
        .clk(clk), .rst(rst), .rx_data(rx_data), .rx_valid(rx_valid), .busy(!state[LISTENING]),
        .execute(execute), .operation(operation), .tag(tag), .argument(argument)
    );

    reg [HISTORY:STOP] command;        // a pulse
    reg [         1:0] write_trigger;  // likewise
    reg [ SOURCES-1:0] has_id, enabled;
    reg starting, untouched, drained, quiet;
    wire stopped, at_rest, rested;
    integer i;

    wire starts = starting && (argument[HOLD] ? quiet : drained);
    // An event may have the id that stands for the pin.
    wire [SOURCES-1:0] named = |(has_id & PIN) ? PIN : has_id;

    always @(posedge clk) begin
        for (i = STOP; i <= HISTORY; i = i + 1) command[i] <= execute && operation == i[7:0];
        for (i = 0; i < 2; i = i + 1) write_trigger[i] <= execute && operation[7:6] == {1'b1, i[0]};
        for (i = 0; i < SOURCES; i = i + 1)
            has_id[i] <= PIN[i] ? &argument : argument == IDS[32*i+:32];
        starting <= command[START] && stopped || starting && !starts;
        drained  <= at_rest && rested && idle_row;
        quiet    <= at_rest && rested && idle_row && all_sent;
        if (rst) {command, write_trigger, starting} <= 0;
    end

    // Crossings have no reset, and act on this from power-up on.
    initial enabled = ~PIN;

    always @(posedge clk) begin
        if (command[ENABLE_ALL]) enabled <= {SOURCES{argument[0]}} & ~PIN;
        if (command[ENABLE]) enabled <= (enabled | has_id) & ~PIN;
        if (command[DISABLE]) enabled <= enabled & ~has_id;
        if (command[HISTORY] && !holding) keep <= argument[$clog2(PACKETS)-1:0];
        if (command[STOP]) untouched <= 1'b0;
        if (rst) {enabled, keep, untouched} <= {~PIN, {$clog2(PACKETS) + 1{1'b1}}};
    end

    // By then the last events that the intake took are in sight.
    ctfp_delay #(.CYCLES(4 + LATENCY)) rest_delay (
        .clk(clk), .rst(rst || !at_rest), .early(1'b1), .late(rested)
    );

    wire [1:0] armed, hits, were_hit, awaits;
    wire [2:0] phase;
    wire [SOURCES-1:0] awaited;

    ctfp_phases #(.FLIGHT_RECORDER(FLIGHT_RECORDER)) phases (
        .clk(clk), .rst(rst),
        .stop(command[STOP]), .start(starts), .flush(command[FLUSH]),
        .flags(argument[2:0]), .set_after(command[HISTORY]), .after(argument[31:16]),
        .new_row(new_row), .armed(armed), .hits(hits), .hit(were_hit), .awaits(awaits),
        .commit(commit),
        .passing(passing), .stopped(stopped), .at_rest(at_rest), .holding(holding), .phase(phase)
    );

    generate
        if (COMPARED_BITS != 0) begin : triggers
            ctfp_gate #(
                .SOURCES(SOURCES), .SOURCE_BITS(SOURCE_BITS), .BITS(COMPARED_BITS),
                .COMPARATORS(COMPARATORS), .FIELD_STARTS(FIELD_STARTS)
            ) gate (
                .clk(clk), .rst(rst),
                .word(word), .source(source), .valid(valid), .first(first), .last(last),
                .write(write_trigger), .setting(operation[5:0]), .argument(argument), .named(named),
                .unfilter(command[ENABLE_ALL]), .armed(armed), .hits(hits),
                .enabled(enabled), .awaited(awaited), .wanted(wanted)
            );
        end else begin : no_triggers
            assign {hits, awaited, wanted} = 1;
            wire unused_words = &{word, source, valid, first, last, write_trigger, named, armed};
        end
    endgenerate

    reg triggering;  // since a start that waits for a trigger
    initial triggering = 1'b0;

    always @(posedge clk) begin
        triggering <= starts ? |argument[1:0] : triggering && !at_rest;
        taken      <= at_rest ? 0 : watched;
        if (rst) {triggering, taken} <= {1'b0, ~PIN};
    end

    assign watched  = enabled | (triggering ? awaited : 0);
    assign flush    = command[FLUSH] || at_rest;
    assign counting = passing || awaits[0];
    assign hit      = |were_hit;

    // The state is noted before the times, so that a trigger that it shows has its time there.
    always @(posedge clk) begin
        state[LISTENING] <= state[LISTENING] ? !execute : replied;
        state[DECODING]  <= execute;
        state[EXECUTING] <= state[DECODING] || state[EXECUTING] && starting;
        state[SAMPLING]  <= state[EXECUTING] && !starting || state[SAMPLING] && !sample;
        state[WRITING]   <= sample || state[WRITING] && !written;
        state[REPLYING]  <= state[WRITING] && written || state[REPLYING] && !replied;
        if (sample) probe_state <= {awaits[1], TRIGGER_PIN != 0, untouched, holding, quiet, phase};
        if (rst) state <= 1 << LISTENING;
    end

    assign wants_sample = state[SAMPLING];
    assign reply_due    = state[REPLYING];
    assign page         = argument[15:0];
endmodule

`default_nettype wire
