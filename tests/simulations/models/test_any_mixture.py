import numpy as np
import pytest
from scipy import stats

import simulations
from analysis.experiments.mixture_families import sections
from analysis.report import Table
from oracles import count_mixtures
from oracles.normal_mixture import bounded_tied_ratio
from simulations import models
from simulations.modelling.true_mixtures import Counted
from simulations.reporting import read_run


def mixture(**settings):
    return models.build("mixture", settings)


@pytest.mark.parametrize(
    ("settings", "n"),
    [({}, 3000), ({"bound": 3.0}, 60), ({"family": "binomial", "trials": 6}, 300), ({"components": 2}, 100)],
)
def test_counts_reach_what_brute_force_does(settings, n):
    model, generator = mixture(**settings), np.random.default_rng(10)
    samples = [model.draw(n, generator) for _ in range(6)]
    for sample in sorted(samples, key=lambda one: model.search(one).value)[::5]:
        z, counts = sample
        means, trials = model.true_mixture.means[:, 0], model.trials or 0
        expected = count_mixtures.gain(z[:, 0], counts, means, trials, model.bound or np.inf, places=4)
        assert model.search(sample).value == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("mean", "value", "added"), [(2, 30, 1), (40, 0, 1), (20, 0, 40)])
def test_a_few_far_counts_among_a_billion_get_a_component(mean, value, added):
    values = np.arange(100.0)
    counts = np.rint(1e9 * stats.poisson.pmf(values, mean)) + added * (values == value)
    found = mixture().search(Counted(values[counts > 0], counts[counts > 0]))
    planted = np.log1p(added / 1e9 * stats.poisson.pmf(values, value) / stats.poisson.pmf(values, mean))
    assert found.value == pytest.approx(counts @ planted - added, abs=0.05)
    rare = found.witness.larger.weights.argmin()
    assert found.witness.larger.means[rare, 0] == pytest.approx(value, abs=0.2)


def test_at_the_largest_n_the_value_is_that_of_the_score_process():
    model, generator = mixture(family="binomial"), np.random.default_rng(11)
    for _ in range(20):
        z, counts = sample = model.draw(10**15, generator)
        expected = count_mixtures.score_limit(z[:, 0], counts, np.linspace(0, 10, 1000), 10)
        assert counts.sum() == 10**15 and model.search(sample).value == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("trials", [2, 3])
def test_few_trials_have_their_chi_bar_law(trials):
    model, generator = mixture(family="binomial", trials=trials), np.random.default_rng(12)
    values = np.array([model.replicate(10**12, generator).value for _ in range(400)])
    for level in (1e-4, 0.3, 1.5):
        chance = count_mixtures.chi_bar_tail(level, trials)
        assert stats.binomtest(int((values > level).sum()), len(values), chance).pvalue > 0.001


def test_a_rare_true_component_is_not_taken_for_the_surplus_one():
    model = mixture(truth={"parameters": [2, 30], "weights": [1, 1e-8]})
    outcome = model.replicate(10**12, np.random.default_rng(13))
    np.testing.assert_allclose(outcome.witness.smaller.means[:, 0], [2, 30], rtol=0.01)
    assert outcome.value < 8


def test_a_bound_on_normal_means_matches_a_general_optimiser():
    model = mixture(family="normal", covariance="tied", bound=0.6)
    for z in np.random.default_rng(14).standard_normal((4, 200)):
        found = model.search(z)
        assert np.abs(found.witness.larger.means).max() <= 0.6 + 1e-12
        assert found.value == pytest.approx(bounded_tied_ratio(z, 0.6), abs=0.02)


# Each family's parameters of two components, and the laws that they stand for.
LAWS = {
    "poisson": ([1, 6], [stats.poisson(1), stats.poisson(6)]),
    "binomial": ([0.2, 0.7], [stats.binom(10, 0.2), stats.binom(10, 0.7)]),
    "negative-binomial": ([[2, 0.5], [20, 0.1]], [stats.nbinom(2, 1 / 2), stats.nbinom(10, 1 / 3)]),
    "categorical": ([[0.9, 0.1], [0.3, 0.7]], [stats.bernoulli(0.1), stats.bernoulli(0.7)]),
    "normal": ([[0, 1], [6, 2]], [stats.norm(0, 1), stats.norm(6, 2)]),
    "t": ([[0, 1], [9, 2]], [stats.t(5, 0, 1), stats.t(5, 9, 2)]),
    "lognormal": ([[0, 1], [4, 0.5]], [stats.lognorm(1), stats.lognorm(0.5, scale=np.exp(4))]),
    "regression": ([[0, 3, 4], [30, 0, 1]], [stats.norm(0, 5), stats.norm(30, 1)]),
}


@pytest.mark.parametrize("family", LAWS)
def test_every_family_draws_its_truth_and_its_witnesses_attain_the_value(family):
    parameters, (first, second) = LAWS[family]
    model = mixture(family=family, truth={"parameters": parameters, "weights": [1, 3]})
    outcome = model.replicate(1500, np.random.default_rng(15))
    rows, counts = outcome.sample if isinstance(outcome.sample, Counted) else (outcome.sample, np.ones(1500))
    points = np.unique(rows[:, -1])[::3]
    seen = counts @ (rows[:, -1:] <= points) / 1500
    assert np.abs(seen - first.cdf(points) / 4 - 3 * second.cdf(points) / 4).max() < 0.05
    smaller, larger = outcome.witness.smaller, outcome.witness.larger
    assert (len(smaller.weights), len(larger.weights)) == (2, 3) and 0 <= outcome.value < 15
    gain = counts @ (larger.evaluate(rows)[0] - smaller.evaluate(rows)[0])
    assert outcome.value == pytest.approx(gain, abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"family": "gamma"}, "family must be one of"),
        ({"trials": 5}, "trials goes only"),
        ({"bound": 1.0}, "true component lies at 2"),
        ({"family": "negative-binomial", "bound": 9.0}, "bound needs"),
        ({"family": "binomial", "trials": 3, "components": 2}, "more trials"),
        ({"family": "categorical", "columns": 1}, "more columns"),
        ({"truth": {"parameters": [2, 2]}}, "all different"),
        ({"truth": {"parameters": [-1]}}, "true mean"),
        ({"truth": {"parameters": [1, 5], "weights": [1]}}, "1 weights"),
        ({"family": "normal", "truth": {"parameters": [0, 4]}}, "location, scale"),
        ({"family": "t", "covariance": "tied", "truth": {"parameters": [[0, 1], [4, 2]]}}, "equal scales"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        mixture(**settings)


def test_a_histogram_replays_and_has_its_section(tmp_path):
    study = simulations.Study("mixture", n=[100, 10**6, 10**15], replicates=5)
    rows = simulations.sweep(study, tmp_path, 1, progress=False)
    assert simulations.replay(tmp_path, n=1e15, replicate=1).table()["counts"].sum() == 10**15
    (section,) = sections(read_run(tmp_path))
    *_, table = (block for block in section.blocks if isinstance(block, Table))
    np.testing.assert_allclose(table.data["mean"], rows.groupby("n")["value"].mean())
