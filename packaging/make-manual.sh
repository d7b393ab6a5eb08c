#!/bin/sh
# Usage: make-manual.sh CTFPROBE FOLDER
# Writes a manual page for the program and for each of its commands, from their --help.
set -eu
ctfprobe=$1
folder=$2

# page NAME SUMMARY SEE_ALSO, with the help on standard input
page() {
    awk -v name="$1" -v summary="$2" -v see_also="$3" -v version="$("$ctfprobe" --version)" \
        -f "$(dirname "$0")/help-to-man.awk" >"$folder/$1.1"
}

rm -rf "$folder"
mkdir -p "$folder"
commands=$("$ctfprobe" --help | sed -n 's/^  \([a-z][a-z]*\)  \{1,\}\([a-z]\)/\1 \2/p' | grep -v '^ctfprobe ')
"$ctfprobe" --help | page ctfprobe 'tracepoints for FPGAs' "$(echo "$commands" | sed 's/ .*//; s/^/ctfprobe-/' | xargs)"
echo "$commands" | while read -r command summary; do
    # A command that this build leaves out has no help.
    help=$("$ctfprobe" "$command" --help 2>/dev/null) || continue
    [ "$command" != sim ] || help=$(printf '%s\n\n' "$help" && "$ctfprobe" sim --board uart --help 2>/dev/null) || true
    printf '%s\n' "$help" | page "ctfprobe-$command" "$summary" ctfprobe
done
