"""Where the run parts from the documents' theory. Each statement follows from the run's numbers."""

from collections.abc import Iterator

from analysis.claims import Evidence, Verdict, section_5
from analysis.claims.cases import replicates_of
from analysis.claims.growth_rules import SMALLEST_N
from analysis.claims.hartigan import PARTS
from analysis.claims.rules import STANDARD_ERRORS, upper_half
from analysis.figures.style import size_text
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates, log_log
from analysis.report.blocks import DIFFERENCES, notation
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run
from analysis.tables import estimate

POSITION = 15
HARTIGAN_LIMIT = 0.5


def _unsupported(verdict: Verdict) -> Paragraph:
    cases = [
        f"{c.subject}: {c.finding}"
        for c in verdict.evidence
        if c.outcome == "contradicted" or (c.required and c.outcome != "supported")
    ]
    cases += [
        f"A control is not rejected: {c.subject}. {c.finding}" for c in verdict.controls if not c.rejected
    ]
    more = [f"Its section has {len(cases) - 1} more."] * (len(cases) > 1)
    return Paragraph(
        notation(" ".join(cases[:1] + more)), notation(f"“{verdict.title}” is {verdict.verdict}.")
    )


def _control(run: Run, claim: str, **settings: str) -> Evidence | None:
    """The claim's control with these settings, if it was measured."""
    controls = (control for verdict in run.verdicts if verdict.claim == claim for control in verdict.controls)
    return next((c for c in controls if settings.items() <= c.settings.items() and c.numbers), None)


def _misprints(run: Run) -> Iterator[Paragraph]:
    found = []
    if (control := _control(run, "theorem-2", flaw="printed-bias")) and 2 in control.numbers["broken"]:
        found.append(
            "Equation 15 lacks the true bias d⁰: as printed, the network at β = 0 misses the truth by up to "
            f"{control.numbers['apex_distance']:.2f}."
        )
    if (control := _control(run, "theorem-2", flaw="printed-norm")) and 4 in control.numbers["broken"]:
        rows = run.tables["conic-conditions-controls"].query("flaw == 'printed-norm'")
        information = rows.loc[rows["n"] == rows["n"].max(), "information"]
        found.append(
            "The proof divides β by N(α) where it should multiply: as printed, the information runs from "
            f"{information.min():.3g} to {information.max():,.1f} over random rays, and should be 1."
        )
    if found:
        yield Paragraph(" ".join([*found, "The verdict is on the corrected form."]), "Theorem 2, as printed.")


def _omitted_condition(run: Run) -> Iterator[Paragraph]:
    control = _control(run, "slides-theorem-4", case="mirrored")
    if control and control.numbers["highest"] <= 0:
        text = (
            "It needs a third moment that is not zero, or positive excess kurtosis. On mirrored data, which "
            "have neither, the slides' split raised the likelihood in none of "
            f"{control.replicates - control.failures:,} samples."
        )
        yield Paragraph(text, "The slides' Theorem 4 omits a condition.")


def _constant_strength(run: Run) -> Iterator[Paragraph]:
    readings = []
    for name, parts in section_5.cases(run.tables["penalised"]) if "penalised" in run.tables else ():
        held, free = (parts[key].dropna() for key in ("constant_strength", "unpenalised"))
        if min(held["n"].nunique(), free["n"].nunique()) < 3:
            continue
        one, none = (slope(Replicates.of(upper_half(rows))) for rows in (held, free))
        if none.low(STANDARD_ERRORS) <= 0:
            reading = "there is no clear growth for a penalty to stop"
        elif one.low(STANDARD_ERRORS) <= 0 and one.high(STANDARD_ERRORS) <= none.value / 2:
            reading = "a constant λ removes at least half of the growth, and none that remains can be seen"
        else:
            reading = "the run does not show that a constant λ is enough"
        readings.append(f"For {name} it is {estimate(*one)} against {estimate(*none)}: {reading}.")
    if readings:
        text = (
            "Section 5 asks for λ ≫ log n to keep the ratio bounded. Take the mean's slope on log n, over "
            "the upper half of the range, with λ = 1 against that with no penalty."
        )
        yield Paragraph(" ".join([text, *readings]), "A constant penalty.")


def _hartigan(run: Run) -> Iterator[Paragraph]:
    if not set(PARTS) <= set(run.tables):
        return
    rows = replicates_of(run.tables, PARTS).dropna(subset="value")
    if (rows := rows[rows["n"] >= SMALLEST_N])["n"].nunique() < 3:
        return
    curve = Replicates.of(rows)
    late = curve.upper_half()
    whole, (recent, se) = slope(curve, log_log), slope(late, log_log)
    side = "below" if recent < HARTIGAN_LIMIT else "above"
    clear = abs(recent - HARTIGAN_LIMIT) > STANDARD_ERRORS * se
    text = (
        "The paper says only that this ratio diverges. The known limit law has ½ log log n. The measured "
        f"slope on log log n is {estimate(*whole, 3)} from n = {SMALLEST_N} to "
        f"{size_text(rows['n'].max())}, and {estimate(recent, se, 3)} from {size_text(late.n[0])} on, "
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
