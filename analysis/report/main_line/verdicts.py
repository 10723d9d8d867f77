"""The verdicts, each with the error rates of its rule."""

from collections.abc import Iterator

import pandas as pd

from analysis.report.appendices import MAIN_LINE
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.verdicts import CAVEAT, Verdict, short_title
from analysis.wording import listed, notation

POSITION, APPENDIX = 8, MAIN_LINE
ERROR_RATES = "Error rates of the rules"

_RULES = (
    "Each claim has a fixed rule, applied to cases, for which the claim is true, and to controls, for which "
    "it is false. A claim is supported if every required case passes, none contradicts it, and every control "
    "is rejected. Further cases need more data than the design gives, and may stay undecided."
)
_CAPTION = (
    "The verdicts. In repeats of the quick preset's design, type I counts a control passing and type II a "
    "required case failing, each for the worst model. A dash marks a rule that checks an identity, or a "
    "design that this run cannot resample."
)


def _errors(run: Run, claim: str, role: str) -> str | None:
    rates = run.illustrations.get("rule-errors", pd.DataFrame())
    if rates.empty or (rates := rates[(rates["claim"] == claim) & (rates["role"] == role)]).empty:
        return None
    wrong = rates["probability"] if role == "control" else 1 - rates["probability"]
    runs = rates["runs"][wrong.idxmax()]
    return f"{round(wrong.max() * runs)}/{runs}"


def _row(run: Run, verdict: Verdict) -> dict[str, object]:
    cases, controls = verdict.evidence, verdict.controls
    notes = {"corrected form": verdict.correction, "cannot be contradicted": not verdict.refutable}
    return {
        "Claim": notation(verdict.title),
        "Verdict": verdict.verdict,
        "Note": ", ".join(note for note, applies in notes.items() if applies),
        "Cases passing": f"{len(verdict.rests_on)} of {len(cases)}",
        "Controls rejected": f"{len(verdict.rejected_controls)} of {len(controls)}",
        "Type I": _errors(run, verdict.claim, "control"),
        "Type II": _errors(run, verdict.claim, "case"),
        "Replicates": sum(case.replicates for case in (*cases, *controls)),
        "Failed replicates": sum(case.failures for case in (*cases, *controls)),
    }


def _unsupported(verdict: Verdict) -> Paragraph:
    reasons = [
        f"“{case.subject}” is {case.outcome}"
        for case in verdict.evidence
        if case.outcome == "contradicted" or (case.required and case.outcome != "supported")
    ]
    reasons += [
        f"The control “{one.subject}” is not rejected" for one in verdict.controls if not one.rejected
    ]
    more = f", and {len(reasons) - 1} more stand against it" * (len(reasons) > 1)
    title = notation(verdict.title)
    text = f"{reasons[0]}{more}." if reasons else "It lacks a case or a control."
    return Paragraph(text, f"“{title}” is {verdict.verdict}.", see=title)


def _blocks(run: Run) -> Iterator[Block]:
    yield Paragraph(_RULES, see=ERROR_RATES)
    data = pd.DataFrame([_row(run, verdict) for verdict in run.verdicts])
    counts = {name: data[name].str.replace(" of ", "/") for name in ("Cases passing", "Controls rejected")}
    yield Table("verdicts", _CAPTION, data, data.drop(columns="Note").assign(**counts), links=True)
    yield from (_unsupported(verdict) for verdict in run.verdicts if verdict.verdict != "supported")
    text = CAVEAT
    if bounds := list(dict.fromkeys(short_title(one) for one in run.verdicts if not one.refutable)):
        text += f" {listed(bounds)} cannot be contradicted: every case is a lower bound."
    yield Paragraph(text)


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts:
        yield Section("Verdicts", list(_blocks(run)))
