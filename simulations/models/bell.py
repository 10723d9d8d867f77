"""The class W of the paper's Theorem 3: bells (tanh(ξ (x - t + h)) - tanh(ξ (x - t - h))) / 2."""

from numpy.random import Generator
from pydantic import Field

import asymptotics as asy
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Whole
from simulations.regression import NetworkRegression, Pairs


class Bell(NetworkRegression):
    name = "bell"
    summary = "The truth plus a multiple of a bell made of two tanh units; a lower bound from a dense grid."
    measures = ("upper",)

    centres: Whole = Field(4, ge=1, description="centres of the grid per 1/ξ")
    widths: Whole = Field(32, ge=1, description="widths of the grid at each centre")
    upper: bool = Field(False, strict=True, description="also record an upper bound, the best unimodal fit")

    @property
    def law(self) -> Law:
        return Law("log", "δ log n (Theorems 4 and 5), with δ ≥ 1")

    def search(self, sample: Pairs) -> Supremum:
        grid = asy.BellGrid(centres=self.centres, widths=self.widths)
        return asy.sup_bell(*sample, self.true_network, self.noise, grid=grid)

    def measure(self, sample: Pairs, generator: Generator) -> dict[str, float]:
        if not self.upper:
            return {}
        return {"upper": asy.upper_bound(*sample, "bell", self.true_network, self.noise)}
