"""Which rows hold the same replicate.

A table does not name its seed, and every seed numbers its replicates from 0. So one equal row proves nothing:
lattice values and zeros tie by chance. The evidence is a whole *pass*, the rows that number each replicate
of a cell at most once. Passes of one seed agree at every number that they share, and others seldom do.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from asymptotics.numerics.checks import Floats, Integers

_PRINTED, _ROUNDING = 1e-5, 1e-11  # relative changes of a number in a file of six digits, and of all digits
# The chance of an agreement between different seeds below which it counts as proof: for passes that agree
# in every cell, and for one cell of passes that differ elsewhere.
_UNLIKELY, _UNLIKELY_ALONE = 1e-3, 1e-6
_OPENING = 32  # rows

Pass = tuple[int, int]  # a table's place, and the pass's place in that table
Pair = tuple[Pass, Pass]


class _Match(NamedTuple):
    """The rows at which two passes through one cell share a number, none with two different values."""

    earlier: Integers
    later: Integers
    log_chance: float


def openings(table: pd.DataFrame) -> pd.DataFrame:
    """The rows with the first numbers of each run of rising numbers. If two runs overlap, they do so here."""
    replicate, n = table["replicate"], table["n"].to_numpy()
    number = replicate.to_numpy() if replicate.dtype == np.int64 else _codes(replicate, sort=True)
    starts = np.flatnonzero(np.append(True, (number[1:] <= number[:-1]) | (n[1:] != n[:-1])))
    if _OPENING * len(starts) >= len(table):
        return table
    opening = number.take(starts[:, None] + np.arange(_OPENING), mode="clip")
    return table[np.isin(number, np.unique(opening))]


def may_repeat(table: pd.DataFrame, column: str) -> bool:
    """Whether two rows may agree in n, `replicate` and `column`, whatever their settings."""
    key = np.zeros(len(table), np.uint64)
    for name in ("n", "replicate", column):
        numeric = pd.api.types.is_numeric_dtype(table[name])
        numbers = _floats(table[name]) if numeric else _codes(table[name]).astype(float)
        key ^= numbers.view(np.uint64)
        key ^= key >> np.uint64(32)
        key *= np.uint64(0x9E3779B97F4A7C15)
    key.sort()
    return bool((key[1:] == key[:-1]).any())


def first_copies(
    tables: Sequence[pd.DataFrame], settings: Sequence[str], column: str, proof: bool
) -> Integers:
    """For each row of the tables in turn, the position of the first row that holds the same replicate.

    Without `proof`, any two passes that agree in a cell count, though it may be by chance.
    """
    source = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    first = np.arange(len(source))
    if not len(source):
        return first
    cell = np.zeros(len(source), np.int64)
    for name in (*settings, "n"):
        codes = _codes(_joined(tables, name))
        cell = pd.factorize(cell * (codes.max() + 1) + codes)[0]
    values = _floats(pd.to_numeric(_joined(tables, column), errors="coerce"))
    number = _numbers(_joined(tables, "replicate"), cell, source, np.isnan(values))
    places = np.sort(cell * (number.max() + 1) + number)
    crowded = np.unique(places[1:][places[1:] == places[:-1]] // (number.max() + 1))
    if not len(crowded):
        return first

    matches: dict[Pair, list[_Match]] = defaultdict(list)
    differing: set[Pair] = set()
    cells = pd.Series(cell).groupby(cell).indices
    for rows in (cells[code] for code in crowded):
        for pair, match in _compare(_passes(rows, source, number), number, values):
            if match is None:
                differing.add(pair)
            else:
                matches[pair].append(match)

    for match in _accepted(matches, differing, tables) if proof else chain(*matches.values()):
        first[match.later] = np.minimum(first[match.later], match.earlier)
    while (first[first] != first).any():
        first = first[first]
    return first


def _accepted(
    matches: dict[Pair, list[_Match]], differing: set[Pair], tables: Sequence[pd.DataFrame]
) -> Iterator[_Match]:
    """The matches that are taken for copies. `differing` holds the passes that disagree in some cell."""
    log_pairs = math.log(len(differing | set(matches)) or 1)  # each pair is another chance of a coincidence
    starts = np.cumsum([0, *map(len, tables)])
    kin = {name: {name} for pair in matches for name in pair}  # the passes taken for one seed's

    def rows(name: Pass, positions: list[Integers]) -> pd.DataFrame:
        return tables[name[0]].take(np.concatenate(positions) - starts[name[0]])

    def log_chance(pair: Pair) -> float:
        return log_pairs + sum(match.log_chance for match in matches[pair])

    for one, other in sorted(matches, key=log_chance):
        found = matches[one, other]
        # A short pass may tie with two seeds, and must not make one of them.
        if any((min(pair), max(pair)) in differing for pair in product(kin[one], kin[other])):
            yield from (match for match in found if match.log_chance + log_pairs < math.log(_UNLIKELY_ALONE))
            continue
        earlier, later, _ = map(list, zip(*found, strict=True))
        proved = log_chance((one, other)) < math.log(_UNLIKELY)
        # Short of proof, two tables that differ in nothing are still best taken for one.
        if proved or (one[0] != other[0] and _identical(rows(one, earlier), rows(other, later))):
            joined = kin[one] | kin[other]
            kin.update(dict.fromkeys(joined, joined))
            yield from found


def _floats(column: pd.Series) -> Floats:
    return column.to_numpy(float, na_value=np.nan)


def _joined(tables: Sequence[pd.DataFrame], name: str) -> pd.Series:
    """A column of all the tables, missing in those that lack it."""
    parts = [table[[name] if name in table else []] for table in tables]
    return pd.concat(parts, ignore_index=True).reindex(columns=[name])[name]


def _codes(column: pd.Series, sort: bool = False) -> Integers:
    """Equal for equal entries, also where a CSV file has turned 2 into 2.0 or "2". Missing ones get 0."""

    def spelling(entry: object) -> str:
        try:
            number = float(str(entry))
        except ValueError:
            return str(entry)
        return f"{number:z.0f}" if number.is_integer() else f"{number:.12g}"

    codes, entries = pd.factorize(column, sort=sort)
    if pd.api.types.is_integer_dtype(column):
        return codes + 1
    spellings = pd.factorize(np.array([spelling(entry) for entry in entries], object))[0]
    return np.append(spellings + 1, 0)[codes]


def _numbers(replicate: pd.Series, cell: Integers, source: Integers, failed: np.ndarray) -> Integers:
    """A code for each row's replicate. In a cell with unnumbered rows, it is the row's place in its table."""
    number = _codes(replicate)
    if (unnumbered := np.isin(cell, cell[number == 0])).any():
        # Failed rows are counted apart, since one copy may have left them out.
        places = pd.Series(cell).groupby([cell, source, failed]).cumcount().to_numpy()
        number = np.where(unnumbered, 2 * places + failed, number)
    return number


def _passes(rows: Integers, source: Integers, number: Integers) -> dict[Pass, Integers]:
    """The rows of one cell, split so that no number occurs twice in a part."""
    passes = {}
    for own in np.split(rows, np.flatnonzero(np.diff(source[rows])) + 1):
        numbers = pd.Series(number[own])
        turn = numbers.groupby(number[own]).cumcount().to_numpy()
        # Sweeps joined end to end each count upwards. Shuffled rows go by the order of each number's copies.
        run = np.cumsum(numbers.diff().to_numpy() <= 0)
        part = run if turn.any() and run[-1] <= 2 * turn.max() and 2 * run[-1] < len(own) else turn
        for place in range(part.max() + 1):
            passes[int(source[own[0]]), place] = own[part == place]
    return passes


def _compare(
    passes: dict[Pass, Integers], number: Integers, values: Floats
) -> Iterator[tuple[Pair, _Match | None]]:
    """Each two passes through a cell that share a number, with None if they differ in a value."""
    names, numbers = list(passes), np.unique(number[np.concatenate(list(passes.values()))])
    rows = np.full((len(names), len(numbers)), -1)
    for line, own in zip(rows, passes.values(), strict=True):
        line[np.searchsorted(numbers, number[own])] = own
    grid = np.where(rows >= 0, values[rows], np.nan)
    for later in range(1, len(names)):
        # A failure contradicts nothing: the same replicate may have run out of memory only once.
        differs = (np.abs(grid[:later] - grid[later]) > _PRINTED * np.abs(grid[later])).any(axis=1)
        for earlier in range(later):
            if differs[earlier]:
                yield (names[earlier], names[later]), None
            elif (shared := (rows[earlier] >= 0) & (rows[later] >= 0)).any():
                agreed = grid[later][~np.isnan(grid[earlier] + grid[later])]
                match = _Match(rows[earlier][shared], rows[later][shared], _log_chance(agreed))
                yield (names[earlier], names[later]), match


def _log_chance(values: Floats) -> float:
    """That another seed gives these values in this order, if each is as frequent as it is among them."""
    ordered = np.sort(values)
    margin = _PRINTED * np.abs(ordered)
    ties = np.searchsorted(ordered, ordered + margin, "right") - np.searchsorted(ordered, ordered - margin)
    return float(np.log(ties / max(len(values), 1)).sum())


def _identical(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether the rows agree in every column of numbers that both tables have, failures included."""
    names = one.select_dtypes("number").columns.intersection(other.select_dtypes("number").columns)
    return all(
        np.allclose(_floats(one[name]), _floats(other[name]), _ROUNDING, 0, equal_nan=True) for name in names
    )
