"""The contract that every file in simulations/models must meet, and the samples that they draw."""

import pickle

import numpy as np
import pytest
from scipy import stats

from simulations import models
from simulations.runner.streams import stream
from simulations.storage.store import SCHEMA

CASES = [(name, {}) for name in models.available()] + [
    ("interval", {"sigma": 1e-3, "true_units": 2, "inputs": "normal"}),
    ("steps", {"hidden": "sqrt", "sigma": 5.0}),
    ("bell", {"upper": True, "true_units": 1, "centres": 2, "widths": 8}),
    ("network", {"upper": True, "restarts": 2, "sigma": 0.1}),
    ("network", {"upper": True, "hidden": 1}),
    ("network", {"true_units": 1, "hidden": 3}),
]
# ARMA's likelihood has an oracle and tests of its own.
SEARCHES = [case for case in CASES if models.build(*case).is_supremum and case[0] != "arma"]


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_a_replicate_keeps_the_contract(name, settings):
    model = models.build(name, settings)
    outcome = model.replicate(60, stream(b"contract", 0))
    assert outcome.value >= 0
    # A measure with a setting of its own name is optional, and only far samples have `unrefined`.
    expected = {measure for measure in model.measures if getattr(model, measure, True)}
    with_generalisation = {"generalisation_se", "capped", "log_ratio"}
    assert set(outcome.measures) == expected - {"unrefined"} - with_generalisation
    assert outcome.measures.get("upper", np.inf) >= outcome.value - 1e-6
    assert outcome.measures.get("restarts", 0) <= outcome.measures.get("upper", np.inf)
    # A worker in another process gets the model this way.
    assert pickle.loads(pickle.dumps(model.replicate))(60, stream(b"contract", 0)) == outcome


@pytest.mark.parametrize(("name", "settings"), SEARCHES)
def test_a_supremum_is_the_log_likelihood_ratio_of_its_witness(name, settings):
    model = models.build(name, settings)
    sample = model.draw(60, stream(b"contract", 0))
    witness = model.search(sample).witness
    if name == "hartigan":
        ratio = np.log(
            1 - witness.weight + witness.weight * np.exp(witness.mean * sample - witness.mean**2 / 2)
        ).sum()
    else:
        truth, fitted = (stats.norm(f(sample.x), model.sigma) for f in (model.true_network, witness))
        ratio = (fitted.logpdf(sample.y) - truth.logpdf(sample.y)).sum()
    # The scans' replicates draw no inputs and build no witness.
    assert model.replicate(60, stream(b"contract", 0)).value == pytest.approx(ratio, abs=1e-6)


@pytest.mark.parametrize("name", models.available())
def test_a_model_describes_itself_and_runs_every_small_n_that_it_accepts(name):
    model = models.build(name, {})
    fields = type(model).model_fields
    assert model.summary and model.law.formula
    assert all(field.description for field in fields.values())
    assert not {*fields, *model.measures} & {"model", *SCHEMA.names}
    assert model.key == name + "{}"
    for n in (1, 2, 3):
        try:
            model.check(n)
        except ValueError:
            continue
        assert np.isfinite(model.replicate(n, stream(b"small", n)).value)


@pytest.mark.parametrize(("inputs", "law"), [("uniform", stats.uniform(-1, 2)), ("normal", stats.norm())])
def test_samples_follow_the_settings(inputs, law):
    model = models.build("network", {"inputs": inputs, "sigma": 0.1, "true_units": 2})
    x, y = model.draw(5000, stream(b"law", 0))
    assert np.all(np.diff(x) > 0)
    assert stats.kstest(x, law.cdf).pvalue > 0.001
    residual = y - (np.tanh(4 * (x + 0.5)) - np.tanh(4 * (x - 0.5)))
    assert stats.kstest(residual, stats.norm(0, 0.1).cdf).pvalue > 0.001
    largest = [model.draw(3, stream(b"law", r)).x[-1] for r in range(1000)]
    assert stats.kstest(largest, lambda t: law.cdf(t) ** 3).pvalue > 0.001


def test_the_regular_model_is_chi_square_whatever_sigma():
    model = models.build("regular", {"dimension": 4, "sigma": 7.0})
    doubled = [2 * model.replicate(30, stream(b"regular", r)).value for r in range(1000)]
    assert stats.kstest(doubled, stats.chi2(4).cdf).pvalue > 0.001
