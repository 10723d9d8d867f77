"""The noise variance and the penalty's strength, from the data.

The strengths tried are centred on sqrt(log n) n^(1/4), the geometric middle of the paper's window
log n << lambda << sqrt n. They reach well outside it, since at n = 100 it is only 4.6 to 10.
"""

import math
from collections.abc import Callable

import numpy as np

from asymptotics._checks import Floats
from asymptotics.training.fitting import Sample, random_start
from asymptotics.training.penalised import Schedule, linearise, misfit_of, train
from asymptotics.training.penalties import Penalty

_FOLDS, _ENOUGH_HELD_OUT = 5, 2000
_LEAST_VARIANCE = 1e-8  # as a share of y's: exact data still need a penalty that keeps the weights finite


def noise_variance(sample: Sample, hidden: int, spread: float, generator: np.random.Generator) -> float:
    """RSS / (observations - effective parameters) of a pilot fit under a standard normal prior.

    `spread` is the variance of y. The fit and the estimate are alternated.
    """
    shape, variance = sample.shape(hidden), spread / 10
    theta = random_start(shape, generator)
    for _ in range(4):
        penalty = Penalty(0.0, 0.0, variance, variance / spread, variance / max(spread, 1.0))
        fit = train(sample.data, theta, shape, penalty, Schedule(50, variance / 100, False))
        theta = fit.theta
        values = np.linalg.eigvalsh(linearise(sample.data, theta, shape, True, 1)[1]).clip(0)
        freedom = max(sample.y.size - np.sum(values / (values + variance)), 1.0)
        variance = float(np.clip(2 * fit.misfit / freedom, _LEAST_VARIANCE * spread, spread))
    return variance


def strength_grid(n: int) -> Floats:
    return math.sqrt(math.log(n)) * n**0.25 * 3.0 ** np.arange(4, -6, -1)


def held_out_losses(
    sample: Sample,
    hidden: int,
    strengths: Floats,
    penalty_at: Callable[[float], Penalty],
    schedule: Schedule,
    generator: np.random.Generator,
) -> Floats:
    """The mean misfit of a held-out row at each strength. A large sample uses only some of its folds.

    No fit starts from one that has seen its held-out rows.
    """
    n, shape, binary = len(sample.x), sample.shape(hidden), sample.data.binary
    fold_of, losses, count = generator.permutation(n) % _FOLDS, np.zeros(len(strengths)), 0
    for fold in range(min(_FOLDS, n)):
        held = fold_of == fold
        seen, unseen = (Sample.of(sample.x[rows], sample.y[rows], binary).data for rows in (~held, held))
        start = random_start(shape, generator)
        for k, strength in enumerate(strengths):
            losses[k] += misfit_of(
                unseen, train(seen, start, shape, penalty_at(strength), schedule).theta, shape
            )
        count += int(held.sum())
        if count >= _ENOUGH_HELD_OUT:
            break
    return losses / count
