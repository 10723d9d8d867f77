"""The first screen of a sweep's report: what is missing or failed, and the growth plot."""

from collections.abc import Iterator

from analysis.figures import plot_growth
from analysis.figures.growth import is_far_reaching, wilks_dimensions
from analysis.report.blocks import figures
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run
from analysis.tables import has_far_rows
from analysis.wording import FAR_SAMPLES, notation

POSITION = 0
WITH_ALTERNATIVES = True
CURVES_IN_A_FIGURE = 12
GROWTH_CAPTION = (
    "The mean of sup Lₙ against n. Each solid line is the best-fitting law of growth, fitted without any n "
    "so small that the model fits the sample almost perfectly. A question mark says that another law fits "
    "too. The standard error of δ allows for terms that vanish as n grows."
)
FAR_CAPTION = " The last panel subtracts k log n, where k is δ rounded, so its slopes are c."
WILKS_CAPTION = " A dashed line is the mean of χ² / 2, which a regular model follows at any large n."


def warnings(run: Run) -> Iterator[Paragraph]:
    cells = [cell for design in run.designs.values() for model in design["models"] for cell in model["cells"]]
    missing = sum(max(cell["replicates"] - cell["done"], 0) for cell in cells)
    if missing or run.unjudged:
        lacking = [f"{missing:,} of the planned replicates"] * bool(missing)
        lacking += [f"studies needed for {', '.join(run.unjudged)}"] * bool(run.unjudged)
        text = f"It lacks {' and '.join(lacking)}. Repeat the command that started it to finish it."
        yield Paragraph(text, "This run is unfinished.", note=True)
    for model, summary in () if run.verdicts else run.other_values.items():
        yield Paragraph(notation(summary), f"The value of “{model}” is not sup Lₙ of a sample.", note=True)
    if not run.verdicts and any(map(has_far_rows, run.tables.values())):
        yield Paragraph(FAR_SAMPLES, "This run includes far samples.", note=True)
    if run.null is not run and not run.verdicts:
        text = "They are left out of the growth laws, the estimates and every comparison with a null law."
        yield Paragraph(text, "Some curves are drawn under an alternative.", note=True)
    if run.notes:
        yield Paragraph(" ".join(run.notes), "How the sources were read.", note=True)
    if failures := sum(int(table["value"].isna().sum()) for table in run.tables.values()):
        yield Paragraph(
            "They are counted in the tables and left out of the estimates. Hard fits tend to have large "
            "values, so the estimates may be too low.",
            f"{failures:,} of the replicates failed.",
            note=True,
        )


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts:
        return
    legend = GROWTH_CAPTION + WILKS_CAPTION * bool(wilks_dimensions(run.headline))
    legend += FAR_CAPTION * is_far_reaching(run.headline)
    growth = figures("growth", legend, plot_growth, run.headline, CURVES_IN_A_FIGURE)
    aims = [Paragraph(notation(design["aims"])) for design in run.designs.values() if design["aims"]]
    yield Section("Overview", [*aims, *warnings(run), *growth])
