"""`SplitMixture`: scikit-learn's interface to Gaussian mixtures that grow by splitting components."""

import math
import numbers
import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from asymptotics.estimators.mixture.parameters import (
    checked_weights,
    compact,
    covariances_from_roots,
    expanded,
    lower_roots,
    shaped,
)
from asymptotics.estimators.mixture.runs import Runs
from asymptotics.estimators.mixture.singular import raise_floor_if_singular, with_even_constants
from asymptotics.estimators.mixture.starts import INIT_PARAMS, Start
from asymptotics.mixtures.columns import point_masses, require_range, rounding_steps
from asymptotics.mixtures.families.gaussian.covariances import covariance_named
from asymptotics.mixtures.fitted.diagnostics import MixtureWarning, cautions, flags
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.problem import Problem, check_limits
from asymptotics.mixtures.weights import row_counts
from asymptotics.numerics.checks import Floats, Integers, finite_array, whole_number

_CHOICES = {
    "init": ("split", "random"),
    "algorithm": ("batch", "online"),
    "init_params": (None, *INIT_PARAMS),
    "warm_start": (False, True),
}
_SPREADS = ("precisions_cholesky_", "covariances_")
_NOT_CONVERGED = (  # scikit-learn's words, which programs filter
    "Best performing initialization did not converge. "
    "Try different init parameters, or increase max_iter, tol, or check for degenerate data."
)


class SplitMixture(DensityMixin, BaseEstimator):
    """A Gaussian mixture grown from one component by splitting. It can stand in for `GaussianMixture`.

    Parameters
    ----------
    n_components : the number of components, K.
    covariance_type : "full", "tied", "diag", "spherical", "tied-diag", "tied-spherical", "tied-orientation",
        "tied-shape", or with a `rank`, "ppca" or "fa".
    rank : the number of factors of each "ppca" or "fa" component. Other types ignore it.
    init : "split" grows the fits with 1, ..., K components; "random" starts K components on random rows.
    n_init : the number of growths or random starts. The best is kept.
    algorithm : "batch" EM, or "online" EM that batch EM then finishes.
    tol : batch EM stops when a cycle gains less than this in total (not mean) log likelihood.
    reg_covar : is added to every variance. A floor keeps covariances valid without it.
    max_iter : the most passes of batch EM over the sample, at each size.
    init_params, weights_init, means_init, precisions_init, warm_start : as in `GaussianMixture`. Such a start
        takes the place of `init`, and EM from it is scikit-learn's: plain, with `tol` on the mean.
    random_state : a seed or generator. Without one, growth by batch EM is deterministic, and all else
        follows `np.random.seed`.
    verbose, verbose_interval : 1 prints each size or every so many iterations; 2 adds likelihoods and times.

    Attributes
    ----------
    weights_, means_, covariances_, precisions_, precisions_cholesky_, converged_, n_iter_, lower_bound_ :
        as in `GaussianMixture`. The methods follow changes to the parameters.
    lower_bounds_ : the mean log likelihood after each iteration of plain EM, or else of each fit in `path_`.
    loadings_, noise_variance_ : (K, d, rank) and (K, d), for "ppca" and "fa"; otherwise None.
    log_likelihood_, n_parameters_ : the total on the fitted sample, and the number of free parameters.
    twin_, empty_, held_ : (K,) flags for components that should not be read as groups.
    point_masses_ : the column, value and number of rows of each point mass.
    path_ : the `Mixture` of each size, 1 to K, or of size K alone if the fit was not grown.
    path_log_likelihood_, path_aic_, path_bic_ : one value for each fit in `path_`.

    Notes
    -----
    From the same parameters, plain EM makes scikit-learn's iterations until a covariance reaches the floor.
    Its lower bounds are taken after each M step, not before, and `max_iter=0` returns the start. With
    "k-means++" and "random_from_data", a component starts as the rows nearest to the chosen row.

    Parameters may also be set on an unfitted estimator. One of `covariances_` and `precisions_cholesky_` is
    enough; if both are set, `sample` reads the first and the other methods the second. `path_` and the flags
    still describe the fit.
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        rank: int | None = None,
        init: str = "split",
        n_init: int = 1,
        algorithm: str = "batch",
        tol: float = 1e-3,
        reg_covar: float = 0.0,
        max_iter: int = 1000,
        init_params: str | None = None,
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        precisions_init: ArrayLike | None = None,
        random_state: Any = None,
        warm_start: bool = False,
        verbose: int = 0,
        verbose_interval: int = 10,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.rank = rank
        self.init = init
        self.n_init = n_init
        self.algorithm = algorithm
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        known = vars(self)
        return "weights_" in known and "means_" in known and any(name in known for name in _SPREADS)

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X, (n, d). Warns if a component is flagged, a column has a point mass or EM was cut off.

        NaN and masked cells are missing. Whole-number weights count rows, and others are relative.
        """
        warm = self._fitted() if self.warm_start and self.__sklearn_is_fitted__() else None
        for name in ("weights_", "path_"):  # a refused refit must not leave the old fit in use
            self.__dict__.pop(name, None)
        rows = self._rows(X, reset=True)
        self._check_settings()
        counts, whole = row_counts(sample_weight, len(rows))
        if not counts.all():
            rows, counts = rows[counts > 0], counts[counts > 0]
        repeats = counts if whole and sample_weight is not None else None
        problem = self._problem(rows, counts, repeats)
        start = self._start(warm, rows.shape[1])
        raise_floor_if_singular(problem, self.n_components)
        fits, trace = self._runs(problem, start).best(self._generator, seeded=self.random_state is not None)
        mixtures = map(problem.unsorted if start.given else problem.mixture, fits)
        path = [with_even_constants(mixture, problem, rows, counts) for mixture in mixtures]
        self._keep(path, trace, problem.family.total)
        found = flags(self.path_[-1], round(problem.family.total))
        self.twin_, self.empty_, self.held_ = found
        self.point_masses_ = point_masses(rows, problem.names, repeats)
        if sentences := cautions(found, self.point_masses_):
            warnings.warn(" ".join(sentences), MixtureWarning, stacklevel=2)
        if self.max_iter and not self.converged_:
            warnings.warn(_NOT_CONVERGED, ConvergenceWarning, stacklevel=2)
        return self

    def fit_predict(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Integers:
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def predict(self, X: ArrayLike) -> Integers:
        """The most probable component of each row."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(n, K): the probability of each component, given the row's observed cells."""
        return self._fitted().evaluate(self._rows(X))[1]

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log density of each row's observed cells."""
        return self._fitted().evaluate(self._rows(X))[0]

    def score(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> float:
        """The mean log density of the rows."""
        total, n = self._log_likelihood(X, sample_weight)
        return total / n

    def aic(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Akaike's criterion on X. Lower is better."""
        return -2 * self._log_likelihood(X, sample_weight)[0] + 2 * self._n_parameters()

    def bic(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The Bayesian information criterion on X. Lower is better."""
        total, n = self._log_likelihood(X, sample_weight)
        return -2 * total + math.log(n) * self._n_parameters()

    def sample(self, n_samples: int = 1) -> tuple[Floats, Integers]:
        """Rows drawn from the fit, and the component of each, in the order of the components."""
        mixture = self._fitted(_SPREADS[::-1])
        if not isinstance(n_samples, numbers.Integral) or n_samples < 1:
            raise ValueError(f"Invalid value for 'n_samples': {n_samples!r} is not a whole number above 0")
        return replace(mixture, weights=mixture.weights / mixture.weights.sum()).sample(
            n_samples, self._generator()
        )

    def _log_likelihood(self, X: ArrayLike, sample_weight: ArrayLike | None) -> tuple[float, float]:
        """The total, and the number of rows that it stands for."""
        log_density = self.score_samples(X)
        counts, _ = row_counts(sample_weight, len(log_density))
        return float(counts[counts > 0] @ log_density[counts > 0]), float(counts.sum())

    def _n_parameters(self) -> int:
        return self._fitted().parameters

    def _fitted(self, spreads: tuple[str, ...] = _SPREADS) -> Mixture:
        """What the attributes now describe. Of `spreads`, the first that the user has set counts."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        known, kind = vars(self), self.covariance_type
        last = self.path_[-1] if "path_" in known else None
        kept = {} if last is None else _attributes(last)
        changed = [
            name
            for name in (*spreads, "weights_", "means_")
            if name in known and not (kept and np.array_equal(known[name], kept[name]))
        ]
        if last is not None and not changed:
            return last
        means, size = finite_array("means_", self.means_), np.size(self.weights_)
        d = means.shape[-1] if means.ndim else 1
        weights, means = shaped("weights_", self.weights_, (size,)), shaped("means_", means, (size, d))
        if not weights.any() or weights.min() < 0:
            raise ValueError("weights_ must hold no negative weight, and at least one that is not zero")
        name = changed[0] if changed[0] in spreads else "covariances_"
        matrices = expanded(name, known[name], kind, size, d)
        covariances = matrices if name == "covariances_" else covariances_from_roots(matrices)
        return Mixture.normal(
            weights, means, covariances, kind, covariance_named(kind).checked_rank(self.rank, d)
        )

    def _rows(self, X: ArrayLike, reset: bool = False) -> Floats:
        if isinstance(X, np.ma.MaskedArray):
            X = np.where(np.ma.getmaskarray(X), np.nan, X.data)
        plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        if plain and not hasattr(self, "feature_names_in_"):  # scikit-learn's checks cost half a small fit
            rows = finite_array("X", X, missing=True)
            if reset:
                self.n_features_in_ = rows.shape[1]
            if rows.shape[1] == getattr(self, "n_features_in_", None):
                return rows
        return validate_data(self, X, dtype=np.float64, reset=reset, ensure_all_finite="allow-nan")

    def _check_settings(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(
                    f"{name} must be {' or '.join(map(str, choices))}, not {getattr(self, name)!r}"
                )
        for name, least in (("n_components", 1), ("n_init", 1), ("max_iter", 0), ("verbose_interval", 1)):
            whole_number(name, getattr(self, name), least)
        for name in ("tol", "reg_covar", "verbose"):
            if not isinstance(value := getattr(self, name), numbers.Real) or not 0 <= float(value) < math.inf:
                raise ValueError(f"{name} must be a finite number of at least 0, not {value!r}")

    def _generator(self) -> np.random.Generator:
        state = self.random_state
        if state is None or isinstance(state, np.random.RandomState):
            state = check_random_state(state).randint(2**31 - 1)
        elif not isinstance(state, np.random.Generator):
            state = whole_number("random_state", state, 0)
        return np.random.default_rng(state)

    def _problem(self, rows: Floats, counts: Floats, repeats: Floats | None) -> Problem:
        (n, d), size = rows.shape, self.n_components
        if size > (most := n if repeats is None else int(repeats.sum())):
            raise ValueError(
                f"Expected n_samples >= n_components but got n_components = {size}, n_samples = {most}"
            )
        check_limits(max(n, size), d, size)
        names = getattr(self, "feature_names_in_", range(d))
        for j in np.flatnonzero(np.isnan(rows[0])):
            if np.isnan(rows[:, j]).all():
                raise ValueError(f"column {names[j]!r} has no observed value")
        require_range(rows, names)
        return Problem(
            rows,
            self.covariance_type,
            self.rank,
            weights=counts,
            steps=rounding_steps(rows, repeats),
            added_variance=float(self.reg_covar),
            tolerance=max(self.tol, 1e-300),
            max_iterations=max(self.max_iter, 1),
            names=names,
        )

    def _start(self, warm: Mixture | None, d: int) -> Start:
        size, kind, start = self.n_components, self.covariance_type, Start()
        if warm is not None:
            if warm.means.shape != (size, d):
                raise ValueError(
                    f"warm_start needs the last fit's K and d, {warm.means.shape}, not {(size, d)}"
                )
            return Start(
                warm.weights,
                warm.means,
                warm.covariances,
                warm.noise if warm.rank and warm.noise.all() else None,
            )
        if self.weights_init is not None:
            start = start._replace(weights=checked_weights(self.weights_init, size))
        if self.means_init is not None:
            start = start._replace(means=shaped("means", self.means_init, (size, d)))
        if self.precisions_init is not None:
            name = f"{kind} precision"
            roots = lower_roots(name, expanded(name, self.precisions_init, kind, size, d))
            start = start._replace(covariances=covariances_from_roots(roots))
        return start

    def _runs(self, problem: Problem, start: Start) -> Runs:
        return Runs(
            problem,
            start,
            n_components=self.n_components,
            init=self.init,
            n_init=self.n_init,
            algorithm=self.algorithm,
            tol=self.tol,
            max_iter=self.max_iter,
            init_params=self.init_params,
            verbose=self.verbose,
            verbose_interval=self.verbose_interval,
        )

    def _keep(self, path: list[Mixture], trace: list[float], n: float) -> None:
        mixture = path[-1]
        self.weights_, self.means_, self.covariances_, self.precisions_cholesky_ = (
            array.copy() for array in _attributes(mixture).values()
        )
        self.precisions_ = compact(mixture.precisions, self.covariance_type).copy()
        self.loadings_ = mixture.loadings if mixture.rank else None
        self.noise_variance_ = mixture.noise.copy() if mixture.rank else None
        self.converged_, self.n_iter_ = mixture.converged, mixture.iterations
        self.n_parameters_ = mixture.parameters
        self.log_likelihood_, self.lower_bound_ = mixture.log_likelihood, mixture.log_likelihood / n
        self.lower_bounds_ = [total / n for total in trace]
        self.path_, counts = path, np.array([one.parameters for one in path])
        self.path_log_likelihood_ = np.array([one.log_likelihood for one in path])
        self.path_aic_ = -2 * self.path_log_likelihood_ + 2 * counts
        self.path_bic_ = -2 * self.path_log_likelihood_ + math.log(n) * counts


def _attributes(mixture: Mixture) -> dict[str, Floats]:
    """Those that the methods read."""
    return {
        "weights_": mixture.weights,
        "means_": mixture.means,
        "covariances_": compact(mixture.covariances, mixture.covariance_type),
        "precisions_cholesky_": compact(mixture.whiteners.transpose(0, 2, 1), mixture.covariance_type),
    }
