import logging
import runpy
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

from bench import ROOT, Case, events, icarus, simulate
from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import FSM, Array, ClockDomain, Display, If, NextState, Record, Signal

import ctfprobe
from ctfprobe import Label
from ctfprobe.litex import Probe


class Design(LiteXModule):
    """`count` is the probe's time, as both start after the first cycle."""

    def __init__(self, **options):
        self.cd_sys = ClockDomain("sys", reset_less=True)
        self.cd_sys.clk.name_override = "clk"
        self.count = Signal(16, reset=0xFFFF)
        self.sync += self.count.eq(self.count + 1)
        self.platform = GenericPlatform("", [], name="top")
        self.probe = Probe(self.platform, 12e6, **options)

    def verilog(self):
        text = str(self.platform.get_verilog(self, ios={self.cd_sys.clk}))
        return text.replace("`timescale", "//")

    def run(self, cycles, *arguments):
        text = self.verilog().replace("module top (", "module top (input wire unused,")
        sources = [source for source, *_ in self.platform.sources]
        return simulate(text, ".unused(1'b0)", cycles, *arguments, *sources)


class Types(Case):
    def test_fields_have_their_signals_types(self):
        design = Design(no_control=True)
        count = design.count
        pair = Record([("low", 3), ("inner", [("high", (4, True))])])
        design.comb += [pair.low.eq(count), pair.inner.high.eq(-8)]
        design.fsm = fsm = FSM()  # after the probe, so it has no encoding yet
        fsm.act("IDLE", If(count == 3, NextState("RUN")))
        fsm.act("RUN", NextState("IDLE"))
        design.probe.event("all", count[1:] == 2, carry=count + 0xFFFF, pair=pair, state=fsm)
        design.run(20, "-DCTFP_SINK")
        inner = {"high": -8}
        self.assertEqual(
            [(event.cycles, *event.fields.values()) for event in events()],
            [
                (4, 0x10003, {"low": 4, "inner": inner}, Label(1, "RUN")),
                (5, 0x10004, {"low": 5, "inner": inner}, Label(0, "IDLE")),
            ],
        )


class Links(Case):
    def test_a_stream_carries_events_one_way_and_commands_the_other(self):
        design = Design(no_triggers=True, no_rom=True)
        count = design.count
        link = LiteXModule()
        link.sink, link.source = stream.Endpoint([("data", 8)]), stream.Endpoint([("data", 8)])
        design.probe.event("tick", count[:5] == 0, count=count)
        design.probe.send_to(link)

        stop = struct.pack("<HBBI", 0x7AC5, 1, 1, 0)
        stop = bytes(20) + stop + struct.pack("<I", zlib.crc32(stop))
        design.comb += [
            link.source.valid.eq(count[5:] == 3),
            link.source.data.eq(Array(stop)[count[:5]]),
            link.sink.ready.eq(count[0]),
        ]
        design.sync += If(link.sink.valid & link.sink.ready, Display("%d", link.sink.data))
        printed = design.run(800).splitlines()
        Path("tracer.ctf").write_bytes(bytes(int(line) for line in printed if "$" not in line))

        # Without the command nothing would be sent yet, and there would be 25 events.
        ticks = [(event.cycles, event["count"]) for event in events()]
        self.assertEqual(ticks, [(cycle, cycle) for cycle in range(0, 129, 32)])

    def test_mistakes_are_named(self):
        with self.refuses("8 bits wide"):
            Design().probe.send_to(stream.Endpoint([("data", 32)]))

        design = Design(link="uart")
        design.probe.event("tick", design.count[0])
        design.probe.connect(txd=Signal(), rxd=1)
        design.probe.send_to(stream.Endpoint([("data", 8)]))
        with self.refuses("no port ctfp_tx_data"):
            design.verilog()

        design = Design()
        design.probe.watch("bus", design.count)
        with self.refuses("bus is not a Wishbone"):
            design.verilog()


class Buses(Case):
    """The example's SoC, whose bench reaches these buses through LiteX's bridges."""

    def accesses(self, standard):
        example = ROOT / "examples/litex"
        runpy.run_path(example / "soc.py")["write_verilog"](bus_standard=standard)
        # Under Icarus the `always @(*)` blocks of those bridges wake each other for ever.
        script = "read_verilog soc.v; proc; opt_clean; write_verilog plain.v"
        subprocess.run(["yosys", "-q", "-p", script], check=True)
        icarus("-y", "probe", example / "bench.v", "plain.v")
        lines = [line.split() for line in Path("bench.log").read_text().splitlines()]
        log = [
            (f"bus_cpu_{op.lower()}", int(address), int(data))
            for _, _, op, address, data, *_ in (line for line in lines if "negator" not in line)
        ]
        self.assertEqual(len(log), 4)
        trace = ctfprobe.open("tracer.ctf", metadata="probe/metadata", strict=True)
        return log, list(trace.read("bus_*"))

    def test_axi_lite(self):
        log, trace = self.accesses("axi-lite")
        self.assertEqual([(event.name, event["address"], event["data"]) for event in trace], log)

    def test_axi4(self):
        log, trace = self.accesses("axi")
        self.assertEqual(
            [(event.name, event["address"], event["length"], event["size"]) for event in trace],
            [(name, address, 1, 2) for name, address, _ in log],
        )


logging.disable(logging.INFO)
unittest.main()
