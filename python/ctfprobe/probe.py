"""What the probes for Amaranth and LiteX share: collects declarations, and runs `ctfprobe gen`."""

import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from .errors import Error
from .program import AnyPath, number, run
from .tsdl import Field, Hex, Integer, Labels, constant, ports_of, type_of, word

_HEADING = "/* Written by ctfprobe's Python package. To change it, change the design. */\n"
_PORT = re.compile(r"^ *(input|output|inout) +wire +(?:\[(\d+):0\] +)?(\w+)", re.MULTILINE)


class Connection(NamedTuple):
    direction: str  # "input", "output" or "inout"
    port: str
    signal: Any


@dataclass
class Block:
    """An event, a monitor or a domain of the events file."""

    kind: str
    name: str
    signals: Mapping[str, Any]
    attributes: dict[str, Any] = field(default_factory=dict)

    def set(self, **attributes: int | str) -> None:
        """Adds attributes, such as an event's `depth`, `share`, `domain` or `id`."""
        self.attributes.update(attributes)


class BaseProbe(ABC):
    """`options` are those of `ctfprobe gen`, as in `flush="1ms"` or `no_triggers=True`.

    gen runs when the design is elaborated. Its files go to `folder`, by default build/NAME, and
    `report` is then what it printed. `parameters` are the module's own, such as INSTANCE_ID.
    """

    def __init__(
        self,
        clock_hz: float,
        *,
        name: str = "tracer",
        folder: AnyPath | None = None,
        parameters: Mapping[str, int] | None = None,
        **options: object,
    ) -> None:
        self.module_name = word(name)
        self.folder = Path("build", name) if folder is None else Path(folder)
        self.report: str | None = None
        self._options = {**options, "name": name, "clock_hz": clock_hz, "output": self.folder}
        self._parameters = {f"p_{key}": value for key, value in (parameters or {}).items()}
        self._blocks: list[Block] = []
        self._pins: dict[str, Any] = {}

    def event(self, name: str, when: Any, /, **fields: Any) -> Block:
        """Records the fields in each cycle in which the one bit `when` is high."""
        return self._add(Block("event", word(name), {"fire": when}, {"fields": fields}))

    def monitor(self, name: str, kind: str, inputs: Mapping[str, Any], **parameters: Any) -> Block:
        """Adds a monitor. For a parameter that is a type, give a signal of that type."""
        return self._add(Block("monitor", word(name), inputs, {"type": kind, **parameters}))

    def domain(self, name: str, clock_hz: float) -> Block:
        """Lets events and monitors belong to another of the design's clock domains."""
        return self._add(Block("domain", word(name), self._clock(name), {"freq": clock_hz}))

    def connect(self, **pins: Any) -> None:
        """Connects the ports that options add, such as `txd` for ctfp_txd with `link="uart"`."""
        self._check_open(", ".join(pins))
        self._pins.update({f"ctfp_{name}": signal for name, signal in pins.items()})

    @abstractmethod
    def _clock(self, domain: str) -> dict[str, Any]:
        """The domain's `clk` and `rst`."""

    @abstractmethod
    def _inspect(self, signal: Any) -> Field:
        """The type of one of the framework's own values."""

    def _check_open(self, name: str) -> None:
        if self.report is not None:
            raise Error(
                f"{name} comes after the probe was generated: "
                "make the probe the last submodule of the top module"
            )

    def _add(self, block: Block) -> Block:
        self._check_open(f"the {block.kind} {block.name}")
        self._blocks.append(block)
        return block

    def _field(self, signal: Any) -> Field:
        if isinstance(signal, Mapping):
            return {name: self._field(member) for name, member in signal.items()}
        if isinstance(signal, Hex):
            return replace(self._integer(signal.signal), is_hex=True, is_signed=False)
        if isinstance(signal, Labels):
            return replace(self._integer(signal.signal), labels=signal.by_number())
        return self._inspect(signal)

    def _integer(self, signal: Any) -> Integer:
        integer = self._field(signal)
        if not isinstance(integer, Integer):
            raise Error(f"{signal!r} has members, where a number is needed")
        return integer

    def _declare(self, block: Block, signals: dict[str, Any]) -> str:
        """Returns the block's text, and adds what its ports are connected to."""
        text = f"name = {constant(block.name)};"
        signals.update(ports_of(block.name, self._field(block.signals)))
        for key, value in block.attributes.items():
            if isinstance(value, int | float | str):
                text += f" {word(key)} = {constant(number(value))};"
            elif key != "fields":
                text += f" {word(key)} := {type_of(self._integer(value))};"
            elif value:
                fields = self._field(value)
                text += f" fields := {type_of(fields)};"
                signals.update(ports_of(block.name, fields))
        return f"{block.kind} {{ {text} }};\n"

    def _run_gen(self, text: str) -> None:
        events = self.folder / f"{self.module_name}.tsdl"
        if events.exists() and not events.read_bytes().startswith(_HEADING.encode()):
            raise Error(f"{events} is in the way: give the probe a folder of its own")
        self.folder.mkdir(parents=True, exist_ok=True)
        events.write_text(_HEADING + text, encoding="utf-8")
        done = run("gen", self._options, events)
        self.report = done.stdout
        if done.stderr:
            warnings.warn(done.stderr.strip(), stacklevel=2)

    def _generate(self, defaults: Mapping[str, Any]) -> list[Connection]:
        """Runs gen. `defaults` go to those of their ports that the module turns out to have."""
        signals = {port: self._integer(pin).signal for port, pin in self._pins.items()}
        self._run_gen("".join(self._declare(block, signals) for block in self._blocks))

        # Verilog would take a missing or narrow signal, and the trace would be wrong.
        module = (self.folder / f"{self.module_name}.v").read_text(encoding="utf-8")
        connections = []
        for direction, top_bit, port in _PORT.findall(module.partition("\n);")[0]):
            signal = signals.pop(port, defaults.get(port))
            bits = int(top_bit or 0) + 1
            if signal is None:
                raise Error(f"the probe's port {port} is not connected")
            if len(signal) != bits:
                raise Error(f"{port} has a width of {bits}, and its signal of {len(signal)}")
            connections.append(Connection(direction, port, signal))
        if signals:
            raise Error(f"the probe has no port {', '.join(signals)}")
        return connections

    def _sources(self) -> list[Path]:
        listing = (self.folder / f"{self.module_name}.f").read_text(encoding="utf-8")
        return [self.folder / name for name in listing.splitlines()]
