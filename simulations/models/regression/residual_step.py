"""One surplus unit at the cost of one pass: keep the true units, and fit one steep unit to what is left."""

from typing import Self

from numpy.random import Generator
from pydantic import model_validator

from asymptotics.suprema.result import Supremum
from asymptotics.suprema.scans.stream import NormalStream, Zoom, zoom
from asymptotics.suprema.steps import sup_steps
from asymptotics.suprema.steps.streaming import segment_memory, segment_noise, segment_stream
from simulations.model import Law
from simulations.modelling.input_laws import STOCK
from simulations.modelling.regression import OWN_INPUTS, NetworkRegression, Pairs
from simulations.modelling.scanned import Scanned
from simulations.runner import Outcome


class ResidualStep(Scanned, NetworkRegression):
    name = "residual-step"
    summary = "The truth plus the best step and bias: a lower bound for a network with one surplus unit."

    @model_validator(mode="after")
    def _has_residuals(self) -> Self:
        if self.noise == "bernoulli":
            raise ValueError("labels have no residuals to fit: use steps or network for bernoulli noise")
        return self

    @property
    def null_law(self) -> Law:
        if self.inputs not in STOCK:
            return OWN_INPUTS
        return Law("loglog", "log log n (Darling and Erdős), whatever the truth")

    def parameters(self, n: int) -> int:
        return 3

    def memory(self, n: int) -> int:
        return segment_memory(n, 1) if self.streamed else 2**23 + 160 * n

    def search(self, sample: Pairs) -> Supremum:
        truth = self.true_network
        found = sup_steps(sample.x, sample.y - truth(sample.x), 1, self.noise_model)
        return Supremum(found.value, False, truth + found.witness)

    def scan_residuals(self, n: int, generator: Generator) -> Outcome:
        return Outcome(segment_noise(n, generator, 1), False, {})

    def scan_window(self, n: int, generator: Generator) -> Zoom:
        """The replicate's value, and the residuals and their fit around the cut."""
        stream = NormalStream(n, generator)
        value, cuts = segment_stream(stream, 1)
        return zoom(stream, value, [0, *cuts, n], self.sigma)
