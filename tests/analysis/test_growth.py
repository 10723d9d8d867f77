import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import fit_growth, growth_table

SIZES = 10 ** np.arange(2, 7)
MEANS = {
    "constant": lambda n: 1.5 + 0 * n,
    "loglog": lambda n: np.log(np.log(n)),
    "log": lambda n: np.log(n) + 0.5 * np.log(np.log(n)),
    "power": lambda n: n**0.25,
}


def sweep(mean, replicates, seed, sizes=SIZES, spread=lambda n: 1.0):
    """Skewed values, as suprema are."""
    n = np.repeat(sizes, replicates)
    noise = np.random.default_rng(seed).gumbel(size=n.size) - np.euler_gamma
    return pd.DataFrame({"n": n, "value": mean(n) + spread(n) * noise})


@pytest.mark.parametrize(
    ("replicates", "spread"),
    [(20, lambda n: 1.0), ([200, 100, 50, 20, 10], lambda n: np.sqrt(np.log(n)))],
    ids=["even", "fewer and noisier at large n"],
)
def test_the_interval_covers_93_to_97_percent(replicates, spread):
    intervals = [
        fit_growth(sweep(lambda n: 2 + 0.8 * np.log(n), replicates, seed, spread=spread)).interval
        for seed in range(1000)
    ]
    assert 0.93 <= np.mean([low <= 0.8 <= high for low, high in intervals]) <= 0.97


@pytest.mark.parametrize("law", MEANS)
def test_each_law_is_recognised(law):
    fits = [fit_growth(sweep(MEANS[law], 2000, seed)) for seed in range(40)]
    assert np.mean([fit.law == law for fit in fits]) >= 0.95
    assert not any(fit.decisive and fit.law != law for fit in fits)


def test_a_narrow_range_cannot_tell_the_laws_apart():
    narrow = fit_growth(sweep(np.log, 200, 1, sizes=[1000, 1500, 2000]))
    assert not narrow.decisive and {"log", "loglog"} <= set(narrow.plausible)
    assert not fit_growth(sweep(np.log, 5000, 1, sizes=[100, 10**6])).decisive
    assert not fit_growth(sweep(MEANS["constant"], 20, 1)).decisive
    assert fit_growth(sweep(np.log, 200, 1)).decisive


def test_a_mean_that_settles_or_falls_is_constant():
    sizes = 10 ** np.arange(1, 6)
    assert fit_growth(sweep(lambda n: 2 - 8 / n, 3000, 1, sizes)).law == "constant"
    assert fit_growth(sweep(lambda n: 9 - np.log(n) / 2, 100, 1, sizes)).law == "constant"


def test_fixing_the_second_term_recovers_the_coefficient_of_log_n():
    fit = fit_growth(sweep(MEANS["log"], 5000, 2))
    assert fit.interval[0] > 1.04
    assert fit.delta_given(loglog=0.5) == pytest.approx(1, abs=3 * fit.delta_se)


@pytest.mark.parametrize("law", MEANS)
def test_one_noiseless_row_per_size_is_enough(law):
    fit = fit_growth(pd.DataFrame({"n": SIZES, "value": MEANS[law](SIZES)}))
    assert fit.law == law
    assert fit.predict(SIZES) == pytest.approx(MEANS[law](SIZES), rel=0.02)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.floats(1e-3, 1e3), st.floats(-100, 100))
def test_units_and_row_order_do_not_matter(seed, scale, shift):
    table = sweep(np.log, 30, seed)
    moved = table.assign(value=scale * table["value"] + shift).sample(frac=1, random_state=seed)
    fit, other = fit_growth(table), fit_growth(moved)
    assert other.law == fit.law
    assert (other.delta, other.delta_se) == pytest.approx((scale * fit.delta, scale * fit.delta_se))


def test_failures_are_counted():
    table = sweep(np.log, 30, 0)
    table.loc[:4, "value"] = np.nan
    fit = fit_growth(table)
    assert (fit.replicates, fit.failures) == (150, 5)


def test_several_curves_are_refused_but_tabulated():
    table = pd.concat([sweep(np.log, 99, 0).assign(hidden=2), sweep(np.sqrt, 99, 1).assign(hidden="sqrt")])
    with pytest.raises(ValueError, match="mixes several values of 'hidden'"):
        fit_growth(table)
    assert growth_table(table)["law"].tolist() == ["log", "power"]


def test_a_further_measure_is_not_taken_for_a_setting():
    table = sweep(np.log, 30, 0)
    assert fit_growth(table.assign(seconds=table["value"] ** 2)).delta == fit_growth(table).delta


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"n": [10, 20, 30]}, "no column 'value'"),
        ({"n": [10, 10, 10], "value": [1, 2, 3]}, "two different n"),
        ({"n": [1, 10, 20], "value": [1, 2, 3]}, "n of at least 2"),
        ({"n": [5, 10, 20], "value": [1, np.inf, 3]}, "infinity"),
        ({"n": [5, np.nan, 20], "value": [1, 2, 3]}, "sample sizes"),
        ({"n": [5, 10, 20], "value": ["a", "b", "c"]}, "must hold numbers"),
        ({"n": [], "value": []}, "no rows"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(columns, cause):
    with pytest.raises(ValueError, match=cause):
        fit_growth(pd.DataFrame(columns))
