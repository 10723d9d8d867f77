"""Section 5: with log n ≪ λ_n ≪ √n, the penalised ratio is bounded, and twice it tends to χ²₁.

The ratio C at α⁰ alone is that of a regular model of one parameter, so 2 C is χ²₁. The supremum V is at least
C in every sample. Kolmogorov's distance of 2 V from χ²₁ is therefore the largest P(C ≤ t < V), a small
probability that far fewer replicates can bound than they could a whole distribution.

The strength √(log n) n^¼ is the geometric middle of that window. Eq. 26 around a truth that is not zero is
not covered.
"""

import math
from collections.abc import Iterator
from functools import partial

import matplotlib.figure
import numpy as np
import pandas as pd
from scipy import stats

from analysis.claims.claim import Case, Claim, Curves
from analysis.claims.rules import STANDARD_ERRORS, Finding, Rule, upper_half
from analysis.figures.style import INK, band, key, panels, size_axis, themed
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates
from analysis.report.document import Block, Figure, Paragraph
from analysis.report.run import Run
from analysis.summaries import Record, mean_with_error, means, proportion_with_error
from analysis.verdicts import Tables, Verdict
from analysis.wording import estimate

LARGEST_EXCESS, LARGEST_DISTANCE, LEVEL = 0.2, 0.15, 0.001
STRENGTHS = {"value": "λ = √(log n) n^¼", "constant_strength": "λ = 1", "unpenalised": "no penalty"}


def cases(table: pd.DataFrame) -> Iterator[tuple[str, dict[str, pd.DataFrame]]]:
    """Each model's name, and its rows with the value of each column in `STRENGTHS`."""
    found = table.reindex(columns=["hidden", "true_units", "n", "at_centre", *STRENGTHS])
    for (hidden, true_units), rows in found.groupby(["hidden", "true_units"]):
        parts = {column: rows[["n", "at_centre"]].assign(value=rows[column]) for column in STRENGTHS}
        yield f"H = {hidden:g}, K = {true_units:g}", parts


def _under(columns: tuple[str, ...], case: Case, tables: Tables) -> Iterator[Case]:
    for name, parts in cases(case.rows):
        yield from (Case(f"{name}, {STRENGTHS[column]}", case.settings, parts[column]) for column in columns)


def _excess(rows: pd.DataFrame) -> Record:
    return mean_with_error((1 - rows["at_centre"] / rows["value"]).clip(0, 1).to_numpy(float))


def paired_distance(rows: pd.DataFrame) -> Record:
    """The largest share of samples with C ≤ t < V. Its upper limit holds at the worst true t too."""
    centre, value = rows["at_centre"].to_numpy(float), rows["value"].to_numpy(float)
    low, high = np.sort(np.minimum(centre, value)), np.sort(np.maximum(centre, value))
    straddling = np.searchsorted(low, low, "right") - np.searchsorted(high, low, "right")
    return proportion_with_error(np.arange(len(rows)) < straddling.max())


def _becomes_regular(rows: pd.DataFrame) -> Finding:
    first, last = (rows[rows["n"] == n] for n in (rows["n"].min(), rows["n"].max()))
    start, end, distance = _excess(first), _excess(last), paired_distance(last)
    late = slope(Replicates.of(upper_half(rows)))
    centred = float(stats.kstest(2 * rows["at_centre"].to_numpy(float), "chi2", (1,)).pvalue)
    rises = late.low(STANDARD_ERRORS) > 0
    falls = start["mean"] - end["mean"] > STANDARD_ERRORS * math.hypot(start["se"], end["se"])
    spare = STANDARD_ERRORS * np.nan_to_num(end["se"], nan=1 / len(last))  # equal shares: the rule of three
    text = (
        f"The distance from χ²₁ ends at {distance['probability']:.2f}, and with 95% confidence below "
        f"{distance['high']:.2f}. The excess goes from {estimate(start['mean'], start['se'])} to "
        f"{estimate(end['mean'], end['se'])}. s′ = {estimate(*late)}."
        f"{'' if centred >= LEVEL else ' But 2 C is not χ²₁.'}"
    )
    numbers = {
        "late_slope": late.value,
        "late_slope_se": late.se,
        "excess": end["mean"],
        "excess_se": end["se"],
    }
    numbers |= {"distance": distance["probability"], "distance_high": distance["high"]}
    near = distance["high"] <= LARGEST_DISTANCE and centred >= LEVEL
    if near and falls and not rises and end["mean"] + spare < LARGEST_EXCESS:
        return Finding("supported", text, numbers)
    refuted = rises and end["mean"] - spare > LARGEST_EXCESS
    return Finding("contradicted" if refuted else "inconclusive", text, numbers)


becomes_regular = Rule(
    "Let V be the penalised supremum, C the ratio at α⁰ alone, and e the mean of the excess 1 − C / V: e₀ "
    "at the smallest n and e₁ at the largest. At the largest n, let D be the largest P(C ≤ t < V) over t, "
    "which is Kolmogorov's distance of 2 V from χ²₁. Let s′ be the slope of V on log n over the upper half "
    f"of the range of log n. A curve is supported if D ≤ {LARGEST_DISTANCE:g} with 95% confidence; "
    f"Kolmogorov's test of 2 C against χ²₁ has a p-value ≥ {LEVEL:g}; e₀ − e₁ > {STANDARD_ERRORS:g} se; e₁ "
    f"+ {STANDARD_ERRORS:g} se < {LARGEST_EXCESS:g}; and s′ ≤ {STANDARD_ERRORS:g} se. It is contradicted if "
    f"s′ > {STANDARD_ERRORS:g} se and e₁ − {STANDARD_ERRORS:g} se > {LARGEST_EXCESS:g}. The values are "
    "lower bounds from searches, and the controls use the same samples.",
    _becomes_regular,
)


_LOOKS = dict(zip(STRENGTHS, (("#0173b2", "o"), ("#029e73", "^"), ("#d55e00", "s")), strict=True))


@themed
def plot_penalised(cases: dict[str, dict[str, pd.DataFrame]]) -> matplotlib.figure.Figure:
    """A panel for each model, and in it the mean under each λ, in 95% bands."""
    figure, axes = panels(list(cases), "n", "mean supremum")
    for ax, parts in zip(axes, cases.values(), strict=True):
        for column, rows in parts.items():
            colour, marker = _LOOKS[column]
            band(ax, means(rows[["n", "value"]]), "mean", colour, marker=marker)
            size_axis(ax, rows["n"])
        ax.axhline(0.5, color=INK, lw=0.8, ls="--")
    axes[0].set_ylim(bottom=0)
    lines = {
        STRENGTHS[column]: {"color": colour, "marker": marker} for column, (colour, marker) in _LOOKS.items()
    }
    key(figure, lines | {"mean of χ²₁ / 2": {"color": INK, "ls": "--", "lw": "0.8"}})
    return figure


def _figure(run: Run) -> Iterator[Figure]:
    caption = (
        "The supremum of Lₙ − λ |α − α⁰|² / 2 on the same samples, in 95% bands. The penalty grows with a "
        "unit's slope, so it outweighs the gain of the spikes that make Lₙ diverge. All values are lower "
        "bounds."
    )
    if len(rows := run.tables["penalised"].dropna(subset="value")):
        yield Figure("penalised", caption, plot_penalised(dict(cases(rows))))


def _constant_strength(run: Run, verdict: Verdict) -> Iterator[Block]:
    readings = []
    for name, parts in cases(run.tables["penalised"]):
        constant, free = (parts[key].dropna() for key in ("constant_strength", "unpenalised"))
        if min(constant["n"].nunique(), free["n"].nunique()) < 3:
            continue
        one, none = (slope(Replicates.of(upper_half(rows))) for rows in (constant, free))
        if none.low(STANDARD_ERRORS) <= 0:
            reading = "there is no clear growth to stop"
        elif one.low(STANDARD_ERRORS) <= 0 and one.high(STANDARD_ERRORS) <= none.value / 2:
            reading = "a constant λ removes at least half of the growth"
        else:
            reading = "the run does not show that a constant λ is enough"
        readings.append(f"For {name} they are {estimate(*one)} and {estimate(*none)}: {reading}.")
    if readings:
        text = (
            "Section 5 asks for a penalty of strength λ ≫ log n. We compare the mean's slopes on log n, at "
            "the larger n, with λ = 1 and with no penalty."
        )
        yield Paragraph(" ".join([text, *readings]), "A constant penalty.", see=verdict.title)
    if len(rows := run.tables["penalised"].query("true_units == 0").dropna(subset="value")):
        caption = "The mean of the largest penalised Lₙ found, under three strengths λ, on the same samples."
        yield Figure("constant-penalty", caption, plot_penalised(dict(cases(rows))))


CLAIM = Claim(
    name="section-5",
    title="Section 5: a penalty bounds sup Lₙ",
    statement="With the penalty λ |α − α⁰|² / 2 in the truth's conic coordinates, and log n ≪ λ ≪ √n, the "
    "supremum of the penalised L_n stays bounded. Twice it tends to χ² with 1 degree of freedom.",
    rule=becomes_regular,
    cases=(Curves(("penalised",), {"true_units": [0]}, partial(_under, ("value",))),),
    further_cases=(Curves(("penalised",), {"true_units": [1]}, partial(_under, ("value",))),),
    controls=(Curves(("penalised",), derive=partial(_under, ("constant_strength", "unpenalised"))),),
    correction="equation 25 subtracts a vector from a number, and we read it as a χ²₁ limit",
    figure=_figure,
    differences=_constant_strength,
)
