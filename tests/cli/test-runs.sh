#!/bin/bash
# A capture of several runs, each in a folder with its own metadata, is one trace to every command.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

make-trace capture crc 1 200
make-trace capture/run-2 crc 1 100
make-trace capture/run-10 crc 1 60
make-trace other crc 2 100

names() {
    sed -n 's/^{"name": "\([^"]*\)".*/\1/p' | sort | uniq -c | awk '{ print $1, $2 }'
}
for folder in capture/stream capture/run-{2,10}/stream; do
    ctfprobe decode -f jsonl "$folder"
done | names >expected

exits 0 ctfprobe check capture
same <(awk '/^ / { print $1, $2 }' out | sort -k 2) expected "check lists each name once"

for threads in 1 3; do
    exits 0 ctfprobe decode -j $threads -f jsonl capture
    same <(names <out) expected "jsonl on $threads threads"
done
for form in ctf ctf2; do
    exits 0 ctfprobe convert -f $form -o $form capture
    exits 0 ctfprobe decode -f jsonl $form
    same <(names <out) expected "after convert -f $form"
done

# The runs follow each other on one set of signals.
exits 0 ctfprobe decode -f vcd capture
awk -f "$root/tests/output/vcd-events.awk" out | awk '$2 { print $2 }' | sort | uniq -c |
    awk '{ print $1, $2 }' >actual
same actual expected "vcd"
same <(grep '^.scope' out) <(ctfprobe decode -f vcd capture/stream | grep '^.scope') "the scopes"

# A run of another design keeps its own values, and so does another trace of the same design.
scopes() {
    exits 0 ctfprobe decode -f vcd "$@"
    grep -c '^.scope module e0' out
}
[[ $(scopes ctf capture) == 2 ]] || fail "two captures share their signals"
cp -r other capture/run-11
[[ $(scopes capture) == 2 ]] || fail "another design shares the signals"
rm -r capture/run-11

# Rotation removes whole runs, but for the first one's metadata.
exits 1 ctfprobe decode --run 5 capture
has err 'nothing of run 5'
exits 0 ctfprobe decode --run 1 --begin 100s capture
rm capture/stream
exits 1 ctfprobe decode --run 1 capture
has err 'nothing of run 1'
exits 0 ctfprobe decode --run 10 capture
[[ $(wc -l <out) == 60 ]] || fail "run 10 has $(wc -l <out) events"
