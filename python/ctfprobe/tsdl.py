"""Spells a design's signals as the fields of an events file."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from .errors import Error


@dataclass(frozen=True)
class Hex:
    """A signal to show as an unsigned hexadecimal number."""

    signal: Any


@dataclass(frozen=True)
class Labels:
    """A signal that does not know its labels, with an Enum or `{number: label}` for them."""

    signal: Any
    labels: type[Enum] | Mapping[int, str]

    def by_number(self) -> Mapping[int, str]:
        if isinstance(self.labels, Mapping):
            return self.labels
        return {member.value: member.name for member in self.labels}


@dataclass(frozen=True)
class Integer:
    """What goes to one port: a number of `bits` bits, or `length` of them side by side."""

    signal: Any
    bits: int
    is_signed: bool = False
    is_hex: bool = False
    labels: Mapping[int, str] | None = None
    length: int | None = None


Field = Integer | dict[str, "Field"]


def word(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise Error(f"{name!r} cannot be part of a port's name: use letters, digits and _")
    return name


def constant(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def type_of(field: Field) -> str:
    if isinstance(field, dict):
        return f"struct {{ {' '.join(_member(*member) for member in field.items())} }}"
    integer = f"{'hex' if field.is_hex else 'int' if field.is_signed else 'uint'}{field.bits}_t"
    if not field.labels:
        return integer
    labels = ", ".join(f"{constant(label)} = {value:d}" for value, label in field.labels.items())
    return f"enum : {integer} {{ {labels} }}"


def _member(name: str, field: Field) -> str:
    length = f"[{field.length}]" if isinstance(field, Integer) and field.length is not None else ""
    # gen drops the first underscore, which lets a field have a keyword for its name.
    return f"{type_of(field)} _{word(name)}{length};"


def ports_of(name: str, field: Field) -> Iterator[tuple[str, Any]]:
    if isinstance(field, Integer):
        yield name, field.signal
    else:
        for member, inner in field.items():
            yield from ports_of(f"{name}_{member}", inner)
