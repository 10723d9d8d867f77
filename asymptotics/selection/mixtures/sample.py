"""A user's table as every candidate family sees it: in an order of its own, weighted, and free of heaps."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from asymptotics.mixtures.columns import require_range
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.specification import Specification
from asymptotics.mixtures.weights import row_counts
from asymptotics.numerics.checks import Floats
from asymptotics.selection.mixtures.heaps import Unheaped, unheaped

MOST_COUNTED = 10_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Floats  # (n, columns), with any counts written out as rows
    weights: Floats | None  # sampling weights, which sum to the effective sample size
    names: Sequence[str]
    steps: Floats
    points: Sequence[float | None]
    notes: Sequence[str]

    @classmethod
    def of(
        cls, x: Floats, names: Sequence[str], weights: Floats | None, categories: Collection[int], inputs: int
    ) -> Self:
        """Categories and a regression's inputs are taken as they are."""
        require_range(x, names)
        order = np.lexsort([*x.T] if weights is None else [weights, *x.T])
        x, weights = x[order], None if weights is None else weights[order]
        if weights is not None:
            weights, are_counts = row_counts(weights, len(x))
            if weights.sum() > MOST_COUNTED:
                raise ValueError(
                    f"The counts add up to {weights.sum():,.0f}, above the limit of {MOST_COUNTED:,}"
                )
            if are_counts:
                x, weights = x.repeat(weights.astype(int), axis=0), None
        # Which rows of a heap move is arbitrary, and no seed should matter.
        generator = np.random.default_rng(0)
        columns = [
            Unheaped(column, 1.0, None, [])
            if j in categories or j < inputs
            else unheaped(
                column, names[j], generator.permutation(len(x)), x.shape[1] - inputs, may_remove=not inputs
            )
            for j, column in enumerate(x.T)
        ]
        values, steps, points, notes = zip(*columns, strict=True)
        return cls(
            np.column_stack(values),
            weights,
            names,
            np.array(steps),
            points,
            [note for own in notes for note in own],
        )

    @property
    def n(self) -> int:
        return len(self.rows) if self.weights is None else round(self.weights.sum())

    def problem(self, specification: Specification, rows: Floats | None = None) -> Problem:
        """Of the sample, or of a draw's `rows` in its place."""
        rows = self.rows if rows is None else rows
        tolerance = 1e-3 if specification.measured else 1e-5  # mixtures of counts have long, flat ridges
        return Problem(
            rows, specification, weights=self.weights, steps=self.steps, tolerance=tolerance, names=self.names
        )
