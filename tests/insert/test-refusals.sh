#!/bin/bash
# Each mistake gets its place and a way out, and nothing is written.
# shellcheck source=tests/insert/common.sh
. "$(dirname "$0")/common.sh"
cp -r "$here"/design/* .
sed -i '$s/endmodule/odd odd (.clk(clk), .open()); endmodule/' soc.v
echo 'module odd (input clk, input [7:0] open); wire [7:0] floating, half; assign half[3:0] = 1;
    reg [7:0] grid[0:1][0:1]; always @(posedge clk) grid[half[0]][half[1]] <= 1; endmodule' >odd.v

# refused PATTERN [ARGUMENT]...
refused() {
    exits "${code:-1}" ctfprobe insert --clock-hz 1M -o traced "${@:2}"
    has err "$1"
    [[ ! -e traced ]] || fail "$1: something was written"
}
design=(--top soc -I include -D FIRST_TICK=3 -G LANES=2)
sources=(soc.v lane.v odd.v)

while read -r column wanted && read -r value; do
    printf '%s\n' 'probe { clock = "clk"; }; event { name = e; when = "1";' \
        "       fields := struct {hex8_t x =\"$value\"; }; };" >wrong.tsdl
    refused "^wrong.tsdl:2:$column error: .*${wanted% @*}" "${design[@]}" wrong.tsdl "${sources[@]}"
    has err "^ +\| {$((${column%:}))}\^$"
    [[ $wanted == *@ ]] || has err "hint: .*${wanted#* @ }"
done < <(grep '^[^#]' "$here/refusals.txt")

# wrong PATTERN LINE
wrong() {
    echo "probe { clock = \"clk\"; }; $2" >wrong.tsdl
    refused "$1" "${design[@]}" wrong.tsdl "${sources[@]}"
}
wrong "'data' has 8 bits, but 'when' has 1" 'event { name = e; when = "data"; };'
wrong "no signal 'core.x_valid' for the input 'valid' of 'm'" 'monitor { name = m; type = stream; prefix = "core.x_"; };'
has err "of 'm', nor for .*'data'"
wrong "give 'value' a type of 16 bits" 'monitor { name = m; type = change; value := hex8_t; value = "sum"; };'

echo 'probe { clock = "clk"; }; event { name = e; when = "1"; };' >good.tsdl
refused "no module 'scoc'" "${design[@]}" --top scoc good.tsdl "${sources[@]}"
refused "no parameter 'LANE'" "${design[@]}" -G LANE=1 good.tsdl "${sources[@]}"
refused "^lane.v:4: error: there is no file 'widths.vh'" --top soc good.tsdl "${sources[@]}"
refused "^soc.v:[0-9]+: error: Yosys: .*FIRST_TICK" --top soc -I include good.tsdl "${sources[@]}"
refused 'missing.v: No such file' "${design[@]}" good.tsdl missing.v
refused 'name the events file before the sources' "${design[@]}" "${sources[@]}"
refused "have a module 'lane'" "${design[@]}" --name lane good.tsdl "${sources[@]}"
code=2 refused 'with --top' good.tsdl soc.v
code=2 refused 'displays are not asked for' "${design[@]}" --scope bench good.tsdl soc.v
code=2 refused 'such as 25ns' "${design[@]}" --displays --start-time 25 good.tsdl soc.v
echo 'event { name = e; };' >plain.tsdl
refused "does not name the probe's clock" "${design[@]}" plain.tsdl "${sources[@]}"
echo 'module top (input clk, output y); lane u (.clk(clk)); assign y = u.unknown; endmodule' >reach.v
refused "^reach.v:1: error: Yosys cannot follow 'u.unknown'" --top top -I include good.tsdl reach.v lane.v

# What a design has for its own testbench.
cat >simulated.v <<'V'
module top #(parameter FILE = "none.hex", SIM = 0) (input clk);
    reg [7:0] rom[0:3];
    integer log;
    initial $readmemh(FILE, rom);
    generate if (SIM) initial log = $fopen("log"); endgenerate
endmodule
V
echo 0 >boot.hex
refused 'hint: the path starts from the current folder' --top top good.tsdl simulated.v
for value in boot.hex ./boot.hex; do
    refused 'hint: .* a string needs its quotes' --top top -G FILE=$value good.tsdl simulated.v
done
refused 'hint: only a simulator' --top top -G 'FILE="boot.hex"' -G SIM=1 good.tsdl simulated.v

mkdir empty
ln -s "$(command -v ctfprobe)" empty
exits 1 env PATH="$PWD/empty" ctfprobe insert --clock-hz 1M -o traced "${design[@]}" good.tsdl soc.v
has err 'there is no yosys on PATH'

# Neither a source nor an earlier result is ever taken for the other.
cp soc.v before.v
refused 'soc.v: this is in the way' "${design[@]}" -o . good.tsdl "${sources[@]}"
same before.v soc.v
exits 0 ctfprobe insert --clock-hz 1M -o first "${design[@]}" good.tsdl "${sources[@]}"
refused 'is a part of a probe' --top soc good.tsdl first/soc.v
