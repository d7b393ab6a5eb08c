"""bus_trace.py FOLDER SEED EVENTS [FLAW]...: a trace of a state machine and a bus.

It shares no code with the library. A FLAW is drops, gaps, damage, reset, twins (two instances) or
hang (the last request gets no response).
"""

import random
import struct
import sys
from pathlib import Path

METADATA = """/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 16; } := u16;
typealias integer { size = 32; } := u32;
typealias integer { size = 64; } := u64;
trace { major = 1; minor = 8; byte_order = le;
    packet.header := struct { u32 magic; u8 stream_instance_id; }; };
clock { name = clk; freq = 100000000; };
typealias integer { size = 64; map = clock.clk.value; } := time;
stream {
    packet.context := struct { time timestamp_begin; time timestamp_end; u32 packet_size;
        u32 content_size; u32 packet_seq_num; u32 events_discarded; };
    event.header := struct { u8 id; time timestamp; };
};
event { name = fsm; id = 0; fields := struct {
    enum : u8 { IDLE, FETCH, WAIT = 2 ... 4, DONE } state; }; };
event { name = request; id = 1; fields := struct {
    u8 id; u8 port; enum : u8 { READ, WRITE } op; integer { size = 32; base = 16; } pc; }; };
event { name = response; id = 2; fields := struct {
    u16 id; u8 port; integer { size = 8; signed = true; } status; }; };
"""


def events_of(rng, count, hangs):
    """A crossbar puts its own bits above the id of each response."""
    events, now, free_at = [], 0, {}
    while len(events) < count:
        now += rng.randrange(1, 9)
        key = rng.randrange(4), rng.randrange(3)
        if rng.random() < 0.4:
            events.append((now, struct.pack("<BQB", 0, now, rng.randrange(7))))
        elif free_at.get(key, 0) < now:
            op = rng.randrange(2)
            end = free_at[key] = now + rng.randrange(1, 30 + 30 * op)
            events.append((now, struct.pack("<BQBBBI", 1, now, *key, op, rng.randrange(64) * 4)))
            status = -rng.randrange(1, 4) if rng.random() < 0.002 else 0
            wide = key[0] | rng.randrange(256) << 8
            events.append((end, struct.pack("<BQHBb", 2, end, wide, key[1], status)))
    now += 100
    if hangs:
        events.append((now, struct.pack("<BQBBBI", 1, now, 9, 0, 0, 0)))
    events.append((now + 500, struct.pack("<BQB", 0, now + 500, 0)))
    return sorted(events, key=lambda event: event[0])


def run_of(rng, count, instance, flaws):
    events, data, dropped = events_of(rng, count, "hang" in flaws), b"", 0
    for number, at in enumerate(range(0, len(events), 100)):
        kept = events[at : at + 100]
        begin, end = kept[0][0], kept[-1][0]
        if "drops" in flaws and number % 23 == 5:
            dropped += len(kept[40:50])
            kept = kept[:40] + kept[50:]
        body = b"".join(record for _, record in kept)
        if "damage" in flaws and number % 31 == 7:
            body = b"\xff" + body[1:]
        bits = (37 + len(body)) * 8
        if "gaps" not in flaws or number % 29 != 11:
            header = (0xC1FC1FC1, instance, begin, end, bits, bits, number, dropped)
            data += struct.pack("<IBQQIIII", *header) + body
    return data


def main(folder, seed, count, *flaws):
    rng = random.Random(seed)
    Path(folder).mkdir()
    Path(folder, "metadata").write_text(METADATA)
    for instance in range(2 if "twins" in flaws else 1):
        runs = [run_of(rng, int(count), instance, flaws) for _ in range(1 + ("reset" in flaws))]
        Path(folder, f"stream{instance}").write_bytes(b"".join(runs))


main(*sys.argv[1:])
