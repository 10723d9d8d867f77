"""The choice of families and covariance by BIC.

The search changes one thing at a time: the family of the measurements, that of some columns, or the
covariance. Each candidate grows as the chosen one will, until its BIC rises. A discrete family gives a value
a probability and a continuous one a density, so the two are compared as density times rounding step.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.family import Fit
from asymptotics.mixtures.problem import MOST_COMPONENTS, Problem
from asymptotics.mixtures.specification import Column, Specification
from asymptotics.selection.mixtures.options import Options, covariance_types, largest_size
from asymptotics.selection.mixtures.origins import suits_a_log
from asymptotics.selection.mixtures.sample import Sample
from asymptotics.selection.mixtures.shared import has_open_trials, likeliest_columns

_ROUNDS, _SINGLE_MOVES = 3, 4
_HOPE = 3  # a candidate is given up if so many more falls like its last would leave it behind
TIE = 0.05  # in BIC: models that coincide at one component differ by EM's tolerance


class Path:
    """The fits of one specification, made when they are asked for."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self._coming = problem, problem.fits()
        self._fits: list[Fit] = []

    def __getitem__(self, size: int) -> Fit:
        self.problem.check_size(size)
        while len(self._fits) < size:
            self._fits.append(next(self._coming))
        return self._fits[size - 1]


@dataclass
class Trial:
    """A candidate's log likelihoods from one component up, on the common measure."""

    model: Specification
    n: int
    offset: float  # from its own log likelihood to the common one
    likelihoods: list[float] = field(default_factory=list)

    @property
    def bics(self) -> list[float]:
        return [
            math.log(self.n) * self.model.parameters(k) - 2 * value
            for k, value in enumerate(self.likelihoods, 1)
        ]

    @property
    def bic(self) -> float:
        return min(self.bics)

    @property
    def size(self) -> int:
        return 1 + int(np.argmin(self.bics))


class _State(NamedTuple):
    columns: tuple[Column, ...]  # before any log that the family takes
    family: str
    covariance_type: str


class Choice:
    """`best` is the chosen trial, `path` has its fits, and `trials` holds all that were made."""

    best: Trial
    path: Path

    def __init__(self, sample: Sample, options: Options, max_size: int) -> None:
        self._sample, self._options, self._max_size = sample, options, max_size
        self.trials: dict[Specification, Trial] = {}
        self._likeliest: dict[object, tuple[Column, ...]] = {}  # many moves need the same
        self._state = self._start = _State(
            tuple(own[0] for own in options.columns), options.families[0], "full"
        )
        first = self._specification(self._state)
        self._try(self._state, first)
        for _ in range(_ROUNDS):
            before = self._state, self._size
            for state in self._moves():
                # With other origins or trials than the best size's, fewer components may do.
                for size in range(1, self._size + 1):
                    self._try(state, self._specification(state, size))
            if (self._state, self._size) == before:
                break
        if "shifted-lognormal" in options.families[1:]:
            # Skewness too slight for BIC can still pass for a second component, so the test must know of it.
            state = self._state._replace(family="shifted-lognormal")
            self._try(state, self._specification(state, charge=1.0), largest=1)
        if not self.trials:  # no candidate can bear two components
            self.best, self.path = Trial(first, sample.n, 0.0), Path(sample.problem(first))

    @property
    def _size(self) -> int:
        return self.best.size if self.trials else 1

    def _moves(self) -> Iterator[_State]:
        """Each starts from the best state so far. A simpler covariance may do as well as a richer family."""
        for family in self._options.families:
            yield self._state._replace(family=family)
        choices = self._options.columns
        groups: dict[tuple[str, ...], list[int]] = {}
        for j, own in enumerate(choices):
            if len(own) > 1:
                groups.setdefault(tuple(column.family for column in own), []).append(j)
        everyone = [j for group in groups.values() for j in group]
        sets = [everyone, *groups.values(), *([j] for j in everyone if len(everyone) <= _SINGLE_MOVES)]
        for chosen in sets:
            for kind in dict.fromkeys((one.family, one.estimated) for j in chosen for one in choices[j]):
                columns = list(self._state.columns)
                for j in chosen:
                    columns[j] = next(
                        (one for one in choices[j] if (one.family, one.estimated) == kind), columns[j]
                    )
                yield self._state._replace(columns=tuple(columns))
        for name in self._covariance_types(self._state.columns):
            yield self._state._replace(covariance_type=name)
            yield self._state._replace(covariance_type=name, family=self._options.families[0])
        if not Specification(self._state.columns).measured:  # no move above could then change the covariance
            for name in self._covariance_types(self._start.columns):
                yield self._start._replace(covariance_type=name)

    def _covariance_types(self, columns: Sequence[Column]) -> list[str]:
        model = Specification(tuple(columns))
        return covariance_types(self._options, len(model.measured), model.inputs > 0)

    def _specification(self, state: _State, size: int = 1, charge: float | None = None) -> Specification:
        """Any origins and trials are estimated for `size` components."""
        sample, columns, names = self._sample, state.columns, self._covariance_types(state.columns)
        plain = Specification(columns, state.covariance_type if state.covariance_type in names else names[0])
        if state.family == "lognormal":
            columns = tuple(
                column._replace(family="lognormal")
                if column.family == "normal" and suits_a_log(sample, j)
                else column
                for j, column in enumerate(columns)
            )
        d = len(plain.measured)
        rank = plain.covariance.checked_rank(self._options.rank, d)
        model = Specification(
            columns, plain.covariance_type, rank, state.family == "t" and d > 0 and not plain.logged
        )
        charge = (charge or math.log(sample.n)) if state.family == "shifted-lognormal" else None
        if charge is None and not any(map(has_open_trials, columns)):
            return model
        return replace(model, columns=self._likeliest_columns(model, size, charge))

    def _likeliest_columns(self, model: Specification, size: int, charge: float | None) -> tuple[Column, ...]:
        covariance = charge and (model.covariance.diagonal, model.covariance.shared and size > 1)
        if (key := (model.columns, covariance, size, charge)) not in self._likeliest:
            shares = np.ones((1, len(self._sample.rows)))
            if size > 1:
                shares = self.path.problem.shares(self.path[size])[0][:, self.path.problem.places]
            self._likeliest[key] = likeliest_columns(self._sample, model, shares, charge)
        return self._likeliest[key]

    def _try(self, state: _State, model: Specification, largest: int = MOST_COMPONENTS) -> None:
        sample, best = self._sample, self.best if self.trials else None
        if model in self.trials or (bound := largest_size(model, sample.n)) < 2:
            return
        path, weights = Path(sample.problem(model)), 1 if sample.weights is None else sample.weights
        offset = sum(
            math.log(sample.steps[j])
            * np.sum(weights * (~np.isnan(values := sample.rows[:, j]) & (values != sample.points[j])))
            for j in model.measured[model.inputs :]
            if sample.steps[j]
        )
        trial = self.trials[model] = Trial(model, sample.n, float(offset))
        for size in range(1, min(largest, bound, self._max_size) + 1):
            trial.likelihoods.append(path.problem.log_likelihood(path[size]) + trial.offset)
            if size > 1 and size >= (best.size if best else 3):
                *_, before, now = trial.bics
                if now > before or (best and now - _HOPE * (before - now) > best.bic):
                    break
        if best is None or trial.bic < best.bic - TIE:
            self.best, self.path, self._state = trial, path, state
