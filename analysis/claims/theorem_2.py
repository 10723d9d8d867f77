"""Theorem 2 (Fukumizu): in the coordinates of eqs. 14-15 the perceptron is locally conic at the truth."""

import pandas as pd

from analysis.claims.cases import replicates_of
from analysis.claims.claim import Claim, each_of
from analysis.claims.rules import Finding, Rule
from analysis.summaries import means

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

CLAIM = Claim(
    name="theorem-2",
    title="Theorem 2: the perceptron is locally conic",
    statement="With a surplus unit the perceptron is locally conic: (1) the density is differentiable in β, "
    "(2) every (α, 0) is a parameter, and gives the truth, (3) no other β does, and (4) the information of "
    "β N(α) is 1.",
    rule=is_locally_conic,
    cases=each_of(STUDIES[0]),
    controls=each_of(STUDIES[1]),
    tables=lambda tables: {"Mean information": means(replicates_of(tables, STUDIES), "information")},
    correction="eq. 15 lacks the true bias d⁰, and the proof divides β by N(α) where it should multiply",
)
