"""A section for each verdict: the statement, the rule, each case and control, and the numbers behind them."""

from collections.abc import Iterator

import pandas as pd

from analysis.claims import Evidence, Verdict
from analysis.claims.cases import subject
from analysis.figures import plot_growth, plot_log_ratio, plot_probability_below
from analysis.report.blocks import Plot, estimates, figures, notation
from analysis.report.document import Block, Paragraph, Section, Table, slug
from analysis.report.run import Run

POSITION = 20

_MAIN_LINE = ("theorem-3", "theorem-4", "theorem-5")  # their evidence is never folded

# A claim that is not named here gets its section without a figure.
_FIGURE_OF: dict[str, tuple[str, str, Plot, tuple[str, ...]]] = {
    "theorem-3": (
        "probability-below",
        "The probability that sup Lₙ stays below a fixed bound M. The theorem sends every line to 0, except "
        "those of the regular model. For a lower bound on sup Lₙ, the true probability is smaller still.",
        plot_probability_below,
        ("one-step", "one-step-true-unit", "network", "network-true-unit", "regular"),
    ),
    "theorem-5": (
        "log-ratio",
        "The ratio to log n, for exact suprema (solid) and upper bounds (dashed). The theorem keeps it "
        "bounded for every class but the one that grows with n.",
        plot_log_ratio,
        ("interval", "steps", "bell", "network", "growing-steps"),
    ),
    "theorem-4-bernoulli": (
        "growth-of-cases-bernoulli",
        "Growth in the cases and one control of this claim, drawn as in Figure 1.",
        plot_growth,
        ("bernoulli-interval", "bernoulli-network", "bernoulli-one-step"),
    ),
}


def _as_control(control: Evidence) -> str:
    if control.rejected:
        return "rejected"
    return "passes, but must not" if control.outcome == "supported" else "not judged, which blocks support"


def _evidence(verdict: Verdict) -> Table:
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
    settled = verdict.verdict == "supported" and verdict.claim not in _MAIN_LINE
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


def _blocks(run: Run, verdict: Verdict) -> Iterator[Block]:
    first = next(v for v in run.verdicts if (v.statement, v.rule) == (verdict.statement, verdict.rule))
    statement = verdict.statement if first is verdict else f"As for “{first.title}”, by the same rule."
    yield Paragraph(notation(statement), "Claim.")
    if verdict.correction:
        yield Paragraph(f"{verdict.correction[0].upper()}{verdict.correction[1:]}.", "Corrected form.")
    yield Paragraph(_grounds(verdict), f"Verdict: {verdict.verdict}.", note=True)
    if first is verdict:
        yield Paragraph(notation(verdict.rule), "The rule", folded=True)
    yield _evidence(verdict)
    if verdict.claim in _FIGURE_OF:
        name, caption, draw, studies = _FIGURE_OF[verdict.claim]
        yield from figures(name, caption, draw, run.curves(studies), each=9)
    for caption, data in verdict.tables.items():
        name = slug(f"{verdict.claim} {caption.replace('δ', 'delta')}")
        yield Table(name, f"{notation(caption)}, in full.", data, _readable(data), supplement=True)


def sections(run: Run) -> Iterator[Section]:
    for verdict in run.verdicts:
        yield Section(notation(verdict.title), list(_blocks(run, verdict)))
