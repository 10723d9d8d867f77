"""`GaussianMixture`'s starts and attributes on `SplitMixture`, with scikit-learn as the oracle."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.mixture import GaussianMixture

from asymptotics.estimators.mixture.estimator import SplitMixture
from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES

CENTRES = np.array([[4.0, 1, 0], [0, 0, 0], [1, 4, 2]])
X = CENTRES[np.arange(300) % 3] + np.random.default_rng(0).standard_normal((300, 3)) * [1, 1.5, 0.7]
PRECISIONS = {
    "full": np.tile(np.eye(3) + 0.2, (3, 1, 1)),
    "tied": np.eye(3) + 0.2,
    "diag": np.arange(1, 10).reshape(3, 3) / 5,
    "spherical": np.array([0.5, 1, 2]),
}
PARAMETERS = ("weights_", "means_", "covariances_", "precisions_cholesky_")
pytestmark = pytest.mark.filterwarnings("ignore:.*did not converge", "ignore::asymptotics.MixtureWarning")


def assert_same_predictions(ours, theirs):
    for name in ("predict_proba", "score_samples", "bic"):
        assert_allclose(getattr(ours, name)(X), getattr(theirs, name)(X), atol=1e-8, err_msg=name)


@pytest.mark.parametrize("family", PRECISIONS)
@pytest.mark.parametrize(("max_iter", "reg_covar"), [(0, 0), (2, 0.3), (100, 0), (100, 0.3)])
def test_em_from_given_parameters_is_scikit_learns(family, max_iter, reg_covar):
    start = {
        "weights_init": [0.5, 0.2, 0.3],
        "means_init": CENTRES + 1,
        "precisions_init": PRECISIONS[family],
    }
    ours, theirs = (
        kind(3, covariance_type=family, max_iter=max_iter, reg_covar=reg_covar, **start)
        for kind in (SplitMixture, GaussianMixture)
    )
    ours.fit(X)
    if not max_iter:
        assert_allclose(ours.precisions_, PRECISIONS[family])
        assert_allclose(ours.means_, CENTRES + 1)
        assert (ours.n_iter_, ours.lower_bounds_) == (0, [])
        return
    theirs.fit(X)
    for name in PARAMETERS:
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9, err_msg=name)
    assert ours.n_iter_ == theirs.n_iter_ == len(ours.lower_bounds_)
    assert_allclose(ours.lower_bounds_, [*theirs.lower_bounds_[1:], theirs.score(X)])


def test_growth_adds_reg_covar():
    fit = SplitMixture(reg_covar=0.5).fit(X)
    assert_allclose(fit.covariances_[0], np.cov(X.T, bias=True) + 0.5 * np.eye(3))


@pytest.mark.parametrize("method", ["kmeans", "k-means++", "random", "random_from_data"])
def test_every_init_params_reaches_the_maximum(method):
    fit = SplitMixture(3, init_params=method, n_init=10, tol=1e-7, random_state=0).fit(X)
    assert fit.log_likelihood_ == pytest.approx(SplitMixture(3).fit(X).log_likelihood_, abs=0.01)
    few = SplitMixture(4, init_params=method, random_state=0).fit(X[:2].repeat(3, axis=0))
    assert np.isfinite(few.score(X))


def test_given_means_keep_their_order():
    assert_allclose(SplitMixture(3, means_init=CENTRES, random_state=0).fit(X).means_, CENTRES, atol=0.4)


@pytest.mark.parametrize("family", COVARIANCE_TYPES)
@pytest.mark.parametrize("gaps", [False, True])
def test_warm_starts_go_on_where_the_last_fit_ended(family, gaps):
    x = np.where(gaps & (np.arange(900).reshape(300, 3) % 11 == 0), np.nan, X)
    settings = {"covariance_type": family, "rank": 1, "init_params": "kmeans", "tol": 0, "random_state": 0}
    cold, warm = (
        SplitMixture(3, max_iter=6, **settings),
        SplitMixture(3, max_iter=2, warm_start=True, **settings),
    )
    bounds = [bound for _ in range(3) for bound in warm.fit(x).lower_bounds_]
    assert_allclose(bounds, cold.fit(x).lower_bounds_, atol=1e-4)
    assert np.diff(bounds).min() > 0


def test_a_warm_start_needs_the_same_size():
    fit = SplitMixture(2, warm_start=True).fit(X)
    with pytest.raises(ValueError, match="warm_start"):
        fit.set_params(n_components=3).fit(X)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"weights_init": [1.0]}, r"'weights' should have the shape of \(2,\), but got \(1,\)"),
        ({"weights_init": [1.5, -0.5]}, r"'weights' should be in the range \[0, 1\]"),
        ({"weights_init": [0.5, 0.4]}, "'weights' should be normalized"),
        ({"means_init": CENTRES}, "'means' should have the shape"),
        ({"precisions_init": np.eye(3)}, "'full precision' should have the shape"),
        ({"precisions_init": np.ones((2, 3, 3))}, "symmetric, positive-definite"),
        ({"precisions_init": [np.eye(3) + np.eye(3, k=1)] * 2}, "symmetric, positive-definite"),
        ({"precisions_init": [1, 0], "covariance_type": "spherical"}, "should be positive"),
    ],
)
def test_a_bad_start_is_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        SplitMixture(2, **settings).fit(X)


def test_verbose_prints_each_size_or_every_few_iterations(capsys):
    SplitMixture(2).fit(X)
    SplitMixture(2, verbose=1).fit(X)
    assert (
        capsys.readouterr().out
        == "Initialization 0\n  Components 1\n  Components 2\nInitialization converged.\n"
    )
    SplitMixture(
        2, init_params="kmeans", tol=0, max_iter=7, verbose=2, verbose_interval=3, random_state=0
    ).fit(X)
    lines = capsys.readouterr().out.splitlines()[1:]
    assert [line.split("\t")[0].strip() for line in lines[:-1]] == ["Iteration 3", "Iteration 6"]
    assert all("lower bound" in line for line in lines) and "did not converge" in lines[-1]


@pytest.mark.parametrize("family", PRECISIONS)
@pytest.mark.parametrize("names", [PARAMETERS, PARAMETERS[:3], (*PARAMETERS[:2], PARAMETERS[3])])
@pytest.mark.parametrize("fitted", [False, True])
def test_parameters_that_are_set_are_followed(family, names, fitted):
    theirs = GaussianMixture(3, covariance_type=family, random_state=0).fit(2 * X)
    ours = SplitMixture(3, covariance_type=family, random_state=0)
    if fitted:
        ours.fit(X).predict(X)
    for name in names:
        setattr(ours, name, getattr(theirs, name))
    assert_same_predictions(ours, theirs)
    rows, labels = ours.sample(20_000)
    assert_allclose(rows[labels == 0].mean(axis=0), theirs.means_[0], atol=0.15)
    assert theirs.score(rows) == pytest.approx(theirs.score(theirs.sample(20_000)[0]), abs=0.05)


@pytest.mark.parametrize("family", COVARIANCE_TYPES)
def test_components_can_be_reordered_in_place(family):
    fit, order = SplitMixture(3, covariance_type=family, rank=1).fit(X), [2, 0, 1]
    shares, means = fit.predict_proba(X), fit.means_.copy()
    for name in PARAMETERS[:2] if COVARIANCE_TYPES[family].shared else PARAMETERS:
        getattr(fit, name)[:] = getattr(fit, name)[order]
    assert_allclose(fit.predict_proba(X), shares[:, order], atol=1e-9)
    assert fit.bic(X) == pytest.approx(fit.path_bic_[-1])
    assert_array_equal(fit.path_[-1].means, means)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("weights_", [0.5, 0.5], "'means_' should have the shape"),
        ("weights_", [2, -1, 0], "negative"),
        ("covariances_", np.eye(3), "'covariances_' should have the shape"),
        ("covariances_", -PRECISIONS["full"], "positive"),
        ("precisions_cholesky_", np.zeros((3, 3, 3)), "Singular"),
    ],
)
def test_parameters_that_make_no_mixture_are_refused(name, value, cause):
    fit, blank = SplitMixture(3).fit(X), SplitMixture(3)
    for estimator, error, words in ((fit, ValueError, cause), (blank, NotFittedError, "not fitted")):
        setattr(estimator, name, value)
        with pytest.raises(error, match=words):
            estimator.predict(X)
