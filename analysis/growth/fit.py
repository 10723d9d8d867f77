"""`fit_growth`: δ with its interval, the plain slope, and the law of growth of one curve."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.growth.coefficient import FEWEST_SIZES, allowance_scale, fit_delta, interval
from analysis.growth.laws import GrowthLaw, best_exponent, plausible_laws, terms_of_laws
from analysis.growth.regression import Estimate, FittedMean, regress, regress_widening, slope
from analysis.growth.replicates import Replicates, log_log
from analysis.tables import check, curves, require_one_curve, settings_first, with_settings
from analysis.tables.alternatives import has_alternative
from asymptotics.numerics.checks import Floats

_UNDETERMINED = Estimate(math.nan, math.inf)
_DOUBLINGS_TO_DRAW = 8  # a curve for prediction only has to follow the means


@dataclass(frozen=True)
class Growth:
    """The result of `fit_growth`, for a mean of a + δ log n + c log log n + terms that vanish.

    The errors of δ and c allow for those terms. Where the data do not determine δ it is NaN, and its
    interval is unbounded.
    """

    delta: float
    delta_se: float
    interval: tuple[float, float]  # for δ, 95%
    loglog: float  # c
    loglog_se: float
    advice: str  # any caution, and what would narrow the interval
    slope: float  # of the mean on log n alone, which is not δ
    slope_se: float  # Monte Carlo error only
    law: GrowthLaw
    plausible: tuple[GrowthLaw, ...]  # `law`, then each rival that the data do not rule out
    exponent: float  # γ of the best power law
    replicates: int
    failures: int
    fits: dict[GrowthLaw, FittedMean] = field(repr=False, compare=False)
    _curve: Replicates = field(repr=False, compare=False)

    @property
    def decisive(self) -> bool:
        """Whether these sizes and replicates tell the chosen law from all the others."""
        return len(self.plausible) == 1

    def predict(self, n: ArrayLike, law: GrowthLaw | None = None) -> Floats:
        """The fitted mean under `law`, by default the chosen one, with its slower terms."""
        return self.fits[law or self.law](n)

    def delta_given(self, loglog: float) -> float:
        """δ when theory fixes c at `loglog`. Its error is at most `delta_se`."""
        rest = replace(self._curve, mean=self._curve.mean - loglog * log_log(self._curve.n))
        return regress(rest, [np.log], allowance_scale(self._curve)).estimate().value


def _advice(fit: FittedMean) -> str:
    if fit.variance_parts[1].sum() < fit.estimate().se ** 2 / 2:
        return "Most of δ's error is the allowance for vanishing terms: only larger n would narrow it."
    return "Most of δ's error is Monte Carlo error: more replicates or a wider range of n would narrow it."


def fit_growth(table: pd.DataFrame, column: str = "value") -> Growth:
    """Fit the growth of one model's mean. `table` has a row per replicate, with columns `n` and `value`.

    Failed replicates (NaN) are counted in `.failures` and take no part in the fit. A curve drawn under an
    alternative is fitted like any other, and `.advice` says so.
    """
    check(table, column)
    require_one_curve(table.drop(columns=column))
    curve = Replicates.of(table, column)
    exponent = best_exponent(curve)
    terms = terms_of_laws(curve, exponent)
    plausible, scale = plausible_laws(curve, terms), allowance_scale(curve)
    delta, loglog, ends = _UNDETERMINED, _UNDETERMINED, (-math.inf, math.inf)
    if len(curve.n) < FEWEST_SIZES:
        advice = "Two sizes cannot tell log n from log log n: add a third, as far from them as you can."
    elif plausible == ("power",):
        advice = "The mean grows like a power of n, so log n has no finite coefficient."
    else:
        fit = fit_delta(curve)
        delta, loglog, ends, advice = fit.estimate(0), fit.estimate(1), interval(fit, curve), _advice(fit)
        if ends[1] >= 1:  # log n fits badly alone if it comes with a large log log n
            plausible = tuple(dict.fromkeys([*plausible, "log"]))
    if curve.count.max() > 1 and not any(np.ptp(part) for part in curve.values):
        plausible = tuple(dict.fromkeys([*plausible, *terms]))
        advice = (
            "At each n all replicates have the same value, as when a model seeds its own generator. "
            "They show no Monte Carlo error, so trust neither the interval nor the law."
        )
    if has_alternative(table):
        advice = f"These rows were drawn under an alternative, so this is not the null's growth. {advice}"
    plain = slope(curve)
    return Growth(
        delta=delta.value,
        delta_se=delta.se,
        interval=ends,
        loglog=loglog.value,
        loglog_se=loglog.se,
        advice=advice,
        slope=plain.value,
        slope_se=plain.se,
        law=plausible[0],
        plausible=plausible,
        exponent=exponent,
        replicates=len(table),
        failures=len(table) - int(curve.count.sum()),
        fits={law: regress_widening(curve, terms[law], scale, _DOUBLINGS_TO_DRAW) for law in terms},
        _curve=curve,
    )


def growth_table(table: pd.DataFrame, column: str = "value") -> pd.DataFrame:
    """`fit_growth` for each curve that has enough sizes, a row each. `se`, `low` and `high` are δ's."""
    check(table, column)
    records = []
    for settings, rows in curves(table[table["n"] >= 2]):
        sizes = rows.loc[rows[column].notna(), "n"]
        if sizes.nunique() >= 2 and len(sizes) >= 3:
            fit = fit_growth(rows, column)
            record = (
                {"n_min": sizes.min(), "n_max": sizes.max()}
                | {"replicates": fit.replicates, "failures": fit.failures}
                | {"law": fit.law, "decisive": fit.decisive, "delta": fit.delta, "se": fit.delta_se}
                | {"low": fit.interval[0], "high": fit.interval[1]}
                | {name: getattr(fit, name) for name in ("loglog", "loglog_se", "slope", "slope_se")}
            )
            records.append(with_settings(settings, record))
    return settings_first(pd.DataFrame(records), table)
