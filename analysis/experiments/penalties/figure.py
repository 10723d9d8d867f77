"""The paper's Tables 1 and 2: the error and the size of the output weights against lambda."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator

from analysis.experiments.penalties.table import (
    METHODS,
    NONE,
    PENALTIES,
    UNIT,
    Comparison,
    against_strength,
    chosen,
)
from analysis.figures.series import COLOURS
from analysis.figures.style import SOFT, key, panels, themed

_LINES = {
    "conic": {"color": COLOURS["network"], "marker": "o"},
    "decay": {"color": COLOURS["interval"], "marker": "s"},
}
_RING = {"marker": "o", "ms": 9, "mfc": "none", "ls": ""}


def _plot(cases: Sequence[Comparison], measure: str, statistic: str, unit: float, label: str) -> Figure:
    figure, axes = panels([f"{case.truth}, n = {case.n:,}" for case in cases], "λ", label)
    for ax, case in zip(axes, cases, strict=True):
        # One wild fit can put the mean with no penalty many decades above the rest.
        ax.axhline(against_strength(case.main, NONE, measure)["median"][0] / unit, color=SOFT, ls="--", lw=1)
        for penalty in PENALTIES:
            curve = against_strength(case.main, penalty, measure).set_index("strength") / unit
            colour, strength = _LINES[penalty]["color"], chosen(case)[penalty]
            ax.plot(curve[statistic], color=colour, marker=_LINES[penalty]["marker"])
            ax.plot(strength, curve[statistic][strength], color=colour, marker="o", ms=9, mfc="none")
            if statistic == "mean":
                ax.fill_between(curve.index, curve["low"], curve["high"], color=colour, alpha=0.2, lw=0)
        ax.set(xscale="log", yscale="log")
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if statistic == "mean" else (1,)))
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    lines = {METHODS[name]: line for name, line in _LINES.items()}
    key(figure, {f"{METHODS[NONE]} (median)": {"ls": "--"}, **lines, "pilot's choice": _RING})
    return figure


@themed
def plot_errors(cases: Sequence[Comparison]) -> Figure:
    return _plot(cases, "error", "mean", UNIT, "mean squared error / 10⁻⁴")


@themed
def plot_heights(cases: Sequence[Comparison]) -> Figure:
    return _plot(cases, "height", "median", 1, "median of ‖b‖")
