#!/bin/bash
# Prints the area and the highest clock, on iCE40 parts, of what gen makes of some events.
# Usage: area.sh [GEN_OPTION]...     With none, it prints the table of docs/probe.md.
# AREA_LOGS names a folder in which to keep the last netlist and the tools' logs.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
export ABC=$here/../../hw/retry-abc.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "${AREA_LOGS:-$scratch}"

declare -A packages=([hx1k]=tq144 [hx8k]=ct256 [up5k]=sg48) targets=([hx1k]=125 [hx8k]=125 [up5k]=50)

# logged LOG COMMAND...
logged() {
    "${@:2}" >"$1" 2>&1 || { tail "$1" >&2 && exit 1; }
}

# packed KIND: how many the probe alone takes.
packed() {
    awk -v kind="ICESTORM_$1:" '$2 == kind { print $3 + 0 }' packed.log
}

# fmax PART: the median and the range of three seeds, for the probe's own clock.
fmax() {
    for seed in 1 2 3; do
        logged "$1-$seed.log" nextpnr-ice40 "--$1" --package "${packages[$1]}" \
            --freq "${targets[$1]}" --seed $seed --timing-allow-fail --json top.json
        sed -n "s/.*Max frequency for clock *'clk.*: \([0-9.]*\) MHz.*/\1/p" "$1-$seed.log" | tail -n 1
    done | sort -n | awk -v part="${1^^}" '{ mhz[NR] = $1 }
        END { printf "%s %d (%d to %d)  ", part, mhz[2], mhz[1], mhz[3] }'
}

row() {
    printf '%-26s %-26s %5s %9s  %s\n' "$@"
}

# measure LABEL EVENTS PARTS GEN_OPTION...
measure() {
    logged gen.log ctfprobe gen --name tracer --clock-hz 100M -o probe "${@:4}" "$2"
    awk -f "$here/area-top.awk" probe/tracer.v >top.v
    logged yosys.log yosys -p 'synth_ice40 -top tracer -json probe.json
        read_verilog top.v; hierarchy -top top; setattr -unset keep_hierarchy
        flatten; opt_clean; write_json top.json' probe/*.v
    logged packed.log nextpnr-ice40 --hx8k --package ct256 --pack-only --json probe.json
    local part clocks=
    for part in $3; do clocks+=$(fmax "$part"); done
    row "$1" "${*:4}" "$(packed LC)" "$(packed RAM)" "$clocks"
}

# alike COUNT BITS [ATTRIBUTE]: writes so many events, and gives the file's name.
alike() {
    seq "$1" | sed "s/.*/event { name = e&; ${3:-} fields := struct { hex$2_t x; }; };/" >alike.tsdl
    echo alike.tsdl
}

echo "Logic cells are those after nextpnr's packing. MHz: the median and range of three seeds."
row events gen cells 'block RAM' MHz
four=('four, 150 bits in all' "$here/area.tsdl" 'hx8k up5k')
if (($#)); then
    measure "${four[@]}" "$@"
    exit
fi
measure 'one of 8 bits' "$(alike 1 8)" hx1k --no-control --link uart
measure "${four[@]}" --no-control
measure "${four[@]}"
measure '16 of 32 bits' "$(alike 16 32)" hx8k
measure '64 of 32 bits' "$(alike 64 32)" '' --no-control
measure '64 of 32 bits, one share' "$(alike 64 32 'share = all;')" '' --no-control
for width in 32 64; do
    measure "${four[@]::2}" hx8k --no-control --link axis --width $width
done
