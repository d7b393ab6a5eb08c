#!/bin/bash
# Other people's CTF 2, in the folder CTFP_TEST_DATA. CONTRIBUTING.md says what it holds.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
data=${CTFP_TEST_DATA:-}
[[ -d $data ]] || skip "CTFP_TEST_DATA names no folder"
need babeltrace2 jq

# The fragments of CTF 2 metadata, less what has no bearing on decoding, and what is implied.
essence() {
    tr -d '\036' <"$1" | jq -sS 'map(walk(if type != "object" then . else
        del(.attributes, .uid, .namespace, .description, .precision, ."minimum-alignment") |
        with_entries(select(.value != 0 and .value != "" and .value != [] and .value != {} and
            . != {key: "alignment", value: 1})) end)) | sort_by(.type, ."data-stream-class-id", .id)'
}

twins=0
for trace in "$data"/corpus/ctf2/*; do
    twin=$data/corpus/traces/babeltrace/$(basename "$trace")
    exits 0 ctfprobe decode --clock-seconds "$trace"
    [[ -d $twin ]] || continue
    babeltrace2 --clock-seconds "$twin" >theirs 2>/dev/null
    same out theirs "$trace"
    twins=$((twins + 1))
    # Their CTF 2 was made from the twin by others, so ours must say the same.
    [[ -e $twin/metadata ]] || continue
    exits 0 ctfprobe convert -f ctf2 -o "ours-$twins" "$twin"
    essence "ours-$twins/metadata" >ours
    essence "$trace/metadata" >theirs
    same ours theirs "the metadata of $trace"
done
((twins > 0)) || fail "no trace has a twin"
echo "$twins traces match what babeltrace2 makes of their twins"

# The proposal's last example, put right: two commas too many, "align" for "alignment", and an
# array whose element is under the wrong name.
mkdir example
sed -n '/^Complete metadata stream example/,$p' "$data/spec/ctf-2-proposal.txt" | sed -n '/^\[/,$p' >slips
exits 1 ctfprobe check -m slips
has err "^slips:64:7: error: this object has 'field-type' twice"
sed -zE 's/,(\s*[]}])/\1/g; s/"align"/"alignment"/g; s/("length": 16,\s*)"field-type"/\1"element-field-type"/' \
    slips >example/metadata
{
    bytes c11ffcc1 908d7a0d2bbc4584ba3ba9c73a62f52e 00 01
    bytes e0050000 e0050000 00000000 0000000000000000 6400000000000000 c800000000000000 03
    bytes e00c0000 && printf 'swapper\0garbage!' && bytes 01000000 02000000 0300000000000000
    printf 'sixteen letters.' && bytes 04000000 05000000
    bytes 1f 01000000 9600000000000000 feffffffffffffff && head -c 48 /dev/zero
} >example/stream
exits 0 ctfprobe decode --clock-seconds --no-delta example
same err /dev/null
has out '^\[1326476837.897235523\] event_0: \{ cpu ID = 3 \}, \{ prev_comm = "swapper", prev_tid = 1, .*next_comm = "sixteen letters.", next_tid = 4, next_prio = 5 \}$'
has out '^\[1326476837.897235570\] event_1: \{ cpu ID = 3 \}, \{ ret = -2, addr = 0,'
