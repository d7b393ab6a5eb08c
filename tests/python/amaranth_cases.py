import enum as python_enum
import os
import subprocess
import unittest
from pathlib import Path

from amaranth import Cat, ClockDomain, Const, Elaboratable, Module, Signal, signed
from amaranth.back import rtlil, verilog
from amaranth.build import Clock, Pins, Resource
from amaranth.lib import data, enum, io
from amaranth.vendor import SiliconBluePlatform
from bench import Case, events, simulate

from ctfprobe import Hex, Label, Labels
from ctfprobe.amaranth import Probe


class Step(enum.Enum, shape=signed(3)):
    BACK = -2
    ON = 1


class Colour(python_enum.Enum):
    RED = 0
    BLUE = 5


class Point(data.Struct):
    x: signed(5)
    colour: Colour
    nothing: 0


def design(**options):
    """`count` is the probe's time, as both start after the first cycle."""
    m = Module()
    count = Signal(8, init=255)
    m.d.sync += count.eq(count + 1)
    m.submodules.probe = probe = Probe(12e6, no_control=True, **options)
    return m, probe, count


def run(m, ports=".rst(1'b0)", cycles=20):
    simulate(verilog.convert(m, ports=[]), ports, cycles, "-DCTFP_SINK")


class Types(Case):
    def test_fields_have_their_signals_types(self):
        m, probe, count = design()
        point = Signal(Point, init={"x": -16, "colour": Colour.BLUE})
        probe.event(
            "all",
            count == 3,
            difference=count - 200,
            carry=count + 255,
            step=Signal(Step, init=Step.BACK),
            colour=Signal(Colour, init=Colour.BLUE),
            named=Labels(count, {3: 'a "three"', 4: "four"}),
            point=point,
            lanes=Signal(data.ArrayLayout(signed(4), 3), init=[-8, 0, 7]),
            points=Signal(data.ArrayLayout(Point, 1), init=[{"x": 9}]),
            wide=Cat(count, Const(1, 92)),
            event=Hex(Const(-1, signed(12))),
            when={"name": count[0]},
        )
        probe.event("bare", count == 5)
        run(m)
        first, second = events()
        self.assertEqual((first.name, first.cycles, first.ns), ("all", 3, 250))
        self.assertEqual((second.name, second.cycles, second.fields), ("bare", 5, {}))
        blue, back = Label(5, "BLUE"), Label(-2, "BACK")
        item = {"x": 9, "colour": Label(0, "RED")}
        self.assertEqual(
            first.fields,
            {
                "difference": -197,
                "carry": 258,
                "step": back,
                "colour": blue,
                "named": Label(3, 'a "three"'),
                "point": {"x": -16, "colour": blue},
                "lanes": [-8, 0, 7],
                "points": {"item0": item},
                "wide": 259,
                "event": 0xFFF,
                "when": {"name": 1},
            },
        )
        text = subprocess.check_output("ctfprobe decode -m build/*/metadata *.ctf", shell=True)
        self.assertIn(b"event = 0xFFF", text)

    def test_a_state_machine_shows_its_states(self):
        m, probe, count = design()
        with m.FSM() as fsm:
            probe.monitor("fsm", "change", {"value": fsm}, value=fsm)
            with m.State("IDLE"), m.If(count == 4):
                m.next = "RUN"
            with m.State("RUN"):
                m.next = "DONE"
            with m.State("DONE"):
                pass
        run(m)
        changes = [(e.cycles, e["from"].label, e["to"].label) for e in events(event="*ange")]
        self.assertEqual(changes, [(5, "IDLE", "RUN"), (6, "RUN", "DONE")])

    def test_the_module_s_parameters(self):
        m, probe, count = design(parameters={"INSTANCE_ID": 7, "SINK_ONLY": 1})
        probe.event("tick", count == 2)
        run(m)
        Path("tracer.ctf.7").rename("tracer.ctf")
        self.assertEqual([(event.instance, event.cycles) for event in events()], [(7, 2)])

    def test_another_domain(self):
        m, probe, _ = design()
        m.domains.fast = fast = ClockDomain(reset_less=True)
        edges = Signal(8)
        m.d.fast += edges.eq(edges + 1)
        probe.domain("fast", 36e6)
        probe.event("edge_seen", edges[1:] == 15, edges=edges).set(domain="fast")
        text = verilog.convert(m, ports=[fast.clk])
        simulate(text, ".rst(1'b0), .fast_clk(fast_clk)", 40, "-DCTFP_SINK")
        self.assertEqual([event["edges"] for event in events()], [30, 31])


class Board(SiliconBluePlatform):
    device, package, default_clk = "iCE40HX8K", "CT256", "clk"
    resources = [
        Resource("clk", 0, Pins("J3", dir="i"), Clock(12e6)),
        Resource("txd", 0, Pins("B12", dir="o")),
    ]
    connectors = []


class Blinker(Elaboratable):
    def elaborate(self, platform):
        m, probe, count = design(link="uart")
        m.submodules.txd = txd = io.Buffer("o", platform.request("txd", dir="-"))
        probe.event("wrap", count == 0)
        probe.connect(txd=txd.o)
        return m


class Building(Case):
    def test_a_platform_gets_every_source(self):
        plan = Board().build(Blinker(), do_build=False)
        plan.extract("board")
        reads = [line for line in plan.files["top.ys"].splitlines() if line.startswith("read_")]
        self.assertIn("ctfp_link_uart.v", "".join(reads))
        script = "; ".join([*reads, "read_verilog -lib +/ice40/cells_sim.v"]).replace(
            "ilang", "rtlil"
        )
        subprocess.run(
            [os.environ["YOSYS"], "-q", "-p", script + "; hierarchy -check -top top"],
            cwd="board",
            check=True,
        )

    def refusal(self, words, declare, **options):
        m, probe, count = design(**options)
        probe.event("tick", count[0])
        with self.refuses(words):
            declare(probe, count)
            rtlil.convert(m, ports=[])

    def test_mistakes_are_named(self):
        self.refusal("e_fire has a width of 1, and its signal of 8", lambda p, c: p.event("e", c))
        self.refusal("'a b' cannot be", lambda p, c: p.event("e", c[0], **{"a b": c}))
        self.refusal("tick", lambda p, c: p.event("tick", c[0]))
        self.refusal("ctfp_txd is not connected", lambda p, c: None, link="uart")
        self.refusal("no port ctfp_txd", lambda p, c: p.connect(txd=Signal()))
        self.refusal("m_value is not connected", lambda p, c: p.monitor("m", "change", {}))
        self.refusal("no-such-option", lambda p, c: None, no_such_option=True)

    def test_an_event_is_never_too_late_in_silence(self):
        class Late(Elaboratable):
            def elaborate(self, platform):
                probe.event("late", count[0])
                return Module()

        m, probe, count = design()
        probe.event("tick", count[0])
        m.submodules.late = Late()
        with self.refuses("the event late comes after"):
            rtlil.convert(m, ports=[])

    def test_an_events_file_of_the_user_s_is_kept(self):
        Path("tracer.tsdl").write_text("mine")
        self.refusal("in the way", lambda p, c: None, folder=".")
        self.assertEqual(Path("tracer.tsdl").read_text(), "mine")


unittest.main(warnings="ignore")
