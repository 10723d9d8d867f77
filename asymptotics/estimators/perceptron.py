"""What the regressor and the classifier share: settings, limits, scaling and the order of a fit."""

import numbers
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from asymptotics.networks.tanh import Network
from asymptotics.networks.training.descent import Descent, Trained
from asymptotics.networks.training.penalties import Penalty
from asymptotics.networks.training.starts import TrainingSample, best_fit, descend
from asymptotics.networks.training.tuning import RIDGES, criterion, strength_grid
from asymptotics.networks.training.unknowns import Shape, networks_of, outputs_at, parts
from asymptotics.numerics.checks import Floats, positive_number, whole_number

MOST_WEIGHTS = 2000
MOST_WORK = 2e10  # rows times weights squared, the cost of one exact curvature
_LARGEST_UNSCALED = 1e50


def centre_and_scale(columns: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, which is 1 for a constant column. Safe from overflow."""
    rows = np.ascontiguousarray(columns.T)
    size = np.abs(rows).max(axis=1) + 1e-300
    rows = rows / size[:, None]
    mean = rows.sum(axis=1) / len(columns)
    rows -= mean[:, None]
    deviation = np.sqrt(np.einsum("ij,ij->i", rows, rows) / len(columns))
    return mean * size, np.where(deviation > 1e-15, deviation * size, 1.0)


class Perceptron(BaseEstimator):
    n_hidden: int
    penalty: str | None
    strength: float | str
    kappa: float | None
    ridge: float | None
    flips: bool
    decay_biases: bool
    standardize: bool
    init: str
    n_init: int
    tol: float
    max_iter: int
    random_state: Any

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "networks_")

    @property
    def network_(self) -> Network:
        """The fitted network, in the units of X and y."""
        if len(self.networks_) > 1:
            raise AttributeError("a fit to several outputs has one network for each, in networks_")
        return self.networks_[0]

    def _begin(self) -> np.random.Generator:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # a refused refit must not leave the old fit in use
        for name in ("n_hidden", "n_init", "max_iter"):
            whole_number(name, getattr(self, name), 1)
        positive_number("tol", self.tol)
        for name, allowed in (
            ("penalty", ("conic", "weight_decay", None)),
            ("init", ("split", "random")),
            *((switch, (True, False)) for switch in ("flips", "decay_biases", "standardize")),
        ):
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, not {getattr(self, name)!r}")
        for name, other in (("strength", "auto"), ("kappa", None), ("ridge", None)):
            value = getattr(self, name)
            if not (0 <= float(value) < np.inf if isinstance(value, numbers.Real) else value == other):
                raise ValueError(f"{name} must be a finite number of at least 0 or {other!r}, not {value!r}")
        seed = self.random_state
        return np.random.default_rng(seed.randint(2**31) if isinstance(seed, np.random.RandomState) else seed)

    def _sample(self, x: Floats, y: Floats, binary: bool) -> TrainingSample:
        (n, inputs), hidden = x.shape, int(self.n_hidden)
        weights = Shape(inputs, hidden, y.shape[1]).unknowns
        if n < 2:
            raise ValueError("a fit needs at least 2 rows, but X has 1 sample")
        if weights > MOST_WEIGHTS or n * weights**2 > MOST_WORK:
            raise ValueError(
                f"{weights} weights on {n} rows is too large for a second-order method: the limits are "
                f"{MOST_WEIGHTS} weights, and {MOST_WORK:.0e} for rows times weights squared"
            )
        if self.standardize:
            self._centre, self._scale = centre_and_scale(x)
        elif max(np.abs(x).max(), np.abs(y).max()) > _LARGEST_UNSCALED:
            raise ValueError(f"values above {_LARGEST_UNSCALED:.0e} need standardize=True")
        else:
            self._centre, self._scale = np.zeros(inputs), np.ones(inputs)
        return TrainingSample.of((x - self._centre) / self._scale, y, binary)

    def _candidates(self, n: int) -> list[tuple[float, float]]:
        """The pairs (strength, ridge) to choose from, strongest first."""
        if self.penalty is None:
            return [(0.0, 0.0)]
        auto = self.strength == "auto"
        strengths = strength_grid(n) if auto else [self.strength]
        ridges = [self.ridge] if self.ridge is not None else RIDGES if auto else [0.1]
        conic = self.penalty == "conic"
        return [(float(s), float(ridge)) for s in strengths for ridge in (ridges if conic else [0.0])]

    def _penalty(self, strength: float, ridge: float, hidden: int, variance: float, spread: float) -> Penalty:
        """The coefficients on RSS / 2, which is `variance` times the objective."""
        weight = float(strength * variance)
        if self.penalty == "weight_decay":
            return Penalty(0.0, 0.0, weight, weight, weight if self.decay_biases else 0.0)
        if self.penalty is None:
            return Penalty()
        kappa = 1 / hidden if self.kappa is None else float(self.kappa)
        return Penalty(weight, kappa, 0.0, float(ridge * variance / spread), 0.0)

    def _train(
        self, sample: TrainingSample, variance: float, spread: float, generator: np.random.Generator
    ) -> float:
        """Fit with noise of this `variance`, for outputs of variance `spread`. Returns the misfit."""
        hidden, flips = int(self.n_hidden), bool(self.flips) and self.penalty == "conic"
        descent = Descent(int(self.max_iter), float(self.tol * variance), flips)
        sizes = range(1 if self.init == "split" else hidden, hidden + 1)

        def grow(rows: TrainingSample, penalties: dict[int, Penalty], descent: Descent) -> Trained:
            return best_fit(rows, penalties, descent, self.n_init, generator)

        def finish(fit: Trained, penalties: dict[int, Penalty], descent: Descent) -> Trained:
            return descend(sample.data, fit.theta, sample.shape(hidden), penalties[hidden], descent)

        tried = self._candidates(len(sample.x))
        ladders = [{size: self._penalty(*pair, size, variance, spread) for size in sizes} for pair in tried]
        if len(tried) == 1:
            best, fit = 0, grow(sample, ladders[0], descent)
        else:
            rough = Descent(min(descent.iterations, 100), 10 * descent.tolerance, flips)
            stand_in = sample.stand_in(hidden)
            fits = [grow(stand_in, ladder, rough) for ladder in ladders]
            if stand_in is not sample:
                fits = [finish(*pair, rough) for pair in zip(fits, ladders, strict=True)]
            scores = [criterion(sample, f, hidden, p[hidden]) for f, p in zip(fits, ladders, strict=True)]
            best = int(np.argmin(scores))
            fit = fits[best]
            if stand_in is not sample:  # a faint feature may show only in the whole sample
                fit = min(fit, grow(sample, ladders[best], rough), key=lambda rival: rival.objective)
            fit = finish(fit, ladders[best], descent)
        self.strength_, self.ridge_ = tried[best]
        if not np.isfinite(fit.objective):
            raise ValueError("the objective overflowed: check the sizes of strength, sigma and ridge")
        self._theta, self._shape = fit.theta, sample.shape(hidden)
        self.objective_, self.n_iter_, self.converged_ = (
            fit.objective / variance,
            fit.iterations,
            fit.converged,
        )
        if not fit.converged:
            message = f"training had not converged after {fit.iterations} steps: raise max_iter or tol"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return fit.misfit

    def _publish(self, centre: Floats | float = 0.0, scale: Floats | float = 1.0) -> None:
        """Undo the standardisation of the outputs, which had this centre and scale, and of the inputs."""
        heights = parts(self._theta, self._shape)[1]
        heights *= np.reshape(scale, (-1, 1))
        heights[:, 0] += centre
        standardised = networks_of(self._theta, self._shape)
        a = standardised[0].a / self._scale
        self.networks_ = [Network(a, own.b, own.c - a @ self._centre, own.d) for own in standardised]

    def _outputs(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        x = validate_data(self, X, reset=False, dtype=np.float64)
        return outputs_at((x - self._centre) / self._scale, self._theta, self._shape)
