"""Far samples of step functions, against direct samples, plain searches and known laws."""

import math

import numpy as np
import pytest
from scipy.stats import ks_2samp

from asymptotics.laws import IntervalScan, OneStep
from asymptotics.suprema.far.steps.clumps import Depth, _drawn_spike
from asymptotics.suprema.far.steps.grid import CELLS, Grid, draw_nodes, flank_length
from asymptotics.suprema.far.steps.intensity import Runs, clumps_above, propose
from asymptotics.suprema.far.steps.lattice import Stretch, whole_sample
from asymptotics.suprema.far.steps.sampling import draw_steps
from asymptotics.suprema.far.steps.tail import draw_steps_tail
from asymptotics.suprema.steps import segment
from oracles.far_steps import best_clump_and_cut, best_two_clumps, gain_of
from simulations import models


def far_values(n, hidden, replicates, generator, depth=None):
    return np.array([draw_steps(float(n), hidden, generator, depth)[0] for _ in range(replicates)])


def far_tail(n, hidden, aim, replicates, generator):
    draws = np.array([draw_steps_tail(float(n), hidden, generator, aim) for _ in range(replicates)])
    terms = draws[:, 1] * (draws[:, 0] > aim)
    return terms.mean(), terms.std() / math.sqrt(replicates)


@pytest.mark.parametrize("seed", range(5))
def test_scores_give_the_gain_of_a_cut_and_can_be_raised_alone(seed):
    generator = np.random.default_rng(seed)
    stretch = Stretch(generator.integers(1, 50, 12).astype(float))
    total, cut = stretch.draw(generator), int(generator.integers(11))
    before, uncut = stretch.scores(total), gain_of(total, stretch.count, [0, 12])
    gains = [gain_of(total, stretch.count, [0, k, 12]) - uncut for k in range(1, 12)]
    assert before**2 / 2 == pytest.approx(gains)

    each = gain_of(total, stretch.count, range(13))
    stretch.raise_score(total, cut, 3.0)
    assert stretch.scores(total)[cut] == pytest.approx(before[cut] + 3)
    assert gain_of(total, stretch.count, range(13)) - each == pytest.approx(3 * before[cut] + 4.5)


@pytest.mark.parametrize("n", [1e4, 1e15, 1e100])
def test_the_lattice_covers_the_sample(n):
    count = whole_sample(n).count
    assert count.sum() == pytest.approx(n)
    assert count.min() == count[0] == count[-1] == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_grid_finds_the_best_fit(seed):
    generator = np.random.default_rng(seed)
    grid = Grid(float(CELLS), generator)  # a point in each cell, so that no correction for continuity enters
    nodes, gains = draw_nodes(3, generator), generator.uniform(20, 21, 3)
    pooled = grid.total.tolist(), grid.count.tolist(), [grid.groups_before(node) for node in nodes], gains
    table = gains[:, None] * np.ones(3)
    assert grid.best_fit(nodes, table, 4, False).value == pytest.approx(best_two_clumps(*pooled))
    assert grid.best_fit(nodes, table, 3, True).value == pytest.approx(
        best_clump_and_cut(*pooled, flank_length(CELLS))
    )


def test_single_runs_are_as_many_as_the_interval_scan_has():
    n, level = 10**50, 107.0
    found = len(clumps_above(level, float(n), False, np.random.default_rng(1)).gain)
    law = IntervalScan(n)
    assert found == pytest.approx(-law._log_cdf(np.array(level)), rel=0.04)


def test_pairs_of_runs_approach_their_limiting_intensity():
    """A run of gain a has a partner of gain l - a at each log distance up to a, on either side."""
    n, gain = 1e100, 245.0
    weights = propose(n, np.full(200000, gain), True, np.random.default_rng(2))[1]
    limit = n * 0.8595 * 2 / math.pi * gain**3 * math.gamma(2.5) * math.gamma(1.5) / math.gamma(4)
    assert 0.9 < weights.mean() / limit < 1.02


@pytest.mark.parametrize(("hidden", "replicates"), [(1, 3000), (2, 400), (3, 200), (4, 150)])
def test_far_and_direct_samples_agree(hidden, replicates):
    generator, n = np.random.default_rng(hidden), 10**4
    direct = [segment(generator.standard_normal(n), np.ones(n), hidden)[0] for _ in range(replicates)]
    far = far_values(n, hidden, replicates, generator, Depth(12))
    assert far.mean() == pytest.approx(np.mean(direct), abs=3 * far.std() * math.sqrt(2 / replicates))
    assert ks_2samp(far, direct).pvalue > 0.005


@pytest.mark.parametrize("n", [1e6, 1e30])
def test_the_tail_of_one_step_follows_its_law(n):
    found, error = far_tail(n, 1, float(OneStep(int(n)).isf(1e-9)), 1000, np.random.default_rng(3))
    assert error < 1.5e-10
    assert found == pytest.approx(1e-9, abs=3 * error)


@pytest.mark.parametrize("hidden", [2, 3, 4])
def test_far_tails_match_plain_far_samples(hidden):
    generator, n, replicates = np.random.default_rng(hidden), 10**12, 200
    aim = np.quantile(far_values(n, hidden, replicates, generator), 0.8)
    found, error = far_tail(n, hidden, aim, 150, generator)
    assert error < 0.06
    assert found == pytest.approx(0.2, abs=3 * math.hypot(error, 0.4 / math.sqrt(replicates)))


@pytest.mark.parametrize("hidden", [1, 2, 3, 4])
def test_the_model_shows_a_spike_on_the_scale_of_sigma(hidden):
    unit, scaled = (models.build("steps", {"hidden": hidden, "sigma": sigma}) for sigma in (1.0, 3.0))
    for seed in range(5):
        plain, outcome = (model.replicate(10**100, np.random.default_rng(seed)) for model in (unit, scaled))
        x, residual, fitted = outcome.sample
        assert outcome.exact
        assert outcome.value == plain.value
        assert residual == pytest.approx(3 * plain.sample.residual)
        assert (np.diff(x) > 0).all()
        assert 1 <= np.count_nonzero(np.diff(fitted)) <= hidden


def test_the_model_states_its_limits():
    for hidden in (5, "sqrt"):
        with pytest.raises(ValueError, match="far samples need a hidden of at most 4"):
            models.build("steps", {"hidden": hidden}).check(10**12)
    four = models.build("steps", {"hidden": 4})
    assert [four.reaches_tail(10**power) for power in (4, 5, 6)] == [True, False, True]
    with pytest.raises(ValueError, match="hidden × n must be at most"):
        models.build("steps", {"hidden": 4, "sampler": "direct"}).check(10**8)


def test_a_very_long_run_is_shown_in_bounded_memory():
    runs = Runs(*np.array([[20.0], [1e12], [3.0], [1e40]]))
    x, residual, fitted = _drawn_spike(runs, 0, np.random.default_rng(0))
    inside = fitted == fitted.max()
    assert len(x) < 60_000
    assert inside.sum() * (x[1] - x[0]) == 1e12
    assert residual[inside].mean() == pytest.approx(20.0 / 1e6)
