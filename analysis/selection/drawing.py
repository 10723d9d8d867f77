"""What the figures of a selection share: colours, a frame that resists outliers, a panel for each size."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.figures.canvas import Canvas
from analysis.figures.labels import Labels, renamed
from analysis.figures.style import SOFT, Entries
from analysis.selection.findings import Findings
from asymptotics.numerics.checks import Floats
from asymptotics.selection.kinds import KINDS

MOST_POINTS = 3000
FIT, OBSERVED, BARS = "#0b62a4", "#c2410c", "#c5ccd4"
POINTS: dict[str, Any] = {"marker": "o", "ls": ""}
CROSSES: dict[str, Any] = {
    "marker": "x",
    "ls": "",
    "color": OBSERVED,
    "ms": 5,
    "mew": 1.2,
    "clip_on": False,
    "in_layout": False,
}
FILLED: dict[str, Any] = {"color": BARS, "lw": 7}


def frame_of(values: Floats) -> tuple[float, float]:
    """The values' range with a margin, less the few that lie so far out as to flatten the rest."""
    skip = min(max(2, len(values) // 100), len(values) // 10)
    low, high = np.sort(values)[[skip, -1 - skip]]
    reach = 1.5 * (high - low) or math.inf
    near = values[(values >= low - reach) & (values <= high + reach)]
    margin = 0.06 * np.ptp(near) or 1.0
    return float(near.min() - margin), float(near.max() + margin)


def is_inside(values: Floats) -> np.ndarray:
    return values == values.clip(*frame_of(values))


def shortened(name: object, letters: int) -> str:
    """On one line. It loses its middle, since long names often differ only at one end."""
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in str(name)).split())
    return text if len(text) <= letters else f"{text[: letters // 2]}…{text[-((letters - 1) // 2) :]}"


def axis_label(name: object, letters: int = 26) -> str:
    """At most two lines of so many letters."""
    wrapped = (textwrap.wrap(shortened(name, kept), letters) for kept in range(2 * letters, 2, -1))
    return "\n".join(next(lines for lines in wrapped if len(lines) <= 2))


def scatter(ax: Axes, x: Floats, y: Floats, across: tuple[float, float] | None = None) -> None:
    """Fixes the frame. Rows beyond it become crosses on its edge."""
    across, up = across or frame_of(x), frame_of(y)
    inside = (x == x.clip(*across)) & (y == y.clip(*up))
    near, far = (
        np.random.default_rng(0).permutation(np.flatnonzero(rows))[:MOST_POINTS] for rows in (inside, ~inside)
    )
    size = float(np.clip(120 / math.sqrt(len(x)), 2.5, 12))
    ax.scatter(x[near], y[near], size, SOFT, alpha=0.55, linewidths=0, rasterized=True)
    ax.plot(x[far].clip(*across), y[far].clip(*up), **CROSSES)
    ax.set(xlim=across, ylim=up)
    ax.grid(False)


@dataclass(frozen=True)
class View:
    """Where fits are drawn, of which size, and under which labels. The default is the page's."""

    canvas: Canvas = field(default_factory=Canvas)
    size: int | None = None
    labels: Labels = None

    def sizes(self, selection: Findings) -> list[int]:
        """The size asked for, or else each that was tested and the next."""
        tested = [size for size in selection.fits if size <= selection.selected + selection.settled]
        return tested if self.size is None else [self.size]

    def panels(self, selection: Findings, xlabel: str, ylabel: str) -> Mapping[Axes, Any]:
        """A panel for each size, with the fit to draw in it."""
        sizes = self.sizes(selection)
        titles = [KINDS[selection.kind].count(size) if self.size is None else "" for size in sizes]
        axes = self.canvas.panels(titles, xlabel, ylabel, each="size")
        for ax, size, title in zip(axes, sizes, titles, strict=True):
            ax.locator_params(nbins=4)
            if title and size == selection.selected:
                ax.set_title(f"{title}: selected", weight="bold")
        return dict(zip(axes, map(selection.model_of, sizes), strict=True))

    def finish(self, curves: Entries, others: Entries | None = None) -> Figure:
        """The user's labels replace those of the `curves`."""
        named = dict(zip(renamed(self.canvas, curves, self.labels), curves.values(), strict=True))
        return self.canvas.finish(named | (others or {}), named)


def thinned(rows: int) -> str:
    """What a caption says of `scatter`."""
    return f" A random {MOST_POINTS:,} of the {rows:,} rows are drawn." if rows > MOST_POINTS else ""
