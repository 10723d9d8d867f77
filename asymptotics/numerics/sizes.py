"""Sample sizes up to 1e100: exact integers in a study, floats in a table, and short in a message."""

from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from asymptotics.numerics.checks import Floats, Integers

LARGEST_N = 10**100
_WRITTEN_OUT = 10**9


def exact_size(n: float) -> int:
    """The whole number that a float stands for: 1e100 is 10**100, which int(1e100) is not."""
    return int(Decimal(str(n)))


def size_column(sizes: Iterable[float]) -> Integers | Floats:
    """64-bit integers if every size fits in one, and floats otherwise."""
    whole = [exact_size(n) for n in sizes]
    return np.array(whole, np.int64) if max(whole, default=0) < 2**63 else np.array(whole, np.float64)


def size_label(n: float, separator: str = ",") -> str:
    """Such as 31,623 or 1e100, with enough digits to tell n from any size that is another float."""
    whole = exact_size(n)
    written = f"{whole:,}".replace(",", separator)
    if not _WRITTEN_OUT < whole < 10**308:
        return written
    return min(written, np.format_float_scientific(float(whole), trim="-").replace("+", ""), key=len)


def require_distinct(sizes: Iterable[int]) -> None:
    """Refuse two sizes that a column of floats would merge."""
    seen: dict[float, int] = {}
    for n in sizes:
        if (other := seen.setdefault(float(n), n)) != n:
            raise ValueError(
                f"two sizes near n = {size_label(float(n))} differ by only {size_label(abs(n - other))}, "
                "and a table would hold them as the same float"
            )
