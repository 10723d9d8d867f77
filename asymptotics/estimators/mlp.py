"""scikit-learn's interface to tanh networks under the conic penalty (the paper's section 5)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from asymptotics.estimators.perceptron import Perceptron
from asymptotics.networks.training.scaling import centre_and_scale
from asymptotics.networks.training.softmax import probabilities
from asymptotics.networks.training.tuning import noise_variance
from asymptotics.numerics.checks import Floats, finite_array, positive_number


def _is_clean(X: Any, y: Any) -> bool:
    """Whether scikit-learn's validation, which takes as long as a small fit, has nothing to do."""
    return (
        all(
            type(a) is np.ndarray and a.dtype == np.float64 and a.size and np.isfinite(a).all()
            for a in (X, y)
        )
        and X.ndim == 2
        and y.ndim in (1, 2)
        and len(X) == len(y)
    )


class ConicMLPRegressor(RegressorMixin, Perceptron):
    """One layer of tanh units that minimises RSS / (2 sigma^2) + strength * penalty.

    By default the predictions are a weighted mean of that network's and of ridge regression's.
    Beyond the range that a column had in training, they go on with ridge regression's slope.

    Parameters
    ----------
    n_hidden : the number of hidden units, H.
    penalty : "conic" (eq. 26), "weight_decay" (half the sum of squared weights) or None.
    strength : the paper's lambda, or "auto" to choose it by generalised cross-validation.
    linear_share : the linear fit's weight in that mean. The paper has 0. "auto" chooses it by
        cross-validation with an automatic strength, and is 0 at a given one or without a penalty.
    sigma : the noise's standard deviation in the units of y, or None to estimate it.
    kappa : the coefficient of the conic penalty's cosine term. None is 1 / H, the first line of eq. 26.
    ridge : the conic penalty adds ridge |b|^2 / (2 var y), which keeps b finite. The paper has 0.
        None chooses it together with an automatic strength, and is 0.1 at a given one.
    flips : whether to try each unit's other sign after each step. The paper does not.
    decay_biases : whether weight decay covers c and d.
    standardize : whether the penalty applies to the network on standardised X and y. The paper's does not.
    init : "split" grows the fits with 1, ..., H units; "random" trains H units at once.
    n_init : the number of random starts, at each size.
    tol : training stops when three steps in a row each lower the objective by less.
    max_iter : the most steps from each start.
    random_state : a seed or generator.

    Attributes
    ----------
    network_, networks_ : the `Network` in the units of X and y; and a list of one for each output.
        It gives the predictions within that range. If the linear fit has a share, that is one more unit
        for each output, after the first H.
    strength_, ridge_, linear_share_ : the values used.
    sigma_ : likewise, with one entry for each output if y is a matrix.
    objective_, n_iter_, converged_ : of the start that was kept, without the linear fit.
    """

    def __init__(
        self,
        n_hidden: int = 4,
        *,
        penalty: str | None = "conic",
        strength: float | str = "auto",
        linear_share: float | str = "auto",
        sigma: float | None = None,
        kappa: float | None = None,
        ridge: float | None = None,
        flips: bool = True,
        decay_biases: bool = True,
        standardize: bool = True,
        init: str = "split",
        n_init: int = 1,
        tol: float = 1e-3,
        max_iter: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.penalty = penalty
        self.strength = strength
        self.linear_share = linear_share
        self.sigma = sigma
        self.kappa = kappa
        self.ridge = ridge
        self.flips = flips
        self.decay_biases = decay_biases
        self.standardize = standardize
        self.init = init
        self.n_init = n_init
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to X, (n, inputs), and y, (n,) or (n, outputs)."""
        generator = self._begin()
        sigma = None if self.sigma is None else positive_number("sigma", self.sigma)
        if _is_clean(X, y):
            self.n_features_in_ = X.shape[1]
        else:
            X, y = validate_data(self, X, y, dtype=np.float64, multi_output=True, y_numeric=True)
            y = finite_array("y", y)
        targets = y.reshape(len(y), -1)
        centre, scale = centre_and_scale(targets)
        spread, pooled = 1.0, float(np.hypot.reduce(scale)) / len(scale) ** 0.5
        if not self.standardize:
            centre, scale, spread = np.zeros(len(scale)), np.ones(len(scale)), pooled * pooled
        elif sigma is not None:  # one sigma for all outputs needs one scale
            scale = np.full(len(scale), pooled)
        self._check_size(len(X), X.shape[1], targets.shape[1], binary=False)
        sample = self._sample(X, (targets - centre) / scale, binary=False)
        if sigma is not None:
            if not 1e-50 < sigma / pooled < 1e50:
                raise ValueError(f"sigma = {sigma:g} is out of all proportion to y's spread, {pooled:g}")
            variance = float(sigma / scale[0]) ** 2
        elif self.penalty is None:
            variance = spread / 100  # it only scales the tolerance
        else:
            variance = noise_variance(sample, int(self.n_hidden), spread, generator)
        misfit = self._train(sample, variance, spread, generator)
        if sigma is None and self.penalty is None:
            variance, self.objective_ = 2 * misfit / y.size, y.size / 2
        self._flat = y.ndim == 1
        self.sigma_ = float(variance**0.5 * scale[0]) if self._flat else variance**0.5 * scale
        self._publish(centre, scale)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        outputs = self._outputs(X)
        return outputs[:, 0] if self._flat else outputs


class ConicMLPClassifier(ClassifierMixin, Perceptron):
    """One layer of tanh units that minimises cross-entropy + strength * penalty.

    The parameters and attributes are those of `ConicMLPRegressor`, without sigma. The ridge is
    ridge |b|^2 / 2, and the linear fit is logistic regression. With two classes `network_` gives the log
    odds of `classes_[1]`. With more, the probabilities are the softmax of `networks_`, one for each class.
    """

    def __init__(
        self,
        n_hidden: int = 4,
        *,
        penalty: str | None = "conic",
        strength: float | str = "auto",
        linear_share: float | str = "auto",
        kappa: float | None = None,
        ridge: float | None = None,
        flips: bool = True,
        decay_biases: bool = True,
        standardize: bool = True,
        init: str = "split",
        n_init: int = 1,
        tol: float = 1e-3,
        max_iter: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.penalty = penalty
        self.strength = strength
        self.linear_share = linear_share
        self.kappa = kappa
        self.ridge = ridge
        self.flips = flips
        self.decay_biases = decay_biases
        self.standardize = standardize
        self.init = init
        self.n_init = n_init
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        generator = self._begin()
        x, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("a classifier needs at least 2 classes, but y has 1 class")
        columns = [1] if len(self.classes_) == 2 else np.arange(len(self.classes_))
        self._check_size(len(x), x.shape[1], len(columns), binary=True)
        targets = (codes[:, None] == columns).astype(np.float64)
        self._train(self._sample(x, targets, binary=True), 1.0, 1.0, generator)
        self._publish()
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log odds of `classes_[1]`; or with more classes their log probabilities, up to a shift."""
        outputs = self._outputs(X)
        return outputs[:, 0] if len(self.classes_) == 2 else outputs

    def _scores(self, X: ArrayLike) -> Floats:
        outputs = self._outputs(X)
        return outputs * [-0.5, 0.5] if len(self.classes_) == 2 else outputs

    def predict_proba(self, X: ArrayLike) -> Floats:
        return probabilities(self._scores(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self._scores(X).argmax(axis=1)
        return self.classes_[likeliest]
