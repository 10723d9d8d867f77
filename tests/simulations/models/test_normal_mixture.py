import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import simulations
from analysis.report import Table
from analysis.reporting import build_report
from asymptotics.suprema.hartigan import sup_hartigan
from oracles.normal_mixture import tied_ratio
from simulations import models
from simulations.reporting import read_run

TIED = models.build("normal-mixture", {"tied": True})


def log_likelihood(z, mixture):
    densities = stats.norm.pdf(z[:, None], mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0]))
    return np.log(densities @ mixture.weights).sum()


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 3), st.booleans(), st.integers(20, 500))
def test_the_witnesses_attain_the_value(seed, components, tied, n):
    model = models.build("normal-mixture", {"components": components, "tied": tied})
    z = model.draw(n, np.random.default_rng(seed))
    found = model.search(z)
    smaller, larger = found.witness.smaller, found.witness.larger
    assert (len(smaller.weights), len(larger.weights)) == (components, components + 1)
    assert found.value == pytest.approx(log_likelihood(z, larger) - log_likelihood(z, smaller), abs=1e-6)
    assert found.value >= 0 and not found.exact


def test_one_variance_matches_a_general_optimiser():
    samples = np.random.default_rng(1).standard_normal((12, 300))
    shortfalls = [tied_ratio(z) - TIED.search(z).value for z in samples]
    assert np.abs(shortfalls).mean() < 0.03


def test_it_keeps_up_with_hartigans_submodel_in_large_samples():
    for z in np.random.default_rng(2).standard_normal((12, 20_000)):
        assert TIED.search(z).value > sup_hartigan(stats.zscore(z)).value - 0.05


def test_samples_follow_the_true_density():
    model = models.build("normal-mixture", {"components": 3, "separation": 5.0})
    z = model.draw(5000, np.random.default_rng(3))
    assert stats.kstest(z, lambda t: stats.norm.cdf(t[:, None], [0, 5, 10]).mean(axis=1)).pvalue > 0.001
    np.testing.assert_allclose(model.true_density(z), stats.norm.pdf(z[:, None], [0, 5, 10]).mean(axis=1))


def test_memory_covers_the_peak():
    model = models.build("normal-mixture", {"components": 2})
    model.replicate(50, np.random.default_rng(4))
    tracemalloc.start()
    model.replicate(200_000, np.random.default_rng(4))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < model.memory(200_000) - model.memory(0)


@pytest.mark.parametrize(("n", "words"), [(9, "at least 10"), (10**8, "at most")])
def test_sizes_out_of_reach_are_refused(n, words):
    with pytest.raises(ValueError, match=words):
        simulations.Study("normal-mixture", n=n, replicates=1)


def test_the_report_gives_the_means(tmp_path):
    study = simulations.Study("normal-mixture", n=[30, 60], replicates=4, settings={"components": 2})
    rows = simulations.sweep(study, tmp_path, 1, progress=False)
    (table,) = (one for one in build_report(read_run(tmp_path)).all(Table) if one.name == "normal-mixture")
    np.testing.assert_allclose(table.data["mean"], rows.groupby("n")["value"].mean())
    assert "lower bound" not in str(table.rows)
