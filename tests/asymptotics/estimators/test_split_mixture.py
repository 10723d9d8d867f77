"""`SplitMixture` as a scikit-learn estimator."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine
from sklearn.decomposition import FactorAnalysis
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import check_estimator

from asymptotics.estimators.mixture.estimator import SplitMixture
from asymptotics.mixtures.problem import Problem

IRIS, WINE = load_iris().data, load_wine().data
METHODS = [(init, algorithm) for init in ("split", "random") for algorithm in ("batch", "online")]
pytestmark = pytest.mark.filterwarnings("ignore::asymptotics.MixtureWarning")


def blobs(n=300):
    centres = np.array([[0, 0], [7, 1], [2, 8]])
    return centres[np.arange(n) % 3] + np.random.default_rng(0).standard_normal((n, 2))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"n_components": 2},
        {"n_components": 2, "covariance_type": "diag", "init": "random", "algorithm": "online"},
        {"n_components": 2, "covariance_type": "ppca", "rank": 1},
    ],
    ids=str,
)
def test_check_estimator(settings):
    check_estimator(SplitMixture(**settings), on_skip=None)


@pytest.mark.parametrize("family", ["full", "tied", "diag", "spherical"])
def test_it_stands_in_for_gaussian_mixture(family):
    x = blobs()
    ours = SplitMixture(3, covariance_type=family, tol=1e-9).fit(x)
    theirs = GaussianMixture(3, covariance_type=family, tol=1e-12, reg_covar=0, random_state=0)
    theirs.set_params(means_init=ours.means_.round()).fit(x)
    for name in ("weights_", "means_", "covariances_", "precisions_", "precisions_cholesky_", "lower_bound_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-5, strict=True, err_msg=name)
    for name in ("predict", "predict_proba", "score", "score_samples", "aic", "bic"):
        assert_allclose(getattr(ours, name)(x[:99]), getattr(theirs, name)(x[:99]), atol=1e-4, strict=True)
    assert [part.shape for part in ours.sample(7)] == [part.shape for part in theirs.sample(7)]


def test_a_grid_search_over_a_pipeline_finds_three_groups():
    grid = {"splitmixture__n_components": [1, 2, 3], "splitmixture__covariance_type": ["full", "diag"]}
    search = GridSearchCV(make_pipeline(StandardScaler(), SplitMixture()), grid, error_score="raise")
    assert search.fit(blobs()).best_params_["splitmixture__n_components"] == 3
    assert_array_equal(np.bincount(search.predict(blobs())), [100, 100, 100])


def test_the_path_holds_the_smaller_fits_and_their_criteria():
    x = blobs()
    whole = SplitMixture(5).fit(x)
    assert whole.path_bic_.argmin() == 2
    for k in range(5):
        part = SplitMixture(k + 1).fit(x)
        assert_array_equal(whole.path_[k].means, part.means_)
        assert whole.path_log_likelihood_[k] == pytest.approx(len(x) * part.score(x))
        assert (whole.path_aic_[k], whole.path_bic_[k]) == pytest.approx((part.aic(x), part.bic(x)))


@pytest.mark.parametrize("seed", [0, 10, 33, 42, 44, 46])
def test_splits_that_collapse_onto_the_floor_do_not_stall_the_path(seed):
    x = np.random.default_rng(seed).standard_normal((80, 2)).round(1)
    fit = SplitMixture(4).fit(x)
    assert np.diff(fit.path_log_likelihood_).min() > 0.1
    assert not fit.twin_.any()


@pytest.mark.parametrize("family", ["ppca", "fa"])
def test_loadings_and_noise_make_up_the_covariances(family):
    fit = SplitMixture(3, covariance_type=family, rank=2).fit(scale(WINE))
    assert fit.loadings_.shape == (3, 13, 2)
    rebuilt = fit.loadings_ @ fit.loadings_.transpose(0, 2, 1) + fit.noise_variance_[:, None] * np.eye(13)
    assert_allclose(rebuilt, fit.covariances_, atol=1e-9)
    assert_allclose(fit.precisions_ @ fit.covariances_, np.tile(np.eye(13), (3, 1, 1)), atol=1e-8)
    assert (np.ptp(fit.noise_variance_, axis=1) < 1e-12).all() == (family == "ppca")


def test_one_factor_analyser_is_factor_analysis():
    x = scale(WINE)
    theirs = FactorAnalysis(2, tol=1e-9, svd_method="lapack").fit(x)
    ours = SplitMixture(covariance_type="fa", rank=2, tol=1e-9).fit(x)
    assert_allclose(ours.covariances_[0], theirs.get_covariance(), atol=1e-4)


def test_iris_has_no_spike():
    assert SplitMixture(3).fit(IRIS).log_likelihood_ == pytest.approx(-180.19, abs=0.01)


@pytest.mark.parametrize(("init", "algorithm"), METHODS)
def test_every_method_finds_clear_groups_and_repeats_from_a_seed(init, algorithm):
    x, settings = blobs(), {"init": init, "algorithm": algorithm, "n_init": 6, "random_state": 1}
    first, second = (SplitMixture(3, **settings).fit(x) for _ in range(2))
    assert_array_equal(first.means_, second.means_)
    assert first.log_likelihood_ == pytest.approx(SplitMixture(3).fit(x).log_likelihood_, abs=0.01)
    assert [len(fit.weights) for fit in first.path_] == ([1, 2, 3] if init == "split" else [3])


def test_seeds_matter_and_growth_leaves_the_global_generator_alone():
    def likelihood(**settings):
        return SplitMixture(7, **settings).fit(blobs()).log_likelihood_

    before = np.random.get_state()[1:3]  # noqa: NPY002
    assert likelihood() == likelihood()
    assert len({likelihood(random_state=seed) for seed in range(6)}) > 1
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002


@pytest.mark.parametrize("settings", [{"init": "random"}, {"init_params": "k-means++"}, {}], ids=str)
def test_without_a_seed_draws_follow_numpys_global_one(settings):
    def drawn(seed):
        np.random.seed(seed)  # noqa: NPY002
        return SplitMixture(5, **settings).fit(blobs()).sample(3)[0]

    assert_array_equal(drawn(1), drawn(1))
    assert not np.allclose(drawn(1), drawn(2))


def test_restarts_keep_the_best_fit_after_the_bic_penalty_of_the_floor():
    x, overruled = blobs(90), 0
    problem = Problem(x)
    for seed in range(10):
        stream = np.random.default_rng(seed)
        singles = [problem.converge(problem.from_random_start(7, stream)) for _ in range(8)]
        best = max(singles, key=lambda fit: fit.likelihood - 6 * np.log(90) / 2 * fit.at_floor.sum())
        overruled += best.likelihood < max(fit.likelihood for fit in singles)
        found = SplitMixture(7, init="random", n_init=8, random_state=seed).fit(x)
        assert_array_equal(found.means_, problem.mixture(best).means)
    assert overruled


@pytest.mark.parametrize("algorithm", ["batch", "online"])
@pytest.mark.parametrize(
    ("family", "shape"),
    [("tied-diag", (2,)), ("tied-spherical", ()), ("tied-orientation", (3, 2, 2)), ("tied-shape", (3, 2, 2))],
)
def test_the_partly_tied_types_have_their_shapes_and_constraints(family, shape, algorithm):
    x = blobs() @ [[1, 0.5], [0, 2]]
    fit = SplitMixture(3, covariance_type=family, algorithm=algorithm, random_state=0).fit(x)
    assert fit.covariances_.shape == fit.precisions_.shape == fit.precisions_cholesky_.shape == shape
    assert_allclose(fit.weights_, 1 / 3, atol=0.02)
    first, *others = fit.path_[-1].covariances
    for other in others:
        if family == "tied-shape":
            assert np.linalg.cond(other) == pytest.approx(np.linalg.cond(first))
        else:
            assert_allclose(first @ other, other @ first)


def test_samples_have_the_fitted_moments():
    fit = SplitMixture(3, random_state=0).fit(IRIS)
    x, labels = fit.sample(60_000)
    assert_allclose(np.bincount(labels) / len(x), fit.weights_, atol=0.01)
    for k in range(3):
        assert_allclose(x[labels == k].mean(axis=0), fit.means_[k], atol=0.02)
        assert_allclose(np.cov(x[labels == k].T), fit.covariances_[k], atol=0.02)


def test_a_fit_that_is_cut_off_says_so():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert not SplitMixture(3, init="random", max_iter=2, random_state=0).fit(IRIS).converged_


def test_a_refused_refit_leaves_no_stale_fit():
    fit = SplitMixture().fit(IRIS)
    with pytest.raises(ValueError, match="rescale"):
        fit.fit(IRIS * 1e200)
    with pytest.raises(NotFittedError):
        fit.predict(IRIS)


@pytest.mark.parametrize(
    "settings",
    [
        {"n_components": 0},
        {"n_components": 2.5},
        {"covariance_type": "round"},
        {"covariance_type": "fa", "rank": None},
        {"covariance_type": "ppca", "rank": 4},
        {"init": "kmeans"},
        {"algorithm": "newton"},
        {"n_init": 0},
        {"tol": -1},
        {"max_iter": -1},
        {"reg_covar": -1e-6},
        {"init_params": "split"},
        {"warm_start": "yes"},
        {"verbose": -1},
        {"verbose_interval": 0},
        {"random_state": "one"},
    ],
    ids=str,
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=rf"^{list(settings)[-1]} "):
        SplitMixture(**settings).fit(IRIS)
