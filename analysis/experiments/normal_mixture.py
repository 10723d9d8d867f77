"""The normal mixture with unknown parameters, K + 1 components against K."""

from collections.abc import Iterator
from dataclasses import replace

from matplotlib.figure import Figure

from analysis.figures import plot_growth
from analysis.figures.series import Series
from analysis.growth.laws import FORMULAS
from analysis.report.blocks import estimates, figures, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means
from analysis.wording import estimate

POSITION = 44

_THEORY = (
    "The paper names normal mixtures among the models whose ratio diverges, and gives no rate. With free "
    "variances the likelihood is unbounded, so both fits keep their variances above a floor: this is a "
    "constrained likelihood. The value is also a difference of two searches. For K = 1 the smaller fit is "
    "exact, and the value is a lower bound; for a larger K it is one only if the smaller search has found "
    "its maximum. A search of fixed effort misses more of the narrow components as n grows, so the "
    "supremum may grow faster than these values."
)


def _named(curve: Series) -> Series:
    size = int(curve.settings["components"])
    gap = f", {curve.settings['separation']:g} apart" if size > 1 else ""
    variances = "one variance" if curve.settings["tied"] else "free variances"
    name = f"K = {size}{gap}, {variances}"
    return replace(curve, name=name, settings=curve.settings | {"curve": name})  # a colour for each


def _plot(curves: list[Series]) -> Figure:
    figure = plot_growth(curves)
    figure.axes[0].set_ylabel("mean gain in log likelihood")
    return figure


def sections(run: Run) -> Iterator[Section]:
    own = (curve for curve in run.curves() if curve.settings.get("model") == "normal-mixture")
    if not (curves := [_named(curve) for curve in own if {"components", "tied"} <= set(curve.settings)]):
        return
    data = for_each(curves, lambda curve: means(curve.rows))
    caption = "The log likelihood gained by component K + 1, ± one Monte Carlo standard error."
    readable = shown(data, {"Mean": estimates(data, "mean")})
    blocks: list[Block] = [Paragraph(_THEORY)]
    blocks += figures("normal-mixture", "The mean gain of component K + 1.", _plot, curves)
    slopes = []
    for curve in curves:
        if fit := curve.growth:
            laws = ", ".join(FORMULAS[law] for law in fit.plausible)
            slope = estimate(fit.slope, fit.slope_se, 3)
            slopes.append(f"For {curve.name}, the slope on log n is {slope} (laws that fit: {laws}).")
    blocks += [Paragraph(" ".join(slopes))] * bool(slopes)
    blocks.append(Table("normal-mixture", caption, data, readable, supplement=bool(run.verdicts)))
    yield Section("A normal mixture with unknown parameters", blocks)
