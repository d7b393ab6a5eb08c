# Holds the synchronous FIFO's inputs on an HX8K to the chip's timing, which nextpnr cannot do.
# It reads the routed delays from nextpnr's SDF file, prints the slack, and fails if there is none.
# docs/boards.md explains the budget. Times are in picoseconds.
BEGIN {
    PERIOD = 16667; CHIP_EARLIEST = 0; CHIP_LATEST = 9000

    # What the file leaves out, from IceStorm's timings_hx8k.txt: from a pin into the fabric, and
    # from CLKOUT's pin to a register. The file's own delays are those of the slowest device.
    PAD_FASTEST = 912; PAD_SLOWEST = 1207
    CLOCK_FASTEST = 2459; CLOCK_SLOWEST = 2915; CLOCK_SKEW = 300
    FASTEST_SHARE = 0.8
    REGISTER_SETUP = 470

    INPUTS = 10
}

function link(from, to, triple) {
    sub(/^\(/, "", triple)
    target[from, ++fanout[from]] = to
    delay[from, fanout[from]] = triple + 0
}

function walk(node, time,    i) {
    if (!(node in fanout)) {
        if (shortest == "" || time < shortest) shortest = time
        if (time > longest) longest = time
        return
    }
    for (i = 1; i <= fanout[node]; i++) walk(target[node, i], time + delay[node, i])
}

{ gsub(/\\/, "") }
$1 == "(INSTANCE" { cell = substr($2, 1, length($2) - 1) }
$1 == "(IOPATH" && $2 != "CLK" { link(cell "/" $2, cell "/" $3, $4) }
$1 == "(INTERCONNECT" {
    link($2, $3, $4)
    if ($2 ~ /^(data_pin\[[0-7]\]|(txe|rxf)_n\$sb_io)\/D_IN_0$/) inputs[$2]
}

END {
    for (input in inputs) {
        walk(input, 0)
        found++
    }
    if (found != INPUTS) {
        printf "found %d of the FIFO's %d inputs\n", found, INPUTS
        exit 1
    }
    hold = CHIP_EARLIEST + PAD_FASTEST + FASTEST_SHARE * shortest - CLOCK_SLOWEST - CLOCK_SKEW
    setup = PERIOD + CLOCK_FASTEST - CLOCK_SKEW - CHIP_LATEST - PAD_SLOWEST - longest - REGISTER_SETUP
    printf "inputs take %.1f to %.1f ns: slack %.1f ns for hold, %.1f for setup\n",
        shortest / 1000, longest / 1000, hold / 1000, setup / 1000
    exit hold < 0 || setup < 0
}
