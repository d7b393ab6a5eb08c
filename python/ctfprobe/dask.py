"""The parts of a trace as the partitions of a Dask frame."""

import sys
from dataclasses import replace

import dask
import dask.dataframe
import pandas

from .arrow import empty_table
from .errors import Loss, LossWarning, warn
from .reader import Query
from .table import Table, as_frame


def _read_part(query: Query, name: str) -> pandas.DataFrame:
    losses: list[Loss] = []
    query = replace(query, threads=query.threads or 1, on_loss=query.on_loss or losses.append)
    frame = Table(name, query).to_pandas()
    if losses:
        # A worker's own warnings stay in its log, but distributed's reach the client.
        tell = getattr(sys.modules.get("distributed"), "warn", warn)
        tell(losses[0].warning(), LossWarning)
    return frame


def data_frame(parts: list[Query], name: str) -> dask.dataframe.DataFrame:
    meta = as_frame(empty_table(parts[0], name))
    # Dask would turn wide integers and labels into text.
    with dask.config.set({"dataframe.convert-string": False}):
        return dask.dataframe.from_map(_read_part, parts, args=[name], meta=meta, label="ctfprobe")
