# shellcheck shell=sh
# Sourced by the test scripts. They expect the build's programs on PATH.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/../rtl/common.sh"

# generate [OPTION]... EVENTS: the module `tracer` in probe/, and what gen says in `report`.
generate() {
    ctfprobe gen --name tracer --clock-hz 100000000 -o probe "$@" >report
}

# quietly COMMAND...: a warning is a failure too.
quietly() {
    if ! "$@" >said 2>&1 || ! is_silent said; then
        fail "$*: $(head -n 30 said)"
    fi
}

# lint [OPTION]...
# shellcheck disable=SC2120 # most callers give none
lint() {
    quietly verilator --lint-only -Wall --default-language 1364-2005 --top-module tracer \
        -F probe/tracer.f "$@"
}

# build SIMULATOR BENCH [OPTION]...: makes the program ./bench, with the sink.
build() {
    simulator=$1
    bench=$2
    shift 2
    if [ "$simulator" = icarus ]; then
        quietly iverilog -g2005 -Wall -DCTFP_SINK -I "$here" -I probe -y probe -o bench "$@" "$bench"
    else
        verilator --binary -Wno-lint -DCTFP_SINK -I"$here" -y probe -o ../bench "$@" "$bench" \
            -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' >said 2>&1 || fail "$(tail -n 30 said)"
    fi
}

# decode STREAM: a trace as a bench logs it, with each loss as `lost COUNT`, in the file `decoded`.
decode() {
    ctfprobe decode -m probe/metadata -f jsonl "$1" >json-lines 2>warnings ||
        fail "ctfprobe refuses $1: $(cat warnings)"
    tr -d '"' <json-lines | sed -E \
        -e 's/^\{loss: events_discarded, .*events: ([0-9]+).*/lost \1/' \
        -e 's/\{value: [-0-9]+, label: ([^}]*)\}/\1/g' \
        -e 's/^\{name: ([^,]*), cycles: ([0-9]+), .*, fields: (.*)\}$/\2 \1 \3/' >decoded
}

# hold STREAM LOG: each event of the log is decoded exactly, or is counted as lost in its place.
# The packets keep to the wire format, and babeltrace2 reads the same.
hold() {
    decode "$1"
    awk -v expected="$2" '
        function offered() { return (getline line <expected) > 0 ? line : "nothing" }
        function refuse(what) { print what; failed = 1; exit 1 }
        $1 == "lost" { for (n = $2; n; n--) if (offered() == "nothing") refuse("too many lost"); next }
        $0 != (wanted = offered()) { refuse("decoded " $0 "\ndriven  " wanted) }
        END { if (!failed && (wanted = offered()) != "nothing") refuse("missing " wanted) }
    ' decoded >&2 || fail "$1 is not what was driven"

    expect-trace "$1" "$2" >packets || fail "$1 breaks a rule of the wire format"

    rm -rf trace
    mkdir trace
    cp probe/metadata "$1" trace
    babeltrace2 trace >their-text 2>warnings || fail "babeltrace2 refuses $1: $(tail warnings)"
    ctfprobe decode trace >our-text 2>warnings
    same their-text our-text "babeltrace2 reads $1 otherwise"
}

# has PATTERN FILE
has() {
    grep -q -e "$1" "$2" || fail "no '$1' in: $(head -n 20 "$2")"
}

lacks() {
    ! grep -e "$1" "$2" >&2 || fail "'$1' is in $2"
}

# exits CODE COMMAND...: leaves its standard error in `said`.
exits() {
    wanted_code=$1
    shift
    code=0
    "$@" >output 2>said || code=$?
    [ "$code" = "$wanted_code" ] || fail "$*: exit code $code: $(cat said)"
}
