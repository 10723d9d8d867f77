"""Which columns are fitted on a log scale, and from what origin."""

from collections.abc import Sequence

import numpy as np

from asymptotics.mixtures.specification import Column
from asymptotics.numerics.checks import Floats
from asymptotics.selection.mixtures.sample import Sample

_LOW = 0.05  # the quantile at which the rounding must still be fine on the log scale
_COARSEST = 0.5  # that step, in standard deviations. Beyond it, density times step is no probability
_LEAST_RATIO = 2.0  # of a column's ends: a log is all but linear over less
_DISTANCES = np.geomspace(0.01, 30, 20)  # of an origin from the nearest value, in interquartile ranges
_MOST_ROWS = 2000


def _observed(sample: Sample, j: int) -> Floats:
    return np.where(sample.rows[:, j] == sample.points[j], np.nan, sample.rows[:, j])


def _is_fine(distances: Floats, step: float) -> np.ndarray:
    """For each row of distances from an origin."""
    return step <= _COARSEST * np.quantile(distances, _LOW, axis=-1) * np.log(distances).std(axis=-1)


def suits_a_log(sample: Sample, j: int) -> bool:
    values = (values := _observed(sample, j))[~np.isnan(values)]
    return bool(0 < _LEAST_RATIO * values.min() < values.max() and _is_fine(values, sample.steps[j]))


def _profile(scaled: Floats, others: Floats, shares: Floats) -> Floats:
    """The normal log likelihood of each row of `scaled`, regressed on the `others` within each component."""
    squares, sizes = np.empty((len(shares), len(scaled))), shares.sum(axis=1)
    for k, root in enumerate(np.sqrt(shares)):
        weighted, basis = scaled * root, np.linalg.qr(others * root[:, None])[0]
        squares[k] = ((weighted - weighted @ basis @ basis.T) ** 2).sum(axis=1)
    # A component with few rows would otherwise decide.
    variances = (squares + others.shape[1] * squares.sum(axis=0) / sizes.sum()) / (
        sizes[:, None] + others.shape[1]
    )
    return -0.5 * sizes @ np.log(variances + 1e-300)


def _best_origin(
    values: Floats, ends: Floats, step: float, others: Floats, shares: Floats
) -> tuple[float, int, float]:
    """The origin, the side, and the gain over the plain scale."""
    unit = float(np.ptp(np.quantile(values, [0.25, 0.75])) or values.std())
    sides, distances = np.repeat([1, -1], len(_DISTANCES)), np.tile(_DISTANCES, 2) * unit
    for _ in range(2):
        origins = np.where(sides > 0, ends[0], ends[1]) - sides * distances
        apart = sides[:, None] * (values - origins[:, None])
        logs = np.log(apart)
        likelihoods = _profile(logs, others, shares) - logs @ shares.sum(axis=0)
        likelihoods[~_is_fine(apart, step) | (distances < step)] = -np.inf
        best = int(likelihoods.argmax())
        side, ratio = int(sides[best]), _DISTANCES[1] / _DISTANCES[0]
        sides, distances = np.full(11, side), distances[best] * ratio ** np.linspace(-1, 1, 11)
    return (
        float(origins[best]),
        side,
        float(likelihoods[best] - _profile(values[None] - values.mean(), others, shares)[0]),
    )


def shifted(
    sample: Sample, columns: Sequence[Column], shares: Floats, diagonal: bool, charge: float
) -> tuple[Column, ...]:
    """Put each normal column on the log scale that suits the responsibilities (K, n).

    It must gain more than `charge` in log likelihood. The origins are found first column by column, and then
    each given the other columns.
    """
    result, chosen = list(columns), [j for j, column in enumerate(columns) if column.family == "normal"]
    rows = np.linspace(0, len(sample.rows) - 1, min(len(sample.rows), _MOST_ROWS)).astype(int)
    weights = shares[:, rows] * (1 if sample.weights is None else sample.weights[rows])
    weights *= sample.n / weights.sum()
    scaled = np.zeros((len(rows), len(chosen)))
    for conditional in (False, True)[
        : 1 if diagonal or not 1 < len(chosen) < len(rows) / len(shares) / 4 else 2
    ]:
        for place, j in enumerate(chosen):
            whole = _observed(sample, j)
            values, seen = whole[rows], ~np.isnan(whole[rows])
            if len(np.unique(values[seen])) < 4:
                continue
            others = np.c_[np.ones(len(rows)), np.delete(scaled, place, axis=1)][
                seen, : None if conditional else 1
            ]
            ends = np.array([np.nanmin(whole), np.nanmax(whole)])
            origin, side, gain = _best_origin(values[seen], ends, sample.steps[j], others, weights[:, seen])
            gains = gain > charge
            result[j] = (
                Column("lognormal", origin, side, estimated=2, point=columns[j].point)
                if gains
                else columns[j]
            )
            own = np.log(side * (values[seen] - origin)) if gains else values[seen]
            scaled[seen, place] = (own - own.mean()) / own.std()
    return tuple(result)
