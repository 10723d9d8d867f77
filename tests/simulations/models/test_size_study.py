"""The study of size and power: its samples, its replicates and its part of the report."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simulations
from analysis.experiments.size import section
from analysis.experiments.size.table import misses, rejection_rates
from analysis.report import Table
from analysis.report.run import Run
from asymptotics.selection.mixtures.null import MixtureNull
from simulations import models
from simulations.runner.streams import stream


def drawn(name, n=4000, **settings):
    return models.build(name, settings).draw(n, stream(b"size", 0))


def test_samples_follow_the_settings():
    for noise, law in (("gaussian", stats.norm()), ("t3", stats.t(3, scale=3**-0.5))):
        sample = drawn("size-network", signal="unit", noise=noise)
        assert stats.kstest(sample.y - 2 * np.tanh(3 * sample.x), law.cdf).pvalue > 0.001
    sample = drawn("size-network", noise="heteroscedastic")
    assert stats.kstest(sample.y / np.exp(sample.x) * 1.3466, "norm").pvalue > 0.001
    assert (np.abs(drawn("size-network", noise="outlier").y) > 6).sum() == 1
    x = drawn("size-mixture", components=2, rounding=0.5).x
    assert (x % 0.5 == 0).all() and x.var() == pytest.approx(5, rel=0.1)


@pytest.mark.parametrize(
    ("name", "settings"), [("size-mixture", {"components": 2}), ("size-network", {"signal": "unit"})]
)
def test_a_replicate_agrees_with_select_on_the_same_sample(name, settings):
    sample = drawn(name, 100, **settings)
    model = models.build(name, settings)
    outcome, most = model.replicate(100, stream(b"size", 0)), model.null_size + 1
    found = simulations.select(sample.x, sample.y, max_size=most, draws=19, workers=1, progress=False)
    (test,), added = found.tests, found.freedom(model.null_size)
    assert outcome.value == test.p_value == 0.05 and outcome.measures["draws_made"] == 19
    assert outcome.measures["aic_gain"] == pytest.approx(test.statistic - 2 * added)
    assert outcome.measures["bic_gain"] == pytest.approx(test.statistic - added * np.log(100))
    assert outcome.measures["chi_square_p"] == pytest.approx(
        stats.chi2.sf(test.statistic, added), rel=1e-6, abs=0
    )


def test_a_failed_draw_counts_for_the_null(monkeypatch):
    monkeypatch.setattr(MixtureNull, "draw", lambda self, generator: 1 / 0)
    outcome = models.build("size-mixture", {"components": 2}).replicate(100, stream(b"size", 0))
    assert (outcome.value, outcome.measures["draws_failed"]) == (1, 1)


def cell(rejected, **settings):
    """100 samples, and a failed one."""
    below = {count: np.r_[np.arange(100) < count, np.nan] for count in (rejected, 40, 60, 20)}
    measures = {"value": 1 / (2 + 18 * below[rejected]), "chi_square_p": 0.06 - 0.02 * below[40]}
    measures |= {"aic_gain": below[60] - 0.5, "bic_gain": below[20] - 0.5, "draws_made": 2, "draws_failed": 0}
    usual = {"model": "size-network", "null_size": 0, "signal": "none", "noise": "gaussian", "n": 100}
    table = pd.DataFrame(usual | settings | measures)
    table.attrs["measures"] = list(measures)
    return table


def test_rates_and_missed_goals():
    cells = [cell(7), cell(8, n=200), cell(2, n=300), cell(2, noise="t3"), cell(90, signal="bump")]
    rates = rejection_rates([pd.concat(cells, ignore_index=True)])
    first = rates.iloc[0]
    assert list(first[["bootstrap", "chi_square", "aic", "bic", "failures"]]) == [0.07, 0.4, 0.6, 0.2, 1]
    wilson = stats.binomtest(7, 100).proportion_ci(method="wilson")
    assert (first["bootstrap_low"], first["bootstrap_high"]) == pytest.approx(tuple(wilson))
    assert list(rates["null_holds"]) == [True] * 4 + [False]
    assert list(misses(rates)["n"]) == [200, 300]
    (found,) = section.sections(Run("", {"study": pd.concat(cells, ignore_index=True)}))
    assert "2 of 4 cells" in found.blocks[1].text and "n = 200, with 8.0%" in found.blocks[1].text


def test_a_sweep_is_reported_with_size_and_power_apart(tmp_path):
    settings = {"components": [1, 2], "separation": 9.0}
    study = simulations.Study("size-mixture", n=60, replicates=10, settings=settings)
    table = simulations.sweep(study, tmp_path, 1, progress=False)
    (found,) = section.sections(Run("", {"study": table}))
    size, power = (block for block in found.blocks if isinstance(block, Table))
    assert size.header[3:] == ["Bootstrap", "χ²", "AIC", "BIC", "Replicates", "Failed"]
    assert len(size.rows) == 1 and power.rows[0][3].startswith("100.0%")
    assert not list(section.sections(Run("", {"study": table.assign(model="other")})))
