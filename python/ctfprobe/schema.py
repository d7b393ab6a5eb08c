"""What the metadata declares."""

from collections.abc import Iterator
from ctypes import byref, c_int64, c_uint64
from dataclasses import dataclass
from itertools import count

from .library import lib

_KINDS = "none unsigned signed float text struct array variant boolean null".split()
PAYLOAD = 3


@dataclass(frozen=True)
class Field:
    """`kind` is unsigned, signed, float, text, struct, array, variant, boolean or null."""

    name: str
    kind: str
    bits: int
    base: int
    length: int | None  # of an array, if that is fixed
    labels: tuple[tuple[str, int, int], ...]  # each with its least and greatest value
    children: tuple["Field", ...]  # members, options, or the one element
    is_framing: bool  # it is there to frame packets, as a size is


@dataclass(frozen=True)
class EventClass:
    name: str
    id: int
    stream: int
    frequency: int | None  # of its clock
    scopes: tuple[
        tuple[Field, ...], ...
    ]  # the packet's, stream's and event's contexts; the payload

    @property
    def fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.scopes[PAYLOAD]}


def _labels(field: int, is_signed: bool) -> Iterator[tuple[str, int, int]]:
    low, high = (c_int64(), c_int64()) if is_signed else (c_uint64(), c_uint64())
    for index in count():
        if (label := lib.field_range(field, index, byref(low), byref(high))) is None:
            return
        yield label.decode(errors="replace"), low.value, high.value


def _children(field: int | None) -> Iterator[Field]:
    for index in count():
        if not field or not (child := lib.field_child(field, index)):
            return
        kind, length = _KINDS[lib.field_value_kind(child)], c_uint64()
        yield Field(
            name=(lib.field_name(child) or b"").decode(errors="replace"),
            kind=kind,
            bits=lib.field_bits(child),
            base=lib.field_base(child),
            length=length.value if lib.field_length(child, byref(length)) else None,
            labels=tuple(_labels(child, kind == "signed")),
            children=tuple(_children(child)),
            is_framing=lib.field_is_framing(child),
        )


def class_name(reader: int, index: int) -> str:
    return str(lib.reader_class_name(reader, index).decode(errors="replace"))


def class_at(reader: int, index: int) -> EventClass:
    event = lib.reader_class(reader, index)
    clock = lib.class_clock(event)
    return EventClass(
        name=class_name(reader, index),
        id=lib.class_id(event),
        stream=lib.class_stream(event),
        frequency=lib.clock_frequency(clock) if clock else None,
        scopes=tuple(tuple(_children(lib.class_scope(event, at))) for at in range(PAYLOAD + 1)),
    )
