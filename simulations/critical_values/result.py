"""What `critical` found, as data frames, text, JSON and LaTeX."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from analysis.comparisons import per_log, usual_penalties
from analysis.summaries import Record, proportion_with_error
from analysis.wording import FAR_SAMPLES, chance_text, estimate, level_text, notation
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import size_column, size_label
from simulations.critical_values.aiming import SMALLEST_LEVEL
from simulations.critical_values.estimates import Estimate
from simulations.model import SweepModel
from simulations.storage.manifest import label

_WIDTH = 100


@dataclass(frozen=True, eq=False)
class NullLaw:
    """The law of one model's value at one n. `drawn` counts every replicate, pilots and failures included."""

    model: SweepModel
    n: int
    plain: Floats = field(repr=False)  # the values of the plain replicates
    critical: dict[float, Estimate]  # by level
    p_values: dict[float, Estimate]  # by observed value
    parameters: int | None
    exact: bool
    far: bool  # whether any replicate was a far sample
    drawn: int
    failures: int
    first_error: str | None

    @property
    def lower_bound(self) -> bool:
        return self.model.is_supremum and not self.exact

    def critical_records(self) -> Iterator[Record]:
        for level, found in self.critical.items():
            numbers = {"level": level, "value": found.value, "standard_error": found.standard_error}
            yield self._record(numbers | _method(found))

    def p_value_records(self) -> Iterator[Record]:
        for value, found in self.p_values.items():
            numbers = {"value": value, "p": found.value, "standard_error": found.standard_error}
            yield self._record(numbers | {"upper_bound": found.bound} | _method(found))

    def penalty_records(self) -> Iterator[Record]:
        """Penalties c log n: the least for each rate of overfitting, then AIC and BIC with their rates."""
        if not self.model.is_supremum or self.n == 1:
            return
        for level, found in self.critical.items():
            c, error = per_log(found.value, self.n), per_log(found.standard_error, self.n)
            yield self._record(
                {"criterion": "least", "c": c, "c_error": error, "rate": level, "rate_error": 0.0}
            )
        for name in ("AIC", "BIC") if self.parameters else ():
            limit = usual_penalties(self.parameters or 0, self.n)[name]
            rate = proportion_with_error(self.plain > limit)
            rates = {"rate": float(rate["probability"]), "rate_error": float(rate["se"])}
            yield self._record({"criterion": name, "c": per_log(limit, self.n), "c_error": 0.0} | rates)

    def _record(self, numbers: Record) -> Record:
        return {"model": label(self.model.key), "n": self.n} | numbers


def _method(found: Estimate) -> Record:
    return {"method": "importance sampling" if found.weighted else "plain", "replicates": found.replicates}


@dataclass(frozen=True, eq=False)
class CriticalValues:
    """Everything is on the scale of sup L_n, not of 2 sup L_n. A test rejects above its critical value."""

    laws: tuple[NullLaw, ...]
    seed: int

    @property
    def critical(self) -> pd.DataFrame:
        """A row per model, n and `level`: `value`, `standard_error`, `method`, `replicates`."""
        return self._frame(NullLaw.critical_records)

    @property
    def p_values(self) -> pd.DataFrame:
        """A row per model, n and `value`: `p`, `standard_error`, and whether p is only an `upper_bound`."""
        return self._frame(NullLaw.p_value_records)

    @property
    def penalties(self) -> pd.DataFrame:
        """A row per model, n and `criterion`: the `c` of c log n, its `rate` of overfitting, and errors."""
        return self._frame(NullLaw.penalty_records)

    @property
    def notes(self) -> list[str]:
        """What a reader of the numbers has to know."""
        others = {law.model.name: law.model.summary for law in self.laws if not law.model.is_supremum}
        notes = [f"The value of {name} is not sup L_n. {summary}" for name, summary in others.items()]
        if not others:
            notes.append(
                "The scale is sup L_n, the log likelihood ratio: halve a statistic 2 L_n to compare it."
            )
        if any(law.lower_bound for law in self.laws):
            notes.append(
                "The model's value is a lower bound on sup L_n. The test has its level if the observed value "
                "comes from the same search or a weaker one; after a better search it rejects too often."
            )
        if any(law.far for law in self.laws):
            notes.append(FAR_SAMPLES)
        if any(found.bound for law in self.laws for found in law.p_values.values()):
            notes.append(
                f"Importance sampling stops at {SMALLEST_LEVEL:g}: a smaller p-value has that bound."
            )
        notes += [
            f"{law.failures:,} of {law.drawn:,} replicates of {label(law.model.key)} at n = "
            f"{size_label(law.n)} failed and are left out. If their values would have been large, critical "
            f"values and p-values are too small. The first: {law.first_error}"
            for law in self.laws
            if law.failures
        ]
        return notes

    def to_json(self) -> dict[str, Any]:
        runs = [
            {"model": label(law.model.key), "settings": law.model.model_dump(mode="json"), "n": law.n}
            | {
                "far": law.far,
                "lower_bound": law.lower_bound,
                "parameters": law.parameters,
            }
            | {"replicates": law.drawn, "failures": law.failures}
            for law in self.laws
        ]
        p_values = self._records(NullLaw.p_value_records)
        return (
            {"critical": self._records(NullLaw.critical_records)}
            | ({"p_values": p_values} if p_values else {})
            | {"penalties": self._records(NullLaw.penalty_records), "runs": runs}
            | {"seed": self.seed, "notes": self.notes}
        )

    def to_latex(self) -> str:
        """A booktabs float for each table, labelled tab:critical-values, tab:p-values and tab:penalties."""
        from analysis.report.latex import to_latex  # the reports' writers are slow to load

        notes = " ".join(self.notes)
        return "\n".join(
            to_latex(table, notation(f"{caption} {notes}" if place == 0 else caption), name)
            for place, (name, caption, table) in enumerate(self._tables())
        )

    def __str__(self) -> str:
        parts = [
            f"{textwrap.fill(caption, _WIDTH)}\n\n{table.to_string(index=False)}"
            for _, caption, table in self._tables()
        ]
        return "\n\n".join([*parts, "\n".join(textwrap.fill(note, _WIDTH) for note in self.notes)])

    __repr__ = __str__

    def _records(self, of: Callable[[NullLaw], Iterator[Record]]) -> list[Record]:
        return [record for law in self.laws for record in of(law)]

    def _frame(self, of: Callable[[NullLaw], Iterator[Record]]) -> pd.DataFrame:
        records = self._records(of)
        return pd.DataFrame(records).assign(n=size_column(record["n"] for record in records))

    def _tables(self) -> Iterator[tuple[str, str, pd.DataFrame]]:
        """The name, caption and cells of each table that has any."""
        names = {label(law.model.key) for law in self.laws}
        subject = f" for {min(names)}" if len(names) == 1 else ""
        errors = "± Monte Carlo standard errors"
        for name, caption, cells in (
            ("critical-values", f"Critical values{subject} at each level, {errors}.", _critical_cells),
            ("p-values", f"P-values{subject}, {errors}.", _p_value_cells),
            (
                "penalties",
                "The least c for which a penalty c log n overfits at no more than each rate."
                + (" Beside it, the c of AIC and BIC and their rates." if self.laws[0].parameters else ""),
                _penalty_cells,
            ),
        ):
            rows = [
                ({} if subject else {"Model": label(law.model.key)}) | {"n": size_label(law.n)} | row
                for law in self.laws
                for row in cells(law)
            ]
            if rows:
                yield name, caption, pd.DataFrame(rows).fillna("–")


def _critical_cells(law: NullLaw) -> Iterator[Record]:
    if law.critical:
        cells = {level_text(level): estimate(*found[:2]) for level, found in law.critical.items()}
        weighted = sum(found.replicates for found in law.critical.values() if found.weighted)
        yield (
            cells
            | {"Replicates": f"{len(law.plain):,}"}
            | ({"Weighted": f"{weighted:,}"} if weighted else {})
        )


def _p_value_cells(law: NullLaw) -> Iterator[Record]:
    for value, found in law.p_values.items():
        p = f"< {found.value:g}" if found.bound else chance_text(found.value, found.standard_error)
        method = _method(found)["method"]
        yield {"Value": f"{value:.10g}", "p": p, "Method": method, "Replicates": f"{found.replicates:,}"}


def _penalty_cells(law: NullLaw) -> Iterator[Record]:
    cells = {}
    for record in law.penalty_records():
        name, c = record["criterion"], estimate(record["c"], record["c_error"])
        if name == "least":
            cells[level_text(record["rate"])] = c
        else:
            cells |= {
                f"{name} c": c,
                f"{name} rate, %": estimate(100 * record["rate"], 100 * record["rate_error"], 1),
            }
    if cells:
        yield cells
