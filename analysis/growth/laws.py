"""Which law the mean follows. A law is named by its fastest term.

    constant  a          loglog  a + c log log n          log  a + δ log n          power  a + b n^γ

With enough replicates every short formula fails a goodness-of-fit test, so the laws are compared with each
other, by χ² misfit. Each is fitted alone, as above, and in full, with the slower terms that may go with it.
"""

from functools import partial
from typing import Literal

import numpy as np
from scipy.optimize import minimize_scalar

from analysis.growth.coefficient import ALLOWANCE, TERMS
from analysis.growth.regression import VANISHING, FittedMean, Term, regress, slope
from analysis.growth.replicates import Replicates, log_log
from asymptotics.numerics.checks import Floats

GrowthLaw = Literal["constant", "loglog", "log", "power"]

FORMULAS: dict[GrowthLaw, str] = {
    "constant": "constant",
    "loglog": "log log n",
    "log": "log n",
    "power": "n^γ",
}

# Differences in misfit are squared z-scores. One more parameter must gain three standard errors, and a
# rival is ruled out when it is worse by two.
EXTRA_PARAMETER = 9.0
RULED_OUT = 4.0
_PARAMETERS: dict[GrowthLaw, int] = {"constant": 0, "loglog": 1, "log": 1, "power": 2}
# As γ -> 0 a power becomes a logarithm, and as c -> 0 log log n becomes a constant. No finite
# simulation separates those limits, so each law is given a smallest size.
EXPONENTS = (0.1, 2.0)
LEAST_LOGLOG = 0.1


def _power(exponent: float, largest: float, n: Floats) -> Floats:
    return (n / largest) ** exponent


def best_exponent(curve: Replicates) -> float:
    """γ of the best a + b n^γ."""

    def misfit(exponent: float) -> float:
        return regress(curve, [partial(_power, exponent, curve.n[-1])]).misfit

    return float(minimize_scalar(misfit, bounds=EXPONENTS, method="bounded").x)


def terms_of_laws(curve: Replicates, exponent: float) -> dict[GrowthLaw, tuple[Term, ...]]:
    """The free terms of each law in full, fastest first, as far as the sizes determine them."""
    power = partial(_power, exponent, curve.n[-1])
    terms: dict[GrowthLaw, tuple[Term, ...]] = {
        "constant": (),
        "loglog": (log_log,),
        "log": TERMS,
        "power": (power, *TERMS),
    }
    return {law: own[: len(curve.n) - 1] for law, own in terms.items()}


def is_flat(curve: Replicates) -> bool:
    """Whether even 0.1 log log n is ruled out."""
    return slope(curve, log_log).high(np.sqrt(RULED_OUT)) <= LEAST_LOGLOG


def _misfit_if_rising(fit: FittedMean) -> float:
    # Two sizes fit every rising law exactly; rounding must not pick among them.
    return round(fit.misfit, 6) if not fit.terms or fit.estimate().value > 0 else np.inf


def plausible_laws(curve: Replicates, terms: dict[GrowthLaw, tuple[Term, ...]]) -> tuple[GrowthLaw, ...]:
    """The best law, then the rivals that are not ruled out.

    A slower rival is ruled out if in full it is worse by `RULED_OUT`. A faster one is ruled out if alone it
    is worse by as much, and in full not better by as much. A mean that falls or settles counts as constant.
    """
    alone = {law: _misfit_if_rising(regress(curve, terms[law][:1])) for law in terms}
    full = {
        law: _misfit_if_rising(regress(curve, own, curve.spread, ALLOWANCE if own else VANISHING))
        for law, own in terms.items()
    }
    rising = [
        law for law in ("log", "loglog", "power", "constant") if law == "constant" or alone[law] < np.inf
    ]

    def score(law: GrowthLaw) -> float:
        """A law that needs its slower terms must beat one that fits alone, and by a clear margin."""
        further = EXTRA_PARAMETER * max(len(terms[law]), 1) + RULED_OUT
        return min(alone[law], full[law] + further) + EXTRA_PARAMETER * _PARAMETERS[law]

    best: GrowthLaw = min(rising, key=score)  # type: ignore[arg-type, assignment]
    if best == "constant":
        return ("constant",) if is_flat(curve.upper_half()) or is_flat(curve) else ("constant", "loglog")
    order = list(FORMULAS)

    def remains(law: GrowthLaw) -> bool:
        if order.index(law) < order.index(best):
            return full[law] < full[best] + RULED_OUT
        # In full, a faster law holds the best one as a limit. It has to fit alone, or to fit clearly better.
        return alone[law] < alone[best] + RULED_OUT or full[law] < full[best] - RULED_OUT

    return (best, *(law for law in reversed(order) if law != best and law in rising and remains(law)))
