"""Successive halving: polish many starts a little, the better ones more, and the best to convergence."""

import numpy as np

from asymptotics.networks.polish import Precision, climb, workspace
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_bool, any_int, kernel
from asymptotics.numerics.ranking import best_of
from asymptotics.suprema.pooling.pooled_sample import (
    COARSE,
    FINE,
    PooledSample,
    fill_cuts,
    fill_points,
    points_in,
    rebased,
)

# A row a round: width of pooling, iterations, tolerance, the share and the least number of starts that go on,
# and the first damping and its easing.
ROUNDS = np.array(
    [(COARSE, 6, 0.25, 0.25, 6, 0.3, 5), (COARSE, 20, 8e-3, 0.15, 3, 0, 5), (FINE, 20, 1e-4, 0, 1, 0, 5)]
)
# For starts that no dictionary has fitted to single points, and that gain slowly at first.
PATIENT = np.array(
    [(COARSE, 5, 1e-2, 0.3, 1, 1, 3), (COARSE, 20, 1e-3, 0.2, 1, 1, 3), (FINE, 20, 1e-4, 0, 1, 1, 3)]
)
FINAL = np.array([(FINE, 200, 1e-10, 0, 1, 1, 3)])
_MOST_CARRIED = 0.3  # a first damping of 0 takes the last of the round before, up to this
_SAME_GAIN = 2e-3  # two starts this close have reached one optimum


@kernel
def survivors(gains: Floats, share: float, least: float, variance: float) -> Integers:
    """The best `share` of the starts, or `least` if that is more, best first and without repeats."""
    chosen = best_of(gains, max(1 + int(share * len(gains)), int(least)), _SAME_GAIN * variance)
    return chosen if len(chosen) else np.zeros(1, np.int64)


@kernel
def _halve(pooled: PooledSample, starts: Floats, rounds: Floats) -> PooledSample:
    # Bounded suprema are small, and so are the gaps between their rivals. Labels are fitted by units' tails.
    fineness = 1.0 if pooled.form.bound == np.inf and not pooled.form.binary else 0.25
    candidates, alive, dampings = starts.copy(), np.arange(len(starts)), np.full(len(starts), np.inf)
    cuts, room = np.empty(len(pooled.x) + 1, np.int64), any_int(64)
    columns, work = np.empty(5 * room), workspace(starts[0], room)
    for rules in rounds:
        precision = Precision(int(rules[1] / fineness**0.5), fineness * rules[2], pooled.variance, rules[6])
        width, gains = max(fineness * rules[0], FINE), np.empty(len(alive))
        for k, start in enumerate(alive):
            weights = candidates[start]
            size = fill_cuts(pooled, weights, width, any_bool(False), cuts)
            if size > room:
                room = 2 * size
                columns, work = np.empty(5 * room), workspace(weights, room)
            points = points_in(columns[: 5 * size].reshape(5, size))
            fill_points(pooled, cuts[: size + 1], points)
            damping = pooled.variance * (rules[5] or min(dampings[start] / pooled.variance, _MOST_CARRIED))
            gains[k], dampings[start] = climb(points, pooled.form, weights, precision, work, damping)
        alive = alive[survivors(gains, rules[3], rules[4], pooled.variance)]
    return rebased(pooled, candidates[alive[0]])


def best_from(pooled: PooledSample, starts: Floats, rounds: Floats = ROUNDS) -> PooledSample:
    """The sample rebased on the best network that is reached from `starts`, (count, 1 + H, 3)."""
    return _halve(pooled, starts, rounds)


def converged(pooled: PooledSample) -> PooledSample:
    """Polish the base network itself. Its residuals are what is pooled, so pooling costs almost nothing."""
    polished = _halve(pooled, pooled.weights[None], FINAL)
    return polished if polished.misfit < pooled.misfit else pooled
