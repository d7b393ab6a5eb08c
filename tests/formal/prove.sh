#!/bin/bash
# Usage: prove.sh NAME [FOLDER]
# Follows the plan NAME.txt for the module NAME_proof in NAME.v: docs/testing.md explains both.
# A failure's waveform is kept in FOLDER. CTFP_PROOF_SECONDS limits each run of a solver.
keep=${2:+$(mkdir -p "$2" && realpath "$2")}
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/common.sh
. "$here/../support/common.sh"
need yosys yosys-abc yosys-smtbmc z3

name=$1
seconds=${CTFP_PROOF_SECONDS:-900}
parameters=()
asserting=()
free=()
several_clocks=
memory=
ties=

# A newer Yosys reads each property as a $check cell, which has to become an $assert or the like.
lower_checks=
if [[ $(yosys -h chformal) == *-lower* ]]; then lower_checks='async2sync; chformal -lower;'; fi

# model RTL DEFINE CONNECTIONS COMMANDS: flattens the proof, and runs those commands of Yosys on it.
model() {
    local rtl=$1 define=$2 each libraries='' settings='' reads='' cuts=''
    for each in "$rtl" "$rtl"/*/; do libraries+=" -libdir ${each%/}"; done
    for each in "${parameters[@]}"; do settings+=" -chparam ${each/=/ }"; done
    for each in "${asserting[@]}"; do
        reads+="read_verilog -formal -sv -defer -DCTFP_ASSERTIONS $rtl/$each.v; "
    done
    for each in "${free[@]}"; do
        reads+="read_verilog -lib -defer $rtl/$each.v; "
        cuts+="cutpoint t:*$each*; "
    done
    yosys -q -e 'no driver|implicitly declared|Resizing' -p "
        read_verilog -formal -defer -I formal $define formal/$name.v
        read_verilog -pwires -defer $rtl/ctfp_core.v; $reads
        hierarchy -check -top ${name}_proof $libraries $settings
        proc; $cuts memory_collect; memory_map
        techmap ${several_clocks:+-D SEVERAL_CLOCKS} -map formal/registers.v; flatten
        $lower_checks
        select -assert-none a:hierconn; select -assert-min 1 t:\$assert
        cd ${name}_proof; $3 cd
        setundef -anyseq; opt_clean; check -assert
        $4" >log 2>&1 || fail "Yosys: $(tail -n 5 log)"
}

as_words='opt -keepdc -fine; wreduce -keepdc; opt_clean; dffunmap; write_smt2 -wires model.smt2'
as_gates='delete -output; opt -keepdc -fine; wreduce -keepdc; opt_clean; dffunmap; techmap
    setundef -anyseq; aigmap; opt_clean; write_aiger -I -B -zinit -map model.aim model.aig'
# shellcheck disable=SC2016 # a cell's type
covers='chformal -assert -remove; select -assert-min 1 t:$cover; techmap -map formal/covers.v;'
assertions='chformal -cover -remove;'

# show_memory ROWS NAME: the proof's wire of that name gets the rows side by side.
show_memory() {
    memory="connect -set $2 $(seq -s, -f "$2[%g]" $(($1 - 1)) -1 0);"
}

smtbmc() {
    timeout "$seconds" yosys-smtbmc -s z3 --unroll --logic QF_BV --noprogress \
        ${keep:+--dump-vcd "$keep/$name.vcd"} "$@" model.smt2 >log 2>&1
}

# abc VERDICT COMMANDS: a timeout or a crash is no verdict.
abc() {
    timeout "$seconds" yosys-abc -c "read_aiger model.aig; fold; strash; $2" >log 2>&1 || true
    grep -qE "$1" log
}

by_induction() {
    model rtl '' "$memory" "$as_words"
    { smtbmc --presat -t "$1" && smtbmc -i -t "$1:$1"; } ||
        fail "induction: $(grep -vE 'Checking|Trying' log | tail -n 8)"
    echo "holds for ever, by induction over $1 steps"
}

# holds WHAT VERDICT COMMAND: ABC knows no names, so its trace is replayed to find the assertion.
holds() {
    model rtl -DCONTRACT_ONLY '' "$assertions design -save words; $as_gates
        design -load words; write_smt2 -wires model.smt2"
    if ! abc "$2" "$3; write_cex -a trace.aiw"; then
        [[ -s trace.aiw ]] && { smtbmc --aig model.aim:trace.aiw --aig-noheader || true; }
        fail "does not hold $1: $(tail -n 5 log)"
    fi
    echo "holds $1"
}

reaches() {
    model rtl -DCONTRACT_ONLY "$ties" "$covers $as_gates"
    abc 'All [0-9]+ outputs are found to be SAT' "bmc3 -a -F $1" ||
        fail "a cover is not reached: $(tail -n 5 log)"
    echo "reaches every cover within $1 steps"
}

# Only the contract may catch a bug: the invariants would notice any change at all.
catches() {
    local steps=$1 file=$2 edit=$3
    rm -rf planted
    cp -r rtl/ planted
    sed -i "$edit" "planted/$file"
    ! cmp -s "rtl/$file" "planted/$file" || fail "'$edit' no longer changes $file"
    model planted -DCONTRACT_ONLY "$ties" "$assertions $as_gates"
    abc 'was asserted in frame' "bmc3 -F $steps" ||
        fail "'$edit' in $file is not caught: $(tail -n 3 log)"
    echo "catches '$edit' in $file at step $(sed -n 's/.*asserted in frame \([0-9]*\).*/\1/p' log)"
}

ln -s "$root/rtl" rtl
ln -s "$here" formal
while read -r -u 3 word rest; do
    read -r steps file edit <<<"$rest"
    case $word in
    '' | '#'*) ;;
    clocks) several_clocks=yes ;;
    memory) show_memory "$steps" "$file" ;;
    tie) ties+="delete -input w:$steps; connect -nomap -set $rest; " ;;
    free) read -r -a free <<<"$rest" ;;
    asserting) read -r -a asserting <<<"$rest" ;;
    with)
        read -r -a parameters <<<"$rest"
        echo "with ${rest:-the defaults}"
        ;;
    induction) by_induction "$steps" ;;
    unbounded) holds 'for ever' 'Property proved' 'scorr; dc2; pdr' ;;
    bounded) holds "for $steps steps" "No output asserted in $steps frames" "bmc3 -F $steps" ;;
    cover) reaches "$steps" ;;
    bug) catches "$steps" "$file" "$edit" ;;
    *) fail "$name.txt: unknown word '$word'" ;;
    esac
done 3<"$here/$name.txt"
