"""The discrete columns of a sample, as one table of their distinct values.

A cell holds its value's position in the table, and a missing cell the position after the last. The E step
then looks up log probabilities and fills a histogram, whatever the family.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.discrete import binomial, categorical, negative_binomial, poisson
from asymptotics.mixtures.families.discrete.binomial import estimate as estimate_binomial
from asymptotics.mixtures.families.discrete.binomial import log_masses as binomial_masses
from asymptotics.mixtures.families.discrete.categorical import estimate as estimate_categorical
from asymptotics.mixtures.families.discrete.categorical import log_masses as categorical_masses
from asymptotics.mixtures.families.discrete.kind import (
    BINOMIAL,
    CATEGORICAL,
    LEAST,
    NEGATIVE_BINOMIAL,
    POISSON,
)
from asymptotics.mixtures.families.discrete.negative_binomial import estimate as estimate_negative_binomial
from asymptotics.mixtures.families.discrete.negative_binomial import log_masses as negative_binomial_masses
from asymptotics.mixtures.families.discrete.poisson import estimate as estimate_poisson
from asymptotics.mixtures.families.discrete.poisson import log_masses as poisson_masses
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import borrowing

DISCRETE = {
    "poisson": poisson.KIND,
    "negative-binomial": negative_binomial.KIND,
    "binomial": binomial.KIND,
    "categorical": categorical.KIND,
}


class Table(NamedTuple):
    # (q, 6): each column's code, its trials, and the start and end of its values and of its parameters
    columns: Integers
    values: Floats  # (V,)
    constants: Floats  # (V,) the part of each log probability that no parameter changes


@borrowing
def fill_log_masses(table: Table, parameters: Floats, out: Floats) -> None:
    """One component's log probability of each value. Rounding errors in `parameters` are mended."""
    for j in range(len(table.columns)):
        code, trials, first, last, start, end = table.columns[j]
        own, values, masses, total = parameters[start:end], table.values[first:last], out[first:last], 0.0
        for p in range(len(own)):
            own[p] = max(own[p], LEAST)
            total += own[p]
        for p in range(len(own) if code >= BINOMIAL else 0):
            own[p] /= total
        if code == POISSON:
            poisson_masses(own, values, masses)
        elif code == NEGATIVE_BINOMIAL:
            negative_binomial_masses(own, values, masses)
        elif code == BINOMIAL:
            binomial_masses(own, values, float(trials), masses)
        else:
            categorical_masses(own, masses)
    for v in range(len(table.values)):
        out[v] += table.constants[v]


@borrowing
def estimate(table: Table, histogram: Floats, parameters: Floats) -> None:
    """The M step. A column that the component never observes keeps its parameters."""
    for j in range(len(table.columns)):
        code, trials, first, last, start, end = table.columns[j]
        own, values, counts, total = (
            parameters[start:end],
            table.values[first:last],
            histogram[first:last],
            0.0,
        )
        for v in range(len(counts)):
            total += counts[v]
        if total < 1e-30:
            continue
        for v in range(len(counts)):
            counts[v] /= total
        if code == POISSON:
            estimate_poisson(counts, values, own)
        elif code == NEGATIVE_BINOMIAL:
            estimate_negative_binomial(counts, values, own)
        elif code == BINOMIAL:
            estimate_binomial(counts, values, float(trials), own)
        else:
            estimate_categorical(counts, own)


@borrowing
def count_moments(code: int, trials: int, parameters: Floats) -> tuple[float, float]:
    """The mean and variance of a count."""
    if code == BINOMIAL:
        return trials * parameters[0], trials * parameters[0] * parameters[1]
    return parameters[0], parameters[0] * (1 + (0.0 if code == POISSON else parameters[0] * parameters[1]))


@borrowing
def add_log_masses(cells: Floats, log_masses: Floats, joint: Floats) -> None:
    """`cells` is (q, length)."""
    for j in range(len(cells)):
        for i in range(len(joint)):
            joint[i] += log_masses[np.uint32(cells[j, i])]


@borrowing
def add_counts(cells: Floats, share: Floats, histogram: Floats) -> None:
    for i in range(cells.shape[1]):
        for j in range(len(cells)):
            histogram[np.uint32(cells[j, i])] += share[i]


@borrowing
def score_count(table: Table) -> int:
    """One score for a count, and one for each level of a category."""
    count = 0
    for j in range(len(table.columns)):
        count += table.columns[j, 3] - table.columns[j, 2] if table.columns[j, 0] == CATEGORICAL else 1
    return count


@borrowing
def fill_scores(table: Table, parameters: Floats, cells: Floats, rows: Floats, place: int) -> None:
    """The whitened scores of the means, into `rows` from column `place` on. A missing cell has none."""
    row = 0
    for j in range(len(table.columns)):
        code, trials, first, last, start, end = table.columns[j]
        for level in range(last - first if code == CATEGORICAL else 1):
            if code == CATEGORICAL:
                mean = variance = parameters[start + level]
            else:
                mean, variance = count_moments(code, trials, parameters[start:end])
            scale = 1 / np.sqrt(variance + 1e-6)
            for i in range(cells.shape[1]):
                v = int(cells[j, i])
                if v < last:
                    value = 1.0 * (v == first + level) if code == CATEGORICAL else table.values[v]
                    rows[row, place + i] = (value - mean) * scale
            row += 1
