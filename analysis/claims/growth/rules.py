"""The rules for Theorems 3 to 5 and Hartigan's mixture. Each bounds p in  mean = a + b (log n)^p.

A simulation cannot tell a law from one that is arbitrarily near it. So each rule is a one-sided test whose
null hypothesis is the nearest false law that it is meant to reject, and support means that it was rejected.

A synthetic control is scaled so that its shape is measured about as closely as that of the claim's first
case.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from analysis.claims.claim import Case
from analysis.claims.rules import Finding, Rule, not_judged
from analysis.growth.coefficient import FEWEST_SIZES, fit_delta
from analysis.growth.laws import LEAST_LOGLOG, is_flat
from analysis.growth.power import Power, power_of_log, power_of_shape
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates, log_log
from analysis.summaries import proportion_with_error
from analysis.tables import is_exact
from analysis.verdicts import Tables
from analysis.wording import estimate, size_text

Side = Literal["exact", "lower", "upper"]  # whether the values are the supremum, or a bound on it

ERRORS = 2.0  # one-sided, so a law on a rule's boundary passes it 2.3% of the time
SMALLEST_N = 100  # below it a model nears a perfect fit, which bends its curve
SMALLEST_FOR_DIVERGENCE = 10
NEAR_RANGE = 10**15
CONVERGING, ABOVE_LOGLOG, BELOW_LOG, ABOVE_LOG = -0.9, 0.5, 0.75, 1.25  # the boundaries, as powers p
FAR_BELOW_LOG, FAR_ABOVE_LOG = 0.25, 2.0

NOTATION = (
    "The mean is fitted by a + b (log n)^p, in which p = 1 is log n, p = 0 is log log n and p < 0 converges; "
    f"p₋ and p₊ are the ends of p's profile interval at {ERRORS:g} standard errors. s is the mean's slope on "
    "log n. The upper half is that of the range of log n, and s′ and c′ are the slopes on log n and log log "
    f"n there. A curve is flat if its slope on log log n, plus {ERRORS:g} se, is at most {LEAST_LOGLOG:g}."
)


class _Test(NamedTuple):
    passed: bool
    text: str
    numbers: dict[str, Any]


def _power(curve: Replicates) -> tuple[Power, str, dict[str, Any]]:
    p = power_of_log(curve, ERRORS)
    text = f"p is between {p.low:z.2f} and {p.high:z.2f}".replace("-", "−").replace("inf", "∞")
    return p, text, {"power": p.value, "power_low": p.low, "power_high": p.high}


def least_rise(largest_n: float) -> float:
    """The c′ that a curve must exceed, which is a little more than Hartigan's mixture has when |μ| ≤ 4.

    That mixture converges. Yet it follows the unbounded one, at nearly ¼ log log n, as far as n = 1e9, and
    its slope from 1e9 to 1e15 is still 0.2.
    """
    return min(0.25, 7.5 / float(np.log(largest_n)))


def _divergence(curve: Replicates) -> _Test:
    (p, power_text, numbers), late = _power(curve), curve.upper_half()
    rise, needed = slope(late, log_log), least_rise(curve.n[-1])
    median = float(np.median(curve.values[0]))
    below = proportion_with_error(np.concatenate(late.values) <= median)
    text = (
        f"c′ = {estimate(*rise)}, and must exceed {needed:.2f}; {power_text}. P(sup L_n ≤ "
        f"{estimate(median, np.nan)}) is ½ at n = {curve.n[0]:,.0f}, and "
        f"{estimate(below['probability'], below['se'])} in the upper half."
    )
    numbers |= {
        "late_loglog": rise.value,
        "late_loglog_se": rise.se,
        "late_probability": below["probability"],
    }
    return _Test(rise.low(ERRORS) >= needed and p.low >= CONVERGING and below["high"] < 0.5, text, numbers)


def _finding(passed: bool, refuted: bool, text: str, numbers: dict[str, Any]) -> Finding:
    return Finding("supported" if passed else "contradicted" if refuted else "inconclusive", text, numbers)


def _diverges(curve: Replicates, side: Side) -> Finding:
    test = _divergence(curve)
    return _finding(test.passed, side == "exact" and is_flat(curve), test.text, test.numbers)


def _at_least_log(curve: Replicates, side: Side) -> Finding:
    (p, power_text, numbers), late = _power(curve), curve.upper_half()
    whole, recent, delta = slope(curve), slope(late), fit_delta(curve).estimate()
    # The theorem is about a probability, and rare large values could carry a mean.
    least = min(proportion_with_error(values >= values.mean() / 2)["low"] for values in late.values)
    text = (
        f"δ = {estimate(*delta)}; {power_text}. s = {estimate(*whole)} and s′ = {estimate(*recent)}. In the "
        f"upper half, P(sup L_n ≥ mean / 2) ≥ {least:.2f} with 95% confidence."
    )
    numbers |= {"delta": delta.value, "delta_se": delta.se, "slope": whole.value, "slope_se": whole.se}
    numbers |= {"late_slope": recent.value, "late_slope_se": recent.se, "least_probability_low": least}
    passed = p.low >= BELOW_LOG and recent.low(ERRORS) >= whole.value / 2 and least > 0.5
    refuted = side == "exact" and (p.high <= FAR_BELOW_LOG or is_flat(curve))
    return _finding(passed, refuted, text, numbers)


def _at_most_log(curve: Replicates, side: Side) -> Finding:
    p, power_text, numbers = _power(curve)
    whole, recent = slope(curve), slope(curve.upper_half())
    limit = min(ABOVE_LOG, power_of_shape(np.log(curve.n) * log_log(curve.n), curve))
    refuted = side != "upper" and p.low > FAR_ABOVE_LOG and whole.low(ERRORS) > 0 and not is_flat(curve)
    if side == "lower" and not refuted:
        return not_judged("These are lower bounds, which cannot confirm an upper one.")
    text = (
        f"{power_text}, and must be below {limit:.2f}. s = {estimate(*whole)} and s′ = {estimate(*recent)}."
    )
    numbers |= {"power_limit": limit, "slope": whole.value, "slope_se": whole.se}
    numbers |= {"late_slope": recent.value, "late_slope_se": recent.se}
    passed = is_flat(curve) or (p.high < limit and recent.low(ERRORS) <= ABOVE_LOG * whole.value)
    return _finding(passed, refuted, text, numbers)


def _like_log_log(curve: Replicates, side: Side) -> Finding:
    test = _divergence(curve)
    too_fast = test.numbers["power_low"] >= BELOW_LOG and not is_flat(curve)
    refuted = too_fast or (side == "exact" and is_flat(curve))
    return _finding(
        test.passed and test.numbers["power_high"] <= ABOVE_LOGLOG, refuted, test.text, test.numbers
    )


def _decide(test: Callable[[Replicates, Side], Finding], smallest: int, rows: pd.DataFrame) -> Finding:
    curve = Replicates.of(rows).from_size(smallest)
    if len(curve.n) < FEWEST_SIZES:
        return not_judged(f"Fewer than {FEWEST_SIZES} sizes are {smallest} or more.")
    return test(curve, "exact" if is_exact(rows) else "lower")


def _decide_from_above(rows: pd.DataFrame) -> Finding:
    """On the values if they are exact, and else on the upper bounds if every direct sample has one."""
    if not is_exact(rows) and "upper" in rows and "drawn" in rows and rows["upper"].notna().any():
        rows = rows[rows["drawn"] != "far"]
    if is_exact(rows) or "upper" not in rows or rows["upper"].isna().any():
        return _decide(_at_most_log, SMALLEST_N, rows)
    if exceeded := int((rows["upper"] < rows["value"] - 1e-6).sum()):
        return not_judged(f"The search exceeds the upper bound in {exceeded} samples.")
    found = _decide(
        lambda curve, _: _at_most_log(curve, "upper"), SMALLEST_N, rows.assign(value=rows["upper"])
    )
    return found._replace(text=f"For the upper bound, {found.text}") if found.judged else found


_DIVERGENCE = (
    f"c′ − {ERRORS:g} se ≥ min(¼, 7.5 / log N), with N the largest n; p₋ ≥ −{-CONVERGING:g}; and in the "
    "upper half P(sup L_n ≤ M) < ½ with 95% confidence, where M is the median at the smallest n"
)

diverges = Rule(
    f"From n = {SMALLEST_FOR_DIVERGENCE} on, a curve is supported if {_DIVERGENCE}. It is contradicted if "
    "its values are exact suprema and it is flat.",
    partial(_decide, _diverges, SMALLEST_FOR_DIVERGENCE),
)
grows_like_log = Rule(
    f"From n = {SMALLEST_N} on, a curve is supported if p₋ ≥ {BELOW_LOG:g}; s′ − {ERRORS:g} se ≥ s / 2; and "
    "at each n of the upper half P(sup L_n ≥ mean / 2) > ½ with 95% confidence. It is contradicted if its "
    f"values are exact suprema, and it is flat or has p₊ ≤ {FAR_BELOW_LOG:g}.",
    partial(_decide, _at_least_log, SMALLEST_N),
)
at_most_log = Rule(
    f"From n = {SMALLEST_N} on, exact suprema or upper bounds are supported if they are flat, or if p₊ < "
    f"min({ABOVE_LOG:g}, q) and s′ − {ERRORS:g} se ≤ {ABOVE_LOG:g} s, where q is the p of log n · log log n "
    "over the same sizes. Exact suprema or lower bounds are contradicted if they rise, with p₋ > "
    f"{FAR_ABOVE_LOG:g}. An upper bound that the search exceeds in any sample is not judged.",
    _decide_from_above,
)
grows_like_log_log = Rule(
    f"From n = {SMALLEST_N} on, a curve is supported if p₊ ≤ {ABOVE_LOGLOG:g}; {_DIVERGENCE}. It is "
    f"contradicted if it rises with p₋ ≥ {BELOW_LOG:g}, or if it is flat and its values are exact suprema.",
    partial(_decide, _like_log_log, SMALLEST_N),
)
GROWTH_RULES = (diverges, grows_like_log, at_most_log, grows_like_log_log)


def on_both_ranges(case: Case, tables: Tables) -> Iterator[Case]:
    """A control must be rejected on the range of each case, and some cases have no far samples."""
    near = case.rows["n"] <= NEAR_RANGE
    yield case
    if not near.all():
        yield case._replace(subject=f"{case.subject}, to n = {size_text(NEAR_RANGE)}", rows=case.rows[near])
