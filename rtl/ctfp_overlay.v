// Lays the payloads of each group of sources over one another, so that a group takes only as much
// of a row as its widest member. `clash` is high in a cycle in which two of one group fire, and
// `row` is then of no use. A source that is alone in its group goes straight through.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_overlay #(
    // As in ctfp_probe
    parameter                  SOURCES = 1,
    parameter [16*SOURCES-1:0] WIDTHS  = 1,
    parameter [16*SOURCES-1:0] GROUPS  = 0,

    parameter [16*SOURCES-1:0] GROUP_WIDTHS = 1,  // of each group's widest member
    parameter [32*SOURCES-1:0] OFFSETS      = 0,  // where each source's bits lie in `payload`
    parameter [32*SOURCES-1:0] ROW_OFFSETS  = 0,  // and in `row`
    parameter                  PAYLOAD_BITS = 1,
    parameter                  ROW_BITS     = 1
) (
    input  wire [     SOURCES-1:0] fire,
    input  wire [PAYLOAD_BITS-1:0] payload,
    output wire [    ROW_BITS-1:0] row,
    output wire                    clash
);
    function integer group(input integer of);
        group = {16'd0, GROUPS[16*of+:16]};
    endfunction

    // For each source, the one before it in its group; and above them, each group's last. -1 is
    // none. Sources narrower than `least_width` are passed over.
    function [64*SOURCES-1:0] chains(input [15:0] least_width);
        integer t;
        begin
            chains = 0;
            chains = ~chains;
            for (t = 0; t < SOURCES; t = t + 1) begin
                chains[32*t+:32] = chains[32*(SOURCES+group(t))+:32];
                if (WIDTHS[16*t+:16] >= least_width) chains[32*(SOURCES+group(t))+:32] = t;
            end
        end
    endfunction

    localparam [64*SOURCES-1:0] STROBE_CHAINS = chains(0), PAYLOAD_CHAINS = chains(1);

    wire [SOURCES-1:0] clashes;
    assign clash = |clashes;

    genvar s;
    generate
        for (s = 0; s < SOURCES; s = s + 1) begin : source
            localparam integer WIDTH = {16'd0, WIDTHS[16*s+:16]};
            localparam integer GROUP = group(s);
            localparam integer MATE = STROBE_CHAINS[32*s+:32];

            wire mate_fires;  // any before it in its group
            assign clashes[s] = fire[s] && mate_fires;

            if (MATE < 0) begin : leads
                assign mate_fires = 1'b0;
            end else begin : follows
                assign mate_fires = fire[MATE] || source[MATE].mate_fires;
            end

            // A chain of choices, of which the group's last goes into the row.
            if (WIDTH > 0) begin : link
                localparam integer BITS = {16'd0, GROUP_WIDTHS[16*GROUP+:16]};
                localparam integer EARLIER = PAYLOAD_CHAINS[32*s+:32];

                wire [BITS-1:0] own = {{BITS - WIDTH{1'b0}}, payload[OFFSETS[32*s+:32]+:WIDTH]};
                wire [BITS-1:0] chosen;

                if (EARLIER < 0) begin : first
                    assign chosen = own;
                end else begin : later
                    assign chosen = fire[s] ? own : source[EARLIER].link.chosen;
                end
                if (PAYLOAD_CHAINS[32*(SOURCES+GROUP)+:32] == s) begin : last
                    assign row[ROW_OFFSETS[32*s+:32]+:BITS] = chosen;
                end
            end
        end

        if (WIDTHS == 0) begin : no_payloads
            assign row = payload;
        end
    endgenerate
endmodule

`default_nettype wire
