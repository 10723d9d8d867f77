"""The test of a network's size: its statistics, its draws, its predictor and its estimates."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from asymptotics.networks.tanh import Network
from asymptotics.selection.networks import NetworkLadder
from asymptotics.selection.networks.penalised import jacobian
from asymptotics.selection.networks.scores import Scores, _shapes, free_tangents
from asymptotics.selection.networks.targets import residual_limit
from asymptotics.selection.tally import tally
from oracles.network_scores import score_statistic, tangents
from simulations import models

SIGNALS = {
    "none": (0, np.zeros_like),
    "unit": (1, lambda x: 2 * np.tanh(3 * x)),
    "bump": (2, lambda x: 6 * (np.tanh(60 * (x + 0.05)) - np.tanh(60 * (x - 0.05)))),
}
UNIT = SIGNALS["unit"][1]


def regression(signal, seed, n=150):
    generator = np.random.default_rng(seed)
    x = np.linspace(-1, 1, n)
    return x, signal(x) + generator.standard_normal(n)


def labels(seed, n=200):
    x = np.linspace(-1, 1, n)
    return x, np.where(np.random.default_rng(seed).random(n) < special.expit(UNIT(x)), 7.0, 3.0)


def rejects(ladder, size, seed=0):
    """The test's decision, without the draws' searches for a ratio, which it does not use."""
    generator, null = np.random.default_rng(seed), ladder.null(size)
    noise = null.fit.noise
    values = (null.evidence(noise.sample(generator) - noise.mean) for _ in range(19))
    return tally(null.observed.evidence, values, 19, 0.05).p_value <= 0.05


def selected(ladder):
    return next(size for size in range(ladder.largest) if not rejects(ladder, size))


def output(network, x):
    return np.tanh(np.outer(x, network.a) + network.c) @ network.b + network.d


@pytest.mark.parametrize("outlier", [0, 30])
def test_the_statistic_is_twice_the_likelihood_gap(outlier):
    x, y = regression(UNIT, 2)
    y[40] += outlier
    ladder, generator = NetworkLadder(x, y), np.random.default_rng(3)
    residuals = [y - output(ladder.fitted(size).model, x) for size in range(4)]
    values = [stats.norm.logpdf(e, scale=np.sqrt(np.mean(e**2))).sum() for e in residuals]
    assert ladder.family == "normal"
    for size in (0, 1, 2):
        null = ladder.null(size)
        assert ladder.fitted(size)[1:3] == pytest.approx((values[size], 3 * size + 2))
        assert null.observed.ratio == pytest.approx(2 * (values[size + 1] - values[size]), abs=1e-6)
        assert min(*null.observed, null.draw(generator).evidence, null.draw_ratio(generator)) >= 0


def both_statistics(null, seed):
    return null.draw_ratio(np.random.default_rng(seed)), null.draw(np.random.default_rng(seed)).evidence


def test_a_draw_has_the_ratio_and_evidence_of_its_sample():
    x, y = regression(UNIT, 2)
    null = pickle.loads(pickle.dumps(NetworkLadder(x, y).null(1)))
    samples = (null.fit.noise.sample(np.random.default_rng(seed)) for seed in range(7))
    as_data = [NetworkLadder(x, sample).null(1).observed for sample in samples]
    drawn = [both_statistics(null, seed) for seed in range(7)]
    # A draw's search has other starts, and its evidence is refitted only to first order.
    assert (np.median(np.abs(np.divide(drawn, as_data) - 1), axis=0) < 0.1).all()


def test_a_draw_with_several_inputs_gains_at_least_what_a_linear_trend_does():
    x, y = np.split(np.random.default_rng(0).standard_normal((200, 4)), [3], axis=1)
    null = NetworkLadder(x, y[:, 0]).null(0)
    for seed in range(3):
        sample = null.fit.noise.sample(np.random.default_rng(seed))
        left = np.linalg.lstsq(np.c_[np.ones(200), null.x], sample)[1][0]
        assert null.draw_ratio(np.random.default_rng(seed)) >= 200 * np.log(200 * sample.var() / left)


def test_a_two_valued_target_gets_the_bernoulli_likelihood():
    x, y = labels(0)
    ladder = NetworkLadder(x, y)
    for size in (0, 1):
        chance = special.expit(output(ladder.fitted(size).model, x))
        value = stats.bernoulli.logpmf(y == 7, chance).sum()
        assert ladder.fitted(size)[1:3] == pytest.approx((value, 3 * size + 1))
    assert (ladder.family, selected(ladder)) == ("bernoulli", 1)
    assert_allclose(ladder.predictor(0)(x), y.mean())
    assert np.abs(ladder.predictor(1)(x) - 3 - 4 * special.expit(UNIT(x))).mean() < 0.3
    null, generator = ladder.null(1), np.random.default_rng(0)
    samples = np.array([null.fit.noise.sample(generator) for _ in range(1000)])
    assert (samples.sum(axis=1) == (y == 7).sum()).all()
    assert_allclose(3 + 4 * samples.mean(axis=0), ladder.predictor(1)(x), atol=0.25)
    assert min(both_statistics(null, 1)) > 0


@pytest.mark.parametrize("inputs", [1, 3])
def test_the_scan_agrees_with_the_definition(inputs):
    generator = np.random.default_rng(inputs)
    x = np.round(generator.normal(size=(60, inputs)), 1)  # with ties
    network = Network(generator.normal(size=(1, inputs)), [1.5], [0.3])
    residual, (variance, information) = generator.normal(size=60), generator.uniform(0.2, 2, (2, 60))
    scores = Scores(
        x, network.a, free_tangents(jacobian(network, x), information, np.zeros(inputs + 3)), information
    )
    directions, found = scores._scanned(scores.cleared(residual), variance)
    derivatives, bins = tangents(network.a, network.b, network.c, x), 60 if inputs == 1 else 32
    for row in {0, len(directions) - 1}:
        places = ((stats.rankdata(x @ directions[row]) - 0.5) / 60 * bins).astype(int)
        candidates = _shapes(bins).values[::3, places]
        slow = np.array(
            [score_statistic(g, residual, variance, derivatives, information) for g in candidates]
        )
        usable = np.ptp(candidates, axis=1) > 0.1
        assert_allclose(found[row, ::3][usable], slow[usable], rtol=1e-3, atol=1e-6)


def test_the_limit_on_residuals_solves_its_equation():
    residual = np.r_[np.random.default_rng(0).lognormal(size=198), 1e3, -1e9]
    limit = residual_limit(residual)
    assert np.minimum(residual**2, limit**2).sum() == pytest.approx(np.log(200) * limit**2)
    assert 1 < limit < 100


def test_draws_keep_the_skewness_and_the_changing_scale():
    x, generator = np.linspace(-1, 1, 2000), np.random.default_rng(5)
    noise = NetworkLadder(x, (generator.exponential(size=2000) - 1) * np.exp(x)).null(0).fit.noise
    left, right = np.split(noise.sample(generator) - noise.mean, 2)
    assert right.std() / left.std() == pytest.approx(np.e, rel=0.2)
    assert min(stats.skew(left), stats.skew(right)) > 1


@pytest.mark.parametrize(("noise", "n"), [("one-row", 60), ("rare", 150), ("skewed-lognormal", 100)])
def test_noise_is_seldom_taken_for_a_unit(noise, n):
    model, generator = models.build("size-network", {"noise": noise}), np.random.default_rng(0)
    rejected = sum(rejects(NetworkLadder(*model.data(n, generator)), 0, seed) for seed in range(100))
    assert rejected <= 11  # a test of size 5% exceeds this once in 200 times


@pytest.mark.parametrize("outlier", [30, 1e6])
@pytest.mark.parametrize("signal", SIGNALS)
def test_a_gross_outlier_neither_adds_a_unit_nor_hides_one(signal, outlier):
    units, function = SIGNALS[signal]
    rejected = 0
    for seed in range(3):
        x, y = regression(function, seed)
        y[30] += outlier
        ladder = NetworkLadder(x, y)
        assert all(rejects(ladder, size, seed) for size in range(units))
        assert np.sqrt(np.mean((ladder.predictor(units)(x) - function(x)) ** 2)) < 0.5
        assert ladder.cautions(units)[0].startswith("Outliers: 1 of 150")
        rejected += rejects(ladder, units, seed)
    assert rejected <= 1  # a valid test errs twice in three less than once in 100 times


@pytest.mark.parametrize(("units", "function"), [SIGNALS["unit"], SIGNALS["bump"], (1, np.negative)])
def test_a_target_without_noise_gets_its_own_size(units, function):
    x = np.linspace(-1, 1, 200)
    ladder = NetworkLadder(x, function(x))
    assert selected(ladder) == units and "exact" in ladder.cautions(units)[0]
    assert both_statistics(ladder.null(units), 0) == (0, 0)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="constant"):
        NetworkLadder(np.arange(30.0), np.ones(30))
    with pytest.raises(ValueError, match="names"):
        NetworkLadder(np.arange(30.0), np.arange(30.0), ["a", "b"])


def test_a_narrow_bump_is_detected_against_no_unit():
    assert rejects(NetworkLadder(*regression(lambda x: SIGNALS["bump"][1](x) / 4, 7, n=400)), 0)


def test_a_saturated_unit_does_not_pass_for_a_fit_to_a_few_cells():
    generator = np.random.default_rng(0)
    flags, dose, noise = generator.integers(2, size=(200, 2)), np.arange(200) % 3, generator.normal(size=200)
    assert selected(NetworkLadder(flags, 2 * (flags[:, 0] != flags[:, 1]) + noise)) == 2
    assert selected(NetworkLadder(dose, 3 * (dose != 1) + noise)) == 2


def skewed_table(seed, n):
    generator = np.random.default_rng(seed)
    x = generator.lognormal(size=(n, 4))
    return x, 10 * x.sum(axis=1) * generator.lognormal(0, 0.5, n)


@pytest.mark.parametrize("seed", range(3))
def test_every_size_is_safe_on_new_rows_of_a_skewed_table(seed):
    (x, y), (new_x, new_y) = skewed_table(seed, 200), skewed_table(9, 2000)
    ladder, line = NetworkLadder(x, y), np.linalg.lstsq(np.c_[np.ones(200), x], y)[0]
    least_squares = np.linalg.norm(line[0] + new_x @ line[1:] - new_y)
    for size in range(1, 5):
        predictor = pickle.loads(pickle.dumps(ladder.predictor(size)))
        assert predictor.network.hidden == size
        assert np.linalg.norm(predictor(new_x) - new_y) < 1.25 * least_squares


def test_row_order_and_units_change_nothing():
    x, y = skewed_table(0, 120)
    order, scales = np.random.default_rng(1).permutation(120), np.array([1e-3, 1, 50, 1e4])
    plain, changed = NetworkLadder(x, y), NetworkLadder(x[order] * scales + 7, 1e3 * y[order] - 5)
    assert_allclose(changed.predictor(1)(x * scales + 7), 1e3 * plain.predictor(1)(x) - 5, rtol=1e-5)
    assert changed.null(0).observed.evidence == pytest.approx(plain.null(0).observed.evidence)
    one, other = (ladder.estimates(1, np.random.default_rng(0))[:4] for ladder in (plain, changed))
    for before, after, scale in zip(one, other, scales, strict=True):
        assert_allclose(scale * np.array(after[3:]), before[3:], rtol=1e-4)


def test_standard_errors_match_the_scatter_of_the_estimates():
    generator, x = np.random.default_rng(0), np.linspace(10, 30, 200)
    u = (x - 20) / 10
    samples = 5 * (1 - UNIT(u) + np.exp(u) / 2 * generator.standard_normal((50, 200)))
    found = [NetworkLadder(x, y, ["dose"]).estimates(1, generator) for y in samples]
    assert [estimate[:3] for estimate in found[0]] == [
        (1, "dose", "slope"),
        (1, None, "bias"),
        (1, None, "output weight"),
        (None, None, "intercept"),
        (None, None, "σ"),
    ]
    values, errors = np.array([[estimate[3:] for estimate in each] for each in found]).T
    assert_allclose(values.mean(axis=1), [-0.3, 6, 10, 5, 2.5 * np.sqrt(np.sinh(2) / 2)], rtol=0.05)
    ratios = errors.mean(axis=1) / values.std(axis=1)
    assert ratios.min() > 0.8 and ratios.max() < 1.7  # the prior's pull widens those of the slope and bias


def test_a_straight_line_determines_neither_slope_nor_output_weight():
    x, y = regression(lambda x: 2 * x, 0)
    errors = {each.parameter: each.standard_error for each in NetworkLadder(x, y).estimates(1, None)}
    assert np.isnan([errors["slope"], errors["output weight"]]).all() and errors["σ"] > 0
