"""A section for each verdict: the statement, the rule, each case and control, and the numbers behind them."""

from collections.abc import Iterator

import pandas as pd

from analysis.claims import all_claims
from analysis.claims.claim import Claim
from analysis.report.appendices import CLAIMS
from analysis.report.blocks import estimates
from analysis.report.document import Block, Paragraph, Section, Table, slug
from analysis.report.run import Run
from analysis.verdicts import Evidence, Verdict, short_title
from analysis.wording import notation, subject

POSITION, APPENDIX = 20, CLAIMS


def _as_control(control: Evidence) -> str:
    if control.rejected:
        return "rejected"
    return "passes, but must not" if control.outcome == "supported" else "not judged, which blocks support"


def _evidence(verdict: Verdict, central: bool) -> Table:
    roles = [("case" if case.required else "further case", case) for case in verdict.evidence]
    roles += [("control", case) for case in verdict.controls]
    data = pd.DataFrame(
        [(c.subject, role, c.outcome, c.judged, c.finding, c.replicates, c.failures) for role, c in roles],
        columns=["case", "role", "outcome", "judged", "finding", "replicates", "failures"],
    )
    readable = {
        "Case": [
            case.subject if role == "case" else f"{role.capitalize()}: {case.subject}" for role, case in roles
        ],
        "Outcome": [_as_control(case) if role == "control" else case.outcome for role, case in roles],
        "Finding": data["finding"].map(notation),
        "Replicates": data["replicates"],
        "Failed": data["failures"],
    }
    caption = "The cases and the controls, all under the same rule."
    settled = verdict.verdict == "supported" and not central
    return Table(f"{slug(verdict.claim)}-evidence", caption, data, pd.DataFrame(readable), settled)


def _readable(data: pd.DataFrame) -> pd.DataFrame:
    """A summary narrow enough to print: the settings become a name, and an estimate joins its error."""
    sizes = [name for name in ("n", "n_min") if name in data]
    if "model" not in data or "se" not in data or not sizes:
        return data
    first = list(data.columns).index(sizes[0])
    names = [subject(row.dropna().to_dict()) for _, row in data.iloc[:, :first].iterrows()]
    estimated = data.columns[list(data.columns).index("se") - 1]
    rest = data.iloc[:, first:].assign(**{estimated: estimates(data, estimated, digits=3)}).drop(columns="se")
    for name in [name for name in rest if f"{name}_se" in rest]:
        rest = rest.assign(**{name: estimates(rest, name, f"{name}_se")}).drop(columns=f"{name}_se")
    rest.insert(0, "Model", names)
    headings = {
        "n_min": "From n",
        "n_max": "To n",
        "failures": "Failed",
        "delta": "δ",
        "bound": "M",
        "loglog": "c",
    }
    headings |= {"low": "95% from", "high": "95% to", "n": "n", "sd": "s.d."}
    return rest.rename(columns=lambda name: headings.get(name, name.capitalize()))


def _grounds(verdict: Verdict) -> str:
    text = f"{verdict.summary}."
    if verdict.verdict == "supported" and len(verdict.rests_on) < len(verdict.evidence):
        text += f" It rests on: {'; '.join(case.subject for case in verdict.rests_on)}."
        text += " This run cannot decide the others."
    return text


def _blocks(run: Run, claim: Claim, verdict: Verdict) -> Iterator[Block]:
    first = next(v for v in run.verdicts if (v.statement, v.rule) == (verdict.statement, verdict.rule))
    statement = verdict.statement if first is verdict else f"As for “{first.title}”, by the same rule."
    yield Paragraph(notation(statement), "Claim.")
    if verdict.correction:
        yield Paragraph(f"{verdict.correction[0].upper()}{verdict.correction[1:]}.", "Corrected form.")
        yield from claim.as_printed(run, verdict)
    yield Paragraph(_grounds(verdict), f"Verdict: {verdict.verdict}.", note=True)
    if first is verdict:
        yield Paragraph(notation(verdict.rule), "Rule.")
    yield _evidence(verdict, claim.central)
    yield from claim.figure(run)
    for caption, data in verdict.tables.items():
        name = slug(f"{verdict.claim} {caption.replace('δ', 'delta')}")
        yield Table(name, f"{notation(caption)}, in full.", data, _readable(data), supplement=True)


def _judged(run: Run) -> Iterator[tuple[Claim, Verdict]]:
    claims = {claim.name: claim for claim in all_claims()}
    return ((claims[verdict.claim], verdict) for verdict in run.verdicts)


def differences(run: Run) -> Iterator[Block]:
    if corrected := [verdict for verdict in run.verdicts if verdict.correction]:
        text = " ".join(f"{short_title(verdict)}: {verdict.correction}." for verdict in corrected)
        yield Paragraph(text, "Corrections.")
    for claim, verdict in _judged(run):
        yield from claim.differences(run, verdict)


def sections(run: Run) -> Iterator[Section]:
    for claim, verdict in _judged(run):
        yield Section(notation(verdict.title), list(_blocks(run, claim, verdict)))
