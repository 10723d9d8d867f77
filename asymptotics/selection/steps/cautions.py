"""What a reader must be told about a fit with change points."""

import math

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.selection.steps.evidence import EXACT
from asymptotics.selection.steps.noise import corrected_correlation, correlation
from asymptotics.selection.steps.robust import RobustFit
from asymptotics.selection.steps.segments import residuals

GROSS = 5.0  # standard deviations beyond the winsorised value


def cautions(x: Floats, y: Floats, fit: RobustFit) -> list[str]:
    n, size, residual = len(y), len(fit.bounds) - 2, residuals(fit.winsorised, fit.bounds)
    squares, found = float(residual @ residual), []
    if len(far := x[np.abs(y - fit.winsorised) > GROSS * math.sqrt(squares / n)]):
        found.append(
            f"Outliers: {len(far):,} of {n:,} values, such as that at {far[0]:.12g}, lie far from their "
            "segment. The test and the places pull them in; the levels, σ and the log likelihoods do not."
        )
    if squares <= EXACT**2 * float(y @ y):
        return [*found, f"The fit is exact{' otherwise' if found else ''}: the series has no noise."]
    if correlation(residual) > max(0.2, 2 / math.sqrt(n)):
        found.append(
            f"The residuals have autocorrelation {corrected_correlation(residual, size + 1):.2f}. The test "
            "and the standard errors allow for AR(1) noise; χ², AIC and BIC do not. Small steps can hide in "
            "such noise, and a trend, a season or longer memory can pass for steps."
        )
    along, level = (x - x.mean()) / np.ptp(x), fit.winsorised - fit.winsorised.mean()
    line = level - along * (along @ level) / (along @ along)
    # By BIC, with two parameters for a change point and one for a slope, on as many independent rows.
    rho = corrected_correlation(line, 2)
    effective = max(n * (1 - rho) / (1 + rho), 2)
    if line @ line < squares * effective ** ((2 * size - 1) / effective):
        found.append("A straight line fits better than this, by BIC: the mean may change gradually.")
    return found
