import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats
from sklearn.datasets import load_iris

from asymptotics.selection.mixtures.heaps import unheaped

GENERATOR = np.random.default_rng(0)
Z = GENERATOR.standard_normal(2000)


def cleaned(column, columns=1):
    return unheaped(column, "v", np.random.default_rng(1).permutation(len(column)), columns)


@pytest.mark.parametrize("grid", [1.0, 1.5, 0.4536])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_coarsely_rounded_rows_go_back_to_their_law_within_their_cells(grid, share):
    column = np.where(np.arange(2000) < share * 2000, np.rint(Z / grid) * grid, Z)
    found = cleaned(column)
    assert "heaped" in found.notes[0] and np.abs(found.values - column).max() <= grid / 2 + found.step
    assert (
        stats.kstest(found.values, "norm").statistic < 0.03 < stats.kstest(column, "norm").statistic + 0.015
    )


@pytest.mark.parametrize(
    "column",
    [
        Z,
        np.r_[1e6, Z[:300]],
        GENERATOR.standard_cauchy(400),
        Z.round(),
        Z.round(1),
        np.round(0.4536 * np.rint(20 * Z), 1),
        np.rint(0.4 * Z + 10 * (np.arange(2000) % 4)),
        GENERATOR.geometric(0.3, 2000).astype(float),
        GENERATOR.choice(Z[:300], 300),
    ],
    ids=[
        "exact",
        "outlier",
        "Cauchy",
        "whole",
        "tenths",
        "pounds",
        "narrow groups",
        "geometric",
        "resampled",
    ],
)
def test_a_column_without_heaps_is_left_alone(column):
    found = cleaned(column)
    assert (found.point, found.notes) == (None, [])
    assert_array_equal(found.values, column)


def test_iris_is_left_alone():
    assert not any(cleaned(column, 4).notes for column in load_iris().data.T)


def test_zeros_get_a_probability_and_a_filled_in_mean_is_missing():
    zeros = cleaned(np.r_[np.zeros(150), np.exp(Z[:100])])
    assert zeros.point == 0 and "150 rows equal 0" in zeros.notes[0] and not np.isnan(zeros.values).any()
    scores = np.rint(50 + 8 * Z[:665])
    filled = cleaned(np.r_[scores, np.full(35, scores.mean())])
    assert f"{scores.mean():.15g}, its mean" in filled.notes[0]
    assert_array_equal(filled.values, np.r_[scores, np.full(35, np.nan)])
    rounded = cleaned(np.r_[scores, np.full(60, 50.0)])  # only the excess goes, or it would leave a hole
    assert 45 < np.isnan(rounded.values).sum() < 75 and np.sum(rounded.values == 50) > 20
