"""The steep limit of the paper's bells: max (S_j - S_i)^2 / (2 (j - i)) over runs of sorted inputs."""

import numpy as np
from numpy.random import Generator

from asymptotics.suprema.far.runs import draw_run_tail, high_runs
from asymptotics.suprema.interval import scan, sup_interval
from asymptotics.suprema.interval.streaming import scan_memory, scan_stream
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.scans.stream import HELD, NormalStream, Zoom, zoom
from asymptotics.suprema.tails.runs import with_high_run
from simulations.model import Law, weighted
from simulations.modelling.far import FarRegression
from simulations.modelling.input_laws import STOCK
from simulations.modelling.regression import OWN_INPUTS, NetworkRegression, Pairs
from simulations.modelling.scanned import Scanned
from simulations.runner import Outcome


class Interval(FarRegression, Scanned, NetworkRegression):
    name = "interval"
    summary = "The truth plus a multiple of the indicator of an interval, maximised exactly."

    @property
    def null_law(self) -> Law:
        if self.inputs not in STOCK:
            return OWN_INPUTS
        if self.noise == "bernoulli":
            return Law("log", "δ log n (Theorem 4), with δ = 1 conjectured")
        if self.unknown_sigma:
            return Law("log", "log n: as for known sigma in the limit, but larger at any finite n")
        return Law("log", "log n + (1/2) log log n + a Gumbel variable (Siegmund and Venkatraman 1995)")

    def parameters(self, n: int) -> int:
        return 3

    def direct_memory(self, n: int) -> int:
        return scan_memory(n) if self.streamed else 2**23 + 160 * n

    def search(self, sample: Pairs) -> Supremum:
        return sup_interval(*sample, self.true_network, self.noise_model)

    def scan_residuals(self, n: int, generator: Generator) -> Outcome:
        if n > HELD:
            return Outcome(scan_stream(NormalStream(n, generator))[0], True, {})
        return Outcome(scan(generator.standard_normal(n), np.ones(n))[0], True, {})

    def far_replicate(self, n: int, generator: Generator) -> Outcome:
        best = next(high_runs(float(n), generator))
        return Outcome(best.value, True, {}, best.spike().scaled(self.sigma))

    def far_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        value, weight = draw_run_tail(float(n), generator, aim)
        return weighted(value, True, weight)

    def direct_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        residuals, weight = with_high_run(n, generator, aim)
        return weighted(scan(residuals, np.ones(n))[0], True, weight)

    def scan_window(self, n: int, generator: Generator) -> Zoom:
        """The replicate's value, and the residuals and their fit around the best run, without holding all."""
        stream = NormalStream(n, generator)
        value, *ends = scan_stream(stream)
        return zoom(stream, value, ends, self.sigma)
