import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from asymptotics.suprema.hartigan import maximise
from asymptotics.suprema.hartigan.compression import CompressedSample, compress
from oracles import hartigan as oracle

NOISE = np.random.default_rng(0).standard_normal(300)
HARD_SAMPLES = {
    "one point": [1.5],
    "one zero": [0.0],
    "two points": [-1, 2],
    "constant": np.full(50, 0.7),
    "narrow": NOISE / 100,
    "wide": NOISE * 30,
    "rounded": NOISE.round(),
    "shifted": NOISE + 3,
    "shifted far": NOISE - 1e4,
    "outlier": np.append(NOISE, 1e6),
    "outlier first": np.append(-45, NOISE),
    "mixture": NOISE + 2.5 * (np.arange(300) < 60),
    "two distant groups": NOISE + 100 * (np.arange(300) < 150),
}


def assert_is_the_supremum(z):
    found = asy.sup_hartigan(z)
    attained = oracle.log_ratio(np.asarray(z), found.witness.weight, found.witness.mean)
    assert 0 <= found.witness.weight <= 1
    assert found.value == pytest.approx(attained, abs=1e-8, rel=1e-12)
    assert found.value == pytest.approx(oracle.supremum(z), abs=1e-6, rel=1e-12)


@pytest.mark.parametrize("n", [3, 10, 100, 1000])
def test_noise_against_a_dense_grid(n):
    for z in np.random.default_rng(n).standard_normal((2 if n == 1000 else 10, n)):
        assert_is_the_supremum(z)


@pytest.mark.parametrize("name", HARD_SAMPLES)
def test_hard_samples(name):
    assert_is_the_supremum(HARD_SAMPLES[name])


def test_ripples_on_the_peak_of_an_overdispersed_sample():
    """Peaks this close together share a cell of the first grid."""
    for z in 100 * np.random.default_rng(4).standard_normal((200, 60)):
        ordered = np.sort(z)
        k = np.arange(1, 61)[:, None]
        means = np.cumsum([ordered, ordered[::-1]], axis=1)[:, :, None] / k
        assert asy.sup_hartigan(z).value >= oracle.log_ratio(z, k / 60, means).max() - 1e-6


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.floats(-12, 12), min_size=1, max_size=12))
def test_arbitrary_small_samples(z):
    assert_is_the_supremum(z)


@pytest.mark.parametrize("shifted", [0, 30_000])
def test_compression_loses_nothing_at_large_n(shifted):
    z = np.random.default_rng(1).standard_normal(100_000) + 3 * (np.arange(100_000) < shifted)
    found, uncompressed = asy.sup_hartigan(z), maximise(CompressedSample(z, np.ones(len(z))))
    assert found.value == pytest.approx(uncompressed.value, abs=1e-6)
    assert found.value == pytest.approx(
        oracle.log_ratio(z, found.witness.weight, found.witness.mean), abs=1e-6
    )


def test_compression_keeps_three_moments_and_distant_points():
    z = np.append(np.random.default_rng(2).standard_normal(100_000), 40.0)
    points, counts = compress(z)
    assert len(points) < 400
    assert counts.min() > 0
    assert counts[points == 40.0] == [1]
    assert [counts @ points**k for k in range(4)] == pytest.approx([np.sum(z**k) for k in range(4)], rel=1e-9)


def test_counts_may_be_astronomical():
    """With variance below 1 the best mixture is a pure shift, which gains n mean^2 / 2."""
    sample = CompressedSample(np.array([-0.5, 0.5]), np.array([5e14 - 1e8, 5e14 + 1e8]))
    assert maximise(sample).value == pytest.approx(5.0, abs=1e-5)


@pytest.mark.parametrize("name", ["mixture", "shifted", "outlier first"])
def test_bounded_mean(name):
    z = HARD_SAMPLES[name]
    assert maximise(compress(z), bound=1).value == pytest.approx(oracle.supremum(z, bound=1), abs=1e-4)


def test_mean_on_noise_matches_an_independent_simulation():
    values = [asy.sup_hartigan(z).value for z in np.random.default_rng(3).standard_normal((10_000, 100))]
    assert np.mean(values) == pytest.approx(0.765, abs=3 * np.hypot(0.003, np.std(values) / 100))


@pytest.mark.parametrize(
    ("z", "cause"),
    [
        ([0, np.nan], "z contains NaN"),
        ([np.inf], "z contains infinity"),
        ([], "z is empty"),
        ([0, 1e200], "z must be at most"),
    ],
)
def test_bad_samples_are_refused(z, cause):
    with pytest.raises(ValueError, match=cause):
        asy.sup_hartigan(z)
