#!/bin/bash
# A user who is not root gets the virtual board's Ethernet too. Its network has nothing but the link,
# and the link says nothing unasked.
# shellcheck source=tests/capture/board.sh
. "$(dirname "$0")/board.sh"
need ip unshare

as_user=(unshare --map-user=1000 --map-group=1000)
"${as_user[@]}" true || skip "this system allows no user namespace"

cat >steps <<'STEPS'
id -u >user
ip -o link | cut -d : -f 2 | xargs >devices
ctfprobe sim --tell report >before
STEPS
exits 0 "${as_user[@]}" ctfprobe sim --board ethernet --uptime 1s -- sh -e steps
has user '^1000$'
has devices '^lo .*board0$'
has before '^frames_to_host=0$'
