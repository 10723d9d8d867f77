"""With bounded weights the unit tangents are a compact set, Theorem 1 does not apply, and sup L_n converges.

Its limit is the supremum of U^2 / 2 over a Gaussian process, which the study `limit` draws.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import matplotlib.figure
import numpy as np
import pandas as pd

from analysis.claims.claim import Case, Claim, Curves, replicates_of
from analysis.claims.rules import STANDARD_ERRORS, Finding, Rule, not_judged, upper_half
from analysis.figures.series import COLOURS
from analysis.figures.style import DASHED, INK, MEAN, SOFT, SOLID, band, key, panels, size_axis, themed
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates
from analysis.report.blocks import counts, estimates
from analysis.report.document import Block, Figure, Table
from analysis.report.run import Run
from analysis.summaries import mean_with_error, means, probability_below, proportion_with_error, quantiles
from analysis.tables import curves, select
from analysis.verdicts import Tables
from analysis.wording import estimate, subject
from asymptotics.conic.stock_tangents import hartigan_tangents

MARGIN = 0.2  # as a share of the limit's mean
LEVEL = 0.05
UNBOUNDED = {"hartigan": ("hartigan", "hartigan-far"), "bell": ("bell",), "network": ("one-step",)}


@dataclass(frozen=True, eq=False)
class BoundedModel:
    """A bounded model's replicates, those of its limit process, and those of the model without a bound."""

    name: str
    model: str
    bounded: pd.DataFrame
    limit: pd.DataFrame
    unbounded: pd.DataFrame
    davies: float | None  # the point that the limit exceeds with probability at most LEVEL


@cache
def _davies_point(bound: float) -> float:
    return float(hartigan_tangents(bound).davies().quantile(1 - LEVEL))


def comparisons(tables: Tables) -> Iterator[BoundedModel]:
    for settings, rows in curves(tables["bounded"]):
        model, bound = settings["model"], float(settings["bound"])
        limit = tables["limit"][(tables["limit"]["family"] == model) & (tables["limit"]["within"] == bound)]
        free = replicates_of(tables, UNBOUNDED[model])
        free = select(free, true_units=0) if model == "bell" else free
        davies = _davies_point(bound) if model == "hartigan" else None
        yield BoundedModel(subject(settings), model, rows, limit, free, davies)


def _reaches_limit(rows: pd.DataFrame, limit: pd.DataFrame, davies: float | None) -> Finding:
    if len(limit) < 100 or limit["value"].isna().any():
        return not_judged("The limit process has under 100 draws, or a failed one.")
    late = upper_half(rows)
    found, target = (mean_with_error(part["value"].to_numpy(float)) for part in (late, limit))
    gap, error = found["mean"] - target["mean"], math.hypot(found["se"], target["se"])
    growth = slope(Replicates.of(late))
    rises = growth.low(STANDARD_ERRORS) > 0
    numbers = {"gap": gap, "gap_se": error, "late_slope": growth.value, "late_slope_se": growth.se}
    finding = (
        f"In the upper half the mean is {estimate(found['mean'], found['se'])}, against the limit's "
        f"{estimate(target['mean'], target['se'])}, and its slope on log n is "
        f"{estimate(growth.value, growth.se, 3)}."
    )
    too_often = False
    if davies is not None:
        share = proportion_with_error(late["value"].to_numpy(float) > davies)
        too_often = share["probability"] > LEVEL + STANDARD_ERRORS * share["se"]
        numbers |= {"above_davies": share["probability"], "above_davies_se": share["se"]}
        percent = estimate(100 * share["probability"], 100 * share["se"], 1)
        finding += f" Davies' {LEVEL:.0%} point is exceeded in {percent}% of samples."
    margin = MARGIN * target["mean"]
    if abs(gap) + STANDARD_ERRORS * error <= margin and not rises and not too_often:
        return Finding("supported", finding, numbers)
    refuted = rises and gap - STANDARD_ERRORS * error > margin
    return Finding("contradicted" if refuted else "inconclusive", finding, numbers)


def _against_limit(model: str, case: Case, tables: Tables) -> Iterator[Case]:
    """The curve, with the limit process of the bounded `model`."""
    for found in comparisons(tables):
        if found.model == model:
            yield case._replace(given={"limit": found.limit, "davies": found.davies})


reaches_limit = Rule(
    "Over the upper half of the range of log n, let m be the mean and s′ its slope on log n. Let m₀ be the "
    f"mean of the limit process. A curve is supported if |m − m₀| + {STANDARD_ERRORS:g} se ≤ {MARGIN:g} m₀ "
    f"and s′ ≤ {STANDARD_ERRORS:g} se. For Hartigan's mixture, the share of samples above the {LEVEL:.0%} "
    f"point of Davies' bound must also be ≤ {LEVEL:g} + {STANDARD_ERRORS:g} se; bells and units have several "
    f"parameters, and no such bound. A curve is contradicted if m − m₀ − {STANDARD_ERRORS:g} se > {MARGIN:g} "
    f"m₀ and s′ > {STANDARD_ERRORS:g} se. The values are lower bounds from searches. Each control is the "
    "same kind of model without its bound.",
    _reaches_limit,
)


@themed
def plot_convergence(cases: Sequence[BoundedModel]) -> matplotlib.figure.Figure:
    """The mean with and without the bound, beside that of the limit process."""
    figure, axes = panels([case.name for case in cases], "n", MEAN, sharey=False)
    for ax, case in zip(axes, cases, strict=True):
        free = case.unbounded[case.unbounded["n"].between(case.bounded["n"].min(), case.bounded["n"].max())]
        if len(free):
            band(ax, means(free), "mean", SOFT, ls=":")
        band(ax, means(case.bounded), "mean", COLOURS[case.model], marker="o")
        limit = means(case.limit).iloc[0]
        ax.axhspan(limit["low"], limit["high"], color=INK, alpha=0.12, linewidth=0)
        ax.axhline(limit["mean"], **SOLID)
        ax.set_ylim(bottom=0)
        size_axis(ax, case.bounded["n"])
        ax.set_xticks(ax.get_xticks()[:: 1 + len(ax.get_xticks()) // 6])
    key(figure, {"bounded": {"marker": "o"}, "limit process": SOLID, "no bound": {"color": SOFT, "ls": ":"}})
    return figure


@themed
def plot_limit_tails(cases: Sequence[BoundedModel]) -> matplotlib.figure.Figure:
    """The upper tail over the larger sizes, beside the limit process's and Davies' bound."""
    figure, axes = panels([case.name for case in cases], "M", "P(sup Lₙ > M)")
    levels = np.linspace(0, 6, 61)
    for ax, case in zip(axes, cases, strict=True):
        late = upper_half(case.bounded) if case.bounded["n"].nunique() > 1 else case.bounded
        for rows, colour, alpha in ((late, COLOURS[case.model], 0.35), (case.limit, INK, 0.15)):
            below = probability_below(rows[["value"]].assign(n=1), levels.tolist())
            ax.fill_between(levels, 1 - below["high"], 1 - below["low"], color=colour, alpha=alpha, lw=0)
        ax.plot(levels, 1 - below["probability"], **SOLID)
        if case.davies is not None:
            ax.plot(levels, hartigan_tangents(case.bounded["bound"].iloc[0]).davies().tail(levels), **DASHED)
        ax.set(yscale="log", ylim=(3e-3, 1.1))
    entries = {"bounded, 95% band": {"lw": 6, "alpha": 0.35}, "limit process": SOLID}
    key(figure, entries | {"Davies' bound": DASHED})
    return figure


def _summary(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[["n", "value"]]
    points = quantiles(rows, [1 - LEVEL])
    return means(rows).assign(q95=points["quantile"], q95_se=points["se"])


def _figure(run: Run) -> Iterator[Block]:
    cases = [case for case in comparisons(run.tables) if len(case.limit)]
    if not cases:
        return
    caption = (
        "With a bound the mean settles at that of the limit process. Without one it keeps rising; for one "
        "unit, that curve is the exact step. Bands are 95% intervals."
    )
    yield Figure("convergence", caption, plot_convergence(cases))
    caption = "P(sup Lₙ > M), pooled over the upper half of the range of log n, in 95% bands."
    yield Figure("limit-tails", caption, plot_limit_tails(cases))
    parts = [
        part.assign(curve=case.name, davies=case.davies or float("nan"))
        for case in cases
        for part in (_summary(case.bounded), _summary(case.limit).assign(n=float("inf")))
    ]
    data = pd.concat(parts, ignore_index=True)
    columns = {
        "Model": data["curve"],
        "n": [f"{n:,.0f}".replace("inf", "limit") for n in data["n"]],
        "Mean": estimates(data, "mean"),
        "95% point": estimates(data, "q95", "q95_se"),
        "Davies": data["davies"].round(2),
    }
    caption = "sup Lₙ under a bound (lower bounds from searches), its limit, and Davies' 95% point."
    yield Table("bounded-limits", caption, data, pd.DataFrame(columns | counts(data)), supplement=True)


CLAIM = Claim(
    name="bounded",
    title="Bounded weights: sup Lₙ converges",
    statement="If μ, or every hidden weight, is bounded, sup L_n converges in law to the supremum of U² / 2, "
    "where U is the Gaussian limit of U_n. If α is one number, Davies' bound holds for the tail.",
    rule=reaches_limit,
    cases=tuple(
        Curves(("bounded",), {"model": [model]}, partial(_against_limit, model)) for model in UNBOUNDED
    ),
    controls=tuple(
        Curves(studies, {"true_units": [None, 0]}, partial(_against_limit, model))
        for model, studies in UNBOUNDED.items()
    ),
    references=("limit", *(name for studies in UNBOUNDED.values() for name in studies)),
    figure=_figure,
)
