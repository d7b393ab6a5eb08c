import json
import random
import re
import struct
import sys
import unittest
from itertools import islice
from pathlib import Path

import samples
from samples import jsonl, run

IS_PUBLIC = sys.argv[1:] == ["public"]
PER_PACKET = 25


def diff(*arguments, **options):
    done = run("ctfprobe", "diff", *arguments, allowed=(0, 1), **options)
    assert (done.returncode == 0) == ("hold the same" in done.stdout), done
    return done.stdout + done.stderr


class Design:
    """Events with random fields, and then any number of traces of them, each laid out anew."""

    def __init__(self, seed, count):
        self.random = chance = random.Random(seed)
        widths = (
            [1, 2, 7, 13, 32, 55, 57, 63, 64] + [65, 130] * (seed % 3 == 0) + [0] * (seed % 4 == 0)
        )
        self.kinds = {
            f"k{k}": {
                f"f{i}": (chance.choice(widths), chance.random() < 0.4)
                for i in range(chance.randrange(5))
            }
            for k in range(chance.randrange(2, 7))
        }
        self.events = [self.event(100 + 20 * i + chance.randrange(5)) for i in range(count)]

    def value(self, bits, is_signed):
        if bits == 0:
            return "".join(self.random.choices('ab"\\', k=self.random.randrange(10)))
        return self.random.getrandbits(bits) - (is_signed << bits - 1)

    def event(self, cycles):
        name = self.random.choice(list(self.kinds))
        return cycles, name, {field: self.value(*kind) for field, kind in self.kinds[name].items()}

    def changed(self):
        events, chance = list(self.events), self.random
        for _ in range(chance.choice([0, 1, 1, 2])):
            at = chance.choice([0, len(events) - 2, chance.randrange(len(events) - 1)])
            cycles, name, fields = events[at]
            change = chance.choice(["bit", "bit", "drop", "swap", "time", "end"])
            if change == "bit" and fields:
                field = chance.choice(list(fields))
                bits, is_signed = self.kinds[name][field]
                bit = chance.choice([0, bits - 1]) if bits else 0
                flip = -(1 << bit) if is_signed and bit == bits - 1 else 1 << bit
                events[at] = (
                    cycles,
                    name,
                    fields | {field: fields[field] ^ flip if bits else fields[field] + "a"},
                )
            elif change == "swap":
                events[at : at + 2] = (
                    (cycles, *events[at + 1][1:]),
                    (events[at + 1][0], name, fields),
                )
            elif change == "time":
                events[at] = cycles + chance.choice([-3, 2, 3]), name, fields
            else:
                del events[max(at, 2) : at + 1 if change == "drop" else None]
        return events

    def lay_out(self, fields, is_plain):
        """Each is its name, bits, sign and alignment."""
        layout = []
        for name, (bits, is_signed) in fields.items():
            more = 0 if is_plain or not bits else self.random.choice([0, 0, 1, 6])
            align = 8 if not bits or not is_plain and self.random.random() < 0.2 else 1
            layout.append(
                (name, bits + more, is_signed or more and self.random.random() < 0.5, align)
            )
        return layout if is_plain else self.random.sample(layout, len(layout))

    def write(self, name, events, frequency=10**8, lost_packet=None):
        is_plain = self.random.random() < 0.5
        order = "little" if is_plain or self.random.random() < 0.7 else "big"
        ids = dict(zip(self.kinds, self.random.sample(range(30), len(self.kinds))))
        layouts = {kind: self.lay_out(fields, is_plain) for kind, fields in self.kinds.items()}
        metadata = f"""/* CTF 1.8 */ typealias integer {{ size = 32; }} := u32;
            trace {{ major = 1; minor = 8; byte_order = {order[0]}e; packet.header := struct {{ u32 magic; }}; }};
            clock {{ name = c; freq = {frequency}; }};
            typealias integer {{ size = 64; map = clock.c.value; }} := time;
            stream {{ packet.context := struct {{
                    time timestamp_begin, timestamp_end; u32 content_size, packet_size, packet_seq_num; }};
                event.header := struct {{ integer {{ size = 5; align = 8; }} id;
                    integer {{ size = 27; align = 1; map = clock.c.value; }} timestamp; }}; }};\n"""
        for kind, layout in layouts.items():
            fields = "".join(
                f"integer {{ size = {bits}; align = {align}; signed = {int(sign)}; }} {field}; "
                if bits
                else f"string {field}; "
                for field, bits, sign, align in layout
            )
            metadata += (
                f"event {{ name = {kind}; id = {ids[kind]}; fields := struct {{ {fields}}}; }};\n"
            )

        stream = b""
        for number, first in enumerate(range(0, len(events), PER_PACKET)):
            some, bits = events[first : first + PER_PACKET], Bits(order)
            for cycles, kind, values in some:
                bits.put(ids[kind], 5, 8)
                bits.put(cycles, 27, 1)
                for field, width, _, align in layouts[kind]:
                    for value in [values[field]] if width else values[field].encode() + b"\0":
                        bits.put(value, width or 8, align)
            content = 256 + bits.count
            bits.put(0, 0, 8)
            header = 0xC1FC1FC1, some[0][0], some[-1][0], content, 256 + bits.count, number
            if number != lost_packet:
                stream += struct.pack("<>"[order == "big"] + "IQQIII", *header)
                stream += bits.number.to_bytes(bits.count // 8, order)
        return samples.written(name, metadata, stream)


class Bits:
    def __init__(self, order):
        self.order, self.number, self.count = order, 0, 0

    def put(self, value, bits, align):
        gap, value = -self.count % align, value % (1 << bits)
        if self.order == "big":
            self.number = self.number << gap + bits | value
        else:
            self.number |= value << self.count + gap
        self.count += gap + bits


def known_part(path, filters, align):
    """The events from the one to align on up to any loss, and whether there is one."""
    printed = run("ctfprobe", "decode", "-f", "jsonl", *filters, path, allowed=(0, 3)).stdout
    lines = [json.loads(line) for line in printed.split("\n") if line]
    if align:
        lines = lines[
            [i for i, line in enumerate(lines) if line.get("name") == align[0]][align[1] - 1] :
        ]
    end = next((i for i, line in enumerate(lines) if "loss" in line), len(lines))
    return lines[:end], end < len(lines)


def reckon(a, b, filters=(), align=None, ignore=None, by_event=False, tolerance=None):
    """What diff should find: each first difference with the cycles on both sides, and if a loss stops it."""
    sides = [known_part(path, filters, align) for path in (a, b)]
    amount, unit = tolerance or (None, None)
    key = "cycles" if unit == "c" else "ns"
    shift = sides[0][0][0][key] - sides[1][0][0][key] if align else 0

    def agree(x, y):
        shown = [(e["name"], e.get("context"), e["fields"] | {ignore: 0}) for e in (x, y)]
        return shown[0] == shown[1] and (not unit or abs(x[key] - y[key] - shift) <= amount)

    differences, is_undecided = {}, by_event and (sides[0][1] or sides[1][1]) and None
    for name in {e["name"] for events, _ in sides for e in events} if by_event else ["event"]:
        lists = [[e for e in events if not by_event or e["name"] == name] for events, _ in sides]
        at = next(
            (i for i, pair in enumerate(zip(*lists)) if not agree(*pair)), min(map(len, lists))
        )
        if any(at == len(events) and has_loss for events, (_, has_loss) in zip(lists, sides)):
            is_undecided = True
        elif at < max(map(len, lists)):
            differences[name] = (
                at + 1,
                *(events[at]["cycles"] if at < len(events) else None for events in lists),
            )
    return differences, is_undecided


class Case(unittest.TestCase):
    def check(self, a, b, threads=2, **options):
        words = ["-j", threads, *options.get("filters", ())]
        words += ["--align", "%s#%d" % options["align"]] if options.get("align") else []
        words += ["--ignore", options["ignore"]] if options.get("ignore") else []
        words += ["--tolerance", "%d%s" % options["tolerance"]] if options.get("tolerance") else []
        said = diff(*words, *["--by-event"] * options.get("by_event", False), a, b)
        side = r"  [AB]  (?:run \d+ )?(?:\[(\d+)c\])?.*\n"
        found = {
            name: (int(number), *(int(cycles) if cycles else None for cycles in times))
            for name, number, *times in re.findall(rf"differ at (.*) #(\d+).*\n{side}{side}", said)
        }
        differences, is_undecided = reckon(a, b, **options)
        self.assertEqual(found, differences, (words, a, b, said))
        if is_undecided is not None:
            self.assertEqual("cannot be known" in said, is_undecided, (words, a, b, said))
            self.assertEqual("hold the same" in said, not differences and not is_undecided, said)
        return "different" if differences else "undecided" if is_undecided else "same"


class Translations(Case):
    def test_each_trace_beside_a_shorter_translation(self):
        outcomes = set()
        for index, path in enumerate(
            samples.public()[::2] if IS_PUBLIC else islice(samples.own(), 9)
        ):
            with self.subTest(path):
                first = "-n", "500"
                outcomes.add(
                    self.check(path, self.shorter(path, index), filters=first, by_event=index % 2)
                )
        self.assertEqual(outcomes, {"same", "different", "undecided"})

    def shorter(self, path, index):
        """In CTF 2, and cut short of its 300th event if that can be done by time."""
        events, _ = jsonl("-n", 300, path)
        end = (
            ["--end", f"{events[-1]['ns'] - 1}ns"]
            if index % 3 and events and events[-1]["ns"]
            else []
        )
        done = run(
            "ctfprobe",
            "convert",
            "-f",
            "ctf2",
            *end,
            "-o",
            f"copy-{index}",
            path,
            allowed=(0, 1, 3),
        )
        return path if done.returncode == 1 else f"copy-{index}"


class Layouts(Case):
    def test_random_designs(self):
        outcomes = []
        for seed in range(48):
            design = Design(seed, 3000 if seed % 5 == 0 else 600)
            chance, changed = design.random, design.changed()
            options = {"by_event": chance.random() < 0.35, "threads": 1 + seed % 2}
            options["tolerance"] = chance.choice([None, (0, "c"), (2, "c"), (20, "ns"), (30, "ns")])
            name = design.events[-1][1]
            options["ignore"] = "f0" if design.kinds[name] and chance.random() < 0.3 else None
            if len(changed) > 100 and chance.random() < 0.3:
                options["align"] = name, chance.choice([1, 3])
                early = [e for e in design.events[:20] if e[1] != name]
                changed = early + [(cycles + 1000, *rest) for cycles, *rest in changed]
            elif chance.random() < 0.3:
                options["filters"] = chance.choice([("-e", name), ("-w", '$name != "k0"')])
            speed = chance.choice([1, 1, 2])
            changed = [(cycles * speed, *rest) for cycles, *rest in changed]
            lost = [chance.choice([None] * 7 + [chance.randrange(5, 20)]) for _ in "ab"]
            a = design.write(f"a-{seed}", design.events, lost_packet=lost[0])
            b = design.write(f"b-{seed}", changed, speed * 10**8, lost[1])
            outcomes.append(self.check(*chance.sample([a, b], 2), **options))
        for outcome in ("same", "different", "undecided"):
            self.assertGreater(outcomes.count(outcome), 3, outcomes)

    def test_times_count_from_reset_or_from_the_event_to_align_on(self):
        design = Design(1, 600)
        a = design.write("prompt", design.events)
        b = design.write("tardy", [(cycles + 5, *rest) for cycles, *rest in design.events])
        self.assertIn("#1, which comes 5c later in B", diff("--tolerance", "4c", a, b))
        self.assertIn("#1, which comes 50ns earlier in B", diff("--tolerance", "49ns", b, a))
        self.assertIn("the same", diff("--tolerance", "50ns", a, b))
        self.assertIn("the same", diff("--tolerance", "0c", "--align", "k0", a, b))


def tiny(name, fields, stream):
    metadata = """/* CTF 1.8 */ typealias integer { size = 8; } := u8;
        trace { major = 1; minor = 8; byte_order = le; }; event { name = e; fields := struct { %s }; };"""
    return samples.written(name, metadata % fields, stream)


class Reports(Case):
    def test_both_sides_are_shown(self):
        fields = "integer { size = 8; base = 16; } addr; enum : u8 { RD, WR } op; integer { size = %d; signed = 1; } d;"
        a = tiny("shown-a", fields % 8 + "string s;", b"\x10\0\xff\0\x20\1\xfe\x1b\xff\0")
        b = tiny("shown-b", fields % 16 + "string s;", b"\x10\0\xff\xff\0\x20\1\xfe\x00\x1b\xfe\0")
        self.assertEqual(
            diff(a, b),
            """A and B differ at event #2, in d, s:
  A  e: addr = 0x20, op = 1 (WR), d = -2, s = "\\x1b\\xff"
  B  e: addr = 0x20, op = 1 (WR), d = 254, s = "\\x1b\\xfe"
The last that agree:
  A  e: addr = 0x10, op = 0 (RD), d = -1, s = ""
  B  e: addr = 0x10, op = 0 (RD), d = -1, s = ""
""",
        )
        self.assertIn("the same 2 events", diff("--ignore", "e.d", "--ignore", "s", a, b))
        self.assertIn("did you mean 'addr'", diff("--ignore", "adr", a, b))
        self.assertIn("has no time", diff("--tolerance", "1c", a, b))
        self.assertIn("B has no 'e where d < -1'", diff("--align", "e where d < -1", a, b))
        run("ctfprobe", "diff", a, allowed=(2,))

    def test_what_only_looks_alike(self):
        for index, (left, right) in enumerate(
            [
                ("u8 x;", "integer { size = 8; signed = true; } x;"),
                ("u8 x;", "u8 y;"),
                ("u8 x;", "u8 x[1];"),
                ("enum : u8 { ON = 255 } x;", "enum : u8 { OFF = 255 } x;"),
            ]
        ):
            said = diff(
                tiny(f"left-{index}", left, b"\xff"), tiny(f"right-{index}", right, b"\xff")
            )
            self.assertIn("differ at event #1, in x", said)

    def test_damage_noise_and_pipes(self):
        path = samples.made("crc", 5, 2000)
        stream = (path / "stream").read_bytes()
        starts = [found.start() for found in re.finditer(re.escape(stream[:20]), stream)]
        for name, dump, words in [
            ("noise", stream[: starts[3]] + b"noise" + stream[starts[3] :], "the same 2000"),
            ("greeting", b"booting\n" + stream, "the same 2000"),
            ("first", b"\0" + stream[1:], "agree in 0 events before a loss"),
            ("late", stream[starts[1] :], "in the middle of a run"),
            (
                "last",
                stream[: starts[-1]] + bytes(30) + stream[starts[-1] + 30 :],
                "agree in 1980 events before",
            ),
            ("reset", stream * 2, "agree in 2000 events before"),
        ]:
            Path(name).write_bytes(dump)
            self.assertIn(words, diff("-m", path / "metadata", path, name), name)
            with open(name) as file:
                self.assertIn(words, diff("-m", path / "metadata", "-", path, stdin=file), name)
        self.assertIn("the same 2000", diff("-m", path / "metadata", "--run", "1", "reset", path))
        self.assertIn("leave out", diff("-e", "e1", "--align", "e2", path, path))

    def test_a_loss_after_one_kind_has_differed(self):
        metadata = """/* CTF 1.8 */ typealias integer { size = 8; } := u8;
            trace { major = 1; minor = 8; byte_order = le; };
            stream { packet.context := struct { u8 packet_size; u8 packet_seq_num; };
                event.header := struct { u8 id; }; };
            event { name = x; id = 0; fields := struct { u8 n; }; }; event { name = y; id = 1; };"""
        a, b = (
            samples.written(f"x-is-{n}", metadata, bytes([64, 0, 0, 5, 1, 0, n, 1, 24, 2, 1]))
            for n in (6, 7)
        )
        said = diff("--by-event", a, b)
        self.assertIn("differ at x #2", said)
        self.assertIn("The other kinds of event agree in 2 events before a loss", said)
        self.assertIn("give --begin", said)

    def test_kinds_that_lie_too_far_apart_to_hold(self):
        metadata = """/* CTF 1.8 */ typealias integer { size = 8; } := u8;
            trace { major = 1; minor = 8; byte_order = le; };
            stream { packet.context := struct { integer { size = 32; } packet_size; };
                event.header := struct { u8 id; }; };
            event { name = x; id = 0; }; event { name = y; id = 1; };"""
        x, y = ((struct.pack("<I", 8032) + bytes([kind]) * 1000) * 5000 for kind in (0, 1))
        a, b = (
            samples.written("x-first", metadata, x + y),
            samples.written("y-first", metadata, y + x),
        )
        self.assertIn("too far apart", diff("--by-event", a, b))


unittest.main(argv=sys.argv[:1], defaultTest="Translations" if IS_PUBLIC else None)
