#!/bin/bash
# Includes point one way. Each line names a folder of host/, and the others that it may use.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/support/common.sh"

declare -A allowed
while read -r layer others; do
    allowed[$layer]=" $layer $others "
done <<'LAYERS'
include
base
model   base
source  base
tsdl    base model
ctf2    base model
metadata base model tsdl ctf2
decode  base model
scheme  base model decode source
wire    base
gen     base model tsdl source wire
query   base model decode
output  base model decode query trace
trace   base model tsdl metadata source decode scheme query json
encode  base model decode scheme
json    base model decode source output encode
writer  base model tsdl ctf2 metadata scheme encode json trace
capture base model tsdl wire source decode query trace
cli
LAYERS

for folder in "$root"/host/*/; do
    layer=$(basename "$folder")
    [[ -v allowed[$layer] ]] || fail "host/$layer is not in this test's table"
    while IFS=: read -r file used; do
        [[ ${allowed[$layer]} == *" $used "* ]] || fail "$file includes from $used/"
    done < <(grep -rE '^#include "[^"]*/' "$folder" | sed -E 's/:#include "([^/]*).*/:\1/')
done
