import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import asymptotics as asy
from asymptotics.conic import sequences
from asymptotics.laws import LargestResidual
from oracles import hartigan, tangents

LEVELS = [0.9, 0.95, 0.99]


def wave(data, frequency):
    x, e = data
    return 7 * e * np.cos(frequency * x)


def pairs(n, seed=0):
    generator = np.random.default_rng(seed)
    return generator.uniform(-1, 1, n), generator.standard_normal(n)


def assert_points(family, doubled):
    """The reference points of 2 L were simulated too, so they get a margin of their own."""
    above = (2 * family.limit(60_000, 1)[:, None] > doubled).mean(axis=0)
    assert (np.abs(above - [0.1, 0.05, 0.01]) < [0.006, 0.004, 0.002]).all()


@pytest.mark.parametrize(
    ("bound", "length", "simulated", "davies"),
    [
        (1, 1.4883, [3.54, 4.80, 7.83], [3.54, 4.80, 7.80]),
        (2, 3.2910, [4.26, 5.59, 8.68], [4.28, 5.59, 8.69]),
        (5, 9.2743, [5.69, 7.09, 10.26], [5.75, 7.10, 10.28]),
    ],
)
def test_hartigans_limit_and_bound(bound, length, simulated, davies):
    family = asy.hartigan_tangents(bound, points=100)
    law = family.davies()
    assert tangents.hartigan_length(bound) == pytest.approx(length, abs=1e-4)
    assert law.length - math.pi == pytest.approx(length, rel=5e-4)
    np.testing.assert_allclose(2 * law.quantile(LEVELS), davies, atol=0.01)
    assert_points(family, simulated)


@pytest.mark.parametrize(("bound", "simulated"), [(0.8, [4.64, 5.99, 9.09]), (0.99, [5.90, 7.31, 10.53])])
def test_armas_limit_and_bound(bound, simulated):
    family, c = asy.arma_tangents(bound), np.array(simulated)
    rice = stats.chi2.sf(c, 1) + 2 * math.atanh(bound) / math.pi * np.exp(-c / 2)
    np.testing.assert_allclose(family.davies().tail(c / 2), rice, rtol=1e-3)
    assert_points(family, simulated)


@pytest.mark.parametrize(
    ("family", "shape", "positions"),
    [
        (lambda: asy.bell_tangents(4, points=5), tangents.bell, [16, 41, 73]),
        (lambda: asy.tanh_tangents(4, points=5), tangents.centred_unit, [5, 13, 24]),
        (lambda: asy.rbf_tangents([-0.9, 0, 0.3], [0.03, 0.5]), tangents.radial, [1, 3, 5]),
    ],
)
def test_regression_families_match_quadrature(family, shape, positions):
    family, data = family(), pairs(50)
    index = family.index[positions]
    expected = [tangents.score(shape, alpha, *data) for alpha in index]
    np.testing.assert_allclose(family.process(data)[positions], expected, atol=1e-4)
    expected = [tangents.correlation(shape, index[0], alpha) for alpha in index]
    np.testing.assert_allclose(family.correlation()[positions[0], positions], expected, atol=1e-4)


def test_hartigan_and_arma_processes_match_their_formulas():
    _, z = pairs(80)
    mixture, arma = asy.hartigan_tangents(3, points=4), asy.arma_tangents(0.9, points=4)
    expected = [tangents.hartigan_unit(z, mean).sum() / math.sqrt(80) for mean in mixture.index]
    np.testing.assert_allclose(mixture.process(z), expected, atol=1e-3)
    np.testing.assert_allclose(arma.process(z), [tangents.arma_score(z, root) for root in arma.index])


def test_the_score_process_approximates_the_bounded_searches():
    x, e = pairs(4000, 3)
    assert asy.hartigan_tangents(1).sup(e).value == pytest.approx(asy.sup_hartigan(e, bound=1).value, abs=0.1)
    assert asy.bell_tangents(4, 11).sup((x, e)).value == pytest.approx(
        asy.sup_bell(x, e, bound=4).value, rel=0.1
    )
    unit = asy.tanh_tangents(2, 21).sup((x, e)).value + e.sum() ** 2 / (2 * len(e))
    assert unit == pytest.approx(asy.sup_network(x, e, 1, bound=2).value, rel=0.1)


def test_a_users_family_by_formula_by_sample_and_by_its_own_data():
    def covariance(a, b):
        return 24.5 * (np.sinc((a - b) / np.pi) + np.sinc((a + b) / np.pi))

    index, data = np.linspace(0, 9, 30), pairs(20_000, 1)
    exact = asy.TangentFamily(index, wave, covariance)
    estimated = asy.TangentFamily(index, wave, null_sample=pairs(100_000))
    np.testing.assert_allclose(estimated.correlation(), exact.correlation(), atol=0.02)
    expected = [tangents.score(lambda x, f: np.cos(f * x), [f], *data) for f in index]
    np.testing.assert_allclose(exact.process(data), expected, atol=1e-9)
    for family in (estimated, asy.TangentFamily(index, wave)):
        np.testing.assert_allclose(family.process(data), expected, rtol=0.03)
    assert exact.sup(data).witness == index[np.argmax(np.abs(expected))]
    np.testing.assert_allclose(np.cov(exact.limit_process(40_000, 0).T), exact.correlation(), atol=0.03)


def poisson_score(counts, mean):
    return np.expm1(counts * np.log(mean / 2) - (mean - 2))


def normal_score(z, mean):
    return np.expm1(mean * (z - mean / 2))


@pytest.mark.parametrize("size", [300, 20_000, 200_000])
@pytest.mark.parametrize(
    ("score", "bound"), [(poisson_score, 5), (poisson_score, 10), (normal_score, 2), (normal_score, 4)]
)
def test_a_null_sample_that_misses_the_scores_tail_is_refused(score, bound, size):
    generator = np.random.default_rng(size)
    sample = generator.poisson(2, size) if score is poisson_score else generator.standard_normal(size)
    with pytest.raises(ValueError, match=r"too heavy.*covariance="):
        asy.TangentFamily(np.linspace(0.3, bound, 10), score, null_sample=sample, one_sided=True)


def test_scores_so_heavy_that_they_look_constant_are_refused():
    with pytest.raises(ValueError, match="standard errors from 0"):
        asy.TangentFamily([50, 60], poisson_score, null_sample=np.random.default_rng(0).poisson(2, 5000))


def test_the_size_holds_on_a_null_sample_that_is_accepted():
    generator, means, counts = np.random.default_rng(0), np.linspace(0.3, 3, 12), np.arange(30)
    family = asy.TangentFamily(means, poisson_score, null_sample=generator.poisson(2, 50_000), one_sided=True)
    tallies = generator.multinomial(2000, stats.poisson.pmf(counts, 2), 2500)
    values = [family.sup(np.repeat(counts, tally)).value for tally in tallies]
    assert np.mean(family.davies().tail(values) <= 0.05) == pytest.approx(0.05, abs=0.013)


@pytest.mark.parametrize("value", [3.0, 50.0, 680.0])
def test_davies_bound_keeps_its_digits_in_the_far_tail(value):
    law = asy.TangentFamily([0, 1, 2], covariance=lambda a, b: np.cos(a * a / 5 - b * b / 5)).davies()
    # Craig's form of the chance of an upward crossing, with exp(-value) taken out.
    crossings = sum(
        integrate.quad(lambda t: np.exp(-value * np.tan(t) ** 2), 0, angle / 2)[0] for angle in (0.2, 0.6)
    )
    expected = 2 * (stats.norm.sf(np.sqrt(2 * value)) + np.exp(-value) * crossings / np.pi)
    np.testing.assert_allclose([law.sf(value), law.tail(value)], expected, rtol=1e-8)
    assert law.isf(expected) == pytest.approx(value, rel=1e-9)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(1, 4), st.booleans())
def test_the_bound_holds_for_any_covariance(seed, points, rank, one_sided):
    generator = np.random.default_rng(seed)
    root = generator.standard_normal((points, rank))
    family = asy.TangentFamily(generator.permutation(points), covariance=root @ root.T, one_sided=one_sided)
    levels = np.array([0.1, 1.0, 3.0])
    tail = (family.limit(20_000, seed)[:, None] >= levels).mean(axis=0)
    assert (tail <= family.davies().tail(levels) + 4.5 * np.sqrt(tail * (1 - tail) / 20_000)).all()
    if rank == 1 and not one_sided:
        np.testing.assert_allclose(family.davies().tail(levels), stats.chi2.sf(2 * levels, 1))


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: asy.TangentFamily([1, 2]), "give a tangent"),
        (lambda: asy.TangentFamily([], wave), "empty"),
        (lambda: asy.TangentFamily([1, 2], covariance=np.eye(3)), "shape"),
        (lambda: asy.TangentFamily([1, 2], covariance=[[1, 0], [1, 1]]), "symmetric"),
        (lambda: asy.TangentFamily([1, 2], covariance=[[1, 2], [2, 1]]).limit(1), "semidefinite"),
        (lambda: asy.TangentFamily([0, 1], covariance=min), "index 0.0 has no positive variance"),
        (lambda: asy.TangentFamily([1, 2], covariance=min).sup([1.0]), "needs a tangent"),
        (lambda: asy.TangentFamily([1, 2], wave).davies(), "null_sample"),
        (lambda: asy.TangentFamily([1, 2], lambda z, a: z).sup([np.nan]), "NaN"),
        (lambda: asy.TangentFamily(np.arange(1e5), covariance=min), "at most 4000"),
        (lambda: asy.tanh_tangents(1, 3).davies(), "one number"),
        (lambda: asy.tanh_tangents(1, 3).sup(([1, 2], [1])), "x has 2"),
        (lambda: asy.arma_tangents(1), "below 1"),
        (lambda: asy.hartigan_tangents(100), "at most 25"),
        (lambda: asy.sup_hartigan([1.0], bound=-1), "bound must be"),
    ],
)
def test_bad_input_names_its_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.integers(0, 10**6), st.floats(0.05, 5), st.floats(-4, 4))
def test_bounded_hartigan_matches_brute_force(seed, bound, shift):
    z = pairs(60, seed)[1] + shift * (np.arange(60) < 5)
    found = asy.sup_hartigan(z, bound=bound)
    assert abs(found.witness.mean) <= bound
    assert found.value == pytest.approx(hartigan.supremum(z, bound), abs=1e-5)


@pytest.mark.parametrize(("name", "shape"), [("bell", tangents.bell), ("rbf", tangents.radial)])
def test_the_chosen_members_are_almost_uncorrelated(name, shape):
    sequence = sequences.sequence(name)
    assert len(sequence.family.almost_uncorrelated(sequences.TOLERANCE)) >= sequences.MOST_CHOSEN
    index = sequence.family.index[sequence.chosen(4)]
    assert 0 < max(tangents.correlation(shape, index[j], index[j + 1]) for j in range(3)) <= 0.25
    x, e = pairs(200_000)
    unit = e * shape(x, *index[0]) / math.sqrt(tangents.uniform_mean(lambda t: shape(t, *index[0]) ** 2))
    assert sequence.exceedance[0] == pytest.approx(np.mean(np.abs(unit) > 0.1), abs=0.004)


def test_hartigans_sequence_vanishes_as_stated():
    sequence, (_, z) = sequences.sequence("hartigan"), pairs(200_000)
    for k in (0, 7, 30):
        share = np.mean(np.abs(tangents.hartigan_unit(z, sequence.family.index[k])) > 0.1)
        assert sequence.exceedance[k] == pytest.approx(share, abs=0.004)


def test_exact_means_of_independent_maxima():
    found = [sequences.expected_maximum(m) for m in (1, 2, 3)]
    np.testing.assert_allclose(found, np.array([0, 1, 1.5]) / math.sqrt(math.pi), atol=1e-9)
    draws = asy.TangentFamily(range(100), covariance=np.eye(100)).limit(20_000, 0)
    assert LargestResidual(100).mean() == pytest.approx(3.853, abs=1e-3)
    assert draws.mean() == pytest.approx(3.853, abs=0.035)
