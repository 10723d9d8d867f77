"""One surplus unit at the cost of one pass: keep the true units, and fit one steep unit to what is left."""

from numpy.random import Generator

from asymptotics.suprema.result import Supremum
from asymptotics.suprema.steps import sup_steps
from asymptotics.suprema.stream import NormalStream, Zoom, zoom
from asymptotics.suprema.streamed_steps import segment_memory, segment_noise, segment_stream
from simulations.model import Law
from simulations.regression import NetworkRegression, Pairs
from simulations.runner import Outcome


class ResidualStep(NetworkRegression):
    name = "residual-step"
    summary = "The truth plus the best step and bias: a lower bound for a network with one surplus unit."

    @property
    def law(self) -> Law:
        return Law("loglog", "log log n (Darling and Erdős), whatever the truth")

    def memory(self, n: int) -> int:
        return segment_memory(n, 1)

    def search(self, sample: Pairs) -> Supremum:
        truth = self.true_network
        found = sup_steps(sample.x, sample.y - truth(sample.x), 1, self.noise)
        return Supremum(found.value, False, truth + found.witness)

    def replicate(self, n: int, generator: Generator) -> Outcome:
        """The value depends on the residuals alone, so x is not drawn and no witness is built."""
        return Outcome(segment_noise(n, generator, 1), False, {})

    def zoom(self, n: int, generator: Generator) -> Zoom:
        """The replicate's value, and the residuals and their fit around the cut."""
        stream = NormalStream(n, generator)
        value, cuts = segment_stream(stream, 1)
        return zoom(stream, value, [0, *cuts, n], self.sigma)
