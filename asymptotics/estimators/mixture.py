"""`SplitMixture`: scikit-learn's interface to Gaussian mixtures that grow by splitting components."""

import math
import warnings
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from asymptotics.mixtures.columns import point_masses
from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.mixtures.fitted.diagnostics import MixtureWarning, cautions, flags
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.online import online_em, online_path
from asymptotics.mixtures.path import DEFAULT_EFFORT
from asymptotics.mixtures.problem import Problem, check_limits
from asymptotics.numerics.checks import Floats, Integers, positive_number, whole_number


class SplitMixture(DensityMixin, BaseEstimator):
    """A Gaussian mixture grown from one component by splitting. It can stand in for `GaussianMixture`.

    Parameters
    ----------
    n_components : the number of components, K.
    covariance_type : "full", "tied", "diag", "spherical", or with a `rank`, "ppca" or "fa".
    rank : the number of factors of each "ppca" or "fa" component. Other types ignore it.
    init : "split" grows the fits with 1, ..., K components; "random" starts K components on random rows.
    n_init : the number of growths or random starts. The best is kept.
    algorithm : "batch" EM, or "online" EM that batch EM then finishes.
    tol : batch EM stops when a cycle gains less than this in total (not mean) log likelihood.
    max_iter : the most passes of batch EM over the sample, at each size.
    random_state : a seed or generator. Without one, growth by batch EM is still deterministic.

    Attributes
    ----------
    weights_, means_, covariances_, precisions_, precisions_cholesky_, converged_, n_iter_, lower_bound_ :
        as in `GaussianMixture`. "ppca" and "fa" have the shapes of "full".
    loadings_, noise_variance_ : (K, d, rank) and (K, d), for "ppca" and "fa"; otherwise None.
    log_likelihood_, n_parameters_ : the total on the fitted sample, and the number of free parameters.
    twin_, empty_, held_ : (K,) flags for components that should not be read as groups.
    point_masses_ : the column, value and number of rows of each point mass.
    path_ : the `Mixture` of each size, 1 to K, or of size K alone if `init` is "random".
    path_log_likelihood_, path_aic_, path_bic_ : one value for each fit in `path_`.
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
        max_iter: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.rank = rank
        self.init = init
        self.n_init = n_init
        self.algorithm = algorithm
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "path_")

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit to X, (n, d). Warns if a component is flagged, a column has a point mass or EM was cut off."""
        self.__dict__.pop("path_", None)  # a refused refit must not leave the old fit in use
        rows = self._rows(X, reset=True)
        n, d = rows.shape
        self._check_settings()
        check_limits(n, d, self.n_components)
        problem = Problem(
            rows,
            self.covariance_type,
            self.rank,
            tolerance=self.tol,
            max_iterations=self.max_iter,
            names=getattr(self, "feature_names_in_", None),
        )
        self._keep(self._best_path(problem), n)
        found = flags(self.path_[-1], n)
        self.twin_, self.empty_, self.held_ = found
        self.point_masses_ = point_masses(rows, problem.names)
        if sentences := cautions(found, self.point_masses_):
            warnings.warn(" ".join(sentences), MixtureWarning, stacklevel=2)
        if not self.converged_:
            message = f"EM had not converged after {self.n_iter_} passes: raise max_iter or tol"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def fit_predict(self, X: ArrayLike, y: object = None) -> Integers:
        return self.fit(X).predict(X)

    def predict(self, X: ArrayLike) -> Integers:
        """The most probable component of each row."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(n, K): the probability of each component, given the row."""
        return self._fitted().evaluate(self._rows(X))[1]

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log density of each row."""
        return self._fitted().evaluate(self._rows(X))[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean log density of the rows."""
        return float(self.score_samples(X).mean())

    def aic(self, X: ArrayLike) -> float:
        """Akaike's criterion on X. Lower is better."""
        return -2 * float(self.score_samples(X).sum()) + 2 * self.n_parameters_

    def bic(self, X: ArrayLike) -> float:
        """The Bayesian information criterion on X. Lower is better."""
        log_density = self.score_samples(X)
        return -2 * float(log_density.sum()) + math.log(len(log_density)) * self.n_parameters_

    def sample(self, n_samples: int = 1) -> tuple[Floats, Integers]:
        """Rows drawn from the fit, and the component of each, in the order of the components."""
        return self._fitted().sample(whole_number("n_samples", n_samples, 1), self._generator())

    def _fitted(self) -> Mixture:
        check_is_fitted(self)
        return self.path_[-1]

    def _rows(self, X: ArrayLike, reset: bool = False) -> Floats:
        if np.ma.isMaskedArray(X) and np.ma.is_masked(X):
            raise ValueError("X has masked values: leave those rows out")
        return validate_data(self, X, dtype=np.float64, reset=reset)

    def _check_settings(self) -> None:
        for name, choices in (("init", ("split", "random")), ("algorithm", ("batch", "online"))):
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be {' or '.join(choices)}, not {getattr(self, name)!r}")
        whole_number("n_init", self.n_init, 1)
        whole_number("max_iter", self.max_iter, 1)
        positive_number("tol", self.tol)

    def _generator(self) -> np.random.Generator:
        state = self.random_state
        if isinstance(state, np.random.RandomState):
            state = state.randint(2**31 - 1)
        elif not (state is None or isinstance(state, np.random.Generator)):
            state = whole_number("random_state", state, 0)
        return np.random.default_rng(state)

    def _best_path(self, problem: Problem) -> list[Mixture]:
        if (self.init, self.algorithm) == ("split", "batch"):
            phase = DEFAULT_EFFORT.phase if self.random_state is None else self._generator().random()
            efforts = [
                DEFAULT_EFFORT._replace(phase=(phase + k / self.n_init) % 1) for k in range(self.n_init)
            ]
            paths = (list(islice(problem.path(effort), self.n_components)) for effort in efforts)
        else:
            generator = self._generator()
            paths = (self._drawn_path(problem, generator) for _ in range(self.n_init))
        penalty = problem.family.bic_penalty
        return max(paths, key=lambda path: path[-1].log_likelihood - penalty * path[-1].at_floor.sum())

    def _drawn_path(self, problem: Problem, generator: np.random.Generator) -> list[Mixture]:
        if self.init == "split":
            return list(islice(online_path(problem, generator), self.n_components))
        start = problem.from_random_start(self.n_components, generator)
        fit = problem.converge(start) if self.algorithm == "batch" else online_em(problem, start, generator)
        return [problem.mixture(fit)]

    def _keep(self, path: list[Mixture], n: int) -> None:
        mixture = path[-1]
        self.weights_, self.means_ = mixture.weights, mixture.means
        self.covariances_ = _compact(mixture.covariances, self.covariance_type)
        self.precisions_ = _compact(mixture.precisions, self.covariance_type)
        self.precisions_cholesky_ = _compact(mixture.whiteners.transpose(0, 2, 1), self.covariance_type)
        self.loadings_ = mixture.loadings if mixture.rank else None
        self.noise_variance_ = mixture.noise if mixture.rank else None
        self.converged_, self.n_iter_ = mixture.converged, mixture.iterations
        self.n_parameters_ = mixture.parameters
        self.log_likelihood_, self.lower_bound_ = mixture.log_likelihood, mixture.log_likelihood / n
        self.path_, counts = path, np.array([one.parameters for one in path])
        self.path_log_likelihood_ = np.array([one.log_likelihood for one in path])
        self.path_aic_ = -2 * self.path_log_likelihood_ + 2 * counts
        self.path_bic_ = -2 * self.path_log_likelihood_ + math.log(n) * counts


def _compact(matrices: Floats, covariance_type: str) -> Floats:
    """A copy of (K, d, d) in the shape that `GaussianMixture` has for the type."""
    kind = COVARIANCE_TYPES[covariance_type]
    if kind.diagonal:
        return (matrices[:, 0, 0] if kind.isotropic else matrices.diagonal(axis1=1, axis2=2)).copy()
    return (matrices[0] if kind.shared else matrices).copy()
