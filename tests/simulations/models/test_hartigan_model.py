"""The choice among the samplers of Hartigan's mixture."""

import pytest

from simulations import Study, models, replay, sweep
from simulations.runner.streams import stream


@pytest.mark.parametrize(
    ("n", "value"), [(10**4, 0.798446999), (10**4 + 1, 0.529510815), (10**15, 1.233273877)]
)
def test_a_stream_keeps_its_released_value(n, value):
    assert models.build("hartigan", {}).replicate(n, stream(b"%d" % n, 0)).value == pytest.approx(
        value, abs=1e-7
    )


def test_every_point_forces_the_direct_sampler():
    model = models.build("hartigan", {"every_point": True})
    assert (model.drawn(20_000), len(model.draw(20_000, stream(b"", 0)))) == ("direct", 20_000)
    with pytest.raises(ValueError, match="need every_point = false"):
        model.check(10**9 + 1)


def test_the_largest_size_is_swept_and_replayed_under_a_bound(tmp_path):
    sweep(Study("hartigan", n=1e100, replicates=1, settings={"bound": 2.0}), tmp_path, 1, progress=False)
    found = replay(tmp_path, n=1e100, replicate=0)
    assert abs(found.witness.mean) <= 2 and found.table()["expected"].sum() == pytest.approx(1e100)
    assert "standard deviations" in found.plot().axes[0].get_ylabel()


@pytest.mark.parametrize("n", [100, 10**100])
def test_a_tail_replicate_is_aimed_at_its_level(n):
    model = models.build("hartigan", {})
    outcomes = [model.tail_replicate(n, stream(b"tail", r), 20.0) for r in range(40)]
    weights = [outcome.measures["weight"] for outcome in outcomes if outcome.value > 20]
    assert model.reaches_tail(n) and len(weights) > 10 and max(weights) < 1e-6
