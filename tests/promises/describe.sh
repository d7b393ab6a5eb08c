#!/bin/bash
# Prints, a fact a line, what programs and designs written against this build can rely on. The
# build's programs must be on PATH. Sizes and offsets are those of a 64-bit machine.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

symbols() {
    nm -D --defined-only "$(dirname "$(command -v ctfprobe)")/../lib/libctfprobe.so" |
        awk '{ print "symbol", $3 }'
}

# The compiler's own view of the headers, so that comments and parameters' names do not matter.
library() {
    echo '#include <ctfprobe/ctfprobe.h>' >all.c
    gcc -std=c11 "-I$root/host/include" -fsyntax-only -aux-info prototypes all.c
    sed -n 's|^/\*.*/ctfprobe/[^/]*\*/ extern |function |p' prototypes
    gcc -std=c11 "-I$root/host/include" -E -P all.c >declarations
    tr -s ' \n' ' ' <declarations | grep -oE 'typedef \w+ ctfp_\w+\([^;]*' | sed 's/ \?\w*\([,)]\)/\1/g'
    awk -f "$root/tests/promises/layouts.awk" declarations >>all.c
    gcc -std=c11 "-I$root/host/include" all.c -o layouts
    ./layouts
}

# options NAME ARGUMENT...: those that its help lists, and not those of its examples.
options() {
    ctfprobe "${@:2}" --help | sed -E -n 's/^ {2,6}(-([^ ]| [^ ])*).*/ \1/p' |
        { grep -oE '^ -[a-zA-Z],|--[a-z][a-z0-9-]*' || true; } |
        tr -d ' ,' | sed "s/^/option $1 /"
    echo "command $1"
}

commands() {
    for command in $(ctfprobe --help | sed -n '/^  ctfprobe /!s/^  \([a-z]\+\) .*/\1/p'); do
        options "$command" "$command"
    done
    options sim-board sim --board uart
    echo 'option sim --board'
}

# interface NAME FILE: a module's parameters with their defaults, and its ports.
interface() {
    sed -n 's| *//.*||; /^module/,/^);/p' "$2" | tr -s ' \n' ' ' |
        sed -E 's/ (parameter|input|output|inout) /\n\1 /g; s/$/\n/' |
        sed -E -n "s/^parameter (\[.*\] |integer )?([A-Z_]+) = (.*[^ ,)(]\)?)[ ,)(]*$/parameter $1 \2 = \3/p
            s/^(input|output|inout) (wire|reg) (\[.*\] )?([a-z_0-9]+).*/port $1 \1 \4/p"
}

modules() {
    for file in "$root"/rtl/{ctfp_probe.v,link/ctfp_link_*.v}; do
        interface "$(basename "$file" .v)" "$file"
    done
    echo 'event { name = tick; fields := struct { uint8_t n; }; };' >events.tsdl
    for form in plain sync-fifo async-fifo uart rmii gmii; do
        case $form in
        plain) with=(--trigger-pin) ;;
        uart) with=(--link uart --baud 115200 --flow-control) ;;
        *mii) with=(--link ethernet --phy "$form" --ip 192.0.2.2) ;;
        *) with=(--link "$form") ;;
        esac
        ctfprobe gen --name tracer --clock-hz 48M "${with[@]}" -o $form events.tsdl >report
        interface "gen-$form" $form/tracer.v
    done
    # A probe in the field is refused by metadata with any other UUID.
    sed -n 's/^UUID: */uuid of tick at 48 MHz /p' report
}

# A monitor's inputs and a domain's clock and reset are ports too. The UUID stands for the events.
monitors() {
    echo 'domain { name = other; freq = 1000; };' >events.tsdl
    for type in $(basename -s .tsdl "$root"/rtl/monitor/*.tsdl | sed 's/^ctfp_//'); do
        echo "monitor { name = m; type = $type; domain = other; };" | cat events.tsdl - >"$type.tsdl"
        ctfprobe gen --name tracer --clock-hz 48M --no-control -o "$type" "$type.tsdl" >report
        interface "gen-$type" "$type/tracer.v" | grep -E ' (m|other)_'
        sed -n "s/^UUID: */uuid of $type at 48 MHz /p" report
    done
}

{
    symbols
    library
    commands
    modules
    monitors
} | sort -u
