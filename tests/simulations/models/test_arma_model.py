import math
import tracemalloc

import numpy as np
import pytest
from scipy import stats

import simulations
from analysis.experiments.arma.section import sections
from analysis.report import Table
from analysis.report.run import Run
from simulations import models
from simulations.runner.streams import stream


@pytest.mark.parametrize("profiled", [False, True])
def test_a_bounded_root_has_the_law_of_the_limit_process(profiled):
    t = math.atanh(0.8) * np.linspace(-1, 1, 60)
    paths = np.random.default_rng(0).multivariate_normal(0 * t, 1 / np.cosh(t - t[:, None]), 20_000)
    limit = (paths**2).max(axis=1) / 2
    for bound, agrees in ((0.8, True), (1.0, False)):
        model = models.build("arma", {"bound": bound, "profiled": profiled})
        values = [model.replicate(2000, stream(b"arma", r)).value for r in range(1000)]
        assert (stats.ks_2samp(values, limit).pvalue > 0.001) == agrees
        assert (model.law.growth == "constant") == agrees


def test_the_stated_memory_is_enough():
    model = models.build("arma", {})
    model.replicate(10, stream(b"arma", 0))
    tracemalloc.start()
    model.replicate(100_000, stream(b"arma", 0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.memory(100_000) / 2 < peak <= model.memory(100_000)


def test_the_section_shows_the_sweeps_own_quantiles_beside_davies_formula(tmp_path):
    parts = [
        {"model": "arma", "settings": {"bound": [0.8, 1.0]}, "n": [50, 200]},
        {"model": "limit", "settings": {"family": "arma", "within": 0.8}, "n": 1},
    ]
    rows = simulations.sweep(simulations.Study(parts=parts, replicates=60), tmp_path, 1, progress=False)
    (section,) = sections(Run("Title", {"sweep": rows}))
    (data,) = (block.data for block in section.blocks if isinstance(block, Table))
    expected = rows[rows["bound"] == 0.8].groupby("n")["value"].quantile(0.9).tolist()
    expected.append(rows.loc[rows["model"] == "limit", "value"].quantile(0.9))
    np.testing.assert_allclose(data["q90"], expected)
    point = data["q95_davies"][0]
    tail = stats.chi2(1).sf(2 * point) + 2 * math.atanh(0.8) / math.pi * math.exp(-point)
    assert tail == pytest.approx(0.05, rel=1e-3)
    assert "any root, σ known" in section.blocks[-1].text
    assert not list(sections(Run("Title", {"sweep": rows[rows["model"] == "limit"]})))
