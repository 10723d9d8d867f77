"""How often the interval for δ covers it, on curves whose δ is known."""

from collections.abc import Iterator

import pandas as pd

from analysis.experiments.calibration import SAMPLES, rates_of, span
from analysis.report.appendices import GROWTH
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import size_text

POSITION, APPENDIX = 12, GROWTH
LEAST_COVERAGE = 0.93


def _coverage(data: pd.DataFrame) -> Iterator[Block]:
    short = data[data["probability"] < LEAST_COVERAGE]
    text = (
        f"On {data['model'].nunique()} models whose δ is known, in {len(data)} pairs of a model and a "
        f"design, the 95% interval covers δ in {span(data['probability'])} of repeats. It is below "
        f"{LEAST_COVERAGE:.0%} in {len(short) or 'none'} of them. With many replicates the interval is "
        "mostly the allowance for vanishing terms, and is conservative. The interval of the plain slope on "
        f"log n covers δ in {span(data['slope_coverage'])}."
    )
    yield Paragraph(text)
    readable = {
        "Model": data["model"],
        "δ": data["delta"],
        "n": [f"{size_text(row.n_min)} to {size_text(row.n_max)}" for row in data.itertuples()],
        "Replicates": [
            " to ".join(dict.fromkeys(f"{count:,}" for count in counts))
            for counts in data[["first_count", "last_count"]].to_numpy()
        ],
        "Covers": rates_of(data),
        "Median width": data["width"].map("{:#.2g}".format),
        "Slope covers": data["slope_coverage"].map("{:.0%}".format),
        "Repeats": [f"{row.repeats:,} {row.samples}" for row in data.itertuples()],
    }
    sizes = "one n in each decade, or four far sizes after 10⁴"
    caption = f"Coverage of the 95% interval for δ, with {sizes}. {SAMPLES}"
    yield Table("delta-coverage", caption, data, pd.DataFrame(readable))


def sections(run: Run) -> Iterator[Section]:
    if len(coverage := run.illustrations.get("delta-coverage", ())):
        yield Section("Coverage of the interval for δ", list(_coverage(coverage)))
