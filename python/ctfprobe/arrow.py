"""Hands a reader's tables over through Arrow's C interfaces."""

import ctypes
import sys
import threading
from collections.abc import Generator
from ctypes import addressof, c_char_p, c_void_p
from typing import TYPE_CHECKING

from .library import encode, lib
from .reader import LOSS_CONTEXT, Query, Reader

if TYPE_CHECKING:
    import pyarrow

_CAPSULE_NAME = b"arrow_array_stream"  # the capsule keeps a pointer to it
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)

# Room for a struct ArrowSchema or a struct ArrowArray.
_Room = ctypes.c_uint64 * 10


class _Stream(ctypes.Structure):
    _fields_ = [
        ("get_schema", c_void_p),
        ("get_next", c_void_p),
        ("get_last_error", c_void_p),
        ("release", ctypes.CFUNCTYPE(None, c_void_p)),
        ("private_data", c_void_p),
    ]


class _Export:
    """Keeps a reader for as long as some other library has its stream.

    A capsule's destructor and a stream's release can run while an exception is on its way up, which
    a callback of ctypes would destroy. So neither calls Python, and later exports clear up instead.
    """

    def __init__(self, reader: Reader, name: str) -> None:
        self.reader = reader
        reader.is_lent = True
        self.stream = _Stream()
        place = addressof(self.stream)
        lib.reader_arrow(reader.handle, encode(name), reader.handler, LOSS_CONTEXT, place)
        self.capsule = _new_capsule(place, _CAPSULE_NAME, None)
        self._own_references = sys.getrefcount(self.capsule)

    def clear_up(self) -> bool:
        if sys.getrefcount(self.capsule) > self._own_references:
            return False
        if self.stream.release:  # nobody took it
            self.stream.release(addressof(self.stream))
        if lib.reader_is_lent(self.reader.handle):
            return False
        self.reader.close()
        return True


_exports: list[_Export] = []
_exports_lock = threading.Lock()


def stream_capsule(query: Query, name: str) -> object:
    reader = Reader(query)
    export = _Export(reader, name)
    capsule = export.capsule
    with _exports_lock:
        _exports.append(export)
        _exports[:] = [other for other in _exports if not other.clear_up()]
    reader.check()
    return capsule


def empty_table(query: Query, name: str) -> "pyarrow.Table":
    import pyarrow

    with pyarrow.RecordBatchReader._import_from_c_capsule(stream_capsule(query, name)) as stream:
        return stream.schema.empty_table()


def read_batches(
    query: Query, name: str | None
) -> Generator[tuple[str, "pyarrow.RecordBatch"], None, None]:
    """Of one name, or of all that the query chooses. Each comes at least once, if only empty."""
    import pyarrow

    with Reader(query) as reader:
        only = None if name is None else encode(name)
        tables = lib.tables_new(reader.handle, only, reader.handler, LOSS_CONTEXT)
        try:
            schema, array = _Room(), _Room()
            while tables and (found := lib.tables_next(tables, schema, array)) is not None:
                batch = pyarrow.RecordBatch._import_from_c(addressof(array), addressof(schema))
                reader.check_handlers()
                yield found.decode(errors="replace"), batch
            reader.check()
        finally:
            lib.tables_free(tables)
