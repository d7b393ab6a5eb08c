"""Holds events, tables and Parquet to jsonl. With `public`, on other people's traces."""

import json
import math
import struct
import sys
import unittest
from collections import defaultdict
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.parquet
import samples
from bench import Case

import ctfprobe

IS_PUBLIC = sys.argv[1:] == ["public"]
MOST_EVENTS = 400 if IS_PUBLIC else 10**6


def is_same_float(got, wanted):
    """jsonl has as many digits as a float's own width needs."""
    wanted = float(wanted)
    if got == wanted or not math.isfinite(wanted):
        return repr(got) == repr(wanted) or got == wanted
    for width in "fe":
        try:
            if struct.unpack(width, struct.pack(width, wanted)) == (got,):
                return True
        except OverflowError:
            pass
    return False


def is_enumeration(value):
    return isinstance(value, dict) and "value" in value and {"label", "flags"} & value.keys()


def is_value(got, wanted):
    """Whether an event's value is the one in jsonl."""
    if isinstance(got, ctfprobe.Label) and "label" in wanted:
        return (int(got), got.label) == (wanted["value"], wanted["label"])
    if is_enumeration(wanted):
        return got == wanted["value"]
    if isinstance(got, float):
        return is_same_float(got, wanted)
    if isinstance(wanted, dict):
        return got.keys() == wanted.keys() and all(is_value(got[key], wanted[key]) for key in got)
    if isinstance(wanted, list):
        return len(got) == len(wanted) and all(map(is_value, got, wanted))
    return type(got) is type(wanted) and got == wanted


def labels_in(value):
    if isinstance(value, list):
        return list(map(labels_in, value))
    return value.get("label") if is_enumeration(value) else None


def flattened(value, name):
    if isinstance(value, dict) and not is_enumeration(value):
        for key, member in value.items():
            yield from flattened(member, f"{name}.{key}" if name else key)
    else:
        yield name, value


def are_cells(got, members):
    """Whether a row or a structure has these members and their labels, and else only nulls."""
    labels = {f"{name}.label": labels_in(value) for name, value in members.items()}
    for name, value in members.items():
        if name not in got and value is not None:
            return False
        if is_enumeration(value) and "label" in value and f"{name}.label" not in got:
            return False
    return all(is_cell(got[name], (labels | members).get(name)) for name in got)


def is_cell(got, wanted):
    if is_enumeration(wanted):
        wanted = wanted["value"]
    if got is None or wanted is None:
        return got is None and wanted in (None, {})
    if isinstance(got, bytes):
        return int.from_bytes(got, "little", signed=wanted < 0) == wanted
    if isinstance(got, dict):
        return are_cells(got, wanted)
    if isinstance(got, list):
        return len(got) == len(wanted) and all(map(is_cell, got, wanted))
    return is_value(got, wanted)


def row_of(event, columns):
    row = {"cycles": event["cycles"], "run": event.get("run", 1)}
    row["ns"] = event["ns"] if abs(event["ns"] or 0) < 2**63 else None
    if "instance" in columns or "instance" in event:
        row["instance"] = event.get("instance", 0)
    for name, value in flattened(event["fields"], ""):
        row[f"fields.{name}" if name in row else name] = value
    return row | dict(flattened(event.get("context", {}), "context"))


def as_in_jsonl(loss):
    line = asdict(loss)
    line["loss"] = line.pop("kind")
    usual = {"instance": 0, "run": 1, "at_least": False}
    return {key: value for key, value in line.items() if (key, value) not in usual.items()}


class AsInJsonl(Case):
    def check_rows(self, rows, events):
        for row, event in zip(rows, events, strict=True):
            self.assertTrue(are_cells(row, row_of(event, row)), (row, event))

    def check_events(self, trace, events):
        for got, event in zip(islice(trace, MOST_EVENTS), events, strict=True):
            usual = {"run": 1, "instance": 0, "context": {}, "unverified": False, "salvaged": False}
            members = {name: getattr(got, name) for name in got.__slots__} | {
                "stream": event["stream"]
            }
            self.assertTrue(is_value(members, usual | event), (got, event))

    def check_tables(self, trace, by_name, is_whole):
        together = defaultdict(list)
        for name, batch in trace.batches():
            batch.validate(full=True)
            together[name].append(batch)
        self.assertEqual(sorted(together), sorted(trace.events))
        for name, events in by_name.items():
            table = pyarrow.table(trace.table(name))
            rows = (table if is_whole else table[: len(events)]).to_pylist()
            self.check_rows(rows, events)
            other = pyarrow.Table.from_batches(together[name])
            self.assertEqual(
                (len(other), repr(other[: len(rows)].to_pylist())), (len(table), repr(rows))
            )

    def check_parquet(self, trace, by_name, is_whole):
        folder = Path(f"parquet-{len(list(Path().iterdir()))}")
        self.assertEqual(trace.to_parquet(folder), trace.losses)
        datasets = {unquote(path.name): path for path in folder.iterdir() if path.is_dir()}
        self.assertEqual(sorted(datasets), sorted(trace.events))
        for name, events in by_name.items():
            found = duckdb.read_parquet(f"{datasets[name]}/*.parquet")
            rows = (found if is_whole else found.limit(len(events))).fetchall()
            self.check_rows([dict(zip(found.columns, row)) for row in rows], events)
        listed = pyarrow.parquet.read_table(folder / "losses.parquet").to_pylist()
        self.assertEqual([ctfprobe.Loss(**row) for row in listed], trace.losses)

    def test_every_way_to_read(self):
        for index, path in enumerate(samples.public() if IS_PUBLIC else samples.own()):
            with self.subTest(path):
                events, losses = samples.jsonl("-n", MOST_EVENTS, path)
                is_whole = len(events) < MOST_EVENTS
                by_name = defaultdict(list)
                for event in events:
                    by_name[event["name"]].append(event)
                trace = ctfprobe.open(path, threads=1 + index % 2, on_loss=lambda _: None)
                found = trace.losses if is_whole else trace.losses[: len(losses)]
                self.assertEqual(list(map(as_in_jsonl, found)), losses)
                self.check_events(trace, events)
                self.check_tables(trace, by_name, is_whole)
                self.check_parquet(trace, by_name, is_whole)


class Consumers(Case):
    def test_each_gets_exact_types(self):
        path = samples.in_packets()
        events, _ = samples.jsonl("-e", "words", "-w", "now != 0", path)
        table = ctfprobe.open(path).table("words", where="now != 0")
        names = ["ns", "now.label", "more"]
        wanted = [(e["ns"], e["fields"]["now"]["label"], e["fields"].get("more")) for e in events]
        self.assertEqual(polars.DataFrame(table)[names].rows(), wanted)
        self.assertEqual(duckdb.sql('select ns, "now.label", more from "table"').fetchall(), wanted)
        frame = table.to_pandas()[names]
        cells = [
            tuple(None if x is pandas.NA else x for x in row)
            for row in frame.itertuples(index=False)
        ]
        self.assertEqual(repr(cells), repr(wanted))
        self.assertEqual(
            [str(kind) for kind in table.to_arrow().schema.types],
            [
                "uint64",
                "int64",
                "uint32",
                "uint8",
                "dictionary<values=string, indices=int32, ordered=0>",
            ]
            + ["double", "uint32"],
        )

    def test_a_long_table_comes_in_pieces_and_outlasts_its_trace(self):
        path = samples.made("usual", 3, 900_000)
        counted = samples.run("ctfprobe", "stats", "-f", "json", path).stdout
        name, figures = max(json.loads(counted)["classes"].items(), key=lambda c: c[1]["count"])
        stream = pyarrow.RecordBatchReader.from_stream(ctfprobe.open(path).table(name))
        duckdb.register("other", ctfprobe.open(path).table(name))
        self.assertEqual(
            duckdb.sql(
                "select count(*) from other a positional join other b where a.ns = b.ns"
            ).fetchall(),
            [(figures["count"],)],
        )
        sizes = [len(batch) for batch in stream]
        self.assertEqual(sum(sizes), figures["count"])
        self.assertGreater(len(sizes), 1)

    def test_streams_that_are_dropped_keep_no_files(self):
        table = ctfprobe.open(samples.made("usual", 3, 900_000)).table("e1")
        before = len(list(Path("/proc/self/fd").iterdir()))
        for _ in range(10):
            table.__arrow_c_stream__()
            pyarrow.RecordBatchReader.from_stream(table).read_next_batch()
        self.assertLessEqual(len(list(Path("/proc/self/fd").iterdir())), before + 1)
        self.assertLessEqual(len(ctfprobe.arrow._exports), 2)

    def test_a_loss_is_told_through_each(self):
        path = samples.spoilt(samples.made("crc", 1, 400), 0.999)
        table = ctfprobe.open(path).table("e1", where="$cycles == 0")
        strict = ctfprobe.open(path, strict=True).table("e1")
        for consume in (pyarrow.table, polars.DataFrame, lambda t: duckdb.from_arrow(t).fetchall()):
            with self.assertWarnsRegex(ctfprobe.LossWarning, "not whole"):
                consume(table)
            with self.assertRaisesRegex(BaseException, "not whole"):
                consume(strict)
        with self.assertRaises(ctfprobe.LossError):
            strict.to_pandas()

    def test_the_command(self):
        def parquet(code, *arguments):
            command = sys.executable, "-m", "ctfprobe.parquet"
            return samples.run(*command, *arguments, allowed=(code,), env=None).stderr

        path = samples.spoilt(samples.made("crc", 1, 400), 0.5)
        self.assertIn("not whole", parquet(1, "--strict", "-o", "out", path))
        self.assertEqual([left for left in Path().iterdir() if "out" in left.name], [])
        self.assertIn("out/losses.parquet lists", parquet(3, "-e", "e1", "-o", "out", path))
        self.assertEqual(
            sorted(left.name for left in Path("out").iterdir()), ["e1", "losses.parquet"]
        )
        with self.refuses("in the way"):
            ctfprobe.open(path).to_parquet("out")
        self.assertEqual(
            duckdb.sql("select cycles from 'out/e1/*.parquet'").fetchall(),
            [(event["cycles"],) for event in samples.jsonl("-e", "e1", path)[0]],
        )


unittest.main(argv=sys.argv[:1], defaultTest="AsInJsonl" if IS_PUBLIC else None)
