"""The noise variance and the penalty's strength, from the data.

The strengths tried are centred on sqrt(log n) n^(1/4), the geometric middle of the paper's window
log n << lambda << sqrt n. They reach well outside it, since at n = 100 it is only 4.6 to 10.
"""

import math
from collections.abc import Callable

import numpy as np

from asymptotics.networks.training.descent import Descent, Trained, linearise, train
from asymptotics.networks.training.penalties import Penalty, penalise
from asymptotics.networks.training.starts import TrainingSample, random_start
from asymptotics.numerics.checks import Floats

RIDGES = (30.0, 3.0, 0.3, 0.03)
_LEAST_VARIANCE = 1e-8  # as a share of y's: exact data still need a penalty that keeps the weights finite


def noise_variance(
    sample: TrainingSample, hidden: int, spread: float, generator: np.random.Generator
) -> float:
    """RSS / (observations - effective parameters) of a pilot fit under a standard normal prior.

    `spread` is the variance of y. The fit and the estimate are alternated.
    """
    shape, variance = sample.shape(hidden), spread / 10
    theta = random_start(shape, generator)
    for _ in range(4):
        penalty = Penalty(0.0, 0.0, variance, variance / spread, variance / max(spread, 1.0))
        fit = train(sample.data, theta, shape, penalty, Descent(50, variance / 100, False))
        theta = fit.theta
        values = np.linalg.eigvalsh(linearise(sample.data, theta, shape, True, 1)[1]).clip(0)
        freedom = max(sample.y.size - np.sum(values / (values + variance)), 1.0)
        variance = float(np.clip(2 * fit.misfit / freedom, _LEAST_VARIANCE * spread, spread))
    return variance


def strength_grid(n: int) -> Floats:
    return math.sqrt(math.log(n)) * n**0.25 * 3.0 ** np.arange(3, -5, -1)


def best_cell(rows: int, columns: int, score: Callable[[int, int], float]) -> tuple[int, int]:
    """The lowest of every other cell of a grid, and of the best one's neighbours. A tie goes to the first."""
    cells = list(np.ndindex(rows, columns))
    scores = {(i, j): score(i, j) for i, j in cells if (i + j) % 2}
    row, column = min(scores, key=scores.__getitem__)
    scores |= {(i, j): score(i, j) for i, j in cells if abs(i - row) + abs(j - column) == 1}
    return min(sorted(scores), key=scores.__getitem__)


def criterion(sample: TrainingSample, fit: Trained, hidden: int, penalty: Penalty) -> float:
    """Generalised cross-validation, or for labels Akaike's criterion, corrected for small samples.

    Lower is better. Each effective parameter counts twice, since a network overfits more than its
    linearisation does.
    """
    gradient, lower = linearise(sample.data, fit.theta, sample.shape(hidden), True, 1)
    plain = lower + np.tril(lower, -1).T
    penalise(fit.theta, sample.shape(hidden), penalty, gradient, lower)
    whole = lower + np.tril(lower, -1).T + np.diag(1e-10 * np.diag(lower) + 1e-100)
    charge = 2 * float(np.trace(np.linalg.solve(whole, plain)))
    count = len(sample.y) if sample.data.binary else sample.y.size
    if charge >= count:
        return np.inf
    if sample.data.binary:
        return fit.misfit + charge * count / (count - charge)
    return 2 * fit.misfit * count / (count - charge) ** 2
