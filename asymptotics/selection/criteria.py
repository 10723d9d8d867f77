"""The usual rules for a model's size, which all assume that the model is identifiable."""

import math

from scipy.special import chdtrc

from asymptotics.selection.ladder import Fitted


def aic(fit: Fitted) -> float:
    return 2 * fit.parameters - 2 * fit.log_likelihood


def bic(fit: Fitted, n: int) -> float:
    return math.log(n) * fit.parameters - 2 * fit.log_likelihood


def icl(fit: Fitted, n: int) -> float:
    """BIC with a charge for overlapping components (Biernacki, Celeux and Govaert 2000)."""
    return bic(fit, n) + 2 * fit.entropy


def chi_square_p(smaller: Fitted, larger: Fitted) -> float:
    """The p-value that Wilks's theorem would give, on as many degrees of freedom as parameters are added."""
    ratio = 2 * (larger.log_likelihood - smaller.log_likelihood)
    return float(chdtrc(larger.parameters - smaller.parameters, ratio)) if ratio > 0 else 1.0
