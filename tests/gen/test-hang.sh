#!/bin/sh
# A design that hangs fires no more events. The end of its last packet must still fail `check`.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need iverilog

cat >events.tsdl <<'EVENTS'
probe { clock = "clk"; reset = "rst"; };
event { name = request; when = "cycle[3:0] == 0 && cycle <= 1600"; };
event { name = response; when = "cycle[3:0] == 5 && cycle < 1600"; };
EVENTS
cat >bench.v <<'BENCH'
module bench;
    reg clk = 0, rst = 1;
    reg [15:0] cycle = 0;
    always #5 clk = !clk;
    always @(posedge clk) begin
        rst   <= 0;
        cycle <= rst ? 0 : cycle + 1;
    end
    always @(negedge clk) if (cycle == 2600) $finish;
    `include "tracer_instance.vh"
endmodule
BENCH
generate events.tsdl
build icarus bench.v
mkdir trace
cp probe/metadata trace
./bench +tracer=trace/stream

# says VERDICT LIMIT [OPTION]... INPUT
says() {
    verdict=$1
    shift
    exits 1 ctfprobe check --pair request,response --max-latency "$@"
    has "$verdict" output
}

for threads in 1 2; do
    says '^FAILED: .*1 of 101 starts.* at cycle 1600, still has no end after 1000 cycles' 999c \
        -j $threads trace
done
says '^UNDECIDED: .*at cycle 1600, which it follows for only 1000 cycles' 1000c trace
says '^FAILED' 999c -m probe/metadata - <trace/stream
says '^FAILED: .*2 of 202 starts' 999c trace "$(cp -r trace twin && echo twin)"
exits 0 ctfprobe check --pair request,response --max-latency 5c --end 1599c trace

# An event that must keep coming has stopped.
exits 1 ctfprobe check --pair request,request --max-latency 16c trace
has '^FAILED' output

# What was not read, or was cut away, is no silence. The request of cycle 800 has its end at 805.
says '^UNDECIDED' 5c --limit 101 trace
ctfprobe convert -f ctf --end 802c -o part trace
says '^UNDECIDED: .*at cycle 800, which it follows for only 3 cycles' 5c part
