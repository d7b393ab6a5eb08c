#!/bin/sh
# Prints the area and the highest clock of the probe in area_top.v on two iCE40 parts.
# Usage: area.sh [DIR]     DIR keeps the netlist and the tools' logs.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
if [ $# -gt 0 ]; then
    work=$1
    mkdir -p "$work"
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi

# cells PATTERN: how many cells of the probe itself have a type that matches.
cells() {
    awk -v type="$1" '/^===/ { inside = $2 == "area_probe" }
        inside && $1 ~ type { sum += $2 } END { print sum + 0 }' "$work/cells.txt"
}

# fmax PART PACKAGE TARGET_MHZ: the result of each of three seeds, lowest first.
fmax() {
    for seed in 1 2 3; do
        log=$work/$1-$seed.log
        nextpnr-ice40 "--$1" --package "$2" --freq "$3" --seed "$seed" --timing-allow-fail \
            --json "$work/top.json" >"$log" 2>&1 || {
            tail "$log" >&2
            exit 1
        }
        sed -n 's/.*Max frequency for clock.*: \([0-9.]*\) MHz.*/\1/p' "$log" | tail -n 1
    done >"$work/$1.mhz"
    sort -n -o "$work/$1.mhz" "$work/$1.mhz"
}

# row PART NAME
row() {
    { read -r low && read -r median && read -r high; } <"$work/$1.mhz"
    printf '%-6s %5s %11s %10s %11s MHz  (%s to %s)\n' "$2" "$(cells SB_LUT4)" "$(cells SB_DFF)" \
        "$(cells SB_RAM)" "$median" "$low" "$high"
}

(cd "$work" && yosys -q -l yosys.log \
    -p 'synth_ice40 -top area_top -json top.json; tee -q -o cells.txt stat' \
    "$here"/../../rtl/*.v "$here/area_top.v")

fmax hx8k ct256 125 &
hx8k=$!
fmax up5k sg48 50
wait "$hx8k"

echo 'The probe with four sources and 150 payload bits:'
echo 'part    LUT4  flip-flops  block RAM  median of three seeds'
row hx8k HX8K
row up5k UP5K
