"""answers.py fields|bus TRACE...: holds groups and assertions to a calculation from jsonl.

`fields` makes up expressions from whatever fields a trace has. `bus` is for the pairs of
bus_trace.py. Questions take turns at several numbers of threads.
"""

import json
import random
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

THREADS = cycle([1, 2, 3, 1, 8])


def ctfprobe(*arguments):
    done = subprocess.run(["ctfprobe", *arguments], capture_output=True, check=False)
    assert done.returncode in (0, 1, 3), (arguments, done.stderr)
    return done.returncode, done.stdout.decode(errors="replace")


def answer(*arguments):
    found = ctfprobe(*arguments, f"-j{next(THREADS)}")
    assert found[1], arguments
    return found


def same(found, wanted, arguments):
    assert found == wanted, f"{arguments}:\n{str(found)[:1000]}\nand not\n{str(wanted)[:1000]}"


def scalars_of(event):
    """Its numbers and texts by name, with labels in place of the numbers that have one."""
    found = {"$name": event["name"]}
    for name, value in {**event.get("context", {}), **event["fields"]}.items():
        if isinstance(value, dict) and "label" in value:
            value = value["value"] if value["label"] is None else value["label"]
        if name.isidentifier() and isinstance(value, (int, float, str)):
            found[name] = value
    return found


class Trace:
    def __init__(self, path):
        self.path = path
        text = ctfprobe("decode", "-f", "jsonl", path)[1]
        self.items = [json.loads(line) for line in text.split("\n")[:-1]]
        self.events = [item for item in self.items if "name" in item]
        self.losses = [item for item in self.items if "loss" in item]
        self.is_probe = b"ctfprobe" in Path(path, "metadata").read_bytes()
        for event in self.events:
            event["scalars"] = scalars_of(event)


def track_of(item):
    return item["stream"], item.get("instance", 0)


def key_of(event, parts):
    try:
        return tuple(part(event["scalars"]) for _, part in parts)
    except KeyError:
        return None


def weigh(trace, parts, passes, unit):
    """For each key its time and its time apart, and for each cause the events and their time."""
    times, apart = defaultdict(lambda: [0, 0]), defaultdict(lambda: {"count": 0, "time": 0})
    opened, last, lost_until, run = {}, {}, {}, 1

    def close(kind, end, cause):
        start, key, has_loss = opened.pop(kind)
        cause = "loss" if has_loss else cause
        if key is not None:
            times[key][bool(cause)] += max(0, end - start)
            if cause:
                apart[cause]["count"] += 1
                apart[cause]["time"] += max(0, end - start)

    def close_all(cause):
        for kind in list(opened):
            close(kind, last.get(kind[0], 0), cause)
        last.clear()
        lost_until.clear()

    for item in trace.items:
        track = track_of(item)
        if item.get("run", 1) != run:
            close_all("reset")
            run = item["run"]
        if item.get("loss", "reset") != "reset":
            for kind, interval in opened.items():
                interval[2] |= kind[0] == track
            is_inclusive = item["loss"] == "events_discarded" and not trace.is_probe
            lost_until[track] = (item["end_cycles"] or 0) + is_inclusive
        elif "name" in item:
            kind = track, item["name"]
            if kind in opened:
                close(kind, item[unit], None)
            key = key_of(item, parts) if passes(item) else None
            opened[kind] = [item[unit], key, item["cycles"] < lost_until.get(track, 0)]
            if passes(item):
                last[track] = item[unit]
    close_all("end")
    return times, {cause: apart[cause] for cause in ("loss", "reset", "end")}


def check_groups(trace, parts, options=(), passes=lambda event: True):
    by = [f"--by={text}" for text, _ in parts]
    counts = Counter(key_of(event, parts) for event in trace.events if passes(event))
    ungrouped = counts.pop(None, 0)
    stats = json.loads(answer("stats", "-f", "json", *by, *options, trace.path)[1])
    wanted = [{"key": list(key), "count": count} for key, count in counts.most_common()]
    same(stats["groups"], wanted, (trace.path, by, options))
    same((stats["ungrouped_events"], stats["other_groups"]), (ungrouped, {"count": 0}), by)
    if any(event["cycles"] is None for event in trace.events):
        return

    stats = json.loads(answer("stats", "-f", "json", *by, "--weight=time", *options, trace.path)[1])
    times, apart = weigh(trace, parts, passes, stats["unit"])
    wanted = [
        {"key": list(key), "count": count, "time": times[key][0], "time_apart": times[key][1]}
        for key, count in counts.items()
    ]
    same(stats["groups"], sorted(wanted, key=lambda group: -group["time"]), (trace.path, by, options))
    same(stats["apart"], apart, (trace.path, by, options))


def check_assertions(trace, text, holds):
    hits = [index for index, event in enumerate(trace.events) if holds(event)]
    code, out = answer("check", "--never", text, "--expect", text, "-B3", trace.path)
    never, *excerpt, expect = out.split("\n")[:-1]
    if hits:
        outcomes = [("FAILED", "passed")]
    elif len({event["stream"] for event in trace.events}) > 1 and trace.losses:
        outcomes = [("UNDECIDED", "UNDECIDED"), ("passed", "FAILED")]
    else:
        outcomes = [("UNDECIDED", "UNDECIDED") if trace.losses else ("passed", "FAILED")]
    assert (never.split(":")[0], expect.split(":")[0]) in outcomes and code == 1, out
    assert f": {len(hits)} of {len(trace.events)} event" in never, (len(hits), never)

    wanted = []
    if hits:
        lines = ctfprobe("decode", "--clock-cycles", "--no-delta", f"-n{hits[0] + 1}", trace.path)[1]
        lines = iter(lines.split("\n")[:-1])
        for item in trace.items:
            wanted.append("    " + (next(lines) if "name" in item else "(loss) " + item["cause"]))
            if item is trace.events[hits[0]]:
                break
        wanted = [*wanted[-4:-1], "  >" + wanted[-1][3:]]
    same(excerpt, wanted, (trace.path, text))


def field(name):
    return name, lambda scalars: scalars[name]


def takes_masks(trace, name):
    return ctfprobe("decode", "-n0", "-w", f"{name} & 1", trace.path)[0] == 0


def check_fields(trace):
    """Returns whether there was any field to ask about."""
    rng = random.Random(len(trace.events))
    kinds = defaultdict(set)
    for event in trace.events:
        for name, value in {**event.get("context", {}), **event["fields"]}.items():
            kinds[name].add(type(value))
    sample = [event["scalars"] for event in rng.sample(trace.events, min(50, len(trace.events)))]
    if not sample:
        return False
    scalars = max(sample, key=len)
    names = [name for name in scalars if len(kinds[name]) <= 1]
    check_groups(trace, [field(name) for name in rng.sample(names, min(2, len(names)))])
    check_groups(trace, [field("$name")])
    # In JSON, a float that is whole looks like an integer.
    numbers = [name for name in scalars if kinds[name] == {int} and takes_masks(trace, name)]
    if not numbers:
        return False

    a, b, shift = rng.choice(numbers), rng.choice(numbers), rng.randrange(4)
    low = f"{a} >> {shift} & 7", lambda s: s[a] >> shift & 7
    check_groups(trace, [low])
    check_groups(trace, [(f"{a} - {b} - 1", lambda s: s[a] - s[b] - 1), field(b)])
    check_groups(
        trace, [low], ["-w", f"{b} & 3 != 1"], lambda e: e["scalars"].get(b, 1) & 3 != 1
    )
    name, value = scalars["$name"], scalars[a]
    check_assertions(
        trace,
        f'$name == "{name}" && {a} == {value}',
        lambda e: e["name"] == name and e["scalars"].get(a) == value,
    )
    most = max(event["scalars"].get(b, 0) for event in trace.events)
    check_assertions(trace, f"{b} > {most}", lambda event: False)
    return True


def pairs_of(trace):
    """Each start with its end, or None. Only for a trace with no loss."""
    pairs, opened = [], {}
    for event in trace.events:
        scalars = event["scalars"]
        key = track_of(event), scalars.get("id", 0) & 0xFF, scalars.get("port")
        if event["name"] == "request":
            opened[key] = [event, None]
            pairs.append(opened[key])
        elif event["name"] == "response":
            opened.pop(key)[1] = event
    return pairs


def check_latencies(trace, pairs, name, side):
    latencies = defaultdict(list)
    for pair in pairs:
        latencies[pair[side]["scalars"][name]].append(pair[1]["cycles"] - pair[0]["cycles"])
    wanted = {}
    for key, values in latencies.items():
        values.sort()
        wanted[key] = {"key": [key], "count": len(values), "min": values[0], "max": values[-1]}
        wanted[key]["mean"] = sum(values) / len(values)
        for label, thousandths in ("p50", 500), ("p90", 900), ("p99", 990), ("p99.9", 999):
            wanted[key][label] = values[-(-len(values) * thousandths // 1000) - 1]
    for keys in "id & 0xff,port", "id=id & 0xff, port", "port << 8 | id & 0xff":
        arguments = "stats", "-f", "json", "--pair", "request,response," + keys, "--by", name
        groups = json.loads(answer(*arguments, trace.path)[1])["pairs"][0]["groups"]
        same({group["key"][0]: group for group in groups}, wanted, (trace.path, arguments))
        counts = [group["count"] for group in groups]
        same(counts, sorted(counts, reverse=True), arguments)


def check_deadline(trace, pairs, longest):
    late = [(start, end) for start, end in pairs if end["cycles"] - start["cycles"] > longest]
    pair = "--pair=request,response,id & 0xff,port"
    code, out = answer("check", pair, f"--max-latency={longest * 10 + 9}ns", trace.path)
    if not late:
        assert code == 0 and f": {len(pairs)} pairs of up to {longest} cycles" in out, out
        return
    start, end = late[0]
    assert code == 1 and out.startswith("FAILED") and f": {len(late)} of {len(pairs)} " in out, out
    assert f"at cycle {start['cycles']}, ends after {end['cycles'] - start['cycles']} " in out, out
    for event in start, end:
        assert f"  > [{event['cycles']:020}] {event['name']}: " in out, out


def check_bus(trace):
    check_groups(trace, [field("state")])
    check_groups(trace, [field("state")], ["-e", "fsm"], lambda event: event["name"] == "fsm")
    check_groups(
        trace,
        [field("state")],
        ["-w", "state != IDLE"],
        lambda event: event["scalars"].get("state", "IDLE") != "IDLE",
    )
    check_groups(trace, [field("op"), ("pc & 0xf0", lambda s: s["pc"] & 0xF0)])
    check_groups(trace, [field("status")])
    check_assertions(trace, "status < 0", lambda event: event["scalars"].get("status", 0) < 0)
    check_assertions(trace, "status > 0", lambda event: False)
    if trace.losses:
        code, out = answer("check", "--pair=request,response,id&0xff,port", "--max-latency=1s", trace.path)
        assert code == 1 and out.startswith("UNDECIDED"), out
        return True
    pairs = pairs_of(trace)
    check_latencies(trace, pairs, "op", 0)
    check_latencies(trace, pairs, "status", 1)
    most = max(end["cycles"] - start["cycles"] for start, end in pairs)
    check_deadline(trace, pairs, most)
    check_deadline(trace, pairs, most - 1)
    return True


asked = [(check_bus if sys.argv[1] == "bus" else check_fields)(Trace(path)) for path in sys.argv[2:]]
print(f"{sum(asked)} of {len(asked)} traces had numbers to ask about")
assert sum(asked) * 2 > len(asked)
