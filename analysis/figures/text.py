"""Text fitted to the room it has. Lengths are in points, and are measured, not guessed from letter counts."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import cbook
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Locator

FONT = "DejaVu Sans"  # ships with matplotlib, and has every symbol used here
_HINTING = 1.06  # on a screen's pixels, text comes out wider than its outline
_FORMULA = r"\$[^$]+\$"
# No line ends within a formula, "K = 0" or "1.0 ± 0.1".
_WORD = re.compile(rf"(?:{_FORMULA}| [=±] |\S)+")


@lru_cache(maxsize=4096)
def _width(line: str, family: tuple[str, ...], is_math: bool) -> float:
    """At a size of one point."""
    font = FontProperties(family=list(family), size=100)
    return float(text_to_path.get_text_width_height_descent(line, font, is_math)[0]) / 100 * _HINTING


def formulas_in(labels: Collection[str]) -> frozenset[str]:
    """The parts between dollar signs that matplotlib can set."""
    found = set()
    for formula in (formula for label in labels for formula in re.findall(_FORMULA, label)):
        try:
            _width(formula, (FONT,), True)
        except ValueError:
            continue
        found.add(formula)
    return frozenset(found)


@dataclass(frozen=True)
class Font:
    """Only the `formulas`, which come from labels written for the plot, are read as mathematics."""

    size: float
    family: tuple[str, ...] = (FONT,)
    formulas: frozenset[str] = frozenset()

    def is_math(self, text: str) -> bool:
        return cbook.is_math_text(text) and set(re.findall(_FORMULA, text)) <= self.formulas

    def width(self, text: str) -> float:
        lines = filter(None, text.splitlines())
        return self.size * max((_width(line, self.family, self.is_math(line)) for line in lines), default=0)

    def apply(self, text: Text) -> None:
        text.set(size=self.size, family=list(self.family), usetex=False)
        text.set_parse_math(self.is_math(text.get_text()))

    def wrap(self, text: str, room: float) -> str:
        if self.width(text) <= room:
            return text
        lines: list[str] = []
        for paragraph in text.splitlines():
            lines.append("")
            for word in _WORD.findall(paragraph):
                if self.width(longer := f"{lines[-1]} {word}".lstrip()) <= room:
                    lines[-1] = longer
                else:
                    lines[-1:] = filter(None, [lines[-1], *self._pieces(word, room)])
        return "\n".join(lines)

    def _pieces(self, word: str, room: float) -> list[str]:
        if len(word) < 2 or self.is_math(word) or self.width(word) <= room:
            return [word]
        cut = max(1, int(len(word) * room / self.width(word)))
        while cut > 1 and self.width(word[:cut]) > room:
            cut -= 1
        cut = max((word.rfind(mark, 1, cut) + 1 for mark in " _:/"), default=0) or cut
        return [word[:cut].rstrip(), *self._pieces(word[cut:], room)]

    def shorten(self, text: str, room: float, lines: int) -> str:
        """Wrapped to so many lines. It loses its middle, since long names often differ only at one end."""
        letters = re.findall(f"{_FORMULA}|.", text)
        kept, wrapped = len(letters), self.wrap(text, room)
        while wrapped.count("\n") >= lines and kept > 8:
            kept = int(0.93 * kept)
            wrapped = self.wrap("".join([*letters[: kept // 2], "…", *letters[-(kept // 2) :]]), room)
        return wrapped

    def columns(self, names: Sequence[str], room: float, beside: float) -> int:
        """The legend's columns that give it fewest rows, if each needs `beside` ems besides its text."""
        widths = np.array([self.width(name) + beside * self.size for name in names])
        for rows in range(1, len(names)):
            count = math.ceil(len(names) / rows)
            if sum(part.max() for part in np.array_split(widths, count)) <= room:
                return count
        return 1


class Spaced(Locator):
    """Another locator's ticks, thinned whenever they are drawn until their labels stand apart."""

    axis: Axis

    def __init__(self, inner: Locator, font: Font) -> None:
        self.inner: Locator = inner.inner if isinstance(inner, Spaced) else inner
        self.font = font

    def __call__(self) -> Any:
        ticks, axis = np.asarray(self.inner(), float), self.axis
        low, high = sorted(axis.get_view_interval())
        shown = ticks[(ticks >= low - 1e-9 * abs(low)) & (ticks <= high + 1e-9 * abs(high))]
        if len(shown) < 2:
            return ticks
        ax = axis.axes
        across = axis is ax.xaxis
        ends, places = (axis.get_transform().transform(np.array(part)) for part in ([low, high], shown))
        length = (ax.bbox.width if across else ax.bbox.height) * 72 / ax.figure.dpi
        places = places.ravel() / np.ptp(ends) * length
        labels = axis.get_major_formatter().format_ticks(list(shown))
        plain = (re.sub(r"\\[a-z]+|[${}^]", "", label) for label in labels)
        room = np.array([self.font.width(text) if across else self.font.size for text in plain])
        room += 0.4 * self.font.size
        for step in range(1, len(shown)):
            if (np.abs(np.diff(places[::step])) >= (room[::step][1:] + room[::step][:-1]) / 2).all():
                return ticks if step == 1 else shown[::step]
        return shown[:1]

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return self.inner.tick_values(vmin, vmax)

    def set_params(self, **options: Any) -> None:
        self.inner.set_params(**options)

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        return self.inner.nonsingular(v0, v1)

    def view_limits(self, vmin: float, vmax: float) -> tuple[float, float]:
        return self.inner.view_limits(vmin, vmax)
