# shellcheck shell=sh
# Sourced by the test scripts. They expect the build's programs on PATH.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck disable=SC2034 # not every script reads the RTL
rtl=$here/../../rtl

# shellcheck source=tests/support/basics.sh
. "$here/../support/basics.sh"

# is_silent FILE: but for the summary that newer Verilators always print.
is_silent() {
    ! grep -qv -e '^- V e r i l a t i o n' -e '^- Verilator: ' "$1"
}

# parameters SET: its NAME=VALUE words.
parameters() {
    grep -v '^#' "$here/parameters/$1.txt"
}

# elaborate TOOL NAME=VALUE...: elaborates the probe. A warning is a failure too.
elaborate() {
    tool=$1
    shift
    # shellcheck disable=SC2046 # a word for each parameter
    case $tool in
    verilator)
        verilator --lint-only -Wall --default-language 1364-2005 --top-module ctfp_probe \
            $(printf -- '-G%s ' "$@") "$rtl"/*.v
        ;;
    iverilog)
        iverilog -g2005 -Wall -t null -s ctfp_probe \
            $(printf -- '-Pctfp_probe.%s ' "$@") "$rtl"/*.v
        ;;
    yosys)
        yosys -q -p "$(yosys_setup "$@"); proc; check -assert"
        ;;
    esac >elaboration.txt 2>&1 && is_silent elaboration.txt
}

# yosys_setup NAME=VALUE...: the commands that read and elaborate the probe.
yosys_setup() {
    printf 'read_verilog -defer "%s"; ' "$rtl"/*.v
    printf 'hierarchy -check -top ctfp_probe'
    printf ' -chparam %s' "$@" | tr '=' ' '
}
