#!/bin/bash
# --elf, with programs that binutils assembles for three processors.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need python3 jq node riscv64-unknown-elf-as arm-none-eabi-as

# Each word is of the symbol that its comment names, or of none.
cat >main.s <<'END'
    .macro function name
    .type \name, %function
\name:
    .endm
    .text
    .globl _start
_start:
    NOP                         // _start
    NOP                         // _start
bare:
    NOP                         // bare
    .globl main
    .weak alias
    function main
    function alias
    NOP                         // main
within:
    .word 0                     // main
    .size main, . - main
    .size alias, . - alias
    .word 0                     // -
    function __GI_outer
    function outer
    NOP                         // outer
    function inner
    NOP                         // inner
    .size inner, . - inner
    NOP                         // outer
    .size outer, . - outer
    .size __GI_outer, . - outer
    function _ZN3bus4sendEPKci
    NOP                         // bus::send(char const*, int)
    function helper
    NOP                         // helper@ADDRESS
    .size helper, . - helper
END
cat >other.s <<'END'
    .text
helper:
    NOP                         // helper@ADDRESS
hostile:
    NOP                         // HOSTILE
    .data
    .type buffer, %object
buffer:
    .word 0                     // buffer
    .size buffer, 4
_edge:
    .word 0                     // -
END
hostile=$'=1+1,"</script>\e[2J'

# write_trace FOLDER BITS BASE COUNT: event N is at word N, and lasts N + 1 cycles.
write_trace() {
    mkdir "$1"
    cat >"$1/metadata" <<END
/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
clock { name = clk; freq = 1000; };
stream { event.header := struct { integer { size = 64; map = clock.clk.value; } timestamp; }; };
event { name = retire; fields := struct {
    integer { size = $2; } pc; integer { size = $2; } data; integer { size = 8; } main; }; };
END
    python3 - "${@:2}" >"$1/stream" <<'END'
import sys
bits, base, count = (int(word, 0) for word in sys.argv[1:])
for n in range(count + 1):
    address = (base + 4 * (n % count)).to_bytes(bits // 8, "little")
    sys.stdout.buffer.write((n * (n + 1) // 2).to_bytes(8, "little") + address * 2 + b"\0")
END
}

# try NAME TOOLS BITS BASE NOP AS_OPTIONS LD_OPTIONS
try() {
    local name=$1 tools=$2 bits=$3 base=$4 source
    for source in main other; do
        sed "s|//.*||; s/NOP/$5/" $source.s | "$tools-as" "$6" -o $source.o -
    done
    "$tools-objcopy" --redefine-sym "hostile=@" other.o
    "$tools-objcopy" --redefine-sym "@=$hostile" other.o
    "$tools-ld" "$7" --no-warn-rwx-segments -Ttext="$base" -Tdata="$(printf 0x%x $((base + 52)))" -o "$name.elf" main.o other.o
    sed -n 's|.*// ||p' main.s other.s | jq -Rc --arg hostile "$hostile" \
        'if . == "-" then null elif . == "HOSTILE" then $hostile else . end' |
        awk -v high="${base%??}" '{ sub("ADDRESS", sprintf("%s%02x", high, 4 * (NR - 1))) } 1' >wanted
    write_trace "$name" "$bits" "$base" 15
    exits 0 ctfprobe decode -f jsonl -n 15 --elf "$name.elf" "$name"
    jq -c .fields.pc.label out >found
    same found wanted "$name"

    exits 0 ctfprobe stats -f json --by pc --weight time --elf "$name.elf" "$name"
    jq -c '.groups[] | select(.key[0] | type == "string") | [.key[0], .time]' out | sort >found
    jq -sc 'to_entries | map(select(.value)) | group_by(.value)[] | [.[0].value, (map(.key + 1) | add)]' \
        wanted | sort >profile
    same found profile "the profile of $name"
}
try rv32 riscv64-unknown-elf 32 0x100 nop -march=rv32i -melf32lriscv
try rv64 riscv64-unknown-elf 64 0xffffffff80000000 nop -march=rv64i -melf64lriscv
try thumb arm-none-eabi 32 0x8000100 'nop; nop' -mthumb -EL
try big-endian arm-none-eabi 32 0x100 nop -EB -EB

# A name stays text.
for format in text csv jsonl perfetto vcd html; do
    exits 0 ctfprobe decode -f $format --elf rv32.elf rv32
    ! grep -q $'\e' out || fail "$format lets a name's escape through"
    ! grep -qF '"</script>' <(grep -F '=1+1' out) || [[ $format != html ]] || fail "a name ends the script"
done
exits 0 ctfprobe decode -f csv --elf rv32.elf rv32
has out ",\"'=1\+1,\"\"</script>.x1b"
exits 0 ctfprobe stats --by pc --elf rv32.elf rv32
has out '  =1\+1,"</script>\\x1b\[2J$'
has out '  0x114$'

# A symbol is a label, but a field of its name comes first.
exits 0 ctfprobe decode --elf rv32.elf -w 'pc == outer' rv32
[[ $(grep -c 'pc = ( "outer" : container = 0x1[12][08] ), data = 28[08],' out) == 2 ]] || fail "$(cat out)"
exits 0 ctfprobe check --elf rv32.elf --expect 'pc == "main"' --never 'pc == main' rv32
exits 0 ctfprobe decode --elf rv32.elf --address 'd*' -n 1 rv32
has out 'pc = 256, data = \( "_start"'

# diff and view show them too.
node -e '
    const {age, withView} = require(process.argv[1]);
    age("rv32");
    withView(["--elf", "rv32.elf", "-w", "pc == outer", "rv32"], async address =>
        console.log(await (await fetch(address + "statistics")).text()));
' "$root/tests/view/support" >served
has served '"outer": ?2\b'
write_trace shorter 32 0x100 3
exits 1 ctfprobe diff --elf rv32.elf rv32 shorter
has out '^  A .* pc = 0x10C \(main\)'
has out '^  B .* pc = 0x100 \(_start\)'

# refuses PATTERN ARGUMENT...
refuses() {
    exits 1 ctfprobe decode "${@:2}"
    has err "$1"
}
riscv64-unknown-elf-strip -o stripped.elf rv32.elf
head -c 200 rv32.elf >short.elf
make-trace plain usual 1 100
refuses 'no symbols' --elf stripped.elf rv32
refuses 'cut short' --elf short.elf rv32
refuses 'not an ELF file' --elf main.s rv32
refuses 'not an ELF file' --elf plain rv32
refuses 'not been linked' --elf main.o rv32
refuses 'No such file' --elf absent.elf rv32
refuses "no event has an unsigned integer 'ip'" --elf rv32.elf --address ip rv32
refuses 'name the field with --address' --elf rv32.elf plain
refuses 'rv32.elf' --elf rv32.elf -o rv32.elf rv32
refuses "did you mean 'helper@0x1..'" --elf rv32.elf -w 'pc == helper' rv32
refuses "did you mean 'bus::send\(char" --elf rv32.elf -w 'pc == "bus::send"' rv32
exits 2 ctfprobe decode --address pc rv32
exits 2 ctfprobe view --address pc rv32
