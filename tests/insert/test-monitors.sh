#!/bin/bash
# Every type of monitor, attached by a prefix, gives the trace that it gives when wired by hand.
# shellcheck disable=SC2016 # the dollars and backquotes are Verilog's or Yosys's
# shellcheck source=tests/insert/common.sh
. "$(dirname "$0")/common.sh"
need jq

types=$(basename -s .tsdl "$root"/rtl/monitor/*.tsdl | sed 's/^ctfp_//')
# monitors [ATTRIBUTES]: an @ in them stands for the type.
monitors() {
    for type in $types; do
        echo "monitor { name = m_$type; type = $type; ${1//@/$type} };"
    done
}
options=(--clock-hz 100M --depth 60 --no-control)
monitors '' >plain.tsdl
exits 0 ctfprobe gen --name tracer "${options[@]}" -o probe plain.tsdl
sed -En 's/^ +input +wire +(\[([0-9]+):0\])? *(m_[a-z0-9_]+),.*/\3 0\2/p' probe/tracer.v >inputs

# design SPELLING BUSES: the module `bus` has a register for each input, named by that sed script.
design() {
    local seed=0 port high name bits connections=''
    echo 'module bus (input clk); reg [63:0] noise = 1;'
    echo "always @(posedge clk) noise <= noise * 64'd6364136223846793005 + 1;"
    while read -r port high; do
        name=$(sed "$1" <<<"$port")
        bits=$((10#$high + 1))
        seed=$((seed + 7))
        if [[ $port == *resetn ]]; then
            echo "wire $name = |noise[63:59];"
            connections+=".$port(u.$name), "
        else
            echo "wire [$((bits - 1)):0] v$seed = {2{noise[63:20]}} >> $((seed % 44));"
            echo "wire [$(($2 * bits - 1)):0] $name = {v$seed$([[ $2 == 1 ]] || echo ", ~v$seed")};"
            connections+=".$port(u.v$seed), "
        fi
    done <inputs
    echo 'endmodule'
    echo 'module top (input clk, input rst); bus u (clk);'
    echo "\`ifdef BY_HAND
        tracer t (.clk(clk), .rst(rst), $connections .ctfp_tx_ready(1'b1));
        \`endif"
    echo 'endmodule'
}
echo 'module bench; reg clk = 0, rst = 1; top dut (clk, rst); always #5 clk = !clk;
    initial begin #20 rst = 0; #600 $finish; end endmodule' >bench.v

design '' 1 >top.v
simulate -DCTFP_SINK -DBY_HAND -y probe bench.v top.v
events probe >expected
for type in $types; do
    [[ $type == log || $type == counter ]] || has expected " m_${type}_"
done

# attach SPELLING BUSES ATTRIBUTES
attach() {
    design "$1" "$2" >top.v
    { echo 'probe { clock = "clk"; reset = "rst"; };' && monitors "$3"; } >events.tsdl
    insert top "${options[@]}" events.tsdl top.v
    simulate -DCTFP_SINK bench.v traced/top.v
    alike expected <(events) "$1 $3"
}

attach '' 1 'prefix = "u.m_@_";'
attach 's/.*/\U&_I/' 2 'prefix = "u.m_@_"; slice = 1;'

# With no design to read, gen takes the case from the prefix.
echo 'probe { clock = "clk"; };
    monitor { name = s; type = stream; prefix = "u.S_AXIS_T"; reset = "!u.ARESETN"; last = "1"; };' >events.tsdl
exits 0 ctfprobe gen --name tracer "${options[@]}" -o probe events.tsdl
has probe/tracer_instance.vh 's_valid = u\.S_AXIS_TVALID;'
has probe/tracer_instance.vh 's_resetn = !\(!u\.ARESETN\);'

# A type that the file leaves open is as wide as the bus. The probe's reset is its own here.
cat >top.v <<'V'
module top (input clk, input unused);
    reg [11:0] s_tdata = 12'hffd;
    wire s_tvalid = 1, s_tready = 1;
    always @(posedge clk) s_tdata <= s_tdata + 1;
endmodule
V
echo 'probe { clock = "clk"; }; monitor { name = s; type = stream; prefix = "s_"; last = "1"; };' >events.tsdl
insert top "${options[@]}" events.tsdl top.v
simulate -DCTFP_SINK bench.v traced/top.v
events >decoded
alike <(head -n 3 decoded) <(printf '%s s_frame %s 1 0 0\n' 0 4094 1 4095 2 0)
has err "reset is taken to be that of the monitor's domain or probe"

# The bus alone is reset in mid-read, by a signal that lacks the prefix. A read's data is its address.
cat >slave.v <<'V'
module slave (input clk, input RESET, input trst);
    wire is_reset = IS_RESET;
    reg [7:0] s_araddr = 0, s_rdata = 0;
    reg [2:0] left = 0;
    wire s_arvalid = !is_reset, s_arready = left == 0, s_rvalid = left == 1, s_rready = 1;
    wire s_awvalid = 0, s_awready = 0, s_wvalid = 0, s_wready = 0, s_bvalid = 0, s_bready = 0;
    wire [7:0] s_awaddr = 0, s_wdata = 0;
    always @(posedge clk)
        if (is_reset) left <= 0;
        else if (left) left <= left - 1;
        else {left, s_rdata, s_araddr} <= {3'd4, s_araddr, s_araddr + 8'd1};
endmodule
module top (input clk, input rst);
    reg [7:0] now = 0;
    always @(posedge clk) now <= now + 1;
    slave u (clk, POLARITY(rst || now == 14), 1'b1);
endmodule
V
echo 'probe { clock = "clk"; reset = "rst"; }; monitor { name = s; type = axi_lite; prefix = "u.s_"; };' >events.tsdl
for reset in '!ARESETN' '!rst_n' rst s_rst_i; do
    name=${reset#!}
    sed "s/IS_RESET/$reset/; s/input RESET/input $name/; s/POLARITY/${reset%"$name"}/" slave.v >top.v
    insert top "${options[@]}" events.tsdl top.v
    simulate -DCTFP_SINK bench.v traced/top.v
    [[ $(events | awk '{ print $2, $3 == $4 }' | uniq -c | xargs) == '11 s_read 1' ]] || fail "with $reset: $(events)"
    has err "reset is taken to be '${reset%"$name"}u.$name'"
done
lacks err 'seems to run'
has err 'are tied off: .*bresp = 0, .*rresp = 0'

# A bus on another clock needs a domain.
sed -i 's/^module top (/&input other, /; s/slave u (clk/slave u (other/' top.v
insert top "${options[@]}" events.tsdl top.v
has err "bus seems to run on 'u.clk', and its monitor runs on 'clk'"
sed -i 's/monitor {/domain { name = bus; clock = "other"; freq = 9M; }; & domain = bus;/' events.tsdl
insert top "${options[@]}" events.tsdl top.v
lacks err 'seems to run'

# A counter must not sum a signed signal as if it had no sign, unless the file says so.
echo 'module top (input clk, input rst); reg signed [15:0] n = -6; always @(posedge clk) n <= n + 1; endmodule' >top.v
count() {
    echo "probe { clock = \"clk\"; reset = \"rst\"; };
        monitor { name = c; type = counter; window = 8; valid = \"1\"; value = \"$1\"; ${2-} };" >events.tsdl
}
for value in n 'n - 1' '$signed(n[15:0])'; do
    count "$value"
    exits 1 ctfprobe insert --top top --clock-hz 1M -o traced events.tsdl top.v
    has err "give 'value := int16_t;'"
done
count '$unsigned(n)'
insert top "${options[@]}" events.tsdl top.v
count n 'value := int16_t;'
insert top "${options[@]}" events.tsdl top.v
simulate -DCTFP_SINK bench.v traced/top.v
has <(events) '^7 c_values -4 3 -4$'
