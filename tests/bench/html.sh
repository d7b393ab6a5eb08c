#!/bin/bash
# html.sh [TRACE]: times the html format and ctfprobe view, with their page in headless Chromium.
# With no TRACE it makes one: a million bit-packed events of six classes, and for the view 500 times that.
set -euo pipefail
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

trace=${1:-$work/trace}
(($#)) || make-trace "$trace" crc 1 1000000

echo "$(chromium --version 2>/dev/null);$(sed -n '/^model name/{s/.*://p;q}' /proc/cpuinfo); $(nproc) cores"
env time -f 'write: %e s, %M KiB of memory' ctfprobe decode -f html -o "$work/trace.html" "$trace"
node "$(dirname "$0")/html.js" "$work/trace.html"

if ((!$#)); then
    mkdir "$work/long"
    cp "$trace/metadata" "$work/long"
    repeat-trace "$trace" "$work/long" 500
    trace=$work/long
fi
node "$(dirname "$0")/view.js" "$trace"
