import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analysis
from analysis.summaries import quantile_with_error

SMALL = pd.DataFrame(
    {
        "model": ["a"] * 7 + ["b"] * 2,
        "hidden": [2] * 7 + [np.nan] * 2,
        "n": [10] * 4 + [100] * 3 + [10] * 2,
        "value": [1, 2, 6, np.nan, 4, 5, 9, np.nan, np.nan],
    }
)


def chi2_sample(dimension, shift=0.0):
    values = np.random.default_rng(3).chisquare(dimension, 20_000) / 2 + shift
    return pd.DataFrame({"n": 100, "value": values})


def test_means_by_hand():
    first, _, failed = analysis.means(SMALL).itertuples()
    assert (first.model, first.n, first.replicates, first.failures) == ("a", 10, 4, 1)
    assert (first.mean, first.se) == pytest.approx((3, np.sqrt(7 / 3)))
    assert first.high == pytest.approx(3 + 4.302653 * np.sqrt(7 / 3))
    assert failed.failures == 2 and np.isnan(failed.mean)


def test_probabilities_and_slopes_by_hand():
    assert analysis.probability_below(SMALL, [2])["probability"][:2].tolist() == pytest.approx([2 / 3, 0])
    assert analysis.probability_below(SMALL, [2])["high"][1] > 0.5  # none in three is weak evidence
    assert analysis.probability_above_log(SMALL, [1])["probability"][:2].tolist() == pytest.approx(
        [1 / 3, 2 / 3]
    )
    slope = analysis.local_slopes(SMALL).iloc[0]
    assert (slope["slope"], slope["se"]) == pytest.approx(np.array([3, np.sqrt(14 / 3)]) / np.log(10))


@pytest.mark.parametrize(
    "summarise",
    [
        analysis.quantiles,
        lambda table: analysis.probability_below(table, [1]),
        lambda table: analysis.compare_chi2(table, 1),
        lambda table: analysis.overfitting_rates(table, 1),
    ],
)
def test_every_table_counts_failures(summarise):
    counts = summarise(SMALL)[["model", "n", "replicates", "failures"]].drop_duplicates()
    assert counts.values.tolist() == [["a", 10, 4, 1], ["a", 100, 3, 0], ["b", 10, 2, 2]]


def test_a_quantile_s_errors_match_its_real_scatter():
    samples = np.random.default_rng(1).gumbel(size=(500, 400))
    found = pd.DataFrame([quantile_with_error(sample, 0.9) for sample in samples])
    truth = stats.gumbel_r.ppf(0.9)
    assert found["se"].mean() == pytest.approx(found["quantile"].std(), rel=0.15)
    assert 0.93 <= ((found["low"] <= truth) & (truth <= found["high"])).mean() <= 0.98


def test_chi2_is_accepted_only_when_it_is_true():
    right, wrong = (analysis.compare_chi2(chi2_sample(3), d).iloc[0] for d in (3, 2))
    assert right["distance"] < right["noise"] and right["size"] == pytest.approx(
        0.05, abs=3 * right["size_se"]
    )
    assert wrong["distance"] > 10 * wrong["noise"] and wrong["size"] > 0.1


def test_overfitting_rates_are_nominal_only_in_a_regular_model():
    regular = analysis.overfitting_rates(chi2_sample(2), 2)
    assert regular["nominal"].tolist() == pytest.approx([0.05, np.exp(-2), 0.01])
    assert (abs(regular["probability"] - regular["nominal"]) < 3 * regular["se"]).all()
    assert (analysis.overfitting_rates(chi2_sample(2, shift=5), 2)["probability"] == 1).all()


def test_the_bracket_counts_violations():
    row = analysis.bracket(pd.DataFrame({"n": 10, "value": [1.0, 2.0, 3.0], "upper": [3.0, 4.0, 2.0]})).iloc[
        0
    ]
    assert (row["gap"], row["violations"]) == (1, 1)


def test_select_names_what_is_missing():
    assert len(analysis.select(SMALL, model="a", hidden=2)) == 7
    with pytest.raises(ValueError, match="no rows for c"):
        analysis.select(SMALL, model="c")
