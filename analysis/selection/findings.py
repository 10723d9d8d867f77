"""What `simulations.select` found: its tests, its table, and its answer in words."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from analysis.selection.data import Variables
from analysis.selection.estimates import NO_ERROR, side_by_side
from asymptotics.numerics.checks import Floats
from asymptotics.selection.criteria import aic, bic, chi_square_p, icl
from asymptotics.selection.kinds import KINDS
from asymptotics.selection.ladder import Candidate, Estimate, Fitted

RULES = {"chi_square": "χ²", "aic": "AIC", "bic": "BIC"}
_MOST_PRINTED, _MOST_CANDIDATES = 30, 10


def _plain(record: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has no NaN."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in record.items()
    }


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
    evidence: float  # what is ranked among the draws
    p_value: float  # (1 + reached) / (1 + draws)
    standard_error: float  # of the p-value, from the finite number of draws
    draws: int
    reached: int  # draws with at least this evidence, and failed ones
    failures: int
    ratios: Floats | Callable[[int], Floats]  # the draws' 2 log LR, or what computes the first so many
    drawn_evidence: Floats  # (draws,), NaN where one failed

    @property
    def drawn_statistics(self) -> Floats:
        """Each draw's 2 log LR. For a network they are computed when first read, by a search for each."""
        return self.ratios(self.draws) if callable(self.ratios) else self.ratios


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    kind: str  # a name in `KINDS`
    family: str  # its name
    description: str  # the model in words
    options: Mapping[str, Any]  # those that were given for the ladder
    candidates: Sequence[Candidate]  # the families that BIC weighed, the chosen one first
    selected: int
    settled: bool  # False if `selected` was not tested against one more, and so is only a lower bound
    fits: Mapping[int, Fitted]  # the maximum likelihood fit of every size
    nulls: Mapping[int, Any]  # the model that each test drew from
    predictor: Any  # the selected fit
    parameters: Sequence[Estimate]  # its own
    tests: Sequence[SizeTest]
    level: float
    seed: int
    n: int  # the rows, or with weights their count or effective number
    data: Variables
    cautions: Sequence[str]

    @property
    def x(self) -> pd.DataFrame:
        """The rows and columns that were used."""
        return self.data.x

    @property
    def y(self) -> pd.Series | None:
        return self.data.y

    @property
    def notes(self) -> Sequence[str]:
        return self.data.notes

    @property
    def estimates(self) -> pd.DataFrame:
        """The selected model's parameters with their standard errors. `part` counts from 1."""
        return pd.DataFrame(self.parameters, columns=Estimate._fields).astype({"part": "Int64"})

    @property
    def shown_estimates(self) -> pd.DataFrame:
        return side_by_side(self.parameters, KINDS[self.kind].part)

    @property
    def lacks_errors(self) -> bool:
        return any(math.isnan(one.standard_error) for one in self.parameters)

    def model_of(self, size: int) -> Any:
        """The fit that stands for a size: the one that was tested, or else the best."""
        return self.nulls.get(size, self.fits[size].model)

    @property
    def ranks_ratio(self) -> bool:
        """Whether every test ranked 2 log LR itself."""
        return all(test.evidence == test.statistic for test in self.tests)

    def freedom(self, size: int) -> int:
        """The degrees of freedom that χ² would have for this size against the next."""
        return self.fits[size + 1].parameters - self.fits[size].parameters

    @property
    def table(self) -> pd.DataFrame:
        """A row for each size. Its statistic and p-values are those of that size against the next."""
        rows, tests = [], {test.null: test for test in self.tests}
        for size, fit in self.fits.items():
            row = {"size": size, "parameters": fit.parameters, "log_likelihood": fit.log_likelihood}
            row |= {"aic": aic(fit), "bic": bic(fit, self.n)}
            if not math.isnan(fit.entropy):
                entropy = 1 - fit.entropy / (self.n * math.log(size)) if size > 1 else math.nan
                row |= {"icl": icl(fit, self.n), "entropy": entropy}
            if larger := self.fits.get(size + 1):
                row["statistic"] = 2 * (larger.log_likelihood - fit.log_likelihood)
                row["chi_square_p"] = chi_square_p(fit, larger)
            if test := tests.get(size):
                row |= {name: getattr(test, name) for name in test._fields[2:-2]}
            rows.append(row)
        table = pd.DataFrame(rows)
        table = table.reindex(columns=[*dict.fromkeys([*table, *SizeTest._fields[2:-2]])])
        return table.astype(dict.fromkeys(("draws", "reached", "failures"), "Int64"))

    @property
    def rivals(self) -> dict[str, int]:
        """The size that χ² tests, AIC and BIC would have chosen among the fits."""
        table = self.table.set_index("size")
        kept = ~(table["chi_square_p"] <= self.level)
        choices = kept.idxmax(), table["aic"].idxmin(), table["bic"].idxmin()
        return dict(zip(RULES, map(int, choices), strict=True))

    @property
    def subject(self) -> str:
        names = [*map(repr, self.data.coding.names)]
        columns = ", ".join(names if len(names) <= 8 else [*names[:6], f"and {len(names) - 6} more columns"])
        of = f"of {columns}" if self.y is None else f"for {self.y.name!r} from {columns}"
        weighted = "" if self.data.weights is None else f" that count as {self.n:,}"
        return f"{self.description} {of}: {len(self.data.used):,} rows{weighted}, seed {self.seed}."

    @property
    def choice(self) -> str:
        """The family, and if BIC chose it, what came second."""
        if not self.candidates:
            return ""
        (first, *others), count = self.candidates, KINDS[self.kind].count
        if not others:
            return f"The family is {first.description}."
        second = others[0]
        return (
            f"BIC chose the family: {first.description} ({first.bic:.1f}, with {count(first.size)}). "
            f"Second came {second.description} ({second.bic:.1f}, with {second.size})."
        )

    @property
    def answer(self) -> str:
        size = KINDS[self.kind].count(self.selected)
        if self.settled:
            p = p_text(self.tests[-1].p_value, self.level)
            finding = f"{size}, with too little evidence for more (p = {p})"
        elif self.selected == max(self.fits):
            finding = f"at least {size}, the most that were tried"
        else:
            finding = f"at least {size}. No valid fit with more was found, so more could not be tested"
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
        # Where no larger fit was found and no test was made, a statistic of 0 would read as a finding.
        table.loc[(table["statistic"] < 1e-6) & table["p_value"].isna(), ["statistic", "chi_square_p"]] = (
            math.nan
        )

        def text(column: str, form: str) -> pd.Series:
            return table[column].astype(float).map(form.format, na_action="ignore").astype(object).fillna("")

        columns = {"size": text("size", "{:.0f}"), "log likelihood": text("log_likelihood", "{:.2f}")}
        columns["statistic"] = text("statistic", "{:z.2f}")
        if not self.ranks_ratio:
            columns["evidence"] = text("evidence", "{:.2f}")
        p_values = {test.null: self._p_with_error(test) for test in self.tests}
        columns |= {
            "p": table["size"].map(lambda size: p_values.get(size, "")),
            "draws": text("draws", "{:,.0f}"),
        }
        columns["χ² p"] = text("chi_square_p", "{:.4f}").mask(table["chi_square_p"] < 1e-4, "<0.0001")
        columns |= {"AIC": text("aic", "{:.1f}"), "BIC": text("bic", "{:.1f}")}
        if "icl" in table:
            columns |= {"ICL": text("icl", "{:.1f}"), "entropy": text("entropy", "{:.2f}")}
        return pd.DataFrame(columns)

    def to_json(self) -> dict[str, Any]:
        """Plain values, for `json.dumps`."""
        sizes = self.table.filter(["size", "parameters", "log_likelihood", "aic", "bic", "icl", "entropy"])
        return {
            "selected": self.selected,
            "settled": self.settled,
            "answer": self.answer,
            "model": self.kind,
            "family": self.family,
            "covariance": getattr(self.predictor, "covariance_type", None),
            "candidates": [candidate._asdict() for candidate in self.candidates[:_MOST_CANDIDATES]],
            "rows": len(self.data.used),
            "n": self.n,
            "columns": list(self.data.coding.names),
            "target": self.data.target,
            "level": self.level,
            "seed": self.seed,
            "tests": [
                dict(zip(test._fields[:-2], test, strict=False))
                | {"chi_square_p": chi_square_p(self.fits[test.null], self.fits[test.null + 1])}
                for test in self.tests
            ],
            "sizes": [*map(_plain, sizes.to_dict("records"))],
            "estimates": [_plain(estimate._asdict()) for estimate in self.parameters],
            "would_choose": self.rivals,
            "notes": [*self.notes, *self.remarks],
        }

    def __repr__(self) -> str:
        def lines(*texts: str) -> list[str]:
            return [textwrap.fill(text, 100) for text in texts if text]

        def printed(table: pd.DataFrame, **options: Any) -> str:
            widths = {name: 1 + max(len(name), table[name].str.len().max()) for name in table.columns[1:]}
            return str(table.to_string(col_space=widths, **options))

        estimates = self.shown_estimates.set_index("estimate").rename_axis(None)
        few = estimates[~estimates.index.str.contains(": correlation with ", regex=False)]
        few = (estimates if len(estimates) <= _MOST_PRINTED // 2 else few)[:_MOST_PRINTED]
        more = f"The JSON and the page have {len(estimates) - len(few):,} more." * (len(few) < len(estimates))
        return "\n".join(
            [
                *lines(self.subject, self.choice),
                "",
                printed(self.shown, index=False),
                "",
                *lines(self.answer, self.comparison, *self.remarks),
                "",
                "Estimates ± standard errors:",
                printed(few, line_width=110),
                *lines(more, NO_ERROR * self.lacks_errors),
            ]
        )
