"""Opening, errors, losses, Ctrl-C and captures."""

import _thread
import operator
import os
import signal
import subprocess
import unittest
import warnings
from ctypes import sizeof
from pathlib import Path
from unittest import mock

import pyarrow
import samples
from bench import ROOT, Case, events, opened, simulate

import ctfprobe

# The real probe, whose bytes the bench prints. `fire` is a condition on the cycle, `n`.
TOP = """
module top (input clk, input unused);
    reg rst = 1;
    reg [15:0] n = 0;
    wire [7:0] data;
    wire valid;
    always @(posedge clk) {rst, n} <= {1'b0, rst ? n : n + 16'd1};
    always @(posedge clk) if (valid && !rst) $display("%%d", data);
    tracer probe (.clk(clk), .rst(rst), .e_fire(%s), .e_n(n),
                  .ctfp_tx_data(data), .ctfp_tx_valid(valid), .ctfp_tx_ready(1'b1));
endmodule
"""


def record(fire):
    Path("e.tsdl").write_text("event { name = e; fields := struct { uint16_t n; }; };")
    gen = (
        "ctfprobe gen --name tracer --clock-hz 1M --no-control --flush 128c -o build/tracer e.tsdl"
    )
    subprocess.run(gen.split(), check=True, capture_output=True)
    printed = simulate(TOP % fire, ".unused(1'b0)", 3000).splitlines()
    stream = bytes(int(line) for line in printed if "$" not in line)
    Path("tracer.ctf").write_bytes(stream)
    return stream


class Reading(Case):
    def test_filters_and_damage(self):
        stream = record("n < 200 && n % 50 == 0")
        self.assertEqual(
            [(e.cycles, e["n"]) for e in events()], [(n, n) for n in (0, 50, 100, 150)]
        )
        self.assertEqual([e.ns for e in events(event=["?", "e"], where="n > 100")], [150000])
        trace = opened(begin="50c", end="100us")
        os.chdir("/")
        self.assertEqual((trace.events, [e["n"] for e in trace]), (["e"], [50, 100]))
        os.chdir(self.folder)

        Path("tracer.ctf").write_bytes(stream[:-3])
        self.assertEqual([loss.kind for loss in opened(strict=True).losses], ["cut_short"])
        before = []
        with self.assertRaisesRegex(ctfprobe.LossError, "not whole"):
            before.extend(event["n"] for event in opened(strict=True))
        self.assertEqual(before, [0, 50, 100])
        with self.assertWarns(ctfprobe.LossWarning) as warned:
            self.assertEqual([e.salvaged for e in opened(salvage=True)], [False] * 3 + [True])
        self.assertEqual(warned.filename, __file__)

    def test_dropped_events_are_told_whatever_the_filter(self):
        record("n < 500")
        story = []
        story.extend(opened(on_loss=story.append))
        n = 0
        for item in story:
            if isinstance(item, ctfprobe.Event):
                self.assertEqual(item["n"], n)
            n += item.events if isinstance(item, ctfprobe.Loss) else 1
        self.assertEqual(n, 500)
        with self.assertWarns(ctfprobe.LossWarning):
            self.assertEqual(list(opened().read(where="n == 60000")), [])

    def test_the_schema_and_labels(self):
        trace = ctfprobe.open(samples.in_packets())
        self.assertEqual(trace.events, ["words", "../a[1]*", "never"])
        second = trace.schema[1]
        past, wide = second.fields["past"], second.fields["wide"]
        self.assertEqual(
            (second.id, second.frequency, wide.kind, wide.bits), (1, 3000000, "signed", 72)
        )
        self.assertEqual(
            (past.length, past.children[0].labels), (2, (("IDLE", 0, 0), ("BUSY", 1, 99)))
        )
        state = next(trace.read(where="now == 1"))["now"]
        self.assertTrue(state == "BUSY" and state == 1 and state != "IDLE" and f"{state}" == "BUSY")

    def test_what_is_refused(self):
        path = samples.in_packets()
        trace = ctfprobe.open(path)
        with self.refuses("did you mean 'words'"):
            trace.table("wrods")
        with self.refuses(r"named 'wor\*'\n.*a table is of one event"):
            trace.table("wor*")
        with self.refuses(r"(?s)no chosen event has a field.*\n    1 == nwo\n {9}\^"):
            trace.table("words", where="1 == nwo")
        os.mkfifo("pipe")
        Path("wrong").write_text("trace {")
        for words, name, options in [
            ("gone: No such file", "gone", {}),
            ("only once", "pipe", {}),
            ("wrong:1:", path, {"metadata": "wrong"}),
            ("begin takes a time", path, {"begin": 5}),
            ("run must be", path, {"run": 2**32 + 1}),
            ("swap16", path, {"saved_as": "swapped"}),
        ]:
            with self.refuses(words):
                ctfprobe.open(name, **options)
        with self.refuses("no run 2"):
            list(ctfprobe.open(path, run=2))
        with mock.patch.dict(os.environ, PATH=os.getcwd()), self.refuses("not on PATH"):
            ctfprobe.program.run("gen", {}, "events")

    def test_ctrl_c_in_a_handler_stops_the_reading(self):
        """It comes at the first loss. The second must never be reached."""
        path = samples.spoilt(samples.made("crc", 1, 500_000), 0.05, 0.95)
        nothing = "$cycles == 0 && $cycles == 1"
        for consume in (
            lambda trace: trace.table("e1", where=nothing).to_arrow(),
            lambda trace: pyarrow.table(trace.table("e1", where=nothing)),
            lambda trace: list(trace.read(where=nothing)),
            lambda trace: trace.to_parquet("out"),
        ):
            losses = []

            def interrupt(loss, losses=losses):
                losses.append(loss)
                signal.raise_signal(signal.SIGINT)

            with self.assertRaises(KeyboardInterrupt):
                try:
                    consume(ctfprobe.open(path, on_loss=interrupt))
                except OSError:  # pyarrow's own, which Ctrl-C follows at the next call
                    os.getpid()
            self.assertEqual(len(losses), 1)
        self.assertFalse(Path("out").exists())

    def test_a_signal_is_met_while_the_library_finds_nothing(self):
        """It is made pending with no Python between that and the library, as a real one can be."""
        path = samples.spoilt(samples.made("crc", 1, 500_000), 0.999)
        losses = []
        table = ctfprobe.open(path, on_loss=losses.append).table("e1", "$cycles == 0")
        stream = pyarrow.RecordBatchReader.from_stream(table)
        with self.assertRaises(KeyboardInterrupt):
            try:
                list(map(operator.call, [_thread.interrupt_main, stream.read_all]))
            except OSError:
                os.getpid()
        self.assertEqual(losses, [])


class Captures(Case):
    def capture(self, steps, **options):
        texts = [ROOT / "metadata/probe.tsdl", ROOT / "tests/capture/ticks.tsdl"]
        os.mkfifo("link")
        self.link = self.enterContext(open("link", "r+b", buffering=0))
        self.send(steps)
        return ctfprobe.capture("trace", device="link", listen_only=True, metadata=texts, **options)

    def send(self, steps):
        self.link.write(subprocess.check_output(["fake-probe", *steps.split()]))

    def test_events_come_while_it_runs_and_ctrl_c_ends_it(self):
        numbers = []
        with self.assertRaises(KeyboardInterrupt), self.capture("2") as capture:
            for event in capture:
                numbers.append(event["n"])
                if event["n"] == 19:
                    self.send("skip=2 1")
                if event["n"] == 29:
                    signal.setitimer(signal.ITIMER_REAL, 0.05)
        self.assertEqual(numbers, list(range(30)))
        self.assertEqual([event["n"] for event in ctfprobe.open("trace", strict=True)], numbers)

    def test_losses_and_runs_come_in_their_places(self):
        story = []
        capture = self.capture("1 drop=5 1 noise=9 1 reset 2", limit=50, on_loss=story.append)
        with self.assertWarnsRegex(UserWarning, "run 2 begins"), capture:
            story.extend(capture)
        words = [
            item.kind if isinstance(item, ctfprobe.Loss) else (item.run, item["n"])
            for item in story
        ]
        first = [(1, n) for n in range(35)]
        second = [(2, n) for n in range(20)]
        self.assertEqual(
            words, [*first[:10], "events_discarded", *first[15:], "reset", *second, "bytes_skipped"]
        )

    def test_a_loss_is_a_warning_and_a_failure_an_error(self):
        with warnings.catch_warnings(), self.assertRaises(ctfprobe.LossWarning):
            warnings.simplefilter("error", ctfprobe.LossWarning)
            with self.capture("1 skip=1 1") as capture:
                list(capture)
        with self.refuses("gone"), ctfprobe.capture("other", device="./gone") as capture:
            list(capture)
        with self.refuses("uart"):
            ctfprobe.capture("other", link="usart")

    def test_the_options_lie_as_in_the_header(self):
        options = ctfprobe.live.Options
        checks = [f"sizeof(O) == {sizeof(options)}"] + [
            f"offsetof(O, {name}) == {getattr(options, name).offset}"
            for name, _ in options._fields_[:-1]
        ]
        text = "#include <ctfprobe/capture.h>\ntypedef struct ctfp_capture_options O;\n"
        text += "".join(f'_Static_assert({check}, "");\n' for check in checks)
        samples.run("cc", "-fsyntax-only", "-I", ROOT / "host/include", "-x", "c", "-", input=text)


signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.signal(signal.SIGINT, signal.default_int_handler)
unittest.main()
