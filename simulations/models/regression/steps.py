"""H infinitely steep units and a bias: the best fit with H change points."""

import math
from typing import Any, Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field, field_validator

from analysis.growth.conjectures import conjecture
from asymptotics.suprema.far.levels import SMALLEST_N
from asymptotics.suprema.far.steps.sampling import MOST_JUMPS, draw_steps
from asymptotics.suprema.far.steps.tail import FOUR_JUMPS_FROM, draw_steps_tail
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.scans.stream import NormalStream, Zoom, zoom
from asymptotics.suprema.steps import MAX_TABLE, segment, sup_steps
from asymptotics.suprema.steps.streaming import segment_memory, segment_noise, segment_stream
from asymptotics.suprema.tails.steps import with_steps
from simulations.model import Law, weighted
from simulations.modelling.far import FarRegression
from simulations.modelling.input_laws import STOCK
from simulations.modelling.regression import OWN_INPUTS, Pairs
from simulations.modelling.scanned import Scanned
from simulations.runner import Outcome


class Steps(FarRegression, Scanned):
    name = "steps"
    summary = "A step function with H jumps against the zero function, maximised exactly."

    hidden: int | Literal["sqrt"] = Field(2, description='H, the number of jumps; "sqrt" is √n, rounded down')

    @field_validator("hidden", mode="before")
    @classmethod
    def _count_or_sqrt(cls, hidden: Any) -> Any:
        if hidden != "sqrt" and (type(hidden) is not int or hidden < 1):
            raise ValueError(f'hidden must be a whole number of at least 1, or "sqrt", not {hidden!r}')
        return hidden

    @property
    def null_law(self) -> Law:
        if self.inputs not in STOCK:
            return OWN_INPUTS
        if self.hidden == "sqrt":
            return Law("power", "√n, up to a logarithmic factor: the class grows with n")
        if self.hidden == 1:
            return Law("loglog", "log log n (Darling and Erdős)")
        return Law("log", f"δ log n ({self.theorems}), with {conjecture(self.hidden)} conjectured")

    def jumps(self, n: int) -> int:
        return math.isqrt(n) if self.hidden == "sqrt" else self.hidden

    @property
    def far_needs(self) -> str | None:
        if self.hidden == "sqrt" or self.hidden > MOST_JUMPS:
            return f"a hidden of at most {MOST_JUMPS}"
        return super().far_needs

    def check_direct(self, n: int) -> None:
        if 1 < self.jumps(n) < n - 1 and self.jumps(n) * n > MAX_TABLE:
            raise ValueError(
                f"steps: hidden × n must be at most {MAX_TABLE:,}, not {self.jumps(n):,} × {n:,}"
            )

    def parameters(self, n: int) -> int:
        return 2 * self.jumps(n) + 1

    def direct_memory(self, n: int) -> int:
        if self.streamed:
            return segment_memory(n, self.jumps(n))
        return 2**23 + (160 + 16 * min(self.jumps(n), n)) * n

    def search(self, sample: Pairs) -> Supremum:
        return sup_steps(*sample, self.jumps(len(sample.x)), self.noise_model)

    def scan_residuals(self, n: int, generator: Generator) -> Outcome:
        return Outcome(segment_noise(n, generator, min(self.jumps(n), n)), True, {})

    def far_replicate(self, n: int, generator: Generator) -> Outcome:
        value, spike = draw_steps(float(n), self.jumps(n), generator)
        return Outcome(value, True, {}, spike.scaled(self.sigma))

    def reaches_tail(self, n: int) -> bool:
        whole = n <= SMALLEST_N and self.sampler != "far"
        return super().reaches_tail(n) and (whole or self.hidden != 4 or n >= FOUR_JUMPS_FROM)

    def far_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        value, weight = draw_steps_tail(float(n), self.jumps(n), generator, aim)
        return weighted(value, True, weight)

    def direct_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        residuals, weight = with_steps(n, self.jumps(n), generator, aim)
        return weighted(segment(residuals, np.ones(n), self.jumps(n))[0], True, weight)

    def scan_window(self, n: int, generator: Generator) -> Zoom:
        """The replicate's value, and the residuals and their fit around the shortest step."""
        stream = NormalStream(n, generator)
        value, cuts = segment_stream(stream, min(self.jumps(n), n))
        return zoom(stream, value, [0, *cuts, n], self.sigma)
