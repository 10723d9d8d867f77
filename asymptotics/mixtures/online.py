"""Online (stepwise) EM, after Sato and Ishii 2000 and Cappé and Moulines 2009.

After each small batch of rows, the running sufficient statistics s become (1 - r) s + r s(batch), and the M
step follows. After t batches the rate is r = r0 (1 + r0 t)^-decay. At first the statistics remember about
five times the fewest rows that the components need, which sets r0.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.em import step
from asymptotics.mixtures.families.gaussian.merges import merged
from asymptotics.mixtures.families.product.family import ProductFamily
from asymptotics.mixtures.family import Effort, Fit
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.path import DEFAULT_EFFORT, improves
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.tiles import NOTHING, gathered
from asymptotics.mixtures.trials import promising_splits
from asymptotics.numerics.checks import Floats, whole_number
from asymptotics.numerics.jit import any_int, kernel

_FASTEST_RATE, _MEMORY = 0.5, 5


class Schedule(NamedTuple):
    passes: int = 20  # over the sample, each in a new random order
    batch: int = 16  # the most rows in one update
    decay: float = 0.6  # in (1/2, 1]


DEFAULT_SCHEDULE = Schedule()


@kernel
def _one_pass(rows: Floats, weights: Floats, moments: Floats, family: ProductFamily, rates: Floats) -> None:
    """Update `moments` once for each rate, on equal batches of `rows` (n, d, 1)."""
    _, height, side = moments.shape
    pair = np.empty((2, height, side))
    for t in range(len(rates)):
        chosen = np.arange(t * len(rows) // len(rates), (t + 1) * len(rows) // len(rates))
        weight, background = np.empty(len(chosen)), np.full(len(chosen), NOTHING)
        mass = weights[chosen[0] : chosen[-1] + 1].sum()
        for i in range(len(chosen)):
            weight[i] = weights[chosen[i]] * family.total / mass
        fresh = step(family, gathered(rows, chosen, weight, background), moments).statistics
        for k in range(len(moments)):
            for a in range(height):
                for b in range(side):
                    pair[0, a, b], pair[1, a, b] = moments[k, a, b], fresh[k, a, b]
            for b in range(1, side):
                pair[0, 0, b] = fresh[k, 0, b]  # the noise is a parameter, not a statistic to average
            # Averaging sufficient statistics is merging two weighted components.
            pair[0, 0, 0] *= 1 - rates[t]
            pair[1, 0, 0] *= rates[t]
            both = merged(pair, any_int(0), any_int(1))
            for a in range(height):
                for b in range(side):
                    moments[k, a, b] = both[0, a, b]


def online_moments(
    problem: Problem, start: Floats, generator: np.random.Generator, schedule: Schedule = DEFAULT_SCHEDULE
) -> Floats:
    """The running moments after the schedule's passes from the moments `start`."""
    passes, batch = whole_number("passes", schedule.passes, 1), whole_number("batch", schedule.batch, 1)
    if not 0.5 < schedule.decay <= 1:
        raise ValueError(f"decay must be above 0.5 and at most 1, not {schedule.decay}")
    moments, n = start.copy(), len(problem.rows)
    batches = -(-n // batch)
    first = min(n / batches / (_MEMORY * len(start) * problem.family.constraints.least), _FASTEST_RATE)
    for done in range(passes):
        rates = first * (1 + first * (done * batches + np.arange(batches))) ** -schedule.decay
        order = generator.permutation(n)
        _one_pass(
            problem.rows[order].reshape(n, -1, 1), problem.weights[order], moments, problem.family, rates
        )
    return moments


def online_em(
    problem: Problem, start: Floats, generator: np.random.Generator, schedule: Schedule = DEFAULT_SCHEDULE
) -> Fit:
    """Online EM picks the maximum. Batch EM then removes its noise, so that likelihoods can be compared."""
    fit = problem.converge(online_moments(problem, start, generator, schedule))
    return fit._replace(passes=fit.passes + schedule.passes)


def online_fits(
    problem: Problem,
    generator: np.random.Generator,
    effort: Effort = DEFAULT_EFFORT,
    schedule: Schedule = DEFAULT_SCHEDULE,
) -> Iterator[Fit]:
    """As `Problem.fits`, with online EM from each of the most promising splits, and with no merges."""
    fit = problem.converge(problem.whole())
    while True:
        yield fit
        starts = promising_splits(problem.family, problem.tiles, fit, effort)
        rivals = [online_em(problem, start, generator, schedule) for start in starts]
        better = [rival for rival in rivals if improves(rival, fit)]
        fit = max(better, key=lambda rival: rival.score) if better else problem.twinned(fit)


def online_path(
    problem: Problem,
    generator: np.random.Generator,
    effort: Effort = DEFAULT_EFFORT,
    schedule: Schedule = DEFAULT_SCHEDULE,
) -> Iterator[Mixture]:
    """`online_fits` in the user's units."""
    return map(problem.mixture, online_fits(problem, generator, effort, schedule))
