#!/bin/bash
# A trace still becomes the Parquet files that it did, with the same columns, types and rows.
# shellcheck source=tests/python/common.sh
. "$(dirname "$0")/../python/common.sh"

cp -r "$root/tests/promises/2.0/written/ctf" trace
python3 -m ctfprobe.parquet -o now trace
python3 - "$root/tests/promises/2.0/parquet" <<'PYTHON'
import sys
from pathlib import Path

from pyarrow.parquet import read_table

released = list(Path(sys.argv[1]).iterdir())
assert len(released) == 5
for path in released:
    then = read_table(path)
    assert read_table(Path("now", path.name), columns=then.column_names).equals(then), path.name
PYTHON
