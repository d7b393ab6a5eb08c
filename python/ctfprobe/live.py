"""The events of a capture, as they arrive."""

import ctypes
import os
from collections.abc import Iterator, Sequence
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint32, c_uint64
from itertools import count, takewhile
from queue import Queue
from threading import Event as Flag
from threading import Thread

from . import trace
from .errors import Error, Loss, LossHandler, loss_handler, warn
from .events import Event, read_events
from .library import (
    MessageHandler,
    Moment,
    describe,
    encode,
    lib,
    parse_moment,
    texts,
    unsigned,
    warning_in,
)
from .program import AnyPath
from .reader import Texts, as_tuple

_Texts = ctypes.POINTER(c_char_p)
_WAITING_EVENTS = 4096


class Options(ctypes.Structure):
    """struct ctfp_capture_options"""

    _fields_ = [
        ("device", c_char_p),
        ("link", c_int),
        ("baud", c_uint32),
        ("flow_control", c_bool),
        ("listen_only", c_bool),
        ("timeout_ms", c_uint32),
        ("metadata", _Texts),
        ("metadata_count", c_size_t),
        ("events", _Texts),
        ("event_count", c_size_t),
        ("backlog", c_bool),
        ("start_on", c_char_p),
        ("stop_on", c_char_p),
        ("snapshot_on", c_char_p),
        ("packets_after", c_uint32),
        ("flight_recorder", c_bool),
        ("dump", c_bool),
        ("folder", c_char_p),
        ("force", c_bool),
        ("rotate_bytes", c_uint64),
        ("will_follow", c_bool),
        ("duration", Moment),
        ("byte_limit", c_uint64),
        ("event_limit", c_uint64),
        ("no_wall_clock", c_bool),
        ("where", _Texts),
        ("where_count", c_uint64),
        ("rest", c_uint64 * 13),
    ]


class Capture:
    """Get one from `capture`. It records from the start of a `with` to its end, or to a limit.

    The library waits for the link on two threads of its own, so that Ctrl-C reaches this one.
    """

    def __init__(self, options: Options, on_loss: LossHandler) -> None:
        if wrong := lib.capture_check_options(ctypes.byref(options)):
            raise Error(wrong.decode())
        self._options = options
        self._on_loss = on_loss
        self._handle: int | None = None
        self._items: Queue[Event | Loss | BaseException | None] = Queue(_WAITING_EVENTS)
        self._warnings: list[str] = []
        self._message_handler = MessageHandler(self._hear)
        self._is_unwanted = Flag()
        self._has_ended = False
        self._recorder = Thread(target=lambda: lib.capture_run(self._handle), daemon=True)
        self._follower = Thread(target=self._follow, daemon=True)

    def __enter__(self) -> "Capture":
        self._handle = lib.capture_new(ctypes.byref(self._options))
        if not self._handle:
            raise MemoryError
        lib.capture_on_message(self._handle, self._message_handler, None)
        self._recorder.start()
        self._follower.start()
        return self

    def _hear(self, _: int, message: int) -> None:
        if text := warning_in(message):
            self._warnings.append(text)

    def _put(self, item: Event | Loss | BaseException | None) -> None:
        if not self._is_unwanted.is_set():
            self._items.put(item)

    def _follow_run(self, reader: int) -> None:
        for event in read_events(reader, self._put):
            if self._is_unwanted.is_set():
                return
            self._put(event)
        if message := lib.reader_error(reader):
            raise Error(describe(message))

    def _follow(self) -> None:
        folder = os.fsdecode(self._options.folder)
        try:
            while reader := lib.capture_follow(self._handle):
                self._follow_run(reader)
            self._recorder.join()
            if not self._is_unwanted.is_set() and not lib.capture_error(self._handle):
                for loss in trace.open(folder).losses:
                    # No packet shows these, so the capture has noted them in files of its own.
                    if os.path.basename(loss.file).startswith("."):
                        self._put(loss)
            self._put(None)
        except BaseException as error:
            self._put(error)

    def _tell_warnings(self) -> None:
        while self._warnings:
            warn(self._warnings.pop(0))

    def __iter__(self) -> Iterator[Event]:
        if not self._handle:
            raise Error("a capture gives its events only within its `with`")
        while not self._has_ended:
            item = self._items.get()
            self._tell_warnings()
            if isinstance(item, Event):
                yield item
            elif isinstance(item, Loss):
                self._on_loss(item)
            else:
                self._has_ended = True
                if item:
                    raise item

    def stop(self) -> None:
        """Stops the probe. The events that it still holds come, and then the iteration ends."""
        if self._handle:
            lib.capture_stop(self._handle)

    def __exit__(self, kind: object, *_: object) -> None:
        self._is_unwanted.set()
        self.stop()
        while not self._items.empty():
            self._items.get()
        self._recorder.join()
        self._follower.join()
        handle, self._handle = self._handle, None
        message = lib.capture_error(handle)
        error = Error(describe(message)) if message else None
        lib.capture_free(handle)
        self._tell_warnings()
        if error and not kind:
            raise error


def _link_kind(name: str | None) -> int:
    names = [None, *(text.decode() for text in takewhile(bool, map(lib.link_name, count(1))))]
    if name not in names:
        raise Error(f"link takes one of {', '.join(map(str, names[1:]))}, not {name!r}")
    return names.index(name)


def capture(
    folder: AnyPath,
    *,
    device: str | None = None,
    link: str | None = None,
    baud: int = 0,
    flow_control: bool = False,
    listen_only: bool = False,
    timeout: float = 0,
    metadata: AnyPath | Sequence[AnyPath] | None = None,
    event: Texts = None,
    where: Texts = None,
    backlog: bool = False,
    start_on: str | None = None,
    stop_on: str | None = None,
    duration: str | None = None,
    limit: int = 0,
    rotate: int = 0,
    force: bool = False,
    strict: bool = False,
    on_loss: LossHandler | None = None,
) -> Capture:
    """Records into `folder`, as `ctfprobe capture` does with these options.

    `timeout` is in seconds, `limit` in events and `rotate` in bytes. Losses are told as by `open`.
    """
    metadata_files, events, conditions = (
        trace.full_paths(metadata),
        as_tuple(event),
        as_tuple(where),
    )
    options = Options(
        device=device and encode(device),
        link=_link_kind(link),
        baud=unsigned("baud", round(baud), 32),
        flow_control=flow_control,
        listen_only=listen_only,
        timeout_ms=unsigned("timeout", round(timeout * 1000), 32),
        metadata=texts(metadata_files),
        metadata_count=len(metadata_files),
        events=texts(events),
        event_count=len(events),
        where=texts(conditions),
        where_count=len(conditions),
        backlog=backlog,
        start_on=start_on and encode(start_on),
        stop_on=stop_on and encode(stop_on),
        duration=parse_moment("duration", duration) if duration else Moment(),
        event_limit=unsigned("limit", limit, 64),
        rotate_bytes=unsigned("rotate", rotate, 64),
        folder=encode(trace.full_paths(folder)[0]),
        force=force,
        will_follow=True,
    )
    return Capture(options, loss_handler(strict, on_loss))
