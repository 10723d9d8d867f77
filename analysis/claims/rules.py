"""What the rules of several claims share: the standard of evidence, and when no verdict can be given."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from analysis.claims.verdict import Evidence, Outcome
from analysis.tables import check, require_one_curve

Finding = tuple[Outcome, str, dict[str, Any]]  # the outcome, why in a sentence, and the same in numbers
Rule = Callable[[str, pd.DataFrame], Evidence]

STANDARD_ERRORS = 3.0
FEWEST_SIZES = 4
FEWEST_REPLICATES = 10
MOST_FAILURES = 0.01

PRECONDITIONS = (
    f"A case is inconclusive if it has fewer than {FEWEST_SIZES} sizes n with {FEWEST_REPLICATES} replicates "
    f"each, or if more than {MOST_FAILURES:.0%} of the replicates at any n failed."
)


def rule(decide: Callable[[pd.DataFrame], Finding]) -> Rule:
    """Turn `decide(rows)` into `(subject, table) -> Evidence`, under the `PRECONDITIONS`.

    `decide` sees the successful rows of one curve, at the sizes that have enough of them.
    """

    @wraps(decide, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def apply(subject: str, table: pd.DataFrame) -> Evidence:
        check(table)
        require_one_curve(table)
        failed = table["value"].isna()
        rows = table[~failed & (table["n"] >= 2)]
        rows = rows[rows.groupby("n")["value"].transform("size") >= FEWEST_REPLICATES]
        found: Finding
        # The hard fits are the large values, so those that remain are no fair sample.
        if (worst := failed.groupby(table["n"]).mean().max()) > MOST_FAILURES:
            found = "inconclusive", f"Up to {worst:.0%} of the replicates at one n failed.", {}
        elif rows["n"].nunique() < FEWEST_SIZES:
            found = "inconclusive", "Too few sizes have enough replicates.", {}
        else:
            found = decide(rows)
        outcome, finding, numbers = found
        return Evidence(subject, outcome, finding, len(table), int(failed.sum()), numbers)

    return apply


def is_exact(rows: pd.DataFrame) -> bool:
    """Whether every value is the supremum itself. A table that does not say holds lower bounds."""
    return "exact" in rows and bool(rows["exact"].fillna(False).all())


def upper_half(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows from the size nearest the middle of the range of log n: where a bounded curve levels off."""
    sizes = np.unique(rows["n"])
    distance = np.abs(np.log(sizes[:-1]) - np.log(sizes[[0, -1]]).mean())
    return rows[rows["n"] >= sizes[distance.round(9).argmin()]]
