"""Usage: ethernet.py BENCH CHECK...

The rest of the network, for ethernet_bench.v. Each frame that the link sends must be, to the byte,
the one that is built here from the RFCs.
"""

import random
import struct
import subprocess
import sys
import zlib
from collections import namedtuple

Station = namedtuple("Station", "mac ip port")
LINK = Station(bytes.fromhex("0a1b2c3d4e5f"), bytes([198, 51, 100, 254]), 0xABCD)
HOST = Station(bytes.fromhex("02fedcba9876"), bytes([203, 0, 113, 255]), 50001)
OTHER = Station(bytes.fromhex("060102030405"), bytes([198, 51, 100, 7]), 7)
ASK, COMMANDS, LEAVE, OFFER, BUSY = range(1, 6)
LEASE = 4096  # in bytes' time
rng = random.Random(1)


def checksum(data):
    total = sum(struct.unpack(f">{(len(data) + 1) // 2}H", data + bytes(len(data) % 2)))
    while total >> 16:
        total = (total & 0xFFFF) + (total >> 16)
    return struct.pack(">H", total ^ 0xFFFF)


def frame(source, target, kind, body):
    return (target.mac + source.mac + struct.pack(">H", kind) + body).ljust(60, b"\0")


def ip(source, target, protocol, body, flags=0x4000):
    start = struct.pack(">HHHHBB", 0x4500, 20 + len(body), 0, flags, 64, protocol)
    end = source.ip + target.ip
    return frame(source, target, 0x800, start + checksum(start + end) + end + body)


def udp(source, target, payload, flags=0x4000):
    header = struct.pack(">4H", source.port, target.port, 8 + len(payload), 0)
    return ip(source, target, 17, header + payload, flags)


def icmp(source, target, kind, body):
    return ip(source, target, 1, bytes([kind, 0]) + checksum(bytes([kind, 0]) + body) + body)


def arp(source, target, operation):
    body = struct.pack(">HHBBH", 1, 0x800, 6, 4, operation)
    return frame(source, target, 0x806, body + source.mac + source.ip + target.mac + target.ip)


def request(kind, cookie, rest=b"", answer=bytes(4)):
    return b"ctf" + bytes([kind]) + cookie + answer + rest


def with_fcs(data):
    return data + struct.pack("<I", zlib.crc32(data))


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]


def same(got, wanted):
    assert got == wanted, f"\n   got {got}\nwanted {wanted}"


class Bench:
    def __init__(self):
        pipe = subprocess.PIPE
        self.vvp = subprocess.Popen(["vvp", "-n", sys.argv[1]], stdin=pipe, stdout=pipe, text=True)
        self.commands = b""
        self.spans = []

    def order(self, letter, data):
        print(letter, len(data), data.hex(" "), file=self.vvp.stdin)

    def receive(self, *frames):
        for data in frames:
            self.order("r", with_fcs(data))

    def wait(self, time=150):
        """Gives the frames that have been sent since the last call."""
        print("w", time, file=self.vvp.stdin, flush=True)
        frames = []
        while (words := self.vvp.stdout.readline().split()) != ["done"]:
            if words[0] == "command":
                self.commands += bytes.fromhex(words[1])
                continue
            same(words[0], "frame")
            start, data = int(words[1]), bytes.fromhex(words[2])
            same(data, b"\x55" * 7 + b"\xd5" + with_fcs(data[8:-4]))
            assert not self.spans or start >= self.spans[-1][1] + 12, "the gap is too short"
            self.spans.append((start, start + len(data)))
            frames.append(data[8:-4])
        return frames

    def tell(self, host, *fields, time=150):
        self.receive(udp(host, LINK, request(*fields)))
        return self.wait(time)

    def offer(self, host, old=bytes(4)):
        (answer,) = self.tell(host, ASK, old)
        same(answer, udp(LINK, host, request(OFFER, old, answer=answer[50:54])))
        return answer[50:54]

    def lease(self, host):
        cookie = self.offer(host)
        same(self.tell(host, COMMANDS, cookie, time=20), [])
        return cookie

    def packet(self, size):
        data = rng.randbytes(size)
        self.order("p", data)
        return data

    def is_mostly_trace(self, frames):
        time = self.spans[-1][0] - self.spans[-len(frames)][0]
        part = sum(len(data) - 42 for data in frames[:-1]) / time
        print(f"{part:.1%} of the line is trace")
        assert part >= 0.9


def answers_arp_and_ping(bench):
    bench.receive(b"\xff" * 6 + arp(HOST, LINK._replace(mac=bytes(6)), 1)[6:])
    same(bench.wait(), [arp(LINK, HOST, 2)])
    # The request's checksum is 0xF8FF with the last of these, so that both carries are needed.
    for body in rng.randbytes(4), rng.randbytes(61), rng.randbytes(212), b"\xfe\xff\0\0":
        bench.receive(icmp(HOST, LINK, 8, body))
        same(bench.wait(150 + len(body)), [icmp(LINK, HOST, 0, body)])


def ignores_the_rest(bench):
    ask, ping = udp(HOST, LINK, request(ASK, bytes(4))), icmp(HOST, LINK, 8, bytes(4))
    bench.packet(100)
    for good, offsets in (
        (arp(HOST, LINK, 1), [*range(12, 22), *range(38, 42)]),
        (ask, [*range(6), *range(12, 34), 36, 37, 38, 42, 43, 44, 45]),
        (ping, [34, 35]),
    ):
        bench.receive(*(flipped(good, at) for at in offsets))
        bench.order("r", flipped(with_fcs(good), 61))
        bench.receive(good[:59], good[:52], good[:3], good.ljust(400, b"\0"))
        bench.receive(good[:6] + b"\x01" + good[7:])
    bench.receive(
        udp(HOST, LINK, request(ASK, bytes(4)), flags=0x2000),
        udp(HOST, LINK, request(ASK, bytes(4)), flags=0x0001),
        udp(HOST._replace(ip=bytes([224, 0, 0, 1])), LINK, request(ASK, bytes(4))),
        icmp(HOST, LINK, 0, bytes(4)),
        *(udp(HOST, LINK, request(kind, bytes(4), b"abc")) for kind in (COMMANDS, OFFER, BUSY)),
    )
    same((bench.wait(), bench.commands), ([], b""))
    bench.offer(HOST)


def carries_packets_and_commands(bench):
    cookie, sent = bench.lease(HOST), b""
    for size in 60, 61, 62, 63, 1023, 1024, 1025, 2065:
        data, command = bench.packet(size), rng.randbytes(size % 121)
        sent += command
        frames = bench.tell(HOST, COMMANDS, cookie, command, time=400 + size * 5 // 3)
        same(frames, [udp(LINK, HOST, data[at : at + 1024]) for at in range(0, size, 1024)])
    same(bench.commands, sent)


def streams_only_where_the_cookie_went(bench):
    data = bench.packet(70)
    own = bench.offer(OTHER)
    named = bench.offer(HOST)  # as if OTHER had put HOST's address on a request
    assert own != named
    same(bench.tell(HOST, COMMANDS, own, b"abc"), [])
    same(bench.tell(HOST, COMMANDS, named, b"abc"), [])  # the one guess is used up
    for at in range(4):
        same(bench.tell(HOST, COMMANDS, flipped(bench.offer(HOST), at), b"abc"), [])
    same(bench.commands, b"")
    same(bench.tell(OTHER, COMMANDS, bench.offer(HOST), time=200), [udp(LINK, HOST, data)])


def keeps_to_one_host(bench):
    cookie = bench.lease(HOST)
    same(bench.tell(OTHER, ASK, b"1234"), [udp(LINK, OTHER, request(BUSY, b"1234"))])
    same(bench.tell(OTHER, COMMANDS, b"1234", b"abc") + bench.tell(OTHER, LEAVE, b"1234"), [])
    data = bench.packet(80)
    same((bench.wait(300), bench.commands), ([udp(LINK, HOST, data)], b""))
    same(bench.tell(HOST, LEAVE, cookie), [])
    data = bench.packet(80)
    same(bench.tell(HOST, COMMANDS, cookie, time=300), [])
    same(bench.tell(OTHER, COMMANDS, bench.offer(OTHER), time=200), [udp(LINK, OTHER, data)])


def stops_for_a_host_that_has_gone(bench):
    cookie = bench.lease(HOST)
    bench.wait(LEASE - 500)
    same(bench.tell(HOST, ASK, cookie, time=LEASE - 500), [])
    data = bench.packet(60)
    same(bench.wait(600), [udp(LINK, HOST, data)])
    held = [bench.packet(60) for _ in range(3)]
    same(bench.wait(400), [])
    same(bench.tell(HOST, COMMANDS, cookie, time=600), [udp(LINK, HOST, data) for data in held])


def drops_the_packet_that_a_reset_cuts(bench):
    kept = bench.packet(70)
    bench.packet(1000)
    bench.wait(150)
    print("x 0", file=bench.vvp.stdin)
    after = bench.packet(90)
    frames = bench.tell(HOST, COMMANDS, bench.offer(HOST), time=500)
    same(frames, [udp(LINK, HOST, kept), udp(LINK, HOST, after)])


def shares_the_line_with_a_flood(bench):
    cookie, body = bench.lease(HOST), rng.randbytes(30)
    packets = [udp(LINK, HOST, bench.packet(200)) for _ in range(4)]
    for _ in range(8):
        bench.receive(*[icmp(OTHER, LINK, 8, body)] * 3)
        bench.receive(udp(HOST, LINK, request(COMMANDS, cookie, b"abc")))
    frames, pong = bench.wait(20), icmp(LINK, OTHER, 0, body)
    same([data for data in frames if data != pong], packets)
    assert frames.count(pong) >= 8
    same(bench.commands, b"abc" * 8)


def fills_the_line(bench):
    cookie, frames = bench.lease(HOST), []
    packets = [udp(LINK, HOST, bench.packet(1020)) for _ in range(8)]
    for _ in range(5):
        frames += bench.tell(HOST, ASK, cookie, time=2000)
    same(frames, packets)
    bench.is_mostly_trace(frames)


def saves_what_a_probe_sends(bench):
    print("x 0", file=bench.vvp.stdin)
    frames = bench.tell(HOST, COMMANDS, bench.offer(HOST), time=12000)
    same(frames, [udp(LINK, HOST, data[42:]) for data in frames])
    with open("link.ctf", "wb") as file:
        file.writelines(data[42:] for data in frames)
    bench.is_mostly_trace(frames)


for name in sys.argv[2:]:
    running = Bench()
    with running.vvp:
        globals()[name](running)
