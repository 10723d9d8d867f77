"""Profile plots: a line for each component, through its probabilities and means of the columns."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from analysis.figures.style import SOFT, in_theme
from analysis.report.document import Figure
from analysis.selection.drawing import shortened
from analysis.selection.mixture_fits.classes import Classes, Classified
from analysis.selection.mixture_fits.columns import Variable
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.numerics.checks import Floats

MOST_ENTRIES = 30
_OVERALL: dict[str, Any] = {"color": SOFT, "marker": "|", "ls": "", "ms": 8, "mew": 1.2}


class _Entry(NamedTuple):
    """A level's probability, or else a column's mean as a share of the way through its range."""

    variable: Variable
    level: int | None
    range: tuple[float, float] = (0.0, 1.0)

    @property
    def label(self) -> str:
        name = shortened(self.variable.name, 26)
        if self.level is not None:
            return f"{name} = {shortened(self.variable.levels[self.level], 16)}"
        low, high = (
            f"{end:,.0f}" if 1000 <= abs(end) < 1e7 else f"{end:.3g}".replace("-", "−") for end in self.range
        )
        return f"{name} ({low} to {high})"

    def _scaled(self, means: Any) -> Any:
        low, high = self.range
        return np.clip((means - low) / (high - low or 1.0), 0, 1)

    def of_components(self, mixture: Mixture) -> Floats:
        if self.level is None:
            return np.asarray(self._scaled(mixture.means[:, self.variable.position]))
        own = next(own for j, _, own in mixture.specification.discrete if j == self.variable.position)
        return mixture.others[:, own][:, self.level]

    def of_rows(self, weights: Floats) -> float:
        kept = self.variable.inside
        if self.level is None:
            return float(self._scaled(np.average(self.variable.values[kept], weights=weights[kept])))
        return float(np.average(self.variable.places[kept] == self.level, weights=weights[kept]))


def _with_ranges(entries: list[_Entry]) -> list[_Entry]:
    """Columns whose ranges are alike, such as the items of one scale, share one."""
    own = [entry.variable.values[entry.variable.inside] for entry in entries if entry.level is None]
    ends = np.array([(values.min(), values.max()) for values in own])
    if own and np.ptp(ends) <= 2 * np.ptp(ends, axis=1).min():
        ends[:] = ends.min(), ends.max()
    ranges = map(tuple, ends)
    return [entry._replace(range=next(ranges)) if entry.level is None else entry for entry in entries]


def _entries(classes: Classes) -> list[_Entry]:
    """Categories go by level. Where that is too many, those that are numbers go by their means."""
    for as_means in (False, True):
        entries = []
        for one in classes.variables:
            count = len(one.law.levels)
            by_mean = not count or (as_means and count > 2 and not one.texts)
            entries += [_Entry(one, None)] if by_mean else [_Entry(one, k) for k in range(count == 2, count)]
        if len(entries) <= MOST_ENTRIES:
            break
    return _with_ranges(entries)


def _draw(ax: Axes, classes: Classes, fit: Classified, entries: list[_Entry]) -> None:
    places = np.arange(len(entries))
    values = np.array([entry.of_components(fit.mixture) for entry in entries])
    values[~np.array([fit.has(entry.variable.observed, classes.weights) for entry in entries])] = np.nan
    ax.plot([entry.of_rows(classes.weights) for entry in entries], places, **_OVERALL)
    # Where columns have several levels, a line joins those of one column only.
    starts = np.flatnonzero(np.diff([entry.variable.position for entry in entries])) + 1
    breaks = starts if len(starts) + 1 < len(entries) else starts[:0]
    for own, colour in zip(values.T, fit.colours, strict=True):
        line = (np.insert(1.0 * one, breaks, np.nan) for one in (own, places))
        ax.plot(*line, color=colour, marker="o", lw=1.0, ms=3.5)
    ax.hlines(breaks - 0.5, -1, 2, colors="#d9dde2", lw=0.6)
    ax.set(xlim=(-0.05, 1.05))
    ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    ax.grid(False)


def _most_varied(entries: list[_Entry], mixture: Mixture) -> list[_Entry]:
    values = np.array([entry.of_components(mixture) for entry in entries])
    variances = (values - (values @ mixture.weights)[:, None]) ** 2 @ mixture.weights
    return [entries[i] for i in np.sort(np.argsort(-variances.round(12), kind="stable")[:MOST_ENTRIES])]


@in_theme
def _plot(classes: Classes, entries: list[_Entry], of_sizes: bool) -> Canvas:
    measures = " or ".join(
        sorted({"scaled mean" if entry.level is None else "probability" for entry in entries})
    )
    canvas = classes.view.canvas
    if of_sizes:
        fits = [*map(classes.under, classes.view.panels(classes.selection, measures, "").values())]
    else:
        fits = [classes.selected]
        canvas.panels([""], measures, "")
    if not canvas.is_narrow:
        canvas.figure.set_figwidth(canvas.width)
    for ax, fit in zip(canvas.axes, fits, strict=True):
        _draw(ax, classes, fit, entries)
        ax.tick_params(axis="y", length=0)
    canvas.name_rows([entry.label for entry in entries])
    return classes.finish({"all rows": _OVERALL}, of_sizes)


def _profiles(name: str, classes: Classes, of_sizes: bool) -> Figure:
    every = _entries(classes)
    entries = _most_varied(every, classes.selected.mixture)
    caption = f"The components' profiles in {'each' if of_sizes else 'the selected'} mixture."
    if any(entry.level is not None for entry in entries):
        caption += " For a level, the point is its probability in that component."
    if any(entry.level is None for entry in entries):
        caption += " A mean is scaled to the range in brackets, from 0 at its low end to 1 at its high end."
    if len(entries) < len(every):
        kept = "in which the selected components differ most" if classes.selection.selected > 1 else "first"
        caption += f" Of {len(every)} entries, these are the {len(entries)} {kept}."
    return Figure(name, caption, _plot(classes, entries, of_sizes))


def profiles(classes: Classes) -> Figure:
    return _profiles("fits", classes, of_sizes=True)


def selected_profile(classes: Classes) -> Figure:
    return _profiles("profile", classes, of_sizes=False)
