"""A section for each verdict: the statement, the rule, each case and control, and the numbers behind them."""

from collections.abc import Iterator

import pandas as pd

from analysis.claims import Verdict
from analysis.claims.cases import subject
from analysis.claims.rules import PRECONDITIONS
from analysis.figures import plot_growth, plot_log_ratio, plot_probability_below
from analysis.report.blocks import Plot, estimates, figures, notation
from analysis.report.document import Block, Paragraph, Section, Table, slug
from analysis.report.run import Run

POSITION = 20

_MAIN_LINE = ("theorem-3", "theorem-4", "theorem-5")  # their evidence is never folded

# A claim that is not named here gets its section without a figure.
_FIGURE_OF: dict[str, tuple[str, str, Plot]] = {
    "theorem-3": (
        "probability-below",
        "The probability that sup Lₙ stays below a fixed bound M. The theorem sends every line to 0, except "
        "those of the regular model. For a lower bound on sup Lₙ, the true probability is smaller still.",
        plot_probability_below,
    ),
    "theorem-5": (
        "log-ratio",
        "The ratio to log n, for exact suprema (solid) and upper bounds (dashed). The theorem keeps it "
        "bounded for every class but the one that grows with n.",
        plot_log_ratio,
    ),
    "theorem-4-bernoulli": (
        "growth-of-cases-bernoulli",
        "Growth in the cases and the control of this claim, drawn as in Figure 1.",
        plot_growth,
    ),
}


def _evidence(verdict: Verdict) -> Table:
    cases = [(case, False) for case in verdict.evidence] + [(case, True) for case in verdict.controls]
    data = pd.DataFrame(
        [(c.subject, control, c.outcome, c.finding, c.replicates, c.failures) for c, control in cases],
        columns=["case", "control", "outcome", "finding", "replicates", "failures"],
    )
    as_control = data["outcome"].map(
        lambda outcome: "passes, but must not" if outcome == "supported" else f"rightly fails ({outcome})"
    )
    readable = {
        "Case": data["case"].where(~data["control"], "Control: " + data["case"]),
        "Outcome": data["outcome"].where(~data["control"], as_control),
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
    names = [
        subject(
            {key: f"{value:g}" if isinstance(value, float) else value for key, value in row.dropna().items()}
        )
        for _, row in data.iloc[:, :first].iterrows()
    ]
    estimated = data.columns[list(data.columns).index("se") - 1]
    rest = data.iloc[:, first:].assign(**{estimated: estimates(data, estimated, digits=3)}).drop(columns="se")
    rest.insert(0, "Model", names)
    headings = {"n_min": "From n", "n_max": "To n", "failures": "Failed", "delta": "δ", "bound": "M"}
    headings |= {"low": "95% from", "high": "95% to", "n": "n", "sd": "s.d."}
    return rest.rename(columns=lambda name: headings.get(name, name.capitalize()))


def _blocks(run: Run, verdict: Verdict) -> Iterator[Block]:
    first = next(v for v in run.verdicts if (v.statement, v.rule) == (verdict.statement, verdict.rule))
    statement = verdict.statement if first is verdict else f"As for “{first.title}”, by the same rule."
    yield Paragraph(notation(statement), "Claim.")
    rule = verdict.rule.removesuffix(PRECONDITIONS).strip()  # the report's setting states those once
    yield Paragraph(f"{verdict.summary}.", f"Verdict: {verdict.verdict}.", note=True)
    if first is verdict:
        yield Paragraph(notation(rule), "The rule", folded=True)
    yield _evidence(verdict)
    if verdict.claim in _FIGURE_OF:
        name, caption, draw = _FIGURE_OF[verdict.claim]
        yield from figures(name, caption, draw, run.curves(run.studies_of(verdict.claim)), each=9)
    for caption, data in verdict.tables.items():
        name = slug(f"{verdict.claim} {caption.replace('δ', 'delta')}")
        yield Table(name, f"{notation(caption)}, in full.", data, _readable(data), supplement=True)


def sections(run: Run) -> Iterator[Section]:
    for verdict in run.verdicts:
        yield Section(notation(verdict.title), list(_blocks(run, verdict)))
