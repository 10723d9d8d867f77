"""Simulated suprema against reference laws, and what goes wrong when χ² is used regardless.

In a regular model with d more parameters than the truth, 2 sup L_n tends to χ²_d (Wilks).
"""

import math
from collections.abc import Callable
from numbers import Real

import numpy as np
import pandas as pd
from scipy import stats

from analysis.summaries import Record, by_cell, mean_with_error, proportion_with_error, quantile_with_error
from analysis.tables import check
from asymptotics.numerics.checks import Floats, whole_number

Penalty = float | Callable[[int], float]


def compare_law(table: pd.DataFrame, cdf: Callable[[Floats, int], Floats]) -> pd.DataFrame:
    """Kolmogorov's distance from the law `cdf(value, n)` of sup L_n, a row per curve and n.

    For a law of `asymptotics.laws`, pass `lambda value, n: IntervalScan(n).cdf(value)`.
    `noise` is the distance that Monte Carlo error alone stays under 95% of the time, and so also a 95%
    margin on `distance`. `size` is the real size of the law's nominal 5% test, with its error `size_se`.
    The law may have atoms, such as a mass at 0; `noise` and `p_value` are then conservative.
    """

    def describe(n: int, values: Floats) -> list[Record]:
        if len(values) == 0:
            return [dict.fromkeys(("distance", "noise", "p_value", "size", "size_se"), np.nan)]
        ordered, count = np.sort(values), len(values)
        # At an atom of the law, P(L < value) falls short of the cdf.
        at, before = cdf(ordered, n), cdf(ordered - 1e-12 * np.maximum(np.abs(ordered), 1), n)
        steps = np.arange(count + 1) / count
        distance = np.maximum(steps[1:] - at, before - steps[:-1]).max()
        p_value = np.maximum(stats.kstwo.sf(distance, count), np.finfo(float).tiny)  # 0 is only underflow
        size = proportion_with_error(before > 0.95)
        return [
            {"distance": distance, "noise": stats.kstwo.ppf(0.95, count), "p_value": p_value}
            | {"size": size["probability"], "size_se": size["se"]}
        ]

    return by_cell(table, describe)


def compare_chi2(table: pd.DataFrame, dimension: int) -> pd.DataFrame:
    """`compare_law` for 2 sup L_n ~ χ² on `dimension` degrees of freedom."""
    whole_number("dimension", dimension, 1)
    return compare_law(table, lambda values, n: stats.chi2.cdf(2 * values, dimension))


def usual_penalties(dimension: int, n: int) -> dict[str, float]:
    """What each criterion charges for `dimension` more parameters, on the scale of sup L_n."""
    return {
        "χ² test": stats.chi2.isf(0.05, dimension) / 2,
        "AIC": dimension,
        "BIC": dimension * math.log(n) / 2,
    }


def overfitting_rates(table: pd.DataFrame, dimension: int, penalty: Penalty | None = None) -> pd.DataFrame:
    """How often each `criterion` prefers a model with `dimension` needless parameters to the truth.

    A row per curve, n and criterion (the 5% χ² test, AIC, BIC): the real `probability` with `se`, `low`
    and `high`, and the `nominal` rate that χ² predicts. For a lower bound on sup L_n the rates are too low.
    A `penalty` adds the criterion "penalty", which overfits if sup L_n exceeds it. A number c stands for
    c log n; otherwise it is a function of n.
    """
    whole_number("dimension", dimension, 1)

    def describe(n: int, values: Floats) -> list[Record]:
        limits = usual_penalties(dimension, n) | ({} if penalty is None else {"penalty": _charge(penalty, n)})
        return [
            {"criterion": name, "nominal": stats.chi2.sf(2 * limit, dimension)}
            | proportion_with_error(values > limit)
            for name, limit in limits.items()
        ]

    return by_cell(table, describe)


def _charge(penalty: Penalty, n: int) -> float:
    given = penalty(n) if callable(penalty) else penalty
    if isinstance(given, bool) or not isinstance(given, Real) or not math.isfinite(given):
        raise ValueError(f"penalty must be a finite number, or a function of n that gives one, not {given!r}")
    return float(given) * (1.0 if callable(penalty) else math.log(n))


def per_log(value: float, n: int) -> float:
    """The c with c log n = value. There is none at n = 1."""
    return value / math.log(n) if n > 1 else math.nan


def least_penalty(table: pd.DataFrame, rate: float = 0.05, dimension: int | None = None) -> pd.DataFrame:
    """The least `c` with P(sup L_n > c log n) ≤ rate, a row per curve and n, with `se`, `low` and `high`.

    With the `dimension` of the needless parameters, `aic` and `bic` are the c that those criteria amount to.
    `se` is infinite where too few replicates exceed c log n. For a lower bound on sup L_n, c is too low.
    """
    if not isinstance(rate, Real) or not 0 < rate < 1:
        raise ValueError(f"rate must lie strictly between 0 and 1, not {rate!r}")
    if dimension is not None:
        whole_number("dimension", dimension, 1)

    def describe(n: int, values: Floats) -> list[Record]:
        found = quantile_with_error(values, 1 - rate)
        limits = {"c": found.pop("quantile")} | found
        if dimension is not None:
            limits |= {name.lower(): usual_penalties(dimension, n)[name] for name in ("AIC", "BIC")}
        return [{"rate": rate} | {name: per_log(limit, n) for name, limit in limits.items()}]

    return by_cell(table, describe)


def bracket(table: pd.DataFrame) -> pd.DataFrame:
    """Mean gap `upper - value` for each curve and n with an upper bound, and the `violations` of it."""

    def describe(n: int, gaps: Floats) -> list[Record]:
        gap = mean_with_error(gaps)
        return [{"gap": gap["mean"], "se": gap["se"], "violations": int((gaps < -1e-6).sum())}]

    check(table)
    check(table, "upper")
    return by_cell(table.assign(upper=table["upper"] - table["value"]), describe, "upper")
