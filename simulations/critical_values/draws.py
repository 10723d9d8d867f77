"""The replicates of one model at one n, plain or by importance sampling, from the one runner."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import size_label
from asymptotics.suprema.far.levels import SMALLEST_N
from simulations.model import WEIGHT, SweepModel
from simulations.modelling.far import FarSampled
from simulations.runner import Execution, Job
from simulations.runner.pool import Pool
from simulations.runner.streams import stream_key
from simulations.storage.manifest import label

_FAR_ABOVE = 10**5


class Draws(NamedTuple):
    """The values of the replicates that succeeded, and their weights, which are 1 for plain ones."""

    values: Floats
    weights: Floats

    def joined(self, other: "Draws") -> "Draws":
        return Draws(*map(np.concatenate, zip(self, other, strict=True)))


@dataclass
class Source:
    """Draws replicates by their numbers, and keeps count of all that it has drawn."""

    model: SweepModel
    n: int
    seed: int
    pool: Pool
    show: Callable[[Execution, int, int], None] = lambda run, done, total: None
    drawn: int = 0
    failures: int = 0
    first_error: str | None = None
    exact: bool = True
    far: bool = False  # whether any replicate was a far sample

    @cached_property
    def sampled(self) -> SweepModel:
        """The model as it is drawn. Thousands of whole samples beyond `_FAR_ABOVE` would take too long."""
        model = self.model
        has_far = isinstance(model, FarSampled) and model.sampler == "auto" and not model.far_needs
        if has_far and self.n > _FAR_ABOVE and model.drawn(self.n) == "direct":
            return type(model)(**model.model_dump() | {"sampler": "far"})
        return model

    @property
    def name(self) -> str:
        return f"{label(self.model.key)} at n = {size_label(self.n)}"

    def plain(self, start: int, stop: int) -> Draws:
        """The same as a sweep's with this seed and sampler."""
        self.far |= self.sampled.drawn(self.n) == "far"
        return self._run(self.sampled.replicate, self.sampled.key, start, stop, weighted=False)

    def tilted(self, aim: float, stage: str, start: int, stop: int) -> Draws:
        """Each aim and stage has streams of its own."""
        self.far |= self.n > SMALLEST_N
        function = partial(self.model.tail_replicate, aim=aim)
        return self._run(function, f"{self.model.key} {stage} {aim!r}", start, stop, weighted=True)

    def _run(self, function: Callable, name: str, start: int, stop: int, weighted: bool) -> Draws:
        key = stream_key(self.seed, name, self.n)
        about = self.sampled.memory(self.n), label(self.model.key), bool(self.model.own_functions)
        run = self.pool.start([Job(function, self.n, key, np.arange(start, stop), *about)])
        values, weights, total = np.empty(stop - start), np.ones(stop - start), self.drawn + stop - start
        errors: dict[int, str] = {}
        self.show(run, self.drawn, total)
        for finished in run:
            if finished is not None:
                batch = finished[1]
                values[batch.replicate - start] = batch.value
                if weighted:
                    weights[batch.replicate - start] = batch.measures.get(WEIGHT, np.nan)
                errors |= {r: error for r, error in zip(batch.replicate, batch.error, strict=True) if error}
                self.exact &= bool(batch.exact[np.isfinite(batch.value)].all())
                self.drawn += len(batch.replicate)
            self.show(run, self.drawn, total)
        kept = np.isfinite(values) & np.isfinite(weights)
        error = errors[min(errors)] if errors else "the weight is not finite"
        if not kept.any():
            raise ValueError(f"Every replicate of {self.name} failed. The first: {error}")
        if not kept.all():
            self.failures += int((~kept).sum())
            self.first_error = self.first_error or error
        return Draws(values[kept], weights[kept])
