"""The one forward pass and its derivatives, for every kind of unit."""

import numpy as np
import pytest

from asymptotics.networks.passes import KINDS, activate, differentiate, move, network_kind

FORMULAS = {
    "tanh": lambda x, own: np.tanh(own[1] + own[2:] @ x),
    "relu": lambda x, own: np.maximum(own[1] + own[2:] @ x, 0),
    "rbf": lambda x, own: np.exp(-((own[-1] * x + own[1:-1, None]) ** 2).sum(axis=0)),
}


def outputs(x, weights, unit):
    rows = np.empty((len(weights), x.shape[1]))
    activate(x, weights, unit, rows)
    return rows


def moved(weights, unit, step, pivots):
    result = weights.copy()
    move(weights, unit, step, pivots, result)
    return result


@pytest.mark.parametrize("name", KINDS)
def test_outputs_and_derivatives_follow_the_formula(name):
    generator, unit = np.random.default_rng(0), network_kind(name).unit
    x, weights = generator.normal(size=(2, 9)), generator.uniform(0.3, 1, (2, 4))
    rows, slopes = outputs(x, weights, unit), np.empty((3, 9))
    np.testing.assert_allclose(rows[1], FORMULAS[name](x, weights[1]))
    differentiate(x, weights[1], unit, rows[1], slopes)
    for step, slope in zip(1e-6 * np.eye(3), slopes, strict=True):
        ahead, behind = (
            FORMULAS[name](x, moved(weights, unit, s, np.zeros((2, 2)))[1]) for s in (step, -step)
        )
        np.testing.assert_allclose(slope, weights[1, 0] * (ahead - behind) / 2e-6, atol=1e-7)


def test_an_unknown_kind_is_an_error():
    with pytest.raises(ValueError, match="unit must be one of"):
        network_kind("sine")
    with pytest.raises(ValueError, match="no compiled outputs"):
        outputs(np.ones((1, 3)), np.ones((2, 3)), KINDS["tanh"].unit._replace(code=99))
