"""Hartigan's mixture (1 - p) N(0, 1) + p N(μ, 1), when the truth is N(0, 1)."""

from numpy.random import Generator

from asymptotics._checks import Floats
from asymptotics.suprema.hartigan import sup_hartigan
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model


class Hartigan(Model):
    name = "hartigan"
    summary = "The mixture (1 - p) N(0, 1) + p N(μ, 1) against N(0, 1)."

    @property
    def law(self) -> Law:
        return Law("loglog", "(1/2) log log n")

    def draw(self, n: int, generator: Generator) -> Floats:
        return generator.standard_normal(n)

    def search(self, sample: Floats) -> Supremum:
        return sup_hartigan(sample)
