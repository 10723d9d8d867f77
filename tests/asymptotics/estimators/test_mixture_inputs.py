"""Samples on which mixture fitters commonly fail, with default settings."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import special_ortho_group
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from asymptotics.estimators.mixture.estimator import SplitMixture
from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.mixtures.fitted.diagnostics import MixtureWarning
from oracles.gaussian_mixtures import e_step

FAMILIES = tuple(COVARIANCE_TYPES)
IRIS = load_iris().data
pytestmark = pytest.mark.filterwarnings("ignore::asymptotics.MixtureWarning", "error::RuntimeWarning")


def normals(n, d=1, seed=0):
    return np.random.default_rng(seed).standard_normal((n, d))


def three_groups(n):
    labels = np.arange(n) % 3
    return normals(n, 3) + 8 * np.eye(3)[labels], labels


def fitted(x, size, family="full", **settings):
    """A fit, after checking what must hold for every fit."""
    fit = SplitMixture(size, covariance_type=family, rank=1, **settings).fit(x)
    assert fit.means_.shape == (size, x.shape[1]) and fit.weights_.shape == fit.twin_.shape == (size,)
    assert fit.weights_.sum() == pytest.approx(1) and np.isfinite(fit.precisions_).all()
    assert fit.log_likelihood_ == pytest.approx(fit.score_samples(x).sum(), abs=1e-4)
    assert (np.diff(fit.path_log_likelihood_) >= 0).all()
    assert (np.diff(fit.means_[:, 0]) >= -1e-8 * np.nanstd(np.asarray(x)[:, 0])).all()
    return fit


def test_the_ratio_on_pure_noise_is_not_negative_and_has_no_spike():
    for seed in range(20):
        x = normals(2000, seed=seed)
        one, two = (fit.evaluate(x)[0].sum() for fit in fitted(x, 2).path_)
        assert -1e-9 <= two - one < 12


@pytest.mark.parametrize("family", FAMILIES)
def test_the_likelihood_never_falls_with_surplus_components(family):
    x = normals(300, 3) + 6 * np.eye(3)[np.arange(300) % 3]
    fit = fitted(x, 6, family)
    assert [len(one.weights) for one in fit.path_] == [1, 2, 3, 4, 5, 6]
    assert fit.path_bic_.argmin() == 2


def test_twins_are_flagged():
    x = np.repeat([0.0, 1, 2], [30, 40, 30])[:, None]
    with pytest.warns(MixtureWarning, match="twins"):
        fit = fitted(x, 6)
    assert fit.twin_.sum() >= 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_ordinary_fits_raise_no_flag(load):
    fit = SplitMixture(3).fit(load().data)
    assert not (fit.twin_.any() or fit.empty_.any() or fit.held_.any() or fit.point_masses_)


@pytest.mark.parametrize(("factor", "offset"), [(1e-4, 0), ([1000, 1], 0), (1, 1e8), (1e80, 0), (1e-80, 0)])
def test_units_do_not_matter(factor, offset):
    x = normals(400, 2)
    x[:200, 0] += 5
    moved = x * factor + offset
    assert_array_equal(fitted(moved, 2).predict(moved), fitted(x, 2).predict(x))
    first, second = fitted(x, 4), fitted(moved, 4)
    assert_allclose(np.diff(second.path_log_likelihood_), np.diff(first.path_log_likelihood_), atol=0.01)
    assert first.path_bic_.argmin() == second.path_bic_.argmin() == 1


def test_row_order_does_not_matter():
    shuffled = np.random.default_rng(0).permutation(IRIS)
    assert_allclose(fitted(shuffled, 4).means_, fitted(IRIS, 4).means_, atol=1e-6)


@pytest.mark.parametrize("d", [1, 3])
def test_distant_groups_keep_their_own_variances(d):
    near, far = normals(200, d), 3 * normals(200, d, seed=1) + 1e4
    fit = fitted(np.vstack([near, far]), 2)
    for covariance, group in zip(fit.covariances_, (near, far), strict=True):
        assert_allclose(covariance, np.cov(group.T, bias=True), atol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_rounding_is_not_mistaken_for_groups(seed):
    fit = fitted(normals(500, seed=seed).round(), 6)
    assert fit.path_bic_.argmin() == 0 and not fit.point_masses_


@pytest.mark.parametrize(("others", "copies", "value"), [(100, 10, 0.7), (200, 300, 0.0)])
def test_a_point_mass_is_named(others, copies, value):
    x = pd.DataFrame({"dose": np.r_[normals(others)[:, 0], np.full(copies, value)]})
    with pytest.warns(MixtureWarning, match=f"'dose' has a point mass: {copies} rows equal {value:g},"):
        fit = fitted(x, 4)
    assert fit.point_masses_ == [("dose", value, copies)]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("near", "far", "distance"), [(18, 2, 50), (200, 1, 1e4), (490, 10, 8)])
def test_a_few_distant_points_get_a_component(family, near, far, distance):
    x = normals(near + far, 2)
    x[near:] += distance
    assert_array_equal(np.bincount(fitted(x, 2, family).predict(x)), [near, far])
    fitted(x, 4, family)


def test_a_component_on_one_point_is_flagged_as_held():
    with pytest.warns(MixtureWarning, match=r"1 is held"):
        assert_array_equal(fitted(np.vstack([normals(200), [[1e4]]]), 2).held_, [False, True])


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("algorithm", ["batch", "online"])
@pytest.mark.parametrize("init", ["split", "random"])
def test_twelve_rows_of_four_columns(family, init, algorithm):
    fit = fitted(normals(12, 4), 6, family, init=init, algorithm=algorithm, random_state=0)
    if family == "full":
        assert (fit.twin_ | fit.held_ | fit.empty_).any()


@pytest.mark.parametrize("family", ["full", "tied", "diag", "tied-diag"])
def test_a_constant_column_changes_no_other_estimate(family):
    x = np.c_[IRIS, np.full(150, 7.0)]
    with pytest.warns(MixtureWarning, match="Column 4 has a point mass"):
        fit = fitted(x, 3, family)
    without = fitted(IRIS, 3, family)
    assert_allclose(fit.means_, np.c_[without.means_, [7, 7, 7]], atol=0.01)
    assert fit.log_likelihood_ == pytest.approx(without.log_likelihood_ - 75 * np.log(2e-6 * np.pi), abs=0.01)
    assert_allclose(fit.predict_proba(x + np.eye(5)[4]), fit.predict_proba(x), atol=1e-6)


@pytest.mark.parametrize("family", ["full", "tied", "tied-orientation", "tied-shape"])
@pytest.mark.parametrize("kept", ["exactly", "as float32", "with gaps"])
def test_a_column_of_totals_is_safe_on_rows_that_miss_the_total(family, kept):
    x, labels = three_groups(1500)
    x = np.c_[x, x.sum(axis=1)] + 100
    new = x + 0.01 * normals(1500, 4, seed=1)
    if kept == "with gaps":
        x[np.arange(400), np.arange(400) % 4] = np.nan
    fit = fitted(x.astype("f4") if kept == "as float32" else x, 3, family)
    assert fit.converged_ and fit.held_.all()
    assert adjusted_rand_score(labels, fit.predict(new)) == 1


@pytest.mark.parametrize("family", ["full", "tied", "diag", "tied-shape"])
@pytest.mark.parametrize("n", [12, 45, 66])
def test_groups_with_few_rows_for_their_columns_are_found(family, n):
    labels = np.arange(n) % 3
    x, new = (4 * normals(3, 20)[labels] + normals(n, 20, seed) for seed in (1, 2))
    fit = fitted(x, 3, family)
    assert adjusted_rand_score(labels, fit.predict(x)) == 1
    assert np.isfinite(fit.score(new)) and adjusted_rand_score(labels, fit.predict(new)) == 1


def test_three_digits_are_told_apart_in_new_rows():
    x, digits = load_digits(n_class=3, return_X_y=True)
    fit = fitted(x[::2], 3, "diag")
    assert adjusted_rand_score(digits[1::2], fit.predict(x[1::2])) > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_a_column_of_coin_flips_does_not_stall_iris(seed):
    x = np.c_[IRIS, np.random.default_rng(seed).integers(2, size=150)]
    fit = fitted(x, 3)
    assert fit.weights_.min() > 0.25
    assert fit.log_likelihood_ > 150 * GaussianMixture(3, random_state=0).fit(x).score(x) - 0.1


@pytest.mark.parametrize("seed", range(6))
def test_two_parallel_groups_are_found(seed):
    x, labels = normals(600, 10, seed), np.arange(600) % 2
    x[:, 0] += 6 * labels
    x[:, 1] *= 30
    x = x @ special_ortho_group.rvs(10, random_state=seed)
    assert adjusted_rand_score(labels, fitted(x, 2).predict(x)) > 0.95


@pytest.mark.parametrize("family", FAMILIES)
def test_masked_cells_are_missing_and_a_row_is_judged_by_the_rest(family):
    x, _ = three_groups(150)
    hidden = np.random.default_rng(1).random(x.shape) < 0.1
    fit = fitted(np.where(hidden, np.nan, x), 3, family)
    masked = SplitMixture(3, covariance_type=family, rank=1).fit(np.ma.array(x, mask=hidden))
    assert_array_equal(masked.means_, fit.means_)
    mixture = fit.path_[-1]
    log_density, shares = e_step(
        x[:, 1:], mixture.weights, mixture.means[:, 1:], mixture.covariances[:, 1:, 1:]
    )
    x[:, 0] = np.nan
    assert_allclose(fit.score_samples(x), log_density)
    assert_allclose(fit.predict_proba(x), shares.T, atol=1e-9)
    assert_allclose(fit.predict_proba([[np.nan] * 3])[0], fit.weights_)


@pytest.mark.parametrize(
    "settings", [{}, {"covariance_type": "diag"}, {"algorithm": "online"}, {"init_params": "kmeans"}], ids=str
)
def test_whole_weights_repeat_or_drop_rows(settings):
    x, counts = three_groups(90)[0], np.random.default_rng(0).integers(4, size=90)
    x[0], counts[0], x[1], counts[1] = 1e9, 0, 4.0, 30
    rows = x.repeat(counts, axis=0)
    weighted = SplitMixture(4, random_state=0, **settings).fit(x, sample_weight=counts)
    repeated = SplitMixture(4, random_state=0, **settings).fit(rows)
    for name in ("weights_", "means_", "covariances_", "path_bic_", "lower_bound_"):
        assert_allclose(getattr(weighted, name), getattr(repeated, name), rtol=1e-9, err_msg=name)
    assert weighted.point_masses_ == repeated.point_masses_ != []
    for name in ("score", "aic", "bic"):
        assert getattr(weighted, name)(x, sample_weight=counts) == pytest.approx(
            getattr(repeated, name)(rows)
        )
    assert_array_equal(weighted.fit_predict(x, sample_weight=counts), repeated.predict(x))


@pytest.mark.parametrize("factor", [1e-200, 1 / 150, 1e6, 1e200])
def test_other_weights_have_no_scale(factor):
    weights = np.random.default_rng(0).uniform(0.5, 1.5, 150)
    fit = SplitMixture(3).fit(IRIS, sample_weight=factor * weights)
    assert_allclose(fit.weights_ @ fit.means_, np.average(IRIS, axis=0, weights=weights))
    assert adjusted_rand_score(fit.predict(IRIS), fitted(IRIS, 3).predict(IRIS)) > 0.9
    mean, size = (
        np.average(fit.score_samples(IRIS), weights=weights),
        weights.sum() ** 2 / (weights @ weights),
    )
    assert fit.log_likelihood_ == pytest.approx(size * mean)
    assert fit.bic(IRIS, factor * weights) == pytest.approx(fit.path_bic_[-1])


@pytest.mark.parametrize("weights", [np.ones(149), np.zeros(150), np.arange(150) - 1, np.full(150, np.nan)])
def test_bad_weights_are_named(weights):
    with pytest.raises(ValueError, match=r"^sample_weight "):
        SplitMixture().fit(IRIS, sample_weight=weights)


def test_parameter_counts_and_fit_predict():
    counts = [fitted(IRIS, 3, family).n_parameters_ for family in FAMILIES]
    assert counts == [44, 24, 26, 18, 17, 15, 32, 38, 29, 38]
    assert_array_equal(SplitMixture(5).fit_predict(IRIS), fitted(IRIS, 5).predict(IRIS))


def test_containers_and_types_agree_and_are_not_modified():
    whole = (IRIS * 10).round()
    expected, columns = fitted(whole, 3).means_, np.asfortranarray(whole)
    frozen = whole.copy()
    frozen.flags.writeable = False
    for x in (whole.tolist(), whole.astype(int), whole.astype("f4"), pd.DataFrame(whole), columns, frozen):
        assert_array_equal(SplitMixture(3).fit(x).means_, expected)
        assert_array_equal(x, (IRIS * 10).round())


@pytest.mark.parametrize(
    ("x", "size", "cause"),
    [
        (normals(4, 4), 5, "Expected n_samples >= n_components"),
        (normals(300), 257, "n_components is 257, above the limit"),
        (np.zeros((3, 1025)), 1, "columns is 1,025, above the limit"),
        (np.zeros((20, 1000)), 9, "columns is 9,000, above the limit"),
        (np.zeros((1_000_000, 1)), 256, "rows is 256,000,000, above the limit"),
        (normals(20) * 1e200, 2, "rescale"),
        (normals(20) * 1e-200, 2, "rescale"),
        (np.vstack([normals(20), [[np.inf]]]), 2, "infinity"),
        (normals(20, 2) * [1, np.nan], 2, "column 1 has no observed value"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(x, size, cause):
    with pytest.raises(ValueError, match=cause):
        SplitMixture(size).fit(x)
