#!/bin/bash
# TCP and UDP, on loopback, and a named pipe.
# shellcheck source=tests/capture/common.sh
. "$(dirname "$0")/common.sh"
need socat

# listen [OPTION]...: starts a capture, and sets $capture and $port.
listen() {
    rm -rf t err
    ctfprobe capture --timeout 60s -o t "$@" 2>err &
    capture=$!
    await grep -q 'listening on' err
    has err 'listening on 127\.0\.0\.1,'
    port=$(sed -n 's/.*listening on .* port //p' err)
}

listen -d tcp:0 -m ticks
fake-probe events=100 500 >"/dev/tcp/127.0.0.1/$port"
ends 0 $capture
holds t 0-49999

listen -d tcp-listen:127.0.0.1:0 --limit 20
fake-probe rom=ticks skip=3 until=2 2 before=1 1 serve <>"/dev/tcp/127.0.0.1/$port" >&0
ends 0 $capture
holds t 30-59

listen -d tcp:0
fake-probe rom=ticks until=2 2 until=3 <>"/dev/tcp/127.0.0.1/$port" >&0
ends 1 $capture
has err 'closed the connection|reset by peer'
holds t 0-19

# A datagram that comes twice is no reset.
listen -d udp:0 -m ticks --limit 50
fake-probe 2 again skip=1 3 >"/dev/udp/127.0.0.1/$port"
ends 3 $capture
holds t '0-19 missing:1 30-59'

rm -r t
socat -d -d TCP-LISTEN:0,bind=127.0.0.1 EXEC:'fake-probe rom=ticks until=2 3 serve' 2>socat.log &
await grep -q 'listening on' socat.log
port=$(sed -n 's/.*listening on .*://p' socat.log)
exits 0 ctfprobe capture -d "tcp:127.0.0.1:$port" --timeout 60s -n 1 -o t
holds t 0-29
wait

exits 1 ctfprobe capture -d tcp:http -o u
has err 'does not end in a port'

rm -r t
mkfifo pipe
ctfprobe capture -d pipe -m ticks -o t 2>err &
capture=$!
exec 3>pipe
fake-probe 2 cut=50 >&3
await has_size t/stream_0 280
kill -TERM $capture
ends 0 $capture
holds t 0-19
