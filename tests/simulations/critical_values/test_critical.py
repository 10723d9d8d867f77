import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import simulations
from asymptotics import laws
from oracles.tails import mean_and_error
from simulations import models
from simulations.critical_values import aiming
from simulations.critical_values.draws import Draws
from simulations.critical_values.estimates import plain_p_value, weighted_critical

CHANGE_POINT = f"{Path(__file__).parents[3] / 'examples' / 'change_point.py'}:change_point"


def critical(model, n, **options):
    return simulations.critical(model, n, **{"progress": False, "workers": 1} | options)


def often_zero(n, generator, settings):
    return max(generator.standard_normal() - settings.get("shift", 0), 0) ** 2 / 2


def fragile(n, generator, settings):
    if generator.random() < settings["share"]:
        raise ArithmeticError("no fit & no 100% luck")
    return {"value": generator.exponential(), "exact": False}


def assert_near(table, column, expected, slack=0.0):
    assert (abs(table[column] - expected) <= 3 * table["standard_error"] + slack).all(), table


def test_a_regular_model_has_the_chi_square_law():
    found = critical("regular", 50, values=[1.0, 4.0], settings={"dimension": 3}, replicates=3000)
    assert_near(found.critical, "value", stats.chi2.isf([0.1, 0.05, 0.01], 3) / 2)
    assert_near(found.p_values, "p", stats.chi2.sf([2, 8], 3))
    least, _, _, aic, bic = found.penalties.itertuples()
    assert least.c == pytest.approx(found.critical["value"][0] / np.log(50))
    assert (aic.c, bic.c) == pytest.approx((3 / np.log(50), 1.5))
    assert abs(aic.rate - stats.chi2.sf(6, 3)) < 3 * aic.rate_error


def test_a_users_model_gives_andrews_table():
    """His points are those of 2 L, simulated on a grid from 10,000 replicates: they have errors like ours."""
    table = critical(CHANGE_POINT, 1000, settings={"trim": 0.15}).critical
    assert (table["replicates"] == 10_000).all()
    assert_near(table, "value", np.array([7.12, 8.68, 12.16]) / 2)


def test_the_interval_scan_reaches_one_in_a_billion():
    law = laws.IntervalScan(1000)
    found = critical("interval", 1000, levels=[1e-4, 1e-9], values=28.0, replicates=200)
    assert set(found.critical["method"]) == {"importance sampling"}
    assert (found.critical["standard_error"] < 0.1).all()
    assert_near(found.critical, "value", law.isf([1e-4, 1e-9]), slack=0.03)
    assert_near(found.p_values, "p", law.sf(28.0), slack=0.03 * law.sf(28.0))


def test_the_errors_of_importance_sampling_are_honest(monkeypatch):
    monkeypatch.setattr(aiming, "_FIRST", 300)
    runs = [critical("interval", 30, levels=1e-6, values=17, replicates=50, seed=seed) for seed in range(30)]
    for found in ([run.laws[0].critical[1e-6] for run in runs], [run.laws[0].p_values[17] for run in runs]):
        spread = np.std([one.value for one in found], ddof=1)
        assert 0.7 < spread / np.mean([one.standard_error for one in found]) < 1.4


def test_an_aim_that_is_too_high_is_lowered(monkeypatch):
    monkeypatch.setattr(aiming, "_aim_for", lambda *_: 20.0)
    found = critical("interval", 1, levels=1e-8, replicates=20)
    assert_near(found.critical, "value", stats.chi2.isf(1e-8, 1) / 2)


@pytest.mark.parametrize(
    ("name", "chosen", "aim"),
    [("bell", {}, 3.0), ("network", {"hidden": 3, "true_units": 1, "sigma": 0.5}, 5.5)],
)
def test_smooth_models_have_the_tail_of_plain_simulation(name, chosen, aim):
    model, generator = models.build(name, chosen), np.random.default_rng(0)
    expected, noise = mean_and_error([model.replicate(12, generator).value > aim for _ in range(150)])
    draws = [model.tail_replicate(12, generator, aim) for _ in range(150)]
    p, error = mean_and_error([draw.measures["weight"] * (draw.value > aim) for draw in draws])
    assert abs(p - expected) < 3 * np.hypot(error, noise) < expected


@pytest.mark.parametrize("value", [45.0, 1e3, 1e299])
def test_a_value_far_beyond_the_limit_gets_a_bound(value):
    found = critical("interval", 20, levels=[], values=value, replicates=100)
    assert found.p_values[["p", "upper_bound"]].to_numpy().tolist() == [[1e-12, True]]
    assert "< 1e-12" in str(found)


def test_results_follow_from_the_seed_alone():
    def result(**options):
        return critical("interval", "20,40", levels=[0.1, 1e-5], replicates=300, **options).to_json()

    assert result(seed=1) == result(seed=1, workers=3) != result(seed=2)


def test_plain_replicates_are_those_of_a_sweep(tmp_path):
    design = {"n": [20, 30], "replicates": 100, "settings": {"hidden": [1, 2]}, "seed": 3}
    table = simulations.sweep(simulations.Study("steps", **design), tmp_path, 1, progress=False)
    found = critical("steps", levels=0.2, **design).critical
    assert found["value"].tolist() == pytest.approx(
        table.groupby(["hidden", "n"])["value"].quantile(0.8).tolist()
    )


def test_large_sizes_are_drawn_as_far_samples():
    found = critical("interval", "1e7,1e100", levels=0.1, replicates=200)
    assert [(run["n"], run["far"]) for run in found.to_json()["runs"]] == [(10**7, True), (10**100, True)]
    assert_near(found.critical, "value", [laws.IntervalScan(n).isf(0.1) for n in (10**7, 10**100)])
    assert "local maximiser" in " ".join(found.notes)


def test_an_atom_gives_valid_p_values():
    found = critical(
        often_zero, 10, levels=0.3, values=[0, 1e-15, 0.01], settings={"shift": 1}, replicates=500
    )
    assert found.critical["value"].tolist() == [0.0]
    assert found.p_values["p"].tolist()[:2] == [1.0, 1.0]
    assert_near(found.p_values[2:], "p", stats.norm.sf(1 + np.sqrt(0.02)))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 4), min_size=2, max_size=15))
def test_a_plain_p_value_is_valid_under_ties(numbers):
    """Whichever of exchangeable values is the observed one, P(p ≤ α) ≤ α."""
    values = np.array(numbers, float)
    p = np.array([plain_p_value(np.delete(values, i), values[i]).value for i in range(len(values))])
    assert all(np.mean(p <= level) <= level + 1e-12 for level in p)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.floats(0.01, 0.3))
def test_a_weighted_critical_value_is_the_least_with_its_level(seed, level):
    values, weights = np.random.default_rng(seed).exponential(size=(2, 200))
    chances = {value: np.mean(weights * (values > value)) for value in values}
    expected = min(value for value, chance in chances.items() if chance <= level)
    assert weighted_critical(Draws(values, weights), level).value == expected


def test_failures_and_lower_bounds_are_announced_everywhere():
    found = critical(fragile, 10, levels=0.1, settings={"share": 0.2})
    (run,) = json.loads(json.dumps(found.to_json(), allow_nan=False))["runs"]
    assert run["lower_bound"] and run["replicates"] == 2000 and 330 < run["failures"] < 470
    for text in (str(found), found.to_latex()):
        assert f"{run['failures']} of 2,000 replicates" in text and "lower bound" in text
    assert r"no fit \& no 100\% luck" in found.to_latex()


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (
            "regular",
            {"levels": 1e-4},
            "10,000 replicates reach levels from 0.001 to 0.999. The level 0.0001 needs 100,000",
        ),
        ("regular", {"levels": 1e-300}, "too many to run"),
        ("regular", {"replicates": 5}, "reach no level"),
        ("interval", {"levels": 0.99999}, "needs 1,000,000 replicates"),
        ("interval", {"levels": 1e-13}, "down to 1e-12"),
        ("interval", {"levels": 1e-6, "settings": {"noise": "bernoulli"}}, "needs 10,000,000 replicates"),
        (often_zero, {"levels": [], "values": 50, "replicates": 99}, "p ≤ 1/100"),
        (fragile, {"settings": {"share": 1}, "levels": 0.5, "replicates": 20}, "Every replicate"),
        (fragile, {"settings": {"share": 0.5}, "levels": 0.1, "replicates": 100}, "more failed"),
        ("interval", {"levels": 5}, "between 0 and 1"),
        ("interval", {"levels": "0.05"}, "level must be a finite number"),
        ("interval", {"levels": []}, "at least one level"),
        ("interval", {"values": np.nan}, "value must be a finite number"),
        ("interval", {"relative_error": 0}, "relative_error must be"),
        ("interval", {"parameters": 0}, "parameters must be"),
    ],
)
def test_what_is_out_of_reach_is_refused(model, options, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        critical(model, 50, **options)


@pytest.mark.parametrize("n", [20, 10**6])
def test_an_alternative_with_no_effect_is_the_null(n):
    null = {"alternative": "spike", "effect": 0}
    (law,) = critical("interval", n, settings=null, levels=0.5, replicates=20).laws
    assert len(law.plain) == 20 and law.far == (n > 20)


def test_aic_and_bic_count_the_parameters_of_a_users_unit():
    sinusoid = CHANGE_POINT.replace("change_point.py:change_point", "sinusoid.py:sinusoid")
    penalties = critical(sinusoid, 10, levels=0.5, replicates=20).penalties.set_index("criterion")
    assert penalties["c"]["BIC"] == pytest.approx(3 / 2)  # a frequency and two amplitudes
