"""Writes a trace as Parquet. As a command: python3 -m ctfprobe.parquet -o FOLDER INPUT..."""

import argparse
import os
import shutil
import sys
from collections import Counter
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from urllib.parse import quote

import pyarrow
import pyarrow.parquet

from . import trace
from .arrow import read_batches
from .errors import Error, Loss, loss_handler
from .program import AnyPath
from .reader import Query

LOSSES_FILE = "losses.parquet"
_MOST_OPEN_FILES = 128
_BATCHES_IN_A_FILE = 256

_LOSS_SCHEMA = pyarrow.schema(
    {"kind": "string", "cause": "string", "file": "string", "run": "uint32"}
    | dict.fromkeys(["damage", "at_least"], "bool")
    | dict.fromkeys(["events", "packets", "offset", "bytes", "stream", "instance"], "uint64")
    | {"begin_cycles": "uint64", "begin_ns": "int64", "end_cycles": "uint64", "end_ns": "int64"}
)


def folder_name(event: str) -> str:
    """As in a URL, and with no dot, so that it can be neither a path nor the file of losses."""
    return quote(event, safe=": ").replace(".", "%2E") or "%"


def _write_tables(query: Query, folder: Path) -> None:
    writers: dict[str, pyarrow.parquet.ParquetWriter] = {}
    files: Counter[str] = Counter()
    batches: Counter[str] = Counter()
    try:
        with closing(read_batches(query, None)) as reading:
            for name, batch in reading:
                if name not in writers:
                    path = folder / folder_name(name) / f"part-{files[name]:06}.parquet"
                    path.parent.mkdir(exist_ok=True)
                    writers[name] = _new_writer(path, batch.schema)
                    files[name] += 1
                writers[name].write_batch(batch)
                batches[name] += 1
                if batches[name] % _BATCHES_IN_A_FILE == 0:
                    writers.pop(name).close()
                if len(writers) > _MOST_OPEN_FILES:
                    writers.pop(next(iter(writers))).close()
    finally:
        for writer in writers.values():
            writer.close()


def _new_writer(path: Path, schema: pyarrow.Schema) -> pyarrow.parquet.ParquetWriter:
    """Times rise, so they are stored as differences. Only labels are worth a dictionary."""
    return pyarrow.parquet.ParquetWriter(
        path,
        schema,
        use_dictionary=[field.name for field in schema if pyarrow.types.is_dictionary(field.type)],
        column_encoding=dict.fromkeys(["cycles", "ns", "run"], "DELTA_BINARY_PACKED"),
    )


def _loss_row(loss: Loss) -> dict[str, object]:
    """A time that 64 bits cannot hold is null, as an event's is."""
    row = asdict(replace(loss, file=os.fsencode(loss.file).decode(errors="replace")))
    beyond = [key for key in ("begin_ns", "end_ns") if not -(2**63) <= (row[key] or 0) < 2**63]
    return row | dict.fromkeys(beyond)


def write_folder(query: Query, path: AnyPath) -> list[Loss]:
    """The folder gets its name only once it is whole."""
    folder = Path(path).resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Error(f"{os.fspath(path)} is in the way: name a new folder, or an empty one")
    losses: list[Loss] = []
    tell = loss_handler(query.strict, query.on_loss)

    def keep(loss: Loss) -> None:
        losses.append(loss)
        tell(loss)

    draft = folder.with_name(f".{folder.name}.{os.getpid()}")
    draft.mkdir(parents=True)
    try:
        _write_tables(replace(query, strict=False, on_loss=keep), draft)
        rows = pyarrow.Table.from_pylist(list(map(_loss_row, losses)), _LOSS_SCHEMA)
        pyarrow.parquet.write_table(rows, draft / LOSSES_FILE)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return losses


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python3 -m ctfprobe.parquet",
        description=f"Writes FOLDER/EVENT/*.parquet and FOLDER/{LOSSES_FILE}. "
        "The options and exit codes are those of 'ctfprobe decode'.",
        allow_abbrev=False,
    )
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER")
    parser.add_argument("-e", "--event", action="append", metavar="GLOB")
    parser.add_argument("-w", "--where", action="append", metavar="EXPR")
    parser.add_argument("--begin", metavar="TIME")
    parser.add_argument("--end", metavar="TIME")
    parser.add_argument("--run", type=int, metavar="N")
    parser.add_argument("-m", "--metadata", action="append", metavar="FILE")
    parser.add_argument("--saved-as", default="auto", metavar="FORM")
    parser.add_argument("--key", metavar="FILE")
    parser.add_argument("--salvage", action="store_true")
    parser.add_argument("--strict", action="store_true")
    parser.add_argument("-j", "--threads", type=int, metavar="N")
    return parser


def main() -> int:
    options = vars(_parser().parse_args())
    inputs, folder, event, where = map(options.pop, ("inputs", "output", "event", "where"))
    try:
        opened = trace.open(*inputs, **options, on_loss=lambda _: None)
        losses = opened.to_parquet(folder, event, where)
    except (Error, OSError) as error:
        print(f"ctfprobe: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    if losses:
        listing = os.path.join(folder, LOSSES_FILE)
        print(
            f"ctfprobe: warning: {losses[0]} ({listing} lists all {len(losses)})", file=sys.stderr
        )
    return 3 if any(loss.damage for loss in losses) else 0


if __name__ == "__main__":
    sys.exit(main())
