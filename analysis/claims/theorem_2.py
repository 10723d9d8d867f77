"""Theorem 2 (Fukumizu): in the coordinates of eqs. 14-15 the perceptron is locally conic at the truth."""

import pandas as pd

from analysis.claims.cases import judge_cases, replicates_of
from analysis.claims.rules import PRECONDITIONS, Finding, rule
from analysis.claims.verdict import Claim, Tables, Verdict
from analysis.summaries import means

LARGEST_JUMP = 1e-3
ROUNDING = 1e-9
ERRORS_ALLOWED, ERRORS_REFUTING = 5.0, 10.0  # wide, since every α has to pass
LARGEST_ERROR = 0.1

STATEMENT = (
    "With a surplus unit the perceptron is locally conic: (1) the density is differentiable in β, (2) every "
    "(α, 0) is a parameter, and gives the truth, (3) no other β does, and (4) the information of β N(α) is 1."
)
RULE = (
    "Each replicate draws its own truth and α. Supported if in every one (1) the left and right difference "
    f"quotients of the log density at β = 0 agree to {LARGEST_JUMP:g} of their size, (2) the function at "
    f"β = 0 is within {ROUNDING:g} of the truth, (3) at β = ±0.01, ±1 and ±10 it is not, and (4) at the "
    f"largest n the mean squared quotient is within {ERRORS_ALLOWED:g} standard errors of 1, with an error "
    f"of at most {LARGEST_ERROR:g}. Contradicted if (1), (2) or (3) fails, or (4) by {ERRORS_REFUTING:g} "
    f"standard errors. Each condition has a control that breaks it. {PRECONDITIONS}"
)

CASES, CONTROLS = ("conic-conditions",), ("conic-conditions-controls",)


@rule
def is_locally_conic(rows: pd.DataFrame) -> Finding:
    """Theorem 2's rule, for any one curve."""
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
        return "contradicted", finding, numbers
    precise = misfit <= ERRORS_ALLOWED and error.max() <= LARGEST_ERROR
    return "supported" if precise else "inconclusive", finding, numbers


def judge(tables: Tables) -> Verdict:
    return Verdict(
        claim=CLAIM.name,
        title="Theorem 2: the perceptron is locally conic",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_cases(is_locally_conic, tables, CASES),
        controls=judge_cases(is_locally_conic, tables, CONTROLS),
        tables={"Mean information": means(replicates_of(tables, CLAIM.studies), "information")},
    )


CLAIM = Claim("theorem-2", CASES + CONTROLS, judge)
