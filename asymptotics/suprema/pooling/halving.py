"""Successive halving: polish many starts a little, the better ones more, and the best to convergence."""

import numpy as np

from asymptotics.networks.polish import Precision, polish
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_bool, kernel
from asymptotics.numerics.ranking import best_of
from asymptotics.suprema.pooling.pooled_sample import (
    COARSE,
    FINE,
    PooledSample,
    cuts_for,
    pooled_points,
    rebased,
)

# A row a round: width of pooling, iterations, tolerance, and the share of the starts that goes on.
ROUNDS = np.array([(COARSE, 5, 1e-2, 0.3), (COARSE, 20, 1e-3, 0.2), (FINE, 20, 1e-4, 0.0)])
FINAL = np.array([(FINE, 200, 1e-10, 0.0)])
_SAME_GAIN = 2e-3  # two starts this close have reached one optimum


@kernel
def survivors(gains: Floats, share: float, variance: float) -> Integers:
    """The best `share` of the starts, and at least one, best first and without repeats."""
    chosen = best_of(gains, 1 + int(share * len(gains)), _SAME_GAIN * variance)
    return chosen if len(chosen) else np.zeros(1, np.int64)


@kernel
def _halve(pooled: PooledSample, starts: Floats, rounds: Floats) -> Floats:
    # Bounded suprema are small, and so are the gaps between their rivals.
    fineness = 1.0 if pooled.form.bound == np.inf else 0.25
    candidates = [starts[k] for k in range(len(starts))]
    for rules in rounds:
        precision, gains = Precision(int(rules[1]), rules[2], pooled.variance), np.empty(len(candidates))
        for k in range(len(candidates)):
            points = pooled_points(
                pooled, cuts_for(pooled, candidates[k], max(fineness * rules[0], FINE), any_bool(False))
            )
            candidates[k], gains[k] = polish(points, pooled.form, candidates[k], precision)
        candidates = [candidates[k] for k in survivors(gains, rules[3], pooled.variance)]
    return candidates[0]


def best_from(pooled: PooledSample, starts: Floats) -> PooledSample:
    """The sample rebased on the best network that is reached from `starts`, (count, 1 + H, 3)."""
    return rebased(pooled, _halve(pooled, starts, ROUNDS))


def converged(pooled: PooledSample) -> PooledSample:
    """Polish the base network itself. Its residuals are what is pooled, so pooling costs almost nothing."""
    polished = rebased(pooled, _halve(pooled, pooled.weights[None], FINAL))
    return polished if polished.misfit < pooled.misfit else pooled
