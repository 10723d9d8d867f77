"""The whole default procedure for mixtures, on ordinary tables."""

from numpy.random import Generator
from pydantic import Field, field_validator

from asymptotics.selection.kinds import MIXTURE
from asymptotics.selection.tally import LEVEL
from simulations.messages import require_known
from simulations.model import Law, SweepModel
from simulations.modelling.trials.ordinary_tables import POPULATIONS
from simulations.modelling.trials.size import tested
from simulations.runner import Outcome


class SizeTable(SweepModel):
    name = "size-table"
    summary = "The number of components that `select` finds, up to one too many, with its choice of family."
    measures = ("too_many", "too_few")
    smallest_n = 20
    largest_n = 10**5

    table: str = Field("normal", description=f"the population: {', '.join(POPULATIONS)}")

    @field_validator("table")
    @classmethod
    def _is_known(cls, table: str) -> str:
        require_known("table", [table], POPULATIONS)
        return table

    @property
    def law(self) -> Law:
        return Law(None, f"none: too many in at most {LEVEL:.0%} of samples")

    def memory(self, n: int) -> int:
        return 2**26 + 10_000 * n

    def replicate(self, n: int, generator: Generator) -> Outcome:
        groups, draw = POPULATIONS[self.table]
        ladder, size = MIXTURE.ladder(x := draw(n, generator), None), 1
        while size <= groups and tested(ladder, size, generator).p_value <= LEVEL:
            size += 1
        measures = {"too_many": float(size > groups), "too_few": float(size < groups)}
        return Outcome(float(size), True, measures, x, ladder.model(size))
