"""Traces of every kind, and what `ctfprobe decode -f jsonl` says is in them."""

import json
import os
import random
import re
import shutil
import struct
import subprocess
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]


def run(*command, allowed=(0,), **options):
    """Python may run under a sanitizer's library, which the programs bring themselves."""
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    options.setdefault("env", environment)
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode in allowed, (command, done.returncode, done.stderr)
    return done


def jsonl(*arguments):
    """The events, and the losses."""
    printed = run("ctfprobe", "decode", "-f", "jsonl", *arguments, allowed=(0, 3)).stdout
    lines = [json.loads(line) for line in printed.split("\n") if line]
    return [line for line in lines if "name" in line], [line for line in lines if "loss" in line]


def made(kind, seed, events):
    folder = Path(f"{kind}-{seed}-{events}").absolute()
    run("make-trace", folder, kind, seed, events)
    return folder


def spoilt(trace, *places):
    """A copy that lacks three bytes at each of these fractions of its length."""
    folder = Path(shutil.copytree(trace, f"{trace}-spoilt"))
    stream = bytearray((folder / "stream").read_bytes())
    for place in places:
        at = int(len(stream) * place)
        del stream[at : at + 3]
    (folder / "stream").write_bytes(stream)
    return folder


def written(name, metadata, stream):
    folder = Path(name).absolute()
    folder.mkdir()
    (folder / "metadata").write_text(metadata)
    (folder / "stream").write_bytes(stream)
    return folder


def every_type():
    """Arbitrary bytes in each kind of field that CTF 1.8 has."""
    chance = random.Random(1)
    stream = b"\7"
    for i in range(150):
        time = i * 37 % 256
        stream += bytes([0, time, 0, 9, i % 3, i % 4]) + chance.randbytes(62 + i % 4 * 3)
        stream += bytes([1, time, 0, 0x41, i + 1, 255 - i, 0, 2, time, 0])
    return written("types", (TESTS / "output/types.tsdl").read_text(), stream)


def ctf2(dialect):
    digits = re.sub("#.*", "", (TESTS / f"ctf2/{dialect}.hex").read_text())
    return written(dialect, (TESTS / f"ctf2/{dialect}.json").read_text(), bytes.fromhex(digits))


def in_packets():
    """Enough packets for jobs to take them, with fields that cannot be read as plain columns."""
    metadata = """/* CTF 1.8 */
    typealias integer { size = 8; } := u8;
    typealias integer { size = 32; } := u32;
    trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };
    clock { name = c; freq = 3000000; offset_s = -1; };
    typealias integer { size = 64; map = clock.c.value; } := stamp;
    typealias enum : u8 { IDLE, BUSY = 1 ... 99 } := state;
    stream {
        packet.context := struct { stamp timestamp_begin, timestamp_end; u32 content_size, packet_size; };
        event.header := struct { u8 id; integer { size = 32; map = clock.c.value; } timestamp; };
    };
    event { name = words; id = 0; fields := struct {
        state now; floating_point { exp_dig = 8; mant_dig = 24; align = 8; } ns; }; };
    event { name = "../a[1]*"; id = 1; fields := struct {
        state past[2]; integer { size = 72; signed = true; } wide; struct { state s; } all[1]; }; };
    event { name = words; id = 2; fields := struct { enum : u8 { BUSY, OFF } now; u32 more; }; };
    event { name = never; id = 3; fields := struct { struct { } empty[2]; }; };
    """
    chance = random.Random(2)
    stream, time = b"", 0
    for packet in range(120):
        begin, body = time, b""
        for _ in range(50):
            time += chance.randrange(2000)
            kind = chance.choice([[0], [0, 2], [0, 1, 2]][packet // 40])
            payload = bytes([chance.choice([0, 1, 200])]) + chance.randbytes(11 if kind == 1 else 4)
            body += struct.pack("<BI", kind, time) + payload
        stream += struct.pack("<IQQII", 0xC1FC1FC1, begin, time, *[(28 + len(body)) * 8] * 2) + body
    return written("in-packets", metadata, stream)


def own():
    yield from (every_type(), ctf2("final"), ctf2("proposal"), in_packets())
    yield from (made("varied", 1, 2000), made("probe-2", 1, 4000))
    yield from (made("wild", seed, 1500) for seed in range(12))
    yield spoilt(made("crc", 1, 4000), 0.3, 0.8)


def public():
    corpus = Path(os.environ["CTFP_TEST_DATA"], "corpus")
    found = [*corpus.glob("traces/**/metadata"), *corpus.glob("ctf2/**/metadata")]
    assert found
    return sorted(path.parent for path in found)
