"""A reader's events, one by one, as Python's own values."""

from collections.abc import Iterator
from ctypes import byref, c_size_t, c_uint64, string_at
from dataclasses import dataclass
from typing import Any

from .errors import LossHandler
from .library import EVENT, LOSS, Time, Value, current_loss, lib
from .schema import PAYLOAD, EventClass, Field, class_at

_NULL = 9
_UNVERIFIED, _SALVAGED = 1, 2

# As in every format, each byte that is not UTF-8 becomes one U+FFFD.
_REPLACEMENTS = dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd")


class Label(int):
    """The value of an enumeration. It equals its number, and also its `label`."""

    label: str | None

    def __new__(cls, number: int, label: str | None = None) -> "Label":
        value = super().__new__(cls, number)
        value.label = label
        return value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Label):
            return (int(self), self.label) == (int(other), other.label)
        return other == self.label if isinstance(other, str) else int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__

    def __repr__(self) -> str:
        return f"Label({int(self)}, {self.label!r})"

    def __str__(self) -> str:
        return str(int(self)) if self.label is None else self.label


@dataclass(slots=True)
class Event:
    """The members mean what the keys of jsonl do. `event["x"]` is `event.fields["x"]`."""

    name: str
    cycles: int | None
    ns: int | None
    run: int
    instance: int
    fields: dict[str, Any]
    context: dict[str, Any]
    unverified: bool
    salvaged: bool

    def __getitem__(self, field: str) -> Any:
        return self.fields[field]


def _integer(field: Field, value: Value) -> int:
    is_signed = field.kind == "signed"
    if field.bits <= 64:
        number: int = lib.value_signed(value) if is_signed else lib.value_unsigned(value)
    else:
        words = lib.value_words(value)[: (field.bits + 63) // 64]
        whole = b"".join(word.to_bytes(8, "little") for word in words)
        number = int.from_bytes(whole, "little", signed=is_signed)
    if not field.labels:
        return number
    label = lib.value_label(value)
    return Label(number, None if label is None else label.decode(errors="replace"))


def _members(fields: tuple[Field, ...], value: Value) -> dict[str, Any]:
    return {
        field.name: _convert(field, lib.value_child(value, index))
        for index, field in enumerate(fields)
        if not field.is_framing
    }


def _convert(field: Field, value: Value) -> Any:
    kind = field.kind
    if lib.value_kind(value) == _NULL:
        return None
    if kind in ("unsigned", "signed"):
        return _integer(field, value)
    if kind == "boolean":
        return bool(lib.value_unsigned(value))
    if kind == "float":
        return lib.value_double(value)
    if kind == "text":
        size = c_size_t()
        start = lib.value_text(value, byref(size))
        return (
            string_at(start, size.value).decode(errors="surrogateescape").translate(_REPLACEMENTS)
        )
    if kind == "array":
        element = field.children[0]
        return [_convert(element, lib.value_child(value, i)) for i in range(lib.value_count(value))]
    if kind == "variant":
        chosen = lib.value_child(value, 0)
        name = lib.value_name(chosen).decode(errors="replace")
        return {name: _convert(next(f for f in field.children if f.name == name), chosen)}
    return _members(field.children, value)


def _context(scopes: list[tuple[int, tuple[Field, ...]]], event: int) -> dict[str, Any]:
    """As in jsonl, a field that an inner context would hide takes its scope's name too."""
    context: dict[str, Any] = {}
    for scope, fields in scopes:
        for name, value in _members(fields, lib.event_scope(event, scope)).items():
            context[("stream." if scope else "packet.") * (name in context) + name] = value
    return context


def _shown_contexts(event_class: EventClass) -> list[tuple[int, tuple[Field, ...]]]:
    """The innermost comes first."""
    contexts = reversed(list(enumerate(event_class.scopes[:PAYLOAD])))
    return [(at, fields) for at, fields in contexts if not all(f.is_framing for f in fields)]


def read_events(reader: int, on_loss: LossHandler) -> Iterator[Event]:
    """It ends also if the reader fails."""
    classes: dict[int, tuple[EventClass, list[tuple[int, tuple[Field, ...]]]]] = {}
    cycles, time = c_uint64(), Time()
    to_cycles, to_time = byref(cycles), byref(time)
    while (item := lib.reader_next(reader)) in (EVENT, LOSS):
        if item == LOSS:
            on_loss(current_loss(reader))
            continue
        event = lib.reader_event(reader)
        index = lib.event_class_index(event)
        if index not in classes:
            event_class = class_at(reader, index)
            classes[index] = event_class, _shown_contexts(event_class)
        event_class, contexts = classes[index]
        trust = lib.event_trust(event)
        yield Event(
            event_class.name,
            cycles.value if lib.event_cycles(event, to_cycles) else None,
            time.ns() if lib.event_time(event, to_time) else None,
            lib.event_run(event),
            lib.event_stream_instance(event),
            _members(event_class.scopes[PAYLOAD], lib.event_scope(event, PAYLOAD)),
            _context(contexts, event),
            trust == _UNVERIFIED,
            trust == _SALVAGED,
        )
