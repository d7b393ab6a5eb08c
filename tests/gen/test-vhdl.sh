#!/bin/sh
# gen --language vhdl: the entity records what the Verilog sink does, and the package binds to the probe.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need ghdl iverilog yosys babeltrace2 make

events_of() {
    exits 0 ctfprobe decode --strict -m probe/metadata -f jsonl tracer.ctf
    $order output >"$1"
}

# compare SEED STANDARD EVENTS
compare() {
    generate --language vhdl "$3" 2>warnings
    awk -v seed="$1" -f "$here/ports-to-benches.awk" probe/tracer_pkg.vhd
    exits 0 iverilog -DCTFP_SINK -y probe -o bench bench.v
    exits 0 vvp bench
    events_of from-verilog
    has '"run": 3' from-verilog
    rm -f tracer.ctf ./*.cf
    quietly ghdl -a "--std=$2" probe/*.vhd bench.vhd
    exits 1 ghdl --elab-run "--std=$2" bench
    has 'as a failing test does' output
    events_of from-vhdl
    same from-verilog from-vhdl "the entity records other events than the sink, for $3 and seed $1"
}

order='cat'
for seed in 1 3 6 7; do
    random-design $seed
    compare $seed "$([ $((seed % 2)) = 1 ] && echo 93c || echo 08)" events.tsdl
done
# Edges of several clocks at one instant have no order.
order='sort'
compare 1 93c "$here/../clocks/events.tsdl"

# Only the event with an unknown bit is withheld.
echo 'event { name = a; fields := struct { uint4_t n; }; }; event { name = b; };' >events.tsdl
generate --language vhdl --link uart --no-control events.tsdl
cat >bench.vhd <<'VHDL'
library ieee; use ieee.std_logic_1164.all; use work.tracer_pkg.all;
entity bench is end;
architecture test of bench is
    signal clk, rst, txd : std_logic;
begin
    clk <= '0', '1' after 1 ns, '0' after 2 ns, '1' after 3 ns;
    rst <= '1', '0' after 2 ns;
    probe : tracer generic map (7) port map (clk, rst, '1', "01U1", '1', txd);
    assert clk /= '1' or txd = '1' severity failure;
end;
VHDL
quietly ghdl -a probe/*.vhd bench.vhd
exits 0 ghdl --elab-run bench
has 'a field of a has an unknown bit' output
exits 3 ctfprobe decode -m probe/metadata tracer.ctf.7
has ' b:' output
has 'a field was x or z in the simulation' said
lacks ' a:' output

# The pins of the wide links rest as they do in Verilog. Ethernet's ctfp_txd is not a UART's.
while IFS='|' read -r link resting; do
    # shellcheck disable=SC2086 # a word for each option
    generate --language vhdl --link $link events.tsdl
    has "$resting" probe/tracer_sim.vhd
    rm ./*.cf
    quietly ghdl -a probe/*.vhd
done <<'LINKS'
axis --width 64|ctfp_m_axis_tvalid <= '0'
ft601|ctfp_be <= .others => 'Z'
ethernet --ip 192.0.2.2|ctfp_txd <= .others => '0'
LINKS

while IFS='|' read -r events complaint; do
    echo "$events" >events.tsdl
    exits 1 generate --language vhdl events.tsdl
    has "$complaint" said
done <<'REFUSALS'
event { name = a; fields := struct { bool x; bool X; }; };|'a_x' and 'a_X' would be one name
event { name = a; fields := struct { enum { up, UP } x; }; };|would be one name
event { name = a; fields := struct { bool x_; }; };|'a_x_' has an underscore at an end
event { name = std; fields := struct { bool logic; }; };|'std_logic' is needed
REFUSALS
exits 1 generate --language vhdl --name entity "$here/../clocks/events.tsdl"
has 'reserved word' said
exits 2 generate --language c events.tsdl

echo 'monitor { name = cpu; type = wishbone; };' >events.tsdl
exits 0 generate --language vhdl events.tsdl
has 'tracer_sim.vhd is not written' said
[ ! -e probe/tracer_sim.vhd ] || fail "an entity lacks the monitor's events"
has '^Simulate with -DCTFP_SINK' report
quietly ghdl -a probe/tracer_pkg.vhd

# Two probes share a library, whatever the order of their files' names.
echo 'event { name = a; };' >events.tsdl
for name in adc zone; do
    exits 0 ctfprobe gen --name $name --clock-hz 1M --language vhdl -o $name events.tsdl
    has '^Simulate with the .vhd files' output
    quietly ghdl -a $name/*.vhd
done
exits 0 ghdl --elab-run adc
exits 0 ghdl --elab-run zone

exits 1 ctfprobe insert --top adc --list-signals adc/adc_sim.vhd
has 'gen --language vhdl' said

# The example is true to its bench's log.
cp -R "$here/../../examples/vhdl" example
cd example
exits 0 make clean show
decode tracer.ctf
sed 's/ {level: \(.*\)}/ \1/; s/ {direction.*//' decoded >events
same bench.log events "the example's trace is not its log"

# The manual's commands simulate the example, and leave the real probe in it for synthesis.
exits 0 make clean
sed -nE '/^## VHDL/,$s/^    ((ctfprobe|ghdl|sed) )/\1/p' "$here/../../docs/gen.md" >steps
exits 0 sh -e steps
has 'crossing: ' output
exits 0 yosys -q -p 'hierarchy -check -top detector; select -assert-any *ctfp_framer*' detector.v probe/*.v
