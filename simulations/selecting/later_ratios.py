"""The draws' 2 log LR, where the test does not rank it. Each needs a search, which waits until it is read."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats
from simulations.runner import Job, Outcome
from simulations.runner.pool import open_pool
from simulations.runner.progress import progress_bar


def _ratio(null: Any, n: int, generator: Generator) -> Outcome:
    return Outcome(null.draw_ratio(generator), False, {})


@dataclass(eq=False)
class LaterRatios:
    """`job` made the test's draws, so its streams give the same samples again, on this machine."""

    null: Any
    job: Job
    workers: int | None
    progress: bool
    _known: Floats = field(default_factory=lambda: np.empty(0))

    def __call__(self, count: int) -> Floats:
        if count > (known := len(self._known)):
            job = self.job._replace(function=partial(_ratio, self.null), replicates=np.arange(known, count))
            ratios, done = np.r_[self._known, np.full(count - known, np.nan)], 0
            with (
                open_pool({}, self.workers, None, None, None) as pool,
                progress_bar(self.progress, "The draws' 2 log LR") as show,
            ):
                for finished in (run := pool.start([job])):
                    if finished is not None:
                        ratios[finished[1].replicate] = finished[1].value
                        done += len(finished[1].value)
                    show(run, done, count - known)
            self._known = ratios
        return self._known[:count]
