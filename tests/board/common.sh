# shellcheck shell=bash
# For the tests of the virtual board, whose host is ftdi-client: plain libftdi.
# shellcheck source=tests/support/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../support/common.sh"
need ctfprobe-board ftdi-client

# board CODE LINK [OPTION]... -- COMMAND...: as `exits`, with the board's report in the file report.
board() {
    exits "$1" ctfprobe sim --report report --board "${@:2}"
}

# reports NAME=VALUE...
reports() {
    for line; do
        has report "^$line\$"
    done
}

# The steps of ftdi-client that make each link work.
# shellcheck disable=SC2034 # for the tests
declare -A opening=(
    [sync-fifo]='open=A mode=0x40'
    [async-fifo]='open=B'
    [uart]='open=B baud=12000000 flow-control'
)

# client CODE LINK [OPTION]... -- STEP...: the steps follow those that open the link.
client() {
    local words=()
    while [[ $1 != -- ]]; do
        words+=("$1")
        shift
    done
    # shellcheck disable=SC2086 # a word a step
    board "${words[@]}" -- ftdi-client ${opening[${words[1]}]} "${@:2}"
}

# probe_command OPERATION TAG [ARGUMENT]: as docs/wire-format.md has it. gzip ends with the same CRC.
probe_command() {
    bytes c57a "$1" "$2" "${3:-00000000}" >command.head
    head -c 12 /dev/zero
    cat command.head
    gzip -c <command.head | tail -c 8 | head -c 4
}

probe_command 00 2a >identify
probe_command 02 2b >start

# hex_at FILE OFFSET COUNT
hex_at() {
    od -An -v -tx1 -j "$2" -N "$3" "$1" | tr -d ' \n'
}

# holds FILE OFFSET HEX
holds() {
    local found
    found=$(hex_at "$1" "$2" $((${#3} / 2)))
    [[ $found == "$3" ]] || fail "$1 has $found at byte $2, not $3"
}

is_empty() {
    [[ ! -s $1 ]] || fail "$1 is not empty: $(head -c 500 "$1" | cat -v)"
}
