"""A file's cells as numbers or as text. A cell that is neither a number nor missing is named."""

import re
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from simulations.messages import require_known

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none")
# Also "1,000", "5%" and "$3": a column of these is a number column in error, and not text to leave out.
_THOUSANDS = "[.,'’ \u00a0\u202f]"
_WHOLE = rf"(?:[0-9]{{1,3}}(?:{_THOUSANDS}[0-9]{{2,3}})*{_THOUSANDS}[0-9]{{3}}|[0-9]+)"
NUMBER_LIKE = (
    rf"[-+−(<>$€£ ]*(?:{_WHOLE}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+−]?[0-9]+)?" + "[-%)$€£ \u00a0]*"
)
GROUPED = r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}"  # the mark may be a decimal one, or separate thousands
Row = tuple[int, list[str]]  # a line's number, and its cells
_number_like = re.compile(NUMBER_LIKE).fullmatch


def is_number(cell: str) -> bool:
    return bool(_number_like(cell))


def number_pattern(decimal: str) -> str:
    mark = re.escape(decimal)
    return rf"[-+−]?(?:[0-9]+{mark}?[0-9]*|{mark}[0-9]+)(?:[eE][-+−]?[0-9]+)?"


@dataclass(frozen=True, eq=False)
class DataFile:
    """`cells` is indexed by line (by place, for Parquet or one line). `notes` say what was left out."""

    name: str
    cells: pd.DataFrame
    decimal: str = "."
    notes: list[str] = field(default_factory=list)
    row_names: pd.Series | None = None
    ambiguous: Sequence[str] = ()  # the columns in which nothing tells whether 1.306 is above a thousand

    def __post_init__(self) -> None:
        if self.cells.empty:
            raise ValueError(f"{self.name} has no rows of data")
        if len(twice := self.cells.columns[self.cells.columns.duplicated()]):
            raise ValueError(f"{self.name} has two columns named {twice[0]!r}")

    @cached_property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, wanted: str) -> str:
        """The file's own spelling of a column's name. Letter case matters only between namesakes."""
        if wanted in self.columns:
            return wanted
        alike = [name for name in self.columns if name.casefold() == wanted.strip().casefold()]
        if len(alike) > 1:
            raise ValueError(f"{self.name}: {wanted!r} could be any of the columns {alike}")
        if not alike:
            require_known(f"column in {self.name}", [wanted], self.columns)
        return alike[0]

    def text(self, column: str) -> pd.Series:
        """The cells as written, and "" for an empty one."""
        return self.cells[self.find(column)].astype("string[pyarrow]").fillna("").str.strip()

    def missing(self, column: str) -> pd.Series:
        return self.text(column).str.lower().isin(MISSING)

    def holds_numbers(self, column: str) -> bool:
        """Whether at least half of the cells that are not missing look like numbers."""
        values = self.cells[self.find(column)]
        if pd.api.types.is_any_real_numeric_dtype(values):
            return bool(values.notna().any())
        if pd.api.types.infer_dtype(values) in ("bytes", "categorical"):
            return False
        present = self.text(column)[~self.missing(column)]
        return bool(len(present) and present.str.fullmatch(NUMBER_LIKE).mean() >= 0.5)

    def words(self, column: str) -> pd.Series:
        """The cells that no way of writing numbers explains, bounds such as <25 among them."""
        if pd.api.types.is_any_real_numeric_dtype(self.cells[self.find(column)]):
            return pd.Series([], dtype=str)
        present = self.text(column)[~self.missing(column)]
        return present[~present.str.fullmatch(NUMBER_LIKE) | present.str.match("[<>]")]

    def require(self, column: str, good: pd.Series, problem: str) -> None:
        """Refuse the first cell that is not `good`, by its place and content."""
        if not good.all():
            bad = self.text(column)[~good]
            more = f" The column has {len(bad):,} such cells." if len(bad) > 1 else ""
            raise ValueError(
                f"{self.name}, {bad.index.name} {bad.index[0]}, column {self.find(column)!r}: "
                f"{reprlib.repr(bad.iloc[0])} {problem}.{more}"
            )

    def numbers(self, column: str) -> pd.Series:
        """Finite floats, and NaN where a cell is missing."""
        values = self.cells[self.find(column)]
        if pd.api.types.is_any_real_numeric_dtype(values):
            values = values.astype(float)
        else:
            text, missing = self.text(column), self.missing(column)
            if self.find(column) in self.ambiguous:
                self.require(
                    column,
                    ~text.str.fullmatch(GROUPED),
                    "is ambiguous: its mark may separate thousands or decimals. Remove thousands separators, "
                    "or give one decimal number a fourth decimal place",
                )
            good = missing | text.str.fullmatch(number_pattern(self.decimal))
            problem = "is not a number"
            if not good.all() and is_number(text[~good].iloc[0]):
                problem = (
                    f"is ambiguous or not a plain number: write it with {self.decimal!r} as the decimal "
                    "mark, and with no thousands separator or unit"
                )
            self.require(column, good, problem)
            values = text.mask(missing, "nan").str.replace(",", ".").str.replace("−", "-").astype(float)
        self.require(column, ~np.isinf(values), "is not finite")
        return values

    @cached_property
    def number_columns(self) -> list[str]:
        return [name for name in self.columns if self.holds_numbers(name)]

    def complete_numbers(self, columns: Sequence[str] | None = None) -> tuple[pd.DataFrame, list[str]]:
        """The rows with a number in each of `columns` (by default every number column), and all notes."""
        notes = list(self.notes)
        if columns is None:
            columns = self.number_columns
            if others := [name for name in self.columns if name not in columns]:
                notes.append(
                    f"Left out the columns that do not hold numbers: {', '.join(map(repr, others))}."
                )
        if not columns:
            raise ValueError(f"{self.name} has no column of numbers; it has {self.columns}")
        table = pd.DataFrame({self.find(name): self.numbers(name) for name in columns})
        lacking = table.isna().any(axis=1)
        return table[~lacking], notes + self.notes_on_gaps(table, lacking)

    def notes_on_gaps(self, table: pd.DataFrame, lacking: pd.Series) -> list[str]:
        """On leaving out the rows of `table` that are `lacking`. It is an error if all are."""
        if lacking.all():
            raise ValueError(f"{self.name} has no row with a number in each of {list(table.columns)}")
        if not lacking.any():
            return []
        count, first = f"{lacking.sum():,} of {len(table):,}", f"{table.index.name} {lacking.idxmax()}"
        return [f"Left out {count} rows for missing values, the first at {first}."]
