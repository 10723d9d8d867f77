"""ARMA(1,1): bounded roots against their limit process and Davies' bound, and the free root's growth."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.experiments.arma.figure import LEVEL, plot_arma, root_words
from analysis.figures.series import Series
from analysis.growth.laws import FORMULAS
from analysis.report.blocks import estimates, figures, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import by_cell, proportion_with_error, quantile_with_error
from analysis.wording import estimate, size_text
from asymptotics.conic.stock_tangents import arma_tangents
from asymptotics.numerics.checks import Floats

POSITION = 43
POINTS = {"q90": 0.9, "q95": LEVEL, "q99": 0.99}

_THEORY = (
    "Let y(i) = (r + β) y(i − 1) + e(i) − r e(i − 1), with independent normal errors e(i). At β = 0 every "
    "root r gives white noise. The scores at r = tanh t tend to a stationary Gaussian process U(t) with "
    "correlation sech(t − t′). If |r| is bounded below 1, sup Lₙ tends to sup U² / 2 over a finite range of "
    "t. If not, the range that a sample resolves grows like log n, which suggests growth like log log n. "
    "That rate is a conjecture: the observations of this model are dependent, and Theorem 1 does not cover "
    "it."
)


def _bound(curve: Series) -> float:
    return float(curve.settings["within" if curve.settings["model"] == "limit" else "bound"])


def _table(curves: list[Series], davies: Mapping[float, Floats]) -> Table:
    def summarise(curve: Series) -> pd.DataFrame:
        bounds = dict(zip(POINTS, davies[_bound(curve)], strict=True))

        def describe(n: int, values: Floats) -> list[dict[str, float]]:
            above = proportion_with_error(values > bounds["q95"])
            row = {"bound": _bound(curve), "above": above["probability"], "above_se": above["se"]}
            for name, level in POINTS.items():
                point = quantile_with_error(values, level)
                row |= {name: point["quantile"], f"{name}_se": point["se"], f"{name}_davies": bounds[name]}
            return [row]

        cells = by_cell(curve.rows, describe)
        if curve.settings["model"] == "limit":
            return cells.assign(case=f"|r| ≤ {_bound(curve):g}, limit process", n=np.nan)
        return cells.assign(case=root_words(curve))

    data = for_each(sorted(curves, key=_bound), summarise).astype({"n": "Int64"})
    columns: dict[str, object] = {
        f"{level:.0%} point": estimates(data, name, f"{name}_se") for name, level in POINTS.items()
    }
    columns["Above Davies"] = estimates(data, "above", "above_se", 3)
    points = "; ".join(
        f"{', '.join(f'{point:.2f}' for point in row)} for |r| ≤ {bound:g}" for bound, row in davies.items()
    )
    caption = (
        f"Quantiles of sup Lₙ under a bound on the root. Davies' bounds on the limit's are {points}. "
        f"“Above Davies” is the share of samples beyond the {LEVEL:.0%} point of that bound."
    )
    return Table("arma-bounded", caption, data, shown(data, columns).assign(Model=data["case"]))


def _growth(curve: Series) -> Iterator[Paragraph]:
    if fit := curve.growth:
        sizes = curve.fitted_rows["n"]
        rivals = ", ".join(FORMULAS[law] for law in fit.plausible[1:])
        yield Paragraph(
            f"With {root_words(curve)}, the mean's slope on log n from n = {size_text(sizes.min())} to "
            f"{size_text(sizes.max())} is {estimate(fit.slope, fit.slope_se, 3)}. The best law is "
            f"{FORMULAS[fit.law]}; " + (f"not ruled out: {rivals}." if rivals else "the rest are ruled out.")
        )


def sections(run: Run) -> Iterator[Section]:
    every = run.curves()
    curves = [curve for curve in every if curve.settings.get("model") == "arma" and "bound" in curve.settings]
    if not curves:
        return
    bounded = [curve for curve in curves if _bound(curve) < 1]
    davies = {
        bound: np.array([arma_tangents(bound).davies().quantile(level) for level in POINTS.values()])
        for bound in sorted(set(map(_bound, bounded)))
    }
    limits = {
        _bound(curve): curve
        for curve in every
        if {"model": "limit", "family": "arma"}.items() <= curve.settings.items() and _bound(curve) in davies
    }
    points = {bound: row[list(POINTS).index("q95")] for bound, row in davies.items()}
    caption = "sup Lₙ for ARMA(1,1) on white noise, in 95% bands. The horizontal lines are not fitted."
    blocks: list[Block] = [Paragraph(_THEORY)]
    blocks += figures("arma", caption, lambda part: plot_arma(part, limits, points), curves)
    if bounded:
        blocks.append(replace(_table([*bounded, *limits.values()], davies), supplement=bool(run.verdicts)))
    blocks += [text for curve in curves if _bound(curve) == 1 for text in _growth(curve)]
    yield Section("White noise against ARMA(1,1)", blocks)
