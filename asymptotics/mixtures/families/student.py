"""Student's t, with ν degrees of freedom for all components: a normal whose rows have gamma precisions.

A row with m observed cells at squared distance δ counts u = (ν + m) / (ν + δ) times in the moments (Peel and
McLachlan 2000). EM is slow for ν, so 1 / ν takes a step of Fisher scoring on the observed likelihood instead.
"""

import math

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing, borrowing_vector
from asymptotics.numerics.special import digammas
from asymptotics.numerics.vector_math import log

LEAST_FREEDOM, MOST_FREEDOM, FIRST_FREEDOM = 1.0, 200.0, 10.0
SLOTS = 2  # in the statistics: 1 / ν, and the step that it should take
_DAMPING = 0.8  # the scale moves in the same pass


@borrowing
def stepped(inverse: float, step: float) -> float:
    """The next 1 / ν."""
    moved = min(max(inverse + step, inverse / 2), 2 * inverse)
    return min(max(moved, 1 / MOST_FREEDOM), 1 / LEAST_FREEDOM)


@borrowing
def scoring_step(freedom: float, d: int, score: float) -> float:
    """The step in 1 / ν for a mean of twice the score of ν."""
    information = (digammas(freedom / 2)[1] - digammas((freedom + d) / 2)[1]) / 4
    information -= d * (freedom + d + 4) / (2 * freedom * (freedom + d) * (freedom + d + 2))
    return -_DAMPING * score / (2 * freedom**2 * information)


@borrowing
def fill_constants(freedom: float, d: int, constants: Floats) -> None:
    """By the number of missing cells: the log of t's constant over the normal's, and that of ν's score."""
    for missing in range(constants.shape[1]):
        half = (freedom + d - missing) / 2
        constants[0, missing] = (
            math.lgamma(half) - math.lgamma(freedom / 2) - (d - missing) / 2 * math.log(freedom / 2)
        )
        constants[1, missing] = digammas(half)[0] - digammas(freedom / 2)[0] + 1


@borrowing_vector
def from_normal(
    joint: Floats, level: float, freedom: float, d: int, missing: Floats, constants: Floats, notes: Floats
) -> None:
    """Turn normal log densities into t's. `notes` gets two rows: u, and twice the score of ν."""
    for i in range(len(joint)):
        stretch, power = 1.0 + 2.0 / freedom * (level - joint[i]), freedom + d - missing[i]
        notes[0, i], logarithm = power / (freedom * stretch), log(stretch)
        notes[1, i] = -logarithm - notes[0, i]
        joint[i] = level - 0.5 * power * logarithm
    for i in range(len(joint)):
        joint[i] += constants[0, int(missing[i])]
        notes[1, i] += constants[1, int(missing[i])]


@borrowing_vector
def reweigh(share: Floats, notes: Floats, tally: Floats) -> None:
    """Add the component's size and its sum of scores to `tally`, and multiply u by the `share`."""
    size = score = 0.0
    for i in range(len(share)):
        size += share[i]
        score += share[i] * notes[1, i]
        notes[0, i] *= share[i]
    tally[0] += size
    tally[1] += score
