"""Compressed files, Parquet and workbooks: each is read by its library, within our limits."""

import bz2
import gzip
import lzma
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, BinaryIO
from zipfile import ZipFile

import pandas as pd
import pyarrow.parquet

from simulations.reader.columns import DataFile, Row
from simulations.reader.limits import MOST_BYTES, check_size

PARQUET, ZIP = b"PAR1", b"PK\x03\x04"
_COMPRESSED: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh.1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


@contextmanager
def _reading(name: str, kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like, which we do not use
            yield
    except Exception as error:  # the libraries raise almost any kind on a damaged file
        if str(error).startswith(f"{name} has"):
            raise
        raise ValueError(f"{name} cannot be read as {kind}: {' '.join(str(error).split())}") from None


def unpacked(file: BinaryIO, name: str) -> bytes:
    """The content, decompressed. A workbook stays the zip archive that it is."""
    content = file.read(MOST_BYTES + 1)
    check_size(name, size=len(content))
    with _reading(name, "a compressed file"):
        for signature, opened in _COMPRESSED.items():
            if re.match(signature, content):
                content = opened(BytesIO(content)).read(MOST_BYTES + 1)
                check_size(name, size=len(content))
        if content.startswith(ZIP):
            archive = ZipFile(BytesIO(content))
            check_size(name, size=sum(member.file_size for member in archive.infolist()))
            if damaged := archive.testzip():  # also one that is larger than it says
                raise ValueError(f"{damaged} is damaged")
            files = [path for path in archive.namelist() if not re.search("^__MACOSX/|/$", path)]
            if len(files) == 1:
                return archive.read(files[0])
            if "[Content_Types].xml" not in files:
                raise ValueError(
                    f"it holds {len(files):,} files, and is no .xlsx workbook. Save the table as CSV."
                )
    return content


def parquet(content: bytes, name: str) -> DataFile:
    with _reading(name, "Parquet"):
        file = pyarrow.parquet.ParquetFile(BytesIO(content))
        size = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        check_size(name, file.metadata.num_rows, file.metadata.num_columns, size=size)
        table = file.read()
        table.validate(full=True)
        table = table.to_pandas()
    named = [level for level in table.index.names if level is not None and level not in table]
    table = (table.reset_index(named) if named else table).rename(columns=str)
    return DataFile(name, table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row")))


def _sheet_rows(sheet: Any, name: str) -> list[Row]:
    """Row by row, because pandas would first fill all the space up to a far cell."""
    sheet.reset_dimensions()  # some programs state them wrongly
    rows, width, seen = [], 0, 0
    for line, values in enumerate(sheet.values, 1):
        if filled := {
            j: text for j, cell in enumerate(values) if cell is not None and (text := str(cell).strip())
        }:
            rows.append((line, filled))
            width = max(width, max(filled) + 1)
        seen += len(values)
        check_size(name, line, width, seen)
    return [(line, [filled.get(j, "") for j in range(width)]) for line, filled in rows]


def workbook(content: bytes, name: str) -> tuple[list[Row], list[str]]:
    """The rows of the first visible sheet that has any, and a note if there are other sheets."""
    try:
        import openpyxl
    except ImportError:
        raise ValueError(
            f"{name} is a workbook, which needs the extra `excel`, as in `pip install '.[excel]'`. "
            "Or save it as CSV UTF-8."
        ) from None
    with _reading(name, "a workbook"):
        book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            if rows := _sheet_rows(sheet, name):
                return rows, [f"Read only the sheet {sheet.title!r}, of {len(sheets)}."] if sheets[1:] else []
    return [], []
