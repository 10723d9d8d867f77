"""What the slides' experiments share. A replicate is one trial, from its own start, on fixed data."""

from abc import abstractmethod
from itertools import islice
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.online import online_em, online_path
from asymptotics.mixtures.path import DEFAULT_EFFORT
from asymptotics.mixtures.problem import Problem
from asymptotics.numerics.checks import Floats
from simulations.model import Law, SweepModel
from simulations.runner import Outcome


class Trial(NamedTuple):
    x: Floats
    start: int  # seeds the random start, or the splits, and the order of the data


class Experiment(SweepModel):
    measures: ClassVar[tuple[str, ...]] = ("held_components",)
    largest_n = 10**5

    family: ClassVar[str] = "ppca"
    rank: ClassVar[int | None] = None
    size: ClassVar[int]

    method: Literal["em", "online", "split", "online-split"] = Field(
        "em", description='"em" or "online" from a random start, or grown by "split" or "online-split"'
    )

    @abstractmethod
    def data(self, n: int) -> Floats: ...

    def loss(self, x: Floats, mixture: Mixture) -> float:
        return -mixture.log_likelihood

    @property
    def law(self) -> Law:
        return Law(None, "none: trials on fixed data")

    @property
    def smallest_n(self) -> int:  # type: ignore[override]
        return 4 * self.size

    def memory(self, n: int) -> int:
        """Copies of the sample for each component's splits, and their trial moments."""
        return 2**26 + 2000 * n

    def draw(self, n: int, generator: Generator) -> Trial:
        return Trial(self.data(n), int(generator.integers(2**63)))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        trial = self.draw(n, generator)
        mixture = self._fit(Problem(trial.x, self.family, self.rank), np.random.default_rng(trial.start))
        known = {"held_components": mixture.at_floor.sum(), "fitted_likelihood": mixture.log_likelihood}
        measures = {name: float(known[name]) for name in self.measures}
        return Outcome(self.loss(trial.x, mixture), False, measures, trial, mixture)

    def _fit(self, problem: Problem, generator: Generator) -> Mixture:
        if self.method in ("split", "online-split"):
            effort = DEFAULT_EFFORT._replace(phase=generator.random())
            path = problem.path(effort) if self.method == "split" else online_path(problem, generator, effort)
            return next(islice(path, self.size - 1, None))
        start = problem.from_random_start(self.size, generator)
        fit = problem.converge(start) if self.method == "em" else online_em(problem, start, generator)
        return problem.mixture(fit)
