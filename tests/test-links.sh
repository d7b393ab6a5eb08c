#!/bin/bash
# Each relative link in the Markdown leads to a file, and to a heading in it if it names one.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/support/common.sh"

# prose PAGE: its lines, but for fenced code.
prose() {
    awk '/^```/ { is_code = !is_code } !is_code' "$1"
}

# anchors PAGE: those that GitHub gives its headings.
anchors() {
    prose "$1" | awk 'sub(/^#+ +/, "") {
        $0 = tolower($0); gsub(/[^a-z0-9_ -]/, ""); gsub(/ /, "-")
        print seen[$0]++ ? $0 "-" (seen[$0] - 1) : $0
    }'
}

# broken PAGE...: prints each link that leads nowhere.
broken() {
    local page link file
    for page; do
        while read -r link; do
            file=${link%%#*}
            file=${page%/*}/${file:-${page##*/}}
            if [[ ! -e $file ]] || { [[ $link == *#* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$file"); }; then
                echo "$page: $link"
            fi
        done < <(prose "$page" | grep -oE '\]\([^):]+\)' | sed 's/^..//; s/.$//')
    done
}

printf '%s\n' '# A, and B' '[a](#a-and-b) [b](page.md#b) [c](gone.md) [d](page.md)' >page.md
same <(broken ./page.md) <(printf './page.md: %s\n' 'page.md#b' gone.md) "the check itself is wrong"

broken "$root"/*.md "$root"/docs/*.md "$root"/examples/*.md "$root"/examples/*/*.md >out
[[ ! -s out ]] || fail "these lead nowhere: $(<out)"

for page in "$root"/docs/*.md; do
    grep -qF "(docs/${page##*/})" "$root/README.md" || fail "README.md does not list ${page##*/}"
done
