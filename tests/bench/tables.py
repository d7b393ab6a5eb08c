"""tables.py TRACE: times each way to a trace's fields from Python, in seconds, and babeltrace2's."""

import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice

import duckdb
import polars
import pyarrow

import ctfprobe

ROUNDS = 3
SAMPLED_EVENTS = 100_000

# Debian's python3-bt2 is for Debian's Python.
BT2 = f"""
import bt2, itertools, sys, time
messages = (m for m in bt2.TraceCollectionMessageIterator(sys.argv[1]) if type(m) is bt2._EventMessageConst)
start = time.perf_counter()
for message in itertools.islice(messages, {SAMPLED_EVENTS}):
    event = message.event
    event.name, message.default_clock_snapshot.value, [int(field) for field in event.payload_field.values()]
print(time.perf_counter() - start)
"""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def every_column(table):
    found = duckdb.from_arrow(table)
    return found.aggregate("min(columns(*))").fetchall()


def parquet(trace):
    with tempfile.TemporaryDirectory() as folder:
        trace.to_parquet(folder)


def main(path):
    trace = ctfprobe.open(path)
    count = sum(len(batch) for _, batch in trace.batches())
    whole = count / min(count, SAMPLED_EVENTS)

    def each(consume):
        return lambda: seconds(
            lambda: [consume(trace.table(name)) and None for name in trace.events]
        )

    def dummy():
        return seconds(lambda: subprocess.run(["babeltrace2", "-o", "dummy", path], check=True))

    ways = {
        "babeltrace2 -o dummy": dummy,
        "python3-bt2, scaled up": lambda: (
            whole * float(subprocess.check_output(["/usr/bin/python3", "-c", BT2, path]))
        ),
        "batches()": lambda: seconds(lambda: sum(len(batch) for _, batch in trace.batches())),
        "batches(), all kept": lambda: seconds(lambda: list(trace.batches())),
        "pyarrow, each table": each(lambda table: len(pyarrow.table(table))),
        "polars, each table": each(lambda table: len(polars.DataFrame(table))),
        "pandas, each table": each(lambda table: len(table.to_pandas())),
        "DuckDB, each table": each(every_column),
        "to_parquet()": lambda: seconds(lambda: parquet(trace)),
        "events, scaled up": lambda: (
            whole * seconds(lambda: sum(1 for _ in islice(trace, SAMPLED_EVENTS)))
        ),
    }
    rounds = [[way() for way in ways.values()] for _ in range(ROUNDS)]
    print(f"{f'{count} events':26} {'seconds':>8} {'x dummy':>8} {'x bt2':>8}")
    for index, name in enumerate(ways):
        figures = zip(
            *((times[index], times[0] / times[index], times[1] / times[index]) for times in rounds)
        )
        print("  {:24} {:8.3f} {:8.2f} {:8.1f}".format(name, *map(statistics.median, figures)))


main(sys.argv[1])
