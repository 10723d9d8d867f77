"""The mean of sup L_n against log n, with each curve named where it ends."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.optimize import isotonic_regression

from analysis.figures.references import parameter_count
from analysis.figures.series import Data, Series, drawable
from analysis.figures.style import INK, MEAN, SOFT, WIDTH, band, key, size_axis, themed, wrap
from analysis.growth.fit import Growth
from analysis.growth.laws import FORMULAS
from analysis.summaries import means
from analysis.wording import estimate

LINE = 11.0  # points from one line of a label to the next
_LEADER: dict[str, Any] = {"lw": 0.9, "ls": (0, (1, 2.5))}


class _Label(NamedTuple):
    height: float  # where the curve meets the right edge
    name: list[str]
    note: str
    colour: str

    @property
    def points(self) -> float:
        return LINE * (len(self.name) + bool(self.note) + 0.35)


def _note(curve: Series, fit: Growth | None) -> str:
    parts = []
    if fit is not None:
        law = FORMULAS[fit.law].replace("γ", f"{fit.exponent:.2f}")
        parts.append(law if fit.decisive else f"{law}?")
        if "log" in fit.plausible and np.isfinite(fit.delta_se):
            parts.append(f"δ = {estimate(fit.delta, fit.delta_se)}")
    return ": ".join(filter(None, ["lower bound" * curve.lower_bound, ", ".join(parts)]))


def _draw(ax: Axes, curve: Series, largest: float) -> _Label:
    cells, fit = means(curve.rows).dropna(subset="mean"), curve.growth
    face = "white" if curve.lower_bound else curve.colour
    band(ax, cells, "mean", curve.colour, ls="", marker=curve.marker, ms=4.2, mfc=face, mew=1.0, zorder=3)
    end = cells["mean"].iloc[-1]
    if fit is not None:
        sizes = np.geomspace(curve.fitted_rows["n"].min(), cells["n"].max(), 80)
        ax.plot(sizes, fit.predict(sizes), color=curve.colour, lw=1.4)
        beyond = np.geomspace(sizes[-1], largest, 40)
        # A power, continued, would dwarf everything that was measured. A law in doubt is not continued.
        continued = fit.decisive and fit.law != "power"
        leader = fit.predict(beyond) if continued else np.full(40, fit.predict(sizes[-1]))
    else:
        beyond, leader = np.array([cells["n"].max(), largest]), np.full(2, end)
    ax.plot(beyond, leader, color=curve.colour, **_LEADER)
    return _Label(leader[-1], wrap(curve.name, 32), _note(curve, fit), curve.colour)


def _place(figure: Figure, ax: Axes, labels: list[_Label]) -> None:
    """Set the labels in the right margin, as near their curves as they can be without touching."""
    labels = sorted(labels, key=lambda label: label.height)
    room = np.array([label.points for label in labels])
    axis = max(3.5 * 72, 1.1 * room.sum())
    figure.set_figheight(axis / 72 + 0.85)
    bottom, top = ax.get_ylim()
    wanted = (np.array([label.height for label in labels]) - bottom) / (top - bottom)
    stacked = (np.cumsum(room) - room / 2) / axis
    centres = stacked + isotonic_regression(wanted - stacked).x.clip(0, 1 - room.sum() / axis)
    for label, start, centre in zip(labels, wanted, centres, strict=True):
        lines = [(line, label.colour, "bold") for line in label.name]
        lines += [(label.note, SOFT, "normal")] * bool(label.note)
        first = centre + (len(lines) - 1) * LINE / 2 / axis
        leader = [1, 1.03, 1.04], [start, first, first]
        ax.plot(*leader, color=label.colour, lw=0.6, transform=ax.transAxes, clip_on=False)
        for index, (text, colour, weight) in enumerate(lines):
            place = 1.05, first - index * LINE / axis
            ax.text(*place, text, color=colour, weight=weight, size=8.5, va="center", transform=ax.transAxes)


def wilks_dimensions(series: list[Series]) -> set[int]:
    """The degrees of freedom of the χ² lines: none if no curve has a known number of parameters."""
    regular = [curve for curve in series if curve.settings.get("model") == "regular"]
    counts = {count for curve in regular or series if (count := parameter_count(curve.settings))}
    return counts if regular or not counts else {max(counts)}


def _key_entries(series: list[Series]) -> dict[str, dict[str, Any]]:
    """Enough to read the figure without its caption."""
    entries: dict[str, dict[str, Any]] = {}
    if not all(curve.lower_bound for curve in series):
        entries["mean"] = {"marker": "o", "ms": 4.2, "ls": ""}
    if any(curve.lower_bound for curve in series):
        entries["lower bound"] = {"marker": "o", "ms": 4.2, "ls": "", "mfc": "white"}
    entries["95% band"] = {"lw": 6, "alpha": 0.25, "solid_capstyle": "butt"}
    if any(curve.growth for curve in series):
        entries |= {"fitted law": {}, "not simulated": _LEADER}
    return entries


@themed
def plot_growth(table: Data, dimension: int | None = None) -> Figure:
    """Mean sup L_n against n, with 95% bands, the best-fitting law of each curve, and the mean of χ² / 2.

    Open markers are lower bounds, and "?" marks a law that the data do not tell from its rivals.
    `dimension` is that of χ²: by default the regular model's, or else the largest number of parameters.
    """
    series = drawable(table)
    sizes = pd.concat([curve.rows["n"] for curve in series])
    figure = Figure(figsize=(WIDTH, 4.0), layout="constrained")
    ax = figure.add_subplot(xlabel="sample size n (logarithmic scale)", ylabel=MEAN)
    size_axis(ax, sizes)
    labels = [_draw(ax, curve, ax.get_xlim()[1]) for curve in series]
    for d in sorted(wilks_dimensions(series) if dimension is None else {dimension}):
        ax.axhline(d / 2, color=INK, lw=0.9, ls=(0, (5, 3)), zorder=2.5)
        regular = {"model": "regular", "dimension": d}
        if own := [at for at, curve in enumerate(series) if regular.items() <= curve.settings.items()]:
            labels[own[0]] = labels[own[0]]._replace(note=f"{labels[own[0]].note} (dashed: χ² mean)".strip())
        else:
            labels.append(_Label(d / 2, [f"Mean of χ²({d}) / 2"], "", INK))
    heights = [label.height for label in labels]
    ax.set_ylim(min(0, ax.dataLim.y0), max(ax.get_ylim()[1], 1.05 * max(heights)))
    ax.locator_params(axis="y", steps=[1, 2, 5, 10])
    _place(figure, ax, labels)
    if any(curve.growth and not curve.growth.decisive for curve in series):
        place: dict[str, Any] = {
            "xycoords": "axes fraction",
            "xytext": (0, -26),
            "textcoords": "offset points",
        }
        ax.annotate("? = another law also fits", (1.05, 0), color=SOFT, size=8, **place)
    key(figure, _key_entries(series))
    return figure
