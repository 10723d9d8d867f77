"""The first screen: any abstract and verdicts, what is missing or failed, and the growth plot."""

from collections.abc import Iterator

import pandas as pd

from analysis.figures import plot_growth
from analysis.figures.growth import is_far_reaching, wilks_dimensions
from analysis.report.abstract import abstract
from analysis.report.blocks import figures
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.tables import has_far_rows
from analysis.verdicts import CAVEAT, Verdict
from analysis.wording import FAR_SAMPLES, notation

POSITION = 0
WITH_ALTERNATIVES = True
CURVES_IN_A_FIGURE = 12
GROWTH_CAPTION = (
    "Growth of the maximised log likelihood ratio with the sample size. Each solid line is the best-fitting "
    "law with its slower terms; it skips a sample so small that the model fits it almost perfectly. A "
    "question mark says that the run does not rule out another law. δ is the coefficient of log n, with "
    "log log n free, and its standard error allows for terms that vanish as n grows."
)
FAR_CAPTION = (
    " The last panel takes from each mean the whole multiple of log n nearest its δ, which leaves the slower "
    "terms; there the slope is c, the coefficient of log log n."
)
WILKS_CAPTION = " A dashed line is the mean of χ² / 2, which a regular model follows at any large n."


def _warnings(run: Run) -> Iterator[Paragraph]:
    cells = [cell for design in run.designs.values() for model in design["models"] for cell in model["cells"]]
    missing = sum(max(cell["replicates"] - cell["done"], 0) for cell in cells)
    if missing or run.unjudged:
        lacking = [f"{missing:,} of the planned replicates"] * bool(missing)
        lacking += [f"studies needed for {', '.join(run.unjudged)}"] * bool(run.unjudged)
        text = f"It lacks {' and '.join(lacking)}. Repeat the command that started it to finish it."
        yield Paragraph(text, "This run is unfinished.", note=True)
    for model, summary in () if run.verdicts else run.other_values.items():
        yield Paragraph(notation(summary), f"The value of “{model}” is not sup Lₙ of a sample.", note=True)
    if any(map(has_far_rows, run.tables.values())):
        yield Paragraph(FAR_SAMPLES, "Some samples are far.", note=True)
    if run.null is not run and not run.verdicts:
        text = "They are left out of the growth laws, the estimates and every comparison with a null law."
        yield Paragraph(text, "Some curves are drawn under an alternative.", note=True)
    if run.notes:
        yield Paragraph(" ".join(run.notes), "How the file was read.", note=True)
    if failures := sum(int(table["value"].isna().sum()) for table in run.tables.values()):
        yield Paragraph(
            "They are counted in the tables and left out of the estimates. Hard fits tend to have large "
            "values, so the estimates may be too low.",
            f"{failures:,} of the replicates failed.",
            note=True,
        )


def _row(verdict: Verdict) -> dict[str, object]:
    cases, controls = verdict.evidence, verdict.controls
    notes = ["corrected form"] * bool(verdict.correction) + ["cannot be contradicted"] * (
        not verdict.refutable
    )
    return {
        "Claim": notation(verdict.title),
        "Verdict": verdict.verdict,
        "Note": ", ".join(notes),
        "Cases passing": f"{len(verdict.rests_on)} of {len(cases)}",
        "Controls rejected": f"{len(verdict.rejected_controls)} of {len(controls)}",
        "Replicates": sum(case.replicates for case in (*cases, *controls)),
        "Failed replicates": sum(case.failures for case in (*cases, *controls)),
    }


def sections(run: Run) -> Iterator[Section]:
    blocks: list[Block] = list(_warnings(run))
    legend = GROWTH_CAPTION + WILKS_CAPTION * bool(wilks_dimensions(run.headline))
    legend += FAR_CAPTION * is_far_reaching(run.headline)
    growth = list(figures("growth", legend, plot_growth, run.headline, CURVES_IN_A_FIGURE))
    if not run.verdicts:
        aims = [Paragraph(notation(design["aims"])) for design in run.designs.values() if design["aims"]]
        yield Section("Overview", [*aims, *blocks, *growth])
        return
    verdicts = pd.DataFrame(map(_row, run.verdicts))
    caption = (
        "A claim is supported if every required case passes its rule, no case contradicts it, and the rule "
        "rejects every control. Its section names the cases that it rests on. Claims share studies, so their "
        "replicates add up to more than the run's."
    )
    yield Section("Abstract", [*blocks, *map(Paragraph, abstract(run))])
    yield Section("Verdicts", [Table("verdicts", caption, verdicts), Paragraph(CAVEAT, note=True), *growth])
