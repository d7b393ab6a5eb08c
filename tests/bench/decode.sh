#!/bin/bash
# decode.sh [TRACE]: times ctfprobe beside babeltrace2, on one thread and on two, with output to
# /dev/null. With no TRACE it makes its own, in CTFP_BENCH_INPUTS if they are to be kept, and goes on
# to the library's event loop, to other kinds of input, and to a long trace of CTFP_BENCH_MIB.
set -euo pipefail
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
inputs=${CTFP_BENCH_INPUTS:-$work/inputs}
rounds=${CTFP_BENCH_ROUNDS:-3}
long_mib=${CTFP_BENCH_MIB:-4200}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# seconds RUNS COMMAND...: the median.
seconds() {
    local runs=$1
    shift
    hyperfine --shell=none --runs "$runs" --export-csv "$work/times" "${*@Q}" >/dev/null 2>&1 ||
        fail "$*"
    awk -F, 'END { print $(NF - 4) }' "$work/times"
}

# The peak resident size.
mebibytes() {
    env time -q -f %M -o "$work/memory" "$@" >/dev/null 2>&1 || fail "$*"
    awk '{ printf "%.1f", $1 / 1024 }' "$work/memory"
}

events_in() {
    ctfprobe check "$1" 2>/dev/null | sed -n 's/^\([0-9]*\) events\? in .*/\1/p'
}

# median FILE COLUMN
median() {
    cut -d ' ' -f "$2" "$1" | sort -g | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
}

# How many times as fast as babeltrace2 each should be, on one thread and on the workloads.
declare -A aims=([check]=70 ['decode --where']=65 [stats]=40 ['stats --pair']=25 ['decode --last']=150
    ['stats --by']=20 ['check --never']=20
    [decode]=40 ['decode -f jsonl']=35 ['decode -f csv']=30 ['decode -f vcd']=14 ['decode -f perfetto']=10)

label() {
    echo "${1%%=*}"
}

# rows TRACE PEER WORK...: a machine's speed drifts, so each round times the peer and then every
# work, and gives ratios of its own.
rows() {
    local trace=$1 peer=$2 task threads theirs ours words
    shift 2
    rm -f "$work"/round-*
    for _ in $(seq "$rounds"); do
        read -ra words <<<"$peer"
        theirs=$(seconds 1 "${words[@]}" "$trace")
        for task; do
            read -ra words <<<"$task"
            for threads in 1 2; do
                ours=$(seconds 3 ctfprobe "${words[@]}" -j $threads "$trace")
                awk "BEGIN { print $theirs, $ours, $theirs / $ours }" >>"$work/round-$task-$threads"
            done
        done
    done
    for task; do
        read -ra words <<<"$task"
        printf '  %-18s %8.3f' "$(label "$task")" "$(median "$work/round-$task-1" 1)"
        for threads in 1 2; do
            printf '  %8.4f %6.1f %6.1f %5.1f' "$(median "$work/round-$task-$threads" 2)" \
                "$(median "$work/round-$task-$threads" 3)" \
                "$(cut -d ' ' -f 3 "$work/round-$task-$threads" | sort -g | sed -n 1p)" \
                "$(mebibytes ctfprobe "${words[@]}" -j $threads "$trace")"
        done
        printf '  %5.2f %4s\n' "$(awk "BEGIN { print $(median "$work/round-$task-1" 2) / $(median "$work/round-$task-2" 2) }")" \
            "${aims[$(label "$task")]}"
    done
}

# The search is for the first large number in the trace, in every class that has such a field. The pair
# is the two events that come first. The groups are of that field's low byte, and the assertion is that it
# never has a value that it is not likely to.
compare() {
    local search pair never
    search=$(ctfprobe decode -f jsonl -n 100 "$1" 2>/dev/null |
        jq -rs '[.[].fields // {} | to_entries[] | select(.value | type == "number" and . > 999 and . < 1e15)] |
            first // {key: "$cycles", value: 1} | "\(.key)==\(.value)"')
    pair=$(ctfprobe decode -f jsonl -n 100 "$1" 2>/dev/null |
        jq -rs '[.[] | select(.fields).name] | first + "," + (. - [first] + . | first)')
    echo "$(basename "$1"): $(events_in "$1") events; --where $search; --pair $pair"
    never=("check --never=${search%==*}==0x4000000000000001")
    ctfprobe check "${never[0]#check }" "$1" >/dev/null 2>&1 || never=() # a loss leaves it undecided
    rows "$1" 'babeltrace2 -o dummy' check "${never[@]}" "decode --where=$search" stats \
        "stats --by=${search%==*}&0xff" "stats --pair=$pair" 'decode --last=10'
    rows "$1" babeltrace2 decode 'decode -f '{jsonl,csv,vcd,perfetto}
}

# Two whole traces, beside the time that babeltrace2 takes for one.
differences() {
    local theirs options threads words
    theirs=$(seconds "$rounds" babeltrace2 -o dummy "$1")
    printf '\n%-40s %8s %8s\n' "$(basename "$1") beside itself, times as fast" '1 thread' 2
    for options in '' --tolerance=1ns --by-event; do
        read -ra words <<<"diff $options"
        printf '  %-38s' "${words[*]}"
        for threads in 1 2; do
            seconds 7 ctfprobe "${words[@]}" -j $threads "$1" "$1" | awk -v theirs="$theirs" '{ printf " %8.1f", theirs / $1 }'
        done
        echo
    done
}

event_loop() {
    local events depth threads
    events=$(events_in "$1")
    printf '\n%-40s %8s %8s\n' "The library, ns an event of $(basename "$1")" '1 thread' 2
    for depth in names times fields; do
        printf '  %-38s' $depth
        for threads in 1 2; do
            seconds 7 event-loop "$1" $threads $depth | awk -v n="$events" '{ printf " %8.1f", $1 / n * 1e9 }'
        done
        echo
    done
}

# rate NAME EVENTS COMMAND...
rate() {
    printf '  %-38s %8.1f\n' "$1" "$(seconds 3 "${@:3}" | awk -v n="$2" '{ print n / $1 / 1e6 }')"
}

other_work() {
    local events end part
    events=$(events_in "$1")
    printf '\nOther work on %s, million events a second on 1 thread\n' "$(basename "$1")"
    rate 'text into a file' "$events" ctfprobe decode -j 1 -o "$work/text" "$1"
    rate 'dd of that text into another' "$events" dd bs=64K if="$work/text" of="$work/same"
    rm "$work/text" "$work/same"
    # shellcheck disable=SC2016 # the inner shell expands them
    {
        rate 'check, through a pipe' "$events" sh -c 'cat "$0"/stream* | ctfprobe check -j 1 -m "$0/metadata" -' "$1"
        rate convert "$events" sh -c 'rm -rf "$1" && ctfprobe convert -j 1 -f ctf -o "$1" "$0"' "$1" "$work/copy"
        rate 'convert --event' "$events" \
            sh -c 'rm -rf "$1" && ctfprobe convert -j 1 -f ctf -e "dma_*" -o "$1" "$0"' "$1" "$work/copy"
    }
    end=$(ctfprobe decode -f jsonl -n 500000 --last 1 "$1" | jq 'select(.fields).cycles')
    ctfprobe convert -f ctf --end "${end}c" -o "$work/part" "$1"
    part=$(events_in "$work/part")
    ctfprobe convert -f json -o "$work/part.json" "$work/part"
    gzip -c "$work/part"/stream* >"$work/part.gz"
    xxd -p "$work/part"/stream* >"$work/part.hex"
    rate 'check of JSON CTF' "$part" ctfprobe check -j 1 "$work/part.json"
    rate 'check of gzip' "$part" ctfprobe check -j 1 -m "$1/metadata" "$work/part.gz"
    rate 'check of hexadecimal' "$part" ctfprobe check -j 1 -m "$1/metadata" "$work/part.hex"
}

# lengthen TRACE TIMES: into $work/long.
lengthen() {
    mkdir -p "$work/long"
    cp "$1/metadata" "$work/long"
    repeat-trace "$1" "$work/long" "$2"
    sync "$work"/long/*
}

scaling() {
    local command threads short long
    lengthen "$1" 10
    printf '\n%-40s %8s %8s %8s\n' "Ten times $(basename "$1")" 'as long' MiB 'was MiB'
    for command in check decode; do
        for threads in 1 2; do
            short=$(seconds 7 ctfprobe $command -j $threads "$1")
            long=$(seconds 3 ctfprobe $command -j $threads "$work/long")
            printf '  %-38s %8.1f %8s %8s\n' "$command -j $threads" "$(awk "BEGIN { print $long / $short }")" \
                "$(mebibytes ctfprobe $command -j $threads "$work/long")" \
                "$(mebibytes ctfprobe $command -j $threads "$1")"
        done
    done
}

# Every event must be counted, and a seek must find the last of them. The copy has an index, as a
# capture has.
seeks() {
    local times=$(((long_mib << 20) / $(stat -c %s "$1"/stream*) + 1)) events end whole seek
    events=$(($(events_in "$1") * times))
    lengthen "$1" $times
    ctfprobe convert -f ctf -o "$work/indexed" "$work/long"
    rm -r "$work/long"
    env time -f '%e s, %M KiB' -o "$work/cost" ctfprobe stats -f json -j 2 "$work/indexed" >"$work/stats"
    grep -q "\"events\": $events," "$work/stats" || fail "in $long_mib MiB, not $events events"
    end=$(jq .last.cycles "$work/stats")
    whole=$(seconds 3 ctfprobe check -j 1 "$work/indexed")
    printf '\nIn %s MiB, stats on 2 threads counts all %s events in %s; check on 1 takes %.3f s\n' \
        "$long_mib" $events "$(<"$work/cost")" "$whole"
    for seek in "--begin=${end}c" --last=10; do
        cmp <(ctfprobe decode --strict --last 1 "$1" | cut -d ' ' -f 3-) \
            <(ctfprobe decode "$seek" "$work/indexed" | tail -n 1 | cut -d ' ' -f 3-) ||
            fail "$seek misses the last event"
        seconds 7 ctfprobe decode -j 1 "$seek" "$work/indexed" |
            awk -v name="$(label "$seek")" -v whole="$whole" \
                '{ printf "  %-8s %8.4f s, %.2f%% of check (aim: under 1%%)\n", name, $1, 100 * $1 / whole }'
    done
}

(($#)) || "$(dirname "$0")/decode-inputs.sh" "$inputs"
echo "$(babeltrace2 --version | head -n 1); $(nproc) cores of$(sed -n '/^model name/{s/.*://p;q}' /proc/cpuinfo)"
printf '%29s  %-28s  %s\n' babeltrace2 '  1 thread' '  2 threads'
printf '%29s  %8s %6s %6s %5s  %8s %6s %6s %5s  %5s %4s\n' seconds seconds times worst MiB seconds times worst MiB gain aim
if (($#)); then
    compare "$1"
    exit
fi
for trace in "$inputs"/*; do
    compare "$trace"
done
for trace in "$inputs"/{probe,generated,workload-1}; do
    [[ ! -d $trace ]] || differences "$trace"
done
event_loop "$inputs/probe"
other_work "$inputs/probe"
scaling "$inputs/probe"
seeks "$inputs/probe"
