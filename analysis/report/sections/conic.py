"""The figures behind Theorem 2 and eq. 8."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analysis.claims import equation_8, theorem_2
from analysis.claims.cases import FLAWS, replicates_of
from analysis.figures.conic import plot_information, plot_remainders
from analysis.report.blocks import in_claim
from analysis.report.document import Figure, Section
from analysis.report.run import Run
from analysis.tables import curves

POSITION = 21  # after the sections that it adds to


def _finished(run: Run, studies: tuple[str, ...]) -> pd.DataFrame | None:
    if not set(studies) <= set(run.tables):
        return None
    rows = replicates_of(run.tables, studies).dropna(subset="value")
    return rows if len(rows) else None


def _title(settings: Mapping[str, Any]) -> str:
    case = f"{settings['noise'].capitalize()} noise, K = {settings['true_units']}"
    return case if settings["flaw"] == "none" else f"{case}\nControl: {FLAWS[settings['flaw']]}"


def sections(run: Run) -> Iterator[Section]:
    if (rows := _finished(run, theorem_2.CLAIM.studies)) is not None:
        titles = {"none": "β N(α), all cases", "printed-norm": "Control: β / N(α), as printed"}
        named = {titles[flaw]: part for flaw in titles if len(part := rows[rows["flaw"] == flaw])}
        caption = (
            "The Fisher information along random rays, estimated from each sample by finite differences. "
            "Multiplying β by N(α) makes it 1 for every α. Dividing, as the paper prints, makes it N(α)⁴."
        )
        if named:
            figure = Figure("conic-information", caption, plot_information(named))
            yield from in_claim(run, theorem_2.CLAIM.name, [figure])
    if (rows := _finished(run, equation_8.CLAIM.studies)) is not None:
        caption = (
            "The remainder |Lₙ − Uₙ² / 2|, capped at 1, in 95% bands. A Taylor expansion makes it fall like "
            "1 / √n at a fixed α. A bell that narrows with n holds about three inputs at every n, so no law "
            "of large numbers applies to it."
        )
        named = {_title(settings): part for settings, part in curves(rows)}
        figure = Figure("conic-remainder", caption, plot_remainders(named))
        yield from in_claim(run, equation_8.CLAIM.name, [figure])
