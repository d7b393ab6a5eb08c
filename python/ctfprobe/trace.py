"""An open trace, and the questions that can be put to it."""

import ctypes
import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from .arrow import read_batches
from .errors import Error, Loss, LossHandler
from .events import Event, read_events
from .library import Moment, lib, unsigned
from .program import AnyPath
from .reader import LOSS_CONTEXT, Query, Reader, Texts, as_tuple, glob_for
from .schema import EventClass, class_at, class_name
from .table import Table

if TYPE_CHECKING:
    import dask.dataframe
    import pyarrow

_USUAL_PART_BYTES = 32 << 20
_MOST_PARTS = 1 << 16


def _moment_text(moment: Moment, later: int = 0) -> str:
    return f"{moment.cycles + later}c" if moment.in_cycles else f"{moment.time.ns() + later}ns"


class Trace:
    """Get one from `open`. It holds no file, and can be pickled and read in another process."""

    def __init__(self, query: Query, events: list[str]) -> None:
        self._query = query
        self.events = events
        """The names that the metadata declares."""

    def __repr__(self) -> str:
        return f"<ctfprobe.Trace of {', '.join(self._query.paths)}>"

    def _narrowed(self, event: Texts, where: Texts) -> Query:
        return replace(self._query, events=as_tuple(event), where=as_tuple(where))

    @cached_property
    def schema(self) -> list[EventClass]:
        """A trace or run with metadata of its own has its own classes, so names may repeat."""
        with Reader(self._query) as reader:
            count = lib.reader_class_count(reader.handle)
            return [class_at(reader.handle, index) for index in range(count)]

    @cached_property
    def losses(self) -> list[Loss]:
        """Reads the whole trace, the first time."""
        losses: list[Loss] = []
        with Reader(replace(self._query, strict=False, on_loss=losses.append)) as reader:
            counts = (ctypes.c_uint64 * lib.reader_class_count(reader.handle))()
            lib.reader_count_all(reader.handle, counts, reader.handler, LOSS_CONTEXT)
            reader.check()
        return losses

    def read(self, event: Texts = None, where: Texts = None) -> Iterator[Event]:
        """The events in order of time. `event` and `where` are as --event and --where."""
        with Reader(self._narrowed(event, where)) as reader:
            for item in read_events(reader.handle, reader.on_loss):
                reader.check_handlers()
                yield item
            reader.check()

    def __iter__(self) -> Iterator[Event]:
        return self.read()

    def table(self, name: str, where: Texts = None) -> Table:
        if glob_for(name) != name and name not in self.events:
            raise Error(
                f"no event is named '{name}'\n"
                "  hint: a table is of one event, but batches() and to_parquet() take wildcards"
            )
        query = self._narrowed(glob_for(name), where)
        Reader(query).close()  # so that a wrong name or expression is refused here
        return Table(name, query)

    def batches(
        self, event: Texts = None, where: Texts = None
    ) -> Iterator[tuple[str, "pyarrow.RecordBatch"]]:
        """The tables of all names in one reading, a piece at a time."""
        return read_batches(self._narrowed(event, where), None)

    def parts(self, count: int | None = None) -> list["Trace"]:
        """At most so many stretches of time, of about one size. Each event is in just one."""
        if count == 0:
            raise Error("a trace has at least one part")
        most = min(unsigned("count", count or _MOST_PARTS, 64), _MOST_PARTS)
        room = (Moment * (most - 1))()
        with Reader(self._query) as reader:
            least_bytes = 0 if count else _USUAL_PART_BYTES
            cuts = room[: lib.reader_split(reader.handle, least_bytes, room, most - 1)]
            reader.check()
        begins = [self._query.begin, *(_moment_text(cut) for cut in cuts)]
        ends = [*(_moment_text(cut, -1) for cut in cuts), self._query.end]
        return [
            Trace(replace(self._query, begin=begin, end=end), self.events)
            for begin, end in zip(begins, ends)
        ]

    def to_parquet(self, folder: AnyPath, event: Texts = None, where: Texts = None) -> list[Loss]:
        """Writes FOLDER/EVENT/*.parquet and FOLDER/losses.parquet, and returns the losses."""
        from .parquet import write_folder

        return write_folder(self._narrowed(event, where), folder)

    def to_dask(
        self, name: str, where: Texts = None, parts: int | None = None
    ) -> "dask.dataframe.DataFrame":
        """Each worker reads its own parts, so it must see the trace under the same path."""
        from .dask import data_frame

        self.table(name, where)
        return data_frame(
            [part._narrowed(glob_for(name), where) for part in self.parts(parts)], name
        )


def _in_full(path: AnyPath) -> str:
    """A trace is opened again for each reading, perhaps in another folder or process."""
    text = os.fspath(path)
    if not text:
        raise Error("the name of a file is empty")
    if text == "-" or os.path.exists(text) and stat.S_ISFIFO(os.stat(text).st_mode):
        raise Error(f"{text}: a pipe can be read only once, so save it to a file first")
    return os.path.join(os.getcwd(), text)


def full_paths(paths: AnyPath | Sequence[AnyPath] | None) -> tuple[str, ...]:
    return tuple(map(_in_full, [paths] if isinstance(paths, str | os.PathLike) else paths or ()))


def open(
    path: AnyPath,
    *more_paths: AnyPath,
    metadata: AnyPath | Sequence[AnyPath] | None = None,
    key: AnyPath | None = None,
    saved_as: str = "auto",
    salvage: bool = False,
    run: int | None = None,
    begin: str | None = None,
    end: str | None = None,
    threads: int | None = None,
    strict: bool = False,
    on_loss: LossHandler | None = None,
) -> Trace:
    """Opens trace folders, dumps or JSON CTF. The options are those of `ctfprobe decode`.

    A reading that meets a loss gives a LossWarning. With `strict` it raises LossError, and with
    `on_loss` it calls that for each loss instead.
    """
    query = Query(
        paths=full_paths([path, *more_paths]),
        metadata=full_paths(metadata),
        key=None if key is None else _in_full(key),
        saved_as=saved_as,
        salvage=salvage,
        run=run,
        begin=begin,
        end=end,
        threads=threads,
        strict=strict,
        on_loss=on_loss,
    )
    with Reader(query, is_first=True) as reader:
        indexes = range(lib.reader_class_count(reader.handle))
        return Trace(query, list(dict.fromkeys(class_name(reader.handle, i) for i in indexes)))
