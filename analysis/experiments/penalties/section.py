"""The paper's Tables 1 and 2, with the paper's own figures beside ours."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from analysis.experiments.penalties import table as tables
from analysis.experiments.penalties.figure import plot_errors, plot_heights
from analysis.experiments.penalties.table import (
    LARGE_HEIGHT,
    METHODS,
    NONE,
    PENALTIES,
    TABLE_1,
    TABLE_2,
    UNIT,
    Comparison,
)
from analysis.report.appendices import EXPERIMENTS
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import estimate, listed, standing

POSITION, APPENDIX = 30, EXPERIMENTS
TITLE = "The paper's experiments with penalties"

_OPENING = (
    "Section 5 of the paper compares no penalty, its conic penalty Φ (eq. 26, first line) and weight decay. "
    "Here each fit minimises (residual sum of squares) / 2σ² + λ × penalty. All methods get the same data "
    "sets, starts and stopping rule. Each penalty's λ has the least mean error on separate pilot data sets, "
    "on one grid."
)
_CAVEAT = (
    "The paper does not give its true weights, inputs, inks, λ, optimiser or Table 1's σ. Compare the order "
    "of the methods, not the values. Neither Φ nor the plain fit bounds the output weights b, so where "
    "they are large the fit depends on the stopping rule."
)
_SUBJECTS = {
    TABLE_1: "The paper's Table 1: four units fitted to one, which is tanh x (centred), "
    "tanh(3x − 1) (steep) or 0.25 tanh(0.5x + 0.5) + 0.5 (faint)",
    TABLE_2: "The paper's Table 2: ten units that convert RGB to CMY, with errors summed over the inks",
}


def _scaled(data: pd.DataFrame) -> pd.DataFrame:
    return data.assign(**{name: data[name] / UNIT for name in ("mean", "se", "sd", "median") if name in data})


def _number(value: float) -> str:
    return f"{value:.2f}" if abs(value) < 1e4 else f"{value:.1e}".replace("e+0", "e").replace("e+", "e")


def mean_text(mean: float, se: float) -> str:
    """An estimate that one wild fit may have made huge."""
    return f"{_number(mean)} ± {_number(se)}".replace("-", "−") if se >= 1e4 else estimate(mean, se)


def _means(scaled: pd.DataFrame) -> list[str]:
    return list(map(mean_text, scaled["mean"], scaled["se"]))


def _counts(data: pd.DataFrame, **columns: str) -> dict[str, pd.Series]:
    names = columns | {"replicates": "Replicates", "failures": "Failed"}
    return {heading: data[name].astype("Int64") for name, heading in names.items()}


def _errors(name: str, cases: list[Comparison]) -> Table:
    data = pd.concat([*map(tables.comparison, cases), tables.reported(cases[0].model)], ignore_index=True)
    scaled = _scaled(data)
    columns = {"Truth": data["truth"], "Method": data["method"].map(METHODS), "λ": data["strength"]}
    columns["Mean"] = _means(scaled)
    for heading, figure in (("SD", "sd"), ("Median", "median"), ("Median ‖b‖", "median_height")):
        columns[heading] = scaled[figure].map(_number, na_action="ignore")
    columns |= _counts(data, large="Large ‖b‖", capped="Not converged")
    caption = (
        f"{_SUBJECTS[cases[0].model]}, n = {cases[0].n:,}. Mean squared error against the true function, in "
        f"units of 10⁻⁴, ± one standard error. “Large ‖b‖” counts the fits with ‖b‖ > {LARGE_HEIGHT}, and "
        "“Not converged” those that reached the limit on iterations. Where the standard deviation (SD) is "
        "many times the mean, one outlying fit dominates both, so use the median."
    )
    return Table(name, caption, data, pd.DataFrame(columns))


def _differences(name: str, cases: list[Comparison]) -> Table:
    parts = [*map(tables.differences, cases), tables.reported_differences(cases[0].model)]
    data = pd.concat(parts, ignore_index=True)
    pair = data["method"].map(METHODS) + " − " + data["minus"].map(METHODS).str.lower()
    columns = {"Truth": data["truth"], "Difference": pair, "Mean": _means(_scaled(data))}
    caption = (
        "Paired differences of the error, in units of 10⁻⁴, ± one standard error; below 0 favours the first "
        "method. “Wins” counts the data sets on which it has the smaller error. The paper gives no paired "
        "figures, so its standard errors here are unpaired, and probably too large."
    )
    return Table(f"{name}-differences", caption, data, pd.DataFrame(columns | _counts(data, wins="Wins")))


def _blocks(name: str, cases: list[Comparison], fold: bool) -> Iterator[Block]:
    yield _errors(name, cases)
    yield replace(_differences(name, cases), supplement=fold)
    ends = []
    for case in cases:
        for penalty in PENALTIES:
            grid, strength = (
                tables.against_strength(case.pilot, penalty)["strength"],
                tables.chosen(case)[penalty],
            )
            if strength in (grid.min(), grid.max()):
                ends.append(f"{METHODS[penalty]} on “{case.truth}” has λ = {strength:g}.")
    if ends:
        text = f"{' '.join(ends)} One beyond may do better."
        yield Paragraph(text, "A chosen λ is at the end of the grid.", note=True)
    caption = "The error against λ on the main data sets, in 95% bands. These curves did not choose λ."
    yield Figure(f"{name}-errors", caption, plot_errors(cases))
    yield Figure(f"{name}-weights", "The size of the output weights against λ.", plot_heights(cases))


def sections(run: Run) -> Iterator[Section]:
    found = [case for table in run.tables.values() for case in tables.cases(table)]
    blocks: list[Block] = []
    for model, n in sorted({(case.model, case.n) for case in found if case.complete}):
        own = [case for case in found if (case.model, case.n) == (model, n) and case.complete]
        blocks += _blocks(f"{model}-{n}", own, fold=bool(run.verdicts))
    if not all(case.complete for case in found):
        text = "A comparison needs finished replicates of both stages: sweep with --set stage=pilot,main."
        blocks.append(Paragraph(text, "Some cases are not shown.", note=True))
    if blocks:
        opening = [Paragraph(_OPENING), Paragraph(_CAVEAT, "The settings differ.", note=True)]
        yield Section(TITLE, [*opening, *_comparisons(found), *blocks])


_RIVALS = {NONE: "no penalty", "decay": "weight decay"}


def _sign_test(row: Any) -> str:
    count = row.wins + row.losses  # ties are left out
    return standing(row.wins - count / 2, count**0.5 / 2)


def _against_rivals(case: Comparison) -> str:
    pairs = tables.differences(case).query("method == 'conic'")
    parts = []
    for row in pairs.itertuples():
        parts.append(
            f"{_sign_test(row)} {_RIVALS[row.minus]} (it wins {row.wins} of {row.wins + row.losses}; "
            f"difference {mean_text(row.mean / UNIT, row.se / UNIT)})"
        )
    return f"{f'On the {case.truth} truth' if case.model == TABLE_1 else 'Here'} Φ is {listed(parts)}."


def _comparisons(found: list[Comparison]) -> Iterator[Paragraph]:
    for number, model in enumerate((TABLE_1, TABLE_2), 1):
        if cases := [case for case in found if case.model == model and case.complete]:
            theirs = tables.reported_differences(model).query("method == 'conic'")
            printed = [
                f"{estimate(row.mean / UNIT, row.se / UNIT)} for {_RIVALS[row.minus]}"
                for row in theirs.itertuples()
            ]
            text = (
                "The paper finds its penalty Φ best: in units of 10⁻⁴, its error minus a rival's is "
                f"{listed(printed)}."
            )
            if model == TABLE_1:
                text += (
                    " One outlying fit can dominate a mean, so we compare by a sign test on the data sets."
                )
            yield Paragraph(" ".join([text, *map(_against_rivals, cases)]), f"The paper's Table {number}.")


def differences(run: Run) -> Iterator[Paragraph]:
    found = [case for table in run.tables.values() for case in tables.cases(table) if case.complete]
    if not found:
        return
    pairs = pd.concat(map(tables.differences, found)).query("method == 'conic'")
    counts = Counter(f"{_sign_test(row)} {_RIVALS[row.minus]}" for row in pairs.itertuples())
    text = (
        f"The paper finds its penalty best. In our {len(found)} versions of its experiments, by a sign test, "
        f"that penalty is {listed([f'{words} in {count}' for words, count in counts.items()])}. The paper "
        "omits many settings, so only the order of the methods can be compared."
    )
    yield Paragraph(text, "The paper's experiments.", see=TITLE)
