import copy
import json
import math
import pickle
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import stats

import simulations
from analysis.selection import network_fits
from analysis.selection.findings import p_text
from analysis.selection.nulls import plot_nulls
from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.selection.kinds import NETWORK
from asymptotics.selection.mixtures.ladder import MixtureLadder
from asymptotics.selection.mixtures.null import MixtureNull
from asymptotics.selection.networks.ladder import NetworkNull
from simulations.selecting.variables import variables

GENERATOR = np.random.default_rng(7)
GROUPS = GENERATOR.standard_normal(60) + np.repeat([0.0, 9.0], 30)
X = GENERATOR.uniform(-2, 2, 40)
Y = np.tanh(3 * X) + 0.2 * GENERATOR.standard_normal(40)
TABLE = pd.DataFrame({"a": X, "b": Y})


def select(*data, **options):
    return simulations.select(*data, **{"draws": 19, "max_size": 3, "progress": False} | options)


def assert_same(one, other):
    assert one.to_json() == other.to_json()
    for first, second in zip(one.tests, other.tests, strict=True):
        assert_array_equal(first.drawn_evidence, second.drawn_evidence)


def test_99_draws_differ_and_repeat_as_a_whole(monkeypatch):
    samples, sample = [], MixtureNull.sample

    def recorded(null, generator):
        samples.append((rows := sample(null, generator)).tobytes())
        return rows

    monkeypatch.setattr(MixtureNull, "sample", recorded)
    for seed in (1, 1, 2):
        select(GROUPS, draws=99, max_size=2, seed=seed, stop_early=False)
    first, again, other = (set(samples[start : start + 99]) for start in (0, 99, 198))
    assert len(first) == 99 and first == again and not first & other


def test_p_is_never_zero_and_the_smallest_possible_is_named():
    found = select(GROUPS, draws=39, covariance_type="full", stop_early=False)
    assert (found.selected, found.settled, found.tests[0].p_value) == (2, True, 1 / 40)
    assert "p = 0.025 is the smallest possible with 39 draws." in str(found)
    assert "need not be real groups" in found.answer
    for test in found.tests:
        assert test.p_value == (1 + np.sum(test.drawn_statistics >= test.statistic)) / (1 + test.draws)
    assert_allclose(found.model.means.ravel(), [GROUPS[:30].mean(), GROUPS[30:].mean()], atol=1e-6)


def test_the_table_follows_from_the_fitted_densities():
    found = select(GROUPS, covariance_type="full")
    for row in found.table.itertuples():
        mixture = found.fits[row.size].model
        density = mixture.weights @ stats.norm.pdf(GROUPS, mixture.means, np.sqrt(mixture.covariances[:, 0]))
        assert row.bic == pytest.approx((3 * row.size - 1) * math.log(60) - 2 * np.log(density).sum())
        shares = stats.norm.pdf(GROUPS, mixture.means, np.sqrt(mixture.covariances[:, 0])).T * mixture.weights
        entropy = stats.entropy(shares, axis=1).sum()
        assert row.icl == pytest.approx(row.bic + 2 * entropy)
        assert row.size == 1 or row.entropy == pytest.approx(1 - entropy / 60 / math.log(row.size))
    assert found.table["chi_square_p"][1] == pytest.approx(stats.chi2.sf(found.tests[1].statistic, 3))


def test_a_size_that_no_test_settles_is_called_a_lower_bound():
    found = select(GROUPS, max_size=2)
    assert not found.settled and "at least 2 components" in found.answer


@pytest.mark.parametrize(
    ("p", "text"), [(0.001, "0.001"), (0.3438, "0.34"), (1, "1"), (0.05, "0.05"), (0.0501, "0.0501")]
)
def test_p_is_never_rounded_across_the_level(p, text):
    assert p_text(p, 0.05) == text


@pytest.mark.parametrize("data", [(GROUPS,), (X, Y)], ids=["mixture", "network"])
def test_the_workers_do_not_matter(data):
    local = select(*data, max_size=2, workers=1)
    assert_same(local, select(*data, max_size=2, workers=3))
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **loopback)
    with cluster, Client(cluster, set_as_default=False) as client:
        assert_same(local, select(*data, max_size=2, client=client))


def test_failed_draws_count_for_the_smaller_size_and_are_not_redrawn(monkeypatch):
    clean, draw = select(GROUPS, draws=99, max_size=2, stop_early=False).tests[0], MixtureNull.draw
    failing = clean.drawn_statistics >= np.sort(clean.drawn_statistics)[-3]

    def fragile(null, generator):
        if (found := draw(null, generator)).ratio in clean.drawn_statistics[failing]:
            raise ArithmeticError("no fit")
        return found

    monkeypatch.setattr(MixtureNull, "draw", fragile)
    found = select(GROUPS, draws=99, max_size=2, stop_early=False)
    test = found.tests[0]
    assert (test.draws, test.failures, test.p_value) == (99, 3, 4 / 100)
    assert_array_equal(test.drawn_statistics, np.where(failing, np.nan, clean.drawn_statistics))
    assert any("could not be fitted" in note and "3" in note for note in found.to_json()["notes"])
    assert plot_nulls(found).axes


@pytest.mark.parametrize("data", [(GROUPS,), (X, Y)], ids=["mixture", "network"])
def test_units_and_row_order_do_not_matter(data):
    order, most = np.random.default_rng(0).permutation(len(data[0])), 4 - len(data)
    plain = select(*data, max_size=most)
    changed = select(*(1e-4 * column[order] + 2000 for column in data), max_size=most)
    assert changed.selected == plain.selected == most - 1
    for first, second in zip(plain.tests, changed.tests, strict=True):
        assert second.statistic == pytest.approx(first.statistic, abs=0.01)
        assert second.p_value == first.p_value


@pytest.mark.parametrize("shape", COVARIANCE_TYPES)
def test_every_covariance_type_finds_two_groups(shape):
    rows = np.random.default_rng(3).standard_normal((60, 3)) + np.repeat(
        [[0, 0, 0], [15, -15, 15]], 30, axis=0
    )
    found = select(rows, covariance_type=shape, rank=1 if shape in ("ppca", "fa") else None, max_size=2)
    assert (found.selected, found.model.covariance_type) == (2, shape)
    assert_allclose(found.model.weights, 0.5, atol=1e-6)


def test_columns_and_rows_are_left_out_only_with_a_note():
    others = {
        "text": "t",
        "flag": X > 0,
        "day": pd.date_range("2020", periods=40),
        "code": pd.Categorical(np.arange(40) % 3),
        "raw": b"\xff",
    }
    table = TABLE.assign(
        **others, count=pd.array([None, *np.arange(39) ** 2 % 17], "Int64"), same=1.0, copy=X, leak=Y
    )
    given = variables(table.reset_index(), "b", NETWORK)
    assert list(given.x) == ["a", "count"]
    assert_array_equal(given.y, Y[1:])
    for named in (*map(repr, [*others, "index", "same", "copy", "leak"]), "1 of 40 rows"):
        assert named in " ".join(given.notes)


def test_containers_give_the_same_numbers():
    masked = np.ma.masked_equal(np.r_[X, 99], 99)
    for data, target in [
        (list(X), list(Y)),
        (masked, np.r_[Y, 0]),
        (np.r_[X, 0], [*Y, None]),
        (TABLE, TABLE["b"]),
        (TABLE[["a"]], TABLE[["b"]]),
        (TABLE.to_records(index=False), "B"),
        (pd.DataFrame(TABLE.to_numpy()), 1),
    ]:
        given = variables(data, target, NETWORK)
        assert_array_equal(np.c_[given.x, given.y], TABLE)
    assert_frame_equal(TABLE, pd.DataFrame({"a": X, "b": Y}))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ((GROUPS,), {"draws": 18}, "at least 19 are needed"),
        ((GROUPS,), {"draws": 98, "level": 0.01}, "at least 99 are needed"),
        ((GROUPS,), {"level": "5%"}, "level must be"),
        ((GROUPS,), {"covariance_type": "fa"}, "needs a rank"),
        ((GROUPS,), {"columns": []}, "columns is empty"),
        ((GROUPS[:3],), {}, "too few"),
        (([1.5],), {}, "too few rows .* only 1, of 1 column$"),
        ((X[:5], Y[:5]), {}, "too few"),
        ((np.r_[X, np.inf],), {}, "row 40, column 'x': 'inf' is not finite"),
        (([[1, 2], [3]],), {}, "same length"),
        ((X, Y[1:]), {}, "40 numbers"),
        ((X, 0 * Y), {}, "'y' is constant"),
        ((0 * X, Y), {}, "'x', which is constant"),
        ((X, 1e200 * Y), {}, "rescale"),
        ((0 * X,), {}, "nothing to fit. There is only 'x', which is constant"),
        ((X > 0,), {}, "cannot be identified from 'x'"),
        ((X,), {"family": "poisson"}, "whole numbers from 0, but 'x' holds -1"),
        ((X,), {"family": "lognormal"}, "are positive, but 'x' holds -1"),
        ((np.arange(40) % 9,), {"family": "binomial", "trials": 6}, "from 0 to 6, but 'x' holds 7"),
        ((X,), {"family": "gamma"}, "must be one of normal, t, "),
        ((X,), {"family": "regression"}, "needs a target"),
        ((TABLE,), {"family": {"c": "poisson"}}, "'c', which is not among"),
        ((TABLE,), {"exclude": "a", "columns": "a"}, "'a' is named twice"),
        ((TABLE,), {"weights": "a"}, "is no weight"),
        ((X,), {"weights": np.full(40, 1e6)}, "limit of 10,000,000"),
        ((X, Y), {"weights": X**2}, "weights would belong to a mixture"),
        ((TABLE, TABLE["b"][::-1]), {}, "different indexes"),
        ((np.zeros(1_000_001),), {}, "limit of 1,000,000"),
        ((np.zeros((40, 65)), Y), {}, "65 columns, above the limit of 64"),
    ],
)
def test_bad_input_is_refused_with_its_cause(data, options, message):
    with pytest.raises(ValueError, match=message):
        select(*data, **options)


def test_ctrl_c_does_not_wait_for_a_fit(monkeypatch):
    released, finished = threading.Event(), threading.Event()

    def endless(ladder, size):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            released.wait(30)
        finally:
            finished.set()

    monkeypatch.setattr(MixtureLadder, "fitted", endless)
    with pytest.raises(KeyboardInterrupt):
        select(GROUPS)
    assert not finished.is_set()
    released.set()


def test_numpy_options_leave_the_json_plain():
    found = select(GROUPS, level=np.float32(0.25), seed=np.int64(2), max_size=np.int64(2))
    assert json.loads(json.dumps(found.to_json()))["level"] == 0.25


def test_a_gross_outlier_flattens_neither_figure():
    found = select(X, np.r_[1e6, Y[1:]], max_size=1)
    assert not found.settled and np.abs(found.model(X) - np.tanh(3 * X)).max() < 0.5
    for ax in network_fits.plot(found).axes:
        low, high = ax.get_ylim()
        assert low < Y[1:].min() and Y[1:].max() < high < 2
        assert_array_equal(ax.lines[0].get_xydata(), [[X[0], high]])


def test_a_networks_drawn_statistics_are_computed_when_read_from_the_same_draws(monkeypatch):
    x, y = np.random.default_rng(3).standard_normal((2, 60))
    evidences, draw_ratio = [], NetworkNull.draw_ratio

    def noted(null, generator):
        evidences.append(null.evidence(null.fit.noise.sample(copy.deepcopy(generator)) - null.fit.noise.mean))
        return draw_ratio(null, generator)

    monkeypatch.setattr(NetworkNull, "draw_ratio", noted)
    test = select(x, y, draws=19, max_size=1, stop_early=False, workers=1).tests[0]
    assert not evidences
    first = test.ratios(5).copy()
    assert_array_equal(pickle.loads(pickle.dumps(test)).drawn_statistics[:5], first)
    assert evidences == pytest.approx(test.drawn_evidence) and (test.drawn_statistics > 0).all()
