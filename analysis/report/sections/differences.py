"""Where the run parts from the documents' theory. Each statement follows from the run's numbers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.claims import Evidence, Verdict, section_5
from analysis.claims.cases import FLAWS, replicates_of
from analysis.claims.hartigan import PARTS, SMALLEST_N
from analysis.claims.rules import STANDARD_ERRORS, upper_half
from analysis.figures.style import size_text
from analysis.growth import fit_growth
from analysis.report.blocks import DIFFERENCES, listed, notation
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run
from analysis.tables import estimate

POSITION = 15
HARTIGAN_LIMIT = 0.5


def _unsupported(verdict: Verdict) -> Paragraph:
    cases = [f"{c.subject}: {c.finding}" for c in verdict.evidence if c.outcome != "supported"]
    cases += [f"A control passes: {c.subject}." for c in verdict.controls if c.outcome == "supported"]
    more = [f"Its section has {len(cases) - 1} more."] * (len(cases) > 1)
    return Paragraph(
        notation(" ".join(cases[:1] + more)), notation(f"“{verdict.title}” is {verdict.verdict}.")
    )


def _control(run: Run, claim: str, words: str) -> Evidence | None:
    """The claim's control with these words in its name, if it was measured."""
    controls = (control for verdict in run.verdicts if verdict.claim == claim for control in verdict.controls)
    return next((c for c in controls if words in c.subject and c.numbers), None)


def _misprints(run: Run) -> Iterator[Paragraph]:
    found = []
    if (control := _control(run, "theorem-2", FLAWS["printed-bias"])) and 2 in control.numbers["broken"]:
        found.append(
            "Equation 15 lacks the true bias d⁰: as printed, the network at β = 0 misses the truth by up to "
            f"{control.numbers['apex_distance']:.2f}."
        )
    if (control := _control(run, "theorem-2", FLAWS["printed-norm"])) and 4 in control.numbers["broken"]:
        rows = run.tables["conic-conditions-controls"].query("flaw == 'printed-norm'")
        information = rows.loc[rows["n"] == rows["n"].max(), "information"]
        found.append(
            "The proof divides β by N(α) where it should multiply: as printed, the information runs from "
            f"{information.min():.3g} to {information.max():,.1f} over random rays, and should be 1."
        )
    if found:
        yield Paragraph(" ".join([*found, "The verdict is on the corrected form."]), "Theorem 2, as printed.")


def _omitted_condition(run: Run) -> Iterator[Paragraph]:
    control = _control(run, "slides-theorem-4", "mirrored")
    if control and control.numbers["highest"] <= 0:
        text = (
            "It needs a third moment that is not zero, or positive excess kurtosis. On mirrored data, which "
            "have neither, the slides' split raised the likelihood in none of "
            f"{control.replicates - control.failures:,} samples."
        )
        yield Paragraph(text, "The slides' Theorem 4 omits a condition.")


def _constant_strength(run: Run) -> Iterator[Paragraph]:
    if "penalised" not in run.tables:
        return
    slopes, rises = [], []
    for name, parts in section_5.cases(run.tables["penalised"]):
        held, free = (
            parts[section_5.STRENGTHS[key]].dropna() for key in ("constant_strength", "unpenalised")
        )
        if min(held["n"].nunique(), free["n"].nunique()) < 3:
            return
        one, none = (fit_growth(upper_half(rows)[["n", "value"]]) for rows in (held, free))
        rises.append([fit.delta > STANDARD_ERRORS * fit.delta_se for fit in (one, none)])
        slopes.append(
            f"{estimate(one.delta, one.delta_se)} against {estimate(none.delta, none.delta_se)} ({name})"
        )
    reading = (
        "So, as far as these searches show, a constant λ already stops the growth."
        if not any(one for one, _ in rises) and any(none for _, none in rises)
        else "This run does not show that a constant λ stops the growth."
    )
    text = (
        "Section 5 asks for λ ≫ log n to keep the ratio bounded. Over the upper half of the range of log n, "
        f"the mean's slope with λ = 1, against that with no penalty, is {listed(slopes)}. {reading}"
    )
    if slopes:
        yield Paragraph(text, "A constant penalty.")


def _log_log_slope(rows: pd.DataFrame) -> tuple[float, float]:
    """The coefficient of log log n, and its error: the slope on log m, for m = log n."""
    fit = fit_growth(pd.DataFrame({"n": np.log(rows["n"].astype(float)), "value": rows["value"]}))
    return fit.delta, fit.delta_se


def _hartigan(run: Run) -> Iterator[Paragraph]:
    if not set(PARTS) <= set(run.tables):
        return
    rows = replicates_of(run.tables, PARTS).dropna(subset="value")
    if (rows := rows[rows["n"] >= SMALLEST_N])["n"].nunique() < 3:
        return
    late = upper_half(rows)
    whole, (slope, se) = _log_log_slope(rows), _log_log_slope(late)
    side = "below" if slope < HARTIGAN_LIMIT else "above"
    clear = abs(slope - HARTIGAN_LIMIT) > STANDARD_ERRORS * se
    text = (
        "The paper says only that this ratio diverges. The known limit law has ½ log log n. The measured "
        f"coefficient is {estimate(*whole, 3)} from n = {SMALLEST_N} to {size_text(rows['n'].max())}, and "
        f"{estimate(slope, se, 3)} from {size_text(late['n'].min())} on, "
    )
    text += f"which is still {side} ½." if clear else "which this run does not tell from ½."
    yield Paragraph(text, "Hartigan's mixture.")


def sections(run: Run) -> Iterator[Section]:
    if not run.verdicts:
        return
    blocks = [_unsupported(verdict) for verdict in run.verdicts if verdict.verdict != "supported"]
    blocks += [*_misprints(run), *_omitted_condition(run), *_constant_strength(run), *_hartigan(run)]
    if blocks:
        yield Section(DIFFERENCES, blocks)
