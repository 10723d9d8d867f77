"""The statistics, draws and estimates of the test for mixtures, and its answers on ordinary tables."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn.datasets import load_iris, load_wine

from asymptotics.numerics.linalg import eigen
from asymptotics.selection.ladder import UntestableError
from asymptotics.selection.mixtures.ladder import MixtureLadder
from oracles.mixture_families import log_densities
from simulations.modelling.trials.ordinary_tables import POPULATIONS
from simulations.modelling.trials.size import tested as run_test


def drawn(name, n, seed=0):
    return POPULATIONS[name].draw(n, np.random.default_rng(seed))


def rejects(ladder, size):
    return run_test(ladder, size, np.random.default_rng(size)).p_value <= 0.05


@pytest.mark.parametrize("covariance_type", ["full", "tied", "diag", "spherical"])
def test_a_statistic_is_twice_the_likelihood_gap_and_a_draw_is_searched_as_data_are(covariance_type):
    generator = np.random.default_rng(1)
    x = (generator.normal(size=(60, 2)) * [1, 3] + 4 * generator.integers(2, size=(60, 1))).round(1)
    ladder = MixtureLadder(x, covariance_type=covariance_type)
    for size in (1, 2):
        null = ladder.null(size)
        smaller, larger = (log_densities(ladder.model(k), x).sum() for k in (size, size + 1))
        assert null.observed == pytest.approx([2 * (larger - smaller)] * 2, abs=1e-6)
        as_data = MixtureLadder(null.sample(np.random.default_rng(2)), covariance_type=covariance_type)
        gap = 2 * (as_data.fitted(size + 1).log_likelihood - as_data.fitted(size).log_likelihood)
        assert null.draw(np.random.default_rng(2)).ratio == pytest.approx(gap, abs=1e-6)


def test_draws_lie_on_the_grid_of_each_column():
    generator, steps, origin = np.random.default_rng(4), np.array([0.25, 2.0]), np.array([0.1, 1001.0])
    x = np.rint(generator.normal(size=(200, 2)) * 3) * steps + origin
    places = (MixtureLadder(x, covariance_type="full").null(2).sample(generator) - origin) / steps
    assert_allclose(places, np.rint(places), atol=1e-6)
    assert (np.diff(np.sort(np.rint(places), axis=0), axis=0) == 1).any(axis=0).all()  # and on no coarser one


def test_a_group_that_lacks_a_column_lacks_it_in_the_draws_and_the_estimates():
    ladder = MixtureLadder(drawn("two-lacking-a-column", 200), covariance_type="diag")
    rows = ladder.null(2).sample(np.random.default_rng(0))
    assert np.isnan(rows).sum() == np.isnan(drawn("two-lacking-a-column", 200)).sum()
    assert np.mean(np.isnan(rows[:, 2]) == (rows[:, :2].sum(axis=1) > 4)) > 0.97
    unknown = {one[:2] for one in ladder.estimates(2, np.random.default_rng(0)) if np.isnan(one.value)}
    assert unknown == {(2, "x3")}


FAMILIES = {
    "poisson-0.7": "poisson",
    "poisson-2": "poisson",
    "poisson-5": "poisson",
    "negative-binomial": "negative-binomial",
    "t5": "t",
    "lognormal": "lognormal",
    "many-zeros": "lognormal",
    "filled-scores": "lognormal",
    "heaped": "normal",
    "heaped-heights": "normal",
    "weakly-correlated": "normal",
    "two-beside-heaps": "normal",
    "two-in-item-means": None,
    "two-missing": "normal",
    "two-lacking-a-column": "normal",
    "two-parallel": "normal",
    "two-mixed": "normal+poisson+binomial+categorical",
    "three-beside-a-coin": "normal+categorical",
    "three-in-items": "normal",
}


@pytest.mark.parametrize("name", FAMILIES)
def test_ordinary_tables_get_their_family_and_their_groups(name):
    groups = POPULATIONS[name].groups
    ladder = MixtureLadder(drawn(name, 500 if groups == 1 else 300), max_size=groups + 1)
    assert FAMILIES[name] in (None, ladder.family)
    assert [rejects(ladder, size) for size in range(1, groups + 1)] == [True] * (groups - 1) + [False]


def highest_shifted_likelihood(x, means, sd):
    """By the simplex method, from the true parameters, with a shared variance."""

    def loss(point):
        origin, sd, *rest = point
        weights = special.softmax([0, *rest[len(means) :]])
        densities = stats.lognorm.pdf(x[:, None], sd, origin, np.exp(rest[: len(means)])) @ weights
        return -np.log(densities + 1e-300).sum()

    start = [10, sd, *means, *[0.05] * (len(means) - 1)]
    return -optimize.minimize(loss, start, method="Nelder-Mead", options={"xatol": 1, "fatol": 1e-3}).fun


@pytest.mark.parametrize(
    ("name", "n", "means", "sd", "seed"),
    [
        *(("two-shifted", 2000, [0.01, 1.5], 0.3, seed) for seed in range(4)),
        ("shifted-lognormal", 100_000, [0.01], 0.6, 0),
    ],
)
def test_an_origin_is_fitted_so_well_that_no_component_makes_up_for_it(name, n, means, sd, seed):
    x = drawn(name, n, seed).ravel()
    ladder = MixtureLadder(x, max_size=len(means) + 2)
    assert (ladder.family, ladder.candidates[0].size) == ("shifted-lognormal", len(means))
    assert ladder.fitted(len(means)).log_likelihood > highest_shifted_likelihood(x, means, sd) - 0.6


@pytest.mark.parametrize("family", [None, "binomial"])
@pytest.mark.parametrize("seed", range(3))
def test_trials_beyond_the_largest_value_are_fitted_so_that_no_component_makes_up_for_them(family, seed):
    values, counts = np.unique(x := drawn("two-binomial", 20_000, seed), return_counts=True)

    def highest(trials):
        def loss(point):
            masses = stats.binom.pmf(values[:, None], trials, point[1:] / trials) @ [point[0], 1 - point[0]]
            return -counts @ np.log(masses)

        return -optimize.minimize(loss, [0.5, 6, 22], method="Nelder-Mead").fun

    ladder = MixtureLadder(x, family=family, max_size=4)
    assert (ladder.family, ladder.candidates[0].size) == ("binomial", 2) and x.max() < 38
    assert ladder.fitted(2).log_likelihood == pytest.approx(max(map(highest, range(38, 44))), abs=0.6)


def test_iris_has_three_groups_with_or_without_a_coin():
    iris, coin = load_iris().data, np.random.default_rng(0).integers(2, size=150)
    for x in (iris, np.c_[iris, coin]):
        ladder = MixtureLadder(x, max_size=4)
        assert [rejects(ladder, size) for size in (2, 3)] == [True, False]


def test_the_choice_among_covariances_is_as_good_as_mclusts():
    """Its BIC is 561.7 on iris, with VEV, and 6849.4 on wine, with VVE."""
    for data, name, theirs in (
        (load_iris(), "tied-shape", 561.75),
        (load_wine(), "tied-orientation", 6849.4),
    ):
        ladder = MixtureLadder(data.data, family="normal")
        first, second, *_ = ladder.candidates
        assert ladder.specification.covariance_type == name and first.bic <= min(theirs, second.bic)


def test_counts_and_measurements_are_compared_on_one_measure():
    items = drawn("items", 200)[:, :4]
    plain, scaled = (MixtureLadder(x, max_size=2).candidates for x in (items + 0.5, 100 * items + 0.5))
    gaps = [{one.description: one.bic - found[0].bic for one in found} for found in (plain, scaled)]
    shared = {"categorical", "normal with free covariances"}
    assert shared <= set(gaps[0]) and all(
        gaps[0][name] == pytest.approx(gaps[1][name], abs=0.1) for name in shared
    )


def test_a_search_that_the_floor_stops_is_no_test():
    x = np.random.default_rng(0).normal(0, 0.45, 3000).round() + np.arange(3000) % 2 * 20
    with pytest.raises(UntestableError):
        MixtureLadder(x, covariance_type="tied").null(2)
    # Counts with too little spread are no fault of the search.
    assert MixtureLadder(np.arange(90.0) % 3 + 5, family="poisson").null(1).observed.ratio < 1e-9


def test_standard_errors_are_those_of_separate_samples_for_distant_groups():
    generator = np.random.default_rng(3)
    x = np.c_[generator.normal(size=500) * np.repeat([1, 2], [200, 300]), generator.poisson(4, 500)]
    x[200:, 0] += 50
    ladder = MixtureLadder(x, family={"x2": "poisson"}, covariance_type="full")
    found = {one[:3]: one[3:] for one in ladder.estimates(2, generator)}
    for part, rows in ((1, x[:200]), (2, x[200:])):
        for key, value, error in (
            ((None, "weight"), len(rows) / 500, np.sqrt(0.24 / 500)),
            (("x1", "mean"), rows[:, 0].mean(), stats.sem(rows[:, 0])),
            (("x1", "sd"), rows[:, 0].std(), rows[:, 0].std() / np.sqrt(2 * len(rows))),
            (("x2", "mean"), rows[:, 1].mean(), stats.sem(rows[:, 1])),
        ):
            assert found[part, *key] == (pytest.approx(value), pytest.approx(error, rel=0.2))


def test_one_regression_is_least_squares_and_two_are_told_apart():
    generator = np.random.default_rng(5)
    x = generator.uniform(0, 4, (200, 2))
    y = np.where(np.arange(200) % 2, 1 + 2 * x[:, 0], 6 - x[:, 0]) + x[:, 1] + generator.normal(0, 0.4, 200)
    ladder = MixtureLadder(x, y, family="regression")
    found = [one.value for one in ladder.estimates(1, generator)]
    assert_allclose(found[1:4], np.linalg.lstsq(np.c_[np.ones(200), x], y)[0], rtol=1e-6)
    slopes = sorted(one.value for one in ladder.estimates(2, generator) if one.column == "x1")
    assert slopes == pytest.approx([-1, 2], abs=0.1) and [rejects(ladder, 1), rejects(ladder, 2)] == [
        True,
        False,
    ]


def test_counts_are_repeated_rows_and_sampling_weights_add_no_information():
    x = drawn("two-poisson", 300)
    values, counts = np.unique(x, return_counts=True)
    tests = [
        ladder.null(1) for ladder in (MixtureLadder(x), MixtureLadder(values, weights=counts.astype(float)))
    ]
    assert tests[0].observed == tests[1].observed
    assert_array_equal(*(null.sample(np.random.default_rng(0)) for null in tests))
    even = MixtureLadder(x, weights=np.full(300, 1234.5))
    assert even.n == 300 and even.null(1).observed == pytest.approx(tests[0].observed)
    assert MixtureLadder(x, weights=np.tile([0.5, 1.5], 150)).n == 240


def test_a_model_with_a_point_mass_survives_pickling():
    model = MixtureLadder(drawn("many-zeros", 200), max_size=2).model(1)
    assert_allclose(
        pickle.loads(pickle.dumps(model)).evaluate([0, 10])[0], log_densities(model, np.c_[[0.0, 10]])
    )


def test_cautions_count_components_from_one():
    ladder = MixtureLadder(np.r_[-50, np.random.default_rng(0).standard_normal(100)], covariance_type="full")
    assert "Component 1 is held" in ladder.cautions(2)[0]


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_covariance_that_has_broken_down_gives_nan_and_stops_no_search(bad):
    values, vectors = eigen(np.array([[1.0, bad], [bad, 1.0]]))
    assert np.isnan(values).all() and np.isnan(vectors).all()
