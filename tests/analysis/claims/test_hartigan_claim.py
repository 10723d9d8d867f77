"""The rule and the figure for log log n, on curves whose growth is known."""

import numpy as np
import pandas as pd
import pytest

from analysis.claims.growth.rules import grows_like_log_log
from analysis.figures.loglog import plot_log_log


def curve(mean, exact=True):
    n = np.repeat(10 ** np.arange(1, 16, 2), 4000)
    return pd.DataFrame(
        {"n": n, "value": mean(n) + np.random.default_rng(0).gumbel(size=n.size), "exact": exact}
    )


@pytest.mark.parametrize(
    ("mean", "exact", "outcome"),
    [
        (lambda n: np.log(np.log(n)) / 2, False, "supported"),
        (lambda n: np.log(n) / 20, True, "contradicted"),
        (lambda n: np.log(n) / 20, False, "contradicted"),
        (lambda n: 1 + 0 * n, False, "inconclusive"),
        (lambda n: 1 + 0 * n, True, "contradicted"),
        (lambda n: np.log(np.log(np.minimum(n, 10**7))), False, "inconclusive"),
    ],
)
def test_only_log_log_growth_passes(mean, exact, outcome):
    assert grows_like_log_log("curve", curve(mean, exact)).outcome == outcome


def test_log_log_growth_is_straight_in_the_second_panel_only():
    figure = plot_log_log(curve(lambda n: 10 * np.log(np.log(n))))
    points = [np.array(ax.containers[0][0].get_data(), float) for ax in figure.axes]
    bent, straight = (ax.transData.transform(own.T).T for ax, own in zip(figure.axes, points, strict=True))
    assert np.corrcoef(straight)[0, 1] > 0.9999 > 0.99 > np.corrcoef(bent)[0, 1]
