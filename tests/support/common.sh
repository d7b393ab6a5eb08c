# shellcheck shell=bash
# For shell tests: they run in an empty folder, with the build's programs on PATH.
set -euo pipefail
export LC_ALL=C

# shellcheck disable=SC2034 # for the tests
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/support/basics.sh
. "$root/tests/support/basics.sh"

# exits CODE COMMAND...: runs it, with its output in the files out and err.
exits() {
    local wanted=$1 code=0
    shift
    "$@" >out 2>err || code=$?
    [[ $code == "$wanted" ]] || fail "'$*' exited with $code, not $wanted: $(head -c 2000 err)"
}

# has FILE PATTERN
has() {
    grep -qE -- "$2" "$1" || fail "$1 lacks /$2/: $(head -c 2000 "$1")"
}

# bytes HEX...
bytes() {
    local hex="$*"
    hex=${hex// /}
    # shellcheck disable=SC2001 # each pair gains a prefix
    printf '%b' "$(sed 's/../\\x&/g' <<<"$hex")"
}
