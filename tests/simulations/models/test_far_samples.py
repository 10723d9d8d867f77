"""The models' far samplers, as a sweep runs them."""

import numpy as np
import pytest

import simulations
from analysis.experiments.far.table import agreement, pairs, refinement_gains
from analysis.reporting import build_report
from simulations import Study, models
from simulations.reporting import read_run


def test_far_and_direct_samples_agree_and_the_report_says_so(tmp_path):
    parts = [
        {"model": "interval", "replicates": 2000},
        {"model": "bell", "replicates": 200},
        {"model": "network", "replicates": 100},
    ]
    study = Study(parts=parts, n=10**4, settings={"sampler": ["direct", "far"]}, seed=1)
    table = simulations.sweep(study, tmp_path, progress=False)
    found = agreement(list(pairs(table)))
    assert len(found) == 3
    assert (found["difference"].abs() < 3 * found["se"]).all()
    assert (found["p"] > 0.005).all()

    shifted = table.assign(value=table["value"] + 1.0 * (table["drawn"] == "far"))
    assert (agreement(list(pairs(shifted)))["finding"] == "beyond").all()
    assert "Far samples" in [section.title for section in build_report(read_run(tmp_path)).sections]


def test_a_refined_sweep_measures_what_the_default_misses(tmp_path):
    table = simulations.sweep(Study("bell", n=1e9, replicates=20, settings={"refinement": 2}), tmp_path)
    (row,) = refinement_gains(table).itertuples()
    assert (row.n, row.refinement, row.replicates) == (10**9, 2, 20)
    assert 0 <= row.gain < 0.2


@pytest.mark.parametrize("name", ["interval", "bell", "network"])
def test_the_spike_attains_the_value_on_the_scale_of_sigma(name):
    unit, scaled = (
        models.build(name, {"sigma": sigma}).replicate(10**30, np.random.default_rng(2))
        for sigma in (1.0, 3.0)
    )
    x, residual, fitted = scaled.sample
    in_window = fitted @ (residual - fitted / 2) / 9
    assert scaled.value == unit.value
    assert scaled.exact == (name == "interval")
    if name == "network":  # the rest of the sample adds to it
        assert 0 < scaled.value - in_window < 12
    else:
        assert in_window == pytest.approx(scaled.value, abs=1e-3)
    if not scaled.exact:
        assert scaled.witness(x) == pytest.approx(fitted, abs=1e-6)


def test_a_far_tail_matches_plain_far_replicates():
    bell, generator, n = models.build("bell", {}), np.random.default_rng(3), 10**8
    values = np.array([bell.replicate(n, generator).value for _ in range(200)])
    aim = np.quantile(values, 0.7)
    draws = [bell.tail_replicate(n, generator, aim) for _ in range(120)]
    assert np.mean([draw.measures["weight"] * (draw.value > aim) for draw in draws]) == pytest.approx(
        0.3, abs=0.11
    )


@pytest.mark.parametrize(
    ("name", "settings", "n", "cause"),
    [
        ("interval", {"noise": "bernoulli"}, 10**20, "gaussian noise of known sigma"),
        ("interval", {"unknown_sigma": True, "sampler": "far"}, 10**5, "gaussian noise of known sigma"),
        ("interval", {"sampler": "far"}, 9999, "at least 10,000"),
        ("interval", {"sampler": "direct"}, 10**20, "at most 1,000,000,000"),
        ("bell", {"bound": 4.0}, 10**20, "unbounded weights"),
        ("network", {"hidden": 3}, 10**20, "hidden = true_units"),
        ("network", {"input_dimension": 2}, 10**20, "one input"),
        ("network", {"hidden": 3, "true_units": 1, "sigma": 50.0}, 10**20, "sigma of at most"),
    ],
)
def test_other_settings_state_their_limit(name, settings, n, cause):
    with pytest.raises(ValueError, match=cause):
        Study(name, n=n, replicates=1, settings=settings)
