"""The figures and tables behind Theorem 1, and behind the convergence under a bound."""

from collections.abc import Iterator

import pandas as pd

from analysis.claims import bounded, theorem_1
from analysis.figures.tangents import plot_convergence, plot_limit_tails, plot_vanishing_tangents
from analysis.report.blocks import estimates, in_claim
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means, quantiles
from analysis.tables import curves

POSITION = 21  # after the sections that it adds to


def _counts(data: pd.DataFrame) -> dict[str, object]:
    return {"Replicates": data["replicates"], "Failed": data["failures"]}


def _vanishing(run: Run) -> Iterator[Block]:
    parts = [theorem_1.maxima(rows) for _, rows in curves(run.tables[theorem_1.STUDY])]
    data = pd.concat(parts, ignore_index=True)
    yield Paragraph(
        "The bells and RBF units narrow as they move towards x = 1. Hartigan's means are 1.2, −1.25, 1.3, …, "
        "and only four almost uncorrelated ones can be sampled: a tangent's variance lies near z = 2μ, so "
        "the fifth would need n far beyond 10¹⁵. The compact family is RBF units of one width; once its "
        "almost uncorrelated members run out, the next in order are taken."
    )
    caption = (
        "Left: the chance that the k-th unit tangent is not small; the compact family is the control. "
        "Right: the largest score among m members, "
        "with 95% intervals, beside the exact mean for independent normals and its asymptote."
    )
    yield Figure("vanishing-tangents", caption, plot_vanishing_tangents(data))
    columns = {
        "Sequence": data["family"].map(theorem_1.NAMES),
        "m": data["m"],
        "Largest |correlation|": data["correlation"].map("{:.2f}".format),
        "Mean max Uₙ": estimates(data, "mean"),
        "Independent": data["independent"].map("{:z.2f}".format),
        "√(2 log m)": data["asymptote"].map("{:.2f}".format),
    }
    caption = "The largest score among m tangents."
    yield Table("tangent-maxima", caption, data, pd.DataFrame(columns | _counts(data)), supplement=True)


def _summary(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[["n", "value"]]
    points = quantiles(rows, [1 - bounded.LEVEL])
    return means(rows).assign(q95=points["quantile"], q95_se=points["se"])


def _converging(run: Run) -> Iterator[Block]:
    cases = [case for case in bounded.comparisons(run.tables) if len(case.limit)]
    if not cases:
        return
    caption = (
        "With a bound the mean settles at that of the limit process. Without one it keeps rising; for one "
        "unit, that curve is the exact step. Bands are 95% intervals."
    )
    yield Figure("convergence", caption, plot_convergence(cases))
    caption = "The upper tail, pooled over the upper half of the range of log n, in 95% bands."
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
    yield Table("bounded-limits", caption, data, pd.DataFrame(columns | _counts(data)), supplement=True)


def sections(run: Run) -> Iterator[Section]:
    if set(theorem_1.CLAIM.studies) <= set(run.tables):
        yield from in_claim(run, theorem_1.CLAIM.name, list(_vanishing(run)))
    if set(bounded.CLAIM.studies) <= set(run.tables) and (blocks := list(_converging(run))):
        yield from in_claim(run, bounded.CLAIM.name, blocks)
