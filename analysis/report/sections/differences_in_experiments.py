"""Where the run parts from the documents' experiments, and from our own conjectures and goals."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis import experiments, regularisation
from analysis.delta import delta_table, describe
from analysis.regularisation import NONE, TABLE_1, TABLE_2, UNIT
from analysis.report.blocks import DIFFERENCES, listed
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run
from analysis.report.sections.regularisation import mean_text
from analysis.report.sections.size import finding
from analysis.size import rejection_rates
from analysis.tables import estimate

POSITION = 16  # after the section that it adds to
CLEAR = 2.0  # standard errors

_RIVALS = {NONE: "no penalty", "decay": "weight decay"}
_ALONE = {"em": "EM", "online": "online EM"}
_TRIALS = {experiments.GAUSSIAN: "Gaussians", experiments.PCA: "PCA", experiments.IMAGE: "Image"}


def standing(gain: float, se: float) -> str:
    """How a method compares with its rival, given its gain over it."""
    if abs(gain) > CLEAR * se:
        return "better than" if gain > 0 else "worse than"
    return "not clearly different from"


def _against_rivals(case: regularisation.Case) -> str:
    pairs = regularisation.differences(case).query("method == 'conic'")
    parts = []
    for row in pairs.itertuples():
        count = row.replicates - row.failures
        parts.append(
            f"{standing(row.wins - count / 2, count**0.5 / 2)} {_RIVALS[row.minus]} "
            f"(it wins {row.wins} of {count}; difference {mean_text(row.mean / UNIT, row.se / UNIT)})"
        )
    return f"{f'On the {case.truth} truth' if case.model == TABLE_1 else 'Here'} Φ is {listed(parts)}."


def _penalties(run: Run) -> Iterator[Paragraph]:
    found = [case for table in run.tables.values() for case in regularisation.cases(table) if case.complete]
    for number, model in enumerate((TABLE_1, TABLE_2), 1):
        if cases := [case for case in found if case.model == model]:
            theirs = regularisation.reported_differences(model).query("method == 'conic'")
            printed = [
                f"{estimate(row.mean / UNIT, row.se / UNIT)} for {_RIVALS[row.minus]}"
                for row in theirs.itertuples()
            ]
            text = (
                "The paper finds its penalty Φ best: in units of 10⁻⁴, its error minus a rival's is "
                f"{listed(printed)}."
            )
            if model == TABLE_1:
                text += " One wild fit can decide a mean, so a sign test on the data sets decides here."
            yield Paragraph(" ".join([text, *map(_against_rivals, cases)]), f"The paper's Table {number}.")


def _splitting(case: experiments.Case) -> Iterator[str]:
    """The slides' own comparison: their last method, which splits, against the one before it."""
    rows = experiments.comparison(case)
    ours, theirs = (rows[rows["data"] == data].set_index("method") for data in ("ours", "slides"))
    plain, split = theirs.index[-2:]
    if not {plain, split} <= set(ours.dropna(subset="mean").index):
        return
    gain = -case.sign * (ours["mean"][split] - ours["mean"][plain])
    se = np.hypot(ours["se"][split], ours["se"][plain])
    printed = -case.sign * (theirs["mean"][split] - theirs["mean"][plain])
    text = (
        f"{_TRIALS[case.model]}: splitting is "
        f"{standing(gain, se)} {_ALONE[plain]} alone, with a gain of {estimate(gain, se, 1)} in "
        f"{'squared error' if case.model == experiments.IMAGE else 'log likelihood'} (slides: {printed:.1f})"
    )
    if pd.notna(theirs["at_best"][split]):
        reached = [f"{side['at_best'][split]} of {side['replicates'][split]}" for side in (ours, theirs)]
        text += f", and reaches its best in {reached[0]} trials (slides: {reached[1]})"
    yield f"{text}."


def _slides(run: Run) -> Iterator[Paragraph]:
    cases = [case for table in run.tables.values() for case in experiments.cases(table)]
    cases.sort(key=lambda case: experiments.EXPERIMENTS.index(case.model))
    if found := [text for case in cases for text in _splitting(case)]:
        opening = "There, splitting wins all three. Our data differ, so only the signs of the gains compare."
        yield Paragraph(" ".join([opening, *found]), "The slides' experiments.")


def _conjectures(run: Run) -> Iterator[Paragraph]:
    if "delta" not in run.tables or (deltas := delta_table(run.tables["delta"])).empty:
        return
    judged = deltas[(deltas["finding"] != "no conjecture") & ~deltas["proved"]]
    agree, undecided = ((judged["finding"] == found).sum() for found in ("agrees", "cannot decide"))
    against = [
        f"For {describe(row)}, the conjecture is {row['conjecture']} and the estimate is "
        f"{estimate(row['delta'], row['se'])}."
        for _, row in judged[judged["finding"] == "disagrees"].iterrows()
    ]
    text = (
        f"These are ours, not the paper's. Of {len(judged)} cases, the data agree in {agree}, cannot decide "
        f"in {undecided} and disagree in {len(against) or 'none'}."
    )
    yield Paragraph(" ".join([text, *against]), "Conjectured values of δ.")


def _sizes(run: Run) -> Iterator[Paragraph]:
    rates = rejection_rates(run.tables.values())
    if len(rates) and len(judged := rates[rates["null_holds"]].dropna(subset="bootstrap")):
        yield Paragraph(finding(judged), "The size of our 5% bootstrap test, which replaces χ².")


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts and (blocks := [*_penalties(run), *_slides(run), *_conjectures(run), *_sizes(run)]):
        yield Section(DIFFERENCES, blocks)
