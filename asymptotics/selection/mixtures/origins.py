"""Which columns are fitted on a log scale, and from what origin."""

import numpy as np

from asymptotics.mixtures.specification import Column, Specification
from asymptotics.numerics.checks import Floats
from asymptotics.selection.mixtures.sample import Sample

_LOW = 0.05  # the quantile at which the rounding must still be fine on the log scale
_COARSEST = 0.5  # that step, in standard deviations. Beyond it, density times step is no probability
_LEAST_RATIO = 2.0  # of a column's ends: a log is all but linear over less
_DISTANCES = np.geomspace(0.01, 30, 20)  # of an origin from the nearest value, in interquartile ranges
_FLAT, _MOST_GRIDS = 0.5, 8  # a grid is refined until the log likelihood falls so little beside its best
_CELLS_AT_ONCE = 2**20


def _observed(sample: Sample, j: int) -> Floats:
    return np.where(sample.rows[:, j] == sample.points[j], np.nan, sample.rows[:, j])


def _is_fine(low: Floats | float, logs: Floats, step: float) -> np.ndarray:
    """For each row of log distances from an origin. `low` is the distances' low quantile."""
    return np.asarray(step <= _COARSEST * low * logs.std(axis=-1))


def suits_a_log(sample: Sample, j: int) -> bool:
    values = (values := _observed(sample, j))[~np.isnan(values)]
    if not 0 < _LEAST_RATIO * values.min() < values.max():
        return False
    return bool(_is_fine(np.quantile(values, _LOW), np.log(values), sample.steps[j]))


class _Regressions:
    """Of one column on the `others`, the first of which is constant, within each component."""

    def __init__(self, others: Floats, shares: Floats, shared_variance: bool) -> None:
        self.weights, self._shared_variance = shares.sum(axis=0), shared_variance
        self._others, self._shares, self._sizes = others, shares, shares.sum(axis=1)
        self._inverses = np.linalg.pinv([others.T * share @ others for share in shares], hermitian=True)

    def likelihoods(self, scaled: Floats) -> Floats:
        """The normal log likelihood of each row of `scaled`."""
        scaled, sizes, width = scaled - scaled.mean(axis=1, keepdims=True), self._sizes, self._others.shape[1]
        sums = np.array([scaled * share @ self._others for share in self._shares])
        squares = np.maximum(self._shares @ (scaled**2).T - np.sum(sums @ self._inverses * sums, axis=2), 0)
        pooled = squares.sum(axis=0) / sizes.sum()
        # Free variances are shrunk a little, or a component with few rows would decide.
        free = (squares + width * pooled) / (sizes[:, None] + width)
        variances = np.broadcast_to(pooled, free.shape) if self._shared_variance else free
        return -0.5 * sizes @ np.log(variances + 1e-300)


def _best_origin(values: Floats, step: float, regressions: _Regressions) -> tuple[float, int, float]:
    """The origin, the side, and the gain over the plain scale."""
    low, lower, upper, high = np.quantile(values, [_LOW, 0.25, 0.75, 1 - _LOW])
    least, greatest = values.min(), values.max()

    def profile(sides: Floats, origins: Floats) -> Floats:
        logs = np.log(sides[:, None] * (values - origins[:, None]))
        fine = _is_fine(np.where(sides > 0, low - origins, origins - high), logs, step)
        return np.where(fine, regressions.likelihoods(logs) - logs @ regressions.weights, -np.inf)

    sides = np.repeat([1, -1], len(_DISTANCES))
    distances, ratio = np.tile(_DISTANCES, 2) * (upper - lower or values.std()), _DISTANCES[1] / _DISTANCES[0]
    for grid in range(_MOST_GRIDS):
        origins = np.where(sides > 0, least, greatest) - sides * distances
        parts = np.array_split(
            np.arange(len(sides)), min(len(sides), 1 + len(sides) * len(values) // _CELLS_AT_ONCE)
        )
        likelihoods = np.concatenate([profile(sides[part], origins[part]) for part in parts])
        likelihoods[distances < step] = -np.inf
        best = int(likelihoods.argmax())
        beside = likelihoods[max(best - 1, 0) : best + 2]
        if grid and not np.any(np.isfinite(beside) & (beside < likelihoods[best] - _FLAT)):
            break
        sides, distances = np.full(11, sides[best]), distances[best] * ratio ** np.linspace(-1, 1, 11)
        ratio **= 1 / 5
    origin = float(origins[best])
    return (
        origin,
        1 if origin < least else -1,
        float(likelihoods[best] - regressions.likelihoods(values[None])[0]),
    )


def shifted(sample: Sample, plain: Specification, shares: Floats, charge: float) -> tuple[Column, ...]:
    """Put each normal column on the log scale that suits the responsibilities (K, n).

    It must gain more than `charge` in log likelihood. The origins are found first column by column, and then
    each given the other columns.
    """
    columns, diagonal = plain.columns, plain.covariance.diagonal
    result, chosen = list(columns), [j for j, column in enumerate(columns) if column.family == "normal"]
    n, weights = len(sample.rows), shares * (1 if sample.weights is None else sample.weights)
    weights *= sample.n / weights.sum()
    scaled = np.c_[np.ones(n), np.zeros((n, len(chosen)))]
    for conditional in (False, True)[: 1 if diagonal or not 1 < len(chosen) < n / len(shares) / 4 else 2]:
        for place, j in enumerate(chosen, 1):
            values = (values := _observed(sample, j))[seen := ~np.isnan(values)]
            if len(np.unique(values)) < 4:
                continue
            others = np.delete(scaled[seen], place, axis=1) if conditional else scaled[seen, :1]
            regressions = _Regressions(others, weights[:, seen], plain.covariance.shared)
            origin, side, gain = _best_origin(values, sample.steps[j], regressions)
            gains = gain > charge
            result[j] = (
                Column("lognormal", origin, side, estimated=2, point=columns[j].point)
                if gains
                else columns[j]
            )
            own = np.log(side * (values - origin)) if gains else values
            scaled[seen, place] = (own - own.mean()) / own.std()
    return tuple(result)
