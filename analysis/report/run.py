"""Everything that a report may draw on: the results of one sweep, or of all the studies of `verify`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from analysis.figures.series import Series, split
from analysis.tables.alternatives import under_null
from analysis.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class Run:
    title: str
    tables: Mapping[str, pd.DataFrame]  # replicates, by study
    designs: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # `simulations.describe` of each
    verdicts: Sequence[Verdict] = ()
    illustrations: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    origin: str = ""  # such as "Preset quick, seed 0"
    notes: Sequence[str] = ()  # how a file from elsewhere was read
    unjudged: Sequence[str] = ()  # the claims whose studies `verify` has yet to run

    @cached_property
    def series(self) -> dict[str, list[Series]]:
        found: dict[str, list[Series]] = {}
        for study, table in sorted(self.tables.items(), key=lambda item: (len(item[0]), item[0])):
            curves = split(table, [curve for earlier in found.values() for curve in earlier])
            # An inexact loss, or a difference of two searches, is no lower bound.
            found[study] = [
                curve if self.is_supremum(curve) else replace(curve, rows=curve.rows.filter(["n", "value"]))
                for curve in curves
            ]
        return found

    @cached_property
    def null(self) -> "Run":
        """The run without its curves under an alternative."""
        tables = {study: under_null(table) for study, table in self.tables.items()}
        if all(tables[study] is table for study, table in self.tables.items()):
            return self
        return replace(self, tables={study: table for study, table in tables.items() if len(table)})

    def is_supremum(self, curve: Series) -> bool:
        return curve.settings.get("model") not in self.other_values

    def curves(self, studies: Sequence[str] | None = None, having: str = "value") -> list[Series]:
        """The curves of these studies, by default of all, with some number in the column `having`."""
        chosen = (curve for study in studies or self.tables for curve in self.series.get(study, []))
        return [curve for curve in chosen if curve.has("value") and curve.has(having)]

    def joined(self, studies: Sequence[str]) -> list[Series]:
        """The curves of these studies. Two of the same model and settings, at different n, become one."""
        found: list[Series] = []
        for curve in (curve for study in studies for curve in self.series.get(study, [])):
            for place, other in enumerate(found):
                if other.settings == curve.settings and not other.rows["n"].isin(curve.rows["n"]).any():
                    found[place] = replace(other, rows=pd.concat([other.rows, curve.rows], ignore_index=True))
                    break
            else:
                found.append(curve)
        return found

    @cached_property
    def other_values(self) -> dict[str, str]:
        """The summary of each model whose value is not sup Lₙ of a sample, by the model's name."""
        models = (model for design in self.designs.values() for model in design["models"])
        return {model["model"]: model["summary"] for model in models if not model.get("is_supremum", True)}

    @cached_property
    def headline(self) -> list[Series]:
        """The curves that stand for the run: a sweep's suprema, and one of each kind from `verify`."""
        if self.null is not self:
            return self.null.headline
        if not self.verdicts:
            return [curve for curve in self.curves() if self.is_supremum(curve)]
        studies = ["network", "bell", "interval", "one-step", "hartigan", "hartigan-far", "regular"]
        kinds = self.joined(studies)
        return [curve for curve in kinds if curve.has("value") and not curve.settings.get("true_units")]
