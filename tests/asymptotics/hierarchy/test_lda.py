"""LDA's exact likelihood and its critical segments, against enumeration and finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import gammaln, softmax

import asymptotics as asy
from asymptotics.hierarchy.lda import longest_document
from oracles.lda import log_likelihood

seeded = settings(max_examples=20, derandomize=True, deadline=None)
seeds, counts, shares = st.integers(0, 2**32), st.integers(1, 3), st.floats(0.05, 0.95)


def example(seed, topics):
    generator = np.random.default_rng(seed)
    model = asy.LDA(generator.uniform(0.2, 3, topics), generator.dirichlet([3] * 5, topics))
    return model, [generator.integers(0, 4, length) for length in (0, 1, 3, 5)], generator


@seeded
@given(seeds, st.integers(1, 4))
def test_the_likelihood_and_gradient_match_enumeration(seed, topics):
    model, corpus, generator = example(seed, topics)
    assert model.log_likelihood(corpus) == pytest.approx(log_likelihood(model.alpha, model.topics, corpus))
    da, dt, found = generator.normal(size=topics), generator.normal(size=(topics, 5)), model.gradient(corpus)
    up, down = (log_likelihood(model.alpha + h * da, model.topics + h * dt, corpus) for h in (1e-6, -1e-6))
    assert found.alpha @ da + np.sum(found.topics * dt) == pytest.approx((up - down) / 2e-6, abs=1e-5)


@seeded
@given(seeds, counts, shares)
def test_a_split_keeps_the_likelihood_and_shares_the_gradient(seed, topics, rho):
    model, corpus, generator = example(seed, topics)
    split = model.split(topic := generator.integers(topics), rho)
    assert split.log_likelihood(corpus) == pytest.approx(model.log_likelihood(corpus), rel=1e-12)
    small, large, source = model.gradient(corpus), split.gradient(corpus), [*range(topics), topic]
    share = split.alpha / model.alpha[source]
    assert share[[topic, -1]] == pytest.approx([rho, 1 - rho])
    np.testing.assert_allclose(large.alpha, small.alpha[source], atol=1e-12)
    np.testing.assert_allclose(large.topics, share[:, None] * small.topics[source], atol=1e-12)


@seeded
@given(seeds, counts, shares)
def test_the_curvature_matches_finite_differences(seed, topics, rho):
    model, corpus, generator = example(seed, topics)
    segment, v = model.segment(corpus, generator.integers(topics)), generator.normal(size=5)
    v -= v.mean()
    moved = (segment.at(rho, h * v) for h in (-1e-4, 0, 1e-4))
    down, level, up = (log_likelihood(near.alpha, near.topics, corpus) for near in moved)
    assert segment.curvature(rho, v) == pytest.approx((up - 2 * level + down) / 1e-8, rel=1e-4, abs=1e-4)


def test_a_fitted_model_gives_a_segment_of_critical_points():
    generator = np.random.default_rng(0)
    truth = np.array([[0.7, 0.1, 0.1, 0.1], [0.1, 0.1, 0.2, 0.6]])
    corpus = [generator.choice(4, 8, p=u @ truth) for u in generator.dirichlet([0.5, 0.5], 15)]

    def model(free):
        return asy.LDA(np.exp(free[:2]), softmax(free[2:].reshape(2, 4), axis=1))

    def slopes(at):
        found = at.gradient(corpus)
        tangent = found.topics - np.sum(found.topics * at.topics, axis=1, keepdims=True)
        return np.r_[at.alpha * found.alpha, (at.topics * tangent).ravel()]

    start = np.log(np.r_[0.5, 0.5, truth.ravel()])
    fit = minimize(lambda p: -model(p).log_likelihood(corpus), start, jac=lambda p: -slopes(model(p)))
    assert np.abs(slopes(model(start).split(0, 0.3))).max() > 0.1
    for rho in (0.01, 0.3, 0.9):
        assert np.abs(slopes(model(fit.x).segment(corpus, 0).at(rho))).max() < 1e-4


def test_the_longest_document_does_not_underflow():
    """Topics without a common word give the Dirichlet-multinomial law."""
    alpha, words = np.array([0.3, 2.0]), np.arange(500) % 200
    model = asy.LDA(alpha, np.kron(np.eye(2), np.full(100, 0.01)))
    prior = np.sum(gammaln(alpha + np.array([300, 200])) - gammaln(alpha)) + gammaln(2.3) - gammaln(502.3)
    assert model.log_likelihood([words]) == pytest.approx(prior + 500 * np.log(0.01))
    assert np.sum(model.gradient([words]).topics * model.topics, axis=1) == pytest.approx([300, 200])
    assert np.isfinite(model.segment([words], 0).matrix).all()


def test_bad_input_is_explained():
    model = asy.LDA([1, 1], [[0.5, 0.5, 0], [0.2, 0.8, 0]])
    assert model.log_likelihood([[2]]) == -np.inf
    many = asy.LDA(np.ones(10), np.ones((10, 1)))
    for call, cause in [
        (lambda: asy.LDA([0], [[1]]), "positive"),
        (lambda: asy.LDA([1], [[0.5, 0.6]]), "sum to 1"),
        (lambda: asy.LDA([1, 1], [[1]]), "shape"),
        (lambda: model.gradient([[2]]), "probability 0"),
        (lambda: model.log_likelihood([0, 1]), "word numbers"),
        (lambda: model.log_likelihood([[-1]]), "word numbers"),
        (lambda: model.log_likelihood([[0.5]]), "word numbers"),
        (lambda: many.log_likelihood([[0] * (longest_document(10) + 1)]), "at most 12"),
        (lambda: model.split(2, 0.5), "topic must"),
        (lambda: model.split(0, 1), "rho"),
        (lambda: model.segment([[0]], 0).curvature(0.5, [1, 1, 1]), "sum to 0"),
        (lambda: model.segment([[0]], 0).at(0.5, [2, -2, 0]), "too long"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
