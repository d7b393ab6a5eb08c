# shellcheck shell=bash
# shellcheck source=tests/support/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../support/common.sh"

# example final|proposal: makes that folder a trace with every kind of field that the dialect has.
example() {
    mkdir -p "$1"
    cp "$root/tests/ctf2/$1.json" "$1/metadata"
    bytes "$(sed 's/#.*//' "$root/tests/ctf2/$1.hex" | tr -d '\n')" >"$1/stream"
}
