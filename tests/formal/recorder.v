// While it holds, ctfp_recorder frees only the oldest packet, up to just its end, and only if more
// than `keep` are left. It does so at once, and never after it has let the link have them.
`default_nettype none

module recorder_proof #(
    parameter PACKETS = 2
) (
    input wire clk, rst, holding, commit, written, follow,
    input wire [$clog2(PACKETS)-1:0] keep,
    input wire [1:0] kept_until
);
    wire held, skip;
    wire [1:0] skip_until;

    ctfp_recorder #(.PACKETS(PACKETS), .RING_BITS(2)) dut (
        .clk(clk), .rst(rst), .holding(holding), .keep(keep), .commit(commit),
        .kept_until(kept_until), .written(written), .held(held), .skip(skip), .skip_until(skip_until)
    );

    wire arrives = commit && holding;
    reg [$clog2(PACKETS)+1:0] packets, ahead;
    reg [$clog2(PACKETS)-1:0] history;
    reg [1:0] followed, arrived;
    reg was_reset = 1'b0, following, was_holding, has_skipped;

    always @(posedge clk) begin
        {was_reset, was_holding, arrived} <= {1'b1, holding, arrived[0], arrives};
        has_skipped <= skip && was_reset;
        packets <= packets + arrives - skip;
        if (!following) {following, followed, ahead} <= {arrives && follow, kept_until, packets - skip};
        else if (skip) {following, ahead} <= {ahead != 0, ahead - 1'b1};
        if (rst || !held) {packets, following, arrived} <= 0;
        if (packets == 0) history <= keep;
    end

    always @* assume (rst || was_reset);

    always @* if (was_reset) begin
        assume (!holding || packets == 0 || keep == history);  // ctfp_control sees to it
        assume (!arrives || held);
        assume (!written || !commit && arrived == 0);

        holds: assert (held || !was_holding);
        frees_nothing_that_may_be_read: assert (!skip || held);
        holds_until_used_has_fallen: assert (!has_skipped || held);
        frees_the_oldest: assert (!(skip && following && ahead == 0) || skip_until == followed);
        keeps_its_history: assert (!skip || packets > history);
        frees_in_two_cycles: assert (packets <= history + arrived[0] + arrived[1] || packets == 0);

        frees_from_a_full_history: cover (skip && following && ahead == 0 && &history);
    end
endmodule
