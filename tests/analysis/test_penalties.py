import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.report.run import Run
from analysis.report.sections.critical_values import sections


def exponential(sizes, count, seed=0, **settings):
    """L - log n is standard exponential, so the level α has the critical value log(n / α)."""
    n = np.repeat(sizes, count)
    value = np.log(n) + np.random.default_rng(seed).exponential(size=len(n))
    return pd.DataFrame(settings | {"n": n, "value": value})


def test_the_least_penalty_has_its_rate_and_no_smaller_one_has():
    table = exponential([1000], 5000)
    (row,) = analysis.least_penalty(table, 0.05, dimension=4).itertuples()
    assert abs(row.c - np.log(1000 / 0.05) / np.log(1000)) < 3 * row.se < 0.04
    assert (row.aic, row.bic) == pytest.approx((4 / np.log(1000), 2))
    rates = [analysis.overfitting_rates(table, 4, c)["probability"].iloc[-1] for c in (row.c, row.c - 0.005)]
    assert rates[0] <= 0.05 < rates[1]


def test_a_penalty_is_a_multiple_of_log_n_or_a_function():
    table = exponential([10, 1e100], 300)
    for penalty in (1, lambda n: np.log(float(n))):
        rates = analysis.overfitting_rates(table, 2, penalty).set_index("criterion")
        assert rates.loc["penalty"].to_numpy().tolist() == rates.loc["BIC"].to_numpy().tolist()


@pytest.mark.parametrize("penalty", ["BIC", np.nan, lambda n: None])
def test_a_bad_penalty_is_refused(penalty):
    with pytest.raises(ValueError, match="penalty must be"):
        analysis.overfitting_rates(exponential([10], 5), 1, penalty)


def test_a_bad_rate_is_refused():
    with pytest.raises(ValueError, match="rate must"):
        analysis.least_penalty(exponential([10], 5), 5)


def test_the_report_gives_only_the_levels_that_its_replicates_reach():
    network = {"model": "network", "hidden": 3, "true_units": 1}
    tables = {
        "steps": exponential([100, 1e30], 1000, model="steps", hidden=2),
        "network-true-unit": exponential([100], 250, **network),
        "delta": pd.concat(
            [exponential([100, 1000], 120, 1, **network), exponential([10**4], 99, 2, **network)]
        ),
        "network": exponential([100], 1000, model="network", hidden=2, true_units=0, noise="bernoulli"),
    }
    (section,) = sections(Run("", tables))
    data = section.blocks[1].data
    assert data[["surplus", "n", "replicates"]].to_numpy().tolist() == [
        [2, 100, 1000],
        [2, 1e30, 1000],
        [2, 100, 250],
        [2, 1000, 120],
    ]
    assert data[["critical_10", "critical_5", "critical_1", "c"]].count().tolist() == [4, 3, 2, 3]
    assert (abs(data["critical_10"] - np.log(data["n"] / 0.1)) < 3 * data["critical_10_se"]).all()
    assert data["bic"].tolist() == [2.5, 2.5, 5, 5]
    assert not list(sections(Run("", {"sweep": tables["steps"]})))
