#!/bin/bash
# `ctfprobe sim --board` as a wrapper: usage, exit codes, signals and what it leaves behind.
# shellcheck source=tests/board/common.sh
. "$(dirname "$0")/common.sh"
need script
mkdir tmp
export TMPDIR=$work/tmp

board 42 uart -- sh -c 'cat; echo two >&2; exit 42' <<<one
same out <(echo one)
same err <(echo two)
board 127 uart -- no-such-program
has err 'cannot run no-such-program: No such file'
board 126 uart -- "$work"
[[ -z $(ls tmp) ]] || fail "a testbed is left behind"

long=$work/$(printf 'x%.0s' {1..100})
mkdir "$long"
# shellcheck disable=SC2016 # for the inner shell
TMPDIR=$long board 0 uart -- sh -c 'ftdi-client open=B && echo "$TMPDIR"'
same out <(echo "$long")

# The command inherits the signals' mask and dispositions, and no descriptor of the board's.
inspect='grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd'
board 0 uart --log log -- sh -c "$inspect"
mv out inherited
exits 0 sh -c "$inspect"
same inherited out

# shellcheck disable=SC2016 # for the inner shell
for signal in INT TERM HUP; do
    exits 7 env --default-signal ctfprobe sim --board uart --scenario idle -- sh -c \
        'trap "exit 7" $0; kill -$0 $PPID; while :; do sleep 0.05; done' "$signal"
done
board 143 uart -- sh -c 'kill -TERM $$'
exits 130 env --default-signal ctfprobe sim --board uart -- sh -c 'kill -INT $$'

# The pipe ends only when the command has died with its board.
# shellcheck disable=SC2016 # for the inner shell
(ctfprobe sim --board uart -- sh -c 'kill -KILL $PPID; exec sleep 1000' || true) 2>&1 | cat >out

# Ctrl-C at a terminal reaches the command once.
cat >count <<'TEXT'
trap 'echo INT >>caught' INT
trap 'exit 5' USR1
touch ready
until [ -e caught ]; do sleep 0.05; done
kill -USR1 $PPID
while :; do sleep 0.05; done
TEXT
exits 5 env --default-signal SHELL=/bin/sh script -qec \
    'exec ctfprobe sim --board uart --scenario idle -- sh count' typescript < <(
    until [[ -e ready ]]; do sleep 0.05; done
    printf '\3'
    until [[ -e caught ]]; do sleep 0.05; done
)
same caught <(echo INT)

board 1 uart --log nowhere/log -- touch ran
has err 'cannot create nowhere/log'
board 1 uart --canned nothing -- touch ran
has err 'cannot open nothing'
exits 1 ctfprobe sim --board uart --report nowhere/report -- touch ran
[[ ! -e ran ]] || fail "the command ran on a board that had failed"
printf '/* CTF 1.8 */' >kept
for option in --log --report; do
    exits 1 ctfprobe sim --board uart "$option" kept -- true
    has err 'kept: this is part of a trace'
done
has kept CTF
echo bytes >canned
exits 1 ctfprobe sim --board uart --canned canned --report ./canned -- true
has err 'one of the inputs'
has canned bytes
board 1 uart --uptime 1ms --log /dev/full -- true
has err 'cannot write /dev/full: No space'
exits 1 ctfprobe sim --tell reset
has err 'no board to tell'

exits 0 ctfprobe sim --board --help
has out '^Examples:'
while IFS='|' read -r words complaint; do
    # shellcheck disable=SC2086 # a word an argument
    exits 2 ctfprobe sim $words
    has err "$complaint"
done <<'TEXT'
--board|a value must follow
--board uart --tck 1M -- true|has no --tck
--board ft601 --chip ft232h -- true|cannot have the link ft601
--board uart --chip ft600 -- true|cannot have the link uart
--board ft601 --fault no-rom -- true|always has its ROM
--board jtag --chip ft232h -- true|has no --chip
--board jtag --phy mii -- true|has no --phy
--board ethernet --phy rgmii -- true|takes gmii, mii or rmii
--board jtag --fault busy -- true|no FTDI chip
--board jtag --fpga xc9 -- true|takes xc7, zynqmp
--board usb -- true|takes sync-fifo, async-fifo
--board uart|say what to run
--board uart --scen idle -- true|unknown option '--scen'
--board uart -o trace|unknown option '-o'
--board uart --scenario wrap -- true|no scenario 'wrap'
--board uart --uptime 5 -- true|takes a time
--board uart --uptime -5s -- true|takes a time
--board uart --at unplug -- true|MOMENT:ACTION
--board uart --at 5:explode -- true|no action 'explode'
--board uart --at 5:reset=2 -- true|takes no value
--board uart --at 5:lose=0 -- true|from 1 to
--board uart --fault swap=1,2 -- true|no data lines
--board sync-fifo --fault swap=1,1 -- true|two lines
--board sync-fifo --fault stuck-low=8 -- true|from 0 to 7
--board sync-fifo --channel B -- true|only channel A
--board sync-fifo --baud 9600 -- true|only a UART
--board uart --baud 13M -- true|from 300 to 12M
--board uart --canned x --log y -- true|no design
--board uart --serial 0123456789abcdefg -- true|up to 16
--tell explode|no action
TEXT

# Without umockdev the program is not built.
mkdir bin
cp "$(command -v ctfprobe)" bin
exits 1 bin/ctfprobe sim --board uart -- true
has err 'needs a build with Verilator .* and umockdev'
