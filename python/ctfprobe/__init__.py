"""Reads traces through libctfprobe, and puts probes into designs that are written in Python.

    trace = ctfprobe.open("trace")
    pyarrow.table(trace.table("store", where="address > 0xff"))

`ctfprobe.amaranth` and `ctfprobe.litex` put a probe into a design, and `ctfprobe.cocotb` lets a
test read its own trace. Each needs the package that it is named after.
"""

from .errors import Error, Loss, LossError, LossWarning
from .events import Event, Label
from .live import Capture, capture
from .schema import EventClass, Field
from .table import Table
from .trace import Trace, open
from .tsdl import Hex, Labels

__all__ = [
    "Capture",
    "Error",
    "Event",
    "EventClass",
    "Field",
    "Hex",
    "Label",
    "Labels",
    "Loss",
    "LossError",
    "LossWarning",
    "Table",
    "Trace",
    "capture",
    "open",
]
