"""Theorem 2 (Fukumizu): in the coordinates of eqs. 14-15 the perceptron is locally conic at the truth."""

from collections.abc import Iterator

import matplotlib.figure
import numpy as np
import pandas as pd

from analysis.claims.claim import Claim, each_of, replicates_of
from analysis.claims.rules import Finding, Rule
from analysis.figures.style import BLUE, INK, key, panels, size_axis, themed
from analysis.report.document import Figure, Paragraph
from analysis.report.run import Run
from analysis.summaries import means
from analysis.verdicts import Verdict

LARGEST_JUMP = 1e-3
ROUNDING = 1e-9
ERRORS_ALLOWED, ERRORS_REFUTING = 5.0, 10.0  # wide, since every α has to pass
LARGEST_ERROR = 0.1

STUDIES = ("conic-conditions", "conic-conditions-controls")


def _is_locally_conic(rows: pd.DataFrame) -> Finding:
    last = rows[rows["n"] == rows["n"].max()]
    information, error = last["information"], last["information_se"]
    jump, apex, ray = rows["score_jump"].max(), rows["apex_distance"].max(), rows["ray_distance"].min()
    misfit = ((information - 1).abs() / error.clip(lower=ROUNDING)).max()
    holds = (jump <= LARGEST_JUMP, apex <= ROUNDING, ray > ROUNDING, misfit <= ERRORS_REFUTING)
    broken = [number for number, held in enumerate(holds, 1) if not held]
    figures = {"score_jump": jump, "apex_distance": apex, "ray_distance": ray, "information_z": misfit}
    numbers = {name: float(figure) for name, figure in figures.items()} | {"broken": broken}
    distance = f"up to {misfit:.1f}" if misfit < 100 else "in places over 100"
    finding = (
        f"{'Breaks ' + ', '.join(f'({number})' for number in broken) + '. ' if broken else ''}"
        f"The quotients differ by at most {jump:.1g}. The distance from the truth is at most {apex:.1g} at "
        f"β = 0, and at least {ray:.1g} elsewhere. At n = {last['n'].max():,} the information runs from "
        f"{information.min():.3g} to {information.max():.3g}, {distance} standard errors from 1."
    )
    if broken:
        return Finding("contradicted", finding, numbers)
    precise = misfit <= ERRORS_ALLOWED and error.max() <= LARGEST_ERROR
    return Finding("supported" if precise else "inconclusive", finding, numbers)


is_locally_conic = Rule(
    "Each replicate draws its own truth and α. Let d(β) be the distance of the function from the truth, and "
    "I the mean squared difference quotient of the log density at β = 0, at the largest n. A curve is "
    f"supported if in every replicate (1) |left − right quotient| ≤ {LARGEST_JUMP:g} of their size; (2) "
    f"d(0) ≤ {ROUNDING:g}; (3) d(β) > {ROUNDING:g} at β = ±0.01, ±1 and ±10; and (4) |I − 1| ≤ "
    f"{ERRORS_ALLOWED:g} se, with se ≤ {LARGEST_ERROR:g}. It is contradicted if (1), (2) or (3) fails, or "
    f"if |I − 1| > {ERRORS_REFUTING:g} se. Each condition has a control that breaks it.",
    _is_locally_conic,
    statistical=False,
)


@themed
def plot_information(curves: dict[str, pd.DataFrame]) -> matplotlib.figure.Figure:
    """A panel for each named table, and a point for each replicate."""
    figure, axes = panels(list(curves), "n", "mean squared score")
    for ax, rows in zip(axes, curves.values(), strict=True):
        spread = np.geomspace(0.85, 1.18, 11)[np.arange(len(rows)) % 11]  # so that points do not coincide
        ax.plot(rows["n"] * spread, rows["information"], "o", ms=2.5, mew=0, alpha=0.6, color=BLUE)
        ax.axhline(1, color=INK, lw=0.8)
        ax.set_yscale("log")
        size_axis(ax, rows["n"] * spread)
    key(figure, {"one truth and α": {"marker": "o", "ls": "", "color": BLUE}, "condition 4": {"color": INK}})
    return figure


def _figure(run: Run) -> Iterator[Figure]:
    rows = replicates_of(run.tables, STUDIES).dropna(subset="value")
    titles = {"none": "β N(α), all cases", "printed-norm": "Control: β / N(α), as printed"}
    caption = (
        "The Fisher information along random rays, estimated from each sample by finite differences. "
        "Multiplying β by N(α) makes it 1 for every α. Dividing, as the paper prints, makes it N(α)⁴."
    )
    if named := {titles[flaw]: part for flaw in titles if len(part := rows[rows["flaw"] == flaw])}:
        yield Figure("conic-information", caption, plot_information(named))


def _misprints(run: Run, verdict: Verdict) -> Iterator[Paragraph]:
    found = []
    if (control := verdict.control(flaw="printed-bias")) and 2 in control.numbers["broken"]:
        found.append(
            "Equation 15 lacks the true bias d⁰: as printed, the network at β = 0 misses the truth by up to "
            f"{control.numbers['apex_distance']:.2f}."
        )
    if (control := verdict.control(flaw="printed-norm")) and 4 in control.numbers["broken"]:
        rows = run.tables["conic-conditions-controls"].query("flaw == 'printed-norm'")
        information = rows.loc[rows["n"] == rows["n"].max(), "information"]
        found.append(
            "The proof divides β by N(α) where it should multiply: as printed, the information runs from "
            f"{information.min():.3g} to {information.max():,.1f} over random rays, and should be 1."
        )
    if found:
        yield Paragraph(" ".join([*found, "The verdict is on the corrected form."]), "As printed.")


CLAIM = Claim(
    name="theorem-2",
    title="Theorem 2: the network is locally conic",
    statement="With a surplus unit the tanh network is locally conic: (1) the density is differentiable in "
    "β, (2) every (α, 0) is a parameter, and gives the truth, (3) no other β does, and (4) the information "
    "of β N(α) is 1. Below, d⁰ is the output bias of the true network.",
    rule=is_locally_conic,
    cases=each_of(STUDIES[0]),
    controls=each_of(STUDIES[1]),
    tables=lambda tables: {"Mean information": means(replicates_of(tables, STUDIES), "information")},
    correction="equation 15 lacks the true bias, and the proof divides by a normalising factor where it "
    "should multiply",
    figure=_figure,
    as_printed=_misprints,
)
