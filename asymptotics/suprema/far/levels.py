"""The highest scores of a huge set of unit tangents, in falling order.

If there are m tangents, the mean number of scores beyond ±z is 2 m Q(z), with Q the normal upper tail. So
with T_1 < T_2 < ... the times of a unit Poisson process, the j-th highest solves 2 m Q(z) = T_j.
"""

import math

from asymptotics.numerics.jit import formula, kernel

SMALLEST_N = 10**4  # below, the high windows of a sample are not independent

_ROOT_2, _ROOT_2PI = math.sqrt(2), math.sqrt(2 * math.pi)


@formula
def chance_beyond(score: float) -> float:
    """P(|Z| > score)."""
    return math.erfc(score / _ROOT_2)


@kernel
def score_at(chance: float, near: float) -> float:
    """The z with P(|Z| > z) = chance, by Newton's method on its logarithm. `near` is a guess, or 0."""
    if chance >= 1.0:
        return 0.0
    score = near if near > 0 else math.sqrt(-2 * math.log(chance))
    for _ in range(50):
        beyond = chance_beyond(score)
        step = math.log(beyond / chance) * beyond * _ROOT_2PI / 2 * math.exp(score * score / 2)
        score += step
        if abs(step) < 1e-5:  # the error is then about step² / 2 z
            break
    return score
