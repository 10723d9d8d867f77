"""Each noise model's log likelihood on weighted points, with its first two derivatives in the output."""

from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_sums, borrowing_vector, formula, vector_kernel
from asymptotics.numerics.vector_math import exp, log

# The rows of a `state`: at each point the output, and the log likelihood's slope and minus its curvature.
OUTPUT, SCORE, INFORMATION = 0, 1, 2
_LARGEST_SAFE_LOGIT = 2.0


class Points(NamedTuple):
    """A weighted sample in units of sigma. Gains are log likelihood ratios against `reference`."""

    inputs: Floats  # (inputs, m)
    size: Floats  # (m,) how many observations each point stands for
    target: Floats  # (m,) their mean response
    offset: Floats  # (m,) a fixed function that the network is added to
    reference: Floats  # (m,) the output to beat, offset included


@formula
def logistic(output: float) -> float:
    return 1.0 / (1.0 + exp(-output))


@borrowing_vector
def assess(binary: bool, size: Floats, target: Floats, state: Floats) -> float:
    """Complete `state` from its OUTPUT. Returns the misfit: minus the log likelihood, up to a constant."""
    misfit = 0.0
    if binary:
        for i in range(len(size)):
            output = state[OUTPUT, i]
            odds = exp(-min(abs(output), 100.0))
            rarer = odds / (1.0 + odds)
            surprise = 1.0 - target[i] if output > 0 else target[i]  # the share of the rarer label
            misfit += size[i] * (log(1.0 + odds) + surprise * abs(output))
            state[SCORE, i] = size[i] * (rarer - surprise if output > 0 else surprise - rarer)
            state[INFORMATION, i] = size[i] * rarer * (1.0 - rarer)
    else:
        for i in range(len(size)):
            residual = target[i] - state[OUTPUT, i]
            state[SCORE, i], state[INFORMATION, i] = size[i] * residual, size[i]
            misfit += size[i] * residual * residual / 2
    return misfit


@borrowing_sums
def expand_about(binary: bool, points: Points, output: Floats, state: Floats) -> None:
    """Fill `state` near `output`, but not where separated labels leave the likelihood without curvature."""
    limit = _LARGEST_SAFE_LOGIT if binary else np.inf
    for i in range(len(output)):
        state[OUTPUT, i] = min(max(output[i], -limit), limit)
    assess(binary, points.size, points.target, state)


@vector_kernel
def least_squares_view(binary: bool, points: Points) -> Points:
    """Points whose sum of squares approximates the likelihood near the reference; exactly, if Gaussian."""
    state, target = np.empty((3, len(points.size))), np.empty(len(points.size))
    expand_about(binary, points, points.reference, state)
    for i in range(len(target)):
        target[i] = state[OUTPUT, i] + state[SCORE, i] / state[INFORMATION, i]
    return Points(points.inputs, state[INFORMATION], target, points.offset, points.reference)
