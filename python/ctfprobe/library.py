"""Loads libctfprobe, and declares what the package uses of its headers."""

import ctypes
import os
from ctypes import (
    POINTER,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint,
    c_uint32,
    c_uint64,
    c_void_p,
)
from functools import cache
from pathlib import Path
from typing import Any

from .errors import Error, Loss

FILE_NAME = "libctfprobe.so.1"
NS_PER_SECOND = 10**9

FAILED, END, EVENT, LOSS = range(-1, 3)
_WARNING = 1


class Time(ctypes.Structure):
    _fields_ = [("seconds", c_int64), ("nanoseconds", c_uint32)]

    def ns(self) -> int:
        return int(self.seconds * NS_PER_SECOND + self.nanoseconds)


class Moment(ctypes.Structure):
    _fields_ = [("in_cycles", c_bool), ("cycles", c_uint64), ("time", Time)]


class Value(ctypes.Structure):
    _fields_ = [("first", c_void_p), ("second", c_void_p), ("third", c_void_p)]


class _Edge(ctypes.Structure):
    _fields_ = [("known", c_bool), ("cycles", c_uint64), ("time", Time)]


class _Loss(ctypes.Structure):
    _fields_ = [
        ("kind", c_int),
        ("is_damage", c_bool),
        ("at_least", c_bool),
        ("file", c_char_p),
        ("offset", c_uint64),
        ("bytes", c_uint64),
        ("stream", c_uint64),
        ("stream_instance", c_uint64),
        ("run", c_uint),
        ("events", c_uint64),
        ("packets", c_uint64),
        ("begin", _Edge),
        ("end", _Edge),
        ("cause", c_char_p),
    ]


_P = c_void_p

# By name, without ctfp_: the result, and then the parameters.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "capture_check_options": (c_char_p, _P),
    "capture_error": (_P, _P),
    "capture_follow": (_P, _P),
    "capture_free": (None, _P),
    "capture_new": (_P, _P),
    "capture_on_message": (None, _P, _P, _P),
    "capture_run": (c_bool, _P),
    "capture_stop": (None, _P),
    "class_clock": (_P, _P),
    "class_id": (c_uint64, _P),
    "class_scope": (_P, _P, c_int),
    "class_stream": (c_uint64, _P),
    "clock_frequency": (c_uint64, _P),
    "event_class_index": (c_size_t, _P),
    "event_cycles": (c_bool, _P, _P),
    "event_run": (c_uint, _P),
    "event_scope": (Value, _P, c_int),
    "event_stream_instance": (c_uint64, _P),
    "event_time": (c_bool, _P, _P),
    "event_trust": (c_int, _P),
    "field_base": (c_uint, _P),
    "field_bits": (c_uint, _P),
    "field_child": (_P, _P, c_size_t),
    "field_is_framing": (c_bool, _P),
    "field_length": (c_bool, _P, _P),
    "field_name": (c_char_p, _P),
    "field_range": (c_char_p, _P, c_size_t, _P, _P),
    "field_value_kind": (c_int, _P),
    "link_name": (c_char_p, c_int),
    "loss_name": (c_char_p, c_int),
    "message_cause": (c_char_p, _P),
    "message_column": (c_uint, _P),
    "message_excerpt": (c_char_p, _P, _P),
    "message_file": (c_char_p, _P),
    "message_hint": (c_char_p, _P),
    "message_line": (c_uint, _P),
    "message_severity": (c_int, _P),
    "moment_parse": (c_bool, c_char_p, _P),
    "reader_add_input": (c_bool, _P, c_char_p),
    "reader_arrow": (c_bool, _P, c_char_p, _P, _P, _P),
    "reader_cancel": (None, _P, c_char_p),
    "reader_class": (_P, _P, c_size_t),
    "reader_class_count": (c_size_t, _P),
    "reader_class_name": (c_char_p, _P, c_size_t),
    "reader_count_all": (c_bool, _P, _P, _P, _P),
    "reader_error": (_P, _P),
    "reader_event": (_P, _P),
    "reader_free": (None, _P),
    "reader_is_lent": (c_bool, _P),
    "reader_loss": (POINTER(_Loss), _P),
    "reader_new": (_P,),
    "reader_next": (c_int, _P),
    "reader_on_message": (None, _P, _P, _P),
    "reader_on_progress": (None, _P, _P, _P),
    "reader_select_events": (c_bool, _P, c_char_p),
    "reader_select_range": (c_bool, _P, _P, _P),
    "reader_select_where": (c_bool, _P, c_char_p),
    "reader_set_key": (c_bool, _P, c_char_p),
    "reader_set_metadata": (c_bool, _P, _P, c_size_t),
    "reader_set_run": (None, _P, c_uint),
    "reader_set_salvage": (None, _P, c_bool),
    "reader_set_saved_as": (None, _P, c_int),
    "reader_set_threads": (None, _P, c_uint),
    "reader_split": (c_size_t, _P, c_uint64, _P, c_size_t),
    "tables_free": (None, _P),
    "tables_new": (_P, _P, c_char_p, _P, _P),
    "tables_next": (c_char_p, _P, _P, _P),
    "value_child": (Value, Value, c_size_t),
    "value_count": (c_size_t, Value),
    "value_double": (c_double, Value),
    "value_kind": (c_int, Value),
    "value_label": (c_char_p, Value),
    "value_name": (c_char_p, Value),
    "value_signed": (c_int64, Value),
    "value_text": (_P, Value, _P),
    "value_unsigned": (c_uint64, Value),
    "value_words": (POINTER(c_uint64), Value),
}


@cache
def _load() -> ctypes.CDLL:
    """The one that is named, or else the one that pip built, or else the system's."""
    own = Path(__file__).with_name(FILE_NAME)
    path = os.environ.get("CTFPROBE_LIBRARY") or (str(own) if own.exists() else FILE_NAME)
    try:
        return ctypes.CDLL(path)
    except OSError as error:
        raise Error(f"{error}: install ctfprobe, or name its library in CTFPROBE_LIBRARY") from None


class _Library:
    """Loads the library at its first use, since a design that only has a probe needs none."""

    def __getattr__(self, name: str) -> Any:
        if name not in _FUNCTIONS:
            raise AttributeError(name)
        try:
            function = _load()[f"ctfp_{name}"]
        except AttributeError as error:
            raise Error(f"the library is older than this package: {error}") from None
        function.restype, *function.argtypes = _FUNCTIONS[name]
        setattr(self, name, function)
        return function


lib = _Library()


def encode(text: str | os.PathLike[str]) -> bytes:
    if b"\0" in (encoded := os.fsencode(text)):
        raise Error(f"{text!r} has a NUL in it")
    return encoded


def texts(items: tuple[str, ...]) -> "ctypes.Array[c_char_p]":
    return (c_char_p * len(items))(*map(encode, items))


def unsigned(name: str, number: int, bits: int) -> int:
    """ctypes would drop the other bits without a word."""
    if number < 0 or number >> bits:
        raise Error(f"{name} must be from 0 to {2**bits - 1}, not {number}")
    return number


def parse_moment(name: str, text: str) -> Moment:
    moment = Moment()
    if not isinstance(text, str) or not lib.moment_parse(encode(text), ctypes.byref(moment)):
        raise Error(f"{name} takes a time such as '1.5s', '40ns' or '1200c', not {text!r}")
    return moment


def describe(message: int) -> str:
    """A ctfp_message, much as the program shows it."""
    line, column = lib.message_line(message), lib.message_column(message)
    place = ":".join(
        str(part) for part in (os.fsdecode(lib.message_file(message)), line, column) if part
    )
    text = f"{place}: " * bool(place) + str(lib.message_cause(message).decode())
    caret = c_uint()
    if column and (excerpt := lib.message_excerpt(message, ctypes.byref(caret))):
        text += f"\n    {excerpt.decode()}\n    {' ' * caret.value}^"
    if hint := lib.message_hint(message):
        text += f"\n  hint: {hint.decode()}"
    return text


def warning_in(message: int) -> str | None:
    return describe(message) if lib.message_severity(message) == _WARNING else None


MessageHandler = ctypes.CFUNCTYPE(None, _P, _P)


def current_loss(reader: int) -> Loss:
    loss = lib.reader_loss(reader).contents
    begin, end = loss.begin, loss.end
    return Loss(
        kind=lib.loss_name(loss.kind).decode(),
        cause=loss.cause.decode(errors="replace"),
        file=os.fsdecode(loss.file),
        run=loss.run,
        damage=loss.is_damage,
        events=loss.events or None,
        at_least=loss.at_least,
        packets=loss.packets or None,
        offset=loss.offset,
        bytes=loss.bytes,
        stream=loss.stream,
        instance=loss.stream_instance,
        begin_cycles=begin.cycles if begin.known else None,
        begin_ns=begin.time.ns() if begin.known else None,
        end_cycles=end.cycles if end.known else None,
        end_ns=end.time.ns() if end.known else None,
    )
