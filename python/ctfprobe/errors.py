"""What goes wrong: errors, and the losses of a trace."""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType


class Error(Exception):
    """A design, an option or a trace was refused."""


@dataclass(frozen=True)
class Loss:
    """A place where a trace lacks something. The members are jsonl's, whose `loss` is `kind`."""

    kind: str
    cause: str
    file: str
    run: int
    damage: bool = False
    events: int | None = None
    at_least: bool = False
    packets: int | None = None
    offset: int = 0
    bytes: int = 0
    stream: int = 0
    instance: int = 0
    begin_cycles: int | None = None
    begin_ns: int | None = None
    end_cycles: int | None = None
    end_ns: int | None = None

    def __str__(self) -> str:
        return f"the trace is not whole: {self.file!r}, byte {self.offset}: {self.cause}"

    def warning(self) -> str:
        return f"{self} (the trace's `losses` lists them all)"


class LossError(Error):
    """Reading stopped at `loss`."""

    def __init__(self, loss: Loss) -> None:
        super().__init__(loss)
        self.loss = loss


class LossWarning(UserWarning):
    """What is being read lacks events, or may."""


LossHandler = Callable[[Loss], object]


def warn(text: str, category: type[Warning] = UserWarning) -> None:
    """Blames the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, category, level)


def loss_handler(strict: bool, on_loss: LossHandler | None) -> LossHandler:
    """For one reading. With neither option, the first loss is a warning."""
    has_warned = False

    def handle(loss: Loss) -> None:
        nonlocal has_warned
        if on_loss:
            on_loss(loss)
        if strict:
            raise LossError(loss)
        if not on_loss and not has_warned:
            has_warned = True
            warn(loss.warning(), LossWarning)

    return handle
