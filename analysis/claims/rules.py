"""What every rule shares: its form, the standard of evidence, and when it cannot be applied."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.growth.replicates import middle_size
from analysis.tables import check, require_one_curve
from analysis.verdicts import MOST_FAILURES, Evidence, Judgement

STANDARD_ERRORS = 3.0
FEWEST_SIZES = 4
FEWEST_REPLICATES = 10

PRECONDITIONS = (
    f"A curve is not judged if it has fewer than {FEWEST_SIZES} sizes n with {FEWEST_REPLICATES} replicates "
    f"each, or if more than {MOST_FAILURES:.0%} of the replicates at any n failed."
)


class Finding(NamedTuple):
    outcome: Judgement
    text: str  # why, in a sentence
    numbers: dict[str, Any]  # the same in numbers
    judged: bool = True


def not_judged(reason: str) -> Finding:
    return Finding("inconclusive", reason, {}, judged=False)


@dataclass(frozen=True)
class Rule:
    """Call it on a subject and the rows of one curve. It applies `decide` under the `PRECONDITIONS`.

    `decide` sees the successful rows, at the sizes that have enough of them, and whatever else is given.
    """

    text: str
    decide: Callable[..., Finding]
    fewest_sizes: int = FEWEST_SIZES
    statistical: bool = True  # false if it checks an identity in every replicate, and so has no error rates

    def __call__(self, subject: str, table: pd.DataFrame, **given: Any) -> Evidence:
        check(table)
        require_one_curve(table)
        failed = table["value"].isna()
        rows = table[~failed & (table["n"] >= 2)]
        rows = rows[rows.groupby("n")["value"].transform("size") >= FEWEST_REPLICATES]
        # The hard fits are the large values, so those that remain are no fair sample.
        if (worst := failed.groupby(table["n"]).mean().max()) > MOST_FAILURES:
            found = not_judged(f"Up to {worst:.0%} of the replicates at one n failed.")
        elif rows["n"].nunique() < self.fewest_sizes:
            found = not_judged(f"Fewer than {self.fewest_sizes} sizes have {FEWEST_REPLICATES} replicates.")
        else:
            found = self.decide(rows, **given)
        numbers = {name: _plain(number) for name, number in found.numbers.items()}
        return Evidence(
            subject, found.outcome, found.text, len(table), int(failed.sum()), numbers, found.judged
        )


def _plain(number: Any) -> Any:
    """As JSON can hold it: an unbounded end of an interval becomes None."""
    number = number.item() if isinstance(number, np.generic) else number
    return None if isinstance(number, float) and not np.isfinite(number) else number


def upper_half(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows in the upper half of the range of log n: where a bounded curve levels off."""
    return rows[rows["n"] >= middle_size(np.unique(rows["n"]).astype(float))]
