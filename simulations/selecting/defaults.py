"""The columns that `select` takes when the user names none."""

import reprlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.selection.coding import level_keys
from simulations.reader import DataFile
from simulations.selecting.reading import Reading
from simulations.selecting.roles import count_column, is_identifier, is_year

_MOST_LEVELS, _FEWEST_CATEGORIES = 20, 3  # of text that nobody named; three columns identify classes


def _categories(file: DataFile, texts: Sequence[str]) -> pd.DataFrame:
    """The codes of the text columns that have few levels."""
    codes = pd.DataFrame(
        {name: level_keys(file.text(name)).factorize()[0] for name in texts}, file.cells.index
    )
    return codes.loc[:, codes.nunique().between(2, min(_MOST_LEVELS, len(codes) / 2))]


def observations(reading: Reading, free: Sequence[str], is_density: bool, weighted: bool) -> pd.DataFrame:
    """The numbers that look like observations. A mixture of densities that has none takes the text."""
    file = reading.file
    words = {name: file.words(name) for name in free if name in file.number_columns}
    spoilt = {name: cells for name, cells in words.items() if len(cells)}
    x = pd.DataFrame({name: reading.numbers(name) for name in words if name not in spoilt}, file.cells.index)
    texts = [name for name in free if name not in words]
    categories = _categories(file, texts if is_density else [])
    if is_density and not weighted and (counts := count_column(x) or count_column(categories.join(x))):
        raise ValueError(
            f"{file.name} looks like a table of values and their counts. If so, add --weights {counts!r}. "
            "If not, name the columns to fit with --columns."
        )
    for reason, rule in (("a calendar year", is_year), ("an identifier", is_identifier))[not is_density :]:
        found = [name for name in x if rule(x[name])]
        if len(found) == x.shape[1] and categories.shape[1] < _FEWEST_CATEGORIES and not spoilt:
            found = found[:-1]  # an only column may well be a count of days
        reading.notes += [
            f"Left out {name!r}, which looks like {reason}. Name it in the columns to keep it."
            for name in found
        ]
        x = x.drop(columns=found)
    for name, cells in spoilt.items():
        if x.columns.empty:
            file.numbers(name)  # nothing else is left to fit, so this refuses the word
        reading.notes.append(
            f"Left out {name!r}, because {reprlib.repr(cells.iloc[0])} at {cells.index.name} "
            f"{cells.index[0]} is not a number. To keep the column, correct such cells or write NA."
        )
    if x.columns.empty:
        x = pd.DataFrame({name: reading.categories(name) for name in categories})
    if texts := [name for name in texts if name not in x]:
        reading.notes.append(f"Left out the columns that do not hold numbers: {', '.join(map(repr, texts))}.")
    return x


def positions(file: DataFile, free: Sequence[str], is_array: bool) -> pd.DataFrame:
    """Of a series: the first column that keeps rising, such as a year, or else the row numbers from 1."""
    for name in (name for name in free if name in file.number_columns):
        if len(words := file.words(name)) == (~file.missing(name)).sum():
            continue
        values = replace(file, cells=file.cells.drop(words.index)).numbers(name)
        if (is_array and len(free) == 1) or (values.is_monotonic_increasing and values.is_unique):
            return file.numbers(name).to_frame()  # which refuses a word among the places
    name = "row number" if "row" in file.columns else "row"
    return pd.DataFrame({name: np.arange(1.0, len(file.cells) + 1)}, file.cells.index)
