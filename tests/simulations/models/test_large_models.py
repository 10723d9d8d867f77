"""The models that stream, and what every regression model says about its size."""

import tracemalloc

import numpy as np
import pytest

from asymptotics.suprema.scans.stream import HELD
from simulations import models
from simulations.runner.streams import stream

STREAMED = [("interval", {}), ("steps", {"hidden": 1}), ("residual-step", {"true_units": 1})]
IN_MEMORY = [("steps", {"hidden": 3}), ("bell", {}), ("network", {}), ("regular", {"dimension": 8})]


def drawn_directly(name, settings):
    model = models.build(name, settings)
    return models.build(name, settings | {"sampler": "direct"}) if hasattr(model, "sampler") else model


@pytest.mark.parametrize("n", [1, 500, HELD + 1])
@pytest.mark.parametrize(("name", "settings"), [*STREAMED, IN_MEMORY[0]])
def test_a_replicate_and_its_zoom_agree_with_the_whole_sample(name, settings, n):
    model = models.build(name, {"sigma": 2.0, **settings})
    x, y = sample = model.draw(n, stream(b"zoom", 0))
    found, truth = model.search(sample), model.true_network(x)
    value, first, residuals, fitted = model.zoom(n, stream(b"zoom", 0))
    window = slice(first, first + len(residuals))
    assert value == model.replicate(n, stream(b"zoom", 0)).value
    assert value == pytest.approx(found.value, rel=1e-10)
    assert np.allclose(residuals, (y - truth)[window], rtol=0, atol=1e-10)
    assert np.allclose(fitted, (found.witness(x) - truth)[window], rtol=0, atol=1e-10)
    assert n == 1 or np.ptp(fitted) > 0


@pytest.mark.parametrize(
    ("name", "settings", "n"),
    [(*case, n) for case in STREAMED for n in (HELD, 10**7)] + [(*case, 200_000) for case in IN_MEMORY],
)
def test_a_replicate_stays_within_the_memory_that_it_states(name, settings, n):
    model = models.build(name, settings)
    model.replicate(n, stream(b"compile", 0))
    tracemalloc.start()
    try:
        model.replicate(n, stream(b"memory", 0))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert model.memory(n) / 10 < peak <= model.memory(n)


@pytest.mark.parametrize(("name", "settings"), STREAMED)
def test_streamed_models_accept_a_billion_points_and_no_more(name, settings):
    model = drawn_directly(name, settings)
    model.check(10**9)
    assert model.memory(10**9) < 2e9
    with pytest.raises(ValueError, match="at most 1,000,000,000"):
        model.check(10**9 + 1)


@pytest.mark.parametrize(("name", "settings"), IN_MEMORY)
def test_other_models_state_their_limit(name, settings):
    with pytest.raises(ValueError, match="must be at most"):
        drawn_directly(name, settings).check(10**8 + 1)
