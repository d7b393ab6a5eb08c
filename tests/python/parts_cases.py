"""Parts, read by other processes, against one reader and against jsonl."""

import os
import pickle
import time
import unittest
import warnings
from pathlib import Path

import distributed
import pyarrow
import samples
from bench import Case

import ctfprobe


def ignore(loss):
    pass


def tables_of(traces):
    """In the order of runs, as one reader gives them. `words` has NaNs, which equal nothing."""
    batches = {}
    for trace in traces:
        for name, batch in trace.batches():
            batches.setdefault(name, []).append(batch)
    tables = {
        name: pyarrow.Table.from_batches(batches[name]) for name in batches if name != "words"
    }
    return {name: table.sort_by("run") for name, table in tables.items()}


class Parts(Case):
    def check(self, least, *paths, **options):
        trace = ctfprobe.open(*paths, on_loss=ignore, **options)
        parts = pickle.loads(pickle.dumps(trace.parts(5)))
        self.assertIn(len(parts), range(least, 6))
        self.assertTrue(tables_of(parts) == tables_of([trace]))
        places = [
            {(loss.kind, loss.offset) for one in traces for loss in one.losses}
            for traces in (parts, [trace])
        ]
        self.assertEqual(*places)
        return parts

    def test_each_event_and_loss_is_in_a_part(self):
        path = samples.made("crc", 2, 300_000)
        sizes = [sum(map(len, tables_of([part]).values())) for part in self.check(5, path)]
        self.assertLess(max(sizes), 2 * min(sizes))
        self.check(5, samples.spoilt(path, 0.1, 0.4, 0.401, 0.9))
        (last,), _ = samples.jsonl("--last", 1, path)
        self.check(2, path, begin=f"{last['cycles'] // 4}c", end=f"{last['cycles'] * 3 // 4}c")
        self.check(2, path, end=f"{last['ns'] * 3 // 4}ns")
        self.assertEqual(len(ctfprobe.open(path).parts()), 1)

        Path("twice").write_bytes((path / "stream").read_bytes() * 2)
        self.check(5, "twice", metadata=path / "metadata")
        self.check(5, "twice", metadata=path / "metadata", run=2)
        samples.run("gzip", "-1", "twice")
        self.check(1, "twice.gz", metadata=path / "metadata")

    def test_beside_another_clock_or_none(self):
        path = samples.made("usual", 2, 150_000)
        self.check(5, path, samples.in_packets())
        untimed = """/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
            event { name = x; fields := struct { string s; }; };"""
        self.check(1, path, samples.written("untimed", untimed, b"one\0"))

    def test_on_a_cluster_of_two_workers(self):
        damaged = samples.spoilt(samples.made("crc", 2, 200_000), 0.6)
        trace = ctfprobe.open(damaged)
        events, _ = samples.jsonl("-e", "e1", "-w", "$cycles & 3", damaged)
        cluster = distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_port=0,
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        )
        with cluster, distributed.Client(cluster) as client:
            frame = trace.to_dask("e1", where="$cycles & 3", parts=6)
            self.assertEqual(frame.npartitions, 6)
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                whole = frame.compute()
                while ctfprobe.LossWarning not in [warning.category for warning in caught]:
                    time.sleep(0.01)  # it comes by another way than the result
            self.assertEqual(whole["cycles"].tolist(), [event["cycles"] for event in events])
            single = (
                ctfprobe.open(damaged, on_loss=ignore).table("e1", where="$cycles & 3").to_pandas()
            )
            self.assertTrue(whole.reset_index(drop=True).equals(single))

            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                pids = frame.map_partitions(lambda part: part.assign(pid=os.getpid()))[
                    "pid"
                ].compute()
            self.assertEqual(set(pids), set(client.run(os.getpid).values()))
            with self.assertRaises(ctfprobe.LossError):
                ctfprobe.open(damaged, strict=True).to_dask("e1", parts=2).compute()


if __name__ == "__main__":
    unittest.main()
