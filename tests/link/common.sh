# shellcheck shell=sh
# Sourced by the tests of the links and the boards.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/../rtl/common.sh"
models=$here/../../sim/ftdi

# simulate BENCH [NAME=VALUE]...: what it prints goes to said.txt. Modules are found by name, first
# in the working folder. Fails unless the bench prints PASS.
simulate() {
    bench=$1
    shift
    # shellcheck disable=SC2046 # a word for each parameter
    iverilog -g2005 -Wall -Wno-timescale -o bench.vvp -y . -y "$rtl" -y "$rtl/link" -y "$models" \
        -I "$models" $(for value; do echo "-P$bench.$value"; done) "$here/$bench.v" >said.txt 2>&1 ||
        fail "$(cat said.txt)"
    ! [ -s said.txt ] || fail "$(cat said.txt)"
    vvp -n bench.vvp >said.txt 2>&1
    grep -q '^PASS$' said.txt
}
