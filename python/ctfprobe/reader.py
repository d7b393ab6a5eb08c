"""One reading of a trace: a ctfp_reader, and the way back from its handlers into Python."""

import ctypes
import os
import re
from _thread import interrupt_main
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import starmap

from .errors import Error, LossHandler, loss_handler, warn
from .library import (
    MessageHandler,
    current_loss,
    describe,
    encode,
    lib,
    parse_moment,
    texts,
    unsigned,
    warning_in,
)

Texts = str | Sequence[str] | None

_SAVED_AS = ("auto", "raw", "hex-le", "hex-be", "swap16", "swap32", "swap64", "ftdi")

# It takes only the first argument of the library's handlers, which is their context.
_Handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
LOSS_CONTEXT = 1


def as_tuple(given: Texts) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


def glob_for(name: str) -> str:
    return re.sub(r"[][*?\\]", r"\\\g<0>", name)


@dataclass(frozen=True)
class Query:
    """All that it takes to open a reader, in any process."""

    paths: tuple[str, ...]
    metadata: tuple[str, ...]
    key: str | None
    saved_as: str
    salvage: bool
    run: int | None
    begin: str | None
    end: str | None
    threads: int | None
    strict: bool
    on_loss: LossHandler | None
    events: tuple[str, ...] = ()
    where: tuple[str, ...] = ()


class Reader:
    """No two readings share one, so tables can be read on any threads at once."""

    def __init__(self, query: Query, is_first: bool = False) -> None:
        """Only the first of a trace warns of what it meets while it opens."""
        self.on_loss = loss_handler(query.strict, query.on_loss)
        self.is_lent = False  # to another library, so that nobody calls check()
        self._raised: BaseException | None = None
        self._guard = self._handle_calls()
        next(self._guard)
        self.handler = _Handler(self._guard.send)
        self._message_handler = MessageHandler(self._hear)
        self.handle: int = lib.reader_new()
        if not self.handle:
            raise MemoryError
        try:
            if is_first:
                lib.reader_on_message(self.handle, self._message_handler, None)
            self._open(query)
            lib.reader_on_message(self.handle, self._message_handler, None)
        except BaseException:
            self.close()
            raise

    def _open(self, query: Query) -> None:
        handle = self.handle
        if query.saved_as not in _SAVED_AS:
            raise Error(f"saved_as takes one of {', '.join(_SAVED_AS)}, not {query.saved_as!r}")
        threads = query.threads or len(os.sched_getaffinity(0))
        lib.reader_on_progress(handle, self.handler, None)
        lib.reader_set_threads(handle, unsigned("threads", threads, 32))
        lib.reader_set_salvage(handle, query.salvage)
        lib.reader_set_saved_as(handle, _SAVED_AS.index(query.saved_as))
        lib.reader_set_run(handle, unsigned("run", query.run or 0, 32))
        if query.key:
            lib.reader_set_key(handle, encode(query.key))
        lib.reader_set_metadata(handle, texts(query.metadata), len(query.metadata))
        for path in query.paths:
            lib.reader_add_input(handle, encode(path))
        begin, end = (
            None if text is None else ctypes.byref(parse_moment(name, text))
            for name, text in (("begin", query.begin), ("end", query.end))
        )
        lib.reader_select_range(handle, begin, end)
        for glob in query.events:
            lib.reader_select_events(handle, encode(glob))
        for expression in query.where:
            lib.reader_select_where(handle, encode(expression))
        self.check()

    def _handle_calls(self) -> Generator[None, int | None, None]:
        """Takes losses, and the calls of progress, in which Python gets to run its signal handlers.

        ctypes prints and drops what a callback raises. A function would meet a pending Ctrl-C
        before its `try`, but a generator resumes inside it.
        """
        try:
            while True:
                if (yield) == LOSS_CONTEXT:
                    self.on_loss(current_loss(self.handle))
        except GeneratorExit:
            return
        except BaseException as error:
            self._stop(error)
        if self.is_lent and isinstance(self._raised, KeyboardInterrupt):
            # Ctrl-C is made pending again for the caller. After a plain call it would be met here.
            [*starmap(interrupt_main, [()])]  # noqa: B018
        while True:
            yield

    def _hear(self, _: int, message: int) -> None:
        try:
            if text := warning_in(message):
                warn(text)
        except BaseException as error:
            self._stop(error)

    def _stop(self, error: BaseException) -> None:
        self._raised = self._raised or error
        lib.reader_on_progress(self.handle, None, None)
        lib.reader_cancel(
            self.handle, (str(error) or type(error).__name__).encode(errors="replace")
        )

    def check_handlers(self) -> None:
        if self._raised:
            raise self._raised

    def check(self) -> None:
        """Raises what a handler has, or else the reader's error."""
        self.check_handlers()
        if message := lib.reader_error(self.handle):
            raise Error(describe(message))

    def close(self) -> None:
        handle, self.handle = self.handle, 0
        lib.reader_free(handle)
        self._guard.close()

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
