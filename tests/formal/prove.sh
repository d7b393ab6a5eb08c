#!/bin/bash
# Usage: prove.sh NAME [FOLDER]
# Follows the plan NAME.txt for the module NAME_proof in NAME.v: docs/proofs.md explains both.
# A failure's waveform is kept in FOLDER. CTFP_PROOF_SECONDS limits each run of the solver.
keep=${2:+$(mkdir -p "$2" && realpath "$2")}
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/common.sh
. "$here/../support/common.sh"
need yosys yosys-smtbmc z3

name=$1
parameters=()
several_clocks=
memory=
free=
ties=

# A newer Yosys reads each property as a $check cell, which has to become an $assert or the like.
lower_checks=
if [[ $(yosys -h chformal) == *-lower* ]]; then lower_checks='async2sync; chformal -lower;'; fi

# model RTL [DEFINE]: writes model.smt2.
model() {
    local rtl=$1 define=${2:-} folder libraries='' settings='' setting connections=$ties
    for folder in "$rtl" "$rtl"/*/; do libraries+=" -libdir ${folder%/}"; done
    for setting in "${parameters[@]}"; do settings+=" -chparam ${setting/=/ }"; done
    [[ -z $define ]] && connections=$memory
    yosys -q -e 'no driver|implicitly declared|Resizing' -p "
        read_verilog -formal -defer -I formal $define formal/$name.v
        hierarchy -check -top ${name}_proof $libraries $settings
        proc; $lower_checks $free memory_collect; memory_map
        techmap ${several_clocks:+-D SEVERAL_CLOCKS} -map formal/registers.v; flatten
        select -assert-none a:hierconn; select -assert-min 1 t:\$assert
        cd ${name}_proof; $connections cd
        setundef -anyseq; opt_clean; check -assert
        opt -keepdc -fine; wreduce -keepdc; opt_clean; dffunmap
        write_smt2 -wires model.smt2" >log 2>&1 || fail "Yosys: $(tail -n 5 log)"
}

# show_memory ROWS NAME: the proof's wire of that name gets the rows side by side.
show_memory() {
    memory="connect -set $2 $(seq -s, -f "$2[%g]" $(($1 - 1)) -1 0);"
}

# solve VERDICT OPTION...: a timeout or a crash is neither verdict.
solve() {
    local verdict=$1
    shift
    nice timeout "${CTFP_PROOF_SECONDS:-900}" yosys-smtbmc -s z3 --unroll --logic QF_BV \
        --noprogress ${keep:+--dump-vcd "$keep/$name.vcd"} "$@" model.smt2 >log 2>&1 || true
    grep -q "Status: $verdict" log
}

# A search for an example is far quicker if it tries no reset but the first.
one_reset() {
    ! grep -q '^; yosys-smt2-input rst ' model.smt2 ||
        printf '%s\n' initial 'assume [rst]' 'always 1' 'assume (not [rst])'
}

holds() {
    local what=$1
    shift
    solve PASSED "$@" || fail "$what: $(grep -vE 'Checking|Trying|Reached' log | tail -n 8)"
    echo "$what: holds"
}

# Only the contract may catch a bug: the invariants would notice any change at all.
catches() {
    local steps=$1 file=$2 edit=$3
    rm -rf planted
    cp -r rtl/ planted
    sed -i "$edit" "planted/$file"
    ! cmp -s "rtl/$file" "planted/$file" || fail "'$edit' no longer changes $file"
    model planted -DCONTRACT_ONLY
    solve FAILED --smtc <(one_reset) -t "0:$steps:$steps" ||
        fail "'$edit' in $file is not caught: $(tail -n 3 log)"
    echo "'$edit' in $file: caught by $(sed -n 's/.*Assert failed in [^ ]* //p' log | head -n 1)"
}

ln -s "$root/rtl" rtl
ln -s "$here" formal
while read -r -u 3 word rest; do
    read -r steps file edit <<<"$rest"
    case $word in
    '' | '#'*) ;;
    clocks) several_clocks=yes ;;
    memory) show_memory "$steps" "$file" ;;
    tie) ties+="connect -nomap -set $rest; " ;;
    free) free+="cutpoint *$rest*; " ;;
    with)
        read -r -a parameters <<<"$rest"
        echo "with ${rest:-the defaults}"
        ;;
    bounded | unbounded)
        model rtl
        holds "$steps steps from reset" --presat -t "$steps"
        [[ $word == bounded ]] || holds "induction over $steps steps" -i -t "$steps:$steps"
        ;;
    cover)
        model rtl -DCONTRACT_ONLY
        holds "every cover within $steps steps" -c --smtc <(one_reset) -t "$steps"
        ;;
    bug) catches "$steps" "$file" "$edit" ;;
    *) fail "$name.txt: unknown word '$word'" ;;
    esac
done 3<"$here/$name.txt"
