import math
import statistics

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from simulations import runner, sweep
from simulations.models.regression.interval import Interval
from simulations.runner import Outcome
from simulations.runner.streams import stream, stream_key
from simulations.storage.loading import describe, load
from simulations.sweeps import planning
from simulations.sweeps.planning import plan
from simulations.sweeps.study import Study

SIZES = [20, 50]


def study(**changes):
    return Study("interval", **{"n": SIZES, "standard_error": 0.07, "seed": 3} | changes)


def counts(table):
    return table.groupby("n").size().tolist()


def count_by_the_documented_rule(n, target):
    count = 100
    while True:
        streams = (stream(stream_key(3, "interval{}", n), replicate) for replicate in range(count))
        values = [Interval().replicate(n, generator).value for generator in streams]
        if statistics.stdev(values) / math.sqrt(count) <= target:
            return count
        count = math.ceil(1.25 * count)


def test_a_standard_error_gives_the_documented_count(tmp_path):
    table = sweep(study(), tmp_path)
    assert counts(table) == [count_by_the_documented_rule(n, 0.07) for n in SIZES]
    assert min(counts(table)) > 125
    assert_frame_equal(load(tmp_path), table, check_exact=True)
    for cell, count in zip(describe(tmp_path)["models"][0]["cells"], counts(table), strict=True):
        assert (cell["replicates"], cell["done"], cell["standard_error"]) == (count, count, 0.07)


@pytest.mark.parametrize("before", ["interrupted", "looser", "more rows"])
def test_the_count_does_not_depend_on_the_folders_past(tmp_path, monkeypatch, before):
    whole = sweep(study(), tmp_path / "whole", workers=1)
    monkeypatch.setattr(runner, "CHUNK_SECONDS", 1e-4)
    if before == "interrupted":
        calls, original = iter(range(330)), Interval.replicate

        def stops(*args):
            if next(calls, None) is None:
                raise KeyboardInterrupt
            return original(*args)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Interval, "replicate", stops)
            sweep(study(), tmp_path / "out")
        assert 200 < len(load(tmp_path / "out")) < len(whole)
    else:
        earlier = (
            study(standard_error=0.1) if before == "looser" else study(standard_error=None, replicates=999)
        )
        sweep(earlier, tmp_path / "out")
    assert_frame_equal(sweep(study(), tmp_path / "out", workers=3), whole, check_exact=True)


def test_the_cap_holds_and_is_reported(tmp_path, caplog):
    assert counts(sweep(study(standard_error=1e-9, replicates=[30, 140]), tmp_path)) == [30, 140]
    assert "2 of 2 cells reached the cap" in caplog.text


def test_a_model_that_always_fails_stops_early(tmp_path, monkeypatch):
    monkeypatch.setattr(Interval, "replicate", lambda *args: Outcome(math.nan, True, {}))
    assert counts(sweep(study(), tmp_path)) == [100, 100]
    with pytest.raises(ValueError, match="every replicate of the pilot failed"):
        plan(study())


@pytest.mark.parametrize("bad", [0, -1, math.nan, math.inf, True, "small", [0.1]])
def test_a_bad_standard_error_is_refused(bad):
    with pytest.raises(ValueError, match="standard_error must be a positive number"):
        study(standard_error=bad)


def test_a_plan_counts_only_missing_work_and_writes_nothing(tmp_path):
    wanted = study(standard_error=None, replicates=30)
    assert plan(wanted, tmp_path / "new").cells["missing"].tolist() == [30, 30]
    assert not (tmp_path / "new").exists()
    sweep(study(standard_error=None, n=50, replicates=12), tmp_path)
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    assert plan(wanted, tmp_path).cells["missing"].tolist() == [30, 18]
    with pytest.raises(ValueError, match="another study"):
        plan(study(seed=4), tmp_path)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before
    sweep(wanted, tmp_path)
    assert plan(wanted, tmp_path).seconds == 0
    assert "0 replicates to compute" in str(plan(wanted, tmp_path))


def test_a_plan_extrapolates_a_known_cost(monkeypatch):
    """The clock is replaced: a replicate costs 1e-8 n^1.5 seconds."""
    tried = []

    def timed(job):
        tried.append(job.n)
        return runner.compute(job._replace(n=5))._replace(seconds=1e-8 * job.n**1.5)

    monkeypatch.setattr(planning, "compute", timed)
    monkeypatch.setattr(planning, "cpu_count", lambda: 4)
    monkeypatch.setattr(Interval, "memory", lambda self, n: n)
    found = plan(Study("interval", n=[1e4, 1e8], replicates=100, settings={"sampler": "direct"}), workers=4)
    np.testing.assert_allclose(found.cells["cpu_seconds"], [1, 1e6])
    assert found.cells["timing"].tolist() == ["pilot", "extrapolated"]
    assert (found.seconds, found.memory) == (pytest.approx(1_000_001 / 4), 4e8)
    assert max(tried) < 1e6


@pytest.mark.parametrize("name", ["mixture", "reduced-rank", "limit"])
def test_a_plan_does_not_extrapolate_a_cost_that_ignores_n(name, monkeypatch):
    """The clock is replaced: a replicate costs half a second, so the pilot has time for few."""

    def timed(job):
        return runner.compute(job._replace(function=lambda *_: Outcome(1.0, True, {})))._replace(seconds=0.5)

    monkeypatch.setattr(planning, "compute", timed)
    found = plan(Study(name, n=[1e3, 1e6, 1e9], replicates=10), workers=1)
    np.testing.assert_allclose(found.cells["cpu_seconds"], 5)


def test_a_plan_foresees_the_count_for_a_standard_error(tmp_path):
    foreseen = plan(study(standard_error=0.03)).cells["replicates"]
    ratios = foreseen / counts(sweep(study(standard_error=0.03), tmp_path))
    assert ratios.between(0.5, 2).all()
