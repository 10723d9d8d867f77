import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analysis
from analysis.summaries import mean_with_error, proportion_with_error, quantile_with_error
from analysis.wording import estimate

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
    assert first.low == pytest.approx(3 - 4.302653 * np.sqrt(7 / 3))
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


@pytest.mark.parametrize(
    "law", [stats.gumbel_r(), stats.expon(), stats.chi2(1)], ids=["gumbel", "exp", "chi2"]
)
@pytest.mark.parametrize(("level", "count"), [(0.25, 13), (0.5, 6), (0.95, 72), (0.99, 400)])
def test_two_standard_errors_cover_a_quantile_even_with_the_fewest_replicates(law, level, count):
    found = pd.DataFrame(quantile_with_error(sample, level) for sample in law.rvs((800, count), 2))
    assert np.isfinite(found["se"]).all()
    assert (abs(found["quantile"] - law.ppf(level)) <= 2 * found["se"]).mean() >= 0.92


@pytest.mark.parametrize(("level", "count"), [(0.999, 200), (0.001, 200), (0.95, 71), (0.5, 1)])
def test_a_quantile_beyond_the_replicates_has_no_finite_error(level, count):
    assert quantile_with_error(np.random.default_rng(0).gumbel(size=count), level)["se"] == np.inf


def test_a_mean_s_interval_covers_with_few_skewed_replicates():
    found = pd.DataFrame(map(mean_with_error, np.random.default_rng(0).chisquare(1, (2000, 10))))
    assert 0.93 <= ((found["low"] <= 1) & (found["high"] >= 1)).mean() <= 0.97


def test_a_symmetric_sample_gets_student_s_interval():
    values = np.array([1.0, 2, 4, 6, 7])
    found = mean_with_error(values)
    assert (found["low"], found["high"]) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize("value", [0.0, 0.1])
def test_equal_replicates_give_no_error(value):
    found = mean_with_error(np.full(3, value))
    assert (
        found["mean"] == pytest.approx(value) and np.isnan([found["se"], found["low"], found["high"]]).all()
    )


def test_two_standard_errors_cover_a_probability_however_rare():
    hits, truths = np.arange(101), np.linspace(0.001, 0.999, 500)[:, None]
    errors = np.array([proportion_with_error(np.arange(100) < k)["se"] for k in hits])
    covered = abs(hits / 100 - truths) <= 2 * errors
    assert (stats.binom.pmf(hits, 100, truths) * covered).sum(axis=1).min() > 0.93
    assert errors[50] == pytest.approx(0.05)


def test_a_law_with_an_atom_is_accepted_when_it_is_true():
    values = np.maximum(np.random.default_rng(0).standard_normal(4000), 0) ** 2 / 2
    table = pd.DataFrame({"n": 10, "value": values})
    row = analysis.compare_law(table, lambda v, n: (v >= 0) * stats.norm.cdf(np.sqrt(2 * abs(v)))).iloc[0]
    assert row["distance"] < row["noise"] and row["p_value"] > 0.05
    wrong = analysis.compare_chi2(table, 1).iloc[0]
    assert wrong["distance"] == pytest.approx(stats.kstest(2 * values, stats.chi2(1).cdf).statistic)
    assert 0 < wrong["p_value"] < 1e-100


def test_the_size_on_a_lattice_is_that_of_the_test_by_p_value():
    values = np.random.default_rng(0).poisson(2, 4000)
    row = analysis.compare_law(pd.DataFrame({"n": 10, "value": values}), lambda v, n: stats.poisson.cdf(v, 2))
    assert row["size"][0] == np.mean(stats.poisson.sf(values - 1, 2) < 0.05)


@pytest.mark.parametrize(
    ("value", "se", "text"),
    [
        (-1.084, 0.012, "−1.08 ± 0.01"),
        (1.084, 0.002, "1.084 ± 0.002"),
        (1.0, 1e-9, "1.000000 ± 0.000001"),
        (7.0, np.inf, "7.00 ± ∞"),
        (7.0, 0.0, "7.00"),
        (7.0, np.nan, "7.00"),
    ],
)
def test_an_error_never_reads_as_zero(value, se, text):
    assert estimate(value, se) == text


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
