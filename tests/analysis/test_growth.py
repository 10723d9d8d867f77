import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.growth.coefficient import ALLOWANCE, fit_delta, interval
from analysis.growth.fit import fit_growth, growth_table
from analysis.growth.power import power_of_log
from analysis.growth.regression import regress, slope
from analysis.growth.replicates import Replicates, log_log
from asymptotics import laws
from oracles import growth as oracle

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


def covers(fit, delta):
    return fit.interval[0] <= delta <= fit.interval[1]


@pytest.mark.parametrize(
    ("replicates", "spread"),
    [(20, lambda n: 1.0), ([200, 100, 50, 20, 10], lambda n: np.sqrt(np.log(n)))],
    ids=["even", "fewer and noisier at large n"],
)
def test_the_intervals_cover_93_to_97_percent(replicates, spread):
    tables = (sweep(lambda n: 2 + 0.8 * np.log(n), replicates, seed, spread=spread) for seed in range(1500))
    curves = [Replicates.of(table) for table in tables]
    low, high = np.transpose([interval(fit_delta(curve), curve) for curve in curves])
    assert 0.93 <= np.mean((low <= 0.8) & (high >= 0.8)) <= 0.97
    assert 0.93 <= np.mean([abs(value - 0.8) <= 2 * se for value, se in map(slope, curves)]) <= 0.97


@pytest.mark.parametrize(
    ("mean", "delta", "loglog"),
    [
        (np.vectorize(lambda n: laws.LargestResidual(n).mean()), 1, -0.5),
        (lambda n: np.log(n) + 0.5 * np.log(np.log(n)) - 1.5 / np.log(n), 1, 0.5),
        (lambda n: 2 * np.log(n) + 3 * np.log(np.log(n) + 1.5), 2, 3),
        (lambda n: np.log(np.log(n)) - 2 / np.log(n) + 3 / n, 0, 1),
    ],
    ids=["largest χ²", "a vanishing term", "a shifted logarithm", "no log n"],
)
def test_with_no_monte_carlo_error_to_hide_behind_delta_is_covered_and_the_slope_is_not(mean, delta, loglog):
    table = sweep(lambda n: 0 * n, 100_000, 3)
    table["value"] += np.repeat(mean(SIZES), 100_000) - table.groupby("n")["value"].transform("mean")
    fit = fit_growth(table)
    assert covers(fit, delta) and abs(fit.loglog - loglog) < 2 * fit.loglog_se
    assert abs(fit.slope - delta) > 20 * fit.slope_se


def test_the_interval_scan_is_measured_to_within_a_tenth():
    """The means are those of large simulations."""
    means = dict(zip(SIZES, (4.906, 7.514, 10.038, 12.495, 14.92), strict=True))
    design = [20_000, 7521, 2828, 1064, 400]
    tables = (sweep(np.vectorize(means.get), design, seed, spread=lambda n: 1.1) for seed in range(20))
    fits = list(map(fit_growth, tables))
    assert sum(covers(fit, 1) and np.ptp(fit.interval) < 0.2 for fit in fits) >= 19
    assert min(fit.slope for fit in fits) > 1.09


@pytest.mark.parametrize("scale", [0.0, 0.7, 5.0])
def test_the_regression_is_generalised_least_squares(scale):
    curve = Replicates.of(sweep(MEANS["log"], [50, 90, 40, 30, 20, 10], 4, 10 ** np.arange(1, 7)))
    found = regress(curve, [np.log, log_log], scale, ALLOWANCE)
    coefficients, errors, misfit = oracle.generalised_least_squares(curve.n, curve.mean, curve.error, scale)
    assert found.coefficients[:3] == pytest.approx(coefficients)
    assert (found.errors[:3], found.misfit) == (pytest.approx(errors), pytest.approx(misfit))


@pytest.mark.parametrize("power", [-1, -0.3, 0.4, 1, 1.5])
def test_the_power_of_log_n_is_that_of_a_nonlinear_fit(power):
    curve = Replicates.of(sweep(lambda n: 20 * np.log(n) ** power / power, 2000, 1))
    found = power_of_log(curve, 2)
    value, se = oracle.power_of_log(curve.n, curve.mean, curve.error, power)
    assert found == pytest.approx((value, value - 2 * se, value + 2 * se), abs=0.012)
    assert found.low < power < found.high


def test_too_few_sizes_give_no_delta_and_say_what_would():
    two = fit_growth(sweep(np.log, 5000, 1, sizes=[100, 10**6]))
    assert np.isnan(two.delta) and two.interval == (-np.inf, np.inf) and "add a third" in two.advice
    assert two.slope == pytest.approx(1, abs=0.01) and two.delta_given(0) == pytest.approx(two.slope)
    near = fit_growth(sweep(np.log, 50, 1, sizes=[100, 200, 400]))
    assert covers(near, 1) and np.ptp(near.interval) > 5 and "more replicates" in near.advice
    assert "only larger n" in fit_growth(sweep(np.log, 50_000, 1, sizes=SIZES[:3])).advice


def test_a_power_of_n_has_no_delta():
    fit = fit_growth(sweep(np.sqrt, 50, 0))
    assert np.isnan(fit.delta) and "power of n" in fit.advice


@pytest.mark.parametrize(
    ("mean", "law"),
    [
        (lambda n: np.log(n) + 4 * np.log(np.log(n)), "log"),
        (lambda n: np.log(n) - np.log(np.log(n)), "log"),
        (lambda n: np.log(np.log(n)) - 3 / np.log(n), "loglog"),
        (lambda n: 3 - 2 / np.log(n), "constant"),
        (lambda n: np.sqrt(n) * np.log(n) / 10, "power"),
    ],
)
def test_a_law_is_named_by_its_fastest_term_and_its_curve_follows_the_means(mean, law):
    sizes = 10 ** np.arange(2, 7) if law == "power" else 10 ** np.arange(2, 14, 2)
    table = sweep(mean, 20_000, 2, sizes)
    fit, cells = fit_growth(table), table.groupby("n")["value"].agg(["mean", "sem"])
    assert fit.law == law
    assert (
        abs(fit.predict(sizes) - cells["mean"]) < np.maximum(3 * cells["sem"], 1e-3 * cells["mean"])
    ).all()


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
    assert fit.slope > 1.04
    assert fit.delta_given(loglog=0.5) == pytest.approx(1, abs=0.015)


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


def test_log_n_is_seldom_ruled_out_where_a_large_log_log_term_hides_it():
    tables = (
        sweep(lambda n: np.log(n) + 4 * log_log(n), [100, 80, 40, 25, 15], seed, spread=lambda n: 2.0)
        for seed in range(200)
    )
    fits = list(map(fit_growth, tables))
    assert sum(fit.law == "loglog" for fit in fits) > 20
    assert sum("log" not in fit.plausible for fit in fits) <= 10
