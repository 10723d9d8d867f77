"""With their defaults the networks do not lose to a linear model, and beat it where the truth is curved."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import asymptotics as asy
from asymptotics.networks.training.tuning import best_cell


def ratio(x, y, n, **options):
    """The test error over the linear model's, after training on the first n rows."""
    if y.dtype == float:
        pair = asy.ConicMLPRegressor, RidgeCV(np.logspace(-3, 3, 13))
    else:
        pair = asy.ConicMLPClassifier, LogisticRegression()
    errors = []
    for model in (pair[0](random_state=0, **options), make_pipeline(StandardScaler(), pair[1])):
        model.fit(x[:n], y[:n])
        if y.dtype == float:
            errors.append(np.mean((model.predict(x[n:]) - y[n:]) ** 2) ** 0.5)
        else:
            errors.append(log_loss(y[n:], model.predict_proba(x[n:])))
    return errors[0] / errors[1]


def mean_ratios(samples, n):
    """With the defaults, and of the network alone."""
    return np.mean(
        [[ratio(x, y, n, linear_share=share) for share in ("auto", 0)] for x, y in samples], axis=0
    )


@pytest.mark.parametrize("labels", [False, True])
def test_a_linear_truth_gets_the_linear_fit(labels):
    generator = np.random.default_rng(0)
    x = generator.standard_normal((4, 2000, 6))
    y = x @ [1, -1, 0.5, -0.5, 0, 0] + generator.logistic(size=(4, 2000)) / (1 if labels else 4)
    default, alone = mean_ratios(zip(x, y > 0 if labels else y, strict=True), 60)
    assert default < 1.05 < alone


def test_a_curved_truth_gets_the_network():
    assert ratio(*datasets.make_moons(2000, noise=0.2, random_state=0), 200) < 0.6
    assert ratio(*datasets.make_friedman1(2000, 5, noise=1.0, random_state=0), 200) < 0.6


def test_new_rows_of_a_skewed_table_are_safe():
    generator = np.random.default_rng(0)
    x = generator.lognormal(0, 1.5, (4, 3000, 3))
    y = x @ [1, 2, 0.5] + 2 * np.log(x[..., 0]) + generator.standard_normal((4, 3000))
    default, alone = mean_ratios(zip(x, y, strict=True), 200)
    assert default < 1 and alone > 1.5


def test_a_given_share_is_a_weighted_mean_and_goes_on_linearly():
    generator = np.random.default_rng(0)
    x = generator.uniform(3, 9, (60, 2))
    y = np.column_stack([np.sin(x[:, 0]), 100 * x[:, 1] ** 2]) + generator.normal(0, 0.1, (60, 2))
    network, mean, line = (
        asy.ConicMLPRegressor(strength=1.0, linear_share=share, random_state=0).fit(x, y)
        for share in ("auto", 0.25, 1)
    )
    assert network.linear_share_ == 0 and (network.networks_[0].hidden, mean.networks_[0].hidden) == (4, 6)
    np.testing.assert_allclose(mean.predict(x), 0.75 * network.predict(x) + 0.25 * line.predict(x))
    np.testing.assert_allclose(np.transpose([net(x) for net in mean.networks_]), mean.predict(x))
    plane = np.linalg.lstsq(np.column_stack([np.ones(60), x]), line.predict(x))[0]
    np.testing.assert_allclose(line.predict(100 * x), plane[0] + 100 * x @ plane[1:], rtol=1e-6)
    np.testing.assert_allclose(np.diff(mean.predict([[5, 20], [5, 21]]), axis=0)[0], plane[2], rtol=1e-6)


@pytest.mark.parametrize("n", [1000, 4000])
def test_several_named_classes_get_their_true_probabilities(n):
    generator = np.random.default_rng(0)
    x, names = generator.standard_normal((n, 2)), np.array(["ash", "elm", "oak"])
    logits = np.column_stack([np.zeros(n), 3 * np.tanh(3 * x[:, 0] - 2) + 2, -2 * np.tanh(3 * x[:, 1])])
    y = names[np.argmax(logits + generator.gumbel(size=(n, 3)), axis=1)]
    model = asy.ConicMLPClassifier(2, random_state=0).fit(x, y)
    chances = model.predict_proba(x)
    assert np.abs(chances - softmax(logits, axis=1)).mean() < 1 / n**0.5
    assert np.array_equal(model.predict(x), names[chances.argmax(axis=1)])
    np.testing.assert_allclose(softmax(np.transpose([net(x) for net in model.networks_]), axis=1), chances)


def test_more_classes_than_the_units_can_tell_apart():
    x, y = datasets.make_blobs(1000, 5, centers=7, cluster_std=4.0, random_state=0)
    assert ratio(x, y, 150, n_hidden=1) < 1.05 < 1.5 < ratio(x, y, 150, n_hidden=1, linear_share=0)


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 2], [0] * 19 + [1], [0, 1] * 10 + [2]])
def test_a_class_with_one_row(y):
    x = np.random.default_rng(0).standard_normal((len(y), 2))
    chances = asy.ConicMLPClassifier(random_state=0).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(chances.mean(axis=0), np.bincount(y) / len(y), atol=0.05)


def test_the_search_of_the_grid_finds_the_bottom_of_any_bowl():
    for rows, columns in ((8, 4), (8, 1)):
        for low in np.ndindex(rows, columns):
            assert best_cell(rows, columns, lambda *cell, low=low: np.hypot(*np.subtract(cell, low))) == low
