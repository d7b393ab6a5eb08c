#!/bin/bash
# Each design's constraints give every port a pin of its own, and name no other port. The script
# that checks the FIFO's inputs refuses paths that are too short or too long.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
# shellcheck source=hw/common.sh
. "$root/hw/common.sh"
link_sources

ports() {
    awk '/^ *(input|output|inout) / {
        sub(/ *\/\/.*/, ""); sub(/,$/, "")
        if (!/\[7:0\]/) print $NF; else for (i = 0; i < 8; i++) print $NF "[" i "]"
    }' hw/*/"$1.v"
}

# A port and its pin on each line.
pins() {
    if is_for_vivado "$1"; then
        sed -En 's/.*PACKAGE_PIN (\w+) .*get_ports \{?([^}]*)\}?\]$/\2 \1/p' hw/*/"$1.xdc"
    else
        awk '$1 == "set_io" { print $(NF - 1), $NF }' hw/*/"$1.pcf"
    fi
}

for design in $(designs); do
    ports "$design" | sort >wanted
    pins "$design" | cut -d ' ' -f 1 | sort >placed
    has placed '^clk'
    same wanted placed "$design"
    [[ -z $(pins "$design" | cut -d ' ' -f 2 | sort | uniq -d) ]] || fail "$design: a pin is shared"
done

grep -o 'ctfp_cross[a-z_]*_reg' hw/ctfp_crossings.tcl | while read -r name; do
    grep -Eq "reg .* ${name%_reg}\b" rtl/*.v || fail "no register is named ${name%_reg}"
done

# routed PICOSECONDS [INPUTS]: delays as nextpnr writes them, with a gate of 400 ps on the way.
routed() {
    local input
    for input in {txe,rxf}_n\\\$sb_io 'data_pin\['{0..7}'\]'; do
        echo "(INTERCONNECT $input/D_IN_0 gate/I0 ($1:$1:$1) ($1:$1:$1))"
    done | head -n "${2:-10}"
    printf '%s\n' '(INTERCONNECT gate/O register/I0 (600:600:600) (600:600:600))' \
        '(INSTANCE gate)' '(IOPATH I0 O (400:400:400) (400:400:400))'
}

exits 0 awk -f hw/pin-timing.awk <(routed 4000)
has out 'take 5.0 to 5.0 ns: slack 1.7 ns for hold, 3.1 for setup'
exits 1 awk -f hw/pin-timing.awk <(routed 1800)
exits 1 awk -f hw/pin-timing.awk <(routed 7200)
exits 1 awk -f hw/pin-timing.awk <(routed 4000 9)
