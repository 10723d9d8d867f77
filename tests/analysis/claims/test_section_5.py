"""The rule of section 5, on tables whose answer is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.claims.conic.section_5 import CLAIM, cases, paired_distance, plot_penalised


def table(gain, scale=1.0):
    n = np.repeat([10, 100, 1000, 10000], 300)
    ray = scale * np.random.default_rng(0).chisquare(1, len(n)) / 2
    values = {"value": ray * gain(n), "constant_strength": 2 * ray, "unpenalised": ray + np.log(n)}
    return pd.DataFrame(
        {"model": "penalised", "hidden": 2, "true_units": 0, "n": n, "at_centre": ray} | values
    )


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        (table(lambda n: 1 + n**-0.25), "supported"),
        (table(lambda n: 1 + n**-0.25, scale=3), "inconclusive"),
        (table(lambda n: 2 + 1 / n), "inconclusive"),
        (table(np.sqrt), "contradicted"),
        (table(np.sqrt).assign(value=np.nan), "inconclusive"),
    ],
)
def test_the_rule_tells_the_cases_apart(rows, outcome):
    assert CLAIM.judge({"penalised": rows}).verdict == outcome


def test_a_constant_lambda_is_bounded_and_no_penalty_is_not():
    rows = table(lambda n: 1 + n**-0.25)
    controls = CLAIM.judge({"penalised": rows}).controls
    assert [control.outcome for control in controls] == ["inconclusive", "contradicted"]
    assert len(plot_penalised(dict(cases(rows))).axes[0].lines) == 4


def test_a_handful_of_replicates_cannot_show_the_law():
    rows = table(lambda n: 1 + n**-0.25).groupby("n").head(16)
    (case,) = CLAIM.judge({"penalised": rows}).evidence
    assert case.outcome == "inconclusive" and case.numbers["distance_high"] > 0.15


@pytest.mark.parametrize("gain", [1.05, 1.5, 3])
def test_the_paired_distance_bounds_kolmogorovs(gain):
    grid = np.geomspace(1e-4, 30, 5000)
    true = (stats.chi2.cdf(grid, 1) - stats.chi2.cdf(grid / gain, 1)).max()
    generator = np.random.default_rng(1)
    centres = generator.chisquare(1, (200, 60)) / 2
    found = [paired_distance(pd.DataFrame({"at_centre": one, "value": gain * one})) for one in centres]
    assert np.mean([one["high"] >= true for one in found]) >= 0.95
    slow = max(np.mean((centres[0] <= t) & (t < gain * centres[0])) for t in centres[0])
    assert found[0]["probability"] == pytest.approx(slow)
