"""The look that all figures share. Figures are built outside pyplot, and rcParams are put back."""

import math
import textwrap
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec, cast

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter

from analysis.figures.series import Series
from analysis.figures.text import FONT, Font
from analysis.growth.replicates import log_log
from analysis.wording import size_text

WIDTH = 7.0  # inches: the text width of a two-column page
BLUE, ORANGE = "#0173b2", "#d55e00"
INK, SOFT = "#1c2127", "#5f6670"
SOLID: dict[str, Any] = {"color": INK, "lw": 1.1}
DASHED: dict[str, Any] = {"color": INK, "lw": 1.1, "ls": "--"}
MEAN = "mean of sup Lₙ"
_KEY_FONT = Font(8.5)
_MOST_ON_A_LOG_AXIS = 1e20  # the largest n over the smallest

_THEME: dict[Any, Any] = {
    **{name: value for name, value in sns.axes_style("ticks").items() if not name.startswith("font.")},
    **sns.plotting_context("paper"),
    **dict.fromkeys(("font.size", "axes.labelsize"), 9.5),
    **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "axes.titlesize"), 8.5),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.usetex"), False),
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.7),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 3),
    "font.family": FONT,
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


Entries = dict[str, dict[str, Any]]  # a legend: each label's line properties


def in_theme(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    @wraps(draw)
    def within_theme(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with matplotlib.rc_context(_THEME):
            return draw(*args, **kwargs)

    return within_theme


def themed(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """For a plot that always makes its own figure. One that may get a user's axes uses a `Canvas`."""

    @wraps(draw)
    def without_minor_ticks(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        figure = draw(*args, **kwargs)
        for ax in figure.axes:
            ax.minorticks_off()  # on log axes they outnumber all other artists, and slow the layout
        return figure

    return in_theme(without_minor_ticks)


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width` characters, none of which ends within "K = 0"."""
    return [
        line.replace("\u00a0", " ") for line in textwrap.wrap(text.replace(" = ", "\u00a0=\u00a0"), width)
    ]


def panels(titles: Sequence[str], xlabel: str, ylabel: str, sharey: bool = True) -> tuple[Figure, list[Axes]]:
    """A panel for each title, at most three in a row."""
    letters = min(60, 90 // _columns(len(titles)))
    wrapped = [
        "\n".join(part for line in title.splitlines() for part in wrap(line, letters)) for title in titles
    ]
    axes = grid(wrapped, xlabel, ylabel, sharey)
    return cast(Figure, axes[0].figure), axes


def _columns(count: int) -> int:
    return 2 if count == 4 else min(count, 3)


def grid(
    titles: Sequence[str],
    xlabel: str,
    ylabel: str,
    sharey: bool,
    columns: int | None = None,
    size: tuple[float, float] | None = None,
) -> list[Axes]:
    """The panels of a new figure. Only those at its edges have their axes labelled."""
    columns = columns or _columns(len(titles))
    rows = math.ceil(len(titles) / columns)
    size = size or ((WIDTH, 0.7 + 2.1 * rows) if columns > 1 else (5.2, 0.7 + 2.6 * rows))
    figure = Figure(figsize=size, layout="constrained")
    axes: list[Axes] = []
    for index, title in enumerate(titles):
        ax = figure.add_subplot(rows, columns, index + 1, sharey=axes[0] if sharey and axes else None)
        ax.set_title(title)
        if index + columns >= len(titles):
            ax.set_xlabel(xlabel)
        if index % columns == 0:
            ax.set_ylabel(ylabel)
        elif sharey:
            ax.tick_params(labelleft=False)
        axes.append(ax)
    return axes


def title(curve: Series) -> str:
    return f"{curve.name}\n(lower bound)" if curve.label != curve.name else curve.name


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


def probability_axis(ax: Axes) -> None:
    """Its ticks end at 1, even if the axis grows to hold a legend."""
    ax.set(ylim=(-0.03, 1.03), yticks=np.linspace(0, 1, 5))
    ax.yaxis.set_major_formatter("{x:g}")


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


def handles(entries: Entries) -> list[Line2D]:
    grey: dict[str, Any] = {"color": SOFT, "solid_capstyle": "butt"}
    return [Line2D([], [], **(grey | line)) for line in entries.values()]


def key(figure: Figure, entries: Entries, font: Font = _KEY_FONT) -> None:
    """A legend under the figure, which grows by what the legend needs beyond one line."""
    room = 72 * figure.get_figwidth() - font.size
    names = [font.wrap(name, room - 2.6 * font.size) for name in entries]
    columns = font.columns(names, room + 1.2 * font.size, beside=3.6)
    style: dict[str, Any] = {
        "columnspacing": 1.2,
        "handlelength": 1.8,
        "handletextpad": 0.6,
        "labelspacing": 0.35,
    }
    legend = figure.legend(
        handles(entries), names, loc="outside lower center", ncols=columns, fontsize=font.size, **style
    )
    for text in legend.get_texts():
        font.apply(text)
    lines = max(part.sum() for part in np.array_split([name.count("\n") + 1.2 for name in names], columns))
    figure.set_figheight(figure.get_figheight() + (lines - 1.2) * 1.2 * font.size / 72)
