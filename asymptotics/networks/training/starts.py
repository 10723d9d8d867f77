"""From a sample to a trained network: random starts, or growth by splitting a unit at a critical line.

Unit j of height b is replaced by two of heights rho b and (1 - rho) b, moved (1 - rho) v and -rho v. The
misfit changes by rho (1 - rho) v' R v / 2 (Fukumizu and Amari), with R summed over the outputs.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.networks.tanh import tanh_curvature
from asymptotics.networks.training.descent import Data, Descent, Trained, tiled_data, train
from asymptotics.networks.training.penalties import Penalty
from asymptotics.networks.training.softmax import probabilities
from asymptotics.networks.training.unknowns import Shape, joined_parts, outputs_at, parts
from asymptotics.numerics.checks import Floats

_SPLIT_LENGTH = 0.5  # of v, on inputs of variance 1
_FEWEST_ROWS, _ROWS_PER_WEIGHT = 1000, 10  # of a subsample that stands in for a large sample


class TrainingSample(NamedTuple):
    x: Floats  # (n, inputs)
    y: Floats  # (n, outputs)
    data: Data

    @classmethod
    def of(cls, x: Floats, y: Floats, binary: bool) -> "TrainingSample":
        if len(x) >= 2 * _FEWEST_ROWS:  # so that any set of tiles is a fair subsample
            order = np.random.default_rng(0).permutation(len(x))
            x, y = x.take(order, axis=0), y.take(order, axis=0)
        return cls(x, y, tiled_data(x, y, np.ones(len(x)), binary))

    def shape(self, hidden: int) -> Shape:
        return Shape(self.x.shape[1], hidden, self.y.shape[1])

    def stand_in(self, hidden: int) -> "TrainingSample":
        """A subsample on which to grow networks, weighted up to the whole. A small sample is its own."""
        rows = _enough_rows(self.shape(hidden).unknowns)
        if len(self.x) < 3 * rows:
            return self
        x, y = self.x[:rows], self.y[:rows]
        return TrainingSample(x, y, tiled_data(x, y, np.full(rows, len(self.x) / rows), self.data.binary))


def _enough_rows(weights: int) -> int:
    return max(_FEWEST_ROWS, _ROWS_PER_WEIGHT * weights)


def random_start(shape: Shape, generator: np.random.Generator) -> Floats:
    """Units whose transitions cross standardised inputs, and small heights: Phi is undefined at b = 0."""
    theta = generator.standard_normal(shape.unknowns)
    units, heights = parts(theta, shape)
    units[:, 1:] *= 0.7 / shape.inputs**0.5
    units[:, 0] *= 0.7
    heights *= 0.1
    return theta


def descend(data: Data, start: Floats, shape: Shape, penalty: Penalty, descent: Descent) -> Trained:
    """`train`, with a large sample's curvature taken from a subsample."""
    stride = max(data.size.size // _enough_rows(len(start)), 1)
    return train(data, start, shape, penalty, descent._replace(stride=stride))


def split(sample: TrainingSample, theta: Floats, shape: Shape) -> Floats:
    """The network with one more unit, split along the eigenvector of any unit's R that gains the most."""
    units, heights = parts(theta, shape)
    fitted = outputs_at(sample.x, theta, shape)
    slopes = ((probabilities(fitted) if sample.data.binary else fitted) - sample.y) @ heights[:, 1:]
    points = np.column_stack([np.ones(len(fitted)), sample.x])
    values, vectors = np.linalg.eigh([tanh_curvature(points, *p) for p in zip(units, slopes.T, strict=True)])
    j, k = np.unravel_index(np.argmax(np.abs(values)), values.shape)
    rho = 0.5 if values[j, k] < 0 else (1 + 2**0.5) / 2  # rho (1 - rho) is 1/4 or -1/4
    direction = vectors[j, :, k]
    direction *= np.copysign(_SPLIT_LENGTH, direction[np.argmax(np.abs(direction))])
    units = np.vstack([units, units[j] - rho * direction])
    heights = np.column_stack([heights, (1 - rho) * heights[:, 1 + j]])
    units[j] += (1 - rho) * direction
    heights[:, 1 + j] *= rho
    return joined_parts(units, heights)


def _padded(theta: Floats, shape: Shape, generator: np.random.Generator) -> Floats:
    """The same function, with a random unit of height 0."""
    units, heights = parts(theta, shape)
    one = shape._replace(hidden=1)
    idle = parts(random_start(one, generator), one)[0]
    return joined_parts(np.vstack([units, idle]), np.pad(heights, ((0, 0), (0, 1))))


def best_fit(
    sample: TrainingSample,
    penalties: dict[int, Penalty],
    descent: Descent,
    starts: int,
    generator: np.random.Generator,
) -> Trained:
    """The best fit of the last size in `penalties`, whose sizes are consecutive.

    Each size has `starts` random starts and, after the first, the last size's best fit both split and padded.
    """
    grown: list[Floats] = []
    for hidden, penalty in penalties.items():
        shape = sample.shape(hidden)
        candidates = grown + [random_start(shape, generator) for _ in range(starts)]
        fits = (descend(sample.data, start, shape, penalty, descent) for start in candidates)
        best = min(fits, key=lambda fit: fit.objective)
        if hidden + 1 in penalties:
            grown = [split(sample, best.theta, shape), _padded(best.theta, shape, generator)]
    return best
