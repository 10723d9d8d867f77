"""The measure `generalisation`, data drawn under an alternative, and what a report makes of both."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import analysis
from analysis.delta import delta_table
from analysis.experiments.generalisation.table import generalisation_table
from analysis.experiments.power.table import power_with_error
from analysis.report.document import Table
from analysis.reporting import build_report
from asymptotics.networks.tanh import Network
from asymptotics.suprema.result import Supremum
from oracles import divergence as oracle
from simulations import Study, critical, load, models, replay, sweep
from simulations.model import Law
from simulations.modelling.regression import Regression
from simulations.reporting import read_run
from simulations.runner.streams import stream
from simulations.storage.migration import with_later_settings

SPIKE = {"alternative": "spike", "effect": 0.5}


def run(folder, **study):
    return sweep(Study(**study), folder, 1, progress=False)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("network", {}),
        ("network", {"inputs": "normal", "true_units": 1, "hidden": 3, "sigma": 0.3, "unknown_sigma": True}),
        ("interval", {"noise": "bernoulli", "true_units": 0}),
        ("steps", {"sigma": 2.0} | SPIKE),
        ("penalised", {"true_units": 1, "penalty": "decay"}),
    ],
)
def test_the_measure_is_n_times_the_divergence_of_the_witness(name, settings):
    model, n = models.build(name, settings | {"generalisation": True}), 200
    law, sigma = settings.get("inputs", "uniform"), settings.get("sigma", 1.0)
    truth = Network([2.0], [1.0], [0.0]) if settings.get("true_units") else Network.constant()
    if "alternative" in settings:
        height = 0.5 / math.sqrt(oracle.bell_square(1) / 600)
        truth = Network([300, 300], [height, -height], [1, -1])
    for replicate in range(2):
        found = model.replicate(n, stream(b"divergence", replicate))
        (x, y), fit = found.sample, found.witness
        fitted_sigma = math.sqrt(np.mean((y - fit(x)) ** 2)) if "unknown_sigma" in settings else sigma

        def pointwise(t, fit=fit, fitted_sigma=fitted_sigma):
            true, fitted = oracle.tanh_sum(truth, t), oracle.tanh_sum(fit, t)
            if "noise" in settings:
                return oracle.label_divergence(true, fitted)
            return oracle.normal_divergence(true, sigma, fitted, fitted_sigma)

        expected = oracle.average(
            pointwise, oracle.DENSITIES[law], oracle.REACH[law], oracle.around_units(truth, fit)
        )
        assert found.measures["generalisation"] == pytest.approx(n * expected, rel=1e-5)


class Wave(Regression):
    name, summary = "wave", ""

    @property
    def null_law(self):
        return Law("constant", "χ²")

    def parameters(self, n):
        return 1

    def search(self, sample):
        return Supremum(1.0, True, lambda x: 0.1 * np.sin(len(sample.x) * math.pi * x))


def test_any_subclass_has_both_features():
    found = Wave(generalisation=True).replicate(500, stream(b"wave", 0))
    assert found.measures == {"generalisation": pytest.approx(500 * 0.01 / 4), "capped": 0}
    assert set(found.measures) <= set(Wave.measures)
    assert (Wave().law.growth, Wave(**SPIKE).law.growth) == ("constant", None)


def test_every_regression_lists_the_measure():
    kinds = [kind for kind in models.available().values() if issubclass(kind, Regression)]
    assert kinds and all("generalisation" in kind.measures for kind in kinds)


def test_paired_samples_keep_their_values_when_the_measure_is_on(tmp_path):
    settings = {"generalisation": [False, True]}
    table = run(tmp_path, model="interval", n=300, replicates=5, settings=settings, paired=True)
    off, on = (analysis.select(table, with_generalisation=flag) for flag in (False, True))
    assert on["value"].to_numpy() == pytest.approx(off["value"].to_numpy())
    assert on["generalisation"].notna().all() and off["generalisation"].isna().all()


def test_a_replay_recomputes_the_measure_under_an_alternative(tmp_path):
    table = run(tmp_path, model="steps", n=50, replicates=2, settings=SPIKE | {"generalisation": True})
    assert replay(tmp_path, n=50, replicate=1).measures["generalisation"] == table["generalisation"][1]


def test_a_folder_from_before_these_settings_gives_the_same_table(tmp_path):
    new = run(tmp_path, model="regular", n=50, replicates=2)
    design = json.loads((tmp_path / "sweep.json").read_text())
    (entry,) = design["models"].values()
    entry["measures"] = []
    for name in ("generalisation", "alternative", "effect", "shrinking"):
        del entry["settings"][name]
    (tmp_path / "sweep.json").write_text(json.dumps(design))
    pd.testing.assert_frame_equal(load(tmp_path), new, check_like=True)


@pytest.mark.parametrize("settings", [{"generalisation": True}, SPIKE])
def test_far_samples_and_streams_give_way_to_a_whole_sample(settings):
    model = models.build("interval", settings)
    assert model.drawn(5 * 10**7) == "direct" and model.zoom is None and not model.reaches_tail(100)
    with pytest.raises(ValueError, match="far samples need effect = 0 and generalisation = false"):
        model.check(10**12)


@pytest.mark.parametrize(
    ("name", "settings", "limit"),
    [
        ("interval", SPIKE, 10**8),
        ("steps", {"noise": "bernoulli"}, 10**8),
        ("network", {"input_dimension": 2}, 10**6),
        ("hartigan", {"every_point": True}, 10**9),
    ],
)
def test_the_refusal_of_far_samples_quotes_the_largest_direct_n(name, settings, limit):
    model = models.build(name, settings)
    assert model.accepts(limit) and not model.accepts(limit + 1)
    with pytest.raises(ValueError, match=f"far samples need .* at most {limit:,}$"):
        model.check(10**12)


@pytest.mark.parametrize(("penalty", "strength"), [("decay", 3.0), ("conic-training", 2.0)])
def test_a_trained_fit_is_a_maximum_of_its_penalised_ratio(penalty, strength):
    model = models.build("penalised", {"true_units": 1, "penalty": penalty, "strength": strength})
    found = model.replicate(100, stream(b"trained", 0))
    (x, y), fit = found.sample, found.witness

    def objective(theta):
        a, b, c, d = *theta[:6].reshape(3, 2), theta[6]
        conic = 1 + (d**2 - b.sum() ** 2 / 2) / (b @ b) + (a - 1) @ (a - 1) + c @ c
        gain = np.sum((y - np.tanh(2 * x)) ** 2 - (y - np.tanh(np.outer(x, a) + c) @ b - d) ** 2)
        return (gain - strength * (theta @ theta if penalty == "decay" else conic)) / 2

    theta = np.r_[fit.a[:, 0], fit.b, fit.c, fit.d]
    assert objective(theta) == pytest.approx(found.value)
    assert -optimize.minimize(lambda t: -objective(t), theta).fun < found.value + 1e-3


def test_huge_weights_count_as_capped_only_if_they_act_between_the_inputs():
    model = models.build("network", {"generalisation": True})
    sample = model.draw(100, generator := stream(b"cap", 0))
    middle, slope = sample.x[40:42].mean(), 40 / np.diff(sample.x[40:42]).item()
    cancelling = Network([1, 1], [1e5, -1e5], [1e-6, 0])
    spike = Network([slope, slope], [1e5, -1e5], [1 - slope * middle, -1 - slope * middle])
    assert [model.measure_witness(sample, fit, generator)["capped"] for fit in (cancelling, spike)] == [0, 1]


def test_a_figure_is_marked_only_if_the_capped_fits_decide_it():
    usual = np.random.default_rng(0).gamma(4, size=400)
    capped = (np.arange(400) < 60).astype(float)
    rows = pd.DataFrame({"n": 100, "value": usual, "generalisation": usual, "capped": capped})
    rows.attrs["measures"] = ["generalisation", "capped"]
    marks = ["g_mean_capped", "g_median_capped", "g_q90_capped"]
    assert generalisation_table(rows)[marks].iloc[0].tolist() == [False, False, False]
    rows["generalisation"] += 1e7 * capped
    assert generalisation_table(rows)[marks].iloc[0].tolist() == [True, False, True]


@pytest.mark.parametrize("shape", ["smooth", "spike"])
def test_the_effect_is_the_root_mean_square_of_a_stock_signal(shape):
    settings = {"alternative": shape, "effect": 3.0, "sigma": 1e-9, "true_units": 1}
    for shrinking, size in ((False, 3.0), (True, 3.0 / 500)):
        x, y = models.build("interval", settings | {"shrinking": shrinking}).draw(250_000, stream(b"size", 0))
        assert math.sqrt(np.trapezoid((y - np.tanh(2 * x)) ** 2, x) / 2) == pytest.approx(size, rel=1e-3)


def test_the_power_of_the_regular_model_is_that_of_a_noncentral_chi_square(tmp_path):
    level = {"a": [], "b": [], "c": [], "d": 1.0}
    shifted = {"settings": {"alternative": level, "effect": [0, 5], "shrinking": True}}
    table = run(tmp_path, model="regular", n=30, replicates=700, settings={"sigma": 2.0}, parts=[{}, shifted])
    found, limit = analysis.power(table, level=0.1), stats.chi2.isf(0.1, 3)
    assert found["effect"].tolist() == [0, 5] and (found["se"] < 0.04).all()
    assert (abs(found["power"] - [0.1, stats.ncx2.sf(limit, 3, 2.5**2)]) < 3 * found["se"]).all()
    assert (abs(found["critical"] - limit / 2) < 3 * found["critical_se"]).all()
    with pytest.raises(ValueError, match="add effect = 0"):
        analysis.power(analysis.select(table, effect=5.0))
    with pytest.raises(ValueError, match="null was drawn under an alternative"):
        analysis.power(table, null=analysis.select(table, effect=5.0))


def test_the_error_of_power_includes_that_of_the_critical_value():
    generator, true = np.random.default_rng(0), stats.ncx2.sf(stats.chi2.isf(0.05, 3), 3, 6)
    samples = ((generator.noncentral_chisquare(3, 6, 2000), generator.chisquare(3, 300)) for _ in range(200))
    found = pd.DataFrame(power_with_error(*pair, 0.05) for pair in samples)
    assert found["power"].std() > 3 * math.sqrt(0.25 / 2000)  # which is all that the alternative's own gives
    assert 0.85 < found["se"].mean() / found["power"].std() < 1.25
    assert ((found["low"] <= true) & (true <= found["high"])).mean() > 0.92
    assert power_with_error(np.ones(500), np.arange(20.0), 0.05)["se"] == math.inf


def test_a_report_keeps_alternatives_out_of_the_null_sections(tmp_path):
    settings = {"alternative": "spike", "effect": [0, 1], "generalisation": True}
    table = run(tmp_path, model="interval", n="100,200,400", replicates=8, settings=settings, paired=True)
    assert len(delta_table(table)) == 1
    tables = {found.name: found.data for found in build_report(read_run(tmp_path)).all(Table)}
    null = analysis.means(analysis.select(table, effect=0.0))
    assert tables["summary"]["mean"].tolist() == null["mean"].tolist()
    assert all(tables[name]["curve"].nunique() == 1 for name in ("growth", "laws", "chi-square"))
    assert "sweep-differences" not in tables
    assert tables["test-power"]["power"].tolist() == analysis.power(table)["power"].tolist()
    assert (
        tables["generalisation"]["g_mean"].tolist()
        == analysis.means(table, "generalisation")["mean"].tolist()
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"effect": 1.0}, "need an alternative"),
        ({"alternative": "spike"}, "needs an effect"),
        ({"alternative": "wave", "effect": 1.0}, 'must be "smooth", "spike" or a network'),
        ({"alternative": {"a": [0], "b": [1], "c": [0]}, "effect": 1.0}, "alternative must be minimal"),
        ({"alternative": {"a": [[1, 2]], "b": [1], "c": [0]}, "effect": 1.0}, "has 2 input"),
        (SPIKE, "belongs to the null"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        critical("interval", 100, settings=settings)


@pytest.mark.parametrize(
    ("name", "old"),
    [
        ("regular", "sigma inputs noise unknown_sigma dimension"),
        ("residual-step", "sigma inputs noise unknown_sigma true_units truth"),
        ("penalised", "hidden true_units"),
    ],
)
def test_older_folders_gain_the_new_settings(name, old):
    today = models.build(name, {}).model_dump(mode="json")
    assert with_later_settings(name, {key: today[key] for key in old.split()}) == today
