#!/bin/bash
# What ctfprobe view refuses, and how it opens the browser.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need make-trace

make-trace trace usual 1 100

exits 2 ctfprobe view
exits 2 ctfprobe view --port 65536 trace
exits 2 ctfprobe view --last 5 trace
has err "view chooses events by"
exits 1 ctfprobe view missing
has err "missing: No such file"
exits 1 ctfprobe view --where "f00 == 1" trace
has err "did you mean"
exits 1 ctfprobe view -m trace/metadata - <trace/stream
has err "a pipe can be read only once"
[[ ! -s out ]] || fail "it printed an address, though it failed"

# opens CODE: with an xdg-open that notes its argument, and exits so.
opens() {
    printf "#!/bin/sh\necho \"\$1\" >opened\nexit %s\n" "$1" >bin/xdg-open
    chmod +x bin/xdg-open
    PATH=$PWD/bin:$PATH ctfprobe view trace >address 2>said &
    [[ $(<opened) == "$(head -n 1 address)" ]] || fail "the browser was not given the address"
    while (($1)) && ! grep -q "open that address yourself" said; do
        sleep 0.05
    done
    kill $!
    wait $! || fail "it ended with $?"
}

mkdir bin
mkfifo opened
opens 0
[[ ! -s said ]] || fail "it said: $(<said)"
opens 3
