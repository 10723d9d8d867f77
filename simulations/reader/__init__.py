"""Users' data files: text, workbooks and Parquet. What is ambiguous is refused or noted."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from simulations.reader import formats
from simulations.reader.columns import DataFile
from simulations.reader.layout import find_table
from simulations.reader.text import split_text

__all__ = ["DataFile", "read_file"]


def read_file(source: str | os.PathLike[str], expected: Sequence[str] = ()) -> DataFile:
    """The table in a file, or on standard input if `source` is "-".

    `expected` are names that the header should hold; they tell it from a title that looks like one.
    """
    if (name := os.fspath(source)) == "-":
        name = "standard input"
        content = formats.unpacked(sys.stdin.buffer, name)
    else:
        with Path(source).open("rb") as file:
            content = formats.unpacked(file, name)
    if content.startswith(formats.PARQUET):
        return formats.parquet(content, name)
    if content.startswith(formats.ZIP):
        rows, notes = formats.workbook(content, name)
        return find_table(rows, ",", name, expected, notes)
    return find_table(*split_text(content, name), name, expected, [])
