"""Columns for which one rounding step, the same in the data and the draws, makes a mixture's test mislead."""

from collections.abc import Iterator, Sequence

import numpy as np

from asymptotics._checks import Floats

_FEW_VALUES = 3
_HEAP_ROWS, _FEWEST_HEAPS = 5, 3
_HEAPED_SHARE = 0.15  # even rounding leaves 2 or 3% of the rows in lone heaps, by chance


def _is_uneven(values: Floats, counts: np.ndarray, step: float) -> bool:
    """Whether many rows lie on frequent values with no repeated value beside them on the column's grid."""
    values, repeats = values[counts > 1], counts[counts > 1]
    apart = np.diff(values, prepend=-np.inf, append=np.inf) > 1.5 * step
    heaps = repeats[apart[:-1] & apart[1:] & (repeats >= _HEAP_ROWS)]
    return bool(len(heaps) >= _FEWEST_HEAPS and heaps.sum() >= _HEAPED_SHARE * counts.sum())


def grid_cautions(rows: Floats, steps: Floats, names: Sequence[object]) -> Iterator[str]:
    for column, step, name in zip(rows.T, steps, names, strict=True):
        values, counts = np.unique(column, return_counts=True)
        if len(values) <= _FEW_VALUES:
            yield (
                f"Column {name!r} takes only {len(values)} values. They are read as a rounded measurement "
                "and not as categories, so the test may see no groups in them."
            )
        elif _is_uneven(values, counts, step):
            yield (
                f"Column {name!r} seems unevenly rounded: many rows lie on a coarser grid than the rest. "
                "The test may take that for components, so round the whole column to the coarser grid."
            )
