"""Calls the ctfprobe program."""

import subprocess
from collections.abc import Mapping
from os import PathLike, fspath

from .errors import Error

AnyPath = str | PathLike[str]


def _flags(options: Mapping[str, object]) -> list[str]:
    flags = []
    for name, values in options.items():
        flag = "--" + name.replace("_", "-")
        for value in values if isinstance(values, list | tuple) else [values]:
            if value is True:
                flags.append(flag)
            elif value is not False and value is not None:
                flags.append(f"{flag}={number(value)}")
    return flags


def number(value: object) -> object:
    """Designs give frequencies as 12e6, which ctfprobe takes only as a whole number."""
    return round(value) if isinstance(value, float) else value


def run(
    command: str, options: Mapping[str, object], path: AnyPath
) -> subprocess.CompletedProcess[str]:
    """`no_rom=True` stands for --no-rom, `depth=4` for --depth=4, and a list repeats an option."""
    try:
        done = subprocess.run(
            ["ctfprobe", command, *_flags(options), "--", fspath(path)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except FileNotFoundError:
        raise Error("the program ctfprobe is not on PATH") from None
    if done.returncode:
        raise Error(done.stderr.strip() or f"ctfprobe {command} ended with {done.returncode}")
    return done
