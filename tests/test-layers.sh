#!/bin/bash
# Includes point one way: the way that the table in docs/architecture.md says.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/support/common.sh"

# A row may name only rows above it, so there can be no circle.
declare -A allowed
# shellcheck disable=SC2016 # the backquotes are Markdown's
while read -r layer others; do
    allowed[$layer]=" $layer "
    for other in $others; do
        [[ -v allowed[$other] ]] || fail "$layer may include $other, which is not above it"
        allowed[$layer]+=${allowed[$other]}
    done
done < <(sed -nE 's/^\| `([a-z0-9]+)\/` \|.*\|(.*)\|$/\1 \2/p' "$root/docs/architecture.md" | tr -d '`,')

names_in() {
    grep -rhoE '\bctfp_\w+\(' "$@" | sort -u
}

# faults HOST: prints a line for each.
faults() {
    local folder layer file used
    for folder in "$1"/*/; do
        layer=$(basename "$folder")
        [[ -v allowed[$layer] ]] || echo "$layer/ is not in the table"
    done
    while read -r file used; do
        layer=${file#"$1"/}
        layer=${layer%%/*}
        if [[ $used == *..* ]]; then
            echo "$file includes $used by way of .."
        elif [[ -e $1/$used && ${allowed[$layer]-} != *" ${used%%/*} "* ]]; then
            echo "$file includes $used"
        fi
    done < <(grep -rE --include='*.[ch]' '^\s*#\s*include\s*["<][^">]*/' "$1" |
        sed -E 's/:\s*#\s*include\s*["<]([^">]*).*/ \1/')
    # The commands are linked with the whole library, so a declaration of their own would do.
    comm -23 <(names_in "$1/cli") <(names_in "$1/include" "$1/base") | sed 's/^/cli calls /'
}

cp -r "$root/host" host
faults host >found
[[ ! -s found ]] || fail "$(cat found)"

# Each of these must be found.
mkdir host/misc
echo '#include "reader/reader.h"' >host/output/html/wrong.c
echo '#  include <model/model.h>' >host/base/wrong.h
echo '#include "../base/arena.h"' >host/cli/wrong.c
echo '#include "base/arena.h"' >host/include/ctfprobe/wrong.h
echo 'void ctfp_reader_seal(ctfp_reader *reader);' >host/cli/wrong.h
faults host >found
for planted in misc/ output/html/wrong.c base/wrong.h cli/wrong.c ctfprobe/wrong.h ctfp_reader_seal; do
    has found "$planted"
done

# C lets two files give one tag to two types, which misleads people and debuggers.
grep -rhoE '^(struct|enum|union) ctfp_\w+ \{' "$root/host" | sort | uniq -d >twice
[[ ! -s twice ]] || fail "two types have one name: $(cat twice)"
