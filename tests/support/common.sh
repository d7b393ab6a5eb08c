# shellcheck shell=bash
# For shell tests: they run in an empty folder, with the build's programs on PATH.
set -euo pipefail
export LC_ALL=C
# A sanitizer's report must not pass for one of ctfprobe's own exit codes.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

# shellcheck disable=SC2034 # for the tests
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

need() {
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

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

same() {
    cmp -s "$1" "$2" || fail "${3:-$1 and $2 differ}: $(diff -a "$1" "$2" | head -n 5 | cut -c 1-400)"
}

# bytes HEX...
bytes() {
    local hex="$*"
    hex=${hex// /}
    # shellcheck disable=SC2001 # each pair gains a prefix
    printf '%b' "$(sed 's/../\\x&/g' <<<"$hex")"
}
