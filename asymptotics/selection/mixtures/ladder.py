"""Mixtures of the family that BIC chooses, tested by the parametric bootstrap."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.random import Generator
from scipy.special import entr

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.fitted.diagnostics import cautions, flags
from asymptotics.mixtures.fitted.mixture import Mixture, as_rows
from asymptotics.mixtures.problem import MOST_COMPONENTS
from asymptotics.numerics.checks import Floats, whole_number
from asymptotics.selection.ladder import Candidate, Estimate, Fitted, Statistics, UntestableError
from asymptotics.selection.mixtures.choice import TIE, Choice, Trial
from asymptotics.selection.mixtures.estimates import Labels, estimates
from asymptotics.selection.mixtures.evidence import Deduction, deduction
from asymptotics.selection.mixtures.null import MixtureNull
from asymptotics.selection.mixtures.options import (
    Families,
    covariance_type_named,
    family_named,
    largest_size,
    open_options,
)
from asymptotics.selection.mixtures.sample import Sample
from asymptotics.selection.mixtures.wording import description, family_name

_STALLED = 0.2  # a smaller 2 log LR is no gain
REST = ""  # among the families of single columns, the key of that for all others


def _given_families(
    family: Families, names: Sequence[str], labels: Labels
) -> tuple[list[str | None], str | None]:
    """That of each column, and that of the rest."""
    given = family if isinstance(family, Mapping) else {} if family is None else {REST: family}
    given = {name: family_named(value) for name, value in given.items()}
    for name, value in given.items():
        if name != REST and name not in names:
            raise ValueError(
                f"A family is given for {name!r}, which is not among the columns that are fitted"
            )
        if name != REST and value not in ("normal", "lognormal", *DISCRETE):
            raise ValueError(
                f"The family {value!r} is for all measurements together, not for the column {name!r}"
            )
        if name in labels and value != "categorical":
            raise ValueError(f"Column {name!r} holds text, so it can only be categorical")
    return ["categorical" if name in labels else given.get(name) for name in names], given.get(REST)


class MixtureLadder:
    """With `y` the components are regressions on x. `labels` names the levels 0, 1, ... of text columns.

    `weights` that are whole numbers count rows, and others are sampling weights.
    """

    def __init__(
        self,
        x: Floats,
        y: Floats | None = None,
        names: Sequence[str] | None = None,
        *,
        family: Families = None,
        covariance_type: str | None = None,
        rank: int | None = None,
        trials: int | None = None,
        max_size: int = 8,
        weights: Floats | None = None,
        labels: Labels | None = None,
        target: str | None = None,
    ) -> None:
        rows, self._labels = as_rows(x), labels or {}
        names = [f"x{j + 1}" for j in range(rows.shape[1])] if names is None else list(names)
        own, whole = _given_families(family, names, self._labels)
        covariance_type = covariance_type_named(covariance_type, rank)
        trials = None if trials is None else whole_number("trials", trials, 1)
        if y is not None:
            if whole not in (None, "regression", "normal", "t") or any(own) or covariance_type:
                raise ValueError(
                    "A mixture of regressions has normal or t errors, and no other family or covariance"
                )
            rows, own = np.c_[rows, y], [*("input" for _ in names), "normal"]
            names, whole = [*names, target or "y"], "normal" if whole == "regression" else whole
        elif whole == "regression":
            raise ValueError("A mixture of regressions needs a target")
        if whole in DISCRETE and covariance_type and not {"normal", "lognormal"} & set(own):
            raise ValueError(f"The family {whole!r} has no covariance")
        categories = [j for j, one in enumerate(own) if (one or whole) == "categorical"]
        self._sample = sample = Sample.of(rows, names, weights, categories, own.count("input"))
        self._choice = Choice(
            sample, open_options(sample, own, whole, covariance_type, rank, trials), max_size
        )
        self._path, model = self._choice.path, self._choice.best.model
        self.specification, self.family, self.n = model, family_name(model), sample.n
        self.description = "Mixture of regressions" if model.inputs else "Mixture"
        self.largest = min(MOST_COMPONENTS, largest_size(model, sample.n))
        if self.largest < 2 <= sample.n // (model.fewest_rows + 1):
            raise ValueError(
                f"Classes cannot be identified from {' and '.join(map(repr, names))} alone: two would have "
                "more parameters than these categories have combinations. Three columns are enough."
            )

    @property
    def candidates(self) -> list[Candidate]:
        """The chosen one first, with BIC on its measure. Of those that coincide with it, none is repeated."""
        best, names = self._choice.best, list(self._sample.names)
        found: dict[str, Trial] = {}
        for trial in [best, *sorted(self._choice.trials.values(), key=lambda trial: trial.bic)]:
            if not any(abs(trial.bic - other.bic) < TIE for other in found.values()):
                found.setdefault(description(trial.model, names), trial)
        return [Candidate(words, trial.size, trial.bic + 2 * best.offset) for words, trial in found.items()]

    def fitted(self, size: int) -> Fitted:
        problem, fit = self._path.problem, self._path[size]
        entropy = float(entr(problem.shares(fit)[0]).sum(axis=0) @ problem.weights)
        return Fitted(
            problem.mixture(fit), problem.log_likelihood(fit), self.specification.parameters(size), entropy
        )

    def model(self, size: int) -> Mixture:
        return self._path.problem.mixture(self._path[size])

    predictor = model

    def _deduction(self, size: int) -> Deduction:
        best = self._choice.best
        likelihood = self._path.problem.log_likelihood(self._path[size]) + best.offset
        return deduction(best, self._choice.trials.values(), size, likelihood)

    def null(self, size: int) -> MixtureNull:
        smaller, larger = self._path[size], self._path[size + 1]
        ratio = 2 * (larger.likelihood - smaller.likelihood)
        if ratio < _STALLED and self._path.problem.is_blocked(smaller):
            raise UntestableError
        return MixtureNull(
            self.model(size), self._sample, Statistics(ratio, max(ratio - self._deduction(size).total, 0.0))
        )

    def estimates(self, size: int, generator: Generator) -> list[Estimate]:
        sample = self._sample
        return estimates(
            self._path.problem, self._path[size], sample.rows, sample.weights, self._labels, generator
        )

    def cautions(self, size: int) -> list[str]:
        said = [*self._sample.notes, *cautions(flags(self.model(size), self.n), [], first=1)]
        for column, name in zip(self.specification.columns, self._sample.names, strict=True):
            if column.point is not None:
                said.append(
                    f"In {name!r}, {column.point:.15g} has a probability of its own in each component."
                )
        if (rival := self._deduction(size).rival) and size < self._choice.best.size:
            words = description(rival.model, list(self._sample.names))
            said.append(
                f"At this size another family fits better: {words}. The evidence counts only what a further "
                "component gains beyond that fit."
            )
        return said
