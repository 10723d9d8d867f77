"""The class W of the paper's Theorem 3: bells (tanh(ξ (x - t + h)) - tanh(ξ (x - t - h))) / 2."""

from functools import partial
from typing import Self

from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.suprema.bell.search import BellGrid, best_bell, sup_bell
from asymptotics.suprema.far.smooth import SmoothClass
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.tails.pairs import BellSpan
from asymptotics.suprema.upper_bounds import upper_bound
from simulations.model import Law, Whole
from simulations.modelling.far import FarSmooth
from simulations.modelling.input_laws import STOCK
from simulations.modelling.regression import BOUNDED, OWN_INPUTS, NetworkRegression, Pairs
from simulations.modelling.tilted import tilted_replicate
from simulations.runner import Outcome


class Bell(FarSmooth, NetworkRegression):
    name = "bell"
    summary = "The truth plus a multiple of a bell made of two tanh units; a lower bound from a dense grid."
    measures = ("upper", "unrefined", *FarSmooth.measures)

    centres: Whole = Field(BellGrid.centres, description="centres of the grid per 1/ξ")
    widths: Whole = Field(BellGrid.widths, description="widths of the grid at each centre")
    sharpness: float = Field(
        BellGrid.sharpness, strict=True, description="the largest ξ, times the spacing of the inputs"
    )
    polished: Whole = Field(
        BellGrid.polished, description="how many of the best bells are moved off the grid"
    )
    upper: bool = Field(
        False, strict=True, description="also record an upper bound, the best unimodal fit, on direct samples"
    )
    bound: float | None = Field(
        None,
        gt=0,
        strict=True,
        description="holds every a and c of the bell's two units within [-bound, bound]",
    )

    @model_validator(mode="after")
    def _can_be_computed(self) -> Self:
        self.grid()
        if self.upper:
            self.require_upper_bound()
        return self

    def grid(self) -> BellGrid:
        return BellGrid(self.centres, self.widths, self.sharpness, self.polished)

    @property
    def null_law(self) -> Law:
        if self.bound:
            return BOUNDED
        if self.inputs not in STOCK:
            return OWN_INPUTS
        return Law("log", f"δ log n ({self.theorems}), with δ ≥ 1")

    def parameters(self, n: int) -> int:
        return 4

    def direct_memory(self, n: int) -> int:
        """Measured, and rounded up."""
        return 2**23 + (160 if self.known_gaussian else 240) * n

    def search(self, sample: Pairs) -> Supremum:
        return sup_bell(*sample, self.true_network, self.noise_model, grid=self.grid(), bound=self.bound)

    @property
    def far_needs(self) -> str | None:
        return "unbounded weights" if self.bound else super().far_needs

    @property
    def smooth_class(self) -> SmoothClass:
        return SmoothClass(partial(best_bell, grid=self.grid()), None, self.refinement or 1)

    def direct_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        return tilted_replicate(self, lambda x: BellSpan(), n, generator, aim)

    def measure(self, sample: Pairs, generator: Generator) -> dict[str, float]:
        if not self.upper:
            return {}
        return {"upper": upper_bound(*sample, "bell", self.true_network, self.noise_model)}
