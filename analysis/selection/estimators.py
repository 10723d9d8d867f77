"""The model that `select` chose, as a scikit-learn estimator that reads new rows as the data were read."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, DensityMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from analysis.selection.coding import Coding
from asymptotics.mixtures.families.regression import coefficients
from asymptotics.numerics.checks import Floats, finite_vector
from asymptotics.selection.kinds import KINDS


def _like(data: Any, values: np.ndarray) -> Any:
    """With the index of the data, if they have one."""
    if not isinstance(data, pd.DataFrame | pd.Series):
        return values
    return (pd.Series if values.ndim == 1 else pd.DataFrame)(values, index=data.index)


class Selected(BaseEstimator):
    """It comes fitted. `fit` fits the same size to other rows, with the same options and no test.

    Any other attribute is that of the fit itself, such as a mixture's `means` or a network's `hidden`.
    """

    def __init__(
        self, kind: str, size: int, coding: Coding, options: Mapping[str, Any] | None = None
    ) -> None:
        self.kind, self.size, self.coding, self.options = kind, size, coding, options

    def with_fit(self, fit: Any) -> Self:
        self.fit_, self.n_features_in_ = fit, len(self.coding.names)
        self.feature_names_in_ = np.array(self.coding.names, object)
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        target = None if isinstance(self, SelectedMixture) else finite_vector("y", y)
        ladder = KINDS[self.kind].ladder(
            self.coding.rows(X), target, self.coding.names, **(self.options or {})
        )
        return self.with_fit(ladder.predictor(self.size))

    def _rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.coding.rows(X)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name.endswith("_") or "fit_" not in vars(self):
            raise AttributeError(name)
        return getattr(
            self.fit_ if hasattr(self.fit_, name) else getattr(self.fit_, "network", self.fit_), name
        )


class SelectedMixture(DensityMixin, Selected):
    """Components are numbered from 0, as positions in `weights`. Missing cells are allowed."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def evaluate(self, X: Any) -> tuple[Floats, Floats]:
        """The log density and the probabilities of the components, as arrays."""
        rows = self._rows(X)
        return self.fit_.evaluate(rows)  # type: ignore[no-any-return]

    def predict_proba(self, X: Any) -> Any:
        return _like(X, self.evaluate(X)[1])

    def predict(self, X: Any) -> Any:
        return _like(X, self.evaluate(X)[1].argmax(axis=1))

    def score_samples(self, X: Any) -> Any:
        return _like(X, self.evaluate(X)[0])

    def score(self, X: Any, y: object = None) -> float:
        """The mean log density."""
        return float(self.evaluate(X)[0].mean())


class SelectedCurve(RegressorMixin, Selected):
    """A network or a step function. A row with a missing input has no prediction."""

    def __call__(self, X: Any) -> Floats:
        rows = self._rows(X)
        whole, predicted = np.isfinite(rows).all(axis=1), np.full(len(rows), np.nan)
        if whole.any():
            predicted[whole] = self._mean(rows[whole])
        return predicted

    def _mean(self, rows: Floats) -> Floats:
        return np.asarray(self.fit_(rows))

    def predict(self, X: Any) -> Any:
        return _like(X, self(X))


class SelectedRegressions(SelectedCurve):
    """A mixture of regressions. A new row's component is unknown, so it predicts their mean."""

    def _mean(self, rows: Floats) -> Floats:
        intercepts, slopes, _ = coefficients(self.fit_.locations, self.fit_.scales)
        return np.asarray((intercepts + rows @ slopes.T) @ self.fit_.weights)

    def evaluate(self, X: Any, y: Any) -> tuple[Floats, Floats]:
        """The log density of y given X, and the probabilities of the components."""
        rows = np.c_[self._rows(X), np.asarray(y, float)]
        return self.fit_.evaluate(rows)  # type: ignore[no-any-return]
