"""Rows as Markdown, and their place in a page.

A table is a function of the options that yields its header and then its rows. Its docstring is the caption.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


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


def has_section(page: str, name: str) -> bool:
    return _between_markers(name).search(page) is not None


def with_section(page: str, name: str, text: str) -> str:
    return _between_markers(name).sub(lambda _: f"\n{text.strip()}\n\n", page)
