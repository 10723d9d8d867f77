"""What the regressor and the classifier share: settings, limits, scaling and the order of a fit."""

import numbers
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from asymptotics.networks.tanh import Network
from asymptotics.networks.training.descent import Descent, Trained
from asymptotics.networks.training.linear import best_linear_fit
from asymptotics.networks.training.penalties import Penalty
from asymptotics.networks.training.scaling import centre_and_scale
from asymptotics.networks.training.stacking import best_linear_share, out_of_fold, stacked
from asymptotics.networks.training.starts import TrainingSample, best_fit, descend
from asymptotics.networks.training.tuning import RIDGES, best_cell, criterion, strength_grid
from asymptotics.networks.training.unknowns import Shape, networks_of, outputs_at, parts
from asymptotics.numerics.checks import Floats, positive_number, whole_number

MOST_WEIGHTS = 2000
MOST_WORK = 2e10  # rows times weights squared, the cost of one exact curvature
_LARGEST_UNSCALED = 1e50


class Perceptron(BaseEstimator):
    n_hidden: int
    penalty: str | None
    strength: float | str
    linear_share: float | str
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
    _slopes: Floats | None  # (inputs, outputs), which the predictions follow beyond the range of the sample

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
        share = self.linear_share
        if not (0 <= float(share) <= 1 if isinstance(share, numbers.Real) else share == "auto"):
            raise ValueError(f"linear_share must be a number from 0 to 1 or 'auto', not {share!r}")
        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31)
        return np.random.default_rng(seed)

    def _check_size(self, n: int, inputs: int, outputs: int, binary: bool) -> None:
        weights = Shape(inputs, int(self.n_hidden), outputs).unknowns
        if binary and self._given_share() != 0:
            weights = max(weights, (1 + inputs) * outputs)  # of logistic regression
        if n < 2:
            raise ValueError("a fit needs at least 2 rows, but X has 1 sample")
        if weights > MOST_WEIGHTS or n * weights**2 > MOST_WORK:
            raise ValueError(
                f"{weights} weights on {n} rows is too large for a second-order method: the limits are "
                f"{MOST_WEIGHTS} weights, and {MOST_WORK:.0e} for rows times weights squared"
            )

    def _sample(self, x: Floats, y: Floats, binary: bool) -> TrainingSample:
        if self.standardize:
            self._centre, self._scale = centre_and_scale(x)
        elif max(np.abs(x).max(), np.abs(y).max()) > _LARGEST_UNSCALED:
            raise ValueError(f"values above {_LARGEST_UNSCALED:.0e} need standardize=True")
        else:
            self._centre, self._scale = np.zeros(x.shape[1]), np.ones(x.shape[1])
        return TrainingSample.of((x - self._centre) / self._scale, y, binary)

    def _given_share(self) -> float | None:
        """The linear fit's share, or None if the data are to choose it."""
        if self.linear_share != "auto":
            return float(self.linear_share)
        return None if self.strength == "auto" and self.penalty is not None else 0.0

    def _candidates(self, n: int) -> tuple[list[float], list[float]]:
        """The strengths and the ridges to choose from, strongest first."""
        if self.penalty is None:
            return [0.0], [0.0]
        auto = self.strength == "auto"
        strengths = strength_grid(n).tolist() if auto else [float(self.strength)]
        ridges = [float(self.ridge)] if self.ridge is not None else list(RIDGES) if auto else [0.1]
        return strengths, ridges if self.penalty == "conic" else [0.0]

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
        rough = Descent(min(descent.iterations, 100), 10 * descent.tolerance, flips)
        sizes = range(1 if self.init == "split" else hidden, hidden + 1)
        shape, stand_in = sample.shape(hidden), sample.stand_in(hidden)
        strengths, ridges = self._candidates(len(sample.x))
        fits: dict[tuple[int, int], Trained] = {}

        def ladder(i: int, j: int) -> dict[int, Penalty]:
            return {size: self._penalty(strengths[i], ridges[j], size, variance, spread) for size in sizes}

        def grow(rows: TrainingSample, cell: tuple[int, int], descent: Descent) -> Trained:
            return best_fit(rows, ladder(*cell), descent, self.n_init, generator)

        def resume(rows: TrainingSample, fit: Trained, cell: tuple[int, int], descent: Descent) -> Trained:
            return descend(rows.data, fit.theta, shape, ladder(*cell)[hidden], descent)

        def score(i: int, j: int) -> float:
            fit = grow(stand_in, (i, j), rough)
            fits[i, j] = fit if stand_in is sample else resume(sample, fit, (i, j), rough)
            return criterion(sample, fits[i, j], hidden, ladder(i, j)[hidden])

        def refit(rows: TrainingSample) -> Floats:
            # A start from the fit to all rows flatters the network, unless rows far outnumber weights.
            return (grow(rows, best, rough) if stand_in is sample else resume(rows, fit, best, rough)).theta

        if len(strengths) == 1:
            best, fit = (0, 0), grow(sample, (0, 0), descent)
        else:
            best = best_cell(len(strengths), len(ridges), score)
            fit = fits[best]
            if stand_in is not sample:  # a faint feature may show only in the whole sample
                fit = min(fit, grow(sample, best, rough), key=lambda rival: rival.objective)
            fit = resume(sample, fit, best, descent)
        self.strength_, self.ridge_ = strengths[best[0]], ridges[best[1]]
        if not np.isfinite(fit.objective):
            raise ValueError("the objective overflowed: check the sizes of strength, sigma and ridge")
        self._theta, self._shape = fit.theta, shape
        self._stack(sample, refit, generator)
        self.objective_, self.n_iter_, self.converged_ = (
            fit.objective / variance,
            fit.iterations,
            fit.converged,
        )
        if not fit.converged:
            message = f"training had not converged after {fit.iterations} steps: raise max_iter or tol"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return fit.misfit

    def _stack(
        self,
        sample: TrainingSample,
        refit: Callable[[TrainingSample], Floats],
        generator: np.random.Generator,
    ) -> None:
        """Give the linear fit its share. `refit` trains the network on some of the rows."""
        share, self._slopes = self._given_share(), None
        if share != 0:
            linear = best_linear_fit(sample.x, sample.y, sample.data.binary)
            if not sample.data.binary:  # log odds that level off do no harm
                self._slopes, self._range = (
                    linear.weights[:, 1:].T,
                    (sample.x.min(axis=0), sample.x.max(axis=0)),
                )
        if share is None:
            network = out_of_fold(sample, self._shape, refit, generator)
            share = best_linear_share(sample, linear.left_out, network)
        if share:
            self._theta, self._shape = stacked(self._theta, self._shape, linear.weights, share, sample.x)
        self.linear_share_ = share

    def _publish(self, centre: Floats | float = 0.0, scale: Floats | float = 1.0) -> None:
        """Undo the standardisation of the outputs, which had this centre and scale, and of the inputs."""
        heights = parts(self._theta, self._shape)[1]
        heights *= np.reshape(scale, (-1, 1))
        heights[:, 0] += centre
        if self._slopes is not None:
            self._slopes = self._slopes * scale
        standardised = networks_of(self._theta, self._shape)
        a = standardised[0].a / self._scale
        self.networks_ = [Network(a, own.b, own.c - a @ self._centre, own.d) for own in standardised]

    def _outputs(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        x = validate_data(self, X, reset=False, dtype=np.float64)
        x = (x - self._centre) / self._scale
        if self._slopes is None:
            return outputs_at(x, self._theta, self._shape)
        # Tanh units level off, and new rows of a skewed table lie far beyond those that were fitted.
        within = x.clip(*self._range)
        return outputs_at(within, self._theta, self._shape) + (x - within) @ self._slopes
