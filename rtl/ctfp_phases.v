// What the probe is doing. It records from reset, and `stop` leads to STOPPED from anywhere.
//
//             start                start_hit             stop_hit          `after` packets
//   STOPPED ---------> WAITING --------------> RECORDING ---------> ENDING ---------------> DONE
//
// The flags of `start` say which triggers there are to wait for. `passing` is high in exactly the
// cycles whose events are recorded, those of both hits included.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_phases #(
    parameter FLIGHT_RECORDER = 0  // 1: hold packets back from reset on
) (
    input wire clk,
    input wire rst,

    // Commands
    input wire        stop,
    input wire        start,
    input wire        flush,
    input wire [ 2:0] flags,
    input wire        set_after,
    input wire [15:0] after,

    output reg  awaits_start,
    input  wire start_hit,
    output reg  awaits_stop,
    input  wire stop_hit,
    input  wire commit,  // a packet is complete

    output wire       passing,
    output wire       at_rest,  // STOPPED or DONE
    output reg        holding,
    output wire [2:0] phase     // as in a reply
);
    localparam WAIT_FOR_START = 0, END_AT_STOP = 1, HOLD = 2;

    reg stopped, recording, ending, done;  // `recording` stays high while ending
    reg has_stop;
    reg [15:0] packets_left;
    reg none_left;

    wire starts = start && stopped;
    wire begins = starts && !flags[WAIT_FOR_START] || start_hit;
    wire will_stop = stopped ? flags[END_AT_STOP] : has_stop;
    wire ends = (stop_hit || ending) && none_left;
    wire counts = commit && ending;

    always @(posedge clk) begin
        if (set_after || counts) packets_left <= counts ? packets_left + {16{counts}} : after;
        none_left <= packets_left == 0;

        if (starts) {holding, has_stop} <= {flags[HOLD], flags[END_AT_STOP]};
        if (stop_hit || flush) holding <= 1'b0;

        stopped      <= stopped && !start;
        awaits_start <= starts && flags[WAIT_FOR_START] || awaits_start && !start_hit;
        awaits_stop  <= begins && will_stop || awaits_stop && !stop_hit;
        recording    <= begins || recording && !ends;
        ending       <= (stop_hit || ending) && !none_left;
        done         <= done || ends;

        if (rst || stop) {awaits_start, awaits_stop, ending, done} <= 0;
        if (stop) {stopped, recording, holding} <= 3'b100;
        if (rst) {stopped, recording, holding} <= {2'b01, FLIGHT_RECORDER != 0};
        if (rst) packets_left <= 0;
    end

    assign passing = recording || start_hit;
    assign at_rest = stopped || done;
    assign phase   = {done, recording, awaits_start || ending};
endmodule

`default_nettype wire
