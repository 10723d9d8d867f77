"""One surplus unit at the cost of one pass: keep the true units, and fit one steep unit to what is left."""

from asymptotics.suprema.result import Supremum
from asymptotics.suprema.steps import sup_steps
from simulations.model import Law
from simulations.regression import NetworkRegression, Pairs


class ResidualStep(NetworkRegression):
    name = "residual-step"
    summary = "The truth plus the best step and bias: a lower bound for a network with one surplus unit."

    @property
    def law(self) -> Law:
        return Law("loglog", "log log n (Darling and Erdős), whatever the truth")

    def search(self, sample: Pairs) -> Supremum:
        truth = self.true_network
        found = sup_steps(sample.x, sample.y - truth(sample.x), 1, self.noise)
        return Supremum(found.value, False, truth + found.witness)
