"""How far the interval for δ and the rules can be trusted: both, tried on curves whose answer is known."""

from collections.abc import Iterator

import pandas as pd

from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import listed, notation, percent, size_text

POSITION = 12
LEAST_COVERAGE, LEAST_POWER, LARGEST_SIZE = 0.93, 0.9, 0.05

_SAMPLES = (
    "Fresh samples are drawn anew from an exact law. Resampled ones are drawn with replacement from this "
    "run's replicates, where it has at least twice as many as the design; the interval leaves out the run's "
    "own error."
)


def _rates(data: pd.DataFrame) -> list[str]:
    return [percent(*row) for row in data[["probability", "low", "high"]].to_numpy()]


def _span(shares: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{share:.1%}" for share in (shares.min(), shares.max())))


def _coverage(data: pd.DataFrame) -> Iterator[Block]:
    short = data[data["probability"] < LEAST_COVERAGE]
    text = (
        f"On {data['model'].nunique()} models whose δ is known, in {len(data)} pairs of a model and a "
        f"design, the 95% interval covers δ in {_span(data['probability'])} of repeats. It is below "
        f"{LEAST_COVERAGE:.0%} in {len(short) or 'none'} of them. With many replicates the interval is "
        "mostly the allowance for vanishing terms, and covers more often than it must. The plain slope's "
        f"interval covers δ in {_span(data['slope_coverage'])}."
    )
    yield Paragraph(text, "The interval for δ.")
    readable = {
        "Model": data["model"],
        "δ": data["delta"],
        "n": [f"{size_text(row.n_min)} to {size_text(row.n_max)}" for row in data.itertuples()],
        "Replicates": [
            " to ".join(dict.fromkeys(f"{count:,}" for count in counts))
            for counts in data[["first_count", "last_count"]].to_numpy()
        ],
        "Covers": _rates(data),
        "Median width": data["width"].map("{:#.2g}".format),
        "Slope covers": data["slope_coverage"].map("{:.0%}".format),
        "Repeats": [f"{row.repeats:,} {row.samples}" for row in data.itertuples()],
    }
    sizes = "one n in each decade, or four far sizes after 10⁴"
    caption = f"Coverage of the 95% interval for δ, with {sizes}. {_SAMPLES}"
    yield Table("delta-coverage", caption, data, pd.DataFrame(readable))


def _error_rates(data: pd.DataFrame, titles: dict[str, str]) -> Iterator[Block]:
    cases, further, controls = (data[data["role"] == role] for role in ("case", "further case", "control"))
    text = "Each rule is applied to repeats of the quick preset's design."
    for rows, kind in ((controls, "controls"), (cases, "required cases"), (further, "further cases")):
        text += f" It supports the {len(rows)} {kind} in {_span(rows['probability'])} of runs." * bool(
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
    yield Paragraph(text, "The rules.")
    first = ~data["claim"].duplicated()
    readable = {
        "Claim": data["claim"].map(titles).map(notation).where(first, ""),
        "Role": data["role"],
        "Curve": data["curve"],
        "Supported": _rates(data),
        "Contradicted": (data["contradicted"] / data["runs"]).map("{:.1%}".format),
        "Runs": [f"{row.runs:,} {row.samples}" for row in data.itertuples()],
    }
    caption = (
        "How often each rule supports each curve. Cases are true, and controls are false. A further case is "
        "true but beyond this design, and no verdict depends on it. Rules that check an identity in every "
        "replicate are left out."
    )
    yield Table("rule-errors", caption, data, pd.DataFrame(readable))


def sections(run: Run) -> Iterator[Section]:
    blocks: list[Block] = []
    if len(coverage := run.illustrations.get("delta-coverage", ())):
        blocks += _coverage(coverage)
    if len(rates := run.illustrations.get("rule-errors", ())):
        blocks += _error_rates(rates, {verdict.claim: verdict.title for verdict in run.verdicts})
    if blocks:
        yield Section("How far the estimates and rules can be trusted", blocks)
