// Decides which events are offered to the intake: those that are enabled, in the cycles in which
// the probe is recording. With triggers the events wait here for three cycles, so that recording
// can begin and end with the very cycle that matched.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_gate #(
    // As in ctfp_control
    parameter                  SOURCES      = 1,
    parameter [16*SOURCES-1:0] WIDTHS       = 1,
    parameter [32*SOURCES-1:0] OFFSETS      = 0,
    parameter                  ROW_BITS     = 1,
    parameter                  TRIGGER_BITS = 0
) (
    input wire clk,
    input wire rst,

    // From the design
    input wire [ SOURCES-1:0] fire,
    input wire [ROW_BITS-1:0] row,
    input wire                clash,
    input wire                flush,
    input wire                pin,  // from any clock

    // The start trigger is bit 0 of each, and the stop trigger bit 1.
    input  wire [      1:0] write,
    input  wire [      5:0] setting,
    input  wire [     31:0] argument,
    input  wire [SOURCES:0] named,
    input  wire [      1:0] armed,
    output wire [      1:0] hit,

    input  wire [SOURCES-1:0] enabled,
    input  wire               passing,
    output wire [SOURCES-1:0] awaited,  // by either trigger

    // To the intake
    output wire [ SOURCES-1:0] gated_fire,
    output wire [ROW_BITS-1:0] gated_row,
    output wire                gated_clash,
    output wire                gated_flush
);
    localparam INPUT_CYCLES = TRIGGER_BITS != 0 ? 1 : 0;
    localparam MATCH_CYCLES = TRIGGER_BITS != 0 ? 2 : 0;

    wire [SOURCES-1:0] seen_fire, wanted;
    wire [ROW_BITS-1:0] seen_row;
    wire seen_clash, seen_flush, spoilt;

    ctfp_delay #(.WIDTH(SOURCES + 2), .CYCLES(INPUT_CYCLES)) strobes_in (
        .clk(clk), .rst(rst), .early({flush, clash, fire}),
        .late({seen_flush, seen_clash, seen_fire})
    );

    ctfp_delay #(.WIDTH(ROW_BITS), .CYCLES(INPUT_CYCLES)) row_in (
        .clk(clk), .rst(1'b0), .early(row), .late(seen_row)
    );

    // A clash matters only in a cycle with something to lose.
    wire [SOURCES-1:0] seen_wanted = seen_fire & enabled;

    ctfp_delay #(.WIDTH(SOURCES + 2), .CYCLES(MATCH_CYCLES)) strobes_out (
        .clk(clk), .rst(rst),
        .early({seen_flush, seen_clash && |seen_wanted, seen_wanted}),
        .late({gated_flush, spoilt, wanted})
    );

    ctfp_delay #(.WIDTH(ROW_BITS), .CYCLES(MATCH_CYCLES)) row_out (
        .clk(clk), .rst(1'b0), .early(seen_row), .late(gated_row)
    );

    assign gated_fire  = passing ? wanted : 0;
    assign gated_clash = passing && spoilt;

    genvar t;
    generate
        if (TRIGGER_BITS != 0) begin : triggers
            wire pin_high;
            reg pin_was_high;

            ctfp_synchronizer pin_crossing (.clk(clk), .in(pin), .out(pin_high));
            always @(posedge clk) pin_was_high <= pin_high;

            // The payloads of a cycle with a clash are not to be believed.
            wire [SOURCES:0] watched =
                {pin_high && !pin_was_high, seen_fire & {SOURCES{!seen_clash}}};

            wire [2*SOURCES-1:0] chosen;
            assign awaited = chosen[0+:SOURCES] | chosen[SOURCES+:SOURCES];

            for (t = 0; t < 2; t = t + 1) begin : each
                wire unused_pin;

                ctfp_trigger #(
                    .SOURCES(SOURCES), .WIDTHS(WIDTHS), .OFFSETS(OFFSETS), .ROW_BITS(ROW_BITS),
                    .BITS(TRIGGER_BITS)
                ) trigger (
                    .clk(clk), .rst(rst),
                    .write(write[t]), .setting(setting), .argument(argument), .named(named),
                    .chosen({unused_pin, chosen[SOURCES*t+:SOURCES]}),
                    .fire(watched), .row(seen_row), .armed(armed[t]), .hit(hit[t])
                );
            end
        end else begin : no_triggers
            assign {hit, awaited} = 0;
            wire unused_settings = &{pin, write, setting, argument, named, armed};
        end
    endgenerate
endmodule

`default_nettype wire
