"""What importance sampling adds up, from the definitions."""

import numpy as np


def chance_of_high_runs(residuals, score, chances):
    total = 0.0
    for length in range(1, len(residuals) + 1):
        sums = np.convolve(residuals, np.ones(length), "valid")
        total += chances[length - 1] * np.sum(abs(sums) / np.sqrt(length) >= score)
    return total


def half_square(columns, residuals):
    """Half the squared length of the least-squares fit."""
    design = np.column_stack(columns)
    fitted = design @ np.linalg.lstsq(design, residuals, rcond=None)[0]
    return fitted @ fitted / 2


def mean_and_error(terms):
    return np.mean(terms), np.std(terms) / np.sqrt(len(terms))
