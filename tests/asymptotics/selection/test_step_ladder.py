"""Change points: exact likelihoods, robust places, and a test that holds its level."""

import pickle

import numpy as np
import pytest

import simulations
from asymptotics.selection.steps import StepLadder
from asymptotics.selection.tally import tally
from oracles.change_points import best_segmentation
from simulations import models


def series(levels, lengths, seed=0):
    mean = np.repeat(np.asarray(levels, float), lengths)
    return np.arange(1.0, len(mean) + 1), mean + np.random.default_rng(seed).standard_normal(len(mean))


def selected(x, y):
    ladder, generator = StepLadder(x, y), np.random.default_rng(0)
    for size in range(ladder.largest):
        null = ladder.null(size)
        if tally(
            null.observed.evidence, (null.draw(generator).evidence for _ in range(19)), 19, 0.05
        ).reached:
            return ladder.model(size).places.tolist()


@pytest.mark.parametrize("tied", [False, True])
def test_the_likelihoods_are_those_of_the_dynamic_programme(tied):
    generator = np.random.default_rng(1)
    x = 1.0 * (generator.integers(14, size=30) if tied else generator.permutation(30))
    y = generator.standard_t(2, 30) + 2 * (x > 6)
    ladder = StepLadder(x[:, None], y)
    values, places = zip(*(best_segmentation(x, y, size) for size in range(4)), strict=True)
    for size in range(4):
        assert ladder.fitted(size).log_likelihood == pytest.approx(values[size])
        assert ladder.fitted(size).model.places.tolist() == places[size]
    assert ladder.null(2).observed.ratio == pytest.approx(2 * (values[3] - values[2]))


@pytest.mark.parametrize(
    ("levels", "lengths"),
    [([0, 6, 0], [600, 8, 392]), ([0, 10] * 4, [20] * 8), ([0, 50, 0], [50, 10, 40]), ([0], [200])],
)
def test_bumps_and_many_steps_are_found_in_their_places(levels, lengths):
    assert selected(*series(levels, lengths)) == (1 + np.cumsum(lengths)[:-1]).tolist()


def test_one_row_is_no_segment():
    x, y = series([0, 6], [40, 40])
    y[10] = 1e6
    assert selected(x, y) == [41]
    ladder = StepLadder(x, y)
    assert ladder.fitted(2).model.places.tolist() == [11, 12]
    assert ladder.cautions(1)[0].startswith("Outliers: 1 of 80")
    assert selected(x, 1.0 * (x == 80)) == []
    assert selected(x, 1.0 * (x > 30)) == [31]


@pytest.mark.parametrize(
    "settings", [{"correlation": 0.6}, {"noise": "heteroscedastic"}, {"noise": "sparse"}]
)
def test_noise_that_fools_a_plain_test_is_rarely_a_change(settings):
    model, generator = models.build("size-steps", settings), np.random.default_rng(2)
    assert sum(model.replicate(100, generator).value <= 0.05 for _ in range(80)) <= 7


def test_neither_units_nor_the_order_of_rows_matter():
    generator = np.random.default_rng(3)
    x = 1.0 * generator.integers(40, size=90)
    y, order = 1.0 * generator.poisson(2 + 3 * (x > 20)), generator.permutation(90)
    one, other = StepLadder(x, y).null(1), StepLadder(7 * x[order] + 1e9, 1e-7 * (y[order] + 0.3)).null(1)
    assert other.model.places == 7 * one.model.places + 1e9
    assert other.observed == pytest.approx(one.observed)
    assert other.draw(np.random.default_rng(0)) == pytest.approx(one.draw(np.random.default_rng(0)))


def test_a_predictor_of_every_size_has_its_segments_means():
    x, y = np.arange(12.0), np.repeat([1.0, 4.0], 6)
    ladder = StepLadder(x, y)
    for size in range(ladder.largest + 1):
        steps = pickle.loads(pickle.dumps(ladder.predictor(size)))
        assert len(steps.places) == size
        assert steps(x[:, None]) == pytest.approx(y if size else np.full(12, 2.5))
    assert ladder.predictor(1)([-9, 5.9, 6, np.nan]) == pytest.approx([1, 1, 4, np.nan], nan_ok=True)
    with pytest.raises(ValueError, match="at most 4"):
        ladder.predictor(5)


def test_standard_errors_match_the_spread_under_autocorrelation():
    model = models.build("size-steps", {"changes": 1, "jump": 2.5, "correlation": 0.5})
    generator = np.random.default_rng(4)
    found = [StepLadder(*model.data(200, generator), ["day"]).estimates(1, generator) for _ in range(60)]
    names = [(1, None, "level"), (2, "day", "start"), (2, None, "level"), (None, None, "σ")]
    assert [one[:3] for one in found[0]] == names
    values, errors = np.array([[one[3:] for one in sample] for sample in found]).T
    ratio = np.sqrt(np.mean(errors**2, axis=1) / np.mean((values.T - [0, 101, 2.5, 1]) ** 2, axis=0))
    assert np.all((ratio > 0.7) & (ratio < 1.7))


def test_a_trend_is_named():
    x, y = series([0], [200])
    assert any("straight line" in text for text in StepLadder(x, y + x / 30).cautions(1))
    assert not StepLadder(x, y + 6 * (x > 100)).cautions(1)


def test_select_draws_the_steps():
    from analysis.selection.step_fits import plot

    found = simulations.select(*series([0, 5], 30), model="steps", draws=19, workers=1, progress=False)
    assert found.selected == 1
    assert plot(found).axes[1].patches[0].get_data().edges.tolist() == [1, 31, 60]
