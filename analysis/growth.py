"""How the mean of sup L_n grows with n: the slope δ on log n, and a choice among four laws.

    constant  a          loglog  a + b log log n          log  a + b log n          power  a + b n^γ

With enough replicates every short formula fails a goodness-of-fit test, so the laws are compared with
each other, by their misfit: the sum over n of (mean - fitted mean)² / variance of the mean.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from statsmodels.regression.linear_model import WLS

from analysis.tables import check, curves, require_one_curve, settings_first
from asymptotics._checks import Floats

Law = Literal["constant", "loglog", "log", "power"]

FORMULAS: dict[Law, str] = {"constant": "constant", "loglog": "log log n", "log": "log n", "power": "n^γ"}

# Differences in misfit are squared z-scores. A law with one more parameter must gain three standard
# errors to be chosen, and a rival is ruled out when it is worse by two.
EXTRA_PARAMETER = 9.0
RULED_OUT = 4.0
# As γ -> 0 a power becomes a logarithm, and as b -> 0 log log n becomes a constant. No finite
# simulation separates those limits, so each law is given a smallest size.
EXPONENTS = (0.1, 2.0)
LEAST_LOGLOG = 0.1


@dataclass(frozen=True)
class Curve:
    """A fitted law, `intercept + coefficient * basis(n)`. Call it on sample sizes."""

    basis: Callable[[Floats], Floats] = field(repr=False)
    intercept: float
    coefficient: float
    misfit: float

    def __call__(self, n: ArrayLike) -> Floats:
        return self.intercept + self.coefficient * self.basis(np.asarray(n, float))


@dataclass(frozen=True)
class Growth:
    """The result of `fit_growth`."""

    law: Law
    plausible: tuple[Law, ...]  # `law`, then each rival that the data do not rule out
    delta: float  # the plain slope of the mean on log n, whatever the law
    delta_se: float
    interval: tuple[float, float]  # 95%, Monte Carlo error only
    exponent: float  # γ of the best power law
    replicates: int
    failures: int
    fits: dict[Law, Curve] = field(repr=False)
    loglog_slope: float = field(repr=False)  # what log log n itself adds to a slope over these sizes

    @property
    def decisive(self) -> bool:
        """Whether these sizes and replicates tell the chosen law from all the others."""
        return len(self.plausible) == 1

    def predict(self, n: ArrayLike, law: Law | None = None) -> Floats:
        """The fitted mean under `law`, by default the chosen one."""
        return self.fits[law or self.law](n)

    def delta_given(self, loglog: float) -> float:
        """δ in a + δ log n + `loglog` log log n, the last term fixed by theory. Its error is `delta_se`."""
        return self.delta - loglog * self.loglog_slope


def log_log(n: Floats) -> Floats:
    return np.log(np.log(n))


def _power(exponent: float, largest: float, n: Floats) -> Floats:
    return (n / largest) ** exponent


def _fit(basis: Callable[[Floats], Floats], n: Floats, mean: Floats, weight: Floats) -> Curve:
    x = basis(n)
    centre, level = np.average(x, weights=weight), np.average(mean, weights=weight)
    spread = weight @ (x - centre) ** 2
    slope = weight @ ((x - centre) * (mean - level)) / spread if spread else 0.0
    misfit = weight @ (mean - level - slope * (x - centre)) ** 2
    return Curve(basis, float(level - slope * centre), float(slope), float(misfit))


def _variances(cells: pd.DataFrame) -> Floats:
    """A replicate's variance at each n, smoothed over n.

    Suprema are skewed, so a cell's own variance rises with its mean: as a weight it would bias the fit.
    """
    log_n, mean = np.log(cells.index.to_numpy(float)), cells["mean"].to_numpy()
    freedom, variance = cells["count"].to_numpy() - 1, cells["var"].fillna(0).to_numpy()
    floor = (1e-9 * (np.abs(mean).max() or 1.0)) ** 2  # values with no noise still need finite weights
    usable = (freedom >= 1) & (variance > floor)
    shape = np.ones(len(cells))
    if usable.sum() >= 3:
        # For a Gumbel variable, log(sample variance) has a variance of about 4.4 / replicates.
        w = np.sqrt(freedom[usable] / 4.4)
        trend, covariance = np.polyfit(log_n[usable], np.log(variance[usable]), 1, w=w, cov="unscaled")
        # Weights that follow a chance trend favour the cells that look too precise: the interval undercovers.
        if trend[0] ** 2 > EXTRA_PARAMETER * covariance[0, 0]:
            shape = np.exp(np.polyval(trend, log_n))
    if freedom.any():
        scale = np.average(variance / shape, weights=freedom)
    else:  # one replicate per n: the scatter about a smooth curve stands in
        smooth = np.polynomial.Polynomial.fit(log_n, mean, min(3, len(cells) - 2))
        scale = np.sum((mean - smooth(log_n)) ** 2) / (len(cells) - smooth.degree() - 1)
    return np.maximum(scale * shape, floor)


def _choose(fits: dict[Law, Curve], n: Floats, mean: Floats, weight: Floats) -> tuple[Law, ...]:
    """The best law, then the rivals that are not ruled out."""
    growing: tuple[Law, ...] = ("log", "loglog", "power")
    rising = [law for law in growing if fits[law].coefficient > 0]
    # Two sizes fit every rising law exactly; rounding must not pick among them.
    score = {law: round(fits[law].misfit, 6) + EXTRA_PARAMETER * (law == "power") for law in rising}
    best = min(rising, key=score.__getitem__, default=growing[0])
    best_score = score.get(best, np.inf)
    # A bounded mean may still be settling, like the a + b / n of a regular model.
    if rising and _fit(np.reciprocal, n, mean, weight).misfit + EXTRA_PARAMETER < best_score:
        return ("constant",)
    if fits["constant"].misfit < best_score + EXTRA_PARAMETER:
        slowest = _fit(np.zeros_like, n, mean - LEAST_LOGLOG * log_log(n), weight).misfit
        flat = fits["loglog"].coefficient < LEAST_LOGLOG and slowest - fits["loglog"].misfit >= RULED_OUT
        return ("constant",) if flat else ("constant", "loglog")
    rivals = [law for law in rising if law != best and fits[law].misfit < fits[best].misfit + RULED_OUT]
    return (best, *rivals)


def fit_growth(table: pd.DataFrame, column: str = "value") -> Growth:
    """Fit the growth of one model's mean. `table` has a row per replicate, with columns `n` and `value`.

    Failed replicates (NaN) are counted in `.failures` and take no part in the fit.
    """
    check(table, column)
    require_one_curve(table.drop(columns=column))
    rows = table[["n", column]].dropna().astype(float)
    cells = rows.groupby("n")[column].agg(["mean", "var", "count"])
    if len(cells) < 2 or len(rows) < 3:
        raise ValueError("a growth curve needs at least two different n and three replicates with a value")
    n, mean = cells.index.to_numpy(float), cells["mean"].to_numpy()
    if n[0] < 2:
        raise ValueError("log log n needs n of at least 2: leave out the rows with n = 1")
    variance = _variances(cells)
    weight = cells["count"].to_numpy() / variance

    def power_fit(exponent: float) -> Curve:
        return _fit(partial(_power, exponent, n[-1]), n, mean, weight)

    exponent = float(minimize_scalar(lambda g: power_fit(g).misfit, bounds=EXPONENTS, method="bounded").x)
    fits: dict[Law, Curve] = {
        "constant": _fit(np.zeros_like, n, mean, weight),
        "loglog": _fit(log_log, n, mean, weight),
        "log": _fit(np.log, n, mean, weight),
        "power": power_fit(exponent),
    }
    plausible = _choose(fits, n, mean, weight)

    # The sandwich covariance keeps the interval right even where the smoothed variances are not.
    design = np.column_stack([np.ones(len(rows)), np.log(rows["n"])])
    precision = variance.min() / variance[np.searchsorted(n, rows["n"])]
    line = WLS(rows[column].to_numpy(), design, precision).fit(cov_type="HC3", use_t=True)
    low, high = line.conf_int()[1]
    return Growth(
        law=plausible[0],
        plausible=plausible,
        delta=float(line.params[1]),
        delta_se=float(line.bse[1]),
        interval=(float(low), float(high)),
        exponent=exponent,
        replicates=len(table),
        failures=len(table) - len(rows),
        fits=fits,
        loglog_slope=_fit(np.log, n, log_log(n), weight).coefficient,
    )


def growth_table(table: pd.DataFrame, column: str = "value") -> pd.DataFrame:
    """`fit_growth` for each curve that has enough sizes, a row each."""
    check(table, column)
    records = []
    for settings, rows in curves(table[table["n"] >= 2]):
        sizes = rows.loc[rows[column].notna(), "n"]
        if sizes.nunique() >= 2 and len(sizes) >= 3:
            fit = fit_growth(rows, column)
            records.append(
                settings
                | {"n_min": sizes.min(), "n_max": sizes.max()}
                | {"replicates": fit.replicates, "failures": fit.failures}
                | {"law": fit.law, "decisive": fit.decisive, "delta": fit.delta, "se": fit.delta_se}
                | {"low": fit.interval[0], "high": fit.interval[1]}
            )
    return settings_first(pd.DataFrame(records), table)
