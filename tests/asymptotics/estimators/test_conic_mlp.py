import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import asymptotics as asy
from asymptotics.networks.training.descent import Descent, linearise, misfit_of, train
from asymptotics.networks.training.penalties import Penalty
from asymptotics.networks.training.starts import TrainingSample, random_start, split

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
PAPER = {"standardize": False, "ridge": 0, "flips": False}


def one_unit(n=100, seed=0, inputs=1):
    generator = np.random.default_rng(seed)
    x = generator.standard_normal((n, inputs))
    return x, np.tanh(2 * x[:, 0] + 0.5) + generator.normal(0, 0.1, n)


def regressor(*arguments, **options):
    return asy.ConicMLPRegressor(*arguments, **{"random_state": 0} | options)


def objective(weights, x, y, sigma, strength, penalty):
    """For one input, from the paper's eqs. 23 and 26."""
    (a, b, c), d = weights[:-1].reshape(3, -1), weights[-1]
    conic = (d**2 - b.sum() ** 2 / len(b)) / (b @ b) + np.sum((a - 1) ** 2) + c @ c
    squares = np.sum((y - np.tanh(x * a + c) @ b - d) ** 2)
    return (squares / sigma**2 + strength * (conic if penalty == "conic" else weights @ weights)) / 2


@pytest.mark.parametrize("name", ["ConicMLPRegressor", "ConicMLPClassifier"])
def test_scikit_learns_checks(name):
    check_estimator(getattr(asy, name)(2, max_iter=30), on_skip=None)


@pytest.mark.parametrize(("penalty", "n"), [("conic", 100), ("weight_decay", 100), ("conic", 4000)])
def test_the_papers_objective_is_reported_and_minimised(penalty, n):
    x, y = one_unit(n)
    model = regressor(2, penalty=penalty, strength=3.0, sigma=0.1, tol=1e-8, **PAPER).fit(x, y)
    net, job = model.network_, (x, y, 0.1, 3.0, penalty)
    weights = np.r_[net.a[:, 0], net.b, net.c, net.d]
    assert model.objective_ == pytest.approx(objective(weights, *job))
    assert model.objective_ <= minimize(objective, weights, args=job).fun + 1e-2


@pytest.mark.parametrize("penalty", ["conic", "weight_decay"])
@pytest.mark.parametrize(
    ("dx", "dy", "kx", "ky"), [(2000, 0, 1, 1), (0, 1e6, 1, 1), (0, 0, 1, 1e-4), (0, 0, 1e200, 1e-200)]
)
def test_units_do_not_change_the_fit(penalty, dx, dy, kx, ky):
    x, y = one_unit()
    plain, moved = (
        regressor(penalty=penalty).fit(x, y),
        regressor(penalty=penalty).fit(kx * x + dx, ky * y + dy),
    )
    assert plain.score(x, y) > 0.97 and moved.strength_ == plain.strength_
    assert moved.sigma_ / ky == pytest.approx(plain.sigma_, rel=1e-4)
    for fitted in (moved.predict(kx * x + dx), moved.network_(kx * x + dx)):
        np.testing.assert_allclose((fitted - dy) / ky, plain.predict(x), atol=1e-4)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_the_likelihood_never_falls_as_units_are_added(seed):
    x, y = one_unit(seed=seed)
    squares = [np.sum((regressor(size, penalty=None).fit(x, y).predict(x) - y) ** 2) for size in range(1, 5)]
    assert np.diff(squares).max() <= 1e-8


@pytest.mark.parametrize("outputs", [1, 2])
def test_a_short_split_leaves_a_critical_point_downhill(outputs, monkeypatch):
    monkeypatch.setattr("asymptotics.networks.training.starts._SPLIT_LENGTH", 0.01)
    x = np.linspace(-2, 2, 60)[:, None]
    y = np.tanh(3 * x - 2) + np.tanh(2 * x + 2) * np.arange(1, 1 + outputs)
    sample = TrainingSample.of(x, y, False)
    one, two = sample.shape(1), sample.shape(2)
    fit = train(
        sample.data, random_start(one, np.random.default_rng(0)), one, Penalty(), Descent(999, 1e-15, False)
    )
    assert 1e-7 < fit.misfit - misfit_of(sample.data, split(sample, fit.theta, one), two) < 1e-2


def test_subsampled_curvature_keeps_the_exact_gradient():
    x, y = one_unit(6000, inputs=2)
    order = np.argsort(x[:, 0])
    sample = TrainingSample.of(x[order], y[order, None], False)
    theta = random_start(sample.shape(3), np.random.default_rng(0))
    exact, rough = (linearise(sample.data, theta, sample.shape(3), True, stride) for stride in (1, 5))
    np.testing.assert_allclose(rough[0], exact[0])
    np.testing.assert_allclose(np.diag(rough[1]), np.diag(exact[1]), rtol=0.2)


def test_each_output_has_its_own_units_and_sigma():
    x, y = one_unit(400, inputs=2)
    both = np.column_stack([y, 1000 * (np.tanh(2 * x[:, 1]) + np.random.default_rng(1).normal(0, 0.1, 400))])
    model = regressor().fit(x, both)
    np.testing.assert_allclose(model.sigma_, [0.1, 100], rtol=0.15)
    np.testing.assert_allclose(np.transpose([net(x) for net in model.networks_]), model.predict(x))
    assert not hasattr(model, "network_")


def test_the_ridge_keeps_the_heights_finite():
    def largest(ridge):
        fits = (
            regressor(strength=7.0, sigma=0.1, ridge=ridge, tol=1e-8).fit(*one_unit(seed=s)) for s in range(5)
        )
        return max(np.abs(fit.network_.b).max() for fit in fits)

    assert largest(regressor().ridge) < 10 and largest(0) > 50


def test_the_classifier_finds_the_probabilities_and_survives_separation():
    generator = np.random.default_rng(0)
    x = generator.standard_normal((1000, 2))
    chance = 1 / (1 + np.exp(3 - 3 * x[:, 0] ** 2))
    model = asy.ConicMLPClassifier(random_state=0).fit(
        x, np.where(generator.random(1000) < chance, "yes", "no")
    )
    assert np.abs(model.predict_proba(x)[:, 1] - chance).mean() < 0.05
    np.testing.assert_allclose(model.network_(x), model.decision_function(x))
    for share in ("auto", 0):
        assert model.set_params(linear_share=share).fit(x, x[:, 0] > 0).score(x, x[:, 0] > 0) > 0.98
    assert np.abs(model.network_.b).max() < 100


@pytest.mark.parametrize("penalty", ["conic", "weight_decay", None])
def test_degenerate_samples(penalty):
    x, y = one_unit()
    model = regressor(penalty=penalty)
    np.testing.assert_allclose(model.fit(x, np.full(100, 0.3)).predict(x), 0.3, atol=1e-4)
    np.testing.assert_allclose(model.fit(x, np.tanh(x[:, 0])).predict(x), np.tanh(x[:, 0]), atol=1e-2)
    padded = np.column_stack([x, x, np.full(100, 0.1)])
    assert model.fit(padded, y).score(padded, y) > 0.97
    assert np.isfinite(model.fit(x[:2], y[:2]).predict(x)).all()


@pytest.mark.parametrize(
    "bad",
    [{"n_hidden": 0}, {"penalty": "l1"}, {"strength": -1}, {"strength": "cv"}, {"sigma": 0},
     {"sigma": 1e-200}, {"ridge": np.nan}, {"kappa": "1"}, {"init": "x"}, {"n_init": 1.5},
     {"flips": "no"}, {"tol": 0}, {"linear_share": 1.5}, {"linear_share": None}],
)  # fmt: skip
def test_a_bad_setting_is_named_and_drops_the_old_fit(bad):
    x, y = one_unit()
    model = regressor(strength=1.0).fit(x, y)
    with pytest.raises(ValueError, match=next(iter(bad))):
        model.set_params(**bad).fit(x, y)
    with pytest.raises(NotFittedError):
        model.predict(x)


def test_limits_and_the_warning():
    with pytest.raises(ValueError, match="too large"):
        regressor(10**6).fit(*one_unit())
    with pytest.warns(ConvergenceWarning):
        regressor(max_iter=1, init="random").fit(*one_unit())


@pytest.mark.parametrize("kind", [asy.ConicMLPRegressor, asy.ConicMLPClassifier])
def test_without_a_random_state_numpys_global_seed_counts(kind):
    before, drawn = np.random.get_state(), []  # noqa: NPY002
    for seed in (1, 1, 2):
        np.random.seed(seed)  # noqa: NPY002
        drawn.append(kind()._begin().random())
    np.random.set_state(before)  # noqa: NPY002
    assert drawn[0] == drawn[1] != drawn[2]
