"""Rows as Markdown, and their place in the page of the docs.

A table is a function of the options that yields its header and then its rows. Its docstring is the caption.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

MET, MISSED, NOT_JUDGED = "met", "**missed**", "not judged"


class Options(NamedTuple):
    seed: int = 2027
    data: Path | None = None  # holds the public data files
    only: tuple[str, ...] = ()

    def wants(self, name: str) -> bool:
        return not self.only or any(word in name for word in self.only)


Rows = Iterator[tuple[object, ...]]
Table = Callable[[Options], Rows]


def number(value: float, digits: int = 3) -> str:
    if np.isnan(value):
        return "absent"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 1000 else np.format_float_positional(rounded, trim="-")


def mean_and_error(values: ArrayLike) -> str:
    array = np.asarray(values, float)
    if np.isnan(array).any():
        return "absent"
    return f"{number(array.mean())} ± {number(array.std(ddof=1) / len(array) ** 0.5, 2)}"


def verdict(met: object) -> str:
    return MET if met else MISSED


def _judged(value: float, goal: str, met: bool) -> str:
    return f"{goal}: {NOT_JUDGED if np.isnan(value) else verdict(met)}"


def at_most(value: float, goal: float) -> str:
    return _judged(value, f"≤ {goal:,g}", value <= goal)


def at_least(value: float, goal: float) -> str:
    return _judged(value, f"≥ {goal:,g}", value >= goal)


def markdown(rows: Iterable[tuple[object, ...]]) -> Iterator[str]:
    for index, row in enumerate(rows):
        yield f"| {' | '.join(map(str, row))} |"
        if index == 0:
            yield "|---" + "|--:" * (len(row) - 1) + "|"


def captioned(table: Table, options: Options) -> Iterator[str]:
    yield from (inspect.getdoc(table) or "", "")
    yield from markdown(table(options))
    yield ""


def _between_markers(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=<!-- {re.escape(name)} -->\n).*?(?=<!-- /{re.escape(name)} -->)", re.DOTALL)


def section(page: str, name: str) -> str:
    if (found := _between_markers(name).search(page)) is None:
        raise ValueError(f"the page lacks the lines <!-- {name} --> and <!-- /{name} -->")
    return found.group()


def with_section(page: str, name: str, text: str) -> str:
    section(page, name)
    return _between_markers(name).sub(lambda _: f"\n{text.strip()}\n\n", page)


def tally(page: str, names: Iterable[str]) -> Rows:
    """The verdicts that stand in each part of the page."""
    yield "part", "goals met", "goals missed", "rows with a miss"
    for name in names:
        rows = [line for line in section(page, name).splitlines() if line.startswith("|")]
        met, missed = ("".join(rows).count(f" {word} |") for word in (MET, MISSED))
        if met or missed:
            misses = dict.fromkeys(row.split("|")[1].strip() for row in rows if MISSED in row)
            yield f"`{name}`", met, missed, "; ".join(misses)
