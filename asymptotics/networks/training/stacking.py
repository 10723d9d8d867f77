"""A weighted mean of a network and the linear fit, with the weight chosen by cross-validation (stacking).

The conic penalty draws every unit's slopes to one fixed vector, so no strength gives the linear fit.
"""

from collections.abc import Callable

import numpy as np

from asymptotics.networks.training.linear import row_losses
from asymptotics.networks.training.starts import TrainingSample
from asymptotics.networks.training.unknowns import Shape, joined_parts, outputs_at, parts
from asymptotics.numerics.checks import Floats

FOLDS = 5
_SHARES = np.arange(20, -1, -1) / 20  # a tie goes to the linear fit
_STANDARD_ERRORS = 0.5
_LINEAR_RANGE = 1e-6  # where |z| is below this, tanh z is z to twelve digits


def out_of_fold(
    sample: TrainingSample,
    shape: Shape,
    fit: Callable[[TrainingSample], Floats],
    generator: np.random.Generator,
) -> Floats:
    """Each row's outputs from the network that `fit` finds without its fold. Folds are stratified by y."""
    (x, y, data), order = sample, generator.permutation(len(sample.x))
    order = order[np.argsort(y[order] @ np.arange(1.0, 1 + shape.outputs), kind="stable")]
    outputs = np.empty(y.shape)
    for fold in range(min(FOLDS, len(x))):
        out = np.zeros(len(x), bool)
        out[order[fold::FOLDS]] = True
        outputs[out] = outputs_at(x[out], fit(TrainingSample.of(x[~out], y[~out], data.binary)), shape)
    return outputs


def best_linear_share(sample: TrainingSample, linear: Floats, network: Floats) -> float:
    """From outputs at rows that were left out. A gain over the linear fit is discounted by its noise."""
    y, binary = sample.y, sample.data.binary
    plain = row_losses(linear, y, binary)

    def bound(share: float) -> float:
        changes = row_losses(linear + (1 - share) * (network - linear), y, binary) - plain
        return float(changes.mean() + _STANDARD_ERRORS * changes.std() / len(y) ** 0.5)

    return float(min(_SHARES, key=bound))


def stacked(theta: Floats, shape: Shape, linear: Floats, share: float, x: Floats) -> tuple[Floats, Shape]:
    """The weighted mean as one network. Each output gains a unit so flat that it is linear far beyond x."""
    units, heights = parts(theta, shape)
    reach = np.abs(x @ linear[:, 1:].T + linear[:, 0]).max(axis=0)
    height = np.maximum(reach, 1e-100) / _LINEAR_RANGE
    units = np.vstack([units, linear / height[:, None]])
    heights = np.hstack([(1 - share) * heights, share * np.diag(height)])
    return joined_parts(units, heights), shape._replace(hidden=len(units))
