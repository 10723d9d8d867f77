import numpy as np
import pytest
from scipy import stats

import simulations
from analysis.claims.growth.theorem_3 import CLAIM
from analysis.experiments.reduced_rank import sections
from analysis.report import Table
from asymptotics.laws import ChiSquare, ReducedRankLimit
from asymptotics.suprema.reduced_rank import sup_reduced_rank
from oracles.reduced_rank import alternating_ratio, largest_of_three_tail, limit_draws
from simulations import models
from simulations.model import Model
from simulations.reporting import read_run


@pytest.mark.parametrize(
    ("n", "hidden", "repeated"), [(30, 2, False), (30, 2, True), (3, 1, False), (9, 6, False)]
)
def test_the_supremum_is_that_of_alternating_least_squares(n, hidden, repeated):
    generator = np.random.default_rng(n)
    x, truth = generator.standard_normal((n, 4)), np.outer([1, 0, 2, -1], [1, 0.5, 0])
    x[:, 3] = x[:, 0] if repeated else x[:, 3]
    y = x @ truth + 0.5 * generator.standard_normal((n, 3))
    found = sup_reduced_rank(x, y, hidden, truth, 0.5)
    assert found.exact and np.linalg.matrix_rank(found.witness.coefficients) <= hidden
    assert found.value == pytest.approx(alternating_ratio(x, y, hidden, truth, 0.5), abs=1e-6)
    assert found.value == pytest.approx(
        2 * (((y - x @ truth) ** 2).sum() - ((y - found.witness(x)) ** 2).sum())
    )
    units = np.array([1e-9, 1, 1e9, 1])
    rescaled = sup_reduced_rank(x * units, y, hidden, truth / units[:, None], 0.5)
    assert rescaled.value == pytest.approx(found.value)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"y": np.ones(4)}, "5 rows"),
        ({"truth": np.ones((3, 2))}, "truth"),
        ({"hidden": 0}, "hidden"),
        ({"truth": np.eye(2, 3)}, "below the truth's rank of 2"),
    ],
)
def test_bad_arguments_are_named(changes, cause):
    with pytest.raises(ValueError, match=cause):
        sup_reduced_rank(**{"x": np.ones((5, 2)), "y": np.ones((5, 3))} | changes)


@pytest.mark.parametrize("sizes", [(5, 4, 2, 1), (4, 6, 3, 0)])
def test_the_limit_matches_wishart_matrices(sizes):
    law, draws = ReducedRankLimit(*sizes), limit_draws(*sizes, 40_000, np.random.default_rng(0))
    assert stats.kstest(draws, law.cdf).pvalue > 0.001
    assert law.mean() == pytest.approx(draws.mean(), abs=4 * stats.sem(draws))


def test_the_limit_holds_in_the_far_tail():
    law, chances = ReducedRankLimit(3, 4, 1), np.array([0.5, 1e-3, 1e-12, 1e-100, 1e-290])
    np.testing.assert_allclose(
        [largest_of_three_tail(value) for value in law.isf(chances)], chances, rtol=2e-3
    )
    assert law.cdf([-1, 0, np.inf]).tolist() == [0, 0, 1]


def test_a_regular_case_is_chi_square_and_a_huge_one_is_refused():
    assert ReducedRankLimit(5, 4, 1, 1).sf(9) == ChiSquare(8).sf(9)
    assert ReducedRankLimit(5, 4, 7, 1).mean() == 10
    with pytest.raises(ValueError, match="computed only"):
        ReducedRankLimit(30, 30, 2)


@pytest.mark.parametrize("n", [2, 40, 10**15])
def test_the_sample_gives_what_its_sufficient_statistics_gave(n):
    model = models.build("reduced-rank", {"true_units": 1, "sigma": 0.1, "generalisation": True})
    quick, whole = (
        model.replicate(n, np.random.default_rng(1)),
        Model.replicate(model, n, np.random.default_rng(1)),
    )
    assert quick.value == pytest.approx(whole.value, abs=1e-6)
    assert quick.measures == pytest.approx(whole.measures)


def test_samples_are_independent_normals():
    model, generator = models.build("reduced-rank", {"true_units": 1, "sigma": 2.0}), np.random.default_rng(2)
    samples = [model.draw(7, generator) for _ in range(1000)]
    cells = np.array([np.c_[x, (y - x * [1, 0, 0, 0, 0] @ np.eye(5, 4)) / 2].ravel() for x, y, _ in samples])
    assert stats.kstest(cells.ravel(), "norm").pvalue > 0.001
    assert np.abs(cells.T @ cells / len(cells) - np.eye(63)).max() < 0.17


def test_generalisation_is_n_times_the_divergence_on_new_inputs():
    model = models.build("reduced-rank", {"true_units": 1, "sigma": 0.5, "generalisation": True})
    outcome, x = (
        Model.replicate(model, 12, np.random.default_rng(3)),
        stats.norm.rvs(size=(10**5, 5), random_state=0),
    )
    divergences = ((outcome.witness(x) - model.true_network(x)) ** 2).sum(axis=1) / (2 * 0.5**2)
    assert outcome.measures["generalisation"] == pytest.approx(12 * divergences.mean(), rel=0.02)


def test_a_sweep_converges_to_the_limit_and_is_a_control(tmp_path):
    study = simulations.Study(
        "reduced-rank", n="1e1,1e3,1e6,1e15", replicates=500, settings={"true_units": 1}
    )
    rows = simulations.sweep(study, tmp_path, 1, progress=False)
    assert stats.kstest(rows["value"][rows["n"] > 10], ReducedRankLimit(5, 4, 2, 1).cdf).pvalue > 0.001
    (group,) = (one for one in CLAIM.controls if "reduced-rank" in one.studies)
    (control,) = group.cases({"reduced-rank": rows})
    assert CLAIM.rule(control.subject, control.rows).rejected
    (section,) = sections(read_run(tmp_path))
    (table,) = (block for block in section.blocks if isinstance(block, Table))
    np.testing.assert_allclose(table.data["mean"], rows.groupby("n")["value"].mean())
