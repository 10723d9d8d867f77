"""Users' data files: CSV, TSV, Parquet and standard input. What is ambiguous is refused, never guessed."""

import os
import sys
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.parquet

from simulations.reader.columns import DataFile
from simulations.reader.layout import check_size, split_text

__all__ = ["DataFile", "read_file"]

MOST_BYTES = 100_000_000


def _parquet(content: bytes, name: str) -> DataFile:
    try:
        file = pyarrow.parquet.ParquetFile(BytesIO(content))
        check_size(name, file.metadata.num_rows, file.metadata.num_columns)
        table = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"{name} cannot be read as Parquet: {error}") from None
    named = [level for level in table.index.names if level is not None and level not in table]
    table = (table.reset_index(named) if named else table).rename(columns=str)
    return DataFile(name, table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row")))


def read_file(source: str | os.PathLike[str], expected: Sequence[str] = ()) -> DataFile:
    """The table in a file, or on standard input if `source` is "-".

    `expected` are names that the header should hold; they tell it from a title that looks like one.
    """
    if os.fspath(source) == "-":
        name, content = "standard input", sys.stdin.buffer.read(MOST_BYTES + 1)
    else:
        with Path(source).open("rb") as file:
            name, content = os.fspath(source), file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"{name} is larger than the limit of {MOST_BYTES / 1e6:g} MB")
    if content.startswith(b"PAR1"):
        return _parquet(content, name)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{name}, line {line}: this is not UTF-8 text. Save it as CSV UTF-8.") from None
    return split_text(text, name, expected)
