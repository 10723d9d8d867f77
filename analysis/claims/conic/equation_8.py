"""Eq. 8 (Fukumizu): L_n(α, β̂) = U_n(α)² / 2 + o_p(1) for each fixed α, but not uniformly in α.

A remainder R tends to 0 in probability exactly when the mean of min(R, 1) does, so that mean is judged.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd

from analysis.claims.claim import Claim, each_of, replicates_of
from analysis.claims.rules import STANDARD_ERRORS, Finding, Rule, upper_half
from analysis.figures.style import BLUE, ORANGE, SOFT, band, key, panels, size_axis, themed
from analysis.report.document import Figure
from analysis.report.run import Run
from analysis.summaries import mean_with_error, means
from analysis.tables import curves
from analysis.verdicts import Tables
from analysis.wording import FLAWS, estimate

SMALL = 0.03
REMAINDERS = ["fixed_remainder", "moving_remainder"]
SLOW = -0.25  # half of the exponent that a Taylor expansion gives
STUDIES = ("conic-expansion", "conic-expansion-controls")


def capped(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{name: rows[name].clip(upper=1.0) for name in REMAINDERS})


def _exponent(rows: pd.DataFrame, column: str) -> tuple[float, float]:
    """The least-squares slope of log mean on log n, and its standard error by the delta method."""
    cells = rows.groupby("n")[column].agg(["mean", "sem"])
    mean = cells["mean"].clip(lower=np.finfo(float).tiny).to_numpy()
    sizes = np.log(cells.index.to_numpy(float))
    contrast = (sizes - sizes.mean()) / (len(sizes) * sizes.var())
    return float(contrast @ np.log(mean)), float(np.linalg.norm(contrast * cells["sem"] / mean))


def _vanishes_only_pointwise(rows: pd.DataFrame) -> Finding:
    rows, largest = capped(rows), rows["n"].max()
    fixed = mean_with_error(rows.loc[rows["n"] == largest, "fixed_remainder"].to_numpy())
    moving = mean_with_error(upper_half(rows)["moving_remainder"].to_numpy())
    (power, power_se), (drift, drift_se) = (_exponent(rows, name) for name in REMAINDERS)
    numbers = {"fixed_exponent": power, "fixed_exponent_se": power_se}
    numbers |= {"moving_exponent": drift, "moving_exponent_se": drift_se}
    for name, found in (("fixed", fixed), ("moving", moving)):
        numbers |= {name: float(found["mean"]), f"{name}_se": float(found["se"])}
    finding = (
        f"At the fixed α the remainder goes like n to the power {estimate(power, power_se)}, and is "
        f"{estimate(fixed['mean'], fixed['se'], 3)} at n = {largest:,}. At the bell the power is "
        f"{estimate(drift, drift_se)}, and the remainder is {estimate(moving['mean'], moving['se'], 3)} "
        "over the upper half."
    )

    def persists(level: dict[str, float], exponent: float, se: float) -> bool:
        return (
            level["mean"] - STANDARD_ERRORS * level["se"] > SMALL and exponent - STANDARD_ERRORS * se > SLOW
        )

    vanishes = (
        power + STANDARD_ERRORS * power_se < 0 and fixed["mean"] + STANDARD_ERRORS * fixed["se"] < SMALL
    )
    if vanishes and persists(moving, drift, drift_se):
        return Finding("supported", finding, numbers)
    return Finding("contradicted" if persists(fixed, power, power_se) else "inconclusive", finding, numbers)


def _remainders(tables: Tables) -> dict[str, pd.DataFrame]:
    rows = capped(replicates_of(tables, STUDIES))
    return {
        "Capped remainder at the fixed direction": means(rows, "fixed_remainder"),
        "Capped remainder at the bell": means(rows, "moving_remainder"),
    }


vanishes_only_pointwise = Rule(
    "Cap the remainder at 1. At a fixed α, let r be its mean at the largest n, and k the slope of its log "
    "mean on log n. At a bell that narrows so as to hold about three inputs, let r′ be its mean over the "
    "upper half of the range of log n, and k′ the same slope. A curve is supported if k + "
    f"{STANDARD_ERRORS:g} se < 0; r + {STANDARD_ERRORS:g} se < {SMALL:g}; k′ − {STANDARD_ERRORS:g} se > −¼; "
    f"and r′ − {STANDARD_ERRORS:g} se > {SMALL:g}. It is contradicted if k − {STANDARD_ERRORS:g} se > −¼ "
    f"and r − {STANDARD_ERRORS:g} se > {SMALL:g}. One bell can show that the expansion is not uniform, "
    "never that it is.",
    _vanishes_only_pointwise,
)


@themed
def plot_remainders(curves: dict[str, pd.DataFrame]) -> matplotlib.figure.Figure:
    """A panel for each named table: both capped remainders, in 95% bands."""
    figure, axes = panels(list(curves), "n", "mean remainder")
    for ax, rows in zip(axes, curves.values(), strict=True):
        for column, colour, marker in (("fixed_remainder", BLUE, "o"), ("moving_remainder", ORANGE, "s")):
            band(ax, means(capped(rows), column), "mean", colour, marker=marker)
        ax.axhline(SMALL, color=SOFT, lw=0.8, ls="--")
        ax.set_yscale("log")
        size_axis(ax, rows["n"])
    fixed, moving = {"color": BLUE, "marker": "o"}, {"color": ORANGE, "marker": "s"}
    key(figure, {"fixed α": fixed, "bell": moving, "the rule's threshold": {"ls": "--"}})
    return figure


def _title(settings: Mapping[str, Any]) -> str:
    case = f"{settings['noise'].capitalize()} noise, K = {settings['true_units']}"
    return case if settings["flaw"] == "none" else f"{case}\nControl: {FLAWS[settings['flaw']]}"


def _figure(run: Run) -> Iterator[Figure]:
    caption = (
        "The remainder |Lₙ − Uₙ² / 2|, capped at 1, in 95% bands. A Taylor expansion makes it fall like "
        "1 / √n at a fixed α. A bell that narrows with n holds about three inputs at every n, so no law "
        "of large numbers applies to it."
    )
    if len(rows := replicates_of(run.tables, STUDIES).dropna(subset="value")):
        named = {_title(settings): part for settings, part in curves(rows)}
        yield Figure("conic-remainder", caption, plot_remainders(named))


CLAIM = Claim(
    name="equation-8",
    title="Equation 8: the expansion is not uniform",
    statement="Let β̂ maximise L_n in the direction α. The remainder |L_n(α, β̂) − U_n(α)² / 2| tends to 0 "
    "for each fixed α, but not uniformly in α.",
    rule=vanishes_only_pointwise,
    cases=each_of(STUDIES[0]),
    controls=each_of(STUDIES[1]),
    tables=_remainders,
    correction="equation 10 needs the expansion to be uniform over directions, and it is not",
    figure=_figure,
)
