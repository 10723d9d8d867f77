"""Each test's null distribution beside χ²."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, renamed
from analysis.figures.style import INK, Entries, in_theme
from analysis.selection.drawing import (
    BARS,
    FILLED,
    FIT,
    OBSERVED,
)
from analysis.selection.findings import Findings, SizeTest, p_text
from asymptotics.numerics.checks import Floats

_DASHED: dict[str, Any] = {"color": INK, "lw": 1.0, "ls": (0, (5, 3))}
_LARGE_TABLE = 2000
_STATISTIC: dict[str, Any] = {"color": OBSERVED, "lw": 1.0, "ls": ":"}


def _is_lowered(test: SizeTest) -> bool:
    """Whether the observed evidence is visibly below its statistic."""
    return test.evidence < test.statistic - 0.005


class _Ratios(NamedTuple):
    """The draws' 2 log LR, as far as they are shown."""

    shown: list[Floats]  # for each test
    apart: bool  # whether they differ from the evidence
    first: int | None  # how many draws they stop at, if some test has more


def _ratios(selection: Findings, tests: Sequence[SizeTest]) -> _Ratios:
    """Where each needs a search, those of the first 99 draws, or of 19 for a large table."""
    most = 99 if selection.x.size <= _LARGE_TABLE else 19
    shown = [test.ratios(min(test.draws, most)) if callable(test.ratios) else test.ratios for test in tests]
    pairs = list(zip(tests, shown, strict=True))
    apart = any((abs(test.drawn_evidence[: len(own)] - own) > 0).any() for test, own in pairs)
    return _Ratios(shown, apart, most if any(len(own) < test.draws for test, own in pairs) else None)


def caption(selection: Findings) -> str:
    """For the figure of all the tests."""
    ratios, law = _ratios(selection, selection.tests), "the χ² density"
    text, compared = f"Each test's draws, beside {law}", "the draws lie"
    if ratios.apart:
        which = f"the first {ratios.first} draws, since each needs a search" if ratios.first else "the draws"
        text = f"The bars are the evidence in each test's draws, and the outline is 2 log LR in {which}. "
        text, compared = f"{text}Beside them is {law}", "the outline lies"
    text += (
        f" with a degree of freedom for each added parameter. Where {compared} to the right of χ², a χ² test "
        "rejects too often. The last bar holds any larger draws."
    )
    if not selection.ranks_ratio:
        text += " The observed value is the evidence, which may differ from the statistic."
    return text


def _null(ax: Axes, test: SizeTest, freedom: int, ratios: Floats | None) -> None:
    made = ~np.isnan(test.drawn_evidence)
    evidence, law = test.drawn_evidence[made], stats.chi2(freedom)
    end = max(law.ppf(0.995), np.quantile(evidence, 0.99) if len(evidence) else 0)
    on_scale = test.evidence <= 1.6 * end
    end = 1.1 * max(end, test.evidence if on_scale else 0)
    edges = np.linspace(0, end, int(np.clip(2 * math.sqrt(len(evidence)), 12, 36)))

    def heights(values: Floats) -> Floats:
        return np.histogram(values.clip(0, end), edges)[0] / max(1, len(values)) / edges[1]

    bars, grid = heights(evidence), np.linspace(end / 60, end, 300)
    ax.stairs(bars, edges, fill=True, color=BARS)
    if ratios is not None:
        ax.stairs(heights(ratios[~np.isnan(ratios)]), edges, color=FIT, lw=0.9)
    ax.plot(grid, law.pdf(grid), **_DASHED)
    ax.set(xlim=(0, end), ylim=(0, 1.22 * ax.get_ylim()[1]))
    ax.locator_params(nbins=5)
    top = ax.get_ylim()[1]  # heights are in data, so that a legend can go above them
    if on_scale:
        ax.plot([test.evidence] * 2, [0, 0.87 * top], color=OBSERVED, lw=1.5, clip_on=False)
    if _is_lowered(test) and test.statistic <= end:
        ax.plot([test.statistic] * 2, [0, 0.87 * top], **_STATISTIC)
    place = min(test.evidence / end, 1.0)
    text = f"{test.evidence:z,.1f}" if on_scale else f"{test.evidence:,.1f}, off the scale →"
    side = "left" if place < 0.1 else "center" if place < 0.85 else "right"
    ax.text(place * end, 0.9 * top, text, color=OBSERVED, fontsize=8.5, ha=side)


@in_theme
def plot_nulls(
    selection: Findings,
    size: int | None = None,
    *,
    ax: Where = None,
    labels: Labels = None,
    width: float | None = None,
) -> Figure:
    """For each test a histogram of the draws, the χ² density, and the observed value."""
    tests, canvas = [test for test in selection.tests if size in (None, test.null)], Canvas(ax, width)
    if not tests:
        raise ValueError(f"nothing to draw: the sizes tested are {[test.null for test in selection.tests]}")
    ratios, apart, first = _ratios(selection, tests)
    titles = [
        f"{test.null} against {test.null + 1}: p = {p_text(test.p_value, selection.level)}\n"
        f"{test.draws:,} draw{'s' * (test.draws > 1)}; χ²({selection.freedom(test.null)})"
        for test in tests
    ]
    axes = canvas.panels(titles, "evidence" if apart else "2 log LR", "density", sharey=False, each="test")
    for panel, test, shown in zip(axes, tests, ratios, strict=True):
        _null(panel, test, selection.freedom(test.null), shown if apart else None)
    outline = f"2 log LR of the first {first}" if first else "their 2 log LR"
    draws = {"draws' evidence": FILLED, outline: {"color": FIT}} if apart else {"draws": FILLED}
    observed = {"observed": {"color": OBSERVED}}
    if lowered := [panel for panel, test in zip(axes, tests, strict=True) if _is_lowered(test)]:
        observed = {"observed evidence": {"color": OBSERVED}}
        if any(line.get_linestyle() == _STATISTIC["ls"] for panel in lowered for line in panel.lines):
            observed["its statistic"] = _STATISTIC
    entries: Entries = draws | {"χ²": _DASHED} | observed
    return canvas.finish(dict(zip(renamed(canvas, entries, labels), entries.values(), strict=True)))
