"""The look that all figures share. Figures are built outside pyplot, and rcParams are put back."""

import math
import textwrap
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter

from analysis.figures.series import Series
from analysis.growth.replicates import log_log
from analysis.wording import size_text

WIDTH = 7.0  # inches: the text width of a two-column page
BLUE, ORANGE = "#0173b2", "#d55e00"
INK, SOFT = "#1c2127", "#5f6670"
SOLID: dict[str, Any] = {"color": INK, "lw": 1.1}
DASHED: dict[str, Any] = {"color": INK, "lw": 1.1, "ls": "--"}
MEAN = "mean of sup Lₙ"
_MOST_ON_A_LOG_AXIS = 1e20  # the largest n over the smallest

_THEME: dict[Any, Any] = {
    **sns.axes_style("ticks"),
    **sns.plotting_context("paper"),
    **dict.fromkeys(("font.size", "axes.labelsize"), 9.5),
    **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "axes.titlesize"), 8.5),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.usetex"), False),
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.7),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 3),
    "font.family": "DejaVu Sans",  # ships with matplotlib, and has every symbol used here
    "text.parse_math": False,  # a dollar sign in a user's label stays a dollar sign
    "figure.labelsize": 9.5,
    "axes.titlelocation": "left",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e9ebee",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
}

Arguments = ParamSpec("Arguments")


def themed(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    @wraps(draw)
    def within_theme(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with matplotlib.rc_context(_THEME):
            figure = draw(*args, **kwargs)
        for ax in figure.axes:
            ax.minorticks_off()  # on log axes they outnumber all other artists, and slow the layout
        return figure

    return within_theme


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width` characters, none of which ends within "K = 0"."""
    return [
        line.replace("\u00a0", " ") for line in textwrap.wrap(text.replace(" = ", "\u00a0=\u00a0"), width)
    ]


def panels(titles: Sequence[str], xlabel: str, ylabel: str, sharey: bool = True) -> tuple[Figure, list[Axes]]:
    """A panel for each title, at most three in a row."""
    columns = 2 if len(titles) == 4 else min(len(titles), 3)
    rows = math.ceil(len(titles) / columns)
    height = 0.7 + rows * (2.6 if columns == 1 else 2.1)
    figure = Figure(figsize=(WIDTH if columns > 1 else 5.2, height), layout="constrained")
    axes: list[Axes] = []
    for index, title in enumerate(titles):
        ax = figure.add_subplot(rows, columns, index + 1, sharey=axes[0] if sharey and axes else None)
        lines = (part for line in title.splitlines() for part in wrap(line, min(60, 90 // columns)))
        ax.set_title("\n".join(lines))
        if index + columns >= len(titles):
            ax.set_xlabel(xlabel)
        if index % columns == 0:
            ax.set_ylabel(ylabel)
        elif sharey:
            ax.tick_params(labelleft=False)
        axes.append(ax)
    return figure, axes


def title(curve: Series) -> str:
    return f"{curve.name}\n(lower bound)" if curve.lower_bound else curve.name


def _marked_decades(decades: range) -> Sequence[int]:
    """Up to eight. Of very many, fewer and round ones, since their labels are long."""
    if len(decades) <= 16:
        return decades[:: math.ceil(len(decades) / 8) or 1]
    step = 5 * math.ceil(len(decades) / 21)
    marked = [k for k in decades if k % step == 0]
    return [decades[0], *marked] if marked[0] - decades[0] > 0.75 * step else marked


def size_axis(ax: Axes, sizes: pd.Series | np.ndarray) -> None:
    """An axis of n. Over very many decades it is of log log n, or the small sizes would crowd together."""
    wide = float(sizes.min()) >= 3 and float(sizes.max()) > _MOST_ON_A_LOG_AXIS * float(sizes.min())
    (log_log_axis if wide else log_axis)(ax, sizes)


def log_axis(ax: Axes, sizes: pd.Series | np.ndarray) -> None:
    """A logarithmic axis of n, marked at the powers of ten, or at its ends if it spans too few."""
    low, high = float(sizes.min()), float(sizes.max())
    decades = _marked_decades(range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1))
    margin = (high / low) ** 0.035 if high > low else 2.0
    ax.set_xscale("log")
    ax.set_xlim(low / margin, high * margin)
    _mark_sizes(ax, [10.0**k for k in decades] if len(decades) > 1 else sorted({low, high}))


def log_log_axis(ax: Axes, sizes: pd.Series | np.ndarray) -> None:
    """An axis of n on which log log n is straight. The sizes are at least 3."""
    low, high = float(sizes.min()), float(sizes.max())
    stretch = (math.log(high) / math.log(low)) ** 0.035 if high > low else 1.1
    ax.set_xscale(
        "function",
        functions=(lambda n: log_log(np.maximum(n, 2)), lambda x: np.exp(np.exp(np.minimum(x, 6)))),
    )
    ax.set_xlim(low ** (1 / stretch), high**stretch)
    marks = [1e2, 1e3, 1e4, 1e6, 1e9, 1e15] if high < 1e20 else [1e2, 1e4, 1e9, 1e30, 1e100]
    ticks = [n for n in marks if low <= n <= high]
    _mark_sizes(ax, ticks if len(ticks) > 1 else sorted({low, high}))


def _mark_sizes(ax: Axes, ticks: list[float]) -> None:
    ax.xaxis.set_major_locator(FixedLocator(ticks))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda n, _: size_text(n)))


def less_logs(text: str, logs: int | str) -> str:
    """Such as "sup Lₙ − 2 log n"."""
    return f"{text} − {'' if logs == 1 else f'{logs} '}log n" if logs else text


def band(ax: Axes, cells: pd.DataFrame, column: str, colour: Any, **line: Any) -> None:
    """A summary's `column` against n, in the band from its `low` to its `high`."""
    cells = cells.replace([-np.inf, np.inf], np.nan)
    if len(cells) > 1:
        ax.fill_between(cells["n"], cells["low"], cells["high"], color=colour, alpha=0.2, linewidth=0)
    else:
        ax.vlines(cells["n"], cells["low"], cells["high"], color=colour, alpha=0.4, linewidth=3)
    ax.plot(cells["n"], cells[column], color=colour, **line)


def key(figure: Figure, entries: dict[str, dict[str, Any]]) -> None:
    """A legend under the figure, from each label's line properties."""
    grey: dict[str, Any] = {"color": SOFT}
    handles = [Line2D([], [], **(grey | line)) for line in entries.values()]
    columns = int(np.clip(figure.get_figwidth() * 15.5 // (max(map(len, entries)) + 6), 1, len(entries)))
    rows = math.ceil(len(entries) / columns)
    figure.set_figheight(figure.get_figheight() + 0.18 * (rows - 1))
    columns = math.ceil(len(entries) / rows)
    figure.legend(handles, list(entries), loc="outside lower center", ncols=columns, columnspacing=1.4)
