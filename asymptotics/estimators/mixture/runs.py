"""The runs that `SplitMixture`'s settings ask for, and the choice of the best."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from numpy.random import Generator

from asymptotics.estimators.mixture.singular import with_diagonal_starts
from asymptotics.estimators.mixture.starts import Start, plain_em
from asymptotics.mixtures.family import Fit
from asymptotics.mixtures.online import online_em, online_fits, online_moments
from asymptotics.mixtures.path import DEFAULT_EFFORT
from asymptotics.mixtures.problem import Problem


class Run(NamedTuple):
    fits: list[Fit]  # the last of each size
    trace: list[float]  # the log likelihood at each step


@dataclass(frozen=True)
class Runs:
    """The fields after `start` are the estimator's settings of the same names."""

    problem: Problem
    start: Start
    n_components: int
    init: str
    n_init: int
    algorithm: str
    tol: float
    max_iter: int
    init_params: str | None
    verbose: int
    verbose_interval: int

    @property
    def _plain(self) -> bool:
        """Whether EM is scikit-learn's, from one of its starts."""
        return bool(self.start.given or self.init_params)

    def best(self, new_generator: Callable[[], Generator], seeded: bool) -> Run:
        """Without a seed, growth by batch EM asks for no generator, and so leaves NumPy's state alone."""
        if self._plain or (self.init, self.algorithm) != ("split", "batch"):
            runs = self._random_runs(new_generator())
        else:
            runs = self._growths(new_generator().random() if seeded else DEFAULT_EFFORT.phase)
        followed = (self._followed(number, fits) for number, fits in enumerate(runs))
        return max(followed, key=lambda run: run.fits[-1].score)

    def _growths(self, phase: float) -> Iterator[Iterator[Fit]]:
        for k in range(self.n_init):
            effort = DEFAULT_EFFORT._replace(phase=(phase + k / self.n_init) % 1)
            yield islice(with_diagonal_starts(self.problem, self.problem.fits(effort)), self.n_components)

    def _random_runs(self, generator: Generator) -> Iterator[Iterator[Fit]]:
        """Each run's fits: by size if it grows, and by iteration in plain EM."""
        problem, size, online = self.problem, self.n_components, self.algorithm == "online"
        for _ in range(1 if self.start.is_whole else self.n_init):
            if self._plain:
                first = self.start.statistics(problem, size, self.init_params or "kmeans", generator)
                if online and self.max_iter:
                    first = online_moments(problem, first, generator)
                yield plain_em(problem, first, self.max_iter, self.tol)
            elif self.init == "split":
                yield islice(with_diagonal_starts(problem, online_fits(problem, generator)), size)
            else:
                first = problem.from_random_start(size, generator)
                yield iter([online_em(problem, first, generator) if online else problem.converge(first)])

    def _followed(self, number: int, fits: Iterator[Fit]) -> Run:
        """Take a run to its end, and print what `verbose` asks."""
        began, path = time.perf_counter(), {}
        trace: list[float] = []

        def say(words: str) -> None:
            if self.verbose > 1 and trace:
                lapse, mean = time.perf_counter() - began, trace[-1] / self.problem.family.total
                words += f"\t time lapse {lapse:.5f}s\t lower bound {mean:.5f}"
            if self.verbose:
                print(words)

        say(f"Initialization {number}")
        for fit in fits:
            path[len(fit.at_floor)] = fit
            if fit.passes:
                trace.append(self.problem.log_likelihood(fit))
                if not self._plain:
                    say(f"  Components {len(fit.at_floor)}")
                elif fit.passes % self.verbose_interval == 0:
                    say(f"  Iteration {fit.passes}")
        say(f"Initialization {'converged' if fit.converged else 'did not converge'}.")
        return Run(list(path.values()), trace)
