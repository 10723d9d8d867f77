"""A summary as a paper prints it: each estimate with its error, and no column that repeats one value."""

import math
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from analysis.report.document import format_cell
from analysis.wording import listed, to_error

# What a plain `se` belongs to. A summary with two of these estimates the earlier one.
_ESTIMATES = (
    "mean",
    "quantile",
    "probability",
    "power",
    "delta",
    "slope",
    "c",
    "gap",
    "p",
    "estimate",
    "value",
)
_ERRORS = ("se", "standard_error")
_LONGEST_NOTED = 40  # characters; a longer entry stays where it can wrap
_SIZES = ("n", "n_min", "n_max")
_WITHOUT_ERROR = ("distance", "p_value")


class PaperTable(NamedTuple):
    cells: pd.DataFrame  # of text
    numeric: list[bool]
    note: str  # on the columns that were left out


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    values: pd.Series
    spare: bool


def _errors(data: pd.DataFrame) -> dict[str, str]:
    """The column of each estimate's standard error."""
    names = list(data.columns)
    numbers = [name for name in data.select_dtypes("number") if names.count(name) == 1]
    found = {name: f"{name}_se" for name in numbers if f"{name}_se" in numbers}
    for error in (name for name in _ERRORS if name in numbers):
        before = names[: names.index(error)][-1:]
        known = [name for name in (*before, *_ESTIMATES) if name in _ESTIMATES]
        real = [name for name in before if name in numbers and data[name].dtype.kind == "f"]
        free = (name for name in known + real if name in numbers and name not in (*found, *_SIZES))
        if estimate := next(free, None):
            found[estimate] = error
    return found


def _at_precision(value: float, se: float, alone: bool) -> str:
    if pd.isna(value) or pd.isna(se) or not math.isfinite(value) or not 0 < se < math.inf:
        unbounded = not alone and pd.notna(value) and pd.notna(se) and se == math.inf
        return format_cell(value).replace("inf", "∞") + " ± ∞" * bool(unbounded)
    return to_error(value, se, alone)


def paper_table(data: pd.DataFrame, keep: Collection[str] | bool = ()) -> PaperTable:
    data = data.set_axis([str(name) for name in data.columns], axis="columns")
    wanted = list(data.columns) if keep is True else [keep] if isinstance(keep, str) else list(keep or ())
    if unknown := [name for name in wanted if name not in data]:
        raise ValueError(f"the table has no column {unknown[0]!r} to keep; it has {list(data.columns)}")
    errors = _errors(data)
    ends = {
        end: error
        for estimate, error in errors.items()
        for end in (("low", "high") if error in _ERRORS else (f"{estimate}_low", f"{estimate}_high"))
        if end in data.select_dtypes("number")
    }
    needed = {*wanted, *_SIZES, *_ESTIMATES, *_ERRORS, *_WITHOUT_ERROR, *errors, *ends}
    if "distance" in data:
        needed.add("noise")  # which is its margin of error
    columns: list[_Column] = []
    for name, column in data.items():
        if name in errors.values():
            continue
        if error := errors.get(name) or ends.get(name):
            pairs = zip(column, data[error], strict=True)
            cells = [_at_precision(value, se, alone=name not in errors) for value, se in pairs]
        else:
            cells = [format_cell(value, "n" if name in _SIZES else "") for value in column]
        spare = name not in needed and len(data) > 1 and _is_constant(column, data)
        spare = spare and not any("±" in cell or len(cell) > _LONGEST_NOTED for cell in cells)
        columns.append(_Column(f"{name} ± se" if name in errors else name, cells, column, spare))
    kept = [column for column in columns if not column.spare] or columns
    shown = pd.DataFrame({place: column.cells for place, column in enumerate(kept)}, dtype=object)
    return PaperTable(
        shown.set_axis([column.heading for column in kept], axis="columns"),
        [column.values.dtype.kind in "iuf" for column in kept],
        _note([column for column in columns if column.spare and kept is not columns]),
    )


def _is_constant(column: pd.Series, data: pd.DataFrame) -> bool:
    """It has one value, and any gaps are those of whole models, which lack the setting."""
    if column.dropna().astype(str).nunique() > 1:
        return False
    models = data["model"].to_numpy() if list(data.columns).count("model") == 1 else [0] * len(data)
    return bool(column.isna().groupby(models, dropna=False).nunique().max() == 1)


def _note(columns: list[_Column]) -> str:
    sentences = []
    for opening, gaps in (("In every row", False), ("For each model that has them", True)):
        found = (column for column in columns if column.values.hasnans == gaps and column.values.count())
        values = {column.heading: column.cells[column.values.notna().argmax()] for column in found}
        if same := [f"{name} = {value}" for name, value in values.items() if value]:
            sentences.append(f"{opening}, {listed(same)}.")
    return " ".join(sentences)
