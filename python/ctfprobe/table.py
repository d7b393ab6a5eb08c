"""The events of one name, as a table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .arrow import read_batches, stream_capsule
from .reader import Query

if TYPE_CHECKING:
    import pandas
    import pyarrow


@dataclass(frozen=True)
class Table:
    """Anything that takes an Arrow stream takes this. Each use reads the trace anew."""

    name: str
    _query: Query = field(repr=False)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return stream_capsule(self._query, self.name)

    def batches(self) -> Iterator["pyarrow.RecordBatch"]:
        """A few megabytes at a time."""
        return (batch for _, batch in read_batches(self._query, self.name))

    def to_arrow(self) -> "pyarrow.Table":
        import pyarrow

        return pyarrow.Table.from_batches(self.batches())

    def to_pandas(self) -> "pandas.DataFrame":
        return as_frame(self.to_arrow())


def as_frame(table: "pyarrow.Table") -> "pandas.DataFrame":
    """The columns keep Arrow's types, since NumPy's would turn integers with nulls into floats."""
    import pandas

    return table.to_pandas(types_mapper=pandas.ArrowDtype)
