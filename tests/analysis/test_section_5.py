"""The rule of section 5, on tables whose answer is known."""

import numpy as np
import pandas as pd
import pytest

from analysis.claims.section_5 import cases, judge
from analysis.figures.penalised import plot_penalised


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
    assert judge({"penalised": rows}).verdict == outcome


def test_a_constant_lambda_is_bounded_and_no_penalty_is_not():
    rows = table(lambda n: 1 + n**-0.25)
    controls = judge({"penalised": rows}).controls
    assert [control.outcome for control in controls] == ["inconclusive", "contradicted"]
    assert len(plot_penalised(dict(cases(rows))).axes[0].lines) == 4
