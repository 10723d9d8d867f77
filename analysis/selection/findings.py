"""What `simulations.select` found: its tests, its table, and its answer in words."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from asymptotics.numerics.checks import Floats
from asymptotics.selection.criteria import aic, bic, chi_square_p
from asymptotics.selection.kinds import KINDS
from asymptotics.selection.ladder import Fitted

RULES = {"chi_square": "χ²", "aic": "AIC", "bic": "BIC"}


def _decimals(p: float, level: float) -> int:
    """For two significant digits, or for as many as keep p on its own side of the level."""
    decimals = 1 - math.floor(math.log10(p))
    while (round(p, decimals) > level) != (p > level):
        decimals += 1
    return decimals


def p_text(p: float, level: float) -> str:
    return f"{p:.{_decimals(p, level)}f}".rstrip("0").rstrip(".")


class SizeTest(NamedTuple):
    """Size `null` against one more."""

    null: int
    statistic: float  # 2 log LR
    evidence: float  # what is ranked among the draws; for mixtures, the statistic itself
    p_value: float  # (1 + reached) / (1 + draws)
    standard_error: float  # of the p-value, from the finite number of draws
    draws: int
    reached: int  # draws with at least this evidence, and failed ones
    failures: int
    drawn_statistics: Floats  # (draws,), NaN where one failed
    drawn_evidence: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    kind: str  # a name in `KINDS`
    family: str  # the model in words
    selected: int
    fits: Mapping[int, Fitted]  # the maximum likelihood fit of every size
    nulls: Mapping[int, Any]  # the model that each test drew from: a network's resists outliers
    tests: Sequence[SizeTest]
    level: float
    seed: int
    x: pd.DataFrame  # the rows and columns that were used
    y: pd.Series | None
    notes: Sequence[str]  # what was left out of the data
    cautions: Sequence[str]

    def model_of(self, size: int) -> Any:
        """The Mixture or Network that stands for a size: the one that was tested, or else the best fit."""
        return self.nulls.get(size, self.fits[size].model)

    @property
    def model(self) -> Any:
        return self.model_of(self.selected)

    @property
    def settled(self) -> bool:
        """False if every test rejected, so that `selected` is only a lower bound."""
        return self.tests[-1].p_value > self.level

    def freedom(self, size: int) -> int:
        """The degrees of freedom that χ² would have for this size against the next."""
        return self.fits[size + 1].parameters - self.fits[size].parameters

    @property
    def table(self) -> pd.DataFrame:
        """A row for each size. Its statistic and p-values are those of that size against the next."""
        rows, tests = [], {test.null: test for test in self.tests}
        for size, fit in self.fits.items():
            row = {"size": size, "parameters": fit.parameters, "log_likelihood": fit.log_likelihood}
            row |= {"aic": aic(fit), "bic": bic(fit, len(self.x))}
            if larger := self.fits.get(size + 1):
                row["statistic"] = 2 * (larger.log_likelihood - fit.log_likelihood)
                row["chi_square_p"] = chi_square_p(fit, larger)
            if test := tests.get(size):
                row |= {name: getattr(test, name) for name in test._fields[2:-2]}
            rows.append(row)
        return pd.DataFrame(rows).astype(dict.fromkeys(("draws", "reached", "failures"), "Int64"))

    @property
    def rivals(self) -> dict[str, int]:
        """The size that χ² tests, AIC and BIC would have chosen among the fits."""
        table = self.table.set_index("size")
        kept = ~(table["chi_square_p"] <= self.level)
        choices = kept.idxmax(), table["aic"].idxmin(), table["bic"].idxmin()
        return dict(zip(RULES, map(int, choices), strict=True))

    @property
    def subject(self) -> str:
        names = [*map(repr, self.x.columns)]
        columns = ", ".join(names if len(names) <= 8 else [*names[:6], f"and {len(names) - 6} more columns"])
        of = f"of {columns}" if self.y is None else f"for {self.y.name!r} from {columns}"
        return f"{self.family} {of}: {len(self.x):,} rows, seed {self.seed}."

    @property
    def answer(self) -> str:
        size = KINDS[self.kind].count(self.selected)
        finding = (
            f"{size}, with too little evidence for more (p = {p_text(self.tests[-1].p_value, self.level)})"
            if self.settled
            else f"at least {size}, the most that were tried"
        )
        return f"At the {100 * self.level:g}% level the data need {finding}; {KINDS[self.kind].meaning}."

    @property
    def comparison(self) -> str:
        chi_square, *criteria = (
            f"{size} or more" if size == max(self.fits) else str(size) for size in self.rivals.values()
        )
        return f"χ² tests would have chosen {chi_square}, AIC {criteria[0]} and BIC {criteria[1]}."

    @property
    def remarks(self) -> list[str]:
        """How to read the p-values, and the cautions."""
        remarks = []
        if unmatched := [test for test in self.tests if test.reached == 0]:
            p, draws = p_text(unmatched[0].p_value, self.level), unmatched[0].draws
            remarks.append(f"p = {p} is the smallest possible with {draws:,} draws.")
        if failures := sum(test.failures for test in self.tests):
            remarks.append(f"Draws that could not be fitted count for the smaller size: {failures:,} in all.")
        return [*remarks, *self.cautions]

    def _p_with_error(self, test: SizeTest) -> str:
        p, error = p_text(test.p_value, self.level), test.standard_error
        if error == 0:
            return p
        decimals = max(len(p) - 2, -math.floor(math.log10(float(f"{error:.1g}"))))
        return f"{test.p_value:.{decimals}f} ± {error:.{decimals}f}"

    @property
    def shown(self) -> pd.DataFrame:
        """`table` as text for readers."""
        table = self.table

        def text(column: str, form: str) -> pd.Series:
            return table[column].astype(float).map(form.format, na_action="ignore").fillna("")

        columns = {"size": text("size", "{:.0f}"), "log likelihood": text("log_likelihood", "{:.2f}")}
        columns["statistic"] = text("statistic", "{:z.2f}")
        if not KINDS[self.kind].ranks_ratio:
            columns["evidence"] = text("evidence", "{:.2f}")
        p_values = {test.null: self._p_with_error(test) for test in self.tests}
        columns |= {"p": table["size"].map(p_values).fillna(""), "draws": text("draws", "{:,.0f}")}
        columns["χ² p"] = text("chi_square_p", "{:.4f}").mask(table["chi_square_p"] < 1e-4, "<0.0001")
        return pd.DataFrame(columns | {"AIC": text("aic", "{:.1f}"), "BIC": text("bic", "{:.1f}")})

    def to_json(self) -> dict[str, Any]:
        """Plain values, for `json.dumps`."""
        sizes = self.table[["size", "parameters", "log_likelihood", "aic", "bic"]]
        return {
            "selected": self.selected,
            "settled": self.settled,
            "answer": self.answer,
            "model": self.kind,
            "rows": len(self.x),
            "columns": list(self.x.columns),
            "target": None if self.y is None else self.y.name,
            "level": self.level,
            "seed": self.seed,
            "tests": [
                dict(zip(test._fields[:-2], test, strict=False))
                | {"chi_square_p": chi_square_p(self.fits[test.null], self.fits[test.null + 1])}
                for test in self.tests
            ],
            "sizes": sizes.to_dict("records"),
            "would_choose": self.rivals,
            "notes": [*self.notes, *self.remarks],
        }

    def __repr__(self) -> str:
        opening, *closing = (
            textwrap.fill(text, 100) for text in (self.subject, self.answer, self.comparison, *self.remarks)
        )
        shown = self.shown
        widths = {name: 1 + max(len(name), shown[name].str.len().max()) for name in shown.columns[1:]}
        return "\n".join([opening, "", shown.to_string(index=False, col_space=widths), "", *closing])
