"""K + 1 components against the true K, in any family that `select` fits."""

import math
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, field_validator, model_validator

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.numerics.checks import Floats
from asymptotics.selection.mixtures.options import MEASUREMENT_FAMILIES, covariance_type_named, family_named
from asymptotics.suprema.mixture.search import can_be_bounded, density_of, is_one_count, sup_mixture
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model, Whole
from simulations.modelling import true_mixtures
from simulations.modelling.true_mixtures import Counted, OwnMixture
from simulations.models.mixtures.normal_mixture import ROWS_A_COMPONENT, NormalMixture

MOST_COMPONENTS = 8
COUNTED_ABOVE = 50  # a smaller sample is no longer than its histogram
_TRIALS, _CATEGORIES = 10, 4


class AnyMixture(Model):
    name = "mixture"
    summary = (
        "The log likelihood that component K + 1 adds to the true K: a difference of two searches, "
        "and a lower bound for K = 1."
    )
    is_supremum = False

    family: str = Field("poisson", description="any family of select, such as binomial, normal or t")
    components: Whole = Field(1, ge=1, le=MOST_COMPONENTS, description="K, the number of true components")
    truth: OwnMixture | None = Field(
        None, description="your own components, as {parameters = [...], weights = [...]}"
    )
    bound: float | None = Field(
        None, ge=1e-6, strict=True, description="hold each mean, probability or location within ±bound"
    )
    trials: Whole | None = Field(None, ge=2, le=1000, description=f"of a binomial; {_TRIALS} unless given")
    columns: Whole | None = Field(
        None,
        ge=1,
        le=16,
        description=f"or a regression's inputs; 1 unless given, and {_CATEGORIES} categories",
    )
    covariance: str = Field("full", description='of measurements, as in select: "tied" fits one for all')

    @field_validator("family")
    @classmethod
    def _known_family(cls, name: str) -> str:
        """The draws of `select` hold a shifted log-normal's origin fixed, and then it changes nothing."""
        return family_named(name).removeprefix("shifted-")

    @field_validator("covariance")
    @classmethod
    def _known_covariance(cls, name: str) -> str | None:
        if name.lower() in ("ppca", "fa"):
            raise ValueError("a sweep fits no factors: choose another type")
        return covariance_type_named(name, None)

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if self.trials and self.family != "binomial":
            raise ValueError("trials goes only with family = binomial")
        if self.covariance != "full" and self.family not in MEASUREMENT_FAMILIES:
            raise ValueError(f"covariance goes only with the families {', '.join(MEASUREMENT_FAMILIES)}")
        if self.truth:
            self._count_own_components(self.truth)
        model = self.true_mixture.specification
        cells = math.prod(len(column.levels) or column.trials + 1 for column in model.columns)
        if self.family in ("binomial", "categorical") and (
            model.parameters(self.components) >= cells - 1
            or (self.family == "categorical" and self.width < 2)
        ):
            raise ValueError(
                f"with components = {self.components} the smaller fit is already saturated: give more "
                + ("trials" if self.family == "binomial" else "columns")
            )
        if self.bound is not None:
            if not can_be_bounded(model):
                raise ValueError(
                    "bound needs one column, of the family poisson, binomial, normal, t or lognormal"
                )
            if (reach := np.abs(self._parameters[..., 0]).max()) > self.bound:
                raise ValueError(f"bound is {self.bound:g}, but a true component lies at {reach:g}")
        if model.covariance.shared and np.ptp(self.true_mixture.scales, axis=0).any():
            raise ValueError(f"covariance = {self.covariance} needs true components of equal scales")
        if model.covariance.isotropic and np.ptp(self._parameters[..., -1], axis=1).any():
            raise ValueError(f"covariance = {self.covariance} needs one true scale for all columns")
        return self

    def _count_own_components(self, truth: OwnMixture) -> None:
        size = len(parameters := self._parameters)
        if "components" in self.model_fields_set and self.components != size:
            raise ValueError(f"components is {self.components}, but truth has {size}: give only one")
        if size > MOST_COMPONENTS or len(np.unique(parameters, axis=0)) < size:
            raise ValueError(f"truth must have at most {MOST_COMPONENTS} components, all different")
        if truth.weights is not None and len(truth.weights) != size:
            raise ValueError(f"truth has {size} components, but {len(truth.weights)} weights")
        object.__setattr__(self, "components", size)

    @property
    def width(self) -> int:
        return self.columns or (_CATEGORIES if self.family == "categorical" else 1)

    @property
    def _parameters(self) -> Floats:
        if self.truth:
            return true_mixtures.own_parameters(self.truth)
        return true_mixtures.stock_parameters(self.family, self.components, self.width)

    @cached_property
    def true_mixture(self) -> Mixture:
        own = self.truth or OwnMixture(parameters=())
        return true_mixtures.true_mixture(
            self.family,
            self._parameters,
            np.array(own.weights or np.ones(self.components)),
            own.freedom,
            self.width,
            self.trials or _TRIALS * (self.family == "binomial"),
            self.covariance,
        )

    @cached_property
    def _cells(self) -> tuple[Floats, Floats] | None:
        return true_mixtures.table_of_cells(self.true_mixture)

    def true_density(self, z: Floats) -> Floats:
        return density_of(self.true_mixture, z)

    @property
    def law(self) -> Law:
        model = self.true_mixture.specification
        if self.family in ("binomial", "categorical"):
            return Law("constant", "bounded, as a theorem: it is at most the saturated table's χ² / 2")
        if self.bound is not None and (self.family == "poisson" or self.covariance.startswith("tied")):
            return Law("constant", "bounded, by conjecture: over a compact range the score process converges")
        if (
            self.bound is None
            and self.family in ("poisson", "normal", "lognormal")
            and len(model.columns) == 1
        ):
            return Law("loglog", "log log n, by conjecture from Hartigan's mixture")
        return Law(None, "none stated")

    @property
    def smallest_n(self) -> int:  # type: ignore[override]
        model = self.true_mixture.specification
        return (self.components + 1) * (ROWS_A_COMPONENT - 2 + max(model.fewest_rows, 2))

    @property
    def largest_n(self) -> int:  # type: ignore[override]
        """Counts are whole doubles up to 1e15. EM falls ever further short on a large histogram."""
        if is_one_count(self.true_mixture.specification):
            return 10**15
        return 10**6 if self.family in DISCRETE or self.width > 1 else NormalMixture.largest_n

    def is_summarised(self, n: int) -> bool:
        return self._cells is not None and n > COUNTED_ABOVE

    def memory(self, n: int) -> int:
        """Copies of the sample, and each component's responsibilities."""
        return 2**26 + (0 if self._cells else 128 * (self.width + 1) + 32 * self.components) * n

    def draw(self, n: int, generator: Generator) -> Floats | Counted:
        if self._cells and self.is_summarised(n):
            return true_mixtures.draw_counted(self._cells, n, generator)
        return true_mixtures.draw_rows(self.true_mixture, n, generator)

    def search(self, sample: Floats | Counted) -> Supremum:
        rows, counts = sample if isinstance(sample, Counted) else (sample, None)
        return sup_mixture(
            rows, self.true_mixture.specification, self.components, counts, self.bound or math.inf
        )
