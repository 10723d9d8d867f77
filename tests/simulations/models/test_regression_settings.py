"""Noise, unknown sigma, bounds, unit types and input laws as settings of the regression models."""

import json
import pickle

import numpy as np
import pytest
from scipy import special, stats

import asymptotics as asy
import simulations
from analysis.comparisons import compare_chi2
from analysis.figures.references import parameter_count, reference_laws
from analysis.tables import curves
from analysis.wording import subject
from simulations import models
from simulations.runner.streams import stream
from simulations.sweeps.replay.rebuilding import replay

LABELS = {"noise": "bernoulli"}
RADIAL = {"centres": [[0.0, 0.5]], "b": [2.0], "widths": [0.5]}
CASES = [
    ("interval", LABELS),
    ("interval", {"unknown_sigma": True, "sigma": 3.0, "true_units": 1}),
    ("steps", LABELS),
    ("steps", {"unknown_sigma": True, "hidden": 3}),
    ("residual-step", {"unknown_sigma": True, "true_units": 1}),
    ("regular", {"unknown_sigma": True}),
    ("bell", LABELS | {"true_units": 1}),
    ("bell", {"bound": 3.0}),
    ("network", LABELS | {"upper": True}),
    ("network", LABELS | {"bound": 3.0, "true_units": 1}),
    ("network", {"unit": "rbf", "true_units": 1}),
    ("network", {"unit": "relu", "true_units": 2, "hidden": 3}),
    ("network", {"unit": "relu", "truth": {"a": [1, -1], "b": [1, 1], "c": [0, 0]}}),
    ("network", {"unit": "rbf", "input_dimension": 2, "truth": RADIAL, "inputs": "disc"}),
    ("network", {"input_dimension": 3, "true_units": 1, "unknown_sigma": True, "restarts": 1}),
]


def log_ratio(settings, y, fitted, true):
    if settings.get("noise") == "bernoulli":
        return np.sum(special.log_expit((2 * y - 1) * fitted) - special.log_expit((2 * y - 1) * true))
    before, after = np.sum((y - true) ** 2), np.sum((y - fitted) ** 2)
    return len(y) / 2 * np.log(before / after) if settings.get("unknown_sigma") else (before - after) / 2


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_a_stored_value_is_the_likelihood_of_its_replayed_witness(name, settings, tmp_path):
    study = simulations.Study(name, settings=settings, n=60, replicates=1)
    (value,) = simulations.sweep(study, tmp_path, workers=1, progress=False)["value"]
    again = replay(tmp_path, n=60, replicate=0)
    x, y = again.sample
    assert value == pytest.approx(
        log_ratio(settings, y, again.witness(x), again.model.true_network(x)), abs=1e-5
    )
    assert again.measures.get("upper", np.inf) >= value - 1e-6
    assert json.dumps(again.to_json()) and again.plot().axes
    if "bound" in settings:
        assert max(abs(again.witness.a).max(), abs(again.witness.c).max()) <= settings["bound"] + 1e-9


def test_labels_have_the_truth_as_their_log_odds():
    x, y = models.build("network", LABELS | {"true_units": 1}).draw(20_000, stream(b"labels", 0))
    chance = special.expit(np.tanh(2 * x))
    for part in np.split((y - chance) / np.sqrt(chance * (1 - chance)), 4):
        assert abs(part.sum()) < 4 * np.sqrt(len(part))


@pytest.mark.parametrize(
    ("inputs", "statistic", "law"),
    [
        ("uniform", lambda x: abs(x).max(axis=1) ** 3, stats.uniform()),
        ("normal", lambda x: (x**2).sum(axis=1), stats.chi2(3)),
        ("disc", lambda x: (x**2).sum(axis=1) ** 1.5, stats.uniform()),
    ],
)
def test_several_inputs_follow_their_law(inputs, statistic, law):
    x, _ = models.build("network", {"inputs": inputs, "input_dimension": 3}).draw(4000, stream(b"x", 0))
    assert stats.kstest(statistic(x), law.cdf).pvalue > 0.001 and abs(x.mean(axis=0)).max() < 0.06


def test_unknown_sigma_gives_the_regular_model_its_beta_law():
    model = models.build("regular", {"unknown_sigma": True, "sigma": 9.0})
    values = np.array([model.replicate(8, stream(b"beta", r)).value for r in range(500)])
    assert stats.kstest(1 - np.exp(-2 * values / 8), stats.beta(1.5, 2.5).cdf).pvalue > 0.001


def two_values(n, generator, settings):
    return generator.integers(2, size=n)


def test_ties_in_own_inputs_are_not_scanned_as_distinct():
    model = models.build("steps", {"inputs": two_values})
    x, y = model.draw(200, stream(b"ties", 0))
    best = sum(y[x == level].sum() ** 2 / (2 * np.sum(x == level)) for level in (0, 1))
    assert model.replicate(200, stream(b"ties", 0)).value == pytest.approx(best)
    assert model.zoom is None and model.law.growth is None


def test_a_file_of_inputs_travels_with_the_model_and_no_folder_runs_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file, mark = tmp_path / "laws.py", tmp_path / "ran"
    file.write_text(
        f"open({str(mark)!r}, 'w').close()\ndef cauchy(n, g, s):\n    return g.standard_cauchy(n)\n"
    )
    study = simulations.Study("interval", settings={"inputs": f"{file}:cauchy"}, n=30, replicates=2)
    table = simulations.sweep(study, "out", progress=False)
    assert table["value"].notna().all() and set(table["inputs"]) == {"laws.py:cauchy"}

    file.write_text(file.read_text() + "# so that no loaded copy serves\n")
    mark.unlink()
    with pytest.raises(ValueError, match="holds no code"):
        replay("out", n=30, replicate=0)
    assert len(simulations.load("out")) == 2 and not mark.exists()

    file.unlink()
    model = study.cells[0].model
    assert pickle.loads(pickle.dumps(model)).replicate(30, stream(b"", 0)) == model.replicate(
        30, stream(b"", 0)
    )


@pytest.mark.parametrize(
    ("name", "settings", "n", "cause"),
    [
        ("steps", LABELS | {"sigma": 2.0}, 50, "has no sigma"),
        ("steps", LABELS | {"unknown_sigma": True}, 50, "has no sigma"),
        ("steps", {"unknown_sigma": True}, 5, "must exceed the 5 fitted"),
        ("interval", LABELS, 1e9, "held whole"),
        ("interval", {"inputs": "disc"}, 50, "input_dimension of 2"),
        ("interval", {"inputs": "gaussian"}, 50, "inputs must be"),
        ("interval", {"inputs": "absent.py:law"}, 50, "does not exist"),
        ("interval", {"inputs": lambda n, generator, settings: 0}, 50, "lambda"),
        ("regular", LABELS, 50, "least squares"),
        ("residual-step", LABELS, 50, "no residuals"),
        ("bell", LABELS | {"upper": True, "true_units": 1}, 50, "upper needs"),
        ("network", {"upper": True, "input_dimension": 2}, 50, "upper needs"),
        ("network", {"restarts": 1, "unit": "rbf"}, 50, "restarts needs"),
        ("network", {"unit": "relu", "bound": 2.0}, 50, "only to tanh"),
        ("network", {"unit": "relu", "truth": {"a": [1, 2], "b": [1, 1], "c": [1, 2]}}, 50, "minimal"),
        ("network", {"unit": "relu", "truth": asy.Network([1], [1], [0])}, 50, "truth has tanh units"),
        ("network", {"truth": asy.ReLUNetwork([1], [1], [0])}, 50, "truth has relu units"),
        ("network", {"unit": "rbf", "bound": 2.0}, 50, "only to tanh"),
        ("network", {"true_units": 1, "bound": 1}, 50, "beyond bound"),
        ("network", {"truth": RADIAL, "input_dimension": 2}, 50, "truth has rbf units"),
        ("network", {"truth": asy.RBFNetwork(**RADIAL), "unit": "rbf"}, 50, "must have one input"),
        ("network", {"input_dimension": 2}, 1e7, "with several inputs"),
    ],
)
def test_senseless_settings_are_refused(name, settings, n, cause):
    with pytest.raises(ValueError, match=cause):
        simulations.Study(name, settings=settings, n=n, replicates=1)


def test_gaussian_laws_are_kept_from_other_settings(tmp_path):
    parts = [{"settings": given} for given in ({}, LABELS, {"unknown_sigma": True}, {"inputs": two_values})]
    study = simulations.Study("interval", parts=parts, n=20, replicates=1)
    found = [settings for settings, _ in curves(simulations.sweep(study, tmp_path, progress=False))]
    assert [bool(reference_laws(settings)) for settings in found] == [True, False, False, False]
    assert ["Gumbel" in model.law.formula for model in study.models.values()] == [True, False, False, False]
    assert subject(found[1]) == "Interval scan, Bernoulli noise"
    assert parameter_count({"model": "network", "hidden": 2, "input_dimension": 10}) == 25


def test_a_study_file_finds_its_law_and_a_replay_takes_it_again(tmp_path):
    (tmp_path / "laws.py").write_text("def flat(n, g, s):\n    return g.random(n)\n")
    text = 'model = "steps"\nn = 30\nreplicates = 1\nsettings = { inputs = ["normal", "laws.py:flat"] }'
    (tmp_path / "study.toml").write_text(text)
    table = simulations.sweep(tmp_path / "study.toml", tmp_path / "out", progress=False)
    again = replay(tmp_path / "out", n=30, replicate=0, settings={"inputs": f"{tmp_path}/laws.py:flat"})
    assert again.value == table["value"].iloc[1] and again.sample.x.min() > 0


def test_a_summary_keeps_a_setting_that_shares_a_name_with_its_columns(tmp_path):
    study = simulations.Study("interval", settings={"noise": ["gaussian", "bernoulli"]}, n=30, replicates=5)
    summary = compare_chi2(simulations.sweep(study, tmp_path, progress=False), 3)
    assert summary["noise_setting"].tolist() == ["gaussian", "bernoulli"]
