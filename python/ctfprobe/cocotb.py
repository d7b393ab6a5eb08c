"""Lets a test in cocotb 2 read the trace that a probe writes with CTFP_SINK."""

import os
from typing import Any

from cocotb.triggers import ValueChange

from . import trace
from .errors import Error, Loss, LossError
from .events import Event
from .program import AnyPath


class Reader:
    """Reads one probe's events as the simulation goes. Get one from `attach`."""

    def __init__(self, probe: Any, metadata: AnyPath) -> None:
        if not hasattr(probe, "ctfp_to_file") or not hasattr(probe.ctfp_to_file, "asked"):
            raise Error(
                f"{probe!r} is not a generated probe, "
                "or CTFP_SINK and CTFP_SINK_COCOTB are not both defined"
            )
        self._probe = probe
        self._sink = probe.ctfp_to_file
        self._metadata = metadata
        self._event_count = 0
        self._losses: list[Loss] = []

    async def read(self) -> list[Event]:
        """Returns the events since `attach` or the last read, and takes no simulated time.

        Raises LossError if any of that stretch is lost or damaged.
        """
        events, losses, was_unknown = await self._advance()
        if losses:
            raise LossError(losses[0])
        if was_unknown:
            raise Error("an event's `fire` was x or z, so the event may be missing")
        return events

    def _path(self) -> str:
        path = self._sink.file.path.value  # a string in Verilator, and a vector in Icarus
        text = path if isinstance(path, bytes) else path.to_bytes(byteorder="big")
        return os.fsdecode(text.lstrip(b"\0"))

    async def _advance(self) -> tuple[list[Event], list[Loss], bool]:
        if self._probe.ctfp_relays.value == 1:
            raise Error(
                "the probe is paced or has had a command, so events may still be on their way: "
                "decode its trace after the simulation"
            )
        self._sink.asked.value = self._sink.answered.value != 1
        await ValueChange(self._sink.answered)
        if self._sink.was_reset.value != 1:
            raise Error("the probe records nothing until its rst has been high")
        was_unknown = self._sink.has_warned.value == 1
        self._sink.has_warned.value = 0

        losses: list[Loss] = []
        path = self._path()
        events = (
            list(trace.open(path, metadata=self._metadata, on_loss=losses.append))
            if os.path.getsize(path)
            else []
        )
        new_events = events[self._event_count :]
        new_losses = [loss for loss in losses if loss not in self._losses]
        self._event_count, self._losses = len(events), losses
        return new_events, new_losses, was_unknown


async def attach(probe: Any, metadata: AnyPath) -> Reader:
    """Starts to read the instance `probe` of a generated module, past what earlier tests fired."""
    reader = Reader(probe, metadata)
    if reader._sink.was_reset.value == 1:
        await reader._advance()
    return reader
