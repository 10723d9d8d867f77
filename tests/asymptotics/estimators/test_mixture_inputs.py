"""Samples on which mixture fitters commonly fail, with default settings."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine

from asymptotics.estimators.mixture import SplitMixture
from asymptotics.mixtures.fitted.diagnostics import MixtureWarning

FAMILIES = ("full", "tied", "diag", "spherical", "ppca", "fa")
IRIS = load_iris().data
pytestmark = pytest.mark.filterwarnings("ignore::asymptotics.MixtureWarning", "error::RuntimeWarning")


def normals(n, d=1, seed=0):
    return np.random.default_rng(seed).standard_normal((n, d))


def fitted(x, size, family="full", **settings):
    """A fit, after checking what must hold for every fit."""
    fit = SplitMixture(size, covariance_type=family, rank=1, **settings).fit(x)
    assert fit.means_.shape == (size, x.shape[1]) and fit.weights_.shape == fit.twin_.shape == (size,)
    assert fit.weights_.sum() == pytest.approx(1) and np.isfinite(fit.precisions_).all()
    assert fit.log_likelihood_ == pytest.approx(fit.score_samples(x).sum(), abs=1e-4)
    assert (np.diff(fit.path_log_likelihood_) >= 0).all()
    assert (np.diff(fit.means_[:, 0]) >= -1e-8 * np.std(np.asarray(x)[:, 0])).all()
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


@pytest.mark.parametrize("family", FAMILIES)
def test_a_constant_column_is_named(family):
    x = pd.DataFrame(normals(50, 2), columns=["a", "b"]).assign(batch=0.1)
    with pytest.raises(ValueError, match="column 'batch' is constant"):
        fitted(x, 2, family)
    with pytest.raises(ValueError, match="column 2 is constant"):
        fitted(x.to_numpy(), 2, family)


@pytest.mark.parametrize("family", ["full", "tied", "fa"])
def test_a_duplicated_column_is_named(family):
    x = pd.DataFrame(normals(50, 2), columns=["celsius", "wind"])
    x["fahrenheit"] = 32 + 1.8 * x["celsius"]
    with pytest.raises(ValueError, match="column 'fahrenheit' repeats"):
        fitted(x, 2, family)
    fitted(x, 2, "diag")


def test_parameter_counts_and_fit_predict():
    counts = [fitted(IRIS, 3, family).n_parameters_ for family in FAMILIES]
    assert counts == [44, 24, 26, 17, 29, 38]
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
        (normals(4, 4), 1, "needs 5 rows"),
        (normals(300), 257, "n_components is 257, above the limit"),
        (np.zeros((3, 1025)), 1, "columns is 1,025, above the limit"),
        (np.zeros((20, 1000)), 9, "columns is 9,000, above the limit"),
        (np.zeros((1_000_000, 1)), 256, "rows is 256,000,000, above the limit"),
        (normals(20) * 1e200, 2, "rescale"),
        (normals(20) * 1e-200, 2, "rescale"),
        (np.vstack([normals(20), [[np.nan]]]), 2, "NaN"),
        (np.ma.masked_less(normals(20), 0), 2, "masked"),
        (normals(20, 2) @ [[1, 0, 1], [0, 1, 1]], 2, "column 2 repeats or combines"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(x, size, cause):
    with pytest.raises(ValueError, match=cause):
        SplitMixture(size).fit(x)
