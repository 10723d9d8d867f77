"""How often each rule supports a true case, and how often a control."""

from collections.abc import Iterator

import pandas as pd

from analysis.report.appendices import CLAIMS
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.main_line.verdicts import ERROR_RATES
from analysis.report.run import Run
from analysis.wording import listed, notation, percent

POSITION, APPENDIX = 25, CLAIMS
LEAST_POWER, LARGEST_SIZE = 0.9, 0.05

SAMPLES = (
    "Fresh samples are drawn anew from an exact law. Resampled ones are drawn with replacement from this "
    "run's replicates, where it has at least twice as many as the design; the interval leaves out the run's "
    "own error."
)


def rates_of(data: pd.DataFrame) -> list[str]:
    return [percent(*row) for row in data[["probability", "low", "high"]].to_numpy()]


def span(shares: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{share:.1%}" for share in (shares.min(), shares.max())))


def _error_rates(data: pd.DataFrame, titles: dict[str, str]) -> Iterator[Block]:
    cases, further, controls = (data[data["role"] == role] for role in ("case", "further case", "control"))
    text = "Each rule is applied to repeats of the quick preset's design."
    for rows, kind in ((controls, "controls"), (cases, "required cases"), (further, "further cases")):
        text += f" It supports the {len(rows)} {kind} in {span(rows['probability'])} of runs." * bool(
            len(rows)
        )
    misses = pd.concat(
        [controls[controls["probability"] > LARGEST_SIZE], cases[cases["probability"] < LEAST_POWER]]
    )
    goals = f"at most {LARGEST_SIZE:.0%} for a control, and at least {LEAST_POWER:.0%} for a required case"
    named = listed([f"{row.curve} ({row.claim})" for row in misses.itertuples()])
    text += f" The goals, {goals}, are {f'missed for {named}' if named else 'met'}."
    if cases.empty:
        text += " The simulated models need the replicates of the full preset."
    yield Paragraph(text)
    first = ~data["claim"].duplicated()
    readable = {
        "Claim": data["claim"].map(titles).map(notation).where(first, ""),
        "Role": data["role"],
        "Curve": data["curve"],
        "Supported": rates_of(data),
        "Contradicted": (data["contradicted"] / data["runs"]).map("{:.1%}".format),
        "Runs": [f"{row.runs:,} {row.samples}" for row in data.itertuples()],
    }
    caption = (
        "How often each rule supports each curve. Cases are true, and controls are false. A further case is "
        "true but beyond this design, and no verdict depends on it. Rules that check an identity in every "
        f"replicate are left out. {SAMPLES}"
    )
    yield Table("rule-errors", caption, data, pd.DataFrame(readable))


def sections(run: Run) -> Iterator[Section]:
    if len(rates := run.illustrations.get("rule-errors", ())):
        titles = {verdict.claim: verdict.title for verdict in run.verdicts}
        yield Section(ERROR_RATES, list(_error_rates(rates, titles)))
