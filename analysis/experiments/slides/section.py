"""The slides' three experiments, with the slides' own figures beside ours."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.experiments.slides.figure import plot_fits, plot_reconstructions, plot_trials
from analysis.experiments.slides.table import (
    GAUSSIAN,
    IMAGE,
    METHODS,
    PCA,
    SAME,
    Trials,
    cases,
    comparison,
)
from analysis.report.appendices import EXPERIMENTS
from analysis.report.blocks import estimates
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import estimate, listed, standing

POSITION, APPENDIX = 31, EXPERIMENTS
TITLE = "The slides' experiments"

_OPENING = (
    "Fukumizu's slides on the objective functions of hierarchical models compare EM from random starts with "
    "component splitting. Here every method sees the same fixed data, and trials differ only in their "
    "starts. Online EM ends with batch EM. Our splitting tries other directions besides the slides' "
    "eigenvector, and with batch EM it also merges pairs of components and splits again."
)
_CAVEAT = (
    "The slides give neither their data nor their online schedule. Compare the order of the methods and how "
    "often each reaches its best, not the values."
)
_SUBJECTS = {
    GAUSSIAN: "Log likelihood of 8 Gaussian components on {n:,} points in the plane",
    PCA: "Log likelihood of 8 PCA components of rank 1 on {n:,} points in three dimensions",
    IMAGE: "Residual squared error of {n:,} blocks of 8 × 8 pixels under 10 PCA components of rank 4",
}
_PHOTOGRAPH = (
    "The original, and each method's median trial with its error, for greys from 0 to 1. The photograph is "
    "scikit-learn's china.jpg, by danielbuechele (CC BY 2.0), cropped, halved and made grey."
)


def _table(case: Trials, subject: str) -> Table:
    data = comparison(case)
    columns = {"Method": data["method"].map(METHODS), "Data": data["data"]}
    columns["Mean"] = estimates(data.round({"se": 2}), "mean", digits=1)
    columns |= {end.title(): [estimate(value, np.nan, 1) for value in data[end]] for end in ("best", "worst")}
    caption = f"{subject}, ± one standard error over trials, unless they all but coincide. "
    if case.model == IMAGE:
        columns["Log likelihood"] = estimates(data, "likelihood", "likelihood_se", 0)
    else:
        counts = zip(data["at_best"], data["at_best_se"], strict=True)
        columns["At best"] = [estimate(count, se, 1) if se > 0 else str(count) for count, se in counts]
        caption += f"“At best” counts the trials within {SAME:g} of that method's best. "
    caption += "“At floor” counts those with a variance at the lower limit that bounds the likelihood."
    columns |= {"At floor": data["held"], "Replicates": data["replicates"], "Failed": data["failures"]}
    return Table(case.name, caption, data, pd.DataFrame(columns))


def _blocks(case: Trials, fits: pd.DataFrame | None) -> Iterator[Block]:
    subject = _SUBJECTS[case.model].format(n=case.n)
    if seed := case.settings.get("data_seed"):
        subject += f" (data seed {seed})"
    yield _table(case, subject)
    if (finished := case.rows.dropna(subset="value")).empty:
        return
    label = "residual squared error (lower is better)" if case.model == IMAGE else "log likelihood"
    yield Figure(f"{case.name}-trials", f"{subject}, in every trial.", plot_trials(case, label))
    if fits is None or fits["method"].nunique() < finished["method"].nunique():
        text = "Fits are replayed for their figure, and this version does not reproduce every stored one."
        yield Paragraph(text, "Some fits are not shown.", note=True)
    if fits is not None and case.model == IMAGE:
        yield Figure(f"{case.name}-fits", _PHOTOGRAPH, plot_reconstructions(fits))
    elif fits is not None:
        caption = "Each method's median trial and its log likelihood, with ellipses of two deviations."
        view = " The three dimensions are seen obliquely." if case.model == PCA else ""
        yield Figure(f"{case.name}-fits", caption + view, plot_fits(fits))


def sections(run: Run) -> Iterator[Section]:
    found = [case for table in run.tables.values() for case in cases(table)]
    found.sort(key=lambda case: list(_SUBJECTS).index(case.model))
    if blocks := [block for case in found for block in _blocks(case, run.illustrations.get(case.name))]:
        opening = [Paragraph(_OPENING), Paragraph(_CAVEAT, "The data differ.", note=True)]
        gains = [Paragraph(_gain_text(case, *gain)) for case in found if (gain := _gain(case))]
        yield Section(TITLE, [*opening, *gains, *blocks])


_ALONE = {"em": "EM", "online": "online EM"}


_TRIALS = {GAUSSIAN: "Gaussians", PCA: "PCA", IMAGE: "Image"}


def _sides(case: Trials) -> tuple[pd.DataFrame, pd.DataFrame, str, str]:
    """Our figures and the slides', by method, and the two methods that the slides compare."""
    rows = comparison(case)
    ours, theirs = (rows[rows["data"] == data].set_index("method") for data in ("ours", "slides"))
    return ours, theirs, theirs.index[-2], theirs.index[-1]


def _gain(case: Trials) -> tuple[float, float] | None:
    """The slides' own comparison: what their last method, which splits, gains over the one before it."""
    ours, _, plain, split = _sides(case)
    if not {plain, split} <= set(ours.dropna(subset="mean").index):
        return None
    gain = -case.sign * (ours["mean"][split] - ours["mean"][plain])
    return gain, np.hypot(ours["se"][split], ours["se"][plain])


def _gain_text(case: Trials, gain: float, se: float) -> str:
    ours, theirs, plain, split = _sides(case)
    printed = -case.sign * (theirs["mean"][split] - theirs["mean"][plain])
    text = (
        f"{_TRIALS[case.model]}: splitting is "
        f"{standing(gain, se)} {_ALONE[plain]} alone, with a gain of {estimate(gain, se, 1)} in "
        f"{'squared error' if case.model == IMAGE else 'log likelihood'} (slides: {printed:.1f})"
    )
    if pd.notna(theirs["at_best"][split]):
        reached = [f"{side['at_best'][split]} of {side['replicates'][split]}" for side in (ours, theirs)]
        text += f", and reaches its best in {reached[0]} trials (slides: {reached[1]})"
    return f"{text}."


def differences(run: Run) -> Iterator[Paragraph]:
    trials = [case for table in run.tables.values() for case in cases(table)]
    if found := Counter(standing(*gain) for case in trials if (gain := _gain(case))):
        text = (
            "There, splitting components beats random starts in all three. On our data, at two standard "
            "errors, it is "
            f"{listed([f'{words} random starts in {count}' for words, count in found.items()])}."
        )
        yield Paragraph(text, f"{TITLE}.", see=TITLE)
