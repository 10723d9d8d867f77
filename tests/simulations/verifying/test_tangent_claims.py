"""The rules of Theorem 1 and of bounded weights, on real sweeps and on curves made to break them."""

import numpy as np
import pandas as pd
import pytest

import simulations
from analysis.claims.conic import theorem_1
from analysis.claims.conic.bounded import reaches_limit
from analysis.claims.conic.theorem_1 import plot_vanishing_tangents
from simulations import models
from simulations.verifying import verification


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    study = verification.preset_studies("quick", seed=11)["tangents"]
    return simulations.sweep(study, tmp_path_factory.mktemp("tangents"), progress=False)


def test_vanishing_sequences_pass_and_the_compact_one_fails_on_its_own_merits(table):
    verdict = theorem_1.CLAIM.judge({"tangents": table})
    assert (verdict.verdict, len(verdict.evidence)) == ("supported", 3)
    (control,) = verdict.controls
    assert not any(control.numbers[step] for step in ("vanishes", "uncorrelated", "in_band"))


@pytest.mark.parametrize("spoil", [lambda u: 2 * u, lambda u: u / 2, lambda u: u.where(u < 2)])
def test_wrong_or_missing_maxima_do_not_pass(table, spoil):
    rows = table[table["family"] == "bell"]
    rows = rows.assign(largest_of_16=spoil(rows["largest_of_16"]))
    assert theorem_1.yields_independent_tangents("bells", rows).outcome == "inconclusive"


def test_the_figure_draws_the_means(table):
    rows = table[table["family"] == "rbf"]
    drawn = plot_vanishing_tangents(theorem_1.maxima(rows)).axes[1].containers[0][0].get_ydata()
    assert drawn[-1] == pytest.approx(rows["largest_of_16"].mean())


def test_more_of_hartigans_tangents_than_a_sample_resolves_are_refused():
    with pytest.raises(ValueError, match="more than 4"):
        models.build("tangents", {"family": "hartigan", "tangents": 5})


@pytest.mark.parametrize(
    ("change", "davies", "outcome"),
    [
        (lambda n: 1 / n, 3.1, "supported"),
        (lambda n: 0 * n, 2.0, "inconclusive"),
        (lambda n: 0 * n - 0.4, None, "inconclusive"),
        (lambda n: 0.04 * np.log(n / 1e4), None, "inconclusive"),
        (lambda n: np.log(np.log(n)), None, "contradicted"),
    ],
)
def test_only_a_curve_that_settles_at_the_limit_passes(change, davies, outcome):
    generator, n = np.random.default_rng(0), np.repeat(10 ** np.arange(1, 6), 5000)
    rows = pd.DataFrame({"n": n, "value": generator.exponential(size=n.size) + change(n)})
    limit = pd.DataFrame({"n": 1, "value": generator.exponential(size=5000)})
    assert reaches_limit.decide(rows, limit, davies).outcome == outcome
