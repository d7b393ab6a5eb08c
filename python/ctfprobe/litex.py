"""A probe for designs in LiteX."""

from pathlib import Path
from typing import Any

from litex.soc.integration.soc import SoCBusHandler
from litex.soc.interconnect import axi, stream, wishbone
from migen import FSM, Cat, ClockSignal, Constant, Instance, Module, Record, ResetSignal, Signal
from migen.fhdl.bitcontainer import value_bits_sign
from migen.fhdl.structure import wrap

from .errors import Error
from .probe import BaseProbe
from .tsdl import Field, Hex, Integer

_PORTS = {"input": Instance.Input, "output": Instance.Output, "inout": Instance.InOut}

_AXI_LITE = {"aw": "addr", "w": "data strb", "b": "resp", "ar": "addr", "r": "data resp"}
_AXI4 = {
    "aw": "id addr len size burst",
    "w": "data strb last",
    "b": "id resp",
    "ar": "id addr len size burst",
    "r": "id data resp last",
}


def _axi_inputs(bus: Any, channels: dict[str, str]) -> dict[str, Any]:
    return {
        channel + name: getattr(getattr(bus, channel), name)
        for channel, names in channels.items()
        for name in ("valid", "ready", *names.split())
    }


def _byte_address(bus: Any) -> Any:
    low_bits = (len(bus.sel) - 1).bit_length() if bus.addressing == "word" else 0
    return Cat(Constant(0, low_bits), bus.adr) if low_bits else bus.adr


class Probe(BaseProbe, Module):  # type: ignore[misc]
    """Runs in the domain `sys`. `source` is the stream of its bytes, and `sink` takes the host's."""

    def __init__(self, platform: Any, clock_hz: float, **options: Any) -> None:
        BaseProbe.__init__(self, clock_hz, **options)
        self.source = stream.Endpoint([("data", 8)])
        self.sink = stream.Endpoint([("data", 8)])
        self._platform = platform
        self._buses: list[tuple[str, Any, dict[str, Any]]] = []

    def watch(self, name: str, bus: Any, **parameters: Any) -> None:
        """Adds a monitor with those parameters to a Wishbone, AXI4-Lite or AXI4 interface.

        For a SoC's `bus`, each master gets a monitor NAME_MASTER, even one that is added later.
        """
        self._check_open(f"the monitor {name}")
        self._buses.append((name, bus, parameters))

    def send_to(self, link: Any) -> None:
        """Uses a stream of bytes in `sys` as the link, or a core with two, such as a UART's PHY."""
        sink, source = getattr(link, "sink", link), getattr(link, "source", None)
        self.connect(tx_data=self.source.data)  # refused if gen has built a link of its own
        self._join(self.source, sink)
        if source is not None:
            self._join(source, self.sink)

    def _join(self, source: Any, sink: Any) -> None:
        if len(source.data) != len(sink.data):
            raise Error("the link must be 8 bits wide: put a stream.Converter before it")
        self.comb += source.connect(sink, keep={"valid", "ready", "data"})

    def _clock(self, domain: str) -> dict[str, Any]:
        return {"clk": ClockSignal(domain), "rst": ResetSignal(domain, allow_reset_less=True)}

    def _inspect(self, signal: Any) -> Field:
        if isinstance(signal, FSM):
            signal.finalize()  # which numbers its states
            return self._field(signal.state)
        if isinstance(signal, Record):
            return {name: self._field(getattr(signal, name)) for name, *_ in signal.layout}
        value = wrap(signal)
        bits, is_signed = value_bits_sign(value)
        states = getattr(value, "_enumeration", {}).items()
        labels = {number: label for number, label in states if isinstance(label, str)}
        return Integer(value, bits, is_signed, labels=labels)

    def _monitor_bus(self, name: str, bus: Any, parameters: dict[str, Any]) -> None:
        domain = parameters.get("domain", getattr(bus, "clock_domain", "sys"))
        resetn = ~self._clock(domain)["rst"]
        if isinstance(bus, wishbone.Interface):
            kind, address, data = "wishbone", _byte_address(bus), bus.dat_w
            names = ("cyc", "stb", "we", "dat_w", "dat_r", "sel", "ack", "err")
            inputs = {name: getattr(bus, name) for name in names}
            inputs.update(resetn=resetn, adr=address, rty=0, stall=0)
        elif isinstance(bus, axi.AXILiteInterface):
            kind, address, data = "axi_lite", bus.aw.addr, bus.w.data
            inputs = {"aresetn": resetn, **_axi_inputs(bus, _AXI_LITE)}
        elif isinstance(bus, axi.AXIInterface) and bus.version == "axi4":
            kind, address, data = "axi4", bus.aw.addr, bus.w.data
            inputs = {"aresetn": resetn, **_axi_inputs(bus, _AXI4)}
            parameters = {"id": bus.aw.id, **parameters}
        else:
            raise Error(f"{name} is not a Wishbone, AXI4-Lite or AXI4 interface")
        parameters = {"address": Hex(address), "data": Hex(data), **parameters}
        if parameters.pop("domain", domain) != "sys":
            parameters["domain"] = domain
        self.monitor(name, kind, inputs, **parameters)

    def _wire(self, value: Any) -> Any:
        """On a port, Verilog could give an expression another width than Migen does."""
        if isinstance(value, Signal | ClockSignal):
            return value
        wire = Signal(value_bits_sign(value))
        self.comb += wire.eq(value)
        return wire

    def do_finalize(self) -> None:
        for name, bus, parameters in self._buses:
            if not isinstance(bus, SoCBusHandler):
                self._monitor_bus(name, bus, parameters)
            elif not bus.masters:
                raise Error(f"{name} has no master to watch")
            else:
                for master, interface in bus.masters.items():
                    self._monitor_bus(f"{name}_{master}", interface, parameters)

        # The probe needs a reset, and a design may have none but its initial values.
        is_first_cycle = Signal(reset=1, reset_less=True)
        self.sync += is_first_cycle.eq(0)
        self.comb += self.sink.ready.eq(1)
        clock = self._clock("sys")

        connections = self._generate(
            {
                "clk": clock["clk"],
                "rst": clock["rst"] | is_first_cycle,
                "ctfp_tx_data": self.source.data,
                "ctfp_tx_valid": self.source.valid,
                "ctfp_tx_ready": self.source.ready,
                "ctfp_rx_data": self.sink.data,
                "ctfp_rx_valid": self.sink.valid,
            }
        )
        ports = [
            _PORTS[direction](port, self._wire(signal) if direction == "input" else signal)
            for direction, port, signal in connections
        ]
        self.specials += Instance(self.module_name, *ports, **self._parameters)

        # Several probes share the modules that they are made of.
        added = {Path(path).name for path, *_ in self._platform.sources}
        for source in self._sources():
            if not (source.name.startswith("ctfp_") and source.name in added):
                self._platform.add_source(str(source))
