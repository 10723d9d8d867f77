"""How sup Lₙ grows for one model of each kind, and what that does to the χ² test, AIC and BIC."""

from collections.abc import Iterator

from analysis.comparisons import overfitting_rates
from analysis.figures import plot_growth, plot_overfitting, plot_probability_below
from analysis.figures.growth import is_far_reaching
from analysis.figures.references import parameter_count
from analysis.figures.series import Series
from analysis.report.appendices import MAIN_LINE
from analysis.report.blocks import figures
from analysis.report.document import Block, Paragraph, Section
from analysis.report.run import Run
from analysis.report.sections.opening import FAR_CAPTION
from analysis.summaries import means
from analysis.wording import estimate, listed, percent, size_text

POSITION, APPENDIX = 4, MAIN_LINE
_NAMES = {"network": "two surplus units", "steps": "one exact step"}
_CRITERIA = {"χ² test": "the 5% χ² test", "AIC": "AIC", "BIC": "BIC"}
QUOTED_N = 1000


def _course(curve: Series) -> str:
    first, last = (
        f"{estimate(cell['mean'], cell['se'])} at n = {size_text(cell['n'])}"
        for _, cell in means(curve.rows).dropna(subset="mean").iloc[[0, -1]].iterrows()
    )
    return f"For {_NAMES[curve.settings['model']]} the mean goes from {first} to {last}."


def _overfitting(network: Series) -> Iterator[Paragraph]:
    n = min(network.well_measured, key=lambda size: abs(size - QUOTED_N))
    rates = overfitting_rates(network.rows[network.rows["n"] == n], parameter_count(network.settings) or 1)
    shares = [
        f"{percent(row.probability, row.low, row.high)} for {_CRITERIA[row.criterion]}"
        for row in rates.itertuples()
    ]
    text = (
        f"At n = {size_text(n)}, the share of samples in which two surplus units are preferred to the truth "
        f"is {listed(shares)}. BIC subtracts (d / 2) log n, so it withstands any δ < d / 2."
    )
    yield Paragraph(text, see="Comparison with χ²")


def _blocks(run: Run) -> Iterator[Block]:
    compared = [curve for curve in run.headline if curve.settings.get("model") in (*_NAMES, "regular")]
    if growing := [curve for curve in compared if curve.settings["model"] in _NAMES]:
        yield Paragraph(" ".join(map(_course, growing)), see="Estimates for every model")
    caption = (
        "The mean of sup Lₙ against n, with the best-fitting law of growth. A question mark says that "
        "another law fits too."
    )
    caption += FAR_CAPTION * is_far_reaching(run.headline)
    yield from figures("growth", caption, plot_growth, run.headline, each=len(run.headline))
    caption = "P(sup Lₙ ≤ M) for fixed bounds M. With a surplus unit, Theorem 3 says that it tends to 0."
    yield from figures("divergence", caption, plot_probability_below, compared)
    counted = [curve for curve in compared if parameter_count(curve.settings)]
    for network in (curve for curve in counted if curve.settings["model"] == "network"):
        yield from _overfitting(network)
    caption = "How often the χ² test, AIC and BIC prefer a model to the truth."
    yield from figures("wrong-choices", caption, plot_overfitting, counted)


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts and run.headline:
        yield Section("How the likelihood ratio grows", list(_blocks(run)))
